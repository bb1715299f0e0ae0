//! The server, driven from outside. `docs/testing.md` describes the three parts.
#![cfg(not(target_arch = "wasm32"))]
#![allow(clippy::expect_used, clippy::indexing_slicing, clippy::panic, clippy::unwrap_used)]

#[macro_use]
mod harness;
mod engine;
mod protocol;
mod simulation;
