//! Hosts A2A agents on Cloudflare Workers, with their tasks in Durable Objects.
//!
//! ```
//! use a2a_edge_worker::prelude::*;
//!
//! struct Greeter;
//!
//! impl Agent for Greeter {
//!     fn card(&self) -> Card {
//!         Card::new("Greeter", "Greets you, a word at a time")
//!     }
//!
//!     async fn run(&self, turn: Turn) -> Result<Outcome> {
//!         for word in ["Hello, ", &turn.text(), "!"] {
//!             turn.say(word).await?;
//!         }
//!         Ok(Outcome::completed())
//!     }
//! }
//!
//! a2a_edge_worker::export!(Greeter);
//! ```
//!
//! `wrangler.toml` must bind the class `A2aTasks`, with SQLite storage, as `A2A_TASKS`.

mod bindings;
mod export;
mod not_found;
#[cfg(target_arch = "wasm32")]
#[doc(hidden)]
pub mod runtime;

pub use a2a_edge_server::*;
pub use bindings::OnWorker;
#[doc(hidden)]
pub use not_found::not_found;
#[cfg(target_arch = "wasm32")]
pub use runtime::{approval, authenticate, tasks};
pub use worker;

/// What most agents need.
pub mod prelude {
    pub use crate::OnWorker;
    pub use a2a_edge_core::{Content, Message, Part, Parts, Task, TaskState};
    pub use a2a_edge_server::{
        Agent, Caller, Card, Failure, Host, Hosted, Incoming, Outcome, Remote, Result, Skill,
        StepOptions, Turn,
    };
}

/// A caller's tasks at the agent with this id. There is no Worker on this target, so it fails;
/// under `cargo test`, use `Simulation::tasks`.
#[cfg(not(target_arch = "wasm32"))]
pub fn tasks(_: &worker::Env, _agent_id: &str, _: Caller) -> Result<Tasks, protocol::Error> {
    Err(not_a_worker())
}

/// Opens an approval handle that the agent with this id gave. There is no Worker on this target,
/// so it fails; under `cargo test`, use `Simulation::approval`.
#[cfg(not(target_arch = "wasm32"))]
pub fn approval(
    _: &worker::Env,
    _agent_id: &str,
    _handle: &str,
) -> Result<Approval, protocol::Error> {
    Err(not_a_worker())
}

/// Who sent a request to one of the application's own routes. There is no Worker on this target, so
/// it refuses; under `cargo test`, use `Simulation::authenticate`.
#[cfg(not(target_arch = "wasm32"))]
pub async fn authenticate(
    _: &worker::Env,
    _agent_id: &str,
    _: &worker::Request,
) -> Result<auth::Identity, worker::Response> {
    Err(worker::Response::builder().with_status(500).empty())
}

#[cfg(not(target_arch = "wasm32"))]
fn not_a_worker() -> protocol::Error {
    protocol::Error::new(protocol::ErrorKind::Internal, "This is not running on a Worker")
}
