use crate::scripted::{Scripted, command, numbers, wait};
use a2a_edge_worker::prelude::*;
use a2a_edge_worker::worker::{Date, Method, Request};
use serde_json::json;
use std::time::Duration;

/// The scripted agent, with more commands that show what an agent can reach.
pub struct Probe;

impl Agent for Probe {
    fn card(&self) -> Card {
        Scripted.card()
    }

    #[allow(clippy::panic)]
    async fn reply(&self, incoming: &Incoming) -> Result<Option<Parts>> {
        match command(incoming.message()) {
            ("panic-in-reply", _) => panic!("scripted panic"),
            ("slow-reply", _) => {
                wait(incoming, 300).await;
                Ok(Some("at last".into()))
            }
            _ => Scripted.reply(incoming).await,
        }
    }

    fn resumable(&self, message: &Message) -> bool {
        matches!(command(message).0, "drafts" | "nap" | "panic-in-step")
            || Scripted.resumable(message)
    }

    #[allow(clippy::panic)]
    async fn run(&self, turn: Turn) -> Result<Outcome> {
        let (name, arguments) = command(turn.message());
        let ids = |tasks: Vec<Task>| tasks.into_iter().map(|task| task.id).collect::<Vec<_>>();
        let finding = match name {
            "await-auth" => match turn.resumed_with() {
                Some(data) => data.clone(),
                None => return Ok(Outcome::await_auth("Approve this task in the application.")),
            },
            "context" => json!(turn.context_tasks(10).await?),
            "references" => json!(ids(turn.referenced_tasks().await?)),
            "history" => {
                json!(turn.task().await?.history.iter().map(Message::text).collect::<Vec<_>>())
            }
            "request" => {
                json!([turn.caller().name(), turn.accepted_output_modes(), turn.request_metadata()])
            }
            "env" => json!(turn.env()?.var(arguments)?.to_string()),
            "fetch" => {
                json!(turn.fetch(Request::new(arguments, Method::Get)?).await?.text().await?)
            }
            "files" => json!(files(&turn).await?),
            "drafts" => json!(drafts(&turn, numbers(arguments).unwrap_or_default()).await?),
            "stamps" => return stamps(&turn, numbers(arguments).unwrap_or_default()).await,
            "relay" => {
                let bob = Remote::new("https://self.example/archive")
                    .service("SELF")
                    .bearer_secret("BOB_KEY");
                json!(turn.delegate("only", bob, arguments).await?.text())
            }
            "nap" => json!(nap(&turn, arguments.parse()?).await?),
            "panic-in-step" => {
                turn.step("only", async |step| {
                    step.artifact("before").finish("kept").await?;
                    panic!("scripted panic")
                })
                .await?
            }
            // Two ways to lose the instance that call no panic hook.
            #[cfg(target_arch = "wasm32")]
            "trap" => std::arch::wasm32::unreachable(),
            "throw" => a2a_edge_worker::worker::wasm_bindgen::throw_str("scripted exception"),
            #[cfg(target_arch = "wasm32")]
            "delegate" => json!(delegate(arguments).await?),
            "say" | "options" | "late" => return crate::Edge.run(turn).await,
            _ => return Scripted.run(turn).await,
        };
        turn.artifact(name).data(finding).await?;
        Ok(Outcome::completed())
    }
}

/// The bytes of each part after the command, as text.
async fn files(turn: &Turn) -> Result<Vec<String>> {
    let mut contents = Vec::new();
    for part in turn.message().parts.iter().skip(1) {
        contents.push(String::from_utf8(turn.file_bytes(part).await?.into_owned())?);
    }
    Ok(contents)
}

/// Steps that stream three chunks each, so that a crash can leave one half-written.
async fn drafts(turn: &Turn, [count, delay]: [u32; 2]) -> Result<u32> {
    let mut sum = 0;
    for index in 0..count {
        let name = format!("draft-{index}");
        let draft = async |step: Turn| {
            let mut artifact = step.artifact(&name);
            for piece in ["a", "b", "c"] {
                artifact.text(piece).await?;
                wait(&step, delay).await;
            }
            Ok(index)
        };
        sum += turn.step(&name, draft).await?;
    }
    Ok(sum)
}

/// Says chunks of 20 bytes, each with its time and number, so that a reader can tell its delay.
async fn stamps(turn: &Turn, [count, delay]: [u32; 2]) -> Result<Outcome> {
    for index in 0..count {
        turn.say(format!("{} {index:<6}", Date::now().as_millis())).await?;
        wait(turn, delay).await;
    }
    Ok(Outcome::completed())
}

async fn nap(turn: &Turn, millis: u64) -> Result<&'static str> {
    turn.step("before", async |step| step.artifact("before").finish("dozing").await).await?;
    turn.durable_sleep("nap", Duration::from_millis(millis)).await?;
    Ok("awake")
}

/// Streams from another agent with the Rust client's own transport.
#[cfg(target_arch = "wasm32")]
async fn delegate(url: &str) -> Result<Option<Task>> {
    Ok(a2a_edge_client::Client::connect(url).await?.stream("chunks 3 10 1").finish().await?)
}
