//! Rust's face of a [`Follower`].

use crate::follower::{Follower, Step};
use crate::{Answer, Error, Interim};
use a2a_edge_core::wire::form::Typed;
use a2a_edge_core::{Change, StreamResponse, Task};

/// One event, and what it did to [`Updates::task`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Update {
    /// The event. After a reconnection it may be a snapshot of the whole task.
    pub event: StreamResponse,
    /// `None` for a direct reply, which has no task.
    pub change: Option<Change>,
    /// What the event gives to show while the answer has not come.
    pub interim: Option<Interim>,
}

impl Update {
    fn of(Step { event, change, interim, .. }: Step<Typed>) -> Self {
        Self { event: event.into(), change, interim }
    }
}

/// A task's events, which go on until it finishes or pauses.
///
/// A stream that ends or falls silent before then is reopened, or replaced by polling.
pub struct Updates(pub(crate) Box<Follower<Typed>>);

impl Updates {
    /// All the events so far, folded. `None` before the first, and after a direct reply.
    ///
    /// Some agents end a turn with a message, and leave the task WORKING. That message is then the
    /// status message of the last update.
    pub fn task(&self) -> Option<&Task> {
        self.0.task().map(|task| task.0)
    }

    /// The answer so far, in the task or the direct reply. `None` before the first event.
    pub fn answer(&self) -> Option<Answer<'_>> {
        self.task().map(Answer::of).or(self.0.reply().map(|reply| Answer::of(reply.0)))
    }

    /// Reads to the end, and gives the task. `None` if the agent replied directly.
    pub async fn finish(mut self) -> Result<Option<Task>, Error> {
        while self.0.next().await?.is_some() {}
        Ok(self.0.take_task().map(|task| task.0))
    }

    /// The next update, or `None` after the last. An error is the last.
    pub async fn next(&mut self) -> Option<Result<Update, Error>> {
        Some(self.0.next().await.transpose()?.map(Update::of).map_err(Error::from))
    }

    /// The next update if it has already arrived, for handling a burst in one go.
    pub fn next_ready(&mut self) -> Option<Update> {
        self.0.next_ready().map(Update::of)
    }
}
