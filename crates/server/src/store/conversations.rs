//! Conversations. An entry of one is a task or a direct reply.
//!
//! The table `conversations` is only an index. It catches up when it is read, so that a send writes
//! no row for it.

use super::tasks::ANY_STATE;
use super::{Result, Row, Store, Writer, integer, text};
use crate::command::listing::Position;
use a2a_edge_core::{Id, TaskState};

/// A direct reply's id is the name of its log, and it counts as COMPLETED.
const ENTRIES: &str = "(SELECT id, context, title, ifnull(created, changed) AS created, changed, state, superseded FROM tasks
    UNION ALL SELECT 'd1-' || created, context, title, created, created, 3, superseded FROM replies)";
const SUMMARY: &str = "SELECT context, first, created, changed, state, ifnull((SELECT value ->> '$' FROM state
    WHERE scope = context AND key IN ('caller title', 'agent title') ORDER BY key DESC, at DESC LIMIT 1), title) FROM conversations";
/// A restarted object's clock can be behind by this much, in the unit of a change.
const CLOCK_SLACK: i64 = 10_000_000;

#[derive(Clone)]
pub(crate) struct ConversationEntry {
    pub(crate) id: Id,
    pub(crate) context: Id,
    pub(crate) created: i64,
    pub(crate) state: TaskState,
}

pub(crate) struct Summary {
    pub(crate) context: Id,
    /// The entry that began it.
    pub(crate) first: Id,
    pub(crate) created: i64,
    pub(crate) changed: i64,
    pub(crate) state: TaskState,
    /// Unset if that entry is of format 1, and has not been read for it yet.
    pub(crate) title: Option<String>,
}

impl ConversationEntry {
    pub(crate) fn of_reply(context: &Id, created: i64) -> Self {
        Self {
            id: Id::joined("d1", created),
            context: context.clone(),
            created,
            state: TaskState::Completed,
        }
    }

    pub(crate) fn is_reply(&self) -> bool {
        self.id.starts_with("d1-")
    }
}

fn entry(row: &mut Row) -> Option<ConversationEntry> {
    let (id, context, created) = (row.id()?, row.id()?, row.integer()?);
    Some(ConversationEntry { id, context, created, state: TaskState::from_number(row.count()?)? })
}

fn summary(row: &mut Row) -> Option<Summary> {
    let (context, first, created, changed) = (row.id()?, row.id()?, row.integer()?, row.integer()?);
    Some(Summary {
        context,
        first,
        created,
        changed,
        state: TaskState::from_number(row.count()?)?,
        title: row.text(),
    })
}

impl Store {
    /// Those that began before this time, from the one that began last.
    pub(crate) fn entries(
        &self,
        context: &Id,
        before: Option<i64>,
        limit: usize,
        with_superseded: bool,
    ) -> Result<Vec<ConversationEntry>> {
        let sql = format!(
            "SELECT id, context, created, state FROM {ENTRIES}
             WHERE context = ? AND created < ? AND (superseded IS NULL OR ?) ORDER BY created DESC LIMIT ?"
        );
        let params = [
            text(context),
            integer(before.unwrap_or(1 << 53)),
            integer(with_superseded),
            integer(limit.min(1 << 30)),
        ];
        self.select(&sql, &params, entry)
    }

    /// The direct replies that were made after this time, oldest first.
    pub(crate) fn replies(&self, after: i64, limit: usize) -> Result<Vec<ConversationEntry>> {
        let sql = "SELECT 'd1-' || created, context, created, 3 FROM replies WHERE created > ? ORDER BY created LIMIT ?";
        self.select(sql, &[integer(after), integer(limit)], entry)
    }

    pub(crate) fn last_reply(&self) -> Result<i64> {
        Ok(self.number("SELECT max(created) FROM replies", &[])?.unwrap_or(0))
    }

    /// If the index is behind: the time after which there are changes that it may lack.
    pub(crate) fn unlisted_since(&self) -> Result<Option<i64>> {
        let sql = format!(
            "SELECT since FROM (SELECT ifnull(listed, 0) AS since FROM a2a_object)
             WHERE EXISTS (SELECT 1 FROM tasks WHERE {ANY_STATE} AND changed > since)
             OR EXISTS (SELECT 1 FROM replies WHERE created > since)"
        );
        self.number(&sql, &[])
    }

