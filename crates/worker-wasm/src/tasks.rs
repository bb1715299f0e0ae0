//! Tasks, approvals and authentication, for the application's own code.
//!
//! These fail with the JSON of `[code, message, status]`, as the client does.

use crate::caller::{CallerFacts, IdentityFacts};
use crate::{agent::Mounted, json};
use a2a_edge_core::wire::{Call, Operation};
use a2a_edge_core::{Error, ErrorKind};
use a2a_edge_worker::{OnWorker, StateChange, Tasks, approval, runtime, tasks, worker::Env};
use js_sys::Promise;
use js_sys::futures::{JsFuture, future_to_promise};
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

/// What is to be done, and whichever of these it needs.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Order {
    action: String,
    /// A task's id, or an approval handle.
    id: String,
    name: String,
    event: Option<String>,
    data: Value,
}

/// Carries out an `Order`, and promises the JSON of its result if it has one.
#[wasm_bindgen(js_name = actOnTasks)]
pub fn act_on_tasks(env: Env, owner: String, order: String) -> Promise {
    future_to_promise(async move { act(&env, &owner, &order).await.map_err(throw) })
}

/// A stream of the owner's export.
#[wasm_bindgen(js_name = exportTasks)]
pub fn export_tasks(env: Env, owner: &str) -> Result<JsValue, JsValue> {
    let tasks = read(owner).and_then(|owner| tasks_of(&env, owner)).map_err(throw)?;
    Ok(runtime::readable(Box::pin(tasks.export())))
}

/// Promises the JSON of an identity, or a response that refuses the request.
#[wasm_bindgen]
pub fn identify(env: Env, agent: String, request: web_sys::Request) -> Promise {
    future_to_promise(async move {
        let identity = runtime::identify(&env, &agent, &request).await;
        Ok(identity.map_or_else(Into::into, |identity| json::write(&IdentityFacts::of(&identity))))
    })
}

/// The JSON of `[caller, tenant, taskId]`.
#[wasm_bindgen(js_name = openApproval)]
pub fn open_approval(env: Env, agent: &str, handle: &str) -> Result<JsValue, JsValue> {
    let approval = approval(&env, agent, handle).map_err(throw)?;
    Ok(json::write(&(CallerFacts::of(approval.caller()), approval.tenant(), approval.task_id())))
}

pub(crate) fn state_hook(
    mounted: Mounted,
) -> impl AsyncFn(StateChange) -> a2a_edge_worker::Result<()> {
    async move |change| {
        let StateChange { id, task_id, context_id, caller, tenant, state, at, .. } = &change;
        let facts =
            json::write(&(id, task_id, context_id, CallerFacts::of(caller), tenant, state, at));
        JsFuture::from(mounted.on_state_change(facts, change.env()?))
            .await
            .map(drop)
            .map_err(json::catch)
    }
}

fn read<T: serde::de::DeserializeOwned>(json: &str) -> Result<T, Error> {
    json::read("", json).map_err(|problem| Error::invalid_params("tasks", &problem.to_string()))
}

fn tasks_of(env: &Env, Owner { agent, caller, tenant }: Owner) -> Result<Tasks, Error> {
    tasks(env, &agent, caller.into()).map(|tasks| tasks.tenant(tenant.unwrap_or_default()))
}

async fn act(env: &Env, owner: &str, order: &str) -> Result<JsValue, Error> {
    let (owner, Order { action, id, name, event, data }): (Owner, _) = (read(owner)?, read(order)?);
    let agent = owner.agent.clone();
    let tasks = tasks_of(env, owner)?;
    let done = |result: Result<(), Error>| result.map(|()| JsValue::UNDEFINED);
    let answer = match (action.as_str(), Operation::from_name(&action), event) {
        ("approve", ..) => return done(approval(env, &agent, &id)?.resume(data).await),
        ("resume", ..) => return done(tasks.resume(&id, data).await),
        ("sendEvent", _, None) => return done(tasks.send_event(&id, &name, data).await),
        ("sendEvent", _, Some(event)) => {
            return done(tasks.send_event_once(&id, &name, data, &event).await);
        }
        ("delete", ..) => return done(tasks.delete(&id).await),
        ("deleteAll", ..) => return done(tasks.delete_all().await),
        (_, Some(operation), _) => {
            tasks.call(&Call::from_json(operation, data.to_string().as_bytes())?).await?
        }
        _ => tasks.internals_json(&id).await?,
    };
    let json = answer.body.read(usize::MAX).await.ok().flatten();
    let broken = || Error::new(ErrorKind::Unavailable, "The agent's storage broke off; try again");
    Ok(json::text(&json.ok_or_else(broken)?))
}

fn throw(error: Error) -> JsValue {
    json::write(&(error.kind().reason(), error.message(), error.kind().http_status()))
}
