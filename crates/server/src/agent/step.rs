//! Steps and durable sleep: what a resumable turn does not do twice.

use super::{ArtifactWriter, Turn};
use crate::base::platform::{millis, until};
use crate::base::{Failure, Result, shard};
use crate::engine::StoredStep;
use a2a_edge_core::Id;
use serde::{Serialize, de::DeserializeOwned};
use std::cell::{Cell, RefCell};
use std::{rc::Rc, time::Duration};

/// A step, or the part of a turn outside all steps. Artifacts are numbered within their section,
/// so a rerun gives each the same id, and replaces it.
#[derive(Default)]
pub(super) struct Section {
    /// The names of the steps that lead here.
    path: Vec<String>,
    artifacts: Cell<u32>,
    open_steps: Cell<u32>,
    is_closed: Cell<bool>,
    /// What [`Turn::say`] is writing here.
    pub(super) answer: RefCell<Option<ArtifactWriter>>,
    answers: Cell<u32>,
    /// Whether a step inside has said some of the answer.
    has_step_said: Cell<bool>,
    /// The artifacts that are repeated whole when the section ends, unless they have been already.
    pub(super) unclosed: RefCell<Vec<Id>>,
}

impl Section {
    pub(super) fn root() -> Rc<Self> {
        Self::at(Vec::new())
    }

    fn at(path: Vec<String>) -> Rc<Self> {
        Rc::new(Self { path, ..Self::default() })
    }

    pub(super) fn path_to(&self, name: String) -> Vec<String> {
        [self.path.as_slice(), &[name]].concat()
    }

    pub(super) fn next_artifact_id(&self, turn: usize) -> Id {
        let number = self.artifacts.replace(self.artifacts.get().saturating_add(1));
        id_at("a", turn, &self.path, number)
    }

    /// With the end of the task's id, since it can be a message's id too.
    pub(super) fn next_answer_id(&self, task: &Id, turn: usize) -> Id {
        let number = self.answers.replace(self.answers.get().saturating_add(1));
        id_at(&format!("{}-", shard::tag(task)), turn, &self.path, number)
    }

    /// The id of the answer, if all of it was said here in one artifact.
    pub(super) fn only_answer(&self) -> Option<Id> {
        let id = self.answer.borrow().as_ref().map(|answer| answer.artifact_id().clone());
        id.filter(|_| !self.has_step_said.get())
    }

    pub(super) fn is_root(&self) -> bool {
        self.path.is_empty()
    }

    fn has_said(&self) -> bool {
        self.answers.get() > 0 || self.has_step_said.get()
    }

    pub(super) fn may_write(&self) -> bool {
        self.open_steps.get() == 0 && !self.is_closed.get()
    }
}

/// An id that every run of a turn gives to the same thing.
pub(super) fn id_at(kind: &str, turn: usize, path: &[String], number: u32) -> Id {
    if path.is_empty() {
        return Id::joined(&format!("{kind}{turn}"), number);
    }
    let names: Vec<_> = path.iter().map(String::as_bytes).collect();
    Id::joined(&format!("{kind}{turn}-{:x}", shard::fingerprint(&names) as u64), number)
}

/// A step from its start until it ends, fails or is dropped.
struct OpenStep<'a> {
    parent: &'a Section,
    section: Rc<Section>,
}

impl<'a> OpenStep<'a> {
    fn new(parent: &'a Section, path: Vec<String>) -> Self {
        parent.open_steps.set(parent.open_steps.get() + 1);
        Self { parent, section: Section::at(path) }
    }
}

impl Drop for OpenStep<'_> {
    fn drop(&mut self) {
        self.parent.open_steps.set(self.parent.open_steps.get() - 1);
        self.section.is_closed.set(true);
    }
}

impl Turn {
    /// Runs `work` and stores its result. When a [resumable](crate::Agent::resumable) turn runs
    /// again, a finished step gives that result without running or emitting; an interrupted one
    /// starts over, and its artifacts replace those that it had begun.
    ///
    /// `name` must be unique in the turn. Write a step's output through the turn that `work` is
    /// given. A step can be cut off after its effects and before its result is stored, so give
    /// outside services an idempotency key, such as the task's id with the step's name.
    pub async fn step<T: Serialize + DeserializeOwned>(
        &self,
        name: impl Into<String>,
        work: impl AsyncFnOnce(Turn) -> Result<T>,
    ) -> Result<T> {
        let name = name.into();
        let unreadable = |cause| Failure::new(format!("the result of step \"{name}\": {cause}"));
        let work = async |step| serde_json::to_vec(&work(step).await?).map_err(unreadable);
        // Always read back, so that the first run and a rerun go on with the same value.
        serde_json::from_slice(&self.step_json(name.clone(), work).await?).map_err(unreadable)
    }

    /// [`step`](Self::step) for a result that is already JSON, on one line.
    #[doc(hidden)]
    pub async fn step_json(
        &self,
        name: String,
        work: impl AsyncFnOnce(Turn) -> Result<Vec<u8>>,
    ) -> Result<Vec<u8>> {
        let path = self.section.path_to(name);
        if let Some(stored) = self.run.begin_step(&path)? {
            self.after_step(stored.has_said);
            return self.hand_over(stored.result).await;
        }
        let open = OpenStep::new(&self.section, path.clone());
        let mut inside = self.clone();
        inside.section = open.section.clone();
        let result = work(inside).await;
        open.section.unclosed.take().iter().for_each(|id| self.run.close(Some(id)));
        let has_said = open.section.has_said();
        self.after_step(has_said);
        let json = result.inspect_err(|_| self.run.abandon_step(&path))?;
        self.run.finish_step(path, StoredStep { result: &json, has_said })?;
        Ok(json)
    }

    /// What is said after a step that said something must come after it, and so in a new artifact.
    fn after_step(&self, has_said: bool) {
        if has_said {
            self.section.has_step_said.set(true);
            self.section.answer.take();
        }
    }

    /// Waits until `duration` after the first time that this line was reached.
    ///
    /// In a resumable turn and outside all steps, a wait of more than ten seconds stops the run and
    /// lets the object sleep; an alarm runs the turn again, and the task stays WORKING. Anywhere
    /// else it is a plain [`sleep`](crate::Incoming::sleep). `name` is a step's name.
    pub async fn durable_sleep(&self, name: impl Into<String>, duration: Duration) -> Result<()> {
        let now = || self.engine.platform.now();
        let wake_at = self.step(name, async |_| Ok(now() + millis(duration))).await?;
        let remaining = until(now(), wake_at);
        let is_at_rest = self.section.is_root() && self.section.may_write();
        // A shorter wait gains nothing by stopping.
        let is_long = remaining > self.engine.platform.facts().sleeps_after;
        if is_long && is_at_rest && self.received.driver.is_resumable(&self.run, self) {
            self.run.sleep_until(wake_at)?;
            return std::future::pending().await;
        }
        if !remaining.is_zero() {
            self.sleep(remaining).await;
        }
        Ok(())
    }
}
