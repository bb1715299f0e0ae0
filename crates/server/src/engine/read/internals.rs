//! A task's steps, events and cause of failure, folded from its log for an operator.

use crate::base::Failure;
use crate::command::{
    AttemptReport, EventReport, Internals, StepKind, StepReport, StepStatus, TaskPhase,
};
use crate::engine::{Engine, TaskWriter};
use crate::lifecycle::Phase;
use crate::log::{Entry, Reader, Record, Tried};
use crate::store::Result;
use a2a_edge_core::{Id, Timestamp};
use std::rc::Rc;

/// How many steps, attempts at one step, and events are listed.
const MOST_ITEMS: usize = 1000;
const ERROR_CHARACTERS: usize = 1024;

struct Timeline {
    reader: Reader,
    now: i64,
    internals: Internals,
    /// Where the data of each of the listed events starts.
    event_offsets: Vec<usize>,
    /// A turn that only answers a delegation's question goes on with the steps of the one before.
    turn: usize,
    is_answering: bool,
    tried: Option<Tried>,
}

pub(crate) fn internals(engine: &Rc<Engine>, id: &Id) -> Result<Internals> {
    let task = TaskWriter::open(engine, id)?;
    let wake_at = if let Phase::Waiting { until } = task.phase() { Some(until) } else { None };
    let deadline = task.progress()?.deadline.filter(|_| task.state().is_paused());
    let internals = Internals {
        phase: TaskPhase::of(task.state(), wake_at),
        wakes_at: wake_at.or(deadline).map(Timestamp::from_unix_millis),
        cause: None,
        restarts: 0,
        steps: Vec::new(),
        events: Vec::new(),
    };
    let (event_offsets, turn, is_answering, tried) = Default::default();
    let (reader, now) = (task.reader(), engine.platform.now());
    let mut timeline =
        Timeline { reader, now, internals, event_offsets, turn, is_answering, tried };
    let mut read = Ok(());
    task.reader()
        .scan(0..task.end(), false, |entry| read = read.clone().and(timeline.fold(entry)))?;
    for (path, kind, since) in task.run().map(|run| run.work_in_hand()).unwrap_or_default() {
        let attempt = AttemptReport { started_at: time(since), ..AttemptReport::default() };
        timeline.add(path, kind, StepStatus::Running, attempt);
    }
    read.map(|()| timeline.internals)
}

fn time(millis: i64) -> Option<Timestamp> {
    Some(Timestamp::from_unix_millis(millis))
}

fn push_bounded<T>(list: &mut Vec<T>, item: T) {
    list.drain(..(list.len() + 1).saturating_sub(MOST_ITEMS));
    list.push(item);
}

impl Timeline {
    fn fold(&mut self, Entry { record, payload, .. }: Entry) -> Result<()> {
        let mut failure =
            || self.reader.read(&payload).map(|json| Failure::from_json(&json).to_string());
        match record {
            Record::Cause => self.internals.cause = Some(failure()?),
            Record::Failed { path, retry_at } => {
                let error = Some(format!("{:.ERROR_CHARACTERS$}", failure()?));
                let status =
                    if retry_at.is_some() { StepStatus::Waiting } else { StepStatus::Failed };
                let retry_at = retry_at.and_then(time);
                self.end(
                    path,
                    status,
                    AttemptReport { error, retry_at, ..AttemptReport::default() },
                );
            }
            Record::Step(path) => self.end(path, StepStatus::Finished, AttemptReport::default()),
            Record::Tried(tried) => self.tried = Some(tried),
            Record::Awaits { path, at, until, .. } => {
                let attempt = AttemptReport {
                    started_at: time(at),
                    until: time(until),
                    ..AttemptReport::default()
                };
                self.add(path, StepKind::Event, StepStatus::Waiting, attempt);
            }
            Record::Event { name, at } => {
                let event = EventReport { name, at: Timestamp::from_unix_millis(at), taken: false };
                push_bounded(&mut self.internals.events, event);
                push_bounded(&mut self.event_offsets, payload.start);
            }
            Record::Waited { took, .. } => {
                let events = self.internals.events.iter_mut().zip(&self.event_offsets);
                events.for_each(|(event, offset)| event.taken |= Some(*offset) == took);
            }
            Record::Retry => self.internals.restarts += 1,
            Record::Question(_) => self.is_answering = true,
            Record::Turn(_) if !std::mem::take(&mut self.is_answering) => {
                self.abandon_waits();
                self.turn += 1;
            }
            Record::Status(status) if status.state.is_terminal() => self.abandon_waits(),
            _ => {}
        }
        Ok(())
    }

    fn end(&mut self, path: Vec<String>, mut status: StepStatus, mut attempt: AttemptReport) {
        let tried = self.tried.take();
        if let Some(Tried { kind, from, to }) = tried {
            attempt.started_at = time(from);
            // A sleep is stored when it begins.
            attempt.until = time(to).filter(|_| kind == StepKind::Sleep);
            attempt.ended_at = time(to).filter(|_| kind != StepKind::Sleep || to <= self.now);
            status = if attempt.ended_at.is_some() { status } else { StepStatus::Waiting };
        }
        self.add(path, tried.map_or(StepKind::Step, |it| it.kind), status, attempt);
    }

    fn add(
        &mut self,
        path: Vec<String>,
        kind: StepKind,
        status: StepStatus,
        mut attempt: AttemptReport,
    ) {
        let (steps, turn) = (&mut self.internals.steps, self.turn);
        let Some(step) = steps.iter_mut().rfind(|step| step.turn == turn && step.path == path)
        else {
            return push_bounded(
                steps,
                StepReport { path, kind, turn, status, attempts: vec![attempt] },
            );
        };
        // A wait for an event has one record for its start, and one for its end.
        if let Some(begun) = step.attempts.pop_if(|_| kind == StepKind::Event) {
            (attempt.started_at, attempt.until) = (begun.started_at, begun.until);
        }
        step.status = status;
        push_bounded(&mut step.attempts, attempt);
    }

    fn abandon_waits(&mut self) {
        let waiting =
            self.internals.steps.iter_mut().filter(|step| step.status == StepStatus::Waiting);
        waiting.for_each(|step| step.status = StepStatus::Abandoned);
    }
}
