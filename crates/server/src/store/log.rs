//! Each task's log, as rows that are only ever appended, keyed by their first byte's offset.

use super::{Result, Sql, Store, Writer, integer, text};
use std::ops::Range;

/// Far below the 2 MB that a row may have, because SQLite reads whole rows to compare their keys.
pub(crate) const ROW_BYTES: usize = 128 << 10;

pub(crate) struct LogRow<'a> {
    pub(crate) bytes: &'a [u8],
    /// The sequence number of the task's last event up to the end of this row.
    pub(crate) generation: u64,
    /// Whether a reader that wants no artifacts can skip the row.
    pub(crate) only_chunks: bool,
}

impl Store {
    /// The log's length, and its last sequence number.
    pub(crate) fn log_end(&self, task: &str) -> Result<(usize, u64)> {
        let sql = "SELECT start + length(bytes), generation FROM log
                   WHERE task = ? ORDER BY start DESC LIMIT 1";
        let mut last = self.select(sql, &[text(task)], |row| Some((row.count()?, row.count()?)))?;
        Ok(last.pop().unwrap_or_default())
    }

    pub(crate) fn has_logs(&self) -> Result<bool> {
        Ok(self.number("SELECT 1 FROM log LIMIT 1", &[])?.is_some())
    }

    /// Whole rows, from the one that holds `offset`, and where the first of them starts.
    pub(crate) fn read_log(&self, task: &str, offset: usize) -> Result<(usize, Vec<u8>)> {
        let sql = "SELECT start, bytes FROM log WHERE task = ?1 AND start < ?3
                   AND start >= (SELECT max(start) FROM log WHERE task = ?1 AND start <= ?2)
                   ORDER BY start";
        let params = [text(task), integer(offset), integer(offset + ROW_BYTES)];
        let rows = self.select(sql, &params, |row| Some((row.count()?, row.blob()?)))?;
        let joined = rows.into_iter().reduce(|(start, mut bytes), (_, more)| {
            bytes.extend(more);
            (start, bytes)
        });
        Ok(joined.unwrap_or_default())
    }

    /// The stretches of the log, from `offset` on, that hold more than artifact chunks.
    pub(crate) fn ranges_besides_chunks(
        &self,
        task: &str,
        offset: usize,
    ) -> Result<Vec<Range<usize>>> {
        let sql = "SELECT max(start, ?2), start + length(bytes) FROM log WHERE task = ?1
                   AND start >= (SELECT max(start) FROM log WHERE task = ?1 AND start <= ?2)
                   AND NOT only_chunks ORDER BY start";
        let params = [text(task), integer(offset)];
        let mut ranges = self.select(sql, &params, |row| Some(row.count()?..row.count()?))?;
        ranges.dedup_by(|next: &mut Range<usize>, last| {
            let touches = last.end == next.start;
            if touches {
                last.end = next.end;
            }
            touches
        });
        Ok(ranges)
    }
}

impl Writer<'_> {
    /// The key is also a fence: a writer with a stale idea of the log's end collides, and fails.
    pub(crate) fn append_log(&self, task: &str, mut start: usize, rows: &[LogRow]) -> Result<()> {
        for LogRow { bytes, generation, only_chunks } in rows {
            self.execute(
                "INSERT INTO log (task, start, generation, only_chunks, bytes) VALUES (?, ?, ?, ?, ?)",
                &[
                    text(task),
                    integer(start),
                    integer(*generation),
                    integer(*only_chunks),
                    Sql::Blob((*bytes).into()),
                ],
            )?;
            start += bytes.len();
        }
        Ok(())
    }

    pub(crate) fn delete_log(&self, task: &str) -> Result<()> {
        self.execute("DELETE FROM log WHERE task = ?", &[text(task)])
    }
}
