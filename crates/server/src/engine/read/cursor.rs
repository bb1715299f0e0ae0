//! A place between two events of a task, which is also the earlier event's id in a stream.

use crate::base::shard::tag;
use crate::engine::TaskWriter;
use crate::log::Record;
use crate::store::Result;
use a2a_edge_core::Id;

#[derive(Clone, Copy)]
pub(super) struct Cursor {
    /// Where the next record to send from starts.
    pub(super) record: usize,
    /// How much of that record's payload has been sent, if it holds several events.
    pub(super) within: usize,
}

impl Cursor {
    pub(super) fn at(record: usize) -> Self {
        Self { record, within: 0 }
    }

    /// The event stream's `id` line. The tag keeps another task's cursor from passing for this one's.
    pub(super) fn line(self, task: &Id) -> String {
        format!("id: {}.{}.{}\n", tag(task), self.record, self.within)
    }

    /// `None` unless `id` is a place between two events of this task.
    pub(super) fn read(task: &TaskWriter, id: &str) -> Result<Option<Self>> {
        let parse = || {
            let (record, within) =
                id.strip_prefix(tag(&task.id))?.strip_prefix('.')?.split_once('.')?;
            Some(Self { record: record.parse().ok()?, within: within.parse().ok()? })
        };
        let Some(cursor) = parse().filter(|it| (1..=task.end()).contains(&it.record)) else {
            return Ok(None);
        };
        let mut reader = task.reader();
        let is_valid = reader.bytes_at(cursor.record - 1)?.first() == Some(&b'\n')
            && (cursor.within == 0
                || cursor.record < task.end() && {
                    let entry = reader.entry(cursor.record)?;
                    matches!(entry.record, Record::Chunk(_))
                        && cursor.within < entry.payload.len()
                        && reader.bytes_at(entry.payload.start + cursor.within - 1)?.first()
                            == Some(&b'\t')
                });
        Ok(is_valid.then_some(cursor))
    }
}
