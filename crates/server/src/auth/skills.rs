//! Scopes that single skills need.

use super::{Identity, Refusal};
use crate::platform::Platform;
use crate::{Hosted, Skill, secrets};
use a2a_edge_core::{AgentSkill, Error, ErrorKind, Message, SecurityRequirement};

impl Skill {
    /// Requires these scopes of whoever uses the skill, on top of the agent's own.
    ///
    /// A2A messages name no skill, so every message needs them, unless
    /// [`Hosted::skill_of`](crate::Hosted::skill_of) tells the skills apart.
    #[must_use]
    pub fn scopes(mut self, scopes: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        // Under no scheme's name as yet. Publishing the card repeats them under each.
        let unnamed = (String::new(), super::split_scopes(scopes).into());
        self.0.security_requirements = vec![SecurityRequirement::new([unnamed])];
        self
    }
}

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

/// Whether `identity` may send `message`. `extra` are the skills of their extended card.
pub(crate) fn permit_message(
    hosted: &Hosted,
    platform: &dyn Platform,
    identity: &Identity,
    extra: &[AgentSkill],
    message: &Message,
) -> Result<(), Refusal> {
    let skills = hosted.card.0.skills.iter().chain(extra);
    let (needed, thing): (Vec<_>, _) = match hosted.access.skill_of.as_ref().map(|of| of(message)) {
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
        Some(_) if !hosted.access.authenticates() => {
            let problem = "A skill needs scopes, so add a way to authenticate with Hosted::auth";
            Err(secrets::misconfigured(platform, problem).into())
        }
        Some(_) if identity.caller.is_anonymous() => Err(Refusal::unauthenticated(hosted, &[])),
        Some(refusal) => Err(refusal),
    }
}
