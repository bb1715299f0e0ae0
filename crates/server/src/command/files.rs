//! Files in the bucket: their addresses, and what the front asks of an object about them.

use a2a_edge_core::{Error, ErrorKind, Id};
use serde::{Deserialize, Serialize};

pub(crate) const FILES: &str = "urn:a2a-edge:files:v1";
/// Below the agent's endpoint. An object's name and a file's id follow.
pub(crate) const PATH: &str = "/edge/files/";
const ID_BYTES: usize = 32;

#[derive(Serialize, Deserialize)]
pub(crate) enum Request {
    /// Takes note of a file before it is stored, so that none is ever stored unknown.
    Expect(Id, Description),
    /// Fails if the note has been erased since.
    Confirm(Id),
    /// Answers with a new link's query and when that expires. The last is a task's or a conversation's id.
    Link(Id, Vec<Id>),
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Description {
    pub(crate) filename: String,
    pub(crate) media_type: String,
    pub(crate) size: u64,
}

impl Description {
    pub(crate) fn new(filename: &str, media_type: &str, size: u64) -> Self {
        Self {
            filename: format!("{filename:.255}"),
            media_type: format!("{media_type:.255}"),
            size,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Link {
    pub(crate) file: Id,
    pub(crate) expires: i64,
    pub(crate) signature: String,
}

pub(crate) fn new_id(random: u128) -> Id {
    Id::joined("f1", format_args!("{random:032x}"))
}

/// This is stored format, and so is [`url`].
pub(crate) fn bucket_key(object: &str, file: &str) -> String {
    format!("a2a/{object}/{file}")
}

pub(crate) fn url(endpoint: &str, object: &str, file: &str) -> String {
    format!("{endpoint}{PATH}{object}/{file}")
}

/// Each of this object's files whose URL is in the text.
pub(crate) fn named_in<'a>(text: &'a str, object: &str) -> impl Iterator<Item = Id> + use<'a> {
    let start = format!("{PATH}{object}/");
    let found: Vec<_> =
        memchr::memmem::find_iter(text.as_bytes(), &start).map(|at| at + start.len()).collect();
    found.into_iter().filter_map(|at| Id::new(text.get(at..at + "f1-".len() + ID_BYTES)?))
}

/// The same words for a link that is forged, has expired, or leads to nothing.
pub(crate) fn bad_link() -> Error {
    Error::new(
        ErrorKind::PermissionDenied,
        "This link is not valid, or has expired. Ask the agent for a new one",
    )
}

pub(crate) fn not_found() -> Error {
    Error::new(
        ErrorKind::TaskNotFound,
        "You have no such file. It may have expired, or gone with its task",
    )
}
