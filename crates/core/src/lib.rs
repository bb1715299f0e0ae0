//! The A2A (Agent2Agent) 1.0 protocol with no I/O and no `std`.
//!
//! - The data model, re-exported here. It is written as strict ProtoJSON and read generously.
//! - [`Error`], with each kind's mapping to the bindings.
//! - [`Task::apply`], the one reducer that folds events into a task.
//! - [`wire`], the codecs for JSON-RPC, HTTP+JSON, server-sent events, version 0.3 and gRPC-Web.
//! - [`http`], the host-neutral request and response that clients and servers exchange.
#![no_std]

extern crate alloc;

#[macro_use]
mod json;
mod error;
pub mod http;
mod model;
mod reduce;
pub mod wire;

pub use error::{Error, ErrorKind};
pub use model::*;
pub use reduce::Change;

/// The protocol version that this crate speaks, as the `A2A-Version` header carries it.
pub const PROTOCOL_VERSION: &str = "1.0";

/// The extension by which a card says that a repeated message, with a UUID for its id, runs once.
pub const DUPLICATE_DETECTION: &str = "urn:a2a-edge:duplicate-detection:v1";
