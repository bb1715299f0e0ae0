//! Reads `pyproject.toml`.

use super::field::Field;
use super::{pep508, poetry, source_table};
use crate::model::{Dependency, Ecosystem, Kind, Manifest, Package, Source, Workspace};

const DYNAMIC: &str =
    "some dependencies are dynamic: the build computes them, so they are not listed";

pub fn read(root: &Field) -> Result<Manifest, String> {
    let (project, tool) = (root.get("project")?, root.get("tool")?);
    let (poetry, uv) = (tool.get("poetry")?, tool.get("uv")?);

    let mut dependencies = main_dependencies(&project, &poetry)?;
    dependencies.extend(development_dependencies(root, &tool)?);
    dependencies.extend(requirements(
        &root.get("build-system")?.get("requires")?,
        Kind::Build,
        None,
    )?);
    apply_uv_sources(&uv.get("sources")?, &mut dependencies)?;

    let name = project.text_at("name")?.or(poetry.text_at("name")?);
    let name = name.map(|name| Ecosystem::Python.canonical_name(&name));
    let version = project.text_at("version")?.or(poetry.text_at("version")?);
    let package = (name.is_some() || !dependencies.is_empty()).then(|| Package {
        name,
        version,
        dependencies,
        ..Package::default()
    });

    let members = uv.get("workspace")?.get("members")?.texts()?;
    let workspace = (!members.is_empty()).then(|| Workspace { members, ..Workspace::default() });
    let is_dynamic =
        project.get("dynamic")?.texts()?.iter().any(|key| key.ends_with("dependencies"));
    let caveat = (is_dynamic && !poetry.has_any(&["dependencies"])).then_some(DYNAMIC);
    Ok(Manifest { ecosystem: Ecosystem::Python, package, workspace, caveat })
}

fn main_dependencies(project: &Field, poetry: &Field) -> Result<Vec<Dependency>, String> {
    let required = project.get("dependencies")?;
    let mut dependencies = requirements(&required, Kind::Normal, None)?;
    for (extra, list) in project.get("optional-dependencies")?.entries()? {
        let extras = requirements(&list, Kind::Normal, Some(extra))?.into_iter();
        dependencies.extend(extras.map(|dependency| Dependency { optional: true, ..dependency }));
    }
    let standard_count = dependencies.len();
    for from_poetry in poetry::main_dependencies(poetry)? {
        // Beside `[project]`, Poetry's table only says where those dependencies come from.
        let mut is_listed = false;
        for listed in dependencies.iter_mut().take(standard_count) {
            if listed.name == from_poetry.name {
                is_listed = true;
                if let Some(location) = &from_poetry.location {
                    listed.set_source(from_poetry.source, location);
                }
            }
        }
        if !is_listed {
            dependencies.push(from_poetry);
        }
    }
    Ok(dependencies)
}

fn development_dependencies(root: &Field, tool: &Field) -> Result<Vec<Dependency>, String> {
    let mut groups = root.get("dependency-groups")?.entries()?;
    groups.extend(tool.get("pdm")?.get("dev-dependencies")?.entries()?);
    groups.push(("dev", tool.get("uv")?.get("dev-dependencies")?));
    let mut dependencies = poetry::group_dependencies(&tool.get("poetry")?)?;
    for (group, list) in groups {
        dependencies.extend(requirements(&list, Kind::Dev, Some(group))?);
    }
    Ok(dependencies)
}

fn requirements(list: &Field, kind: Kind, group: Option<&str>) -> Result<Vec<Dependency>, String> {
    let mut dependencies = Vec::new();
    for item in list.items()? {
        // An included group's requirements are listed under that group.
        if item.is_table() && item.has_any(&["include-group"]) {
            continue;
        }
        let text = item.text()?;
        let dependency = pep508::parse(&without_editable_flag(text)).ok_or_else(|| {
            item.error(&format!("is not a requirement such as name>=1.0, but: {text}"))
        })?;
        dependencies.push(Dependency { kind, group: group.map(String::from), ..dependency });
    }
    Ok(dependencies)
}

/// PDM writes `-e name @ url` and `-e url#egg=name`.
fn without_editable_flag(text: &str) -> String {
    let Some(editable) = text.strip_prefix("-e ") else { return text.into() };
    match editable.split_once("#egg=") {
        Some((url, name)) => format!("{} @ {url}", name.split('&').next().unwrap_or(name)),
        None => editable.into(),
    }
}

fn apply_uv_sources(sources: &Field, dependencies: &mut [Dependency]) -> Result<(), String> {
    for (name, field) in sources.entries()? {
        let name = Ecosystem::Python.canonical_name(name);
        let Some(table) = field.one_or_many()?.into_iter().next() else { continue };
        for dependency in dependencies.iter_mut().filter(|dependency| dependency.name == name) {
            source_table::apply(&table, dependency)?;
            if table.flag_at("workspace")? {
                dependency.source = Source::Workspace;
            }
        }
    }
    Ok(())
}
