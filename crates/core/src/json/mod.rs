//! ProtoJSON: text becomes a tree, one normaliser makes that tree strict, and the strict tree is
//! either used as it is or moved into the model's types.
//!
//! Derived `Deserialize` can neither name a field's path nor accept the spellings that ProtoJSON
//! allows, and it costs several times the code size in WebAssembly.

#[macro_use]
mod macros;
mod fields;
pub mod form;
mod host;
mod invalid;
mod limits;
mod node;
mod normalise;
mod number;
pub mod text;
mod typed;

pub use fields::Fields;
pub(crate) use fields::same_name;
pub use host::{Host, Native};
pub use invalid::Invalid;
pub use limits::{JsonLimits, Shape, measure};
pub(crate) use macros::{Unset, is_unset};
pub use node::Node;
pub(crate) use normalise::{Enumeration, Kind, Member, Normaliser, Outcome, Table};
pub(crate) use number::Number;
pub use typed::Model;
pub(crate) use typed::{Decode, Members};

use alloc::vec::Vec;

/// Serialises a model value. The model has only string keys and finite numbers, so this cannot fail.
pub fn to_json(value: &impl serde::Serialize) -> Vec<u8> {
    serde_json::to_vec(value).unwrap_or_default()
}
