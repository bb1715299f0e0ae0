//! Finds where a TOML manifest starts and ends among prose.

use crate::input::text::split;

const MANIFEST_TABLES: [&str; 10] = [
    "build-dependencies",
    "build-system",
    "dependencies",
    "dependency-groups",
    "dev-dependencies",
    "package",
    "project",
    "target",
    "tool",
    "workspace",
];

pub fn start(text: &str) -> Option<usize> {
    // Where the present run of TOML-like lines began.
    let mut run_start = None;
    let mut lines = super::lines(text).filter(|(_, line)| !line.trim().is_empty()).peekable();
    while let Some((offset, line)) = lines.next() {
        let next_line = lines.peek().map_or("", |(_, next)| next);
        if let Some(at) = manifest_header(line, next_line) {
            let follows_prose = !split(line, at).0.trim().is_empty();
            return Some(if follows_prose { offset + at } else { run_start.unwrap_or(offset) });
        }
        let continues_run = run_start.is_some() && !is_prose(line);
        if !continues_run {
            run_start = (is_entry(line) || is_header(line) || is_comment(line)).then_some(offset);
        }
        if is_entry(line) && line.split_once('.').is_some_and(|(table, _)| is_manifest_table(table))
        {
            return run_start;
        }
    }
    None
}

pub fn without_closing_prose(text: &str) -> &str {
    let last = super::lines(text).filter(|(_, line)| !is_prose(line)).last();
    last.map_or(text, |(offset, line)| split(text, offset + line.len()).0)
}

/// The offset of a header such as `[package]`, unless the line only talks about one.
fn manifest_header(line: &str, next_line: &str) -> Option<usize> {
    // A few brackets are enough for a sentence, and keep a long line of them from being slow.
    let mut brackets = line.match_indices('[').map(|(at, _)| at).take(8);
    brackets.find(|&at| !is_comment(line) && is_manifest_header_at(line, at, next_line))
}

fn is_manifest_header_at(line: &str, bracket: usize, next_line: &str) -> bool {
    let (before, inside) = split(line, bracket);
    let (header, after) = inside.split_once(']').unwrap_or((inside, ""));
    let table = header.trim_start_matches('[').split('.').next().unwrap_or_default();
    let after = after.trim_start_matches(']').trim();
    let has_body = if after.is_empty() || is_comment(after) {
        before.trim().is_empty() || is_entry(next_line) || is_comment(next_line)
    } else {
        is_entry(after)
    };
    is_manifest_table(table) && has_body
}

fn is_manifest_table(name: &str) -> bool {
    let name = name.trim().trim_matches(['"', '\'']);
    MANIFEST_TABLES.iter().any(|table| table.eq_ignore_ascii_case(name))
}

fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with('#')
}

fn is_header(line: &str) -> bool {
    line.trim_start().starts_with('[') && line.trim_end().ends_with(']')
}

fn after_key(line: &str) -> &str {
    line.trim().trim_start_matches(|c: char| c.is_alphanumeric() || "-_.\"'".contains(c))
}

fn is_entry(line: &str) -> bool {
    after_key(line).trim_start().starts_with(['=', '＝'])
}

/// In doubt a line is TOML: a stray word then gets a message, where a dropped dependency would not.
fn is_prose(line: &str) -> bool {
    let line = line.trim();
    let has_toml_punctuation = line.starts_with(['"', '\'', '#', ']', '{', '}'])
        || line.starts_with('[') && !line.contains("](")
        || ["]", "}", "\"\"\"", "'''"].iter().any(|ending| line.ends_with(ending));
    let value = after_key(line).trim_start_matches([':', ' ', '\t']);
    let lacks_equals_sign = line.starts_with(|c: char| c.is_ascii_lowercase())
        && (value.starts_with(|c: char| c.is_ascii_digit() || "\"'{[^~<>".contains(c))
            || value.is_empty() && !line.ends_with(['.', ':']) && !is_courtesy(line));
    !(has_toml_punctuation || is_entry(line) || lacks_equals_sign)
}

fn is_courtesy(word: &str) -> bool {
    ["thanks", "thx", "please", "cheers"].contains(&word)
}
