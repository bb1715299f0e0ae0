//! Head rows: one small row for each task, which changes only with its status.

use super::{Result, Row, Store, Writer, integer, optional, text};
use crate::command::listing::Position;
use a2a_edge_core::{Id, TaskState};

const HEAD: &str = "SELECT id, context, state, changed, wake_at FROM tasks";
/// It lets the index by state and change serve where no one state is wanted.
pub(super) const ANY_STATE: &str = "state IN (1, 2, 3, 4, 5, 6, 7, 8)";
/// A log this short comes with its head row, which spares a small task's reader two queries.
const SHORT_LOG_BYTES: usize = 2 << 10;
/// SUBMITTED and WORKING.
const ACTIVE: &str = "state IN (1, 2)";
/// A task is kept until its webhooks have been told how it ended, and its errands are done.
const MAY_EXPIRE: &str = "state IN (3, 4, 5, 6, 7, 8)
    AND NOT EXISTS (SELECT 1 FROM push WHERE push.task = tasks.id AND due IS NOT NULL)
    AND NOT EXISTS (SELECT 1 FROM errands WHERE errands.task = tasks.id)";

#[derive(Clone)]
pub(crate) struct Head {
    pub(crate) id: Id,
    pub(crate) context: Id,
    pub(crate) state: TaskState,
    /// The status's time in milliseconds, times 1,000, plus a count that orders those within one.
    pub(crate) changed: i64,
    /// When an active task with no run starts one: at the end of a durable sleep or, if that time
    /// has passed, as soon as there is room.
    pub(crate) wake_at: Option<i64>,
}

/// A task that is about to be read out.
pub(crate) struct Opened {
    pub(crate) head: Head,
    /// The length of its log.
    pub(crate) end: usize,
    /// That log if it is short, and else nothing.
    pub(crate) log: Vec<u8>,
}

#[derive(Default)]
pub(crate) struct Filter<'a> {
    pub(crate) context: Option<&'a Id>,
    pub(crate) state: Option<TaskState>,
    pub(crate) changed_since: Option<i64>,
}

pub(super) fn head(row: &mut Row) -> Option<Head> {
    Some(Head {
        id: row.id()?,
        context: row.id()?,
        state: TaskState::from_number(row.count()?)?,
        changed: row.integer()?,
        wake_at: row.integer(),
    })
}

impl From<Head> for super::ConversationEntry {
    /// Good for deleting it, which needs no time of a task's.
    fn from(Head { id, context, state, .. }: Head) -> Self {
        Self { id, context, created: 0, state }
    }
}

impl<'a> Filter<'a> {
    fn clause(&self) -> (String, Vec<super::Sql<'a>>) {
        let conditions = [
            ("context = ?", self.context.map(|context| text(context))),
            // The plus keeps SQLite to the index by context.
            (
                if self.context.is_some() { "+state = ?" } else { "state = ?" },
                self.state.map(|state| integer(state as i64)),
            ),
            ("changed >= ?", self.changed_since.map(integer)),
        ];
        let given = conditions.into_iter().filter_map(|(sql, value)| Some((sql, value?)));
        let (mut sql, params): (Vec<_>, _) = given.unzip();
        sql.extend((self.context.is_none() && self.state.is_none()).then_some(ANY_STATE));
        (sql.join(" AND "), params)
    }
}

impl Store {
    pub(crate) fn head(&self, id: &Id) -> Result<Option<Head>> {
        Ok(self.select(&format!("{HEAD} WHERE id = ?"), &[text(id)], head)?.pop())
    }

    pub(crate) fn page(
        &self,
        filter: &Filter,
        after: Option<&Position>,
        limit: usize,
    ) -> Result<Vec<Opened>> {
        let (mut clause, mut params) = filter.clause();
        if let Some(Position(changed, id)) = after {
            clause.push_str(" AND (changed, id) < (?, ?)");
            params.extend([integer(*changed), text(id)]);
        }
        let limit = limit.min(i32::MAX as usize);
        let sql = format!("{HEAD} WHERE {clause} ORDER BY changed DESC, id DESC LIMIT {limit}");
        self.open_all(&sql, &params)
    }

    pub(crate) fn open_task(&self, id: &Id) -> Result<Option<Opened>> {
        Ok(self.open_all(&format!("{HEAD} WHERE id = ?"), &[text(id)])?.pop())
    }

