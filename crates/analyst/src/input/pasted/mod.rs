//! Finds the manifests in a chat message. Broken ones are found too, so that they get a message.

mod fences;
mod json;
mod toml;

use super::text::split;

pub fn manifests(message: &str) -> Vec<&str> {
    let mut found = Vec::new();
    for block in fences::blocks(message.trim_start_matches('\u{feff}')) {
        let found_before = found.len();
        let mut rest = block.text;
        while let Some(start) = toml::start(rest) {
            let (before, from_start) = split(rest, start);
            json::collect(before, &mut found);
            let (manifest, after) = split(from_start, json::next_at_line_start(from_start));
            let is_fenced = block.language.is_some();
            found.push(if is_fenced { manifest } else { toml::without_closing_prose(manifest) });
            rest = after;
        }
        json::collect(rest, &mut found);
        let is_data = |language: &str| {
            ["toml", "json"].iter().any(|format| language.eq_ignore_ascii_case(format))
        };
        if found.len() == found_before && block.language.is_some_and(is_data) {
            found.push(block.text);
        }
    }
    found
}

/// Each line, with its line end, and the offset where it starts.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_inclusive('\n').scan(0, |next, line| {
        let offset = *next;
        *next += line.len();
        Some((offset, line))
    })
}
