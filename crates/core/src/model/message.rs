use crate::json::{Decode, Invalid, Node, same_name};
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

impl Decode for Role {
    fn decode(node: Node) -> Result<Self, Invalid> {
        match enum_number(node, "ROLE_", &["UNSPECIFIED", "USER", "AGENT"]) {
            Some(1) => Ok(Self::User),
            Some(2) => Ok(Self::Agent),
            _ => Self::absent(),
        }
    }

    fn absent() -> Result<Self, Invalid> {
        Err(Invalid::new(r#"must be "ROLE_USER" or "ROLE_AGENT""#))
    }
}

deserialize_by_decode!(Role);

/// The number of an enum value given by number, by full name, or by name without its prefix.
pub(super) fn enum_number(node: Node, prefix: &str, names: &[&str]) -> Option<usize> {
    let by_name = node.as_str().and_then(|text| {
        let name = match text.split_at_checked(prefix.len()) {
            Some((head, name)) if head.eq_ignore_ascii_case(prefix) => name,
            _ => text,
        };
        names.iter().position(|known| same_name(known, name))
    });
    by_name.or_else(|| u32::decode(node).ok().map(|number| number as usize))
}

/// Fills in what agents leave out of their own messages, since a whole reply should not be lost
/// over it. A client's message gets no such help: its sender can be told what to mend.
pub(super) fn complete_agent_message(node: &mut Node) {
    let Node::Object(message) = node else { return };
    let no_text = Node::List(vec![Node::wrap("text", Node::text(""))]);
    for (name, stand_in) in
        [("messageId", Node::text("unnamed")), ("role", Node::text("agent")), ("parts", no_text)]
    {
        match message.peek(name) {
            None => message.add(name, stand_in),
            Some(given) if is_blank(given) => *given = stand_in,
            Some(_) => {}
        }
    }
}

fn is_blank(node: &Node) -> bool {
    matches!(node.as_str(), Some("" | "ROLE_UNSPECIFIED"))
        || *node == Node::Number(0.into())
        || matches!(node, Node::List(items) if items.is_empty())
}
