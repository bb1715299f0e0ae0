//! How a call ended, as trailers: `grpc-status`, `grpc-message` and a `google.rpc.Status`.

use super::{decode, encode, frames, schema};
use crate::http::Headers;
use crate::json::{Fields, JsonLimits, Node};
use crate::model::read_base64;
use crate::wire::{fault, to_json};
use crate::{Error, ErrorKind};
use alloc::{format, string::String, vec::Vec};
use base64::{Engine, engine::general_purpose::STANDARD_NO_PAD};
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use serde_json::json;

pub(super) const STATUS_HEADER: &str = "grpc-status";
const MESSAGE_HEADER: &str = "grpc-message";
const DETAILS_HEADER: &str = "grpc-status-details-bin";
const ESCAPED: &AsciiSet = &CONTROLS.add(b'%');

/// The statuses that A2A uses, each with the most that it says without an `ErrorInfo`.
const CODES: [(u32, &str, ErrorKind); 10] = [
    (2, "UNKNOWN", ErrorKind::Unknown),
    (3, "INVALID_ARGUMENT", ErrorKind::InvalidParams),
    (5, "NOT_FOUND", ErrorKind::TaskNotFound),
    (7, "PERMISSION_DENIED", ErrorKind::PermissionDenied),
    (8, "RESOURCE_EXHAUSTED", ErrorKind::ResourceExhausted),
    (9, "FAILED_PRECONDITION", ErrorKind::UnsupportedOperation),
    (12, "UNIMPLEMENTED", ErrorKind::MethodNotFound),
    (13, "INTERNAL", ErrorKind::Internal),
    (14, "UNAVAILABLE", ErrorKind::Unavailable),
    (16, "UNAUTHENTICATED", ErrorKind::Unauthenticated),
];

/// The frame that ends a response.
pub(super) fn write(failure: Option<&Error>) -> Vec<u8> {
    let lines = failure.map_or_else(|| format!("{STATUS_HEADER}: 0\r\n"), describe);
    let Ok(frame) = frames::write::<core::convert::Infallible>(frames::TRAILERS, |frame| {
        frame.extend(lines.as_bytes());
        Ok(())
    });
    frame
}

fn describe(error: &Error) -> String {
    let kind = error.kind();
    // gRPC has a status of its own for a method that does not exist.
    let name = if kind == ErrorKind::MethodNotFound { "UNIMPLEMENTED" } else { kind.rpc_status() };
    let code = CODES.iter().find(|known| known.1 == name).map_or(2, |known| known.0);
    let message = utf8_percent_encode(error.message(), ESCAPED);
    let mut lines = format!("{STATUS_HEADER}: {code}\r\n{MESSAGE_HEADER}: {message}\r\n");
    let status =
        json!({ "code": code, "message": error.message(), "details": fault::details(error) });
    let mut details = Vec::new();
    if let Ok(status) = Node::parse(&to_json(&status))
        && encode::message(schema::RPC_STATUS, status, &mut details).is_ok()
    {
        lines.extend([DETAILS_HEADER, ": ", &STANDARD_NO_PAD.encode(details), "\r\n"]);
    }
    lines
}

pub(super) fn read_trailers(frame: &[u8]) -> Headers {
    let text = String::from_utf8_lossy(frame);
    let fields = text.lines().filter_map(|line| line.split_once(':'));
    fields.map(|(name, value)| (name.trim().into(), value.trim().into())).collect()
}

/// `ErrorInfo` outranks the status.
pub(super) fn read(trailers: &Headers) -> Result<(), Error> {
    let code = trailers.get(STATUS_HEADER).and_then(|code| code.parse::<u32>().ok());
    if code == Some(0) {
        return Ok(());
    }
    let known = CODES.iter().find(|known| Some(known.0) == code);
    let kind = known.map_or(ErrorKind::Unknown, |known| known.2);
    let details = trailers.get(DETAILS_HEADER).and_then(|text| read_base64(Node::text(text)).ok());
    let details = details.unwrap_or_default();
    let mut status = match decode::message(schema::RPC_STATUS, &details, JsonLimits::default()) {
        Ok(Node::Object(status)) => status,
        _ => Fields::default(),
    };
    status.remove("code");
    status.add("code", Node::Number(kind.json_rpc_code().into()));
    if !status.has("message") {
        let message = match trailers.get(MESSAGE_HEADER).filter(|message| !message.is_empty()) {
            Some(message) => percent_decode_str(message).decode_utf8_lossy().into_owned(),
            None => format!("gRPC status {:.20}", trailers.get(STATUS_HEADER).unwrap_or("missing")),
        };
        status.add("message", Node::text(message));
    }
    Err(fault::read(Node::Object(status), if known.is_some() { kind.http_status() } else { 200 }))
}
