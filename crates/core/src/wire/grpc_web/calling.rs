//! The client's side: parameters out, and the response back as HTTP+JSON would have had it.

use super::decode::{self, Unreadable};
use super::{encode, frames, schema, status};
use crate::http::{Headers, TransportError};
use crate::json::{Invalid, JsonLimits, Node};
use crate::wire::{EVENT_STREAM, JSON, Operation, sse, to_json};
use crate::{Error, ErrorKind};
use alloc::vec::Vec;
use core::mem;
use serde_json::json;

/// As deep as the JSON parser reads. A reply's size is bounded in bytes.
const LIMITS: JsonLimits = JsonLimits { depth: 120, values: usize::MAX };

/// The body of a request, from the JSON of its parameters.
pub fn write_request(operation: Operation, params: &[u8]) -> Result<Vec<u8>, Error> {
    let params = Node::parse(params)?;
    frames::write(frames::MESSAGE, |frame| {
        encode::message(schema::request(operation), params, frame)
    })
    .map_err(Invalid::into_request_error)
}

/// Turns a gRPC-Web response, split anywhere, into an HTTP+JSON reply or event stream.
#[derive(Debug)]
pub struct ReplyReader {
    operation: Operation,
    limit: usize,
    /// A response with no messages may have its trailers among its headers.
    headers: Headers,
    unread: Vec<u8>,
    /// A reply counts only once the trailers confirm it.
    reply: Option<Vec<u8>>,
    has_events: bool,
    outcome: Option<Result<(), Error>>,
}

impl ReplyReader {
    /// `None` for a response that is not gRPC-Web, such as a proxy's page. `limit` bounds a message.
    pub fn new(operation: Operation, headers: &Headers, limit: usize) -> Option<Self> {
        let is_grpc = headers.get(status::STATUS_HEADER).is_some()
            || headers.media_type().is_some_and(|given| given.starts_with("application/grpc-web"));
        is_grpc.then(|| Self {
            operation,
            limit,
            headers: headers.clone(),
            unread: Vec::new(),
            reply: None,
            has_events: false,
            outcome: None,
        })
    }

    /// The translated response's status and media type, which are known with its first bytes.
    pub fn head(&self) -> (u16, &'static str) {
        match &self.outcome {
            Some(Err(error)) if !self.has_events => (error.kind().http_status(), JSON),
            _ => (200, if self.operation.streams() { EVENT_STREAM } else { JSON }),
        }
    }

    /// Whether the translation is whole, so that the rest of the response is not needed.
    pub fn is_done(&self) -> bool {
        self.outcome.is_some()
    }

    /// Takes more of the response, and gives as much more of the translation as there is.
    pub fn push(&mut self, bytes: &[u8]) -> Vec<u8> {
        let mut unread = mem::take(&mut self.unread);
        unread.extend_from_slice(bytes);
        let (mut rest, mut output) = (unread.as_slice(), Vec::new());
        while !self.is_done() {
            let outcome = match frames::read(&mut rest, self.limit) {
                Ok(None) => break,
                Ok(Some((frames::TRAILERS, frame))) => {
                    let trailers = status::read_trailers(frame);
                    // traefik adds an empty frame to a response whose status is in its headers.
                    let is_stated = trailers.get(status::STATUS_HEADER).is_some();
                    status::read(if is_stated { &trailers } else { &self.headers })
                }
                Ok(Some((_, message))) => match self.message(message, &mut output) {
                    Ok(()) => continue,
                    failed => failed,
                },
                Err(error) if error.kind() == ErrorKind::TooLarge => Err(error),
                Err(error) => Err(Error::new(ErrorKind::InvalidAgentResponse, error.message())),
            };
            self.end(outcome, &mut output);
        }
        let consumed = if self.is_done() { unread.len() } else { unread.len() - rest.len() };
        unread.drain(..consumed);
        self.unread = unread;
        output
    }

    /// The response has ended. Without a status it was cut, however cleanly it closed.
    pub fn finish(&mut self) -> Result<Vec<u8>, TransportError> {
        let mut output = Vec::new();
        if !self.is_done() {
            if self.headers.get(status::STATUS_HEADER).is_none() || !self.unread.is_empty() {
                return Err(TransportError::new("the response ended before its gRPC status"));
            }
            self.end(status::read(&self.headers), &mut output);
        }
        Ok(output)
    }

    fn message(&mut self, message: &[u8], output: &mut Vec<u8>) -> Result<(), Error> {
        let json = match decode::message(schema::response(self.operation), message, LIMITS) {
            Ok(node) => to_json(&node),
            Err(Unreadable::Invalid(invalid)) => return Err(invalid.into_reply_error()),
            Err(Unreadable::PastLimit(error)) => return Err(error),
        };
        if self.operation.streams() {
            self.has_events = true;
            write_event(&json, output);
        } else if self.reply.replace(json).is_some() {
            return Err(Error::new(ErrorKind::InvalidAgentResponse, "The agent replied twice"));
        }
        Ok(())
    }

    fn end(&mut self, mut outcome: Result<(), Error>, output: &mut Vec<u8>) {
        if outcome.is_ok() && !self.operation.streams() {
            let none = || Error::new(ErrorKind::InvalidAgentResponse, "The agent gave no reply");
            outcome = self.reply.take().map(|reply| *output = reply).ok_or_else(none);
        }
        match &outcome {
            Err(error) if self.has_events => write_event(&error_body(error), output),
            Err(error) => *output = error_body(error),
            Ok(()) => {}
        }
        self.outcome = Some(outcome);
    }
}

fn write_event(json: &[u8], output: &mut Vec<u8>) {
    for piece in [sse::EVENT_START.as_bytes(), json, sse::EVENT_END.as_bytes()] {
        output.extend_from_slice(piece);
    }
}

/// It reads back as the same kind, with the details as the agent sent them.
fn error_body(error: &Error) -> Vec<u8> {
    let kind = error.kind();
    let code = match kind {
        ErrorKind::Unknown => 520,
        _ if kind.has_json_rpc_code() => kind.json_rpc_code(),
        _ => kind.http_status().into(),
    };
    to_json(
        &json!({ "error": { "code": code, "message": error.message(), "details": error.details() } }),
    )
}
