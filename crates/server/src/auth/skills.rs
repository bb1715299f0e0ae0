//! Scopes that single skills need.

use super::{Identity, Refusal};
use crate::{Hosted, Skill};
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

pub(super) fn take_scopes(skill: &mut AgentSkill) -> Vec<String> {
    let taken = scopes(skill).collect();
    skill.security_requirements.clear();
    taken
}

/// Whether `identity` may send `message`. `extra` are the skills of their extended card.
pub(crate) fn permit_message(
    hosted: &Hosted,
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
        Some(_) if identity.caller.is_anonymous() && hosted.access.authenticates() => {
            Err(Refusal::unauthenticated(hosted, &[]))
        }
        Some(refusal) => Err(refusal),
    }
}
