//! Scopes that single skills need.

use super::Refusal;
use crate::auth::Identity;
use crate::base::secrets;
use crate::base::{memory, platform::Platform};
use crate::command::SendText;
use crate::host::Hosted;
use a2a_edge_core::{AgentSkill, Error, ErrorKind};

fn scopes(skill: &AgentSkill) -> impl Iterator<Item = String> {
    let lists = skill.security_requirements.iter().flat_map(|it| it.schemes.values());
    lists.flat_map(|scopes| scopes.list.clone())
}

/// What a message needs to use each of `skills`, as [`permit_message`] will judge it.
pub(super) fn take_needs(hosted: &Hosted, skills: &mut [AgentSkill]) -> Vec<Vec<String>> {
    let counts = |other: &AgentSkill, skill: &AgentSkill| {
        hosted.access.skill_of.is_none() || other.id == skill.id
    };
    let needs = skills.iter().map(|skill| {
        let all = hosted.card.0.skills.iter().chain(&*skills);
        all.filter(|other| counts(other, skill)).flat_map(scopes).collect()
    });
    let needs = needs.collect();
    skills.iter_mut().for_each(|skill| skill.security_requirements.clear());
    needs
}

/// The skill that a message uses, or none. Unset if the agent does not tell its skills apart.
pub(super) async fn skill_of(
    hosted: &Hosted,
    platform: &dyn Platform,
    params: &[u8],
) -> Result<Option<Option<String>>, Error> {
    let Some(skill_of) = &hosted.access.skill_of else { return Ok(None) };
    let message = SendText::read(params)?.message.get();
    let _room = memory::reserve(platform, (skill_of.weigh)(message.as_bytes())).await?;
    Ok(Some((skill_of.choose)(message)))
}

/// Whether `identity` may send a message for `skill`. `extra` are the skills of their extended card.
pub(crate) fn permit_message(
    hosted: &Hosted,
    platform: &dyn Platform,
    identity: &Identity,
    extra: &[AgentSkill],
    skill: Option<Option<String>>,
) -> Result<(), Refusal> {
    let skills = hosted.card.0.skills.iter().chain(extra);
    let (needed, thing): (Vec<_>, _) = match skill {
        None => (skills.flat_map(scopes).collect(), "agent"),
        Some(None) => return Ok(()),
        Some(Some(id)) => {
            let mut named = skills.filter(|skill| skill.id == id).peekable();
            // The same words for a skill that only other callers are shown.
            let unknown = || format!("You have no skill \"{id:.100}\" at this agent");
            named.peek().ok_or_else(|| Error::new(ErrorKind::PermissionDenied, unknown()))?;
            (named.flat_map(scopes).collect(), "skill")
        }
    };
    match Refusal::for_scopes(identity, &needed, thing) {
        None => Ok(()),
        Some(_) if !hosted.settings.authenticates => {
            let problem = "A skill needs scopes, so add a way to authenticate with Hosted::auth";
            Err(secrets::misconfigured(platform, problem).into())
        }
        Some(_) if identity.caller.is_anonymous() => Err(Refusal::unauthenticated(hosted, &[])),
        Some(refusal) => Err(refusal),
    }
}
