use super::{Entry, Reader, Record, Span};
use crate::store::Result;
use a2a_edge_core::{Id, TaskState};
use std::collections::{BTreeMap, HashMap};

/// Something for the agent to act on. Each gets one turn, in order.
#[derive(Clone, Default)]
pub(crate) struct Input {
    pub(crate) message: Span,
    pub(crate) resumable: bool,
    pub(crate) request: Option<Span>,
    pub(crate) resumed_with: Option<Span>,
}

/// How far a task's current turn has come.
#[derive(Default)]
pub(crate) struct Progress {
    inputs: Vec<Input>,
    /// Counted from 1.
    pub(crate) turn: usize,
    /// The turn that the agent is given: `turn`, unless that only answers a delegation's question.
    pub(crate) origin: usize,
    pub(crate) paused_in: Option<TaskState>,
    /// The results of the turn's finished steps.
    pub(crate) steps: HashMap<Vec<String>, Span>,
    /// Restarts since the turn began or a step finished.
    pub(crate) retries: u32,
    /// The state of each open delegation.
    pub(crate) delegations: BTreeMap<Id, Span>,
    asking: Option<Id>,
    /// The index of the input that answers each delegation's latest question.
    answers: BTreeMap<Id, usize>,
}

impl Progress {
    pub(crate) fn read(reader: &mut Reader) -> Result<Self> {
        let mut progress = Self::default();
        reader.scan(reader.end(), false, |entry| progress.fold(entry))?;
        Ok(progress)
    }

    pub(crate) fn input(&self) -> Input {
        self.inputs.get(self.origin.saturating_sub(1)).cloned().unwrap_or_default()
    }

    /// The message that answers this delegation's question. An application's resume has none.
    pub(crate) fn answer_to(&self, delegation: &Id) -> Option<Span> {
        let input = self.inputs.get(*self.answers.get(delegation)?)?;
        input.resumed_with.is_none().then(|| input.message.clone())
    }

    /// Whether messages wait for later turns.
    pub(crate) fn has_queue(&self) -> bool {
        self.inputs.len() > self.turn
    }

    fn fold(&mut self, Entry { record, payload, .. }: Entry) {
        match record {
            Record::Message { resumable } => {
                self.inputs.push(Input { message: payload, resumable, ..Input::default() })
            }
            Record::Request => {
                self.inputs
                    .last_mut()
                    .into_iter()
                    .for_each(|input| input.request = Some(payload.clone()));
            }
            Record::Resume => {
                self.inputs.push(Input { resumed_with: Some(payload), ..self.input() })
            }
            Record::Turn(paused_in) => {
                (self.turn, self.retries) = (self.turn + 1, 0);
                if let Some(delegation) = self.asking.take() {
                    self.answers.insert(delegation, self.turn - 1);
                } else {
                    (self.origin, self.paused_in) = (self.turn, paused_in);
                    self.steps.clear();
                }
            }
            Record::Delegation(id) if payload.is_empty() => drop(self.delegations.remove(&id)),
            Record::Delegation(id) => drop(self.delegations.insert(id, payload)),
            Record::Question(id) => {
                self.answers.remove(&id);
                self.asking = Some(id);
            }
            Record::Retry => self.retries += 1,
            Record::Step(path) => {
                self.steps.insert(path, payload);
                self.retries = 0;
            }
            Record::Status(_) | Record::Chunk(_) => {}
        }
    }
}
