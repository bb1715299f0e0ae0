//! Splits a message at its Markdown code fences, as loosely as people type them.

use crate::input::text::split;

pub struct Block<'a> {
    pub text: &'a str,
    /// `None` outside a fence, and empty for a fence that names no language.
    pub language: Option<&'a str>,
}

pub fn blocks(message: &str) -> impl Iterator<Item = Block<'_>> {
    let mut rest = message;
    let mut open_fence = None;
    std::iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let Some(fence) = open_fence.take() else {
            let (text, from_fence) = split(rest, next_fence(rest));
            rest = from_fence.trim_start_matches(['`', '~']);
            open_fence = Some(split(from_fence, from_fence.len() - rest.len()).0);
            return Some(Block { text, language: None });
        };
        let (body, after) = split(rest, closing_fence(rest, fence));
        rest = after.trim_start_matches(['`', '~']);
        let text = body.trim_start_matches(|c: char| c.is_ascii_alphanumeric());
        let language = Some(split(body, body.len() - text.len()).0);
        Some(Block { text: text.strip_prefix('\n').unwrap_or(text), language })
    })
}

fn next_fence(text: &str) -> usize {
    let opening = |(offset, line): (usize, &str)| {
        let at = line.find("```").or_else(|| line.find("~~~"))?;
        // After a quote or a hash, it is in a bare manifest's string or comment.
        (!split(line, at).0.contains(['"', '#'])).then_some(offset + at)
    };
    super::lines(text).find_map(opening).unwrap_or(text.len())
}

fn closing_fence(text: &str, fence: &str) -> usize {
    let closing = |(offset, line): (usize, &str)| {
        let at = line.find(fence)?;
        let (before, from_fence) = split(line, at);
        let ends_line = from_fence.trim_start_matches(['`', '~']).trim().is_empty();
        (ends_line || before.trim().is_empty() || before.ends_with('}')).then_some(offset + at)
    };
    super::lines(text).find_map(closing).unwrap_or(text.len())
}
