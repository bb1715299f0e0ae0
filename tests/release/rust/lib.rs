//! What was written against release 405b738 must go on working. Never edit these programs, or the
//! pinned API, to make a change pass.
#![allow(deprecated)]

mod agent;
#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod client;

/// Every public item, used as a program could use it: each function is called with its arguments'
/// types, each field read, each exhaustive type matched whole, each trait implemented, and each
/// implementation of a trait relied on. So a loss or a change fails to compile, and an addition passes.
#[allow(unused, clippy::all)]
mod api {
    use {a2a_edge_client as client, a2a_edge_core as protocol, a2a_edge_server as server};

    include!("../generated/api-everywhere.rs");
    #[cfg(not(target_arch = "wasm32"))]
    include!("../generated/api-native.rs");
    #[cfg(target_arch = "wasm32")]
    include!("../generated/api-wasm.rs");
}
