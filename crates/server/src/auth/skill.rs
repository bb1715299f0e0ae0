use crate::agent::Skill;
use a2a_edge_core::SecurityRequirement;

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
