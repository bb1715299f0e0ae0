//! The codecs. A [`Call`] is one operation on any binding; the bindings only encode and decode it.

mod call;
mod codec;
mod fault;
#[cfg(feature = "grpc-web")]
pub mod grpc_web;
pub mod json_rpc;
pub mod opaque;
mod reply;
pub mod rest;
mod signed_forms;
pub mod sse;
pub mod v0_3;
mod version;

pub use crate::json::{Fields, Host, JsonLimits, Model, Native, Node, form, text, to_json};
pub use crate::model::{event::Event, security::Demand};
pub use call::{Call, Operation, TreeCall};
pub use codec::Codec;
pub use reply::{Framing, Reply, read_card, read_card_as, read_event, read_json, read_reply};
pub use signed_forms::{SignedForms, signed_forms};
pub use version::Version;

/// Where an agent's card is, under its base URL.
pub const CARD_PATH: &str = "/.well-known/agent-card.json";
/// What stands between a gRPC interface's URL and a method's name.
pub const GRPC_SERVICE_PATH: &str = "/lf.a2a.v1.A2AService/";
/// The media type of HTTP+JSON bodies and push notifications.
pub const A2A_JSON: &str = "application/a2a+json";
/// The media type of JSON-RPC bodies and cards.
pub const JSON: &str = "application/json";
/// The media type of streams.
pub const EVENT_STREAM: &str = "text/event-stream";
/// The header, or query parameter, that names the protocol version.
pub const VERSION_HEADER: &str = "A2A-Version";
/// The header that carries a push configuration's `token`.
pub const NOTIFICATION_TOKEN_HEADER: &str = "X-A2A-Notification-Token";
/// The header that names a push notification, and is the same on each repeat of it.
pub const DELIVERY_ID_HEADER: &str = "X-A2A-Delivery-Id";

/// A way to carry A2A over HTTP.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Binding {
    /// JSON-RPC 2.0, posted to one URL.
    JsonRpc,
    /// A route for each operation.
    HttpJson,
    /// The gRPC service in the framing that needs no HTTP/2 trailers.
    GrpcWeb,
}

impl Binding {
    /// Its name in a card.
    pub fn name(self) -> &'static str {
        match self {
            Self::JsonRpc => "JSONRPC",
            Self::HttpJson => "HTTP+JSON",
            // The specification has no name for it, and asks that other bindings take a URI.
            Self::GrpcWeb => "urn:a2a-edge:binding:grpc-web:v1",
        }
    }

    /// The binding that a card means by `name`.
    pub fn from_name(name: &str) -> Option<Self> {
        let is = |known| crate::json::same_name(name.trim(), known);
        if is("JSONRPC") {
            Some(Self::JsonRpc)
        } else if is(Self::GrpcWeb.name()) || is("GRPC-WEB") {
            Some(Self::GrpcWeb)
        } else {
            ["HTTP+JSON", "HTTP_JSON", "REST"].into_iter().any(is).then_some(Self::HttpJson)
        }
    }
}
