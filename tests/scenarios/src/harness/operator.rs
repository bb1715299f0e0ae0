//! An operator's calls.

use super::{Peer, World, json_body};
use serde_json::Value;

pub const OPERATOR_KEY: &str = "an-operators-key-of-32-characters";

pub struct Operator(pub Peer);

impl Operator {
    pub fn of(world: &World) -> Self {
        Self(world.anonymous("").header("Authorization", &format!("Bearer {OPERATOR_KEY}")))
    }

    pub async fn call(&self, method: &str, route: &str, body: &str) -> (u16, Value) {
        let response =
            self.0.fetch(self.0.raw(method, &format!("/a2a/edge/operator/{route}"), body)).await;
        (response.status, json_body(response).await)
    }

    /// Every page of the tasks that match.
    pub async fn list(&self, query: &str) -> Vec<Value> {
        let (mut tasks, mut token) = (Vec::new(), String::new());
        loop {
            let (status, page) =
                self.call("GET", &format!("tasks?{query}&pageToken={token}"), "").await;
            assert_eq!(status, 200, "{page}");
            tasks.extend(page["tasks"].as_array().unwrap().clone());
            token = page["nextPageToken"].as_str().unwrap().into();
            if token.is_empty() {
                return tasks;
            }
        }
    }
}
