//! The project analyst, as an A2A agent, and beside it a chat agent when a model is configured.
//! They use a2a-edge as any application would.

mod chat;

use a2a_edge_worker::prelude::*;
use a2a_edge_worker::worker::{Env, js_sys};
use project_analyst::Project;

const QUESTION: &str =
    "Attach or paste a Cargo.toml, package.json or pyproject.toml, or send a zip of the project.";

/// Reads a project's manifests, and reports what depends on what.
pub struct Analyst;

impl Agent for Analyst {
    fn card(&self) -> Card {
        let analyse = Skill::new(
            "analyse-dependencies",
            "Analyse dependencies",
            "Takes Cargo.toml, package.json and pyproject.toml files, attached, pasted or in a zip. \
             Streams a Markdown report, and gives the dependency graph as JSON.",
        )
        .tags(["dependencies", "cargo", "npm", "python"])
        .example(r#"{"name": "shop", "version": "1.0.0", "dependencies": {"react": "^19.0.0"}}"#);
        Card::new("Project analyst", "Reports a project's packages and what depends on what.")
            .version(env!("CARGO_PKG_VERSION"))
            // Systems disagree on a manifest's type, so any file is let in and judged by its content.
            .input_modes([
                "text/plain",
                "application/json",
                "application/toml",
                "application/zip",
                "*/*",
            ])
            .output_modes(["text/markdown", "application/json"])
            .skill(analyse)
    }

    async fn run(&self, turn: Turn) -> Result<Outcome> {
        let project = read_project(&turn).await;
        if !project.has_manifests() {
            let problems = project.problems().iter().map(|problem| format!("{problem}\n\n"));
            return Ok(Outcome::ask(problems.collect::<String>() + QUESTION));
        }
        let analysis = project.analyse();
        let mut report = turn.artifact("report").media_type("text/markdown");
        for section in analysis.report() {
            report.text(section).await?;
        }
        let graph = Part::data(analysis.graph()).with_media_type("application/json");
        turn.artifact("dependencies").finish(graph).await?;
        Ok(Outcome::completed())
    }

    /// It changes nothing outside its task, so after a crash it can simply run again.
    fn resumable(&self, _: &Message) -> bool {
        true
    }
}

async fn read_project(turn: &Turn) -> Project {
    let mut project = Project::default();
    for part in &turn.message().parts {
        let name = file_name(part);
        match (part.as_text(), name) {
            (Some(text), None) => project.add_text(text),
            _ => match turn.file_bytes(part).await {
                Ok(bytes) => project.add_file(name, &bytes),
                Err(failure) => {
                    project.add_problem(name.unwrap_or("A file"), failure.public_message())
                }
            },
        }
    }
    project
}

/// A URL stands in for a missing name, without its query, which can hold a signature.
fn file_name(part: &Part) -> Option<&str> {
    match (&part.filename, &part.content) {
        (Some(name), _) => Some(name),
        (None, Content::Url(url)) => url.split(['?', '#']).next(),
        (None, _) => None,
    }
}

/// The Worker's agents, given its variables.
pub fn host(variable: impl Fn(&str) -> Option<String>) -> Host {
    let host = Host::from(Hosted::new("analyst", Analyst));
    match chat::Chat::configured(variable) {
        // Each message costs the operator money, so it is never open to everyone.
        Some(chat) => {
            host.mount("/chat", Hosted::new("chat", chat).bearer_key("owner", "CHAT_KEY"))
        }
        None => host,
    }
}

/// `wrangler.toml` can give a number with or without quotes.
fn variable(env: &Env, name: &str) -> Option<String> {
    let value = js_sys::Reflect::get(env, &name.into()).ok()?;
    value.as_string().or_else(|| value.as_f64().map(|number| number.to_string()))
}

a2a_edge_worker::export!(|env| host(|name| variable(env, name)));
