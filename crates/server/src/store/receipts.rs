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

    /// Receipts have no index by time, so this reads them all, three times. Rows read are billed, so
    /// it then waits a second for each, and an hour at most.
    pub(crate) fn delete_expired_receipts(&self, now: i64) -> Result<()> {
        let is_due = "SELECT 1 FROM receipt_sweep WHERE max(first_expiry, not_before) <= ?";
        if self.0.query(is_due, &[integer(now)])?.is_empty() {
            return Ok(());
        }
        [
            "DELETE FROM log WHERE task IN (SELECT key FROM receipts WHERE expires <= ? AND task IS NULL)",
            "DELETE FROM receipts WHERE expires <= ?",
            "UPDATE receipt_sweep SET (first_expiry, not_before) =
             (SELECT min(expires), ? + min(1000 * count(*), 3600000) FROM receipts)",
        ]
        .into_iter()
        .try_for_each(|sql| self.execute(sql, &[integer(now)]))
    }
}

#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod tests {
    use super::*;
    use crate::base::{Caller, shard::ObjectKey};
    use crate::{host::Host, testing::Simulation};

    #[test]
    fn a_day_of_sweeps_reads_little_and_leaves_no_receipt_an_hour_late() {
        const HOUR: i64 = 3_600_000;
        const DAY: i64 = 24 * HOUR;
        let (agent, tenant, caller) = ("agent".into(), String::new(), Caller::named("alice"));
        let owner = ObjectKey { agent, tenant, caller, shard: 0 };
        let (store, _) = Store::open(Simulation::new(Host::new()).bare_object()).unwrap();
        let number = |sql| store.number(sql, &[]).unwrap().unwrap();
        let mut swept_rows = 0;
        // A message and an alarm each minute. The first day only fills the table.
        for now in (0..2 * DAY).step_by(60_000) {
            let key: Id = format!("r1-{now}").parse().unwrap();
            let (nonce, expires) = (key.clone(), now + DAY);
            let receipt = Receipt { key, task: None, nonce, received: now, expires };
            store.commit(&owner, |writer| writer.put_receipt(&receipt)).unwrap();
            let before = number("SELECT count(*) FROM receipts");
            store.commit(&owner, |writer| writer.delete_expired_receipts(now)).unwrap();
            if number("SELECT count(*) FROM receipts") < before {
                swept_rows += before;
            }
            assert!(number("SELECT min(expires) FROM receipts") > now - HOUR);
        }
        assert!((1..100_000).contains(&swept_rows), "{swept_rows}");
    }
}
