//! What is still to be done for a task that has no run: a question to time out, or remote work to cancel.

use super::{Result, Store, Writer, integer, text};
use a2a_edge_core::Id;

#[derive(Clone)]
pub(crate) struct Errand {
    pub(crate) task: Id,
    /// The delegation to cancel. `None` for the deadline of the task's question.
    pub(crate) delegation: Option<Id>,
    pub(crate) due: i64,
    /// When it was first due.
    pub(crate) since: i64,
}

impl Errand {
    pub(crate) fn new(task: &Id, delegation: Option<&Id>, due: i64) -> Self {
        Self { task: task.clone(), delegation: delegation.cloned(), due, since: due }
    }
}

impl Store {
    /// The cancels, or else the deadlines, that have been due for longest.
    pub(crate) fn due_errands(&self, cancels: bool, now: i64, limit: usize) -> Result<Vec<Errand>> {
        let sql = "SELECT task, delegation, due, since FROM errands
                   WHERE due <= ? AND (delegation != '') = ? ORDER BY due LIMIT ?";
        self.select(sql, &[integer(now), integer(cancels), integer(limit)], |row| {
            let (task, delegation) = (row.id()?, row.id());
            Some(Errand { task, delegation, due: row.integer()?, since: row.integer()? })
        })
    }

    pub(crate) fn next_errand(&self, after: i64) -> Result<Option<i64>> {
        self.number("SELECT min(due) FROM errands WHERE due > ?", &[integer(after)])
    }
}

impl Writer<'_> {
    pub(crate) fn put_errand(
        &self,
        Errand { task, delegation, due, since }: &Errand,
    ) -> Result<()> {
        let delegation = delegation.as_deref().unwrap_or_default();
        self.execute(
            "INSERT OR REPLACE INTO errands (task, delegation, due, since) VALUES (?, ?, ?, ?)",
            &[text(task), text(delegation), integer(*due), integer(*since)],
        )
    }

    pub(crate) fn delete_errand(&self, task: &Id, delegation: Option<&Id>) -> Result<()> {
        let key = [text(task), text(delegation.map_or("", Id::as_str))];
        self.execute("DELETE FROM errands WHERE task = ? AND delegation = ?", &key)
    }
}
