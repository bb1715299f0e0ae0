//! The tables, and the path from any released format to the newest.

use super::{Result, Store, Writer, integer, json_text};
use crate::shard::ObjectKey;

/// Entry `n` takes a database from format `n` to `n + 1`. A released entry never changes: add one.
pub(super) const MIGRATIONS: &[&[&str]] = &[&[
    "CREATE TABLE a2a_object (format INTEGER NOT NULL, owner TEXT NOT NULL)",
    "CREATE TABLE tasks (
        id TEXT PRIMARY KEY, context TEXT NOT NULL, state INTEGER NOT NULL,
        changed INTEGER NOT NULL, wake_at INTEGER
    ) WITHOUT ROWID",
    "CREATE INDEX tasks_by_change ON tasks (changed)",
    "CREATE INDEX tasks_by_context ON tasks (context, changed)",
    "CREATE INDEX tasks_by_state ON tasks (state, changed)",
    // With no rowid there is no second index, so a commit of chunks is billed as one row.
    "CREATE TABLE log (
        task TEXT NOT NULL, start INTEGER NOT NULL, generation INTEGER NOT NULL,
        only_chunks INTEGER NOT NULL, bytes BLOB NOT NULL, PRIMARY KEY (task, start)
    ) WITHOUT ROWID",
    "CREATE TABLE receipts (
        key TEXT PRIMARY KEY, task TEXT, nonce TEXT NOT NULL,
        received INTEGER NOT NULL, expires INTEGER NOT NULL
    ) WITHOUT ROWID",
    "CREATE INDEX receipts_by_expiry ON receipts (expires)",
    "CREATE TABLE push (
        task TEXT NOT NULL, id TEXT NOT NULL, config TEXT NOT NULL, version TEXT NOT NULL,
        cursor INTEGER NOT NULL, batch_end INTEGER, due INTEGER,
        failures INTEGER NOT NULL DEFAULT 0, failing_since INTEGER,
        abandoned INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (task, id)
    ) WITHOUT ROWID",
    "CREATE INDEX push_by_due ON push (due) WHERE due IS NOT NULL",
]];

pub(super) fn open(store: &Store, migrations: &[&[&str]]) -> Result<Option<ObjectKey>> {
    if store.query("SELECT 1 FROM sqlite_master WHERE name = 'a2a_object'", &[])?.is_empty() {
        return Ok(None);
    }
    let mut row = store.query("SELECT format FROM a2a_object", &[])?.pop();
    let format: Option<usize> = row.as_mut().and_then(super::Row::count);
    let pending = format.and_then(|format| migrations.get(format..)).ok_or_else(|| {
        store.fault("the object was written by a newer a2a-edge; deploy that version again")
    })?;
    if !pending.is_empty() {
        store.transaction(|writer| {
            apply(writer, pending)?;
            writer.execute("UPDATE a2a_object SET format = ?", &[integer(migrations.len())])
        })?;
    }
    let owner =
        store.query("SELECT owner FROM a2a_object", &[])?.pop().and_then(|mut row| row.json());
    owner.map(Some).ok_or_else(|| store.fault("the object's owner is unreadable"))
}

pub(super) fn create(writer: &Writer, owner: &ObjectKey, migrations: &[&[&str]]) -> Result<()> {
    apply(writer, migrations)?;
    let row = [integer(migrations.len()), json_text(owner)];
    writer.execute("INSERT INTO a2a_object (format, owner) VALUES (?, ?)", &row)
}

fn apply(writer: &Writer, migrations: &[&[&str]]) -> Result<()> {
    migrations.iter().copied().flatten().try_for_each(|statement| writer.execute(statement, &[]))
}
