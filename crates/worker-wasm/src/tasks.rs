//! Callers, and their tasks as the application's own code reaches them.

use crate::json;
use a2a_edge_core::Error;
use a2a_edge_worker::{Caller, worker::Env};
use js_sys::{Promise, futures::future_to_promise};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use wasm_bindgen::prelude::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct CallerFacts {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
}

impl CallerFacts {
    pub(crate) fn of(caller: &Caller) -> Self {
        Self { name: caller.name().map(Into::into) }
    }
}

impl From<CallerFacts> for Caller {
    fn from(facts: CallerFacts) -> Self {
        facts.name.map_or_else(Self::anonymous, Self::named)
    }
}

#[derive(Deserialize)]
struct Order {
    agent: String,
    caller: CallerFacts,
    action: Action,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Action {
    Resume(String, Value),
    Delete(String),
    DeleteAll,
}

/// Carries out an `Order`. It fails with the JSON of `[code, message, status]`, as the client does.
#[wasm_bindgen(js_name = actOnTasks)]
pub fn act_on_tasks(env: Env, order: String) -> Promise {
    future_to_promise(async move {
        act(&env, &order).await.map(|()| JsValue::UNDEFINED).map_err(|error| {
            json::write(&(error.kind().reason(), error.message(), error.kind().http_status()))
        })
    })
}

async fn act(env: &Env, order: &str) -> Result<(), Error> {
    let Order { agent, caller, action } = json::read("", order)
        .map_err(|problem| Error::invalid_params("tasks", &problem.to_string()))?;
    let tasks = a2a_edge_worker::tasks(env, &agent, caller.into())?;
    match action {
        Action::Resume(id, data) => tasks.resume(&id, data).await,
        Action::Delete(id) => tasks.delete(&id).await,
        Action::DeleteAll => tasks.delete_all().await,
    }
}
