//! What a webhook is told next.

use crate::engine::TaskWriter;
use crate::log::{Chunk, Detail, Entry, JsonWriter, Record, Snapshot};
use crate::store::{Result, Subscription};
use a2a_edge_core::wire::{JsonLimits, Version};

/// Chunks of one artifact are joined into one notification up to about this size.
const BATCH_BYTES: usize = 256 << 10;
/// A larger task goes without its artifacts and history, which the receiver can get.
const WHOLE_TASK_BYTES: usize = 4 << 20;
const STATUS_ONLY: Detail = Detail { history_length: Some(0), artifacts: false };

/// The form of the notifications for a webhook that was registered in a version of A2A.
pub(crate) type Forms = fn(Version) -> Form;
type Rewrite = fn(&[u8], JsonLimits) -> Result<Vec<u8>>;

pub(crate) struct Form {
    pub(crate) media_type: &'static str,
    /// Unset, each event is sent as it is. Else the whole task is, rewritten, at each new status.
    pub(crate) whole_task: Option<Rewrite>,
}

/// It is not written until there is memory for it.
pub(super) struct Notification {
    /// Where the last of its records ends.
    pub(super) end: usize,
    /// About the memory that it takes.
    pub(super) bytes: usize,
    /// Whether it is output or progress, of which much more may follow.
    pub(super) is_frequent: bool,
    content: Content,
}

enum Content {
    Event(JsonWriter),
    Task(Rewrite),
}

impl Notification {
    pub(super) fn next(
        task: &TaskWriter,
        state: &Subscription,
        form: &Form,
    ) -> Result<Option<Self>> {
        let (mut writer, mut end) = (JsonWriter::new(task.reader()), state.cursor);
        let limit = state.batch_end.unwrap_or(task.end());
        while end < limit {
            let entry = writer.reader.entry(end)?;
            let mut start = entry.start;
            end = entry.end();
            let is_frequent = !entry.payload.is_empty();
            match (entry.record, form.whole_task) {
                (Record::Status(_), Some(rewrite)) => {
                    let bytes = 4 * end.min(WHOLE_TASK_BYTES).max(end - start);
                    return Ok(Some(Self {
                        end,
                        bytes,
                        is_frequent,
                        content: Content::Task(rewrite),
                    }));
                }
                (Record::Status(status), None) => {
                    writer.status_event(task.ids(), &status, entry.payload);
                }
                (Record::Whole { from, .. }, None) => {
                    writer.whole_event(task.ids(), from..start)?;
                    start = from;
                }
                (Record::Chunk(mut header), None) => {
                    while end < limit && end - start < BATCH_BYTES {
                        let next = writer.reader.entry(end)?;
                        let Some(last) = continues(&header, &next) else { break };
                        (header.last, end) = (last, next.end());
                    }
                    writer.chunks_event(task.ids(), header, start..end);
                }
                _ => continue,
            }
            writer.reader.rest();
            let (bytes, content) = (3 * (end - start), Content::Event(writer));
            return Ok(Some(Self { end, bytes, is_frequent, content }));
        }
        Ok(None)
    }

    /// `None` if even the task's status holds too many values to rewrite.
    pub(super) fn into_body(self, task: &TaskWriter) -> Result<Option<Vec<u8>>> {
        let written = |writer: JsonWriter| {
            let mut json = Vec::new();
            writer.write_to(&mut json).map(|()| json)
        };
        let rewrite = match self.content {
            Content::Event(writer) => return written(writer).map(Some),
            Content::Task(rewrite) => rewrite,
        };
        let is_small = self.end <= WHOLE_TASK_BYTES;
        for detail in is_small.then_some(Detail::ALL).into_iter().chain([STATUS_ONLY]) {
            let mut writer = JsonWriter::new(task.reader());
            let snapshot = Snapshot::read(&mut writer.reader, task.ids(), self.end, detail)?;
            writer.task(snapshot)?;
            if let Ok(body) = rewrite(&written(writer)?, task.engine.settings.limits.json()) {
                return Ok(Some(body));
            }
        }
        Ok(None)
    }
}

/// If `next` appends to the artifact of `chunk`, whether it is the last to do so.
fn continues(chunk: &Chunk, next: &Entry) -> Option<bool> {
    match &next.record {
        Record::Chunk(next) if next.append && next.is_bare() && next.id == chunk.id => {
            Some(next.last)
        }
        _ => None,
    }
}
