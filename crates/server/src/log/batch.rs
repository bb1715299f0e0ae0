use super::{Chunk, Record};
use crate::store::{LogRow, ROW_BYTES};

/// Records that wait for one commit.
#[derive(Default)]
pub(crate) struct Batch {
    bytes: Vec<u8>,
    groups: Vec<Group>,
    events: u64,
    /// The header of the last record, if that is a chunk.
    last_chunk: Option<Chunk>,
}

/// Whole records that share a row, or one record that needs several. A row that holds only chunks
/// can then be skipped without cutting another record in two.
struct Group {
    start: usize,
    end: usize,
    events: u64,
    only_chunks: bool,
}

impl Batch {
    /// Adds a record, and gives the offset in this batch at which it ends.
    pub(crate) fn push(&mut self, record: &Record, payload: &[u8]) -> usize {
        if let Record::Chunk(chunk) = record
            && self.extend_last(chunk, payload)
        {
            return self.bytes.len();
        }
        self.last_chunk =
            if let Record::Chunk(chunk) = record { Some(chunk.clone()) } else { None };
        let start = self.bytes.len();
        // Writing to a `Vec` cannot fail. JSON escapes tabs and line feeds, so neither is ambiguous.
        let _ = serde_json::to_writer(&mut self.bytes, record);
        // With room for the records that follow a large one, so that they do not double its memory.
        self.bytes.reserve(payload.len() + 1024);
        self.bytes.push(b'\t');
        self.bytes.extend_from_slice(payload);
        self.bytes.push(b'\n');
        self.events += u64::from(record.is_event());
        let (end, events) = (self.bytes.len(), self.events);
        let only_chunks = matches!(record, Record::Chunk(_));
        match self.groups.last_mut().filter(|group| end - group.start <= ROW_BYTES) {
            Some(group) => {
                *group =
                    Group { end, events, only_chunks: only_chunks && group.only_chunks, ..*group };
            }
            None => self.groups.push(Group { start, end, events, only_chunks }),
        }
        end
    }

    /// Chunks that follow one another share a header.
    fn extend_last(&mut self, chunk: &Chunk, payload: &[u8]) -> bool {
        let follows = self.last_chunk.as_ref().is_some_and(|last| last.can_take(chunk));
        let fits = |group: &&mut Group| group.end - group.start + payload.len() < ROW_BYTES;
        let Some(group) = self.groups.last_mut().filter(|group| follows && fits(group)) else {
            return false;
        };
        self.bytes.pop();
        if !chunk.text {
            self.bytes.push(b'\t');
            self.events += 1;
        }
        self.bytes.extend_from_slice(payload);
        self.bytes.push(b'\n');
        (group.end, group.events) = (self.bytes.len(), self.events);
        true
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(crate) fn events(&self) -> u64 {
        self.events
    }

    /// The rows to append to a log whose last sequence number is `generation`.
    pub(crate) fn rows(&self, generation: u64) -> Vec<LogRow<'_>> {
        let rows = self.groups.iter().flat_map(|&Group { start, end, events, only_chunks }| {
            let pieces = self.bytes.get(start..end).unwrap_or_default().chunks(ROW_BYTES);
            pieces.map(move |bytes| LogRow { bytes, generation: generation + events, only_chunks })
        });
        rows.collect()
    }
}
