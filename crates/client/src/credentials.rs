//! Matching the caller's secrets to what a card asks for.

use crate::Error;
use crate::builder::Options;
use crate::error::Failure;
use a2a_edge_core::http::{Headers, Request, TransportError, split_around};
use a2a_edge_core::wire::form::{Form, Tree, View};
use a2a_edge_core::wire::{Demand, Host};
use a2a_edge_core::{AgentCard, ApiKeyLocation, StringList, at};
use futures::future::LocalBoxFuture;
use std::rc::Rc;

/// Gives bearer tokens that can expire.
pub trait TokenSource {
    /// The token for one request. `refused` is one that the agent has just answered with 401:
    /// give another, and the request is made once more.
    fn token(&self, refused: Option<&str>) -> LocalBoxFuture<'static, Result<String, String>>;
}

/// The secrets that a caller holds.
#[derive(Clone, Default)]
pub(crate) struct Credentials {
    pub(crate) bearer: Option<String>,
    pub(crate) tokens: Option<Rc<dyn TokenSource>>,
    /// Already in base64.
    pub(crate) basic: Option<String>,
    pub(crate) api_key: Option<String>,
    pub(crate) by_scheme: Vec<(String, String)>,
}

/// What is added to each request.
#[derive(Clone, Default)]
pub(crate) struct Authority {
    headers: Headers,
    query: String,
    pub(crate) tokens: Option<Rc<dyn TokenSource>>,
}

impl Authority {
    /// For a card's first requirement that the caller's secrets meet. Failing that, a token or a
    /// password is sent anyway, since many cards do not say what they need.
    pub(crate) fn choose(options: &Options, card: Option<Card>) -> Result<Self, Failure> {
        let (held, host) = (&options.credentials, options.settings.host);
        let plain = || Self { headers: options.headers.clone(), ..Self::default() };
        let mut authority = plain();
        let choices = card.map(|card| choices(host, card)).unwrap_or_default();
        let is_met = choices.iter().any(|schemes| {
            let is_met = authority.meet(held, schemes).is_some();
            if !is_met {
                authority = plain();
            }
            is_met
        });
        if !is_met
            && authority.add_bearer(held).or_else(|| authority.add_basic(held)).is_none()
            && let Some(card) = card.filter(|_| held.has_keys())
        {
            let problem = format!("does not meet the card. {}", describe_wants(host, card));
            return Err(Error::invalid("auth", &problem));
        }
        authority.headers.iter().try_for_each(|(name, value)| check_header(name, value))?;
        Ok(authority)
    }

    fn meet(&mut self, held: &Credentials, schemes: &[Named]) -> Option<()> {
        let mut outcome = None;
        for Named { name, demand, .. } in schemes {
            // A certificate is the transport's business, so alone it is no reason to stop looking.
            if !matches!(demand, Some(Demand::Certificate)) {
                outcome = Some(self.add(held, name, demand.as_ref()?)?);
            }
        }
        outcome
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.headers.iter().next().is_none() && self.query.is_empty() && self.tokens.is_none()
    }

    pub(crate) fn apply(&self, request: &mut Request, token: Option<&str>) {
        for (name, value) in self.headers.iter() {
            request.headers.set(name, value);
            // `fetch` drops only `Authorization` when a redirect leaves the origin.
            request.follow_redirects &= name.eq_ignore_ascii_case("authorization");
        }
        if let Some(query) = self.query.strip_prefix('&') {
            request.url.push(if split_around(&request.url, "?").is_some() { '&' } else { '?' });
            request.url.push_str(query);
            request.follow_redirects = false;
        }
        if let Some(token) = token {
            request.headers.set("Authorization", ["Bearer ", token].concat());
        }
    }

    /// Transports quote the URL in their errors, and a key may be in its query.
    pub(crate) fn redact(&self, cause: TransportError) -> TransportError {
        let Some(query) = self.query.strip_prefix('&') else { return cause };
        let mut words = cause.to_string();
        while let Some((before, after)) = split_around(&words, query) {
            words = [before, "…", after].concat();
        }
        cause.reworded(words)
    }

    /// `None` if the caller has nothing for this scheme.
    fn add(&mut self, held: &Credentials, name: &str, demand: &Demand) -> Option<()> {
        let named = held.by_scheme.iter().find(|(known, _)| known == name).map(|(_, key)| key);
        let http_scheme = match demand {
            Demand::ApiKey(key) => {
                let location = Tree::scalar(at!(key.location).0)?;
                return self.add_key(
                    location,
                    at!(key.name).text(),
                    named.or(held.api_key.as_ref())?,
                );
            }
            Demand::Http(http) if !at!(http.scheme).text().eq_ignore_ascii_case("bearer") => {
                at!(http.scheme).text()
            }
            Demand::Http(_) | Demand::AccessToken => "Bearer",
            Demand::Certificate => return None,
        };
        match named {
            Some(_) => self.add_authorization(http_scheme, named),
            None if http_scheme == "Bearer" => self.add_bearer(held),
            None if http_scheme.eq_ignore_ascii_case("basic") => self.add_basic(held),
            None => None,
        }
    }

