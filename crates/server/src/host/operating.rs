//! The settings that let an operator see what happens.

use super::Hosted;
use crate::base::Result;
use crate::engine::outbox::{Hook, StateChange, view::View};
use std::rc::Rc;

impl Hosted {
    /// Keeps a row for each task, of every caller, in the D1 database with this binding. It is about
    /// a second behind, and delays no task.
    #[must_use]
    pub fn view(mut self, binding: &str) -> Self {
        self.sinks.view = Some((binding.into(), Rc::new(View(binding.into()))));
        self
    }

    /// Has `hook` told each time that a task enters a state: in order, at least once, and in the
    /// task's object. If it fails it is tried again as a webhook is, and later changes wait.
    #[must_use]
    pub fn on_state_change(
        mut self,
        hook: impl AsyncFn(StateChange) -> Result<()> + 'static,
    ) -> Self {
        self.sinks.hook = Some(Rc::new(Hook(hook)));
        self
    }
}
