//! The Markdown report.

use super::markdown::{code, prose, table_head, table_row};
use crate::analysis::{Analysis, Edge, ResolvedPackage, WorkspaceRoot};
use crate::model::{Dependency, Ecosystem, Kind, Source};

pub fn sections(analysis: &Analysis) -> Vec<String> {
    let mut sections = vec![summary(analysis), problems(analysis)];
    sections.extend(analysis.workspaces.iter().map(workspace));
    sections.extend(analysis.packages.iter().enumerate().map(|(i, p)| package(analysis, i, p)));
    sections.extend([internal_edges(analysis), cycles(analysis), version_differences(analysis)]);
    sections
        .into_iter()
        .filter(|section| !section.is_empty())
        .map(|section| section + "\n")
        .collect()
}

fn summary(analysis: &Analysis) -> String {
    let mut text = format!(
        "# Project analysis\n\nRead {} with {}.\n\n",
        count(analysis.manifest_count, "manifest", "manifests"),
        count(analysis.packages.len(), "package", "packages"),
    );
    for ecosystem in Ecosystem::ALL {
        let packages = analysis.packages.iter().filter(|package| package.ecosystem == ecosystem);
        let dependencies = packages.clone().map(|package| package.dependencies.len()).sum();
        match packages.count() {
            0 => {}
            number => text.push_str(&format!(
                "- {}: {}, {}\n",
                ecosystem.title(),
                count(number, "package", "packages"),
                count(dependencies, "declared dependency", "declared dependencies"),
            )),
        }
    }
    for (label, number) in [
        ("Dependencies within the project", analysis.edges.len()),
        ("Cycles", analysis.cycles.len()),
        ("Dependencies at differing versions", analysis.version_differences.len()),
        ("Problems", analysis.problems.as_slice().len()),
    ] {
        text.push_str(&format!("- {label}: {number}\n"));
    }
    for (folder, &number) in &analysis.skipped {
        let manifests = count(number, "manifest", "manifests");
        let why = match *folder {
            crate::analysis::SETTINGS_ONLY => "with only settings".into(),
            folder => format!("in {}", code(folder)),
        };
        text.push_str(&format!("- Skipped {manifests} {why}\n"));
    }
    text
}

fn problems(analysis: &Analysis) -> String {
    let problems = analysis.problems.as_slice().iter();
    let lines = problems.map(|p| format!("- {}: {}\n", code(&p.file), prose(&p.cause)));
    section("Problems", "", lines.collect())
}

fn workspace(root: &WorkspaceRoot) -> String {
    let mut text = format!("## {} workspace in {}\n", root.ecosystem.title(), code(&root.file));
    let members: Vec<_> = root.workspace.members.iter().map(|member| code(member)).collect();
    if !members.is_empty() {
        text.push_str(&format!("\nMembers: {}\n", members.join(", ")));
    }
    if !root.workspace.dependencies.is_empty() {
        text.push('\n');
        text.push_str(&table_head(&["Shared dependency", "Version", "Notes"]));
    }
    for shared in &root.workspace.dependencies {
        text.push_str(&table_row(&[
            &code(&shared.name),
            &version(shared),
            &notes(shared).join(", "),
        ]));
    }
    text
}

fn package(analysis: &Analysis, index: usize, package: &ResolvedPackage) -> String {
    let own_version =
        package.version.as_deref().map(|v| format!(" {}", code(v))).unwrap_or_default();
    let (title, ecosystem, file) =
        (code(&package.title), package.ecosystem.title(), code(&package.file));
    let mut text = format!("## {title}{own_version}\n\n{ecosystem} package, from {file}.");
    if package.dependencies.is_empty() {
        return text + " It declares no dependencies.\n";
    }
    text.push_str("\n\n");
    text.push_str(&table_head(&["Dependency", "Version", "Kind", "Notes"]));
    for (at, dependency) in package.dependencies.iter().enumerate() {
        let mut notes = notes(dependency);
        if analysis.target(index, at).is_some() {
            notes.insert(0, "**in this project**".into());
        } else if dependency.source.is_local() && package.name.as_ref() != Some(&dependency.name) {
            notes.push("not matched to a manifest given".into());
        }
        let (name, kind) = (code(&dependency.name), dependency.kind.id());
        text.push_str(&table_row(&[&name, &version(dependency), kind, &notes.join(", ")]));
    }
    text
}

