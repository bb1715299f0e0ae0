//! Whether a known caller may make a call. None of it depends on what is stored.

use super::{Refusal, rate, skills, tenant};
use crate::auth::Identity;
use crate::base::platform::Platform;
use crate::command::CallContext;
use crate::command::audit;
use crate::front::{checks, extensions, received::Received};
use crate::host::Hosted;
use a2a_edge_core::AgentSkill;
use a2a_edge_core::http::Headers;
use a2a_edge_core::wire::Call;

/// A call that may go ahead.
pub(crate) struct Permit {
    pub(crate) identity: Identity,
    /// Empty for none.
    pub(crate) tenant: String,
    /// Whom caps count against. Empty for an authenticated caller, who has objects of their own.
    pub(crate) address: String,
    /// Blank unless the call is a message.
    pub(crate) context: CallContext,
    pub(crate) unless_asked: Option<String>,
}

/// Activated extensions are echoed in `reply`.
pub(crate) async fn issue(
    hosted: &Hosted,
    platform: &dyn Platform,
    identity: Identity,
    received: &Received,
    request: &Headers,
    reply: &mut Headers,
) -> Result<Permit, Refusal> {
    let call = &received.call;
    let extensions = extensions::activated(hosted, request);
    if !extensions.is_empty() {
        reply.set(extensions::HEADER, extensions.join(", "));
    }
    if !matches!(call, Call::GetExtendedAgentCard(_)) {
        extensions::check_required(hosted, &extensions)?;
    } else if hosted.access.extended_card.is_some() && !may_see_extended_card(hosted, &identity) {
        return Err(Refusal::unauthenticated(hosted, &[]));
    }
    let tenant = tenant::choose_tenant(
        hosted,
        &identity,
        call.tenant(),
        matches!(call, Call::GetExtendedAgentCard(_)),
    )?;
    let mut context = CallContext::default();
    let mut extra_skills = Vec::new();
    if call.as_send().is_some() {
        extra_skills = extended_skills(hosted, &identity);
        let skill = skills::skill_of(hosted, platform, &received.params).await?;
        skills::permit_message(hosted, platform, &identity, &extra_skills, skill)?;
        let (scopes, claims) = (identity.scopes.clone(), identity.claims.clone());
        let traceparent = audit::traceparent(request).map(Into::into);
        context = CallContext { scopes, claims, extensions, traceparent, endpoint: None };
    }
    let unless_asked = checks::call(hosted, &extra_skills, received)?;
    let address =
        rate::count_call(hosted, platform, &identity.caller, request, call.as_send().is_some())
            .await?;
    Ok(Permit { identity, tenant, address, context, unless_asked })
}

fn may_see_extended_card(hosted: &Hosted, identity: &Identity) -> bool {
    !identity.caller.is_anonymous() || !hosted.settings.authenticates
}

fn extended_skills(hosted: &Hosted, identity: &Identity) -> Vec<AgentSkill> {
    let is_shown = may_see_extended_card(hosted, identity);
    let card = hosted.access.extended_card.as_ref().filter(|_| is_shown);
    card.map(|card| card(identity).0.skills).unwrap_or_default()
}
