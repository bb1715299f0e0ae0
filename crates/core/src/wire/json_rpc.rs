//! Requests on the JSON-RPC binding.

use super::opaque::Finish;
use super::{Call, Framing, JSON, JsonLimits, Operation, to_json, v0_3};
use crate::http::Request;
use crate::json::{Fields, Node};
use crate::{Error, ErrorKind};
use alloc::{borrow::Cow, format, string::String, vec::Vec};
use serde_json::Value;

/// The HTTP request for `call`.
pub fn encode(endpoint: &str, call: &Call, id: u32) -> Request {
    let params = String::from_utf8(to_json(call)).unwrap_or_default();
    request(endpoint, call.operation().name(), id, &|body| body.push_str(&params))
}

pub(super) fn request(
    endpoint: &str,
    method: &str,
    id: u32,
    write_params: &dyn Fn(&mut String),
) -> Request {
    let mut body = format!(r#"{{"jsonrpc":"2.0","id":{id},"method":"{method}","params":"#);
    write_params(&mut body);
    body.push('}');
    let mut request = Request::new("POST", endpoint);
    request.headers.set("Content-Type", JSON);
    request.body = body.into();
    request
}

/// Reads a request body. The framing carries the request's id even when the call is unreadable.
/// A method of 0.3 gives [`ErrorKind::VersionNotSupported`].
pub fn decode(body: &[u8], limits: JsonLimits) -> (Framing, Result<Call, Error>) {
    decode_with(body, limits, &Call::decode)
}

/// The same, into whatever `finish` makes of the parameters.
pub fn decode_with<T>(
    body: &[u8],
    limits: JsonLimits,
    finish: Finish<T>,
) -> (Framing, Result<T, Error>) {
    let mut id = Value::Null;
    let call = read_envelope(body, limits, &mut id).and_then(|(method, params)| {
        finish(Operation::from_name(&method).ok_or_else(|| unknown_method(&method))?, params)
    });
    (Framing::JsonRpc { id }, call)
}

/// The method and its parameters.
pub(super) fn read_envelope<'a>(
    body: &'a [u8],
    limits: JsonLimits,
    id: &mut Value,
) -> Result<(Cow<'a, str>, Node<'a>), Error> {
    limits.check(body)?;
    let mut request = match Node::parse(body)? {
        Node::Object(request) => request,
        Node::List(_) => return Err(invalid("A2A takes one request object, not a batch")),
        other => return Err(invalid(format!("Expected an object, not {}", other.describe()))),
    };
    let mut member = |name| request.take(name).map_err(|twice| invalid(format!("{twice}")));
    match member("id")? {
        Some(given @ (Node::Text(_) | Node::Number(_))) => *id = given.into_value(),
        Some(_) => return Err(invalid("id must be a string or a number")),
        None => {}
    }
    if member("jsonrpc")?.as_ref().and_then(Node::as_str) != Some("2.0") {
        return Err(invalid(r#"jsonrpc must be "2.0""#));
    }
    let Some(Node::Text(method)) = member("method")? else {
        return Err(invalid(r#"method must be a string, like "SendMessage""#));
    };
    Ok((method, member("params")?.unwrap_or(Node::Object(Fields::default()))))
}

fn invalid(problem: impl Into<String>) -> Error {
    Error::new(ErrorKind::InvalidRequest, format!("Not a JSON-RPC request: {}", problem.into()))
}

fn unknown_method(method: &str) -> Error {
    let Some(successor) = v0_3::operation_of(method) else {
        let known: Vec<_> = Operation::ALL.iter().map(|known| known.name()).collect();
        let message = format!("No method {method:.100}. A2A 1.0 has {}", known.join(", "));
        return Error::new(ErrorKind::MethodNotFound, message);
    };
    let message = format!(
        "{method} is A2A 0.3, and the request names another version. In 1.0 it is {}",
        successor.name()
    );
    Error::new(ErrorKind::VersionNotSupported, message)
}