    fn open_all(&self, heads: &str, params: &[super::Sql]) -> Result<Vec<Opened>> {
        let sql = format!(
            "SELECT *, (SELECT iif(start + length(bytes) > {SHORT_LOG_BYTES}, start + length(bytes),
                (SELECT group_concat(bytes, '') FROM (SELECT bytes FROM log WHERE task = id ORDER BY start)))
                FROM log WHERE task = id ORDER BY start DESC LIMIT 1) FROM ({heads})"
        );
        self.select(&sql, params, |row| {
            let (head, (end, log)) = (
                head(row)?,
                match row.0.next()? {
                    super::Sql::Text(log) => (log.len(), log.into_owned().into_bytes()),
                    super::Sql::Integer(end) => (end as usize, Vec::new()),
                    _ => return None,
                },
            );
            Some(Opened { head, end, log })
        })
    }

    /// A conversation's tasks, from the one that began last, without the superseded. For a task of format 1, the time of a
    /// change stands in for that of its start.
    pub(crate) fn newest_in(&self, context: &Id, limit: usize) -> Result<Vec<Head>> {
        let sql = format!(
            "{HEAD} WHERE context = ? AND superseded IS NULL ORDER BY ifnull(created, changed) DESC LIMIT ?"
        );
        self.select(&sql, &[text(context), integer(limit.min(i32::MAX as usize))], head)
    }

    /// For going through every task, in an order that no change disturbs.
    pub(crate) fn heads_after(&self, id: Option<&Id>, limit: usize) -> Result<Vec<Head>> {
        let sql = format!("{HEAD} WHERE id > ? ORDER BY id LIMIT ?");
        self.select(&sql, &[text(id.map_or("", Id::as_str)), integer(limit)], head)
    }

    pub(crate) fn count(&self, filter: &Filter) -> Result<i64> {
        let (clause, params) = filter.clause();
        let matching = |clause: &str| {
            self.number(&format!("SELECT count(*) FROM tasks WHERE {clause}"), &params)
        };
        if filter.context.is_some() || filter.changed_since.is_some() {
            return Ok(matching(&clause)?.unwrap_or(0));
        }
        let at_rest =
            self.number(&format!("SELECT sum(count) FROM tallies WHERE {clause}"), &params)?;
        let may_run = filter.state.is_none_or(TaskState::is_active);
        let running = if may_run { matching(&format!("{ACTIVE} AND {clause}"))? } else { None };
        Ok(at_rest.unwrap_or(0) + running.unwrap_or(0))
    }

    /// The tasks that should be running now: first those that were, then by how long they have waited.
    pub(crate) fn due_to_run(&self, now: i64, limit: usize) -> Result<Vec<Id>> {
        let sql = format!(
            "SELECT id FROM tasks WHERE {ACTIVE} AND ifnull(wake_at, 0) <= ?
             ORDER BY wake_at, changed LIMIT {limit}"
        );
        self.select(&sql, &[integer(now)], Row::id)
    }

    /// What was known of the task when it last paused or slept. It spares reading the log up to there.
    pub(crate) fn checkpoint<T: serde::de::DeserializeOwned>(&self, id: &Id) -> Result<Option<T>> {
        let sql = "SELECT checkpoint FROM tasks WHERE id = ?";
        Ok(self.select(sql, &[text(id)], |row| Some(row.json()))?.pop().flatten())
    }

    pub(crate) fn next_wake(&self, now: i64) -> Result<Option<i64>> {
        let sql = format!("SELECT min(wake_at) FROM tasks WHERE {ACTIVE} AND wake_at > ?");
        self.number(&sql, &[integer(now)])
    }

    /// The tasks that are first in line to expire, oldest first.
    pub(crate) fn oldest_at_rest(&self, limit: usize) -> Result<Vec<Head>> {
        self.select(&format!("{HEAD} WHERE {MAY_EXPIRE} ORDER BY changed LIMIT {limit}"), &[], head)
    }

    /// Whether nothing is left that anyone could ask for.
    pub(crate) fn is_empty(&self) -> Result<bool> {
        let sql =
            "SELECT 1 FROM log UNION ALL SELECT 1 FROM rate_limits UNION ALL SELECT 1 FROM changes UNION ALL SELECT 1 FROM files
                   UNION ALL SELECT 1 FROM receipts WHERE task IS NULL LIMIT 1";
        Ok(self.number(sql, &[])?.is_none())
    }
}

impl Writer<'_> {
    /// With no `checkpoint`, the earlier one is kept. Only the first `title` is.
    pub(crate) fn put_head(
        &self,
        head: &Head,
        checkpoint: Option<&str>,
        title: Option<&str>,
    ) -> Result<()> {
        let Head { id, context, state, changed, wake_at } = head;
        self.execute(
            "INSERT INTO tasks (id, context, state, changed, wake_at, checkpoint, created, title)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?4, ?7) ON CONFLICT (id) DO UPDATE
             SET state = ?3, changed = ?4, wake_at = ?5, checkpoint = ifnull(?6, checkpoint),
             created = ifnull(created, changed)",
            &[
                text(id),
                text(context),
                integer(*state as i64),
                integer(*changed),
                optional(*wake_at),
                checkpoint.map_or(super::Sql::Null, text),
                title.map_or(super::Sql::Null, text),
            ],
        )
    }
}
