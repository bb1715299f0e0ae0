//! A run's reads and writes of its conversation's state. Each is stored like a step, so that a rerun
//! reads the same and writes nothing.

use super::Run;
use crate::base::{Failure, Result};
use crate::log::Record;
use crate::store::StateKey;

/// A row holds 2 MB.
const MOST_BYTES: usize = 1 << 20;

impl Run {
    /// As JSON, which is `null` for a key that is not set.
    pub(crate) fn get_state(&self, path: &[String], key: StateKey) -> Result<Vec<u8>> {
        let mut step = self.begin_step(path)?;
        if let Some(stored) = step.replay_at_once()? {
            return Ok(stored.json);
        }
        let (task, engine) = (&self.task, &self.task.engine);
        let scope = engine.settings.scope(&engine.key.caller, task.ids());
        let json =
            self.or_stop(engine.store.state(scope, key))?.unwrap_or("null".into()).into_bytes();
        step.stage_result(Record::State(path.into()), &json).map(|()| json)
    }

    pub(crate) fn set_state(&self, path: &[String], key: StateKey, json: &str) -> Result<()> {
        let mut step = self.begin_step(path)?;
        if step.replay_at_once()?.is_some() {
            return Ok(());
        }
        let (task, engine) = (&self.task, &self.task.engine);
        let (scope, limits) =
            (engine.settings.scope(&engine.key.caller, task.ids()), &engine.settings.limits);
        crate::engine::Output::check_depth(json.as_bytes(), limits)?;
        let (others, limit) = (
            self.or_stop(engine.store.state_bytes_besides(scope, key))?,
            limits.state_bytes.min(MOST_BYTES),
        );
        let is_title = !matches!(key, StateKey::Value(_));
        if !is_title && json != "null" && others + key.stored().len() + json.len() > limit {
            return Err(Failure::new(format!(
                "the conversation's state would pass its limit of {limit} bytes"
            ))
            .no_retry());
        }
        step.stage_result(Record::State(path.into()), b"")?;
        self.commit(|writer| writer.put_state(scope, key, &task.id, json))?;
        if is_title {
            engine.platform.tell_watchers(Some(&task.context), "{}", false);
        }
        Ok(())
    }
}
