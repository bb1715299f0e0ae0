//! The trusted keys that a signature may be by.

use super::{Verification, parse, text};
use crate::address::Address;
use crate::credentials::Authority;
use crate::exchange::{self, REPLY_TIMEOUT};
use crate::{Builder, dispatch};
use a2a_edge_core::http::Request;
use a2a_edge_core::wire::{Node, text::to_string};

/// Each key costs a check of each form.
const MOST_KEYS: usize = 8;

/// The JSON of each.
pub(super) async fn find(
    trust: &Verification,
    settings: &Builder,
    header: &Node<'_>,
    card: &Address,
) -> Result<Vec<String>, String> {
    let key_id = text(header, "kid");
    let fitting = |keys: &[Node]| {
        let mut fitting = Vec::new();
        for key in
            keys.iter().filter(|key| ["", key_id].contains(&text(key, "kid"))).take(MOST_KEYS)
        {
            fitting.push(to_string(settings.host, key));
        }
        fitting
    };
    let mut keys = fitting(&trust.pinned);
    let trusts_origin = trust.pinned.is_empty() && trust.key_sets.is_empty();
    let is_trusted = |set: &Address| {
        (trusts_origin && set.origin == card.origin)
            || trust.key_sets.iter().any(|url| Address::parse(url).as_ref() == Some(set))
    };
    if keys.is_empty()
        && let Some(set) = Address::parse(text(header, "jku")).filter(is_trusted)
    {
        keys = fitting(&download(settings, &set.url()).await?);
    }
    if keys.is_empty() { Err(format!("no trusted key has the id \"{key_id}\"")) } else { Ok(keys) }
}

async fn download(settings: &Builder, url: &str) -> Result<Vec<Node<'static>>, String> {
    let fetch = async {
        let mut request = Request::new("GET", url);
        // An open redirect on a trusted origin would otherwise lead to anyone's keys.
        request.follow_redirects = false;
        let response = dispatch::send(settings, &Authority::default(), request).await?;
        Ok((response.is_success(), exchange::read_body(settings, response).await?))
    };
    let fetched = exchange::timed(settings, REPLY_TIMEOUT, fetch).await;
    let (succeeded, body) = fetched.map_err(|cause| format!("{url} did not load. {cause}"))?;
    let set = parse(settings.host, &body).filter(|_| succeeded).unwrap_or_default();
    match set.get("keys") {
        Some(Node::List(keys)) => Ok(keys.clone()),
        _ => Err(format!("{url} is not a key set")),
    }
}
