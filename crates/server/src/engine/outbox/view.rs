//! The view across callers: a row for each task, in a database that all objects share. Its table is
//! stored format.

use super::Receiver;
use crate::base::platform::Platform;
use crate::command::TaskPhase;
use crate::engine::Engine;
use crate::store::Change;
use futures::future::LocalBoxFuture;
use serde_json::{Value, json};
use std::time::Duration;

const SCHEMA: [&str; 4] = [
    "CREATE TABLE IF NOT EXISTS a2a_tasks (
        id TEXT PRIMARY KEY, agent TEXT NOT NULL, issuer TEXT NOT NULL, caller TEXT NOT NULL,
        tenant TEXT NOT NULL, shard INTEGER NOT NULL, context TEXT NOT NULL, state TEXT NOT NULL,
        phase TEXT NOT NULL, since INTEGER NOT NULL, wakes_at INTEGER
    ) WITHOUT ROWID",
    "CREATE INDEX IF NOT EXISTS a2a_tasks_by_time ON a2a_tasks (agent, since)",
    "CREATE INDEX IF NOT EXISTS a2a_tasks_by_phase ON a2a_tasks (agent, phase, since)",
    "CREATE INDEX IF NOT EXISTS a2a_tasks_by_caller ON a2a_tasks (agent, caller, since)",
];

// The one parameter is `[agent, issuer, caller, tenant, shard, rows, deleted]`.
const ERASE: &str = "DELETE FROM a2a_tasks WHERE agent = ?1 ->> 0 AND issuer = ?1 ->> 1
    AND caller = ?1 ->> 2 AND tenant = ?1 ->> 3 AND shard = ?1 ->> 4";
const PUT: &str = "INSERT OR REPLACE INTO a2a_tasks
    SELECT value ->> 0, ?1 ->> 0, ?1 ->> 1, ?1 ->> 2, ?1 ->> 3, ?1 ->> 4,
    value ->> 1, value ->> 2, value ->> 3, value ->> 4, value ->> 5 FROM json_each(?1, '$[5]')";
const DELETE: &str = "DELETE FROM a2a_tasks WHERE id IN (SELECT value FROM json_each(?1, '$[6]'))";

/// The name of the database's binding.
pub(crate) struct View(pub(crate) String);

/// Runs statements that share one parameter. The table is made when it is found missing, so that
/// an operator has nothing to set up.
pub(crate) async fn query(
    platform: &dyn Platform,
    binding: &str,
    statements: &[&str],
    parameter: &Value,
) -> Result<Vec<String>, String> {
    let parameter = parameter.to_string();
    let mut batch: Vec<_> = statements.iter().map(|sql| (*sql, Some(parameter.as_str()))).collect();
    match platform.query_view(binding, &batch).await {
        Err(cause) if cause.contains("no such table") => {
            batch.splice(..0, SCHEMA.map(|sql| (sql, None)));
            platform.query_view(binding, &batch).await
        }
        answer => answer,
    }
}

impl Receiver for View {
    /// The database takes its writes one after another, so each should carry many.
    fn pace(&self) -> (usize, Duration) {
        (500, Duration::from_secs(1))
    }

    fn take<'a>(
        &'a self,
        engine: &'a Engine,
        changes: &'a [(i64, Change)],
    ) -> LocalBoxFuture<'a, Result<(), String>> {
        let (mut seen, mut rows, mut deleted, mut erases) =
            (Vec::new(), Vec::new(), Vec::new(), false);
        // Rows written are billed, so only each task's last change is.
        for (_, change) in changes.iter().rev() {
            match change {
                Change::Task(head) if !seen.contains(&&head.id) => {
                    let phase = TaskPhase::of(head.state, head.wake_at);
                    rows.push(json!([
                        head.id,
                        head.context,
                        head.state,
                        phase,
                        head.changed / 1000,
                        head.wake_at
                    ]));
                    seen.push(&head.id);
                }
                Change::Deleted(task) => deleted.push(task),
                // Nothing is ever queued before it.
                Change::Erased => erases = true,
                Change::Task(_) | Change::Refill(_) => {}
            }
        }
        let needed = [(ERASE, erases), (PUT, true), (DELETE, !deleted.is_empty())];
        let statements: Vec<_> = needed.iter().filter(|it| it.1).map(|it| it.0).collect();
        let (key, caller) = (&engine.key, &engine.key.caller);
        let issuer = caller.issuer().unwrap_or_default();
        let parameter =
            json!([key.agent, issuer, caller.subject, key.tenant, key.shard, rows, deleted]);
        Box::pin(async move {
            query(&*engine.platform, &self.0, &statements, &parameter).await.map(drop)
        })
    }
}
