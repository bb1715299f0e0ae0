//! What became of each message, resumption and deletion, so that a repeat of it gets the same answer.

use super::{Result, Sql, Store, Writer, integer, text};
use a2a_edge_core::Id;

pub(crate) struct Receipt {
    pub(crate) key: Id,
    /// `None` for a direct reply, which is stored as the log of the receipt's key, and for a
    /// deletion. Such a receipt keeps an object that has no tasks.
    pub(crate) task: Option<Id>,
    /// The nonce of the command that brought it.
    pub(crate) nonce: Id,
    pub(crate) received: i64,
    pub(crate) expires: i64,
}

impl Store {
    pub(crate) fn receipt(&self, key: &Id) -> Result<Option<Receipt>> {
        let sql = "SELECT task, nonce, received, expires FROM receipts WHERE key = ?";
        let mut found = self.select(sql, &[text(key)], |row| {
            let (task, nonce, received) = (row.id(), row.id()?, row.integer()?);
            Some(Receipt { key: key.clone(), task, nonce, received, expires: row.integer()? })
        })?;
        Ok(found.pop())
    }

    /// The keys of the receipts that hold a direct reply, in order.
    pub(crate) fn replies_after(&self, key: &str, limit: usize) -> Result<Vec<Id>> {
        let sql = "SELECT key FROM receipts WHERE key > ? AND task IS NULL
                   AND EXISTS (SELECT 1 FROM log WHERE log.task = key) ORDER BY key LIMIT ?";
        self.select(sql, &[text(key), integer(limit)], super::Row::id)
    }

    /// When the first receipt or rate limit's count is no longer needed.
    pub(crate) fn next_expiry(&self) -> Result<Option<i64>> {
        let sql =
            "SELECT min(time) FROM (SELECT max(first_expiry, not_before) AS time FROM receipt_sweep
                   UNION ALL SELECT min(restored_at) / 1000 + 1 FROM rate_limits)";
        self.number(sql, &[])
    }
}

impl Writer<'_> {
    pub(crate) fn put_receipt(&self, receipt: &Receipt) -> Result<()> {
        let Receipt { key, task, nonce, received, expires } = receipt;
        let task = task.as_ref().map_or(Sql::Null, |task| text(task));
        self.execute(
            "INSERT OR REPLACE INTO receipts (key, task, nonce, received, expires) VALUES (?, ?, ?, ?, ?)",
            &[text(key), task, text(nonce), integer(*received), integer(*expires)],
        )
    }

    /// Receipts have no index by time, so this reads them all. The more there are, the longer it
    /// waits before it does so again: 50 ms for each, and an hour at most.
    pub(crate) fn delete_expired_receipts(&self, now: i64) -> Result<()> {
        let is_due = "SELECT 1 FROM receipt_sweep WHERE max(first_expiry, not_before) <= ?";
        if self.0.query(is_due, &[integer(now)])?.is_empty() {
            return Ok(());
        }
        [
            "DELETE FROM log WHERE task IN (SELECT key FROM receipts WHERE expires <= ? AND task IS NULL)",
            "DELETE FROM receipts WHERE expires <= ?",
            "UPDATE receipt_sweep SET (first_expiry, not_before) =
             (SELECT min(expires), ? + min(50 * count(*), 3600000) FROM receipts)",
        ]
        .into_iter()
        .try_for_each(|sql| self.execute(sql, &[integer(now)]))
    }
}
