//! A run's steps: giving it the attempts that earlier runs stored, and storing its own.

use super::Run;
use super::replay::{Ending, StoredAttempt};
use crate::base::{Failure, Result};
use crate::command::StepKind;
use crate::engine::Output;
use crate::log::{Record, Tried};
use a2a_edge_core::Id;

/// An attempt at a step that has ended.
pub(crate) struct Attempt {
    pub(crate) ending: Ending,
    /// The result or the failure.
    pub(crate) json: Vec<u8>,
    pub(crate) has_said: bool,
}

/// A step's name, while it is taken. Unless the step has finished, dropping this frees it.
pub(crate) struct Begun<'a> {
    run: &'a Run,
    path: &'a [String],
    is_finished: bool,
}

/// An open delegation, as JSON.
pub(crate) struct StoredDelegation {
    pub(crate) state: Vec<u8>,
    /// The caller's answer to its question.
    pub(crate) answer: Option<Vec<u8>>,
}

impl Attempt {
    pub(crate) fn finished(json: Vec<u8>) -> Self {
        Self { ending: Ending::Finished, json, has_said: false }
    }

    pub(crate) fn failed(failure: Failure, retry_at: Option<i64>) -> Self {
        Self {
            ending: Ending::Failed { retry_at },
            json: failure.shortened().to_json(),
            has_said: false,
        }
    }

    pub(crate) fn into_result(self) -> Result<Vec<u8>> {
        if self.ending == Ending::Finished {
            Ok(self.json)
        } else {
            Err(Failure::from_json(&self.json))
        }
    }
}

impl Begun<'_> {
    /// The next attempt that an earlier run stored.
    pub(crate) async fn replay(&mut self) -> Result<Option<Attempt>> {
        let (run, path) = (self.run, self.path);
        let Some(stored) = run.replay.borrow_mut().next_attempt(path) else { return Ok(None) };
        run.keep_order((stored.ended_at, stored.payload.start)).await;
        self.read(stored).map(Some)
    }

    /// The same, for a step whose end is not what the agent waits for.
    pub(crate) fn replay_at_once(&mut self) -> Result<Option<Attempt>> {
        let stored = self.run.replay.borrow_mut().next_attempt(self.path);
        stored.map(|stored| self.read(stored)).transpose()
    }

    fn read(
        &mut self,
        StoredAttempt { ending, has_said, payload, .. }: StoredAttempt,
    ) -> Result<Attempt> {
        self.run.replay.borrow_mut().pass(payload.start);
        // One of this run's own may be only staged.
        if payload.end >= self.run.task.end() {
            self.run.flush()?;
        }
        self.is_finished = ending == Ending::Finished;
        Ok(Attempt { ending, json: self.run.read(&payload)?, has_said })
    }

    /// Commits an attempt of this run's, with whatever is staged.
    pub(crate) fn store(
        &mut self,
        kind: StepKind,
        (from, to): (i64, i64),
        attempt: &Attempt,
    ) -> Result<()> {
        let (run, task, path) = (self.run, &self.run.task, self.path.to_vec());
        let Attempt { ending, json, has_said } = attempt;
        run.make_room(json.len())?;
        task.stage(&Record::Tried(Tried { kind, from, to }), &[]);
        if *has_said {
            task.stage(&Record::Said(path.clone()), &[]);
        }
        if let Ending::Failed { retry_at } = *ending {
            task.stage(&Record::Failed { path, retry_at }, json);
            run.replay.borrow_mut().end_inner_steps(self.path);
        } else {
            task.stage(&Record::Step(path), json);
            self.note_finished(to, *has_said, json.len());
        }
        run.flush()
    }

    /// Stages a record whose payload is this step's result.
    pub(super) fn stage_result(&mut self, record: Record, json: &[u8]) -> Result<()> {
        self.run.make_room(json.len())?;
        self.run.task.stage(&record, json);
        self.run.driver.wake();
        self.note_finished(0, false, json.len());
        Ok(())
    }

    /// For a result of this length that has just been staged.
    fn note_finished(&mut self, ended_at: i64, has_said: bool, length: usize) {
        let end = self.run.task.staged_end() - 1;
        let attempt = StoredAttempt {
            ending: Ending::Finished,
            ended_at,
            has_said,
            payload: end - length..end,
        };
        self.run.replay.borrow_mut().add(self.path, attempt);
        self.is_finished = true;
    }

    /// When this step's wait for an event began and when it ends: as given, unless an earlier run stored them.
    pub(crate) fn begin_wait(&self, name: &str, (at, until): (i64, i64)) -> Result<(i64, i64)> {
        let (run, path) = (self.run, self.path.to_vec());
        if let Some(stored) = run.replay.borrow_mut().wait(&path) {
            return Ok(stored);
        }
        run.make_room(2 * name.len())?;
        run.replay.borrow_mut().add_wait(&path, (at, until), 0);
        run.task.stage(&Record::Awaits { path, name: name.into(), at, until }, &[]);
        run.flush().map(|()| (at, until))
    }

    /// Ends a wait for an event, which takes the oldest that came in time. Its result is a list of
    /// that event's data, or an empty one.
    pub(crate) async fn take_event(
        &mut self,
        name: &str,
        (from, until): (i64, i64),
    ) -> Result<Attempt> {
        let run = self.run;
        let event = run.pending_event(name, until)?;
        let data = event.as_ref().map(|event| run.read(&event.data)).transpose()?;
        let attempt = Attempt::finished([b"[", data.as_deref().unwrap_or_default(), b"]"].concat());
        run.make_room(attempt.json.len())?;
        let (took, to) = event.map_or((None, until), |it| (Some(it.data.start), it.at.max(from)));
        run.task.stage(&Record::Waited { name: name.into(), took }, &[]);
        self.store(StepKind::Event, (from, to), &attempt)?;
        run.keep_order((to, run.task.end())).await;
        Ok(attempt)
    }
}

