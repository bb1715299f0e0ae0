//! ProtoJSON: text becomes a borrowed tree, and the tree becomes checked types.
//!
//! Derived `Deserialize` can neither name a field's path nor accept the spellings that ProtoJSON
//! allows, and it costs several times the code size in WebAssembly.

#[macro_use]
mod macros;
mod decode;
mod limits;
mod node;

pub(crate) use decode::{Decode, Fields, Invalid, same_name};
pub use limits::JsonLimits;
pub(crate) use macros::is_unset;
pub(crate) use node::Node;

use alloc::vec::Vec;

/// Serialises a model value. The model has only string keys and finite numbers, so this cannot fail.
pub fn to_json(value: &impl serde::Serialize) -> Vec<u8> {
    serde_json::to_vec(value).unwrap_or_default()
}
