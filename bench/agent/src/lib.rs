//! The scripted agent behind a bearer key, and nothing else.

#[path = "../../../tests/scripted/src/scripted.rs"]
mod scripted;

use a2a_edge_worker::Hosted;

a2a_edge_worker::export!(Hosted::new("keyed", scripted::Scripted).bearer_key("alice", "ALICE_KEY"));
