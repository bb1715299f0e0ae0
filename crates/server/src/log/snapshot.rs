use super::{Chunk, Entry, Reader, Record, Span};
use crate::store::Result;
use a2a_edge_core::{
    Artifact, Change, Id, Message, Role, StreamResponse, Task, TaskArtifactUpdateEvent, TaskState,
    TaskStatus, TaskStatusUpdateEvent,
};
use std::collections::{HashMap, VecDeque};

/// An artifact's chunks with no more than this between them share a span, so that the index of
/// artifacts that were written by turns is small too.
const GAP_BYTES: usize = 512;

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

/// A task as an index into its log.
///
/// The core's reducer folds hollow events, and each change that it reports is repeated on the spans.
pub(crate) struct Snapshot {
    /// With no artifacts, no history and no status message.
    pub(crate) task: Task,
    pub(crate) keeps_streams: bool,
    end: usize,
    pub(super) status_message: Option<Span>,
    pub(super) history: VecDeque<Span>,
    /// `None` when artifacts were not asked for.
    pub(super) artifacts: Option<Vec<ArtifactIndex>>,
}

pub(super) struct ArtifactIndex {
    /// The stretches that hold its chunks.
    pub(super) spans: Vec<Span>,
    /// What chunks after the first say of it. They seldom say anything.
    later: Option<Box<Artifact>>,
}

impl ArtifactIndex {
    fn at(record: Span) -> Self {
        Self { spans: vec![record], later: None }
    }

    /// The artifact with no parts, given its first chunk.
    pub(super) fn describe(&mut self, opening: Chunk) -> Artifact {
        let opening = opening.into_artifact();
        self.later.take().into_iter().fold(opening, |opening, later| appended(opening, *later))
    }
}

fn appended(artifact: Artifact, more: Artifact) -> Artifact {
    let id = artifact.artifact_id.clone();
    let (mut task, mut event) = (
        Task::new(&id, TaskStatus::new(TaskState::Working)),
        TaskArtifactUpdateEvent::new(&id, more),
    );
    (task.artifacts, event.append) = (vec![artifact], true);
    task.apply(StreamResponse::ArtifactUpdate(event));
    task.artifacts.pop().unwrap_or_else(|| Artifact::new(id, []))
}

impl Snapshot {
    /// The task as it stood when its log was `end` bytes long.
    pub(crate) fn read(
        reader: &mut Reader,
        (id, context): (&Id, &Id),
        end: usize,
        detail: Detail,
    ) -> Result<Self> {
        let mut task = Task::new(id, TaskStatus::new(TaskState::Submitted));
        task.context_id = Some(context.clone());
        let artifacts = detail.artifacts.then(Vec::new);
        let (keeps_streams, status_message, history) = Default::default();
        let mut snapshot = Self { task, keeps_streams, end, status_message, history, artifacts };
        let kept = detail.history_length.map_or(usize::MAX, |length| length as usize);
        let mut positions = HashMap::new();
        reader.scan(0..end, detail.artifacts, |entry| {
            let whole = entry.start..entry.end();
            match entry.record {
                Record::Chunk(chunk) => snapshot.fold_chunk(chunk, whole, &mut positions),
                _ => snapshot.fold(entry),
            }
            snapshot.history.drain(..snapshot.history.len().saturating_sub(kept));
        })?;
        snapshot.history.shrink_to_fit();
        Ok(snapshot)
    }

    /// The memory that the index takes.
    pub(super) fn held_bytes(&self) -> usize {
        let artifacts = self.artifacts.iter().flatten().map(|it| it.spans.capacity() + 5);
        (self.history.len() + artifacts.sum::<usize>()) * size_of::<Span>()
    }

    /// About the size of the task's JSON.
    pub(crate) fn json_bytes(&self) -> usize {
        let spans = self.artifacts.iter().flatten().flat_map(|it| &it.spans).chain(&self.history);
        let content: usize = spans.chain(&self.status_message).map(|span| span.len() + 8).sum();
        content.min(2 * self.end) + 512
    }

    fn fold(&mut self, Entry { record, payload, .. }: Entry) {
        let id = &self.task.id;
        let hollow_message = || Message::new(id, Role::Agent, "");
        let event = match record {
            Record::Message { .. } => StreamResponse::Message(hollow_message()),
            Record::Status(stored) => {
                self.keeps_streams = stored.keeps_streams;
                let mut status = stored.without_message();
                status.message = (!payload.is_empty()).then(hollow_message);
                let mut update = TaskStatusUpdateEvent::new(id, status);
                update.metadata = stored.metadata;
                StreamResponse::StatusUpdate(update)
            }
            _ => return,
        };
        match self.task.apply(event) {
            Change::Message => self.history.push_back(payload),
            Change::Status { joined_history, .. } => {
                self.history.extend(joined_history.then(|| payload.clone()));
                self.status_message = self.task.status.message.take().map(|_| payload);
            }
            _ => {}
        }
        self.task.history.clear();
    }

    /// The reducer is shown only the artifact concerned, so that many artifacts cost it nothing.
    fn fold_chunk(&mut self, chunk: Chunk, record: Span, positions: &mut HashMap<Id, usize>) {
        let Some(artifacts) = &mut self.artifacts else { return };
        let (id, position) = (chunk.id.clone(), positions.get(&chunk.id).copied());
        self.task.artifacts.extend(position.map(|_| Artifact::new(&id, [])));
        let says = (chunk.append && !chunk.is_bare()).then(|| chunk.clone().into_artifact());
        let event = StreamResponse::ArtifactUpdate(chunk.without_parts(&self.task.id));
        match (self.task.apply(event), position.and_then(|at| artifacts.get_mut(at))) {
            (Change::ArtifactSet(_), Some(replaced)) => *replaced = ArtifactIndex::at(record),
            (Change::ArtifactSet(_), None) => {
                positions.insert(id, artifacts.len());
                artifacts.push(ArtifactIndex::at(record));
            }
            (Change::ArtifactExtended(_), Some(ArtifactIndex { spans, later })) => {
                let said = later.take_if(|_| says.is_some()).map(|it| *it).into_iter().chain(says);
                *later = said.reduce(appended).map(Box::new).or(later.take());
                match spans.last_mut() {
                    Some(last) if record.start - last.end <= GAP_BYTES => last.end = record.end,
                    _ => spans.push(record),
                }
            }
            _ => {}
        }
        self.task.artifacts.clear();
    }
}
