//! The trusted keys that a signature may be by.

use super::{Verification, parse, text};
use crate::address::Address;
use crate::error::Failure;
use crate::reply::Reply;
use a2a_edge_core::http::Request;
use a2a_edge_core::wire::{Host, Node, text::to_string};

/// Each key costs a check of each form.
const MOST_KEYS: usize = 8;

/// The JSON of each key that has the header's id, or none.
pub(super) fn fitting(host: &dyn Host, keys: &[Node], header: &Node) -> Vec<String> {
    let mut fitting = Vec::new();
    for key in keys {
        let id = text(key, "kid");
        if fitting.len() < MOST_KEYS && (id.is_empty() || id == text(header, "kid")) {
            fitting.push(to_string(host, key));
        }
    }
    fitting
}

/// The request for the key set that the header names, if that is trusted.
pub(super) fn request(trust: &Verification, header: &Node, card_url: &str) -> Option<Request> {
    let set = Address::parse(text(header, "jku"))?;
    let mut request = Request::new("GET", set.url().as_str());
    // An open redirect on a trusted origin would otherwise lead to anyone's keys.
    request.follow_redirects = false;
    let is_trusted = if trust.pinned.is_empty() && trust.key_sets.is_empty() {
        set.origin == Address::parse(card_url)?.origin
    } else {
        trust.key_sets.contains(&request.url)
    };
    is_trusted.then_some(request)
}

/// The keys that fit, of the set in the reply to that request.
pub(super) fn downloaded(
    host: &dyn Host,
    reply: Result<Box<Reply>, Failure>,
    header: &Node,
) -> Result<Vec<String>, String> {
    let url = text(header, "jku");
    let reply = reply.map_err(|cause| format!("{url} did not load. {cause}"))?;
    match parse(host, &reply.body).get("keys") {
        Some(Node::List(keys)) if reply.is_success => Ok(fitting(host, keys, header)),
        _ => Err(format!("{url} is not a key set")),
    }
}
