//! Finding a card.

use crate::address::Address;
use crate::builder::Options;
use crate::credentials::Authority;
use crate::error::Failure;
use crate::reply::{self, Reply};
use crate::signature::Signature;
use crate::{Binding, Error, Version};
use a2a_edge_core::http::Request;
use a2a_edge_core::wire::form::{Owned, Tree};
use a2a_edge_core::wire::{self, CARD_PATH, Codec, Host, Operation};
use a2a_edge_core::{AgentCard, ErrorKind, at};

const OLD_CARD_PATH: &str = "/.well-known/agent.json";

/// How many directories of an endpoint's path are searched for its card.
const MOST_PARENTS: usize = 4;

type Card = Owned<Tree, AgentCard>;

/// A card, and what is known about it.
pub(crate) struct Found {
    pub(crate) card: Card,
    pub(crate) json: Vec<u8>,
    /// Where it was found.
    pub(crate) url: String,
    /// The origin that the caller named, which may receive credentials.
    pub(crate) origin: String,
    pub(crate) signature: Signature,
}

impl Found {
    fn new(card: Card, json: Vec<u8>, url: &str, origin: &str) -> Box<Self> {
        let (url, origin) = (url.into(), origin.into());
        Box::new(Self { card, json, url, origin, signature: Signature::Unchecked })
    }

    fn has_endpoint(&self, directory: &str) -> bool {
        let card = self.card.view();
        at!(card.supported_interfaces).items().any(|interface| {
            Address::resolve(&self.url, at!(interface.url).text()).is_some_and(|mut endpoint| {
                endpoint.leave_out_route(Version::V1_0);
                endpoint.directory() == directory
            })
        })
    }
}

pub(crate) fn address(url: &str) -> Result<Address, Failure> {
    Address::parse(url).ok_or_else(|| {
        Error::invalid(
            "url",
            &format!("must start with https:// or http://, and \"{url}\" does not"),
        )
    })
}

/// Reads a card that is already at hand. Without a `url`, its first absolute endpoint stands in.
pub(crate) fn at_hand(host: &dyn Host, json: Vec<u8>, url: &str) -> Result<Box<Found>, Failure> {
    let card = host.parse(&json).and_then(|card| wire::read_card_as(host, card));
    let card: Card = card.map_err(unreadable)?;
    let mut endpoints = at!(card.supported_interfaces).items().map(|it| at!(it.url).text());
    let url = if url.is_empty() {
        endpoints.find(|url| Address::parse(url).is_some())
    } else {
        Some(url)
    };
    let advice = "The card has no absolute endpoint: give the card's URL too";
    let source = address(url.ok_or_else(|| Error::discovery(advice))?)?;
    drop(endpoints);
    Ok(Found::new(card, json, &source.url(), &source.origin))
}

pub(crate) fn unreadable(cause: a2a_edge_core::Error) -> Failure {
    Error::discovery(cause.message())
}

pub(crate) async fn find_card(options: &Options, url: &str) -> Result<Box<Found>, Failure> {
    let (settings, authority) = (&options.settings, Authority::choose(options, None)?);
    let mut search = Search::new(url)?;
    // Cards are meant to be public, and caches skip a request that carries credentials.
    let (anonymous, mut signs_in) = (Authority::default(), false);
    while let Some(request) = search.request() {
        let sender = if signs_in { &authority } else { &anonymous };
        let reply = reply::fetch(settings, sender, Ok(request)).await;
        let is_refused = reply.as_ref().is_ok_and(|reply| matches!(reply.status, 401 | 403));
        signs_in = is_refused && !signs_in && !authority.is_empty();
        if !signs_in && let Some(found) = search.consider(settings.host, reply)? {
            return Ok(found);
        }
    }
    Err(search.failure())
}

/// The places where an address's card may be, and what those that were tried have shown.
struct Search {
    address: Address,
    urls: Vec<String>,
    /// How many of them are at or under the address. The others are above it.
    own: usize,
    tried: usize,
    first_failure: Option<Failure>,
    /// The place of the nearest card that is another agent's.
    other_agent: Option<usize>,
}

