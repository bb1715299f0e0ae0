use super::card_dialects;
use crate::{Metadata, SecurityRequirement, SecurityScheme};
use alloc::{collections::BTreeMap, string::String, vec::Vec};

model! {
    /// What an agent is, what it can do, and how to call it.
    pub struct AgentCard {
        always {
            /// A name for people.
            name: String,
            /// What the agent is for.
            description: String,
            /// The agent's own version.
            version: String,
            /// Where it listens, the preferred interface first.
            supported_interfaces: Vec<AgentInterface>,
            /// The optional features that it has.
            capabilities: AgentCapabilities,
            /// The media types that it takes, unless a skill says otherwise.
            default_input_modes: Vec<String>,
            /// The media types that it gives, unless a skill says otherwise.
            default_output_modes: Vec<String>,
            /// What it is good at.
            skills: Vec<AgentSkill>,
        }
        if_set {
            /// Who runs it.
            provider: Option<AgentProvider>,
            /// Where its manual is.
            documentation_url: Option<String>,
            /// Where its icon is.
            icon_url: Option<String>,
            /// The ways to authenticate, by name.
            security_schemes: BTreeMap<String, SecurityScheme>,
            /// A caller must meet any one of these.
            security_requirements: Vec<SecurityRequirement>,
            /// Signatures over the card.
            signatures: Vec<AgentCardSignature>,
        }
        prepare card_dialects::read_card
    }
}

model! {
    /// One address at which an agent speaks one binding and version.
    pub struct AgentInterface {
        always {
            /// The endpoint.
            url: String,
            /// `JSONRPC`, `HTTP+JSON`, `GRPC`, or the URI of another binding.
            protocol_binding: String,
            /// The A2A version, such as `1.0`.
            protocol_version: String,
        }
        if_set {
            /// A routing value that every request to this interface must carry.
            tenant: Option<String>,
        }
        prepare card_dialects::read_interface
    }
}

model! {
    /// The organisation behind an agent.
    pub struct AgentProvider {
        always {
            /// Its name.
            organization: String,
            /// Its website.
            url: String,
        }
        if_set {}
    }
}

model! {
    /// An agent's optional features. Unset means absent.
    #[derive(Default)]
    pub struct AgentCapabilities {
        always {}
        if_set {
            /// Whether it streams.
            streaming: Option<bool>,
            /// Whether it posts to webhooks.
            push_notifications: Option<bool>,
            /// The protocol extensions that it understands.
            extensions: Vec<AgentExtension>,
            /// Whether authenticated callers can get a fuller card.
            extended_agent_card: Option<bool>,
        }
    }
}

model! {
    /// A protocol extension that an agent understands.
    pub struct AgentExtension {
        always {
            /// The extension's identity.
            uri: String,
        }
        if_set {
            /// How the agent uses it.
            description: Option<String>,
            /// Whether a client must understand it too.
            required: bool,
            /// Its settings.
            params: Metadata,
        }
    }
}

model! {
    /// Something that an agent is good at.
    pub struct AgentSkill {
        always {
            /// Unique within the card.
            id: String,
            /// A name for people.
            name: String,
            /// What it does.
            description: String,
            /// Keywords.
            tags: Vec<String>,
        }
        if_set {
            /// Prompts that it handles.
            examples: Vec<String>,
            /// The media types that it takes, in place of the card's.
            input_modes: Vec<String>,
            /// The media types that it gives, in place of the card's.
            output_modes: Vec<String>,
            /// A caller must meet any one of these to use it.
            security_requirements: Vec<SecurityRequirement>,
        }
        prepare card_dialects::read_skill
    }
}

model! {
    /// A JSON Web Signature over a card.
    pub struct AgentCardSignature {
        always {
            /// The protected header, as base64url.
            protected: String,
            /// The signature, as base64url.
            signature: String,
        }
        if_set {
            /// The unprotected header.
            header: Metadata,
        }
    }
}
