//! A page token is a position in the listing, with a checksum over it and its owner.
//!
//! It needs no secret: a made-up position shows the caller nothing but their own tasks.

use crate::shard::{self, ObjectKey};
use crate::store::Position;
use a2a_edge_core::{Error, ListTasksRequest, wire};
use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};

fn checksum(owner: &ObjectKey, position: &[u8]) -> [u8; 8] {
    (shard::fingerprint(&[owner.sibling(0).name().as_bytes(), position]) as u64).to_be_bytes()
}

pub(super) fn write(owner: &ObjectKey, position: &Position) -> String {
    let position = wire::to_json(position);
    URL_SAFE_NO_PAD.encode([&checksum(owner, &position)[..], &position].concat())
}

pub(crate) fn read(
    owner: &ObjectKey,
    request: &ListTasksRequest,
) -> Result<Option<Position>, Error> {
    let position = |token: &String| {
        let bytes = URL_SAFE_NO_PAD.decode(token).ok()?;
        let (given, position) = bytes.split_first_chunk()?;
        serde_json::from_slice(position).ok().filter(|_| *given == checksum(owner, position))
    };
    let forged =
        || Error::invalid_params("pageToken", "is not a nextPageToken that this agent gave you");
    request.page_token.as_ref().map(|token| position(token).ok_or_else(forged)).transpose()
}
