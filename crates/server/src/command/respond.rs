//! HTTP responses in the caller's binding.

use a2a_edge_core::http::{Body, Headers, Response};
use a2a_edge_core::wire::{self, Framing};
use a2a_edge_core::{Error, ErrorKind};
use serde::{Deserialize, Serialize};

/// How to answer one request. It travels to the object, which writes the final response, so that
/// a stream does not pass through the front's code.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Responder {
    pub(crate) framing: Framing,
    pub(crate) headers: Headers,
}

impl Responder {
    pub(crate) fn internal() -> Self {
        Self { framing: Framing::HttpJson { plain_json: false }, headers: Headers::default() }
    }

    /// For routes that belong to no binding.
    pub(crate) fn plain(headers: Headers) -> Self {
        Self { framing: Framing::HttpJson { plain_json: true }, headers }
    }

    pub(crate) fn result(&self, result: &impl Serialize) -> Response {
        let (prefix, suffix) = (self.framing.prefix(), self.framing.suffix());
        self.framed(Body::Whole(
            [prefix.as_bytes(), &wire::to_json(result), suffix.as_bytes()].concat(),
        ))
    }

    /// A body that already has the framing's prefix and suffix.
    pub(crate) fn framed(&self, body: Body) -> Response {
        Response::new(200, self.headers(self.framing.content_type(), "no-store"), body)
    }

    pub(crate) fn stream(&self, events: Body) -> Response {
        // Compression would hold events back.
        let headers = self.headers(wire::EVENT_STREAM, "no-store, no-transform");
        Response::new(200, headers, events)
    }

    pub(crate) fn error(&self, error: &Error) -> Response {
        self.error_with_status(error, self.framing.status(error))
    }

    pub(crate) fn error_with_status(&self, error: &Error, status: u16) -> Response {
        let mut response = self.framed(Body::Whole(self.framing.error_body(error, status)));
        response.status = status;
        if matches!(error.kind(), ErrorKind::ResourceExhausted | ErrorKind::Unavailable)
            && response.headers.get("Retry-After").is_none()
        {
            response.headers.set("Retry-After", "1");
        }
        response
    }

    fn headers(&self, content_type: &str, caching: &str) -> Headers {
        self.headers.clone().with("Content-Type", content_type).with("Cache-Control", caching)
    }
}
