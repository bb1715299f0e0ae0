//! Ending tasks from outside: cancel and delete.

use super::Engine;
use crate::audit::Line;
use crate::command::task_not_found;
use crate::store::Result;
use a2a_edge_core::{Error, ErrorKind, Id, TaskState};
use std::rc::Rc;

impl Engine {
    /// Output that the run has staged is kept. A second cancel succeeds, and changes nothing.
    pub(super) fn cancel(self: &Rc<Self>, id: &Id, request: &Line) -> Result<()> {
        let live = self.task(id)?;
        match live.state() {
            TaskState::Canceled => Ok(()),
            state if state.is_terminal() => Err(Error::new(
                ErrorKind::TaskNotCancelable,
                format!("Task {id} has already ended in {state}"),
            )),
            _ => {
                live.stop_run();
                live.attribute_to(request);
                live.stage_status(TaskState::Canceled, &[], false);
                live.commit()
            }
        }
    }

    pub(super) fn delete_task(&self, id: &Id) -> Result<()> {
        self.store.head(id)?.ok_or_else(|| task_not_found(id))?;
        self.delete_tasks(std::slice::from_ref(id))?;
        self.free_if_empty()
    }

    pub(super) fn delete_tasks(&self, ids: &[Id]) -> Result<()> {
        self.commit(|writer| ids.iter().try_for_each(|id| writer.delete_task(id)))?;
        ids.iter().for_each(|id| self.forget(id));
        Ok(())
    }

    pub(super) fn delete_all(&self) -> Result<()> {
        if self.store.has_tables() {
            self.store.clear()?;
            self.alarm.set(None);
            self.platform.database().set_alarm(None);
        }
        let ids: Vec<_> = self.live.borrow().keys().cloned().collect();
        ids.iter().for_each(|id| self.forget(id));
        Ok(())
    }

    /// An object with no storage costs nothing, and ceases to exist.
    pub(super) fn free_if_empty(&self) -> Result<()> {
        if self.store.is_empty()? { self.delete_all() } else { Ok(()) }
    }

    fn forget(&self, id: &Id) {
        if let Some(live) = self.live_task(id) {
            live.is_deleted.set(true);
            live.stop_run();
            live.wake_watchers();
        }
    }
}
