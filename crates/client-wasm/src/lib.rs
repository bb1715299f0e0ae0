//! The WebAssembly boundary behind the npm package. It converts, and decides nothing.
//!
//! Protocol values cross as JSON text, since one `JSON.parse` is far cheaper than a call per field.
#![cfg(target_arch = "wasm32")]

mod closing;
mod connection;
mod hooks;
mod host;
mod options;
mod patch;
mod pending;

use a2a_edge_client::fetch::{FetchTransport, read_headers};
use a2a_edge_client::{Error, Transport, webhook};
use a2a_edge_core::wire::form::{Owned, Tree};
use a2a_edge_core::wire::{DELIVERY_ID_HEADER, Event, Host, Node, Operation, TreeCall, text};
use a2a_edge_core::{ErrorKind, Id, TaskState};
use host::JavaScript;
use std::slice::from_ref;
use wasm_bindgen::prelude::*;

/// Smaller and faster than the standard allocator.
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

/// A new UUID. `crypto.randomUUID` is missing on pages that are not secure contexts.
#[wasm_bindgen(js_name = newId)]
pub fn new_id() -> String {
    Id::uuid(FetchTransport::new().random()).as_str().into()
}

/// The JSON of `[activeStates, pausedStates]`. The package's build writes these into a module, for
/// the code that runs before this binary has loaded.
#[wasm_bindgen(js_name = stateGroups)]
pub fn state_groups() -> JsValue {
    let group = |test: fn(TaskState) -> bool| {
        let states = TaskState::ALL.iter().filter(|state| test(**state));
        Node::List(states.map(|state| Node::text(state.to_string())).collect())
    };
    to_js(vec![group(TaskState::is_active), group(TaskState::is_paused)])
}

/// Checks and reads a push notification. `headers` is a `Headers`.
/// Gives the JSON of `[[event, deliveryId], closing]`.
#[wasm_bindgen(js_name = receiveNotification)]
pub fn receive_notification(
    config: &str,
    headers: JsValue,
    body: &[u8],
) -> Result<String, JsValue> {
    let headers = read_headers(headers.unchecked_ref());
    let call = read_call(Operation::CreateTaskPushNotificationConfig.name(), config)?;
    let config = Owned::<Tree, _>(call.into_params());
    let event =
        webhook::receive_as(&JavaScript, config.view(), &headers, body).map_err(|refusal| {
            let status = refusal.kind().http_status();
            describe(&Error::Input(refusal), Some(status))
        })?;
    let mut json = String::from("[");
    event.write(&JavaScript, &mut json);
    json.push(',');
    write(&text_or_null(headers.get(DELIVERY_ID_HEADER)), &mut json);
    Ok(closing::after(json + "]", task_in(&event)))
}

fn task_in(event: &Event<Tree>) -> &[Node<'static>] {
    if let Event::Task(task) = event { from_ref(&task.0) } else { &[] }
}

fn read_call(operation: &str, params: &str) -> Result<TreeCall, JsValue> {
    Operation::from_name(operation)
        .ok_or_else(|| a2a_edge_core::Error::new(ErrorKind::MethodNotFound, operation))
        .and_then(|it| TreeCall::read(&JavaScript, it, JavaScript.parse(params.as_bytes())?))
        .map_err(|invalid| throw(Error::Input(invalid)))
}

fn write(node: &Node, json: &mut String) {
    text::write(&JavaScript, node, json);
}

/// The JSON of an array.
fn to_js(items: Vec<Node>) -> JsValue {
    text::to_string(&JavaScript, &Node::List(items)).into()
}

fn number(value: u32) -> Node<'static> {
    Node::Number(value.into())
}

fn text_or_null(text: Option<&str>) -> Node<'_> {
    text.map_or(Node::Null, Node::text)
}

fn invalid(field: &str, problem: &str) -> JsValue {
    throw(Error::Input(a2a_edge_core::Error::invalid_params(field, problem)))
}

/// Failures are thrown as the JSON of `[code, message, status, field, details, retryAfterMs]`.
fn throw(error: impl Into<Box<Error>>) -> JsValue {
    let error = error.into();
    describe(&error, error.status())
}

fn describe(error: &Error, status: Option<u16>) -> JsValue {
    let wait = error.retry_after().map(|wait| u32::try_from(wait.as_millis()).unwrap_or(u32::MAX));
    to_js(vec![
        Node::text(error.code()),
        Node::text(error.to_string()),
        status.map_or(Node::Null, |status| number(status.into())),
        text_or_null(error.protocol().and_then(|error| error.field())),
        error.protocol().map_or(Node::Null, |error| error.details_tree().clone()),
        wait.map_or(Node::Null, number),
    ])
}
