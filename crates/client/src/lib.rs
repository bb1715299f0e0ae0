//! An A2A 1.0 client.
//!
//! ```no_run
//! # use a2a_edge_client::{Client, Error, Transport};
//! # async fn example(transport: impl Transport + 'static) -> Result<(), Error> {
//! // In a browser or a Worker, `Client::connect(url)` uses `fetch`; elsewhere, the feature `reqwest`.
//! let agent = Client::builder(transport).connect("https://agent.example").await?;
//! let mut updates = agent.stream("Hello");
//! while let Some(update) = updates.next().await {
//!     println!("{:?}", update?.event);
//! }
//! println!("{:?}", updates.answer().map(|answer| answer.text()));
//! # Ok(()) }
//! ```
//!
//! Dropping a future or an [`Updates`] aborts its request. The task itself goes on.

mod address;
mod answer;
mod builder;
mod client;
mod connection;
mod credentials;
mod direct;
mod discovery;
mod dispatch;
mod draft;
mod error;
mod events;
#[cfg(target_arch = "wasm32")]
pub mod fetch;
mod follower;
#[cfg(feature = "grpc-web")]
mod grpc_web;
mod interface;
mod interim;
#[cfg(all(feature = "reqwest", not(target_arch = "wasm32")))]
pub mod native;
mod outgoing;
mod overlap;
mod reply;
mod retry;
mod settings;
pub mod signature;
mod stencil;
mod tally;
mod updates;
pub mod webhook;

pub use a2a_edge_core as protocol;
pub use a2a_edge_core::{Binding, Version, http::Transport};
#[doc(hidden)]
pub use address::Address;
pub use answer::Answer;
pub use builder::{Builder, Notice};
pub use client::Client;
pub use credentials::TokenSource;
pub use dispatch::Exchange;
pub use error::Error;
pub use interim::Interim;
pub use outgoing::Outgoing;
pub use retry::RetryNow;
pub use updates::{Update, Updates};

/// The client beneath its typed face, for the npm package. It is no part of the stable API.
#[doc(hidden)]
pub mod untyped {
    pub use crate::answer::closing;
    pub use crate::connection::Connection;
    pub use crate::error::Failure;
    pub use crate::follower::{Follower, Step};
    pub use crate::retry::millis;
    pub use crate::stencil::{Shape, chunk_text};
}
