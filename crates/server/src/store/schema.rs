//! The tables, and the path from any released format to the newest.

use super::{Result, Store, Writer, integer, json_text};
use crate::base::shard::ObjectKey;

/// Entry `n` takes a database from format `n` to `n + 1`. A released entry never changes: add one.
pub(super) const MIGRATIONS: &[&[&str]] = &[FORMAT_1, FORMAT_2];

const FORMAT_1: &[&str] = &[
    "CREATE TABLE a2a_object (format INTEGER NOT NULL, owner TEXT NOT NULL)",
    "CREATE TABLE tasks (
        id TEXT PRIMARY KEY, context TEXT NOT NULL, state INTEGER NOT NULL,
        changed INTEGER NOT NULL, wake_at INTEGER
    ) WITHOUT ROWID",
    "CREATE INDEX tasks_by_change ON tasks (changed)",
    "CREATE INDEX tasks_by_context ON tasks (context, changed)",
    "CREATE INDEX tasks_by_state ON tasks (state, changed)",
    // How many tasks rest in each state, so that a listing's total does not read them all. Running
    // tasks (states 1 and 2) are few, and tallying them would cost two more billed writes each.
    "CREATE TABLE tallies (state INTEGER PRIMARY KEY, count INTEGER NOT NULL)",
    "CREATE TRIGGER tally_insert AFTER INSERT ON tasks WHEN new.state > 2 BEGIN
        INSERT INTO tallies VALUES (new.state, 1) ON CONFLICT DO UPDATE SET count = count + 1;
    END",
    "CREATE TRIGGER tally_update AFTER UPDATE ON tasks WHEN new.state != old.state BEGIN
        UPDATE tallies SET count = count - 1 WHERE state = old.state;
        INSERT INTO tallies SELECT new.state, 1 WHERE new.state > 2
            ON CONFLICT DO UPDATE SET count = count + 1;
    END",
    "CREATE TRIGGER tally_delete AFTER DELETE ON tasks BEGIN
        UPDATE tallies SET count = count - 1 WHERE state = old.state;
    END",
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
];

/// It reads no task and no log, so an object of any size migrates at once. The log's new records
/// stand beside the old ones.
const FORMAT_2: &[&str] = &[
    "ALTER TABLE tasks ADD COLUMN checkpoint TEXT",
    "ALTER TABLE tasks ADD COLUMN created INTEGER",
    "ALTER TABLE tasks ADD COLUMN title TEXT",
    "ALTER TABLE tasks ADD COLUMN superseded INTEGER",
    "ALTER TABLE a2a_object ADD COLUMN listed INTEGER",
    "CREATE TABLE replies (created INTEGER PRIMARY KEY, context TEXT NOT NULL, title TEXT, superseded INTEGER)",
    "CREATE INDEX replies_by_context ON replies (context)",
    "CREATE TABLE conversations (
        context TEXT PRIMARY KEY, first TEXT NOT NULL, title TEXT,
        created INTEGER NOT NULL, changed INTEGER NOT NULL, state INTEGER NOT NULL
    ) WITHOUT ROWID",
    "CREATE INDEX conversations_by_change ON conversations (changed)",
    "CREATE TABLE state (
        scope TEXT NOT NULL, key TEXT NOT NULL, task TEXT NOT NULL, at INTEGER NOT NULL, value TEXT NOT NULL,
        PRIMARY KEY (scope, key, task)
    ) WITHOUT ROWID",
    "CREATE TABLE files (
        id TEXT PRIMARY KEY, filename TEXT NOT NULL, media_type TEXT NOT NULL, size INTEGER NOT NULL,
        secret TEXT NOT NULL, scope TEXT, expires INTEGER
    ) WITHOUT ROWID",
    "CREATE INDEX files_by_expiry ON files (expires) WHERE expires IS NOT NULL",
    "CREATE TABLE file_uses (entry TEXT NOT NULL, file TEXT NOT NULL, PRIMARY KEY (entry, file)) WITHOUT ROWID",
    "CREATE INDEX file_uses_by_file ON file_uses (file)",
    "ALTER TABLE a2a_object ADD COLUMN view TEXT",
    "CREATE TABLE errands (
        task TEXT NOT NULL, delegation TEXT NOT NULL, due INTEGER NOT NULL, since INTEGER NOT NULL,
        PRIMARY KEY (task, delegation)
    ) WITHOUT ROWID",
    "CREATE INDEX errands_by_due ON errands (due)",
    "CREATE TABLE changes (
        sink INTEGER NOT NULL, number INTEGER NOT NULL, kind INTEGER NOT NULL,
        task TEXT, context TEXT, state INTEGER, at INTEGER, wake_at INTEGER, PRIMARY KEY (sink, number)
    ) WITHOUT ROWID",
    "CREATE TABLE spare (bytes BLOB NOT NULL)",
    "CREATE TABLE rate_limits (
        key TEXT PRIMARY KEY, restored_at INTEGER NOT NULL, nonce TEXT NOT NULL
    ) WITHOUT ROWID",
    "CREATE INDEX rate_limits_by_time ON rate_limits (restored_at)",
    // Format 1 kept these among the receipts.
    "INSERT INTO rate_limits SELECT key, received, nonce FROM receipts WHERE key > 'l1-' AND key < 'l1.'",
    "DELETE FROM receipts WHERE key > 'l1-' AND key < 'l1.'",
    // Each index that a send changes costs it a billed row, or two.
    "DROP INDEX tasks_by_change",
    "CREATE TABLE receipt_sweep (first_expiry INTEGER, not_before INTEGER NOT NULL)",
    "INSERT INTO receipt_sweep SELECT min(expires), 0 FROM receipts",
    "DROP INDEX receipts_by_expiry",
    "CREATE TRIGGER receipt_insert AFTER INSERT ON receipts BEGIN
        UPDATE receipt_sweep SET first_expiry = new.expires WHERE ifnull(first_expiry > new.expires, 1);
    END",
];

