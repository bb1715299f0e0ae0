//! What earlier runs of a turn did, folded from its records, for this run to repeat without doing it.

use crate::log::{Record, Span};
use a2a_edge_core::TaskState;
use std::collections::{HashMap, VecDeque};

#[derive(Default)]
pub(super) struct Replay {
    steps: HashMap<Vec<String>, Step>,
    /// The progress messages that this run has not come to yet.
    reports: VecDeque<Span>,
    /// Where the last record about a step is.
    last_step: usize,
    /// What the records before a step's ending have said of it.
    ended_at: i64,
    has_said: bool,
    pub(super) has_overlap: bool,
}

#[derive(Default)]
struct Step {
    /// The failures that this run has not been given yet, and then the result if there is one.
    attempts: VecDeque<StoredAttempt>,
    /// For an event: when the wait began and when it ends, and where that is written.
    wait: Option<((i64, i64), usize)>,
    is_begun: bool,
}

#[derive(Clone)]
pub(super) struct StoredAttempt {
    pub(super) ending: Ending,
    pub(super) ended_at: i64,
    pub(super) has_said: bool,
    pub(super) payload: Span,
}

/// How an attempt at a step ended.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ending {
    Finished,
    Failed { retry_at: Option<i64> },
}

impl Replay {
    pub(super) fn fold(&mut self, record: Record, payload: Span) {
        let (path, ending) = match record {
            Record::Step(path) | Record::State(path) => (path, Ending::Finished),
            Record::Failed { path, retry_at } => (path, Ending::Failed { retry_at }),
            Record::Awaits { path, at, until, .. } => {
                self.last_step = payload.start;
                return self.add_wait(&path, (at, until), payload.start);
            }
            Record::Tried(tried) => return self.ended_at = tried.to,
            Record::Said(_) => return self.has_said = true,
            Record::Overlap => return self.has_overlap = true,
            Record::Status(status) if status.state == TaskState::Working && !payload.is_empty() => {
                return self.reports.push_back(payload);
            }
            _ => return,
        };
        self.last_step = payload.start;
        let (ended_at, has_said) = (self.ended_at, std::mem::take(&mut self.has_said));
        self.add(&path, StoredAttempt { ending, ended_at, has_said, payload });
    }

    fn step(&mut self, path: &[String]) -> &mut Step {
        self.steps.entry(path.into()).or_default()
    }

    pub(super) fn add(&mut self, path: &[String], attempt: StoredAttempt) {
        if attempt.ending != Ending::Finished {
            self.end_inner_steps(path);
        }
        self.step(path).attempts.push_back(attempt);
    }

    /// The next attempt at `path` keeps what finished inside the last, and tries anew what failed.
    pub(super) fn end_inner_steps(&mut self, path: &[String]) {
        let is_inside = |inner: &[String]| inner.len() > path.len() && inner.starts_with(path);
        for (_, step) in self.steps.iter_mut().filter(|(inner, _)| is_inside(inner)) {
            step.attempts.retain(|attempt| attempt.ending == Ending::Finished);
            step.is_begun = false;
        }
    }

    /// Takes the name, and says whether it was free.
    pub(super) fn begin(&mut self, path: &[String]) -> bool {
        !std::mem::replace(&mut self.step(path).is_begun, true)
    }

    pub(super) fn free(&mut self, path: &[String]) {
        self.step(path).is_begun = false;
    }

    /// A failure is given once, and a result as often as it is asked for.
    pub(super) fn next_attempt(&mut self, path: &[String]) -> Option<StoredAttempt> {
        let attempts = &mut self.step(path).attempts;
        match attempts.front()?.ending {
            Ending::Finished => attempts.front().cloned(),
            Ending::Failed { .. } => attempts.pop_front(),
        }
    }

    pub(super) fn wait(&mut self, path: &[String]) -> Option<(i64, i64)> {
        let (times, offset) = self.step(path).wait?;
        self.pass(offset);
        Some(times)
    }

    pub(super) fn add_wait(&mut self, path: &[String], times: (i64, i64), offset: usize) {
        self.step(path).wait = Some((times, offset));
    }

    /// The run has caught up with this offset. What was reported before it is not going to be again.
    pub(super) fn pass(&mut self, offset: usize) {
        self.reports.retain(|report| report.start > offset);
    }

    /// The next stored report, and whether the earlier run is known to have gone on past it.
    pub(super) fn next_report(&self) -> Option<(Span, bool)> {
        self.reports.front().map(|report| (report.clone(), report.start < self.last_step))
    }
}
