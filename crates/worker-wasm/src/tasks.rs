//! Tasks and approvals, for the application's own code.
//!
//! These fail with the JSON of `[code, message, status]`, as the client does.

use crate::{caller::CallerFacts, json};
use a2a_edge_core::Error;
use a2a_edge_worker::{approval, tasks, worker::Env};
use js_sys::{Promise, futures::future_to_promise};
use serde::Deserialize;
use serde_json::Value;
use wasm_bindgen::prelude::*;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Owner {
    agent: String,
    caller: CallerFacts,
    tenant: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Order {
    Resume(Owner, String, Value),
    Delete(Owner, String),
    DeleteAll(Owner),
    /// The agent's id and a handle.
    Approve(String, String, Value),
}

/// Carries out an `Order`.
#[wasm_bindgen(js_name = actOnTasks)]
pub fn act_on_tasks(env: Env, order: String) -> Promise {
    future_to_promise(
        async move { act(&env, &order).await.map(|()| JsValue::UNDEFINED).map_err(throw) },
    )
}

/// The JSON of `[caller, tenant, taskId]`.
#[wasm_bindgen(js_name = openApproval)]
pub fn open_approval(env: Env, agent: &str, handle: &str) -> Result<JsValue, JsValue> {
    let approval = approval(&env, agent, handle).map_err(throw)?;
    Ok(json::write(&(CallerFacts::of(approval.caller()), approval.tenant(), approval.task_id())))
}

async fn act(env: &Env, order: &str) -> Result<(), Error> {
    let order = json::read("", order);
    let of = |Owner { agent, caller, tenant }| {
        tasks(env, &agent, caller.into()).map(|tasks| tasks.tenant(tenant.unwrap_or_default()))
    };
    match order.map_err(|problem| Error::invalid_params("tasks", &problem.to_string()))? {
        Order::Resume(owner, id, data) => of(owner)?.resume(&id, data).await,
        Order::Delete(owner, id) => of(owner)?.delete(&id).await,
        Order::DeleteAll(owner) => of(owner)?.delete_all().await,
        Order::Approve(agent, handle, data) => approval(env, &agent, &handle)?.resume(data).await,
    }
}

fn throw(error: Error) -> JsValue {
    json::write(&(error.kind().reason(), error.message(), error.kind().http_status()))
}
