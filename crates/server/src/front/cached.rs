//! Public documents, which anyone may cache.

use crate::base::platform::Platform;
use crate::base::shard;
use crate::command::Responder;
use a2a_edge_core::http::{Body, Request, Response};
use a2a_edge_core::{Timestamp, wire};
use serde_json::Value;

thread_local! {
    /// They change only with a deploy, which starts a new instance: they are no newer than this.
    static FIRST_SERVED: std::cell::OnceCell<i64> = const { std::cell::OnceCell::new() };
}

/// An entity tag, with its quotes.
pub(super) struct Tag(String);

impl Tag {
    pub(super) fn of(contents: &[&Value]) -> Self {
        Self(format!("\"{:032x}\"", shard::fingerprint(&[&wire::to_json(&contents)])))
    }

    pub(super) fn is_held_by(&self, request: &Request) -> bool {
        // `contains`, because the header can be a list, and Cloudflare weakens the tags that it compresses.
        let held = request.headers.get("if-none-match");
        held.is_some_and(|tags| tags == "*" || tags.contains(&self.0))
    }
}

pub(super) fn respond(
    platform: &dyn Platform,
    request: &Request,
    responder: &Responder,
    tag: Tag,
    document: &Value,
) -> Response {
    let (status, body) =
        if tag.is_held_by(request) { (304, Vec::new()) } else { (200, wire::to_json(document)) };
    let modified = FIRST_SERVED.with(|time| *time.get_or_init(|| platform.now()));
    let headers = responder.headers.clone();
    let headers = headers
        .with("Content-Type", wire::JSON)
        .with("Cache-Control", "public, max-age=300")
        .with("ETag", tag.0)
        .with("Last-Modified", Timestamp::from_unix_millis(modified).to_http_date());
    Response::new(status, headers, Body::Whole(body))
}
