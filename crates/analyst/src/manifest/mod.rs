//! Reads the text of one manifest.

mod cargo;
mod document;
mod field;
mod npm;
mod pep508;
mod poetry;
mod python;
mod source_table;

use crate::input::file_type::{LOCK_FILE, WHAT_TO_SEND};
use crate::model::{Ecosystem, Manifest};
use document::Value;
use field::Field;

const CARGO_TABLES: [&str; 6] =
    ["package", "workspace", "dependencies", "dev-dependencies", "build-dependencies", "target"];
const PYTHON_TABLES: [&str; 4] = ["project", "tool", "build-system", "dependency-groups"];
const NPM_KEYS: [&str; 5] =
    ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies", "workspaces"];

/// The content decides the ecosystem. `hint`, from the file's name, settles what it leaves open.
/// `None` for a sound file that holds only settings, such as `{"type":"module"}`.
pub fn read(text: &str, hint: Option<Ecosystem>) -> Result<Option<Manifest>, String> {
    let start = text.trim_start();
    if start.is_empty() {
        return Err("the file is empty".into());
    }
    let has_table_header = text.lines().any(|line| line.trim_start().starts_with('['));
    let manifest = if start.starts_with('{') || hint == Some(Ecosystem::Npm) {
        read_json(&Field::root(&document::parse_json(text)?, text), hint)?
    } else if hint.is_some() || has_table_header || text.contains(" = ") {
        read_toml(&Field::root(&document::parse_toml(text)?, text), hint)?
    } else {
        return Err(not_a_manifest());
    };
    Ok((manifest.package.is_some() || manifest.workspace.is_some()).then_some(manifest))
}

fn read_json(root: &Field, hint: Option<Ecosystem>) -> Result<Manifest, String> {
    if root.get("lockfileVersion")?.is_present() {
        return Err(LOCK_FILE.into());
    }
    let is_package = root.has_any(&["name"]) && root.has_any(&["version", "private", "scripts"]);
    let is_composer = root.has_any(&["require", "require-dev"]);
    if hint == Some(Ecosystem::Npm) || root.has_any(&NPM_KEYS) || is_package && !is_composer {
        return npm::read(root);
    }
    Err(not_a_manifest())
}

fn read_toml(root: &Field, hint: Option<Ecosystem>) -> Result<Manifest, String> {
    if matches!(root.get("package")?.value(), Value::List(_)) {
        return Err(LOCK_FILE.into());
    }
    let ecosystem = match (root.has_any(&CARGO_TABLES), root.has_any(&PYTHON_TABLES)) {
        (true, true) if root.has_any(&["project"]) || hint != Some(Ecosystem::Cargo) => {
            return Err("mixes Cargo.toml and pyproject.toml tables; \
                give each manifest its own file or code fence"
                .into());
        }
        (true, _) => Ecosystem::Cargo,
        (false, true) => Ecosystem::Python,
        (false, false) => hint.ok_or_else(not_a_manifest)?,
    };
    // What a lost header leaves behind, which would otherwise go unread.
    for (key, field) in root.entries()? {
        if !field.is_table() && !matches!(field.value(), Value::List(_)) && key != "$schema" {
            return Err(field.error("is outside any table; a header is missing above it"));
        }
    }
    if ecosystem == Ecosystem::Cargo { cargo::read(root) } else { python::read(root) }
}

fn not_a_manifest() -> String {
    format!("not a supported manifest; {WHAT_TO_SEND}")
}
