use a2a_edge_core::{AgentCapabilities, AgentCard, AgentProvider, AgentSkill};

/// What an agent says about itself.
#[derive(Clone, Debug, PartialEq)]
pub struct Card(pub(crate) AgentCard);

impl Card {
    /// A card at version 1.0.0 that takes and gives `text/plain`.
    pub fn new(name: impl Into<String>, description: impl Into<String>) -> Self {
        let (text, capabilities) = (|| ["text/plain".to_owned()], AgentCapabilities::new());
        Self(AgentCard::new(name, description, "1.0.0", [], capabilities, text(), text(), []))
    }

    /// Sets the agent's own version.
    #[must_use]
    pub fn version(mut self, version: impl Into<String>) -> Self {
        self.0.version = version.into();
        self
    }

    /// Adds a skill. A card with none gets one made from its name and description.
    #[must_use]
    pub fn skill(mut self, skill: Skill) -> Self {
        self.0.skills.push(skill.0);
        self
    }

    /// Sets the media types that the agent takes, such as `image/*` or `*/*`. A part of a type
    /// that neither the card nor a skill lists is refused before the agent sees it.
    #[must_use]
    pub fn input_modes(mut self, modes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.0.default_input_modes = strings(modes);
        self
    }

    /// Sets the media types that the agent gives.
    #[must_use]
    pub fn output_modes(mut self, modes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.0.default_output_modes = strings(modes);
        self
    }

    /// Names who runs the agent.
    #[must_use]
    pub fn provider(mut self, organization: impl Into<String>, url: impl Into<String>) -> Self {
        self.0.provider = Some(AgentProvider::new(organization, url));
        self
    }

    /// Points to the agent's manual.
    #[must_use]
    pub fn documentation_url(mut self, url: impl Into<String>) -> Self {
        self.0.documentation_url = Some(url.into());
        self
    }

    /// Points to the agent's icon.
    #[must_use]
    pub fn icon_url(mut self, url: impl Into<String>) -> Self {
        self.0.icon_url = Some(url.into());
        self
    }
}

/// Something that an agent is good at.
#[derive(Clone, Debug, PartialEq)]
pub struct Skill(pub(crate) AgentSkill);

impl Skill {
    /// A skill whose only tag is its id, since the specification wants at least one.
    pub fn new(id: &str, name: impl Into<String>, description: impl Into<String>) -> Self {
        Self(AgentSkill::new(id, name, description, [id.to_owned()]))
    }

    /// Sets the keywords.
    #[must_use]
    pub fn tags(mut self, tags: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.0.tags = strings(tags);
        self
    }

    /// Adds a prompt that the skill handles.
    #[must_use]
    pub fn example(mut self, prompt: impl Into<String>) -> Self {
        self.0.examples.push(prompt.into());
        self
    }

    /// Sets the media types that this skill takes, in place of the card's.
    #[must_use]
    pub fn input_modes(mut self, modes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.0.input_modes = strings(modes);
        self
    }

    /// Sets the media types that this skill gives, in place of the card's.
    #[must_use]
    pub fn output_modes(mut self, modes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.0.output_modes = strings(modes);
        self
    }
}

fn strings(items: impl IntoIterator<Item = impl Into<String>>) -> Vec<String> {
    items.into_iter().map(Into::into).collect()
}
