//! An answer that comes as many messages: a token each, a sentence each, or all the text so far.

use crate::answer::{answer_text, is_ours, message_text, says_something, with_parts};
use a2a_edge_core::wire::Event;
use a2a_edge_core::wire::form::{Form, Owned, View};
use a2a_edge_core::{Message, Task, at, at_mut};

/// The messages as one. `None` if none of them says anything.
pub(crate) fn join<F: Form>(messages: &[View<F, Message>]) -> Option<Owned<F, Message>> {
    let first = *messages.iter().find(|message| says_something(**message))?;
    if messages.len() == 1 {
        return Some(first.cloned());
    }
    let mut draft = Draft::default();
    for message in messages {
        draft.add(*message);
    }
    let text = if draft.text.is_empty() { None } else { Owned::text(draft.text) };
    let mut parts = Vec::new();
    if let Some(text) = &text {
        parts.push(text.view());
    }
    for message in messages {
        for part in at!(message.parts).items().filter(|part| answer_text(*part).is_none()) {
            parts.push(part);
        }
    }
    with_parts(first, parts)
}

/// LangGraph sends all its text so far with each token, so a history that kept every status would
/// grow as the square of the answer. A long message that the event goes on from gives up its place.
pub(crate) fn supersede<F: Form>(task: &mut Owned<F, Task>, event: &Event<F>) -> Option<()> {
    const LONG: usize = 1024;
    let Event::StatusUpdate(update) = event else { return None };
    let newer = at!(update.status.message).some()?;
    let (index, older) = at!(task.history).items().enumerate().next_back()?;
    let text = answer_text(at!(older.parts).items().next()?).filter(|text| text.len() >= LONG)?;
    let goes_on = at!(older.parts).items().len() == 1
        && at!(task.status.message).some() == Some(older)
        && at!(update.task_id).text() == at!(task.id).text()
        && task.view().state().is_active()
        && !is_ours(task.view())
        && answer_text(at!(newer.parts).items().next()?)?
            .strip_prefix(text)
            .is_some_and(|rest| !rest.is_empty());
    goes_on.then(|| at_mut!(task.history).item(index))??.set(newer);
    Some(())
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
    pub(crate) fn add<F: Form>(&mut self, message: View<F, Message>) -> &str {
        let said = message_text(message);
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
        self.ends_sentence =
            said.len() > 4 && [".", "!", "?", "…"].iter().any(|end| said.ends_with(end));
        self.text.get(before..).unwrap_or_default()
    }

    /// If `said` states again all that follows `start`, what it has beyond that.
    fn beyond<'a>(&self, start: usize, said: &'a str) -> Option<&'a str> {
        let known = self.text.get(start..)?;
        let rest = said.strip_prefix(known)?;
        // Tokens such as "ha", "ha" or "1", "10" only look like it.
        let is_more_than_a_token =
            known.chars().nth(2).is_some() || rest.bytes().any(|byte| byte == b' ');
        (is_more_than_a_token && (self.pieces > 1 || !rest.is_empty())).then_some(rest)
    }
}