/// An index that a status does not change saves each send a row. Building it would read every task,
/// so an older object keeps the one that it has, which serves the same queries.
const WHILE_EMPTY: &[&str] =
    &["DROP INDEX tasks_by_context", "CREATE INDEX tasks_by_context ON tasks (context)"];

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
    apply(writer, &[migrations, &[WHILE_EMPTY]].concat())?;
    let row = [integer(migrations.len()), json_text(owner)];
    writer.execute("INSERT INTO a2a_object (format, owner) VALUES (?, ?)", &row)
}

fn apply(writer: &Writer, migrations: &[&[&str]]) -> Result<()> {
    migrations.iter().copied().flatten().try_for_each(|statement| writer.execute(statement, &[]))
}

#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod tests {
    use super::*;
    use crate::testing::Simulation;
    use crate::{base::Caller, host::Host};

    const ADD_COLUMN: &str = "ALTER TABLE tasks ADD COLUMN priority INTEGER NOT NULL DEFAULT 7";

    fn written_by_this_version() -> (Store, ObjectKey) {
        let (agent, tenant, caller) = ("agent".into(), String::new(), Caller::named("alice"));
        let owner = ObjectKey { agent, tenant, caller, shard: 0 };
        let (store, _) = Store::open(Simulation::new(Host::new()).bare_object()).unwrap();
        let task = "INSERT INTO tasks (id, context, state, changed) VALUES ('t', 'c', 3, 0)";
        store.commit(&owner, |writer| writer.execute(task, &[])).unwrap();
        (store, owner)
    }

    #[test]
    fn a_later_version_migrates_once_and_an_earlier_one_then_refuses() {
        let (store, owner) = written_by_this_version();
        let later = [MIGRATIONS, &[&[ADD_COLUMN]]].concat();
        for _ in 0..2 {
            assert_eq!(open(&store, &later).unwrap().as_ref(), Some(&owner));
        }
        assert_eq!(store.number("SELECT priority FROM tasks WHERE id = 't'", &[]), Ok(Some(7)));
        assert!(open(&store, MIGRATIONS).is_err());
    }

    #[test]
    fn format_2_takes_rate_limits_out_of_the_receipts() {
        let (_, owner) = written_by_this_version();
        let (store, _) = Store::open(Simulation::new(Host::new()).bare_object()).unwrap();
        let receipts =
            "INSERT INTO receipts VALUES ('l1-a', NULL, 'l1-a', 7000, 8), ('r1-a', 't', 'n', 1, 9)";
        let in_format_1 = |writer: &Writer| {
            create(writer, &owner, &[FORMAT_1]).and_then(|()| writer.execute(receipts, &[]))
        };
        store.transaction(in_format_1).unwrap();
        let (store, _) = Store::open(store.platform).unwrap();
        let [usage, receipt] = ["l1-a", "r1-a"].map(|key| key.parse().unwrap());
        assert_eq!(store.usage(&usage).unwrap().unwrap().restored_at, 7000);
        assert!(
            store.receipt(&usage).unwrap().is_none() && store.receipt(&receipt).unwrap().is_some()
        );
    }

    #[test]
    fn a_failed_migration_changes_nothing() {
        let (store, owner) = written_by_this_version();
        assert!(open(&store, &[MIGRATIONS, &[&[ADD_COLUMN], &["NOT SQL"]]].concat()).is_err());
        assert_eq!(open(&store, MIGRATIONS).unwrap(), Some(owner));
        assert!(store.number("SELECT priority FROM tasks", &[]).is_err());
    }
}