    pub(crate) fn summaries(&self, after: Option<&Position>, limit: usize) -> Result<Vec<Summary>> {
        let sql = format!(
            "{SUMMARY} WHERE (changed, context) < (?, ?) ORDER BY changed DESC, context DESC LIMIT ?"
        );
        let (changed, context) =
            after.map_or((1 << 53, ""), |Position(changed, context)| (*changed, context));
        self.select(&sql, &[integer(changed), text(context), integer(limit)], summary)
    }

    pub(crate) fn summary(&self, context: &Id) -> Result<Option<Summary>> {
        Ok(self.select(&format!("{SUMMARY} WHERE context = ?"), &[text(context)], summary)?.pop())
    }
}

impl Writer<'_> {
    pub(crate) fn put_reply(&self, reply: &ConversationEntry, title: &str) -> Result<()> {
        let sql = "INSERT INTO replies (created, context, title) VALUES (?, ?, ?)";
        self.execute(sql, &[integer(reply.created), text(&reply.context), text(title)])
    }

    pub(crate) fn catch_up(&self, since: i64, now: i64) -> Result<()> {
        self.index(&format!("{ANY_STATE} AND changed > ?"), integer(since))?;
        self.execute("UPDATE a2a_object SET listed = ?", &[integer(now * 1000 - CLOCK_SLACK)])
    }

    /// For a conversation that has lost an entry.
    pub(crate) fn index_anew(&self, context: &Id) -> Result<()> {
        self.execute("DELETE FROM conversations WHERE context = ?", &[text(context)])?;
        self.index("context = ?", text(context))
    }

    fn index(&self, condition: &str, value: super::Sql) -> Result<()> {
        let sql = format!(
            "INSERT INTO conversations (context, first, title, created, changed, state)
             SELECT context, id, title, created, changed, state FROM {ENTRIES} WHERE {condition} AND superseded IS NULL
             ON CONFLICT DO UPDATE SET first = iif(excluded.created < created, excluded.first, first),
             title = iif(excluded.created < created, excluded.title, title), created = min(created, excluded.created),
             state = iif(excluded.changed > changed, excluded.state, state), changed = max(changed, excluded.changed)
             WHERE excluded.changed > changed OR excluded.created < created"
        );
        self.execute(&sql, &[value])
    }

    pub(crate) fn set_default_title(&self, context: &Id, title: &str) -> Result<()> {
        self.execute(
            "UPDATE conversations SET title = ? WHERE context = ?",
            &[text(title), text(context)],
        )
    }

    /// What it set in the conversation's state is undone.
    pub(crate) fn supersede(&self, entry: &ConversationEntry) -> Result<()> {
        if entry.is_reply() {
            return self.execute(
                "UPDATE replies SET superseded = 1 WHERE created = ?",
                &[integer(entry.created)],
            );
        }
        self.execute("UPDATE tasks SET superseded = 1 WHERE id = ?", &[text(&entry.id)])?;
        self.execute(
            "DELETE FROM state WHERE scope = ? AND task = ?",
            &[text(&entry.context), text(&entry.id)],
        )
    }

    /// With all that only it kept. Its receipts hold no content, and expire by themselves.
    pub(crate) fn delete_entry(
        &self,
        ConversationEntry { id, context, created, .. }: &ConversationEntry,
    ) -> Result<()> {
        for sql in [
            "DELETE FROM tasks WHERE id = ?",
            "DELETE FROM push WHERE task = ?",
            "DELETE FROM errands WHERE task = ?",
            "DELETE FROM log WHERE task = ?",
            "DELETE FROM state WHERE scope = ?",
        ] {
            self.execute(sql, &[text(id)])?;
        }
        self.execute(
            "DELETE FROM replies WHERE created = ? AND 'd1-' || created = ?",
            &[integer(*created), text(id)],
        )?;
        self.release_files(id)?;
        self.delete_overwritten_state(context, id)?;
        let is_over = format!("NOT EXISTS (SELECT 1 FROM {ENTRIES} WHERE context = ?1)");
        self.execute(
            &format!("DELETE FROM state WHERE scope = ?1 AND {is_over}"),
            &[text(context)],
        )?;
        self.execute(
            &format!("DELETE FROM conversations WHERE context = ?1 AND {is_over}"),
            &[text(context)],
        )
    }
}
