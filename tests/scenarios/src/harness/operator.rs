//! An operator's calls.

use super::{Peer, World};
use serde_json::Value;

pub const OPERATOR_KEY: &str = "an-operators-key-of-32-characters";

pub struct Operator(pub Peer);

impl Operator {
    pub fn of(world: &World) -> Self {
        Self(world.anonymous("").header("Authorization", &format!("Bearer {OPERATOR_KEY}")))
    }

    pub async fn call(&self, method: &str, route: &str, body: &str) -> (u16, Value) {
        self.0.edge(method, &format!("operator/{route}"), body).await
    }

    /// Every page of the tasks that match.
    pub async fn list(&self, query: &str) -> Vec<Value> {
        self.0.every_page(&format!("operator/tasks?{query}"), "tasks").await
    }
}
