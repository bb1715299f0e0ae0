//! What every other part stands on: the platform's ports, the memory budget, ids and URLs.

mod caller;
mod failure;
pub(crate) mod gather;
pub(crate) mod jose;
pub(crate) mod json;
pub(crate) mod memory;
pub(crate) mod platform;
pub(crate) mod secrets;
pub(crate) mod shard;
pub(crate) mod trace;
pub(crate) mod url;

pub use caller::Caller;
pub use failure::{Failure, Result};

/// Some firewalls refuse a request that has none.
pub(crate) const USER_AGENT: &str = "a2a-edge";
