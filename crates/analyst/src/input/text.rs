//! Bytes as text, and positions in it.

use std::hash::{DefaultHasher, Hasher};

use crate::problem::shortened;

pub fn decode(bytes: &[u8]) -> Result<String, String> {
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    let text = with_plain_spacing(&text);
    match text.find(|c| c == '\0' || is_damaged && c == char::REPLACEMENT_CHARACTER) {
        Some(offset) => {
            Err(format!("{}: not UTF-8 text; save it as UTF-8", position(&text, offset)))
        }
        None => Ok(text),
    }
}

/// Evens out line ends, and the non-breaking spaces that copying from a web page brings.
pub fn with_plain_spacing(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ")
}

/// Unwraps a file that was saved with its Markdown code fence, keeping its line numbers.
pub fn without_fence(text: &str) -> &str {
    let fenced = text.strip_prefix("```").and_then(|rest| rest.trim_end().strip_suffix("```"));
    fenced.map_or(text, |body| body.trim_start_matches(|c: char| c.is_ascii_alphabetic()))
}

/// Ignores white space, which pasting changes.
pub fn fingerprint(text: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    text.split_whitespace().for_each(|word| hasher.write(word.as_bytes()));
    hasher.finish()
}

/// Splits at the last character boundary that is not past `offset`.
pub fn split(text: &str, offset: usize) -> (&str, &str) {
    text.split_at(text.floor_char_boundary(offset))
}

pub fn position(text: &str, offset: usize) -> String {
    let (before, _) = split(text, offset);
    let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
    format!("line {}, column {column}", before.split('\n').count())
}

/// Quotes the line as well, since several files may share one name.
pub fn syntax_error(text: &str, offset: usize, format: &str, message: &str) -> String {
    let line_number = split(text, offset).0.matches('\n').count();
    let line = text.split('\n').nth(line_number).unwrap_or_default();
    let mut cause = format!("{}: invalid {format}, {message}", position(text, offset));
    if line.contains(['“', '”', '‘', '’', '„']) {
        cause.push_str(" (use straight quotes, not curly ones)");
    } else if line.contains(['\u{200b}', '\u{3000}', '\u{feff}']) {
        cause.push_str(" (the line has a wide or invisible space)");
    }
    if !line.trim().is_empty() {
        cause.push_str(&format!(", in: {}", shortened(line.trim(), 60)));
    }
    cause
}
