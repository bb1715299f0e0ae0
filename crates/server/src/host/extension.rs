use a2a_edge_core::{AgentExtension, Metadata};

/// A protocol extension that an agent understands. See [`Hosted::extension`](crate::Hosted::extension).
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Extension(pub(crate) AgentExtension);

impl Extension {
    /// An optional extension with this identity.
    pub fn new(uri: &str) -> Self {
        Self(AgentExtension::new(uri.trim()))
    }

    /// Says how the agent uses it.
    pub fn description(mut self, description: impl Into<String>) -> Self {
        self.0.description = Some(description.into());
        self
    }

    /// Publishes its settings.
    pub fn params(mut self, params: Metadata) -> Self {
        self.0.params = params;
        self
    }

    /// Refuses every call that does not activate it, but for GetExtendedAgentCard.
    pub fn required(mut self) -> Self {
        self.0.required = true;
        self
    }
}
