//! What belongs to the conversation, and not to one task.

use super::Turn;
use crate::base::{Failure, Result};
use crate::command::conversation::check_title;
use crate::store::StateKey;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

const MOST_KEY_BYTES: usize = 256;

/// JSON that belongs to a conversation, and that no caller sees. See [`Turn::state`].
pub struct ContextState<'a>(&'a Turn);

impl Turn {
    /// The conversation's state. It has a [size limit](crate::Limits::state_bytes), and goes when
    /// the conversation goes. A rerun of the turn reads what its first run read, and does not write
    /// again. What a superseded task set is undone.
    pub fn state(&self) -> ContextState<'_> {
        ContextState(self)
    }

    /// Gives the conversation a title, of up to 200 characters. One that its caller has given stays.
    pub fn set_title(&self, title: &str) -> Result<()> {
        let json = Value::from(check_title(&format!("{:.200}", title.trim()))?).to_string();
        self.check_not_given_up()?;
        self.run.set_state(&self.section.next_path("title", ""), StateKey::AgentTitle, &json)
    }
}

impl ContextState<'_> {
    /// `None` for a key that is not set.
    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        Ok(serde_json::from_slice(&self.get_json(key)?)?)
    }

    /// A value that is `null` as JSON, such as `None`, unsets the key.
    pub fn set(&self, key: &str, value: impl Serialize) -> Result<()> {
        self.set_json(key, &serde_json::to_string(&value)?)
    }

    #[doc(hidden)]
    pub fn get_json(&self, key: &str) -> Result<Vec<u8>> {
        self.0.run.get_state(&self.path("get", key)?, StateKey::Value(key))
    }

    /// For JSON on one line.
    #[doc(hidden)]
    pub fn set_json(&self, key: &str, json: &str) -> Result<()> {
        self.0.run.set_state(&self.path("set", key)?, StateKey::Value(key), json)
    }

    fn path(&self, kind: &str, key: &str) -> Result<Vec<String>> {
        if key.len() > MOST_KEY_BYTES {
            return Err(Failure::new(format!(
                "a key of the state has at most {MOST_KEY_BYTES} bytes"
            ))
            .no_retry());
        }
        self.0.check_not_given_up().map(|()| self.0.section.next_path(kind, key))
    }
}
