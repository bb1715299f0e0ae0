//! Checking requests and parts for a server that keeps application data as text.
//!
//! A [`Node`] takes a fraction of the memory of a `serde_json::Value`, and is written just as the
//! model's types would be.

pub use crate::json::{Node, Shape, measure};

use super::{Call, Operation};
use crate::json::{Fields, Invalid, Kind, Model, Native, Normaliser};
use crate::{Error, Parts};
use alloc::{borrow::Cow, string::String, vec, vec::Vec};

/// What a decoder does with a request's parameters, once it has found them.
pub type Finish<'f, T> = &'f dyn Fn(Operation, Node) -> Result<T, Error>;

/// The parameters in their one strict form, or the error that [`Call`] would give for them.
pub fn normalise(operation: Operation, params: Node) -> Result<Node, Error> {
    strict(operation.params_kind(), params).map_err(Invalid::into_request_error)
}

/// The call in normalised parameters, with one empty part for its message's, and no metadata.
pub fn without_content(operation: Operation, mut params: Node) -> Result<Call, Error> {
    if let Node::Object(params) = &mut params {
        params.remove("metadata");
        if let Some(Node::Object(message)) = params.peek("message") {
            message.remove("metadata");
            if let Some(parts) = message.peek("parts") {
                *parts = Node::List(vec![Node::wrap("text", Node::text(""))]);
            }
        }
    }
    Call::decode(operation, params)
}

/// Each part of a JSON array, in its strict form.
pub fn read_parts(json: &[u8]) -> Result<Vec<Node<'_>>, Error> {
    let parts = strict(&Parts::KIND, Node::parse(json)?);
    match parts.map_err(|invalid| invalid.at("parts").into_request_error())? {
        Node::List(parts) => Ok(parts),
        _ => Ok(Vec::new()),
    }
}

/// The text and media type of a strict part that has nothing else. Any other is given back.
pub fn into_plain_text(part: Node<'_>) -> Result<(Cow<'_, str>, Option<String>), Node<'_>> {
    let is_plain = part.members().iter().all(|(name, _)| name == "text" || name == "mediaType");
    match part {
        Node::Object(mut part) if is_plain => {
            let text = part.take_text("text").unwrap_or_default();
            Ok((text, part.take_text("mediaType").map(Cow::into_owned)))
        }
        other => Err(other),
    }
}

/// Gives a strict part this media type, if it has none.
pub fn default_media_type(part: &mut Node, media_type: &str) {
    if let Node::Object(part) = part
        && !part.has("mediaType")
    {
        part.add("mediaType", Node::text(String::from(media_type)));
    }
}

fn strict<'a>(kind: &Kind, given: Node<'a>) -> Result<Node<'a>, Invalid> {
    let keep = |mut node| {
        sort(&mut node);
        node
    };
    Normaliser { host: &Native, keep }.value(kind, Some(given))
}

/// Each object's names once and in order, as in a `Value`.
fn sort(node: &mut Node) {
    match node {
        Node::List(items) => items.iter_mut().for_each(sort),
        Node::Object(fields) => {
            Fields::sort(fields);
            fields.0.iter_mut().for_each(|(_, value)| sort(value));
        }
        _ => {}
    }
}
