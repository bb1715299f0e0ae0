//! The outbox: a queue for each sink, of the changes that it has not taken yet.

use super::tasks::head;
use super::{Head, Result, Row, Sql, Store, Writer, integer, optional, text};
use a2a_edge_core::Id;

/// The numbers are stored format.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sink {
    View = 0,
    Hook = 1,
}

pub(crate) enum Change {
    /// A task came to stand like this. `changed` says when.
    Task(Head),
    Deleted(Id),
    /// The sink is to forget all of this object's tasks.
    Erased,
    /// The sink is to be given the tasks whose ids come after this one, or all.
    Refill(Option<Id>),
}

fn change(row: &mut Row) -> Option<Change> {
    Some(match row.integer()? {
        0 => Change::Task(head(row)?),
        1 => Change::Deleted(row.id()?),
        2 => Change::Erased,
        _ => Change::Refill(row.id()),
    })
}

impl Store {
    /// The oldest, each with its number: about the time that it was made, in microseconds.
    pub(crate) fn changes(&self, sink: Sink, limit: usize) -> Result<Vec<(i64, Change)>> {
        let sql = "SELECT number, kind, task, context, state, at, wake_at FROM changes
                   WHERE sink = ? ORDER BY number LIMIT ?";
        let params = [integer(sink as i64), integer(limit)];
        self.select(sql, &params, |row| Some((row.integer()?, change(row)?)))
    }

    /// The binding of the view that has been given every task.
    pub(crate) fn view(&self) -> Result<Option<String>> {
        Ok(self.select("SELECT view FROM a2a_object", &[], |row| Some(row.text()))?.pop().flatten())
    }
}

impl Writer<'_> {
    /// Its number is `least`, or more if the queue has reached that.
    pub(crate) fn push_change(&self, sink: Sink, least: i64, change: &Change) -> Result<()> {
        let (kind, task, head) = match change {
            Change::Task(head) => (0, Some(&head.id), Some(head)),
            Change::Deleted(task) => (1, Some(task), None),
            Change::Erased => (2, None, None),
            Change::Refill(after) => (3, after.as_ref(), None),
        };
        self.execute(
            "INSERT INTO changes (sink, number, kind, task, context, state, at, wake_at) VALUES
             (?1, max(?2, (SELECT ifnull(max(number), 0) + 1 FROM changes WHERE sink = ?1)), ?3, ?4, ?5, ?6, ?7, ?8)",
            &[
                integer(sink as i64),
                integer(least),
                integer(kind),
                task.map_or(Sql::Null, |task| text(task)),
                head.map_or(Sql::Null, |head| text(&head.context)),
                optional(head.map(|head| head.state as i64)),
                optional(head.map(|head| head.changed)),
                optional(head.and_then(|head| head.wake_at)),
            ],
        )
    }

    /// Those up to this number, or all.
    pub(crate) fn delete_changes(&self, sink: Sink, up_to: Option<i64>) -> Result<()> {
        let sql = "DELETE FROM changes WHERE sink = ? AND number <= ?";
        self.execute(sql, &[integer(sink as i64), integer(up_to.unwrap_or(1 << 53))])
    }

    pub(crate) fn set_view(&self, binding: Option<&str>) -> Result<()> {
        self.execute("UPDATE a2a_object SET view = ?", &[binding.map_or(Sql::Null, text)])
    }
}
