use super::step::Section;
use crate::engine::Run;
use crate::{ArtifactWriter, Incoming, Result};
use a2a_edge_core::{Id, Parts, Task, TaskState};
use serde_json::Value;
use std::{ops::Deref, rc::Rc};

/// One message of a task, and the means to work on it. It has all that [`Incoming`] has.
///
/// Clones share the turn. Once the turn is over, their writes fail.
#[derive(Clone)]
pub struct Turn {
    incoming: Incoming,
    resumed_with: Option<Rc<Value>>,
    pub(super) run: Rc<Run>,
    pub(super) section: Rc<Section>,
}

impl Turn {
    pub(crate) fn new(incoming: Incoming, resumed_with: Option<Value>, run: Rc<Run>) -> Self {
        Self { incoming, resumed_with: resumed_with.map(Rc::new), run, section: Section::root() }
    }

    /// The task's id.
    pub fn task_id(&self) -> &Id {
        &self.run.live.id
    }

    /// The task as it stands, with its history and its output so far.
    pub async fn task(&self) -> Result<Task> {
        self.run.flush()?;
        Ok(self.engine.load_task(&self.run.live)?)
    }

    /// The pause that this turn ends: INPUT_REQUIRED or AUTH_REQUIRED. `None` on the first turn,
    /// and for a message that nobody asked for.
    pub fn paused_in(&self) -> Option<TaskState> {
        self.run.progress.paused_in
    }

    /// What the application gave to [`Tasks::resume`](crate::Tasks::resume), if that began this
    /// turn. The turn's message is then the previous turn's.
    pub fn resumed_with(&self) -> Option<&Value> {
        self.resumed_with.as_deref()
    }

    /// Starts a new artifact, which exists from its first write.
    pub fn artifact(&self, name: impl Into<String>) -> ArtifactWriter {
        let id = self.section.next_artifact_id(self.run.progress.origin);
        ArtifactWriter::new(self.clone(), id, name.into())
    }

    /// Tells the caller how the work is going, in a WORKING status.
    pub async fn progress(&self, message: impl Into<Parts>) -> Result<()> {
        self.run.report(message.into()).await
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
