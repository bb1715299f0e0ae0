//! Reads `package.json`.

use super::field::Field;
use crate::model::{Dependency, Ecosystem, Kind, Manifest, Package, Source, Workspace};

const SECTIONS: [(&str, Kind, bool); 4] = [
    ("dependencies", Kind::Normal, false),
    ("optionalDependencies", Kind::Normal, true),
    ("peerDependencies", Kind::Peer, false),
    ("devDependencies", Kind::Dev, false),
];
const GIT_PREFIXES: [&str; 7] =
    ["git:", "git+", "git@", "github:", "gitlab:", "bitbucket:", "gist:"];

pub fn read(root: &Field) -> Result<Manifest, String> {
    let (name, version) = (root.text_at("name")?, root.text_at("version")?);
    let dependencies = dependencies(root)?;
    let package = (name.is_some() || !dependencies.is_empty()).then(|| Package {
        name,
        version,
        dependencies,
        ..Package::default()
    });
    let workspace = workspace(root.get("workspaces")?)?;
    Ok(Manifest { ecosystem: Ecosystem::Npm, package, workspace, caveat: None })
}

fn workspace(field: Field) -> Result<Option<Workspace>, String> {
    // Yarn and Bun also take `{ "packages": [..] }`.
    let members = if field.is_table() { field.get("packages")? } else { field }.texts()?;
    Ok((!members.is_empty()).then(|| Workspace { members, ..Workspace::default() }))
}

fn dependencies(root: &Field) -> Result<Vec<Dependency>, String> {
    let mut optional_peers = Vec::new();
    for (name, settings) in root.get("peerDependenciesMeta")?.entries()? {
        if settings.flag_at("optional")? {
            optional_peers.push(name);
        }
    }
    let mut dependencies: Vec<Dependency> = Vec::new();
    for (section, kind, all_optional) in SECTIONS {
        let entries = root.get(section)?.entries()?;
        if all_optional {
            // An optional dependency overrides a required one of the same name.
            dependencies
                .retain(|d| entries.binary_search_by_key(&d.declared_name(), |e| e.0).is_err());
        }
        // "//" is the customary key for a comment.
        for (key, field) in entries.iter().filter(|(key, _)| !key.starts_with("//")) {
            let optional =
                all_optional || kind == Kind::Peer && optional_peers.binary_search(key).is_ok();
            dependencies.push(Dependency { kind, optional, ..dependency(key, field.text()?) });
        }
    }
    Ok(dependencies)
}

fn dependency(key: &str, specifier: &str) -> Dependency {
    let mut dependency = Dependency { name: key.into(), ..Dependency::default() };
    let (protocol, rest) = specifier.split_once(':').unwrap_or(("", specifier));
    match protocol {
        "npm" if rest.starts_with(|c: char| c == '@' || c.is_alphanumeric()) => {
            set_aliased(&mut dependency, rest);
        }
        "workspace" if rest.starts_with('.') => dependency.set_source(Source::Path, rest),
        "workspace" => {
            dependency.source = Source::Workspace;
            if rest.contains('@') {
                set_aliased(&mut dependency, rest);
            } else {
                dependency.requirement = Some(rest.into());
            }
        }
        "file" | "link" | "portal" => dependency.set_source(Source::Path, rest),
        "catalog" => dependency.set_source(Source::Unknown, specifier),
        _ if GIT_PREFIXES.iter().any(|prefix| specifier.starts_with(prefix)) => {
            dependency.set_source(Source::Git, specifier);
        }
        "" if rest.starts_with(['.', '/']) || rest.starts_with("~/") => {
            dependency.set_source(Source::Path, rest);
        }
        "" if rest.contains('/') => dependency.set_source(Source::Git, specifier),
        "" | "npm" => dependency.requirement = Some(rest.into()),
        _ => dependency.set_source(Source::Url, specifier),
    }
    dependency.requirement.take_if(|range| range.is_empty());
    dependency
}

/// `target` is `name`, `name@range` or, as Yarn writes it, a bare version.
fn set_aliased(dependency: &mut Dependency, target: &str) {
    let (name, range) = match target.rsplit_once('@') {
        Some((name, range)) if !name.is_empty() => (name, range),
        _ if target.chars().all(|c| c.is_ascii_digit() || c == '.') => (&*dependency.name, target),
        _ => (target, ""),
    };
    let name = String::from(name);
    dependency.requirement = Some(range.into());
    if name != dependency.name {
        dependency.alias = Some(std::mem::replace(&mut dependency.name, name));
    }
}
