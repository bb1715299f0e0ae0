use super::step::Section;
use super::{ArtifactWriter, Incoming};
use crate::base::Result;
use crate::engine::{Output, Run};
use a2a_edge_core::{Id, Parts, TaskState};
use serde_json::Value;
use std::{cell::Cell, ops::Deref, rc::Rc};

/// One message of a task, and the means to work on it. It has all that [`Incoming`] has.
///
/// Clones share the turn. Once the turn is over, their writes fail.
#[derive(Clone)]
pub struct Turn {
    incoming: Incoming,
    pub(super) run: Rc<Run>,
    pub(super) section: Rc<Section>,
    /// The answer that was last begun outside all steps.
    pub(super) last_answer: Rc<Cell<Option<Id>>>,
}

impl Turn {
    pub(super) fn new(incoming: Incoming, run: Rc<Run>) -> Self {
        Self { incoming, run, section: Section::root(), last_answer: Rc::default() }
    }

    /// The task's id.
    pub fn task_id(&self) -> &Id {
        &self.run.task.id
    }

    /// The pause that this turn ends: INPUT_REQUIRED or AUTH_REQUIRED. `None` on the first turn,
    /// and for a message that was not sent during a pause.
    pub fn paused_in(&self) -> Option<TaskState> {
        self.run.paused_in
    }

    /// What the application gave to [`Tasks::resume`](crate::Tasks::resume), if that began this
    /// turn. The turn's message is then the previous turn's.
    pub fn resumed_with(&self) -> Option<&Value> {
        let json = self.resumed_with_json()?;
        Some(
            self.received
                .resumed_with
                .get_or_init(|| serde_json::from_slice(json.as_bytes()).unwrap_or_default()),
        )
    }

    /// The same, as JSON.
    #[doc(hidden)]
    pub fn resumed_with_json(&self) -> Option<&str> {
        self.received.resumed_with_json.as_deref()
    }

    /// Starts a new artifact, which exists from its first write.
    pub fn artifact(&self, name: impl Into<String>) -> ArtifactWriter {
        let id = self.section.next_artifact_id(self.run.origin);
        ArtifactWriter::new(self.run.clone(), &self.section, id, name.into())
    }

    /// Tells the caller how the work is going, in a WORKING status.
    pub async fn progress(&self, message: impl Into<Parts>) -> Result<()> {
        self.progress_with(message.into().into()).await
    }

    /// The same, for parts that are JSON already.
    #[doc(hidden)]
    pub async fn progress_with(&self, message: Output) -> Result<()> {
        self.run.report(message).await
    }

    /// For an agent in another language: fails the task before output that cannot fit is copied.
    #[doc(hidden)]
    pub fn check_write_size(&self, least_bytes: usize) -> Result<()> {
        self.run.make_room(least_bytes)
    }

    /// Writes a line to the operator's log, with the agent's and the task's ids.
    pub fn log(&self, event: &str, detail: impl Into<Value>) {
        self.engine.log(event, self.task_id(), detail.into());
    }
}

impl Deref for Turn {
    type Target = Incoming;

    fn deref(&self) -> &Incoming {
        &self.incoming
    }
}
