//! What the front and the shards exchange for a listing.
//!
//! A page token is a position in the listing, with a checksum over it and its owner.
//! It needs no secret: a made-up position shows the caller nothing but their own tasks.

use crate::base::shard::{self, ObjectKey};
use a2a_edge_core::{Error, Id, wire};
use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use serde::{Deserialize, Serialize};

/// A place in the order of a listing, which runs from the greatest down.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Position(pub(crate) i64, pub(crate) Id);

/// The first line of a shard's answer to ListTasks. A line for each task follows, in this order,
/// except that the position after a full page has none.
#[derive(Serialize, Deserialize)]
pub(crate) struct ShardPage {
    pub(crate) total: i64,
    pub(crate) positions: Vec<Position>,
}

fn checksum(owner: &ObjectKey, position: &[u8]) -> [u8; 8] {
    (shard::fingerprint(&[owner.sibling(0).name().as_bytes(), position]) as u64).to_be_bytes()
}

pub(crate) fn write_token(owner: &ObjectKey, position: &Position) -> String {
    let position = wire::to_json(position);
    URL_SAFE_NO_PAD.encode([&checksum(owner, &position)[..], &position].concat())
}

pub(crate) fn read_token(
    owner: &ObjectKey,
    token: Option<&String>,
) -> Result<Option<Position>, Error> {
    let position = |token: &String| {
        let bytes = URL_SAFE_NO_PAD.decode(token).ok()?;
        let (given, position) = bytes.split_first_chunk()?;
        serde_json::from_slice(position).ok().filter(|_| *given == checksum(owner, position))
    };
    let forged =
        || Error::invalid_params("pageToken", "is not a nextPageToken that this agent gave you");
    token.map(|token| position(token).ok_or_else(forged)).transpose()
}
