//! Tests of the client over a scripted transport, on a virtual clock. One binary, since each costs a link.
#![cfg(not(target_arch = "wasm32"))]
#![allow(clippy::expect_used, clippy::indexing_slicing, clippy::panic, clippy::unwrap_used)]

mod agent;
mod answers;
mod calls;
mod credentials;
mod discovery;
mod network;
mod polling;
mod recovery;
mod resuming;
mod schemes;
mod sending;
mod signatures;
mod streams;
mod versions;
mod webhook;
