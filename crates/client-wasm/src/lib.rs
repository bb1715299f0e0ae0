//! The WebAssembly boundary behind the npm package. It converts, and decides nothing.
//!
//! Values come in as JSON text and go out as a `List`, since either is far cheaper than a call per field.
#![cfg(target_arch = "wasm32")]

mod allocator;
mod closing;
mod connection;
mod hooks;
mod host;
mod list;
mod options;
mod patch;
mod pending;

use a2a_edge_client::fetch::read_headers;
use a2a_edge_client::untyped::{Failure, millis};
use a2a_edge_client::{Error, webhook};
use a2a_edge_core::wire::form::View;
use a2a_edge_core::wire::{DELIVERY_ID_HEADER, Host, Node, Operation, TreeCall};
use a2a_edge_core::{ErrorKind, LOOPBACK_HOSTS, TaskState};
use host::JavaScript;
use list::List;
use wasm_bindgen::prelude::*;

/// Gives `[activeStates, pausedStates, loopbackHosts]`. The package's build writes these into
/// a module, for the code that runs before this binary has loaded.
#[wasm_bindgen(js_name = sharedRules)]
pub fn shared_rules() -> JsValue {
    let mut list = List::new();
    for test in [TaskState::is_active, TaskState::is_paused] {
        list.open();
        for state in TaskState::ALL.iter().filter(|state| test(**state)) {
            list.text(state.name());
        }
        list.close();
    }
    LOOPBACK_HOSTS.iter().fold(list.open(), |list, host| list.text(host)).close().finish()
}

/// Checks and reads a push notification. `headers` is a `Headers`.
/// Gives `[[event, deliveryId], closing]`.
#[wasm_bindgen(js_name = receiveNotification)]
pub fn receive_notification(
    config: &str,
    headers: JsValue,
    body: &[u8],
) -> Result<JsValue, JsValue> {
    let config = read_call(Operation::CreateTaskPushNotificationConfig.name(), config)?;
    let headers = read_headers(headers.unchecked_ref());
    let event = webhook::receive_as(&JavaScript, View(config.params()), &headers, body);
    let event = event.map_err(|refusal| {
        let status = refusal.kind().http_status();
        describe(&Error::Input(refusal), Some(status))
    })?;
    let id = headers.get(DELIVERY_ID_HEADER);
    Ok(List::new().open().event(&event).text_or_null(id).close().closing_in(&event).finish())
}

fn read_call(operation: &str, params: &str) -> Result<TreeCall, JsValue> {
    Operation::from_name(operation)
        .ok_or_else(|| a2a_edge_core::Error::new(ErrorKind::MethodNotFound, operation))
        .and_then(|it| TreeCall::read(&JavaScript, it, JavaScript.parse(params.as_bytes())?))
        .map_err(refuse)
}

fn refuse(input: a2a_edge_core::Error) -> JsValue {
    describe(&Error::Input(input), None)
}

#[allow(clippy::boxed_local, reason = "it is given to `map_err`")]
fn throw(error: Failure) -> JsValue {
    describe(&error, error.status())
}

/// Failures are thrown as `[code, message, status, field, details, retryAfterMs]`.
fn describe(error: &Error, status: Option<u16>) -> JsValue {
    List::new()
        .text(error.code())
        .text(&error.to_string())
        .number_or_null(status.map(u32::from))
        .text_or_null(error.protocol().and_then(|error| error.field()))
        .node(error.protocol().map_or(&Node::Null, |error| error.details_tree()))
        .number_or_null(error.retry_after().map(millis))
        .finish()
}
