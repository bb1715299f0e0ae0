//! A card as an agent's author writes it in JavaScript.

use a2a_edge_worker::{Card, Skill};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct CardSettings {
    name: String,
    description: String,
    version: Option<String>,
    #[serde(default)]
    skills: Vec<SkillSettings>,
    default_input_modes: Option<Vec<String>>,
    default_output_modes: Option<Vec<String>>,
    provider: Option<Provider>,
    documentation_url: Option<String>,
    icon_url: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Provider {
    organization: String,
    url: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct SkillSettings {
    id: String,
    name: String,
    description: String,
    tags: Option<Vec<String>>,
    examples: Option<Vec<String>>,
    scopes: Option<Vec<String>>,
    input_modes: Option<Vec<String>>,
    output_modes: Option<Vec<String>>,
}

/// Calls a builder's method once for each value: for an `Option`, if it is set.
pub(crate) trait WithEach: Sized {
    fn with_each<T>(
        self,
        values: impl IntoIterator<Item = T>,
        set: impl FnMut(Self, T) -> Self,
    ) -> Self {
        values.into_iter().fold(self, set)
    }
}

impl<Builder> WithEach for Builder {}

impl From<CardSettings> for Card {
    fn from(card: CardSettings) -> Self {
        Self::new(card.name, card.description)
            .with_each(card.version, Self::version)
            .with_each(card.skills.into_iter().map(Into::into), Self::skill)
            .with_each(card.default_input_modes, Self::input_modes)
            .with_each(card.default_output_modes, Self::output_modes)
            .with_each(card.provider, |card, by| card.provider(by.organization, by.url))
            .with_each(card.documentation_url, Self::documentation_url)
            .with_each(card.icon_url, Self::icon_url)
    }
}

impl From<SkillSettings> for Skill {
    fn from(skill: SkillSettings) -> Self {
        Self::new(&skill.id, skill.name, skill.description)
            .with_each(skill.tags, Self::tags)
            .with_each(skill.scopes, Self::scopes)
            .with_each(skill.examples.unwrap_or_default(), Self::example)
            .with_each(skill.input_modes, Self::input_modes)
            .with_each(skill.output_modes, Self::output_modes)
    }
}
