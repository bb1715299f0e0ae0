//! The server's side: a request in, and its own HTTP+JSON answers out.

use super::decode::{self, Unreadable};
use super::{MEDIA_TYPE, encode, frames, operation_at, schema, status};
use crate::json::{Fields, Invalid, Node};
use crate::model::read_base64;
use crate::wire::opaque::Finish;
use crate::wire::{Binding, Call, JsonLimits, Operation, reply};
use crate::{Error, ErrorKind};
use alloc::{format, string::String, vec::Vec};
use base64::{Engine, engine::general_purpose::STANDARD};

const TEXT_MEDIA_TYPE: &str = "application/grpc-web-text+proto";

/// Reads one gRPC-Web request, and rewrites the answers to it.
#[derive(Clone, Debug)]
pub struct Translator {
    operation: Option<Operation>,
    is_text: bool,
}

impl Translator {
    /// It fails unless `media_type`, given without parameters, is gRPC-Web with protobuf.
    pub fn new(path: &str, media_type: &str) -> Result<Self, Error> {
        let is_text = match media_type.strip_suffix("+proto").unwrap_or(media_type) {
            "application/grpc-web" => false,
            "application/grpc-web-text" => true,
            _ => {
                let message = format!(
                    "This is gRPC-Web: post {MEDIA_TYPE} or {TEXT_MEDIA_TYPE}. Plain gRPC needs a translating front end"
                );
                return Err(Error::new(ErrorKind::ContentTypeNotSupported, message));
            }
        };
        Ok(Self { operation: operation_at(path), is_text })
    }

    /// The `Content-Type` of the response.
    pub fn content_type(&self) -> &'static str {
        if self.is_text { TEXT_MEDIA_TYPE } else { MEDIA_TYPE }
    }

    /// Reads the request's body.
    pub fn read(&self, body: &[u8], limits: JsonLimits) -> Result<Call, Error> {
        self.read_with(body, limits, &Call::decode)
    }

    /// The same, into whatever `finish` makes of the parameters.
    pub fn read_with<T>(
        &self,
        body: &[u8],
        limits: JsonLimits,
        finish: Finish<T>,
    ) -> Result<T, Error> {
        let operation = self.operation.ok_or_else(|| {
            Error::new(ErrorKind::MethodNotFound, "The service has no method of that name")
        })?;
        let decoded = self.is_text.then(|| from_text(body)).transpose()?;
        let mut rest = decoded.as_deref().unwrap_or(body);
        let (Some((frames::MESSAGE, message)), []) = (frames::read(&mut rest, usize::MAX)?, rest)
        else {
            return Err(Error::new(ErrorKind::InvalidRequest, "The body must be one whole frame"));
        };
        match decode::message(schema::request(operation), message, limits) {
            Ok(params) => finish(operation, params),
            Err(Unreadable::Invalid(invalid)) => Err(invalid.into_request_error()),
            Err(Unreadable::PastLimit(error)) => Err(error),
        }
    }

    /// The frame for a reply or an event of HTTP+JSON. An error that it carries comes back as one.
    pub fn write(&self, status: u16, json: &[u8], limits: JsonLimits) -> Result<Vec<u8>, Error> {
        limits.check_answer(json)?;
        let result =
            Fields::of(reply::result(Binding::HttpJson, status, json)?).unwrap_or_default();
        let schema = self.operation.map(schema::response).unwrap_or_default();
        let frame = frames::write(frames::MESSAGE, |frame| {
            encode::message(schema, Node::Object(result), frame)
        });
        frame.map(|frame| self.dressed(frame)).map_err(Invalid::into_reply_error)
    }

    /// The frame that ends the response, with its status.
    pub fn write_end(&self, failure: Option<&Error>) -> Vec<u8> {
        self.dressed(status::write(failure))
    }

    fn dressed(&self, frame: Vec<u8>) -> Vec<u8> {
        if self.is_text { STANDARD.encode(frame).into() } else { frame }
    }
}

/// Each piece that a sender flushed has its own padding.
fn from_text(body: &[u8]) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    for piece in String::from_utf8_lossy(body).split('=').filter(|piece| !piece.is_empty()) {
        bytes.extend(read_base64(Node::text(piece)).map_err(|_| {
            Error::new(ErrorKind::InvalidRequest, "A body of gRPC-Web text must be base64")
        })?);
    }
    Ok(bytes)
}