impl Search {
    fn new(url: &str) -> Result<Self, Failure> {
        let mut address = address(url)?;
        address.leave_out_route(Version::V1_0);
        let (directory, mut urls) = (address.directory(), Vec::new());
        let mut add = |base: &str, path| urls.push(address.with_path(&[base, path].concat()));
        let is_card = directory.ends_with(".json");
        if !is_card {
            add(directory, CARD_PATH);
            add(directory, OLD_CARD_PATH);
        }
        add(&address.path, "");
        // The address may be an endpoint of an agent further up.
        let mut depth = directory.bytes().filter(|byte| *byte == b'/').count();
        for (end, _) in directory.bytes().enumerate().rev().filter(|(_, byte)| *byte == b'/') {
            if depth <= MOST_PARENTS {
                add(directory.get(..end).unwrap_or_default(), CARD_PATH);
            }
            depth -= 1;
        }
        let own = if is_card { 1 } else { 3 };
        Ok(Self { address, urls, own, tried: 0, first_failure: None, other_agent: None })
    }

    fn url(&self, place: usize) -> &str {
        self.urls.get(place).map_or("", |url| url)
    }

    fn request(&self) -> Option<Request> {
        let mut request = Request::new("GET", self.urls.get(self.tried)?.as_str());
        request.headers.set("Accept", wire::JSON);
        request.headers.set(wire::VERSION_HEADER, a2a_edge_core::PROTOCOL_VERSION);
        Some(request)
    }

    /// Takes in the answer to [`request`](Self::request), and gives the card if that is the one.
    fn consider(
        &mut self,
        host: &'static dyn Host,
        reply: Result<Box<Reply>, Failure>,
    ) -> Result<Option<Box<Found>>, Failure> {
        let is_own = self.tried < self.own;
        match reply.and_then(|mut reply| self.read(host, &mut reply)) {
            Ok(found) if is_own || found.has_endpoint(self.address.directory()) => {
                return Ok(Some(found));
            }
            Ok(_) => self.other_agent = self.other_agent.or(Some(self.tried)),
            Err(timeout) if matches!(*timeout, Error::Timeout(_)) => {
                return Err(if is_own { timeout } else { self.failure() });
            }
            // To a browser, a 404 without CORS headers is a network failure, so those go on too.
            Err(failure) if is_own && failure.kind() != Some(ErrorKind::MethodNotFound) => {
                self.first_failure.get_or_insert(failure);
            }
            Err(_) => {}
        }
        self.tried += 1;
        Ok(None)
    }

    fn read(&self, host: &'static dyn Host, reply: &mut Reply) -> Result<Box<Found>, Failure> {
        let (codec, url) =
            (Codec::new(host, Binding::HttpJson, Version::V1_0), self.url(self.tried));
        let card = codec.read_tree(Operation::GetExtendedAgentCard, reply.status, &reply.body);
        let card: Card = Owned(card.map_err(|error| reply.refusal(error))?);
        if at!(card.name).0.is_empty() && at!(card.supported_interfaces).0.is_empty() {
            return Err(Error::discovery(&format!("The JSON at {url} is not an agent card")));
        }
        let found_at = reply.redirected_to.as_deref().unwrap_or(url);
        Ok(Found::new(card, std::mem::take(&mut reply.body), found_at, &self.address.origin))
    }

    fn failure(&mut self) -> Failure {
        let mut problem = String::from("No agent card at ");
        for place in 0..self.own {
            problem.push_str(self.url(place));
            problem.push_str(if place + 1 < self.own { " or " } else { ". " });
        }
        let failure = self.first_failure.take();
        match (failure, self.other_agent) {
            // That card could be read, so a network failure was a 404 without CORS headers.
            (failure, Some(place))
                if failure.as_deref().is_none_or(|it| matches!(it, Error::Network(_))) =>
            {
                let url = self.url(place);
                let base = url.len() - CARD_PATH.len() - self.address.query.len();
                problem.push_str("The path is probably wrong: there is an agent at ");
                problem.push_str(url.get(..base).unwrap_or(url));
            }
            (Some(failure), _) if failure.status().is_none_or(|status| status >= 300) => {
                return failure;
            }
            (Some(failure), _) => {
                problem.push_str("The address is probably a web page, not an agent. ");
                problem.push_str(&failure.to_string());
            }
            (None, _) => problem.push_str("The server is up, so the path is probably wrong"),
        }
        Error::discovery(&problem)
    }
}
