use super::Output;
use a2a_edge_core::{Metadata, Parts, TaskState};
use std::time::Duration;

pub(crate) const FORMS: &str = "urn:a2a-edge:forms:v1";

/// How a turn ends.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Outcome {
    pub(crate) state: TaskState,
    pub(crate) message: Option<Output>,
    pub(crate) metadata: Metadata,
    pub(crate) keeps_streams: bool,
    pub(crate) timeout: Option<Duration>,
}

impl Outcome {
    pub(crate) fn new(state: TaskState) -> Self {
        Self::with_status(state, Metadata::new())
    }

    /// For an adapter of another framework: a state that is not active, and its event's metadata.
    #[doc(hidden)]
    pub fn with_status(state: TaskState, metadata: Metadata) -> Self {
        Self { state, message: None, metadata, keeps_streams: false, timeout: None }
    }

    /// For the same adapter: streams stay open through the pause.
    #[doc(hidden)]
    pub fn keeping_streams(self) -> Self {
        Self { keeps_streams: true, ..self }
    }

    /// The task is done.
    pub fn completed() -> Self {
        Self::new(TaskState::Completed)
    }

    /// The task pauses in INPUT_REQUIRED. The answer starts its next turn.
    pub fn ask(question: impl Into<Parts>) -> Self {
        Self::new(TaskState::InputRequired).with_message(question)
    }

    /// The task pauses in AUTH_REQUIRED. The caller's next message starts its next turn.
    pub fn need_auth(instructions: impl Into<Parts>) -> Self {
        Self::new(TaskState::AuthRequired).with_message(instructions)
    }

    /// The task pauses in AUTH_REQUIRED, and its streams stay open, because the application
    /// expects to [resume](crate::Tasks::resume) it.
    pub fn await_auth(instructions: impl Into<Parts>) -> Self {
        Self::need_auth(instructions).keeping_streams()
    }

    /// The agent declines the task.
    pub fn rejected(reason: impl Into<Parts>) -> Self {
        Self::new(TaskState::Rejected).with_message(reason)
    }

    /// The task fails, for a reason that the caller is told.
    pub fn failed(reason: impl Into<Parts>) -> Self {
        Self::new(TaskState::Failed).with_message(reason)
    }

    /// If nobody has ended the pause after this long, the next turn starts with
    /// [`Turn::timed_out`](crate::Turn::timed_out) set. It does nothing for an outcome that ends the task.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = Some(timeout);
        self
    }

    /// Makes the question a form. An answer's data must fit this JSON Schema, or it is refused with
    /// the field's name, and the task stays paused. An answer in plain text still arrives.
    #[cfg(feature = "forms")]
    pub fn schema(self, schema: serde_json::Value) -> Self {
        self.with_schema(schema)
    }

    /// The same, for an agent that brings its own validator.
    #[doc(hidden)]
    pub fn with_schema(mut self, schema: serde_json::Value) -> Self {
        self.message
            .iter_mut()
            .for_each(|message| message.annotate(FORMS, serde_json::json!({ "schema": schema })));
        self
    }

    /// Sets the message of the final status. Results belong in artifacts.
    pub fn with_message(self, message: impl Into<Parts>) -> Self {
        self.with_output(message.into().into())
    }

    /// The same, for parts that are JSON already.
    #[doc(hidden)]
    pub fn with_output(mut self, message: Output) -> Self {
        self.message = Some(message);
        self
    }
}
