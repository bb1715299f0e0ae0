//! Finding a card, and choosing one of its interfaces.

use crate::address::Address;
use crate::credentials::Authority;
use crate::error::Failure;
use crate::exchange::{self, REPLY_TIMEOUT, Whole};
use crate::{Binding, Builder, Error, Version, dispatch};
use a2a_edge_core::http::Request;
use a2a_edge_core::wire::form::{Owned, Tree};
use a2a_edge_core::wire::{self, CARD_PATH, Codec, Host, Operation};
use a2a_edge_core::{AgentCard, ErrorKind, at};

const OLD_CARD_PATH: &str = "/.well-known/agent.json";

/// How many directories of an endpoint's path are searched for its card.
const MOST_PARENTS: usize = 4;

/// A card, its JSON, and the URL that it was found at.
pub(crate) struct Found {
    pub(crate) card: Owned<Tree, AgentCard>,
    pub(crate) json: Vec<u8>,
    pub(crate) url: String,
}

pub(crate) fn address(url: &str) -> Result<Address, Failure> {
    Address::parse(url).ok_or_else(|| {
        let problem = format!("must start with https:// or http://, and \"{url}\" does not");
        Error::Input(a2a_edge_core::Error::invalid_params("url", &problem)).into()
    })
}

/// Reads a card that is already at hand, and gives the origin that it counts as coming from.
pub(crate) fn at_hand(
    host: &dyn Host,
    json: Vec<u8>,
    url: &str,
) -> Result<(Found, String), Failure> {
    let card = host.parse(&json).and_then(|card| wire::read_card_as(host, card));
    let card = card.map_err(unreadable)?;
    let source = if url.is_empty() {
        let mut endpoints = at!(card.supported_interfaces).items();
        endpoints.find_map(|interface| Address::parse(at!(interface.url).text())).ok_or_else(
            || {
                Error::Discovery(
                    "The card has no absolute endpoint: give the card's URL too".into(),
                )
            },
        )?
    } else {
        address(url)?
    };
    Ok((Found { card, json, url: source.url() }, source.origin))
}

pub(crate) fn unreadable(cause: a2a_edge_core::Error) -> Error {
    Error::Discovery(cause.message().into())
}

pub(crate) async fn find_card(
    settings: &Builder,
    authority: &Authority,
    address: &Address,
) -> Result<Found, Failure> {
    let mut address = address.clone();
    address.leave_out_route(Version::V1_0);
    let directory = address.directory();
    let mut paths = vec![address.path.clone()];
    if !directory.ends_with(".json") {
        paths.splice(0..0, [CARD_PATH, OLD_CARD_PATH].map(|path| [directory, path].concat()));
    }
    let mut tried = Vec::new();
    let mut first_failure = None;
    for url in paths.iter().map(|path| address.with_path(path)) {
        match fetch_card(settings, authority, &url).await {
            Ok(found) => return Ok(found),
            Err(timeout) if matches!(*timeout, Error::Timeout(_)) => return Err(timeout),
            // To a browser, a 404 without CORS headers is a network failure, so those go on too.
            Err(failure) if failure.kind() != Some(ErrorKind::MethodNotFound) => {
                first_failure.get_or_insert(failure);
            }
            Err(_) => {}
        }
        tried.push(url);
    }
    // The address may be an endpoint of an agent further up. Any other card there is another agent's.
    let mut other_agent = None;
    let parents = directory.match_indices('/').take(MOST_PARENTS);
    for parent in
        Vec::from_iter(parents.filter_map(|(end, _)| directory.get(..end))).into_iter().rev()
    {
        match fetch_card(settings, authority, &address.with_path(&[parent, CARD_PATH].concat()))
            .await
        {
            Ok(found) if has_endpoint(&found, directory) => return Ok(found),
            Ok(_) => other_agent = other_agent.or(Some(parent)),
            Err(timeout) if matches!(*timeout, Error::Timeout(_)) => break,
            Err(_) => {}
        }
    }
    let advice = match (first_failure.map(|failure| *failure), other_agent) {
        // That card could be read, so the failure was a 404 without CORS headers.
        (None | Some(Error::Network(_)), Some(parent)) => {
            format!("The path is probably wrong: there is an agent at {}{parent}", address.origin)
        }
        (Some(failure), _) if failure.status().is_none_or(|status| status >= 300) => {
            return Err(failure.into());
        }
        (Some(failure), _) => {
            format!("The address is probably a web page, not an agent. {failure}")
        }
        (None, None) => "The server is up, so the path is probably wrong".into(),
    };
    Err(Error::Discovery(format!("No agent card at {}. {advice}", tried.join(" or "))).into())
}

fn has_endpoint(found: &Found, directory: &str) -> bool {
    let card = found.card.view();
    at!(card.supported_interfaces).items().any(|interface| {
        Address::resolve(&found.url, at!(interface.url).text()).is_some_and(|mut endpoint| {
            endpoint.leave_out_route(Version::V1_0);
            endpoint.directory() == directory
        })
    })
}

async fn fetch_card(
    settings: &Builder,
    authority: &Authority,
    url: &str,
) -> Result<Found, Failure> {
    let fetch = async {
        let mut request = Request::new("GET", url);
        request.headers.set("Accept", wire::JSON);
        request.headers.set(wire::VERSION_HEADER, a2a_edge_core::PROTOCOL_VERSION);
        // Cards are meant to be public, and caches skip a request that carries credentials.
        let mut response = dispatch::send(settings, &Authority::default(), request.clone()).await?;
        if matches!(response.status, 401 | 403) && !authority.is_empty() {
            response = dispatch::send(settings, authority, request).await?;
        }
        let found_at = response.redirected_to.take().unwrap_or_else(|| url.into());
        let codec = Codec::new(settings.host, Binding::HttpJson, Version::V1_0);
        let whole = Whole::read(settings, codec, response).await?;
        let card: Owned<Tree, AgentCard> = whole.decode(Operation::GetExtendedAgentCard)?;
        if at!(card.name).text().is_empty() && at!(card.supported_interfaces).items().len() == 0 {
            return Err(Error::Discovery(format!("The JSON at {url} is not an agent card")).into());
        }
        Ok(Found { card, json: whole.body, url: found_at })
    };
    exchange::timed(settings, REPLY_TIMEOUT, fetch).await
}
