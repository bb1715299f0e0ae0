//! Whether a known caller may make a call. None of it depends on what is stored.

use super::{extensions, rate};
use crate::agent::Standing;
use crate::auth::{self, Identity, Refusal};
use crate::platform::Platform;
use crate::{Hosted, audit};
use a2a_edge_core::AgentSkill;
use a2a_edge_core::http::Headers;
use a2a_edge_core::wire::Call;
use std::net::IpAddr;

/// A call that may go ahead.
pub(super) struct Permit {
    pub(super) identity: Identity,
    /// Empty for none.
    pub(super) tenant: String,
    /// Whom caps count against. Empty for an authenticated caller, who has objects of their own.
    pub(super) address: String,
    /// Blank unless the call is a message.
    pub(super) standing: Standing,
}

/// Activated extensions are echoed in `reply`.
pub(super) async fn issue(
    hosted: &Hosted,
    platform: &dyn Platform,
    identity: Identity,
    call: &Call,
    request: &Headers,
    reply: &mut Headers,
) -> Result<Permit, Refusal> {
    let is_anonymous = identity.caller.is_anonymous();
    let extensions = extensions::activated(hosted, request);
    if !extensions.is_empty() {
        reply.set(extensions::HEADER, extensions.join(", "));
    }
    if !matches!(call, Call::GetExtendedAgentCard(_)) {
        extensions::check_required(hosted, &extensions)?;
    } else if hosted.access.extended_card.is_some() && !may_see_extended_card(hosted, &identity) {
        return Err(Refusal::unauthenticated(hosted, &[]));
    }
    let tenant = auth::choose_tenant(hosted, &identity, call)?;
    let mut standing = Standing::default();
    let mut extra_skills = Vec::new();
    if let Some(send) = call.as_send() {
        extra_skills = extended_skills(hosted, &identity);
        auth::permit_message(hosted, platform, &identity, &extra_skills, &send.message)?;
        let (scopes, claims) = (identity.scopes.clone(), identity.claims.clone());
        let traceparent = audit::traceparent(request).map(Into::into);
        standing = Standing { scopes, claims, extensions, traceparent };
    }
    super::checks::call(hosted, &extra_skills, call)?;
    let address = if is_anonymous { address(request) } else { String::new() };
    rate::count_call(hosted, platform, &identity.caller, &address, call.as_send().is_some())
        .await?;
    Ok(Permit { identity, tenant, address, standing })
}

fn may_see_extended_card(hosted: &Hosted, identity: &Identity) -> bool {
    !identity.caller.is_anonymous() || !hosted.access.authenticates()
}

fn extended_skills(hosted: &Hosted, identity: &Identity) -> Vec<AgentSkill> {
    let is_shown = may_see_extended_card(hosted, identity);
    let card = hosted.access.extended_card.as_ref().filter(|_| is_shown);
    card.map(|card| card(identity).0.skills).unwrap_or_default()
}

/// The network that an anonymous caller's caps count against. Cloudflare sets the header itself.
fn address(headers: &Headers) -> String {
    let address =
        headers.get("cf-connecting-ip").and_then(|address| address.parse::<IpAddr>().ok());
    match address.map(|address| address.to_canonical()) {
        // One subscriber is given a whole /64.
        Some(IpAddr::V6(address)) => format!("{:x}/64", address.to_bits() >> 64),
        Some(address) => address.to_string(),
        None => "unknown".into(),
    }
}
