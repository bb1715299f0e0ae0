//! How far a task has come, folded from its records.

use crate::log::{Cost, Record, Span};
use a2a_edge_core::{Id, TaskState};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, VecDeque};

/// A message, a resumption or a question's timeout. Each gets one turn.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct TurnInput {
    pub(crate) message: Span,
    pub(crate) resumable: Option<bool>,
    pub(crate) request: Option<Span>,
    pub(crate) resumed_with: Option<Span>,
    pub(crate) timed_out: bool,
    pub(crate) cost: Cost,
}

/// An event that no wait has taken yet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PendingEvent {
    name: String,
    pub(crate) at: i64,
    pub(crate) data: Span,
}

/// It is stored as a checkpoint, which is only a short cut: one that cannot be read is ignored.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Progress {
    /// How much of the log is folded in.
    pub(crate) end: usize,
    /// The inputs that wait for a turn, in the order that they get one.
    queue: VecDeque<TurnInput>,
    /// While the task is paused, its status's message, which can be empty.
    pub(crate) question: Option<Span>,
    /// When that pause ends by itself.
    pub(crate) deadline: Option<i64>,
    /// Counted from 1.
    pub(crate) turn: usize,
    /// The turn that the agent is given: `turn`, unless that only answers a delegation's question.
    pub(crate) origin: usize,
    /// That turn's input, the pause that it ended, and where its records start.
    pub(crate) input: TurnInput,
    pub(crate) paused_in: Option<TaskState>,
    pub(crate) origin_start: usize,
    /// Restarts since the turn began or an attempt at a step ended.
    pub(crate) retries: u32,
    /// The state of each open delegation.
    pub(crate) delegations: BTreeMap<Id, Span>,
    asking: Option<Id>,
    /// The input that answers each delegation's latest question, until the turn ends.
    answers: BTreeMap<Id, TurnInput>,
    /// Oldest first. They outlast turns.
    pub(crate) events: Vec<PendingEvent>,
    /// The event that each of the turn's open waits is for.
    awaited: Vec<String>,
}

impl Progress {
    /// The message that answers this delegation's question. An application's resume has none.
    pub(crate) fn answer_to(&self, delegation: &Id) -> Option<Span> {
        let input = self.answers.get(delegation)?;
        input.resumed_with.is_none().then(|| input.message.clone())
    }

    /// The oldest event of this name, if it came in time.
    pub(crate) fn event(&self, name: &str, deadline: i64) -> Option<&PendingEvent> {
        self.events.iter().find(|event| event.name == name && event.at <= deadline)
    }

    pub(crate) fn awaits(&self, name: &str) -> bool {
        self.awaited.iter().any(|awaited| awaited == name)
    }

    /// Whether messages wait for later turns.
    pub(crate) fn has_queue(&self) -> bool {
        !self.queue.is_empty()
    }

    /// Whether it is small enough to be worth storing with each pause.
    pub(crate) fn is_brief(&self) -> bool {
        let waits = self.events.len() + self.awaited.len();
        self.queue.len() + self.delegations.len() + self.answers.len() + waits <= 32
    }

    pub(crate) fn fold(&mut self, record: &Record, payload: Span) {
        self.end = payload.end + 1;
        match record {
            Record::Message { resumable } => self.enqueue(TurnInput {
                message: payload,
                resumable: *resumable,
                ..TurnInput::default()
            }),
            Record::Resume => {
                let (resumed_with, timed_out) = (Some(payload), false);
                self.enqueue(TurnInput { resumed_with, timed_out, ..self.input.clone() });
            }
            Record::TimedOut => {
                self.enqueue(TurnInput {
                    resumed_with: None,
                    timed_out: true,
                    ..self.input.clone()
                });
            }
            Record::Deadline(time) => self.deadline = Some(*time),
            Record::Event { name, at } => {
                self.events.push(PendingEvent { name: name.clone(), at: *at, data: payload });
            }
            Record::Awaits { name, .. } => self.awaited.push(name.clone()),
            Record::Waited { name, took } => {
                self.events.retain(|event| Some(event.data.start) != *took);
                self.awaited.iter().position(|it| it == name).map(|at| self.awaited.remove(at));
            }
            Record::Request => self.change_newest(|input| input.request = Some(payload)),
            Record::Cost(cost) => self.change_newest(|input| input.cost = cost.clone()),
            Record::Status(status) => self.question = status.state.is_paused().then_some(payload),
            Record::Turn(paused_in) => self.begin_turn(*paused_in),
            Record::Delegation(id) if payload.is_empty() => drop(self.delegations.remove(id)),
            Record::Delegation(id) => drop(self.delegations.insert(id.clone(), payload)),
            Record::Question(id) => {
                self.answers.remove(id);
                self.asking = Some(id.clone());
            }
            Record::Retry => self.retries += 1,
            Record::Step(_) | Record::Failed { .. } => self.retries = 0,
            Record::Chunk(_) | Record::Whole { .. } | Record::Said(_) => {}
            Record::Tried(_) | Record::State(_) | Record::Overlap | Record::Cause => {}
        }
    }

    /// What comes during a pause is its answer, and goes before messages that came earlier.
    fn enqueue(&mut self, input: TurnInput) {
        match self.question {
            Some(_) => self.queue.push_front(input),
            None => self.queue.push_back(input),
        }
    }

    fn change_newest(&mut self, change: impl FnOnce(&mut TurnInput)) {
        let newest =
            if self.question.is_some() { self.queue.front_mut() } else { self.queue.back_mut() };
        newest.map(change);
    }

    fn begin_turn(&mut self, paused_in: Option<TaskState>) {
        (self.turn, self.retries, self.deadline) = (self.turn + 1, 0, None);
        let input = self.queue.pop_front().unwrap_or_default();
        if let Some(delegation) = self.asking.take() {
            self.answers.insert(delegation, input);
        } else {
            (self.origin, self.origin_start) = (self.turn, self.end);
            (self.input, self.paused_in) = (input, paused_in);
            self.answers.clear();
            self.awaited.clear();
        }
    }
}
