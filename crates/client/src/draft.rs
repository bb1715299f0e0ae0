//! An answer that comes as many messages: a token each, a sentence each, or all the text so far.

use crate::answer::{answer_text, says_something, with_parts};
use a2a_edge_core::{Message, Part};

/// The messages as one. `None` if none of them says anything.
pub(crate) fn join<'a>(messages: impl Iterator<Item = &'a Message>) -> Option<Message> {
    let messages = Vec::from_iter(messages);
    let first = *messages.iter().find(|message| says_something(message))?;
    if messages.len() == 1 {
        return Some(first.clone());
    }
    let (mut draft, mut parts) = (Draft::default(), Vec::new());
    for message in messages {
        draft.add(message);
        parts.extend(message.parts.iter().filter(|part| answer_text(part).is_none()).cloned());
    }
    if !draft.text.is_empty() {
        parts.insert(0, Part::text(draft.text));
    }
    with_parts(first, parts)
}

/// The text of such messages, which only ever grows.
#[derive(Default)]
pub(crate) struct Draft {
    text: String,
    /// Where the present paragraph starts, and how many messages have added to it.
    paragraph: usize,
    pieces: u32,
    ends_sentence: bool,
}

impl Draft {
    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// Gives the text that the message adds.
    pub(crate) fn add(&mut self, message: &Message) -> &str {
        let said = Vec::from_iter(message.parts.iter().filter_map(answer_text)).join("\n");
        let before = self.text.len();
        let Some(first) = said.bytes().next() else { return "" };
        if let Some(rest) = self.beyond(0, &said).or(self.beyond(self.paragraph, &said)) {
            self.text.push_str(rest);
        } else {
            if self.ends_sentence && first.is_ascii_uppercase() {
                self.text.push_str("\n\n");
                (self.paragraph, self.pieces) = (self.text.len(), 0);
            }
            self.text.push_str(&said);
        }
        self.pieces = self.pieces.saturating_add(1);
        // A token that ends a sentence is short, and the next one brings its own space.
        self.ends_sentence = said.len() > 4 && said.ends_with(['.', '!', '?', '…']);
        self.text.get(before..).unwrap_or_default()
    }

    /// If `said` states again all that follows `start`, what it has beyond that.
    fn beyond<'a>(&self, start: usize, said: &'a str) -> Option<&'a str> {
        let known = self.text.get(start..)?;
        let rest = said.strip_prefix(known)?;
        // Tokens such as "ha", "ha" or "1", "10" only look like it.
        let is_more_than_a_token = known.chars().nth(2).is_some() || rest.contains(' ');
        (is_more_than_a_token && (self.pieces > 1 || !rest.is_empty())).then_some(rest)
    }
}
