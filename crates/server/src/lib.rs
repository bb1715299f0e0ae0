//! The A2A engine: each operation written once, on no particular platform.
//!
//! An [`Agent`] does the work. A [`Hosted`] says who may call it and within what [`Limits`], and a
//! [`Host`] mounts several under paths. `a2a-edge-worker` runs a host on Cloudflare; the `testing`
//! feature runs one in memory.

mod agent;
pub mod auth;
mod base;
mod command;
mod engine;
mod front;
mod host;
mod lifecycle;
mod log;
mod object;
mod settings;
mod store;
#[cfg(all(feature = "testing", not(target_arch = "wasm32")))]
pub mod testing;

pub use a2a_edge_client as client;
pub use a2a_edge_core as protocol;
pub use agent::{
    Agent, ArtifactWriter, Card, Closing, ContextState, Delegated, Incoming, Remote, Skill,
    StepOptions, StoreFileOptions, Turn,
};
pub use auth::signing::Signing;
pub use base::{Caller, Failure, Result};
pub use command::{
    AttemptReport, EventReport, Internals, StepKind, StepReport, StepStatus, TaskPhase,
};
pub use engine::{Outcome, outbox::StateChange};
pub use front::{Approval, Export, Tasks};
pub use host::{Extension, Host, Hosted};
pub use settings::{Limits, Rate, UrlPolicy};

/// What a platform adapter implements and calls. It changes with `a2a-edge-worker`, in step, and
/// is no part of the stable API.
#[doc(hidden)]
pub mod adapter {
    pub use crate::agent::TextAgent;
    pub use crate::base::json::mend_half_characters;
    pub use crate::base::memory::{Memory, Reservation};
    pub use crate::base::platform::{
        Bucket, ClientCertificate, Crypto, Database, FileContent, ObjectFacts, ObjectPlatform,
        Platform, RunScope, Source, Span, Sql,
    };
    pub use crate::command::Handled;
    pub use crate::engine::{Output, OutputPart, fail_polled_agent};
    pub use crate::front::{Mount, authenticate};
    pub use crate::object::Object;
}
