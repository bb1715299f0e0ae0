//! Reads `Cargo.toml`.

use super::field::Field;
use super::source_table;
use crate::limits;
use crate::model::{Dependency, Ecosystem, Kind, Manifest, Package, Source, Workspace};
use crate::problem::shortened;

const SECTIONS: [(&str, Kind); 3] = [
    ("dependencies", Kind::Normal),
    ("dev-dependencies", Kind::Dev),
    ("build-dependencies", Kind::Build),
];

pub fn read(root: &Field) -> Result<Manifest, String> {
    let (package, workspace) = (package(root)?, workspace(&root.get("workspace")?)?);
    Ok(Manifest { ecosystem: Ecosystem::Cargo, package, workspace, caveat: None })
}

fn package(root: &Field) -> Result<Option<Package>, String> {
    let mut dependencies = sections(root, None)?;
    // Real `cfg(..)` targets run to hundreds of bytes, so they are cut rather than refused.
    for (target, table) in root.get("target")?.entries_of_any_key_length()? {
        dependencies.extend(sections(&table, Some(&shortened(target, limits::FIELD_BYTES)))?);
    }
    let table = root.get("package")?;
    if !table.is_present() && dependencies.is_empty() {
        return Ok(None);
    }
    let version = table.get("version")?;
    let inherits_version = version.is_table() && version.flag_at("workspace")?;
    Ok(Some(Package {
        name: table.text_at("name")?,
        version: if inherits_version { None } else { version.optional_text()? },
        inherits_version,
        workspace_path: table.text_at("workspace")?,
        dependencies,
    }))
}

fn workspace(table: &Field) -> Result<Option<Workspace>, String> {
    if !table.is_present() {
        return Ok(None);
    }
    Ok(Some(Workspace {
        members: table.get("members")?.texts()?,
        version: table.get("package")?.text_at("version")?,
        dependencies: sections(table, None)?,
    }))
}

fn sections(parent: &Field, target: Option<&str>) -> Result<Vec<Dependency>, String> {
    let mut dependencies = Vec::new();
    for (section, kind) in SECTIONS {
        for (key, field) in parent.get(section)?.entries()? {
            let condition = target.map(String::from);
            dependencies.push(Dependency { kind, condition, ..dependency(key, &field)? });
        }
    }
    Ok(dependencies)
}

fn dependency(key: &str, field: &Field) -> Result<Dependency, String> {
    let mut dependency = Dependency { name: key.into(), ..Dependency::default() };
    if !field.is_table() {
        dependency.requirement = field.optional_text()?;
        return Ok(dependency);
    }
    if !field.has_any(&["version", "path", "git", "workspace"]) {
        return Err(field.error("needs a version, path, git or workspace key"));
    }
    dependency.requirement = field.text_at("version")?;
    dependency.optional = field.flag_at("optional")?;
    if let Some(name) = field.text_at("package")?.filter(|name| name != key) {
        dependency.alias = Some(std::mem::replace(&mut dependency.name, name));
    }
    source_table::apply(field, &mut dependency)?;
    if field.flag_at("workspace")? {
        dependency.inherited = true;
        dependency.source = Source::Unknown;
    }
    Ok(dependency)
}