    fn add_bearer(&mut self, held: &Credentials) -> Option<()> {
        self.tokens.clone_from(&held.tokens);
        match self.tokens {
            Some(_) => Some(()),
            None => self.add_authorization("Bearer", held.bearer.as_ref()),
        }
    }

    fn add_basic(&mut self, held: &Credentials) -> Option<()> {
        self.add_authorization("Basic", held.basic.as_ref())
    }

    fn add_authorization(&mut self, scheme: &str, secret: Option<&String>) -> Option<()> {
        self.headers.set("Authorization", [scheme, " ", secret?].concat());
        Some(())
    }

    fn add_key(&mut self, location: ApiKeyLocation, name: &str, key: &str) -> Option<()> {
        match location {
            ApiKeyLocation::Header => self.headers.set(name, key),
            ApiKeyLocation::Cookie => {
                let earlier = self.headers.get("Cookie").map(|earlier| [earlier, "; "].concat());
                self.headers.set("Cookie", [&earlier.unwrap_or_default(), name, "=", key].concat());
            }
            ApiKeyLocation::Query => {
                for (mark, text) in [('&', name), ('=', key)] {
                    self.query.push(mark);
                    form_urlencoded::byte_serialize(text.as_bytes())
                        .for_each(|it| self.query.push_str(it));
                }
            }
            _ => return None,
        }
        Some(())
    }
}

impl Credentials {
    fn has_keys(&self) -> bool {
        self.api_key.is_some() || !self.by_scheme.is_empty()
    }
}

type Card<'a> = View<'a, Tree, AgentCard>;

/// A scheme that a card asks for.
struct Named<'a> {
    name: &'a str,
    /// `None` unless the card defines the scheme in a way that this client knows.
    demand: Option<Demand>,
    scopes: Option<View<'a, Tree, StringList>>,
}

/// The sets of schemes that would each do. A card with no requirements offers each scheme alone.
fn choices<'a>(host: &dyn Host, card: Card<'a>) -> Vec<Vec<Named<'a>>> {
    let schemes = at!(card.security_schemes);
    let named = |name, scopes| Named {
        name,
        demand: schemes.get(name).and_then(|scheme| scheme.demand(host)),
        scopes,
    };
    let mut choices = Vec::new();
    for requirement in at!(card.security_requirements).items() {
        let mut together = Vec::new();
        for (name, scopes) in at!(requirement.schemes).entries() {
            together.push(named(name, Some(scopes)));
        }
        choices.push(together);
    }
    if choices.is_empty() {
        for (name, _) in schemes.entries() {
            choices.push(vec![named(name, None)]);
        }
    }
    choices
}

/// A sentence on what the card asks of callers.
pub(crate) fn describe_wants(host: &dyn Host, card: Card) -> String {
    let mut wants = String::new();
    for schemes in &choices(host, card) {
        let mut joint = if wants.is_empty() { "The agent wants" } else { ", or" };
        for Named { name, demand, scopes } in schemes {
            let [before, subject, after] = describe(demand.as_ref());
            wants.push_str(&format!("{joint} {before}{subject}{after} (\"{name}\")"));
            joint = " and";
            let Some(scopes) = scopes else { continue };
            for (index, scope) in at!(scopes.list).items().enumerate() {
                wants.push_str(if index == 0 { " with the scopes " } else { " " });
                wants.push_str(scope.text());
            }
        }
    }
    if wants.is_empty() { "The card names no way to authenticate".into() } else { wants }
}

fn describe(demand: Option<&Demand>) -> [&str; 3] {
    match demand {
        Some(Demand::ApiKey(key)) => ["an API key in ", at!(key.name).text(), ""],
        Some(Demand::Http(http)) => ["HTTP ", at!(http.scheme).text(), " credentials"],
        Some(Demand::AccessToken) => ["an OAuth access token", "", ""],
        Some(Demand::Certificate) => ["a client certificate", "", ""],
        None => ["a scheme that this client does not know", "", ""],
    }
}

/// `fetch` throws on a bad header, which would pass for a network fault and be tried again.
pub(crate) fn check_header(name: &str, value: &str) -> Result<(), Failure> {
    let is_name = |byte: u8| byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&byte);
    let is_value = |byte: u8| byte == b'\t' || (b' '..=b'~').contains(&byte);
    if name.is_empty() || !name.bytes().all(is_name) || !value.bytes().all(is_value) {
        return Err(Error::invalid(
            name,
            "is not a valid header: use printable ASCII, on one line",
        ));
    }
    Ok(())
}
