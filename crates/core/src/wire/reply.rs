use super::{A2A_JSON, Binding, Codec, JSON, fault, to_json};
use crate::json::form::{Form, Owned, Typed};
use crate::json::{Decode, Fields, Host, Invalid, Native, Node};
use crate::*;
use alloc::{format, string::String, vec::Vec};
use serde_json::{Value, json};

/// How a server wraps its answers to one request.
///
/// A result is written as [`prefix`](Self::prefix), its JSON, then [`suffix`](Self::suffix), so
/// that a large one can be sent in pieces.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Framing {
    /// A JSON-RPC response.
    JsonRpc {
        /// The request's id.
        id: Value,
    },
    /// A bare HTTP+JSON body.
    HttpJson {
        /// Whether the caller speaks only `application/json`.
        plain_json: bool,
    },
}

impl Framing {
    /// The `Content-Type` of a reply that is not a stream.
    pub fn content_type(&self) -> &'static str {
        if *self == (Self::HttpJson { plain_json: false }) { A2A_JSON } else { JSON }
    }

    /// What stands before a result.
    pub fn prefix(&self) -> String {
        match self {
            Self::JsonRpc { id } => format!(r#"{{"jsonrpc":"2.0","id":{id},"result":"#),
            Self::HttpJson { .. } => String::new(),
        }
    }

    /// What stands after a result.
    pub fn suffix(&self) -> &'static str {
        if matches!(self, Self::JsonRpc { .. }) { "}" } else { "" }
    }

    /// The HTTP status for `error`. JSON-RPC keeps 200 for the errors that it has a code for.
    pub fn status(&self, error: &Error) -> u16 {
        match self {
            Self::JsonRpc { .. } if error.kind().has_json_rpc_code() => 200,
            _ => error.kind().http_status(),
        }
    }

    /// The body for `error`, sent with the HTTP status `status`.
    pub fn error_body(&self, error: &Error, status: u16) -> Vec<u8> {
        let (kind, message, details) = (error.kind(), error.message(), fault::details(error));
        to_json(&match self {
            Self::JsonRpc { id } => json!({
                "jsonrpc": "2.0",
                "id": id,
                "error": { "code": kind.json_rpc_code(), "message": message, "data": details },
            }),
            Self::HttpJson { .. } => json!({
                "error": {
                    "code": status,
                    "status": kind.rpc_status(),
                    "message": message,
                    "details": details,
                },
            }),
        })
    }
}

/// The result of an operation that does not stream.
#[allow(private_bounds)]
pub trait Reply: Decode {}

impl Reply for SendMessageResponse {}
impl Reply for Task {}
impl Reply for ListTasksResponse {}
impl Reply for TaskPushNotificationConfig {}
impl Reply for ListTaskPushNotificationConfigsResponse {}
impl Reply for AgentCard {}
impl Reply for () {}

/// Reads a whole reply: its result, or the error that it carries under any status.
pub fn read_reply<T: Reply>(binding: Binding, status: u16, body: &[u8]) -> Result<T, Error> {
    T::decode(result(binding, status, body)?).map_err(Invalid::into_reply_error)
}

/// Reads one event's data. `None` is a kind of event that this version does not know.
pub fn read_event(binding: Binding, data: &[u8]) -> Result<Option<StreamResponse>, Error> {
    Ok(Codec::new(&Native, binding, Version::V1_0).read_own_event(data)?.map(Into::into))
}

/// Reads any JSON with the parser that the codecs use.
pub fn read_json(body: &[u8]) -> Result<Value, Error> {
    Node::parse(body).map(Node::into_value)
}

/// Reads a card of any version into its 1.0 form.
pub fn read_card(body: &[u8]) -> Result<AgentCard, Error> {
    read_card_as::<Typed>(&Native, Node::parse(body)?).map(|card| card.0)
}

/// [`read_card`], in either form.
pub fn read_card_as<F: Form>(host: &dyn Host, card: Node) -> Result<Owned<F, AgentCard>, Error> {
    Owned::read(host, card).map_err(|invalid| invalid.into_error_about("an agent card"))
}

pub(super) fn result(binding: Binding, status: u16, body: &[u8]) -> Result<Node<'_>, Error> {
    read_result(&Native, binding, status, body)
}

pub(super) fn read_result<'a>(
    host: &dyn Host,
    binding: Binding,
    status: u16,
    body: &'a [u8],
) -> Result<Node<'a>, Error> {
    let succeeded = (200..300).contains(&status);
    if succeeded && binding != Binding::JsonRpc && matches!(body.trim_ascii(), b"" | b"null") {
        return Ok(Node::Null);
    }
    let Ok(Node::Object(mut reply)) = host.parse(body) else {
        return Err(foreign_reply(status, body));
    };
    if let Ok(Some(error)) = reply.take("error") {
        return Err(fault::read(error, status));
    }
    match binding {
        Binding::HttpJson | Binding::GrpcWeb if succeeded => Ok(Node::Object(reply)),
        Binding::JsonRpc if succeeded && reply.mentions("result") => {
            Ok(Fields::take(&mut reply, "result").ok().flatten().unwrap_or(Node::Null))
        }
        _ => Err(fault::read_problem(&mut reply).unwrap_or_else(|| foreign_reply(status, body))),
    }
}

/// A body that no A2A server wrote, such as a proxy's page.
fn foreign_reply(status: u16, body: &[u8]) -> Error {
    let kind = match status {
        200..300 => ErrorKind::InvalidAgentResponse,
        _ => ErrorKind::from_http_status(status),
    };
    let start = String::from_utf8_lossy(body.get(..200).unwrap_or(body).trim_ascii());
    let start = if start.is_empty() { "an empty body" } else { &start };
    let status = u32::from(status);
    Error::new(kind, format!("HTTP {status} with no A2A reply: {start}"))
}
