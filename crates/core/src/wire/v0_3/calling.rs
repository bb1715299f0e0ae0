//! The client's side: requests out, replies and events in.

use super::downgrade::downgrade;
use super::shape::Shape;
use super::upgrade::upgrade;
use super::{lacks, method_of};
use crate::http::Request;
use crate::json::{Fields, Invalid, Node};
use crate::wire::{Binding, Call, JSON, Operation, Reply, Version};
use crate::wire::{fault, json_rpc, reply, rest, to_json};
use crate::{Error, ErrorKind, StreamResponse};

/// The HTTP request for `call`. It fails for what 0.3 cannot say.
pub fn encode(binding: Binding, url: &str, call: &Call, id: u32) -> Result<Request, Error> {
    let operation = call.operation();
    let method = method_of(operation).ok_or_else(|| lacks(operation.name()))?;
    let json = to_json(call);
    let mut params = Fields::of(Node::parse(&json)?).unwrap_or_default();
    if params.has("tenant") {
        return Err(lacks("tenants"));
    }
    if let Some(send) = call.as_send() {
        if binding == Binding::HttpJson && !send.message.reference_task_ids.is_empty() {
            return Err(lacks("referenceTaskIds on HTTP+JSON"));
        }
        if send.configuration.is_none() {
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
        return Ok(json_rpc::request(url, method, &to_json(&params), id));
    }
    let in_url = if shape == Shape::Send { Fields::default() } else { params.clone() };
    let mut request = rest::address(url, Version::V0_3, operation, None, in_url)?;
    if request.method == "POST" {
        request.headers.set("Content-Type", JSON);
        request.body = to_json(&rest_body(call, params, shape));
    }
    Ok(request)
}

fn rest_body<'a>(call: &Call, mut params: Fields<'a>, shape: Shape) -> Node<'a> {
    let mut body = Fields::default();
    let config_id = params.peek("id").cloned();
    let mut params = Node::Object(params);
    downgrade(&mut params, shape, Binding::HttpJson);
    match (shape, call.task_id()) {
        (Shape::Send, _) => return params,
        (Shape::PushConfig, Some(task)) => {
            body.add("parent", Node::text(["tasks/", task].concat()));
            body.0.extend(config_id.map(|id| ("configId".into(), id)));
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
    T::decode(result(binding, Shape::of_result(operation), status, body)?).map_err(unreadable)
}

/// Reads one event's data, or a push notification. `None` is an unknown kind of event.
pub fn read_event(binding: Binding, data: &[u8]) -> Result<Option<StreamResponse>, Error> {
    StreamResponse::decode_known(result(binding, Shape::Event, 200, data)?).map_err(unreadable)
}

fn unreadable(invalid: Invalid) -> Error {
    Error::new(ErrorKind::InvalidAgentResponse, alloc::format!("Not an A2A 0.3 reply: {invalid}"))
}

fn result(binding: Binding, shape: Shape, status: u16, body: &[u8]) -> Result<Node<'_>, Error> {
    let mut result = match reply::result(binding, status, body) {
        Ok(result) => result,
        Err(_) if shape == Shape::Other && status == 200 && omits_result(body) => Node::Null,
        Err(error) if binding == Binding::JsonRpc => return Err(error),
        Err(error) => {
            let bare = Node::parse(body).ok().and_then(|mut body| bare_error(&mut body, status));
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
fn omits_result(body: &[u8]) -> bool {
    let Ok(Node::Object(mut reply)) = Node::parse(body) else { return false };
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
