//! What agents' authors use, tested in memory. The suites on workerd are beside this crate.
#![cfg(not(target_arch = "wasm32"))]

#[cfg(test)]
mod chat;
#[cfg(test)]
mod delegation;
#[cfg(test)]
#[path = "../../../pkg/templates/rust/src/lib.rs"]
mod template;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust-agents.md")]
#[doc = include_str!("../../../docs/delegation.md")]
#[doc = include_str!("../../../docs/protocol-extensions.md")]
#[doc = include_str!("../../../docs/security.md")]
#[doc = include_str!("../../../docs/long-running-work.md")]
mod manual {}
