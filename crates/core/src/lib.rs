//! The A2A (Agent2Agent) 1.0 protocol with no I/O and no `std`.
//!
//! - The data model, re-exported here. It is written as strict ProtoJSON and read generously.
//! - [`Error`], with each kind's mapping to the bindings.
//! - [`Task::apply`], the one reducer that folds events into a task.
//! - [`sse`], an incremental decoder of server-sent events.
//! - [`http`], the host-neutral request and response that clients and servers exchange.
#![no_std]

extern crate alloc;

#[macro_use]
mod json;
mod error;
pub mod http;
mod model;
mod reduce;
// The codecs change with the sibling crates, in step, and are no part of the stable API.
#[doc(hidden)]
pub mod wire;

pub use error::{Error, ErrorKind};
pub use model::*;
pub use reduce::Change;
#[doc(inline)]
pub use wire::{Binding, Version, sse};

/// The protocol version that this crate speaks, as the `A2A-Version` header carries it.
pub const PROTOCOL_VERSION: &str = "1.0";

/// The extension by which a card says that a repeated message, with a UUID for its id, runs once.
pub const DUPLICATE_DETECTION: &str = "urn:a2a-edge:duplicate-detection:v1";

/// The extension by which a card says that each streamed event has an id, and that a subscription
/// with the header `Last-Event-ID` continues after that event.
pub const STREAM_CURSORS: &str = "urn:a2a-edge:stream-cursors:v1";

/// The extension by which an answer names its question: under this key, the answer's metadata holds
/// the question's message id. The agent refuses the answer unless that question is still open.
pub const NAMED_QUESTIONS: &str = "urn:a2a-edge:named-questions:v1";

/// The hosts that name this computer. Plain HTTP to them is as secure as HTTPS.
#[doc(hidden)]
pub const LOOPBACK_HOSTS: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];
