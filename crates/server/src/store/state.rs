//! A conversation's state and titles. Each task's last value for a key is kept, so that what a
//! superseded task set can be undone.

use super::{Result, Row, Store, Writer, text};
use a2a_edge_core::Id;

/// Whether the row `state` has been overwritten.
const IS_OLD: &str = "EXISTS (SELECT 1 FROM state AS later WHERE later.scope = state.scope AND later.key = state.key AND later.at > state.at)";

#[derive(Clone, Copy)]
pub(crate) enum StateKey<'a> {
    Value(&'a str),
    AgentTitle,
    CallerTitle,
}

impl StateKey<'_> {
    /// This is stored format.
    pub(crate) fn stored(self) -> String {
        match self {
            Self::Value(key) => format!("state {key}"),
            Self::AgentTitle => "agent title".into(),
            Self::CallerTitle => "caller title".into(),
        }
    }
}

impl Store {
    /// As JSON.
    pub(crate) fn state(&self, scope: &Id, key: StateKey) -> Result<Option<String>> {
        let sql = "SELECT value FROM state WHERE scope = ? AND key = ? ORDER BY at DESC LIMIT 1";
        Ok(self.select(sql, &[text(scope), text(&key.stored())], Row::text)?.pop())
    }

    /// The size of all keys and values, apart from this key's.
    pub(crate) fn state_bytes_besides(&self, scope: &Id, key: StateKey) -> Result<usize> {
        // With `max`, SQLite takes the other columns from the row that has it.
        let sql = "SELECT sum(bytes) FROM (SELECT max(at), iif(value = 'null', 0, length(CAST(key || value AS BLOB))) AS bytes
                   FROM state WHERE scope = ? AND key != ? GROUP BY key)";
        Ok(self.number(sql, &[text(scope), text(&key.stored())])?.unwrap_or(0) as usize)
    }

    /// For going through every row: a place, and the row as JSON.
    pub(crate) fn state_after(&self, place: &str) -> Result<Option<(String, String)>> {
        let sql = "SELECT json_array(scope, key, task), json_object('contextId', scope, 'taskId', nullif(task, ''), 'key', key, 'value', json(value))
                   FROM state WHERE (scope, key, task) > (?1 ->> 0, ?1 ->> 1, ?1 ->> 2) ORDER BY scope, key, task LIMIT 1";
        let place = if place.is_empty() { r#"["","",""]"# } else { place };
        Ok(self.select(sql, &[text(place)], |row| Some((row.text()?, row.text()?)))?.pop())
    }
}

impl Writer<'_> {
    /// `task` is empty for what the caller sets.
    pub(crate) fn put_state(
        &self,
        scope: &Id,
        key: StateKey,
        task: &str,
        json: &str,
    ) -> Result<()> {
        self.execute(
            "INSERT OR REPLACE INTO state (scope, key, task, at, value)
             VALUES (?1, ?2, ?3, (SELECT ifnull(max(at), 0) + 1 FROM state WHERE scope = ?1 AND key = ?2), ?4)",
            &[text(scope), text(&key.stored()), text(task), text(json)],
        )
    }

    pub(super) fn delete_overwritten_state(&self, scope: &Id, task: &Id) -> Result<()> {
        self.execute(
            &format!("DELETE FROM state WHERE scope = ? AND task = ? AND {IS_OLD}"),
            &[text(scope), text(task)],
        )
    }
}
