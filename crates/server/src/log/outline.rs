use super::{Entry, Reader, Record, Span};
use crate::store::Result;
use a2a_edge_core::{
    Change, Id, Message, Role, StreamResponse, Task, TaskState, TaskStatus, TaskStatusUpdateEvent,
};

/// How much of a task a reply shows.
#[derive(Clone, Copy)]
pub(crate) struct Detail {
    pub(crate) history_length: Option<u32>,
    pub(crate) artifacts: bool,
}

impl Detail {
    pub(crate) const ALL: Self = Self::with_history(None);

    pub(crate) const fn with_history(history_length: Option<u32>) -> Self {
        Self { history_length, artifacts: true }
    }
}

/// A task with its content left in the log.
///
/// The core's reducer folds hollow events, and each change that it reports is repeated on the spans.
pub(crate) struct Outline {
    /// With no parts, no history and no status message.
    pub(crate) task: Task,
    pub(crate) keeps_streams: bool,
    pub(super) status_message: Option<Span>,
    pub(super) history: Vec<Span>,
    /// Each artifact's chunks. `None` when artifacts were not asked for.
    pub(super) chunks: Option<Vec<Vec<Span>>>,
}

impl Outline {
    /// The task as it stood when its log was `end` bytes long.
    pub(crate) fn read(
        reader: &mut Reader,
        (id, context): (&Id, &Id),
        end: usize,
        detail: Detail,
    ) -> Result<Self> {
        let mut task = Task::new(id, TaskStatus::new(TaskState::Submitted));
        task.context_id = Some(context.clone());
        let chunks = detail.artifacts.then(Vec::new);
        let (keeps_streams, status_message, history) = Default::default();
        let mut outline = Self { task, keeps_streams, status_message, history, chunks };
        reader.scan(end, detail.artifacts, |entry| outline.fold(entry))?;
        let kept = detail.history_length.map_or(usize::MAX, |length| length as usize);
        outline.history.drain(..outline.history.len().saturating_sub(kept));
        Ok(outline)
    }

    fn fold(&mut self, Entry { record, payload, .. }: Entry) {
        let id = &self.task.id;
        let hollow_message = || Message::new(id, Role::Agent, "");
        let event = match record {
            Record::Message { .. } => StreamResponse::Message(hollow_message()),
            Record::Chunk(chunk) => StreamResponse::ArtifactUpdate(chunk.without_parts(id)),
            Record::Status(stored) => {
                self.keeps_streams = stored.keeps_streams;
                let mut status = stored.without_message();
                status.message = (!payload.is_empty()).then(hollow_message);
                StreamResponse::StatusUpdate(TaskStatusUpdateEvent::new(id, status))
            }
            _ => return,
        };
        match (self.task.apply(event), &mut self.chunks) {
            (Change::Message, _) => self.history.push(payload),
            (Change::Status { joined_history, .. }, _) => {
                self.history.extend(joined_history.then(|| payload.clone()));
                self.status_message = self.task.status.message.take().map(|_| payload);
            }
            (Change::ArtifactSet(index), Some(chunks)) => match chunks.get_mut(index) {
                Some(replaced) => *replaced = vec![payload],
                None => chunks.push(vec![payload]),
            },
            (Change::ArtifactExtended(index), Some(chunks)) => {
                chunks.get_mut(index).into_iter().for_each(|spans| spans.push(payload.clone()));
            }
            _ => {}
        }
        self.task.history.clear();
    }
}
