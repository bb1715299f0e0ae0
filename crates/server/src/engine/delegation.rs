//! The log's side of delegations, and canceling those that a task leaves open.

use super::Run;
use super::live::Live;
use crate::agent::Handover;
use crate::log::{Progress, Record};
use crate::{Outcome, Result};
use a2a_edge_core::{Id, Message, TaskState};

impl Run {
    /// The delegation as last stored, with the caller's answer to its question if there is one.
    pub(crate) fn open_delegation(&self, id: &Id) -> Result<Option<(Handover, Option<Message>)>> {
        if !self.live.has_delegated.get() {
            return Ok(None);
        }
        let read = || {
            let mut reader = self.live.reader();
            let progress = Progress::read(&mut reader)?;
            let Some(span) = progress.delegations.get(id) else { return Ok(None) };
            let answer = progress.answer_to(id).map(|span| reader.parse(&span)).transpose()?;
            Ok::<_, a2a_edge_core::Error>(Some((reader.parse(span)?, answer)))
        };
        // Unreadable storage is no fault of the agent's: stop, and let the watchdog try again.
        Ok(read().inspect_err(|_| self.stop())?)
    }

    /// Stages a delegation's state. An empty one closes it.
    pub(crate) fn note_delegation(&self, id: &Id, state: &[u8]) -> Result<()> {
        self.make_room(state.len())?;
        self.live.has_delegated.set(true);
        self.live.stage(&Record::Delegation(id.clone()), state);
        Ok(())
    }

    /// Ends the run with a delegation's question. The next input is that delegation's answer.
    pub(crate) fn pass_question(&self, id: &Id, pause: Outcome) {
        self.live.stage(&Record::Question(id.clone()), &[]);
        self.finish(Ok(pause));
    }
}

impl Live {
    /// For a task that has just ended. Only a run completes a task, and it knows whether to look.
    pub(super) fn cancel_delegations(&self) {
        if self.state() == TaskState::Completed && !self.has_delegated.get() {
            return;
        }
        let mut reader = self.reader();
        let Ok(progress) = Progress::read(&mut reader) else { return };
        for span in progress.delegations.values() {
            let Ok(handover) = reader.parse::<Handover>(span) else { continue };
            let (engine, task) = (self.engine.clone(), self.id.clone());
            self.engine.platform.spawn(Box::pin(async move {
                if let Err(failure) = handover.cancel(&engine).await {
                    engine.log("remote_cancel_failed", &task, failure.to_string().into());
                }
            }));
        }
    }
}
