//! What a file's name and first bytes say it is.

use crate::model::Ecosystem;

pub const WHAT_TO_SEND: &str = "send a Cargo.toml, package.json, pyproject.toml or a zip of them";
pub const LOCK_FILE: &str = "a lock file, not a manifest; send the manifest next to it";

const SIGNATURES: [(usize, &[u8], &str); 12] = [
    (0, b"\x1f\x8b", "a gzip archive"),
    (257, b"ustar\0", "a tar archive"),
    (257, b"ustar  \0", "a tar archive"),
    (0, b"7z\xbc\xaf", "a 7z archive"),
    (0, b"Rar!", "a RAR archive"),
    (0, b"\xfd7zXZ", "an xz archive"),
    (0, b"BZh", "a bzip2 archive"),
    (0, b"\x89PNG", "a PNG image"),
    (0, b"\xff\xd8\xff", "a JPEG image"),
    (0, b"GIF8", "a GIF image"),
    (8, b"WEBPVP8", "a WebP image"),
    (0, b"%PDF", "a PDF document"),
];
const LOCK_FILE_ENDINGS: [&str; 5] =
    [".lock", ".lockb", "-lock.json", "-lock.yaml", "shrinkwrap.json"];
/// Their content would pass for one of the supported manifests.
const LOOKALIKES: [&str; 8] = [
    "bower.json",
    "composer.json",
    "deno.json",
    "fpm.toml",
    "gleam.toml",
    "manifest.json",
    "pixi.toml",
    "vcpkg.json",
];

pub fn is_zip(bytes: &[u8]) -> bool {
    [b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08"].iter().any(|start| bytes.starts_with(*start))
}

/// Why a file that is not a zip cannot be a manifest either.
pub fn refusal(path: &str, bytes: &[u8]) -> Option<String> {
    let name = base_name(path).to_ascii_lowercase();
    let has =
        |offset, magic| bytes.get(offset..).is_some_and(|rest: &[u8]| rest.starts_with(magic));
    let start = bytes.trim_ascii_start();
    let what = if let Some((.., what)) = SIGNATURES.iter().find(|(at, magic, _)| has(*at, magic)) {
        what
    } else if start.starts_with(b"<") && !start.starts_with(b"<<") {
        "an HTML or XML document"
    } else if start.starts_with(b"{\\rtf") {
        "a rich text document"
    } else if LOOKALIKES.contains(&name.as_str()) {
        "another tool's manifest"
    } else if LOCK_FILE_ENDINGS.iter().any(|ending| name.ends_with(ending)) {
        return Some(LOCK_FILE.into());
    } else if name.ends_with(".zip") && !bytes.is_empty() {
        return Some("named as a zip, but does not start as one".into());
    } else {
        return None;
    };
    Some(format!("{what}, which is not supported; {WHAT_TO_SEND}"))
}

pub fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Sees through what saving does to a name: `cargo.toml`, `package (1).json`, `Cargo.toml.txt`.
pub fn ecosystem_hint(path: &str) -> Option<Ecosystem> {
    let name = base_name(path).to_ascii_lowercase();
    let has_word = |word: &str| {
        name.split(|c: char| !c.is_ascii_alphabetic()).any(|part| part.eq_ignore_ascii_case(word))
    };
    Ecosystem::ALL.into_iter().find(|ecosystem| ecosystem.file_name().split('.').all(has_word))
}
