//! The WebAssembly boundary behind the npm package. It converts, and decides nothing.
//!
//! Protocol values cross as JSON text, since one `JSON.parse` is far cheaper than a call per field.
#![cfg(target_arch = "wasm32")]

mod closing;
mod connection;
mod hooks;
mod options;
mod patch;
mod pending;

use a2a_edge_client::fetch::{FetchTransport, read_headers};
use a2a_edge_client::{Error, Transport, webhook};
use a2a_edge_core::wire::{self, Call, Operation};
use a2a_edge_core::{ErrorKind, Id, StreamResponse, Task};
use base64::{Engine, engine::general_purpose::STANDARD};
use std::slice::from_ref;
use wasm_bindgen::prelude::*;

/// A new UUID. `crypto.randomUUID` is missing on pages that are not secure contexts.
#[wasm_bindgen(js_name = newId)]
pub fn new_id() -> String {
    Id::uuid(FetchTransport::new().random()).as_str().into()
}

/// Standard base64. Hosts have no fast encoder in common.
#[wasm_bindgen(js_name = toBase64)]
pub fn to_base64(bytes: &[u8]) -> String {
    STANDARD.encode(bytes)
}

/// Checks and reads a push notification. `headers` is a `Headers`.
/// Gives the JSON of `[[event, deliveryId], closing]`.
#[wasm_bindgen(js_name = receiveNotification)]
pub fn receive_notification(
    config: &str,
    headers: JsValue,
    body: &[u8],
) -> Result<JsValue, JsValue> {
    let headers = read_headers(headers.unchecked_ref());
    let call = read_call(Operation::CreateTaskPushNotificationConfig.name(), config)?;
    let Call::CreateTaskPushNotificationConfig(config) = call else { return Err(JsValue::NULL) };
    match webhook::receive(&config, &headers, body) {
        Ok(webhook::Notification { event, delivery_id, .. }) => {
            let tasks = if let StreamResponse::Task(task) = &event { from_ref(task) } else { &[] };
            Ok(result_to_js(&(&event, delivery_id), tasks))
        }
        Err(refusal) => {
            let status = refusal.kind().http_status();
            Err(describe(&Error::Input(refusal), Some(status)))
        }
    }
}

fn read_call(operation: &str, params: &str) -> Result<Call, JsValue> {
    Operation::from_name(operation)
        .ok_or_else(|| a2a_edge_core::Error::new(ErrorKind::MethodNotFound, operation))
        .and_then(|operation| Call::from_json(operation, params.as_bytes()))
        .map_err(|invalid| throw(Error::Input(invalid)))
}

fn to_js(value: &impl serde::Serialize) -> JsValue {
    text_to_js(&wire::to_json(value))
}

fn result_to_js(result: &impl serde::Serialize, tasks: &[Task]) -> JsValue {
    text_to_js(&closing::after(wire::to_json(result), tasks))
}

fn text_to_js(json: &[u8]) -> JsValue {
    str::from_utf8(json).unwrap_or_default().into()
}

fn invalid(field: &str, problem: &str) -> JsValue {
    throw(Error::Input(a2a_edge_core::Error::invalid_params(field, problem)))
}

/// Failures are thrown as the JSON of `[code, message, status, field, details, retryAfterMs]`.
fn throw(error: Error) -> JsValue {
    describe(&error, error.status())
}

fn describe(error: &Error, status: Option<u16>) -> JsValue {
    let field = error.protocol().and_then(|error| error.field());
    let details = error.protocol().map(|error| error.details());
    let wait = error.retry_after().map(|wait| u32::try_from(wait.as_millis()).unwrap_or(u32::MAX));
    to_js(&(error.code(), error.to_string(), status, field, details, wait))
}
