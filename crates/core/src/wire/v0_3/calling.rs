//! The client's side: requests out, replies and events in.

use super::downgrade::downgrade;
use super::shape::Shape;
use super::upgrade::upgrade;
use super::{lacks, method_of};
use crate::http::Request;
use crate::json::{Decode, Fields, Host, Invalid, Native, Node, text};
use crate::wire::{Binding, Call, Codec, JSON, Operation, Reply, TreeCall, Version};
use crate::wire::{fault, json_rpc, reply, rest};
use crate::{Error, ErrorKind, StreamResponse, at};

/// The HTTP request for `call`. It fails for what 0.3 cannot say.
pub fn encode(binding: Binding, url: &str, call: &Call, id: u32) -> Result<Request, Error> {
    write(&Native, binding, url, &TreeCall::from_typed(call)?, id)
}

pub(in crate::wire) fn write(
    host: &dyn Host,
    binding: Binding,
    url: &str,
    call: &TreeCall,
    id: u32,
) -> Result<Request, Error> {
    let operation = call.operation;
    let method = method_of(operation).ok_or_else(|| lacks(operation.name()))?;
    let mut params = Fields::of(call.params.clone()).unwrap_or_default();
    if params.has("tenant") {
        return Err(lacks("tenants"));
    }
    if let Some(send) = call.as_send() {
        if binding == Binding::HttpJson && at!(send.message.reference_task_ids).is_set() {
            return Err(lacks("referenceTaskIds on HTTP+JSON"));
        }
        if !at!(send.configuration).is_set() {
            params.add("configuration", Node::Object(Fields::default()));
        }
    }
    // Without a length, the JavaScript SDK gives no history.
    if operation == Operation::GetTask && !params.has("historyLength") {
        params.add("historyLength", Node::Number(i32::MAX.into()));
    }
    let shape = Shape::of_params(operation);
    if binding == Binding::JsonRpc {
        if shape == Shape::Other && params.has("taskId") {
            params.alias("id", "pushNotificationConfigId");
            params.alias("taskId", "id");
        }
        let mut params = Node::Object(params);
        downgrade(&mut params, shape, binding);
        return Ok(json_rpc::request(url, method, id, &|body| text::write(host, &params, body)));
    }
    let params = Node::Object(params);
    let mut request = rest::address(host, url, Version::V0_3, operation, &params)?;
    if request.method == "POST" {
        request.headers.set("Content-Type", JSON);
        request.body = text::to_string(host, &rest_body(params, shape)).into();
    }
    Ok(request)
}

fn rest_body(mut params: Node, shape: Shape) -> Node {
    let mut body = Fields::default();
    let config_id = params.get("id").cloned();
    let parent = params.get("taskId").and_then(Node::as_str).map(|id| ["tasks/", id].concat());
    downgrade(&mut params, shape, Binding::HttpJson);
    match (shape, parent) {
        (Shape::Send, _) => return params,
        (Shape::PushConfig, Some(parent)) => {
            body.add("parent", Node::text(parent));
            if let Some(id) = config_id {
                body.add("configId", id);
            }
            body.add("config", params);
        }
        _ => {}
    }
    Node::Object(body)
}

/// Reads a whole reply to `operation`, in its 1.0 form.
pub fn read_reply<T: Reply>(
    binding: Binding,
    operation: Operation,
    status: u16,
    body: &[u8],
) -> Result<T, Error> {
    Decode::decode(result(&Native, binding, operation, status, body)?).map_err(unreadable)
}

/// Reads one event's data, or a push notification. `None` is an unknown kind of event.
pub fn read_event(binding: Binding, data: &[u8]) -> Result<Option<StreamResponse>, Error> {
    Ok(Codec::new(&Native, binding, Version::V0_3).read_own_event(data)?.map(Into::into))
}

pub(in crate::wire) fn unreadable(invalid: Invalid) -> Error {
    invalid.into_error_about("an A2A 0.3 reply")
}

/// A reply's result, in the spellings that the normaliser knows.
pub(in crate::wire) fn result<'a>(
    host: &dyn Host,
    binding: Binding,
    operation: Operation,
    status: u16,
    body: &'a [u8],
) -> Result<Node<'a>, Error> {
    let shape = Shape::of_result(operation);
    let mut result = match reply::read_result(host, binding, status, body) {
        Ok(result) => result,
        Err(_) if shape == Shape::Other && status == 200 && omits_result(host, body) => Node::Null,
        Err(error) if binding == Binding::JsonRpc => return Err(error),
        Err(error) => {
            let bare = host.parse(body).ok().and_then(|mut body| bare_error(&mut body, status));
            return Err(bare.unwrap_or(error));
        }
    };
    if let Some(error) = bare_error(&mut result, status) {
        return Err(error);
    }
    upgrade(&mut result, shape, binding);
    Ok(result)
}

/// The Python SDK leaves out a result that is `null`.
fn omits_result(host: &dyn Host, body: &[u8]) -> bool {
    let Ok(Node::Object(mut reply)) = host.parse(body) else { return false };
    reply.has("jsonrpc") && !reply.has("error")
}

/// Over HTTP+JSON an error is `{code, message}`. The Python SDK gives only a status for a code.
fn bare_error(body: &mut Node, status: u16) -> Option<Error> {
    let Node::Object(error) = body else { return None };
    error.peek("message")?.as_str()?;
    let kind = match status {
        404 => Some(ErrorKind::TaskNotFound),
        409 => Some(ErrorKind::TaskNotCancelable),
        501 => Some(ErrorKind::UnsupportedOperation),
        _ => None,
    };
    if let Some(kind) = kind
        && !error.has("code")
    {
        error.add("code", Node::Number(kind.json_rpc_code().into()));
    }
    Some(fault::read(core::mem::replace(body, Node::Null), status))
}
