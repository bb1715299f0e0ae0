//! The turn's answer: an artifact that is streamed as text, and closed so that other frameworks keep it.

use super::{ArtifactWriter, Turn};
use crate::base::Result;
use crate::engine::{Outcome, OutputPart};
use a2a_edge_core::{Parts, TaskState};

/// How an answer that was [said](Turn::say) in pieces is closed. Frameworks differ in what they
/// keep of a stream, and no one way suits them all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Closing {
    /// A last update repeats the whole artifact. No framework loses the answer, and some show it
    /// twice while it streams.
    #[default]
    Artifact,
    /// The message of the COMPLETED status repeats it, for a chat view that shows only messages.
    /// Where that message is taken, or steps have said parts of the answer, it is as `Artifact`.
    Status,
    /// Nothing repeats it. Google's ADK then keeps none of it.
    None,
}

impl Turn {
    /// Adds to the turn's answer. Text streams as it is said, and is one part in every snapshot.
    ///
    /// What a [step](Self::step) says is an artifact of its own, so that a rerun can replace it.
    pub async fn say(&self, content: impl Into<Parts>) -> Result<()> {
        self.say_parts(Vec::from(content.into()).into_iter().map(Into::into).collect()).await
    }

    /// The same, for an agent in another language. The future borrows nothing.
    #[doc(hidden)]
    pub fn say_parts(&self, parts: Vec<OutputPart>) -> impl Future<Output = Result<()>> + use<> {
        let mut answer = self.section.answer.borrow_mut();
        answer.get_or_insert_with(|| self.start_answer()).write_parts(parts, false, false)
    }

    fn start_answer(&self) -> ArtifactWriter {
        // Frameworks keep closings in the order that they come, so an earlier answer's goes first.
        self.last_answer.take().inspect(|earlier| self.run.close(Some(earlier)));
        let id = self.section.next_answer_id(self.task_id(), self.run.origin);
        self.last_answer.set(Some(id.clone()).filter(|_| self.section.is_root()));
        let answer = ArtifactWriter::new(self.run.clone(), &self.section, id, "answer".into());
        match self.received.driver.closing.get() {
            Closing::None => answer.join_text(),
            Closing::Artifact | Closing::Status => answer.join_text().close_whole(),
        }
    }

    /// Under [`Closing::Status`], moves the answer's closing into the outcome.
    pub(super) fn close_in_status(&self, outcome: Outcome) -> Result<Outcome> {
        let is_free = outcome.state == TaskState::Completed && outcome.message.is_none();
        let applies = self.received.driver.closing.get() == Closing::Status && is_free;
        let Some(id) = self.section.only_answer().filter(|_| applies) else { return Ok(outcome) };
        if self.run.task.progress()?.has_queue() {
            return Ok(outcome);
        }
        // With the artifact's id, a framework that merges by id keeps one copy.
        let mut message = self.run.take_unclosed(&id)?;
        message.iter_mut().for_each(|message| message.id = Some(id.clone()));
        Ok(Outcome { message, ..outcome })
    }
}
