//! Reads the dependencies under `[tool.poetry]`.

use super::field::Field;
use super::source_table;
use crate::model::{Dependency, Ecosystem, Kind};

pub fn main_dependencies(poetry: &Field) -> Result<Vec<Dependency>, String> {
    section(&poetry.get("dependencies")?, None)
}

pub fn group_dependencies(poetry: &Field) -> Result<Vec<Dependency>, String> {
    let mut dependencies = section(&poetry.get("dev-dependencies")?, Some("dev"))?;
    for (name, group) in poetry.get("group")?.entries()? {
        let group_name = Some(name).filter(|&name| name != "main");
        dependencies.extend(section(&group.get("dependencies")?, group_name)?);
    }
    Ok(dependencies)
}

fn section(table: &Field, group: Option<&str>) -> Result<Vec<Dependency>, String> {
    let mut dependencies = Vec::new();
    for (key, field) in table.entries()? {
        let name = Ecosystem::Python.canonical_name(key);
        // This entry is the interpreter's version, not a package.
        if name == "python" {
            continue;
        }
        for constraint in field.one_or_many()? {
            dependencies.push(Dependency {
                name: name.clone(),
                kind: if group.is_some() { Kind::Dev } else { Kind::Normal },
                group: group.map(String::from),
                ..read_constraint(&constraint)?
            });
        }
    }
    Ok(dependencies)
}

fn read_constraint(field: &Field) -> Result<Dependency, String> {
    if !field.is_table() {
        return Ok(Dependency { requirement: field.optional_text()?, ..Dependency::default() });
    }
    let conditions = [
        field.text_at("markers")?,
        field.text_at("python")?.map(|range| format!("python {range}")),
        field.text_at("platform")?.map(|platform| format!("platform {platform}")),
    ];
    let mut dependency = Dependency {
        requirement: field.text_at("version")?,
        optional: field.flag_at("optional")?,
        condition: conditions.into_iter().flatten().reduce(|a, b| format!("{a} and {b}")),
        ..Dependency::default()
    };
    source_table::apply(field, &mut dependency)?;
    Ok(dependency)
}
