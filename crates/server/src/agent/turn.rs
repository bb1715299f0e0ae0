use super::section::Section;
use super::{ArtifactWriter, Incoming};
use crate::base::{Result, platform::RunScope};
use crate::engine::{Output, Run};
use a2a_edge_core::{Id, Metadata, Parts, TaskState};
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

    /// A step's view of the turn.
    pub(super) fn inside(&self, section: Rc<Section>, scope: Option<Rc<dyn RunScope>>) -> Self {
        let mut turn = Self { section, ..self.clone() };
        turn.incoming.scope = scope.unwrap_or(turn.incoming.scope);
        turn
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

    /// Whether this turn began because a pause's [timeout](crate::Outcome::timeout) passed. The
    /// turn's message is then the previous turn's.
    pub fn timed_out(&self) -> bool {
        self.run.input.timed_out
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

    /// Tells the caller how the work is going, in a WORKING status. A rerun of the turn does not
    /// repeat what it has told already.
    pub async fn progress(&self, message: impl Into<Parts>) -> Result<()> {
        self.report(Some(message.into().into()), Metadata::new()).await
    }

    /// The same, for a message that is JSON already or for none, and with the event's metadata.
    #[doc(hidden)]
    pub async fn report(&self, message: Option<Output>, metadata: Metadata) -> Result<()> {
        self.check_not_given_up()?;
        match &message {
            Some(message) if self.run.has_reported(message)? => Ok(()),
            _ => self.run.report(message, metadata).await,
        }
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
