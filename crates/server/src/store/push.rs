//! Push configurations. The task's log is the outbox, and each configuration is a cursor into it.

use super::{Result, Row, Store, Writer, integer, json_text, optional, text};
use a2a_edge_core::wire::Version;
use a2a_edge_core::{Id, TaskPushNotificationConfig};

const SUBSCRIPTION: &str = "SELECT task, id, config, version, cursor, batch_end, due, failures, failing_since, abandoned FROM push";

#[derive(Clone)]
pub(crate) struct Subscription {
    pub(crate) task: Id,
    pub(crate) id: Id,
    pub(crate) config: TaskPushNotificationConfig,
    /// The version of A2A that it was made in, and that its notifications have.
    pub(crate) version: Version,
    /// The log before this offset has been delivered, or given up.
    pub(crate) cursor: usize,
    /// Where the notification being tried ends, so that each try has the same content.
    pub(crate) batch_end: Option<usize>,
    /// When to try next. `None` when nothing waits.
    pub(crate) due: Option<i64>,
    pub(crate) failures: u32,
    pub(crate) failing_since: Option<i64>,
    /// How many times a backlog has been given up.
    pub(crate) abandoned: u32,
}

fn subscription(row: &mut Row) -> Option<Subscription> {
    Some(Subscription {
        task: row.id()?,
        id: row.id()?,
        config: row.json()?,
        version: Version::from_name(&row.text()?)?,
        cursor: row.count()?,
        batch_end: row.count(),
        due: row.integer(),
        failures: row.count()?,
        failing_since: row.integer(),
        abandoned: row.count()?,
    })
}

impl Store {
    pub(crate) fn subscriptions(&self, task: &Id) -> Result<Vec<Subscription>> {
        self.select(
            &format!("{SUBSCRIPTION} WHERE task = ? ORDER BY id"),
            &[text(task)],
            subscription,
        )
    }

    pub(crate) fn subscription(&self, task: &Id, id: &Id) -> Result<Option<Subscription>> {
        let sql = format!("{SUBSCRIPTION} WHERE task = ? AND id = ?");
        Ok(self.select(&sql, &[text(task), text(id)], subscription)?.pop())
    }

    /// The task and id of those that have waited longest.
    pub(crate) fn due_subscriptions(&self, now: i64, limit: usize) -> Result<Vec<(Id, Id)>> {
        let sql = format!("SELECT task, id FROM push WHERE due <= ? ORDER BY due LIMIT {limit}");
        self.select(&sql, &[integer(now)], |row| Some((row.id()?, row.id()?)))
    }

    pub(crate) fn next_retry(&self, now: i64) -> Result<Option<i64>> {
        self.number("SELECT min(due) FROM push WHERE due > ?", &[integer(now)])
    }
}

impl Writer<'_> {
    /// Replacing a configuration keeps its cursor, so nothing waiting is lost, and tries it now.
    /// Another version divides the log into other notifications.
    pub(crate) fn put_config(
        &self,
        task: &Id,
        id: &Id,
        config: &TaskPushNotificationConfig,
        version: Version,
        cursor: usize,
    ) -> Result<()> {
        self.execute(
            "INSERT INTO push (task, id, config, version, cursor) VALUES (?1, ?2, ?3, ?4, ?5)
             ON CONFLICT (task, id) DO UPDATE SET config = ?3, due = min(due, 0),
             batch_end = CASE WHEN version = ?4 THEN batch_end END, version = ?4",
            &[text(task), text(id), json_text(config), text(version.name()), integer(cursor)],
        )
    }

    pub(crate) fn delete_config(&self, task: &Id, id: &Id) -> Result<()> {
        self.execute("DELETE FROM push WHERE task = ? AND id = ?", &[text(task), text(id)])
    }

    /// `is_urgent` also cuts short the pause after a delivery, though not one after a failure.
    pub(crate) fn mark_due(&self, task: &Id, now: i64, is_urgent: bool) -> Result<()> {
        self.execute(
            "UPDATE push SET due = ?1 WHERE task = ?2
             AND (due IS NULL OR (?3 AND failures = 0 AND due > ?1))",
            &[integer(now), text(task), integer(is_urgent)],
        )
    }

    pub(crate) fn save_delivery_state(&self, state: &Subscription) -> Result<()> {
        self.execute(
            "UPDATE push SET cursor = ?, batch_end = ?, due = ?, failures = ?, failing_since = ?,
             abandoned = ? WHERE task = ? AND id = ?",
            &[
                integer(state.cursor),
                optional(state.batch_end),
                optional(state.due),
                integer(state.failures),
                optional(state.failing_since),
                integer(state.abandoned),
                text(&state.task),
                text(&state.id),
            ],
        )
    }
}