fn version(dependency: &Dependency) -> String {
    match &dependency.requirement {
        Some(requirement) => code(requirement),
        None if dependency.source == Source::Unknown => "unknown".into(),
        None => "any".into(),
    }
}

fn notes(dependency: &Dependency) -> Vec<String> {
    let labelled =
        |label: &str, value: &Option<String>| Some(format!("{label} {}", code(value.as_ref()?)));
    let source = if dependency.source == Source::Unknown { "from" } else { dependency.source.id() };
    let notes = [
        dependency.optional.then(|| "optional".into()),
        labelled(if dependency.optional { "extra" } else { "group" }, &dependency.group),
        labelled("as", &dependency.alias),
        labelled("when", &dependency.condition),
        labelled(source, &dependency.location),
        (dependency.source == Source::Workspace).then(|| "workspace member".into()),
        dependency.inherited.then(|| "inherited".into()),
    ];
    notes.into_iter().flatten().collect()
}

fn internal_edges(analysis: &Analysis) -> String {
    let mut lines = String::new();
    for index in 0..analysis.packages.len() {
        let uses = ends(analysis, &|edge| (edge.from == index).then_some(edge.to));
        let users = ends(analysis, &|edge| (edge.to == index).then_some(edge.from));
        let clauses = [("depends on", uses), ("is used by", users)].into_iter();
        let clauses = clauses
            .filter(|(_, list)| !list.is_empty())
            .map(|(verb, list)| format!("{verb} {list}"));
        if let Some(sentence) = clauses.reduce(|a, b| format!("{a}, and {b}")) {
            lines.push_str(&format!("- {} {sentence}\n", titles(analysis, &[index], "")));
        }
    }
    if analysis.edges.iter().any(|edge| !edge.is_local) {
        lines.push_str(
            "\n\"By name\" means that the names match, but the manifest gives no local source: \
            a published copy may be what is installed.\n",
        );
    }
    if lines.is_empty() && analysis.packages.len() > 1 {
        lines.push_str("None of these packages depends on another.\n");
    }
    section("What depends on what", "", lines)
}

/// The packages that `end` picks from the edges, each with how it is linked.
fn ends(analysis: &Analysis, end: &dyn Fn(&Edge) -> Option<usize>) -> String {
    let mut listed = Vec::new();
    for edge in &analysis.edges {
        let Some(index) = end(edge) else { continue };
        let title = titles(analysis, &[index], "");
        let entry = match (edge.kind, edge.is_local) {
            (Kind::Normal, true) => title,
            (Kind::Normal, false) => format!("{title} (by name)"),
            (kind, true) => format!("{title} ({})", kind.id()),
            (kind, false) => format!("{title} ({}, by name)", kind.id()),
        };
        if !listed.contains(&entry) {
            listed.push(entry);
        }
    }
    listed.join(", ")
}

fn cycles(analysis: &Analysis) -> String {
    let mut lines = String::new();
    for cycle in &analysis.cycles {
        lines.push_str(&format!("- {}", titles(analysis, &cycle.path, " → ")));
        if cycle.dev_only {
            lines.push_str(" (only through dev dependencies)");
        }
        if cycle.members.len() >= cycle.path.len() {
            lines.push_str(&format!(
                ", one of the loops among {}",
                titles(analysis, &cycle.members, ", ")
            ));
        }
        lines.push('\n');
    }
    section("Cycles", "", lines)
}

fn version_differences(analysis: &Analysis) -> String {
    let mut rows = String::new();
    for difference in &analysis.version_differences {
        let name = format!("{} ({})", code(&difference.name), difference.ecosystem.title());
        for requirement in &difference.requirements {
            let packages = titles(analysis, &requirement.packages, ", ");
            rows.push_str(&table_row(&[&name, &code(&requirement.text), &packages]));
        }
    }
    section("Differing versions", &table_head(&["Dependency", "Version", "Required by"]), rows)
}

/// Empty if the body is.
fn section(heading: &str, lead: &str, body: String) -> String {
    if body.is_empty() { body } else { format!("## {heading}\n\n{lead}{body}") }
}

fn titles(analysis: &Analysis, indexes: &[usize], separator: &str) -> String {
    let packages = indexes.iter().filter_map(|&index| analysis.packages.get(index));
    packages.map(|package| code(&package.title)).collect::<Vec<_>>().join(separator)
}

fn count(number: usize, one: &str, many: &str) -> String {
    format!("{number} {}", if number == 1 { one } else { many })
}
