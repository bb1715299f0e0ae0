use super::{Entry, Reader, Record, Span};
use crate::store::Result;
use a2a_edge_core::TaskState;
use std::collections::HashMap;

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
    pub(crate) paused_in: Option<TaskState>,
    /// The results of the turn's finished steps.
    pub(crate) steps: HashMap<Vec<String>, Span>,
    /// Restarts since the turn began or a step finished.
    pub(crate) retries: u32,
}

impl Progress {
    pub(crate) fn read(reader: &mut Reader) -> Result<Self> {
        let mut progress = Self::default();
        reader.scan(reader.end(), false, |entry| progress.fold(entry))?;
        Ok(progress)
    }

    pub(crate) fn input(&self) -> Input {
        self.inputs.get(self.turn.saturating_sub(1)).cloned().unwrap_or_default()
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
                (self.turn, self.paused_in, self.retries) = (self.turn + 1, paused_in, 0);
                self.steps.clear();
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
