//! What the front asks of an object about conversations. docs/extension-routes.md specifies them.

use a2a_edge_core::{Error, ErrorKind, Id};
use serde::{Deserialize, Serialize};

pub(crate) const CONVERSATIONS: &str = "urn:a2a-edge:conversations:v1";
const MOST_TITLE_CHARACTERS: usize = 200;

#[derive(Serialize, Deserialize)]
pub(crate) struct Request {
    pub(crate) verb: Verb,
    /// Unset for the list of conversations.
    pub(crate) context: Option<Id>,
    pub(crate) page_size: usize,
    /// A page's token, or the new title.
    pub(crate) text: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Verb {
    Read,
    Rename,
    Delete,
    Watch,
}

/// One line of text, of a length that a sidebar can hold.
pub(crate) fn check_title(title: &str) -> Result<String, Error> {
    let title = title.split_whitespace().collect::<Vec<_>>().join(" ");
    if title.is_empty() || title.chars().count() > MOST_TITLE_CHARACTERS {
        return Err(Error::invalid_params(
            "title",
            &format!("must have 1 to {MOST_TITLE_CHARACTERS} characters"),
        ));
    }
    Ok(title)
}

/// Another caller's conversation gets this too, word for word.
pub(crate) fn not_found(context: &str) -> Error {
    Error::new(ErrorKind::TaskNotFound, format!("No conversation has the id {context:.200}"))
}
