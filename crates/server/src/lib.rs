//! The A2A engine: each operation written once, on no particular platform.
//!
//! An [`Agent`] does the work. A [`Hosted`] says who may call it and within what [`Limits`], and a
//! [`Host`] mounts several under paths. `a2a-edge-worker` runs a host on Cloudflare; the `testing`
//! feature runs one in memory.

mod agent;
mod audit;
pub mod auth;
mod command;
mod config;
mod engine;
mod front;
mod handle;
mod jose;
mod log;
mod platform;
mod respond;
mod secrets;
mod shard;
mod signing;
mod store;
#[cfg(all(feature = "testing", not(target_arch = "wasm32")))]
pub mod testing;
mod url;

pub use a2a_edge_client as client;
pub use a2a_edge_core as protocol;
pub use agent::{
    Agent, ArtifactWriter, Card, Delegated, Failure, Incoming, Outcome, Remote, Result, Skill, Turn,
};
pub use config::{Caller, Extension, Host, Hosted, Limits, Rate, UrlPolicy};
pub use front::{Approval, Tasks};
pub use signing::Signing;

/// What a platform adapter implements and calls. It changes with `a2a-edge-worker`, in step, and
/// is no part of the stable API.
#[doc(hidden)]
pub mod adapter {
    pub use crate::engine::{Object, fail_polled_agent};
    pub use crate::front::{Handled, Mount};
    pub use crate::platform::{
        ClientCertificate, Crypto, Database, ObjectPlatform, Platform, RunScope, Sql,
    };
}
