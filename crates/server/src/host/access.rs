//! The settings that decide who may do what.

use super::{Extension, Hosted};
use crate::agent::{Card, read_message, weigh_as_rust};
use crate::auth::{Auth, Identity, Keys, Place, signing::Signing};
use crate::settings::Rate;
use a2a_edge_core::Message;

type ExtendedCard = Box<dyn Fn(&Identity) -> Card>;

/// A function from a message's JSON to its skill, and the memory that the function takes.
pub(crate) struct SkillOf {
    pub(crate) choose: ChooseSkill,
    pub(crate) weigh: fn(&[u8]) -> usize,
}

type ChooseSkill = Box<dyn Fn(&str) -> Option<String>>;

#[derive(Default)]
pub(crate) struct Access {
    /// With none, everyone is let in, anonymously.
    pub(crate) ways_in: Vec<Auth>,
    /// The keys that `bearer_key` gathers, and their position among the ways in.
    bearer_keys: Option<(usize, Keys)>,
    pub(crate) skill_of: Option<SkillOf>,
    pub(crate) extended_card: Option<ExtendedCard>,
    pub(crate) extensions: Vec<Extension>,
    pub(crate) signing: Option<Signing>,
}

impl Hosted {
    /// Adds a way in, to the card and to the door. A caller must meet any one; the first that is
    /// met says who they are. An agent with none lets everyone in, anonymously.
    #[must_use]
    pub fn auth(mut self, way_in: impl Into<Auth>) -> Self {
        let way_in = way_in.into();
        self.settings.authenticates |= !way_in.is_anonymous();
        self.access.ways_in.push(way_in);
        self
    }

    /// Takes the key in the secret `secret_name`, sent as `Authorization: Bearer`, as
    /// [`Caller::named`](crate::Caller::named)`(caller)`. It is short for [`auth`](Self::auth)
    /// with [`Keys`].
    #[must_use]
    pub fn bearer_key(mut self, caller: &str, secret_name: &str) -> Self {
        let Access { ways_in, bearer_keys, .. } = &mut self.access;
        let first = || (ways_in.len(), Keys::new(Place::bearer()));
        let (position, keys) = bearer_keys.take().unwrap_or_else(first);
        let keys = keys.key(caller, secret_name);
        match ways_in.get_mut(position) {
            Some(way_in) => *way_in = keys.clone().into(),
            None => ways_in.push(keys.clone().into()),
        }
        *bearer_keys = Some((position, keys));
        self.settings.authenticates = true;
        self
    }

    /// Says which skill a message uses, by its id, so that only that skill's
    /// [scopes](crate::Skill::scopes) are required. `None` requires none. The agent must read
    /// messages as `skill_of` does.
    #[must_use]
    pub fn skill_of(mut self, skill_of: impl Fn(&Message) -> Option<String> + 'static) -> Self {
        let choose = Box::new(move |json: &str| skill_of(&read_message(json)));
        self.access.skill_of = Some(SkillOf { choose, weigh: weigh_as_rust });
        self
    }

    /// [`skill_of`](Self::skill_of) for an agent in another language, which reads the JSON itself.
    #[doc(hidden)]
    #[must_use]
    pub fn skill_of_json(mut self, skill_of: impl Fn(&str) -> Option<String> + 'static) -> Self {
        self.access.skill_of = Some(SkillOf { choose: Box::new(skill_of), weigh: <[u8]>::len });
        self
    }

    /// Answers GetExtendedAgentCard, for authenticated callers. If the agent has no
    /// authentication at all, anyone gets it.
    #[must_use]
    pub fn extended_card(mut self, card: impl Fn(&Identity) -> Card + 'static) -> Self {
        self.access.extended_card = Some(Box::new(card));
        self
    }

    /// Declares a protocol extension, which callers activate with the header `A2A-Extensions`.
    #[must_use]
    pub fn extension(mut self, extension: Extension) -> Self {
        self.access.extensions.retain(|known| known.0.uri != extension.0.uri);
        self.access.extensions.push(extension);
        self
    }

    /// Adds a limit on how fast each caller may call. Every limit that is added must hold.
    #[must_use]
    pub fn rate_limit(mut self, rate: Rate) -> Self {
        self.settings.rates.push(rate);
        self
    }

    /// Signs the agent's cards, and publishes the keys at `<path>/.well-known/jwks.json`.
    #[must_use]
    pub fn sign_card(mut self, signing: Signing) -> Self {
        self.access.signing = Some(signing);
        self
    }

    /// Names the secret, of 32 random characters or more, that seals
    /// [approval handles](crate::Turn::approval_handle). Changing its value voids those in use.
    #[must_use]
    pub fn approval_secret(mut self, secret_name: &str) -> Self {
        self.settings.approval_secret = Some(secret_name.into());
        self
    }

    /// Whether each request and each change of a task's state gets a line in the log. By default,
    /// only an agent with authentication writes them.
    #[must_use]
    pub fn audit_log(mut self, enabled: bool) -> Self {
        self.settings.audit_log = Some(enabled);
        self
    }
}

impl Access {
    pub(crate) fn has_tenants(&self) -> bool {
        self.ways_in.iter().any(Auth::gives_tenants)
    }
}
