//! The crate's parts import only downwards.
#![cfg(not(target_arch = "wasm32"))]
#![allow(clippy::unwrap_used)]

use std::{fs, path::Path};

/// From the bottom up.
const PARTS: [&str; 13] = [
    "base",
    "settings",
    "command",
    "store",
    "log",
    "lifecycle",
    "engine",
    "agent",
    "auth",
    "host",
    "object",
    "front",
    "testing",
];

/// The source under `path`, without comments and tests.
fn code(path: &Path) -> String {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().map(|entry| code(&entry.unwrap().path())).collect();
    }
    let text = fs::read_to_string(path.with_extension("rs")).unwrap();
    let lines = text.lines().take_while(|line| !line.starts_with("mod tests {"));
    let code = lines.filter(|line| !line.trim_start().starts_with("//"));
    code.filter(|_| !path.ends_with("tests.rs")).collect::<Vec<_>>().join("\n")
}

fn part(name: &str) -> String {
    code(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(name))
}

#[test]
fn imports_point_down() {
    for (level, name) in PARTS.iter().enumerate() {
        for path in part(name).split("crate::").skip(1) {
            let target = path.split(|letter: char| !letter.is_alphanumeric()).next().unwrap();
            let found = PARTS.iter().position(|part| *part == target);
            assert!(found.is_some_and(|found| found <= level), "{name} imports crate::{path:.40}");
        }
    }
}

#[test]
fn the_lifecycle_does_no_io_and_the_engine_knows_one_version() {
    for word in ["crate::base", "crate::store", "async", "Reader"] {
        assert!(!part("lifecycle").contains(word), "the lifecycle has {word}");
    }
    assert!(!part("engine").to_lowercase().contains("v0_3"));
}
