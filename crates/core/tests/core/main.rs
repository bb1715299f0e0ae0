//! Tests of the core through its public API. One binary, since each costs a link.
#![allow(clippy::expect_used, clippy::indexing_slicing, clippy::panic, clippy::unwrap_used)]

mod cards;
mod errors;
mod generate;
mod grpc_web;
mod json_rpc;
mod limits;
mod mutated_input;
mod reducer;
mod replies;
mod requests;
mod rest;
mod round_trips;
mod sse;
mod support;
mod translations;
mod trees;
mod v0_3_forms;
mod values;
