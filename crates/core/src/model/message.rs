use crate::json::{Enumeration, Kind, Model, Node};
use crate::{Id, Metadata, Part, Parts};
use alloc::{string::String, vec, vec::Vec};

model! {
    /// One unit of communication between a client and an agent.
    pub struct Message {
        always {
            /// Chosen by the sender. Agents use it to recognise a repeated message.
            message_id: Id,
            /// Who sent it.
            role: Role,
            /// The content.
            parts: Parts,
        }
        if_set {
            /// The conversation that it belongs to.
            context_id: Option<Id>,
            /// The task that it continues.
            task_id: Option<Id>,
            /// Application data.
            metadata: Metadata,
            /// The URIs of the extensions that contributed to it.
            extensions: Vec<String>,
            /// Other tasks that give it context.
            reference_task_ids: Vec<Id>,
        }
    }
}

impl Message {
    /// The text parts, joined by line breaks.
    pub fn text(&self) -> String {
        self.parts.iter().filter_map(Part::as_text).collect::<Vec<_>>().join("\n")
    }
}

/// The sender of a [`Message`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub enum Role {
    /// The client.
    #[serde(rename = "ROLE_USER")]
    User,
    /// The agent.
    #[serde(rename = "ROLE_AGENT")]
    Agent,
}

static ROLES: Enumeration = Enumeration {
    prefix: "ROLE_",
    names: &["ROLE_UNSPECIFIED", "ROLE_USER", "ROLE_AGENT"],
    aliases: &[],
    problem: r#"must be "ROLE_USER" or "ROLE_AGENT""#,
};

impl Model for Role {
    const KIND: Kind = Kind::Enum(&ROLES);

    fn from_normal(node: Node) -> Option<Self> {
        Some(if ROLES.number_of_normal(&node)? == 1 { Self::User } else { Self::Agent })
    }
}

deserialize_by_decode!(Role);

/// Fills in what agents leave out of their own messages, since a whole reply should not be lost
/// over it. A client's message gets no such help: its sender can be told what to mend.
pub(super) fn complete_agent_message(node: &mut Node) {
    let Node::Object(message) = node else { return };
    for name in ["messageId", "role", "parts"] {
        let stand_in = || match name {
            "messageId" => Node::text("unnamed"),
            "role" => Node::text("agent"),
            _ => Node::List(vec![Node::wrap("text", Node::text(""))]),
        };
        match message.peek(name) {
            None => message.add(name, stand_in()),
            Some(given) if is_blank(given) => *given = stand_in(),
            Some(_) => {}
        }
    }
}

fn is_blank(node: &Node) -> bool {
    matches!(node.as_str(), Some("" | "ROLE_UNSPECIFIED"))
        || *node == Node::Number(0.into())
        || matches!(node, Node::List(items) if items.is_empty())
}
