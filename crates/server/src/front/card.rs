//! The card: the agent's own words, with what the host knows filled in.

use super::{ENDPOINT, Mount};
use crate::platform::Platform;
use crate::respond::Responder;
use crate::{Caller, Card, Skill, shard};
use a2a_edge_core::http::{Body, Request, Response};
use a2a_edge_core::wire::{self, Binding};
use a2a_edge_core::*;

const BEARER_SCHEME: &str = "bearer";

thread_local! {
    /// A card changes only with a deploy, which starts a new instance: it is no newer than this.
    static FIRST_SERVED: std::cell::OnceCell<i64> = const { std::cell::OnceCell::new() };
}

pub(super) fn serve(
    mount: &Mount,
    platform: &dyn Platform,
    request: &Request,
    responder: &Responder,
) -> Result<Response, Error> {
    if !matches!(request.method.as_str(), "GET" | "HEAD") {
        let message = format!("The card is read with GET. Calls go to {}{ENDPOINT}", mount.base);
        return Err(Error::new(ErrorKind::MethodNotFound, message));
    }
    let json = wire::to_json(&complete(mount, mount.hosted.card.clone()));
    let tag = format!("\"{:032x}\"", shard::fingerprint(&[&json]));
    // `contains`, because the header can be a list, and Cloudflare weakens the tags that it compresses.
    let is_cached =
        request.headers.get("if-none-match").is_some_and(|tags| tags == "*" || tags.contains(&tag));
    let modified = FIRST_SERVED.with(|time| *time.get_or_init(|| platform.now()));
    let headers = responder.headers.clone();
    let headers = headers
        .with("Content-Type", wire::JSON)
        .with("Cache-Control", "public, max-age=300")
        .with("ETag", tag)
        .with("Last-Modified", Timestamp::from_unix_millis(modified).to_http_date());
    let (status, body) = if is_cached { (304, Vec::new()) } else { (200, json) };
    Ok(Response::new(status, headers, Body::Whole(body)))
}

pub(super) fn extended(mount: &Mount, caller: &Caller) -> Result<AgentCard, Error> {
    let none = || Error::new(ErrorKind::UnsupportedOperation, "This agent has no extended card");
    Ok(complete(mount, mount.hosted.extended_card.as_ref().ok_or_else(none)?(caller)))
}

fn complete(Mount { hosted, base, .. }: &Mount, Card(mut card): Card) -> AgentCard {
    let interface = |binding: Binding| {
        AgentInterface::new([base, ENDPOINT].concat(), binding.name(), PROTOCOL_VERSION)
    };
    card.supported_interfaces = [Binding::JsonRpc, Binding::HttpJson].map(interface).into();
    card.capabilities.streaming = Some(hosted.streams);
    card.capabilities.push_notifications = Some(hosted.pushes);
    card.capabilities.extended_agent_card = Some(hosted.extended_card.is_some());
    if hosted.detects_duplicates {
        let mut extension = AgentExtension::new(DUPLICATE_DETECTION);
        extension.description =
            Some("A message that is sent again, with a UUID for its id, runs once.".into());
        card.capabilities.extensions.push(extension);
    }
    if card.skills.is_empty() {
        card.skills.push(Skill::new("general", &card.name, &card.description).0);
    }
    if !hosted.bearer_keys.is_empty() {
        let scheme = SecurityScheme::Http(HttpAuthSecurityScheme::new("Bearer"));
        card.security_schemes.insert(BEARER_SCHEME.into(), scheme);
        card.security_requirements
            .push(SecurityRequirement::new([(BEARER_SCHEME.into(), StringList::default())]));
    }
    card
}
