//! Space that is set aside, so that a full database can still end its tasks.
//!
//! It is given up before it is known to be needed, because a write that finds the database full
//! can cost the object its life.

use super::{Result, Store, Writer};

/// A database smaller than this is far from any platform's limit, and sets nothing aside.
const LARGE_BYTES: u64 = 16 << 20;
const ROWS: i64 = 16;

impl Store {
    /// Sets aside whatever is missing. It fails if the database is full.
    pub(crate) fn restore_spare(&self, size: u64) -> Result<()> {
        if size < LARGE_BYTES || self.has_spare.get() {
            return Ok(());
        }
        let kept = self.number("SELECT count(*) FROM spare", &[])?.unwrap_or(0);
        let add = "INSERT INTO spare VALUES (zeroblob(65536))";
        self.transaction(|writer| (kept..ROWS).try_for_each(|_| writer.execute(add, &[])))?;
        self.has_spare.set(true);
        Ok(())
    }
}

impl Writer<'_> {
    /// Frees enough for the rest of this commit, if anything is set aside.
    pub(crate) fn use_spare(&self) -> Result<()> {
        self.0.has_spare.set(false);
        self.execute("DELETE FROM spare WHERE rowid = (SELECT max(rowid) FROM spare)", &[])
    }
}
