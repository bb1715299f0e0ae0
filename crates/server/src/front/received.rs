//! A request's body, and the call in it, within the memory budget.

use crate::base::gather::{Gathered, Unread};
use crate::base::memory::{Reservation, SMALL_BYTES};
use crate::base::{json, platform::Platform};
use crate::settings::Limits;
use a2a_edge_core::http::{self, Body, Headers, essence};
use a2a_edge_core::wire::opaque::{self, Node};
use a2a_edge_core::wire::{self, Call, Operation};
use a2a_edge_core::{Error, ErrorKind};

/// What a request takes besides its body.
const REQUEST_BYTES: usize = 4 << 10;
/// How long a large body may take to arrive.
const UPLOAD_TIME: std::time::Duration = std::time::Duration::from_secs(300);

/// A call whose application data has never been a tree of values.
pub(super) struct Received {
    /// A message's parts and all metadata are left out of it.
    pub(super) call: Call,
    /// The whole parameters, in the one form that the core writes.
    pub(super) params: Vec<u8>,
    /// Each part whose media type is known and is not that of the part before, by its index.
    pub(super) media_types: Vec<(usize, String)>,
}

impl Received {
    /// `size` is about that of the parameters' JSON.
    pub(super) fn read(operation: Operation, given: Node, size: usize) -> Result<Self, Error> {
        let normal = opaque::normalise(operation, given)?;
        let (mut params, mut media_types) = (Vec::new(), Vec::<(usize, String)>::new());
        json::append(&mut params, &normal, size);
        let parts = normal.get("message").and_then(|message| message.get("parts"));
        for (index, part) in parts.map_or(&[][..], Node::items).iter().enumerate() {
            let is_new = |given: &String| media_types.last().is_none_or(|(_, last)| last != given);
            media_types.extend(media_type(part).filter(is_new).map(|given| (index, given)));
        }
        Ok(Self { call: opaque::without_content(operation, normal)?, params, media_types })
    }
}

/// A file of no stated type is left for the agent to judge.
fn media_type(part: &Node) -> Option<String> {
    let implied = || match (part.get("text"), part.get("data")) {
        (Some(_), _) => Some("text/plain"),
        (_, Some(_)) => Some(wire::JSON),
        _ => None,
    };
    part.get("mediaType").and_then(Node::as_str).or_else(implied).map(essence)
}

/// The reservation covers the body, and then what it is made into.
pub(super) async fn read_body(
    platform: &dyn Platform,
    limits: &Limits,
    headers: &Headers,
    body: Body,
) -> Result<(Vec<u8>, Reservation), Error> {
    let limit = limits.request_bytes;
    let refuse = |unread| match unread {
        Unread::TooLarge => {
            let message = format!(
                "The request is larger than the limit of {limit} bytes; send large files by URL"
            );
            Error::new(ErrorKind::TooLarge, message)
        }
        Unread::NoRoom(error) => error,
        Unread::Broken => Error::new(ErrorKind::InvalidRequest, "The request's body broke off"),
    };
    let declared = headers.get("content-length").and_then(|length| length.parse::<u64>().ok());
    if declared.is_some_and(|length| length > limit as u64) {
        return Err(refuse(Unread::TooLarge));
    }
    let declared = declared.map(|length| length as usize);
    let gathered = Gathered::expecting(platform, declared, limit).await.map_err(refuse)?;
    let reading = gathered.finish(body, platform);
    let read = match declared {
        Some(0..=SMALL_BYTES) => reading.await,
        // A slow sender must not keep the memory for ever.
        _ => http::within(platform, UPLOAD_TIME, reading).await.unwrap_or(Err(Unread::Broken)),
    };
    let Gathered { bytes, mut held, .. } = read.map_err(refuse)?;
    held.set(REQUEST_BYTES + bytes.len());
    Ok((bytes, held))
}
