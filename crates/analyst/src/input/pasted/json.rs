//! Finds `package.json` objects among prose.

use serde::de::IgnoredAny;

use crate::input::text::split;

const QUOTES: [char; 6] = ['"', '\'', '“', '”', '‘', '’'];

pub fn collect<'a>(mut text: &'a str, found: &mut Vec<&'a str>) {
    while let Some(start) =
        text.match_indices('{').map(|(at, _)| at).find(|&at| opens_object(text, at))
    {
        let (_, from_start) = split(text, start);
        let (object, after) = split(from_start, object_length(from_start));
        if mentions_manifest_keys(object) {
            found.push(object);
        }
        text = after;
    }
}

/// Where an unindented object starts, or the end of the text.
pub fn next_at_line_start(text: &str) -> usize {
    let mut starts = text.match_indices("\n{").map(|(at, _)| at + 1);
    starts.find(|&at| opens_object(text, at)).unwrap_or(text.len())
}

/// Lets wrong quotes and comments through, for the parser to name.
fn opens_object(text: &str, brace: usize) -> bool {
    let inside = split(text, brace + 1).1.trim_start();
    let is_in_key = |c: char| c.is_alphanumeric() || "$@/-_. ".contains(c) || QUOTES.contains(&c);
    inside.starts_with('/') || inside.trim_start_matches(is_in_key).starts_with([':', '：'])
}

/// A broken object has no known end, so it takes the rest of the text.
fn object_length(text: &str) -> usize {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    if !matches!(values.next(), Some(Ok(_))) {
        return text.len();
    }
    let after = split(text, values.byte_offset()).1.trim_start_matches([',', ' ', '\t', '\n']);
    let next_key = after.strip_prefix('"').and_then(|key| key.split_once('"'));
    let closed_early = next_key.is_some_and(|(_, rest)| rest.trim_start().starts_with(':'));
    if closed_early { text.len() } else { values.byte_offset() }
}

fn mentions_manifest_keys(object: &str) -> bool {
    let object = object.to_ascii_lowercase();
    let has_key = |key: &str| {
        let mut afters = object.split(key).skip(1);
        afters.any(|after| after.trim_start_matches(QUOTES).trim_start().starts_with([':', '：']))
    };
    has_key("dependencies")
        || has_key("workspaces")
        || has_key("name") && ["version", "private", "scripts"].into_iter().any(has_key)
}
