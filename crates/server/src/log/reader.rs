use super::Record;
use crate::command::task_not_found;
use crate::store::{ROW_BYTES, Result, Store};
use a2a_edge_core::Id;
use std::{cell::RefCell, ops::Range, rc::Rc};

/// Enough for a small task, or for a stream's latest commits, to be read with no SQL.
const TAIL_BYTES: usize = 32 << 10;

/// A stretch of a log.
pub(crate) type Span = Range<usize>;

/// A record as read, with its payload left in the log.
pub(crate) struct Entry {
    pub(crate) start: usize,
    pub(crate) record: Record,
    pub(crate) payload: Span,
}

impl Entry {
    /// Where the next record starts.
    pub(crate) fn end(&self) -> usize {
        self.payload.end + 1
    }
}

/// The last committed bytes of a log.
#[derive(Default)]
pub(crate) struct Tail {
    start: usize,
    bytes: Vec<u8>,
}

impl Tail {
    pub(crate) fn at(end: usize) -> Self {
        Self { start: end, bytes: Vec::new() }
    }

    /// The log's length.
    pub(crate) fn end(&self) -> usize {
        self.start + self.bytes.len()
    }

    pub(crate) fn held_bytes(&self) -> usize {
        self.bytes.capacity()
    }

    pub(crate) fn extend(&mut self, committed: &[u8], has_room: bool) {
        if committed.len() > TAIL_BYTES || !has_room {
            *self = Self::at(self.end() + committed.len());
            return;
        }
        if self.bytes.len() + committed.len() > TAIL_BYTES {
            *self = Self::at(self.end());
        }
        self.bytes.extend_from_slice(committed);
    }

    fn from(&self, offset: usize) -> Option<&[u8]> {
        self.bytes.get(offset.checked_sub(self.start)?..).filter(|bytes| !bytes.is_empty())
    }
}

/// Reads a log through a window of a few rows.
pub(crate) struct Reader {
    pub(super) store: Rc<Store>,
    log: Id,
    tail: Rc<RefCell<Tail>>,
    window: Tail,
}

impl Reader {
    pub(crate) fn new(store: Rc<Store>, log: Id, tail: Rc<RefCell<Tail>>) -> Self {
        Self { store, log, tail, window: Tail::default() }
    }

    /// A reader of the log as storage has it now.
    pub(crate) fn open(store: Rc<Store>, log: Id) -> Result<Self> {
        let (end, _) = store.log_end(&log)?;
        Ok(Self::ending_in(store, log, end, Vec::new()))
    }

    /// The same, for a log whose length is known. `last` is its last bytes, or none.
    pub(crate) fn ending_in(store: Rc<Store>, log: Id, end: usize, last: Vec<u8>) -> Self {
        let window = Tail { start: end - last.len(), bytes: last };
        Self { window, ..Self::new(store, log, Rc::new(RefCell::new(Tail::at(end)))) }
    }

    /// The committed length.
    pub(crate) fn end(&self) -> usize {
        self.tail.borrow().end()
    }

    /// At least one byte from `offset` on.
    pub(crate) fn bytes_at(&mut self, offset: usize) -> Result<&[u8]> {
        if self.window.from(offset).is_none() {
            let cached = self.tail.borrow().from(offset).map(|bytes| (offset, bytes.to_vec()));
            let (start, bytes) =
                cached.map_or_else(|| self.store.read_log(&self.log, offset), Ok)?;
            self.window = Tail { start, bytes };
        }
        // Committed bytes go missing only when their task is deleted.
        self.window.from(offset).ok_or_else(|| task_not_found(&self.log))
    }

    /// Frees the window, before a wait.
    pub(crate) fn rest(&mut self) {
        self.window = Tail::default();
    }

    pub(crate) fn read(&mut self, span: &Span) -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(span.len());
        while bytes.len() < span.len() {
            let (missing, next) =
                (span.len() - bytes.len(), self.bytes_at(span.start + bytes.len())?);
            bytes.extend_from_slice(next.get(..missing).unwrap_or(next));
        }
        Ok(bytes)
    }

    pub(crate) fn parse<T: serde::de::DeserializeOwned>(&mut self, span: &Span) -> Result<T> {
        let parsed = match self.bytes_at(span.start)?.get(..span.len()) {
            Some(in_window) => serde_json::from_slice(in_window),
            None => serde_json::from_slice(&self.read(span)?),
        };
        parsed.map_err(|cause| {
            self.store.fault(&format!("the log of {} is unreadable: {cause}", self.log))
        })
    }

    /// The record that starts at `offset`.
    pub(crate) fn entry(&mut self, offset: usize) -> Result<Entry> {
        let tab = self.find(b'\t', offset..usize::MAX)?;
        let record = self.parse(&(offset..tab))?;
        Ok(Entry { start: offset, record, payload: tab + 1..self.find(b'\n', tab..usize::MAX)? })
    }

    /// Visits the records in `span`. Without `chunks`, most of those are skipped unread.
    pub(crate) fn scan(
        &mut self,
        span: Span,
        chunks: bool,
        mut visit: impl FnMut(Entry),
    ) -> Result<()> {
        let ranges = match chunks || span.len() <= ROW_BYTES {
            true => vec![span.clone()],
            false => self.store.ranges_besides_chunks(&self.log, span.start)?,
        };
        for range in ranges {
            let mut offset = range.start;
            while offset < range.end.min(span.end) {
                let entry = self.entry(offset)?;
                offset = entry.end();
                if chunks || !matches!(entry.record, Record::Chunk(_)) {
                    visit(entry);
                }
            }
        }
        Ok(())
    }

    /// Where `byte` first is in `span`; the span's end if it is not there.
    pub(crate) fn find(&mut self, byte: u8, mut span: Span) -> Result<usize> {
        while !span.is_empty() {
            let bytes = self.bytes_at(span.start)?;
            match memchr::memchr(byte, bytes.get(..span.len()).unwrap_or(bytes)) {
                Some(index) => return Ok(span.start + index),
                None => span.start += bytes.len(),
            }
        }
        Ok(span.end)
    }
}
