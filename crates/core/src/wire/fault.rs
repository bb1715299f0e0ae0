//! The error object, which JSON-RPC and `google.rpc.Status` fill differently.

use crate::http::split_around;
use crate::json::{Fields, Node, same_name};
use crate::{Error, ErrorKind};
use alloc::{string::String, vec, vec::Vec};
use serde_json::{Value, json};

pub(super) fn details(error: &Error) -> Vec<Value> {
    let mut details = vec![json!({
        "@type": "type.googleapis.com/google.rpc.ErrorInfo",
        "reason": error.kind().reason(),
        "domain": "a2a-protocol.org",
    })];
    if let Some(field) = error.field() {
        details.push(json!({
            "@type": "type.googleapis.com/google.rpc.BadRequest",
            "fieldViolations": [{ "field": field, "description": error.message() }],
        }));
    }
    details
}

/// Reads the value of an `error` member. `ErrorInfo` outranks the code, and the code the status.
pub(super) fn read(error: Node, http_status: u16) -> Error {
    let mut fields = match error {
        Node::Object(fields) => fields,
        other => Fields(vec![("message".into(), other)]),
    };
    fields.alias("data", "details");
    let details = match fields.take("details").ok().flatten().map(Node::into_sorted) {
        Some(Node::List(details)) => details,
        Some(single) => vec![single],
        None => Vec::new(),
    };
    let code = match fields.take("code") {
        Ok(Some(Node::Number(code))) => code.as_i64(),
        _ => None,
    };
    let by_reason = details.iter().find_map(|detail| kind_named(detail.get("reason")?.as_str()?));
    let by_code = ErrorKind::ALL
        .iter()
        .copied()
        .find(|kind| kind.has_json_rpc_code() && Some(kind.json_rpc_code().into()) == code);
    // An error inside a stream has a status of its own, under the stream's 200.
    let status = code.and_then(|code| u16::try_from(code).ok()).filter(|code| *code >= 400);
    let kind = by_reason
        .or(by_code)
        .unwrap_or_else(|| ErrorKind::from_http_status(status.unwrap_or(http_status)));
    let field = details.iter().find_map(|detail| {
        detail.get("fieldViolations")?.items().first()?.get("field")?.as_str().map(String::from)
    });
    let message = fields.take_text("message").unwrap_or(kind.reason().into());
    Error::received(kind, message.into(), field, details)
}

/// Reads RFC 9457 problem details whose `type` names an A2A error, as in the example of §6.4.
pub(super) fn read_problem(problem: &mut Fields) -> Option<Error> {
    let mut name = problem.peek("type")?.as_str()?;
    while let Some((_, rest)) = split_around(name, "/") {
        name = rest;
    }
    let kind = kind_named(name)?;
    Some(Error::new(kind, problem.take_text("detail").unwrap_or(kind.reason().into())))
}

fn kind_named(reason: &str) -> Option<ErrorKind> {
    ErrorKind::ALL.iter().copied().find(|kind| same_name(kind.reason(), reason))
}
