//! How much of each rate limit each caller has used.

use super::{Result, Store, Writer, integer, text};
use a2a_edge_core::Id;

#[derive(Clone)]
pub(crate) struct Usage {
    /// When the whole count will be back, in microseconds since the Unix epoch.
    pub(crate) restored_at: i64,
    /// The nonce of the last call that was counted.
    pub(crate) nonce: Id,
}

impl Store {
    pub(crate) fn usage(&self, key: &Id) -> Result<Option<Usage>> {
        let sql = "SELECT restored_at, nonce FROM rate_limits WHERE key = ?";
        let mut found = self.select(sql, &[text(key)], |row| {
            Some(Usage { restored_at: row.integer()?, nonce: row.id()? })
        })?;
        Ok(found.pop())
    }
}

impl Writer<'_> {
    pub(crate) fn put_usage(&self, key: &Id, usage: &Usage) -> Result<()> {
        self.execute(
            "INSERT OR REPLACE INTO rate_limits (key, restored_at, nonce) VALUES (?, ?, ?)",
            &[text(key), integer(usage.restored_at), text(&usage.nonce)],
        )
    }

    pub(crate) fn delete_restored_usage(&self, now: i64, limit: usize) -> Result<()> {
        let sql = format!(
            "DELETE FROM rate_limits WHERE key IN
             (SELECT key FROM rate_limits WHERE restored_at < ? LIMIT {limit})"
        );
        self.execute(&sql, &[integer(now * 1000)])
    }
}