impl Drop for Begun<'_> {
    fn drop(&mut self) {
        if !self.is_finished {
            self.run.replay.borrow_mut().free(self.path);
        }
    }
}

impl Run {
    pub(crate) fn begin_step<'a>(&'a self, path: &'a [String]) -> Result<Begun<'a>> {
        self.ensure_running()?;
        if !self.replay.borrow_mut().begin(path) {
            return Err(
                Failure::new(format!("two steps of one turn are both named {path:?}")).no_retry()
            );
        }
        Ok(Begun { run: self, path, is_finished: false })
    }

    /// A step has begun while another beside it is open.
    pub(crate) fn note_overlap(&self) {
        if !self.is_over() && !std::mem::replace(&mut self.replay.borrow_mut().has_overlap, true) {
            self.task.stage(&Record::Overlap, &[]);
        }
    }

    /// Whether an earlier run has made this report. One that stands before a stored step counts
    /// whatever it said, since it may have held the time.
    pub(crate) fn has_reported(&self, output: &Output) -> Result<bool> {
        let Some((report, is_passed)) = self.replay.borrow().next_report() else {
            return Ok(false);
        };
        let parts = [br#""parts":["#, &*output.parts, b"]"].concat();
        let is_same = is_passed || memchr::memmem::find(&self.read(&report)?, &parts).is_some();
        self.replay.borrow_mut().pass(if is_same { report.start } else { usize::MAX });
        Ok(is_same)
    }

    pub(crate) fn open_delegation(&self, id: &Id) -> Result<Option<StoredDelegation>> {
        let spans = self.or_stop(self.task.progress()).map(|progress| {
            progress.delegations.get(id).map(|state| (state.clone(), progress.answer_to(id)))
        });
        let Some((state, answer)) = spans? else { return Ok(None) };
        self.flush()?;
        let answer = answer.map(|span| self.read(&span)).transpose()?;
        Ok(Some(StoredDelegation { state: self.read(&state)?, answer }))
    }

    /// Stages a delegation's state. An empty one closes it.
    pub(crate) fn note_delegation(&self, id: &Id, state: &[u8]) -> Result<()> {
        self.make_room(state.len())?;
        self.task.stage(&Record::Delegation(id.clone()), state);
        Ok(())
    }
}
