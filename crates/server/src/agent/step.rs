//! Steps and durable sleep: what a resumable turn does not do twice.

use crate::platform::{millis, until};
use crate::{Failure, Result, Turn, shard};
use a2a_edge_core::Id;
use serde::{Serialize, de::DeserializeOwned};
use std::{cell::Cell, rc::Rc, time::Duration};

/// An object hibernates after ten idle seconds, so a shorter wait gains nothing by stopping.
const SHORTEST_PARK: Duration = Duration::from_secs(10);

/// A step, or the part of a turn outside all steps. Artifacts are numbered within their section,
/// so a rerun gives each the same id, and replaces it.
pub(super) struct Section {
    /// The names of the steps that lead here.
    path: Vec<String>,
    artifacts: Cell<u32>,
    open_steps: Cell<u32>,
    is_closed: Cell<bool>,
}

impl Section {
    pub(super) fn root() -> Rc<Self> {
        Self::at(Vec::new())
    }

    fn at(path: Vec<String>) -> Rc<Self> {
        let (artifacts, open_steps, is_closed) = Default::default();
        Rc::new(Self { path, artifacts, open_steps, is_closed })
    }

    pub(super) fn path_to(&self, name: String) -> Vec<String> {
        [self.path.as_slice(), &[name]].concat()
    }

    pub(super) fn next_artifact_id(&self, turn: usize) -> Id {
        let number = self.artifacts.replace(self.artifacts.get().saturating_add(1));
        id_at("a", turn, &self.path, number)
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
            return Ok(stored);
        }
        let open = OpenStep::new(&self.section, path.clone());
        let mut inside = self.clone();
        inside.section = open.section.clone();
        let json = work(inside).await.inspect_err(|_| self.run.abandon_step(&path))?;
        self.run.finish_step(path, &json)?;
        Ok(json)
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
        let is_at_rest = self.section.path.is_empty() && self.section.may_write();
        if remaining > SHORTEST_PARK && is_at_rest && self.run.progress.input().resumable {
            self.run.park(wake_at)?;
            return std::future::pending().await;
        }
        if !remaining.is_zero() {
            self.sleep(remaining).await;
        }
        Ok(())
    }
}
