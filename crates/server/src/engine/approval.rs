use super::Engine;
use crate::log::Progress;
use crate::store::Result;
use a2a_edge_core::{Error, ErrorKind, Id, TaskState};
use std::rc::Rc;

impl Engine {
    /// Resumes the pause that `turn` ended in. That begins another turn, so it succeeds only once.
    pub(super) fn approve(self: &Rc<Self>, id: &Id, turn: usize, data: &[u8]) -> Result<()> {
        let live = self.task(id)?;
        let is_latest = Progress::read(&mut live.reader())?.turn == turn;
        match live.state() {
            TaskState::AuthRequired if is_latest => self.resume(id, data),
            state if is_latest && state.is_active() => {
                Err(Error::new(ErrorKind::Unavailable, "The task has not paused yet; try again"))
            }
            _ => Err(Error::new(
                ErrorKind::UnsupportedOperation,
                "This link has been used, or its task no longer waits for it",
            )),
        }
    }
}
