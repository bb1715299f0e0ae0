//! What an agent gives, as JSON text.

use crate::base::platform::Platform;
use crate::base::{Failure, Result, json};
use crate::settings::Limits;
use a2a_edge_core::wire::{self, opaque, opaque::Node};
use a2a_edge_core::{Content, Id, Message, Metadata, Part, Parts};
use serde::Serialize;
use std::borrow::Cow;

/// A message of the agent's, before the engine has put its ids in.
#[derive(Clone, Debug, PartialEq)]
pub struct Output {
    /// One or more, with commas between and no brackets around.
    pub(crate) parts: Vec<u8>,
    /// By default the message gets a random id.
    pub(crate) id: Option<Id>,
    extras: Option<Box<Extras>>,
}

/// What a message can have besides its parts and ids.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
struct Extras {
    #[serde(skip_serializing_if = "Metadata::is_empty")]
    metadata: Metadata,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    extensions: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    reference_task_ids: Vec<Id>,
}

/// A checked part. Text with nothing but a media type stays apart, since it can be joined.
#[derive(Serialize)]
#[serde(untagged)]
pub enum OutputPart<'a> {
    /// Such text.
    #[serde(rename_all = "camelCase")]
    #[allow(missing_docs)]
    Text {
        text: Cow<'a, str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        media_type: Option<String>,
    },
    /// Any other part that a Rust agent made.
    Typed(Part),
    /// Any other part that came as JSON, and about its size.
    #[serde(serialize_with = "only_tree")]
    Tree(Node<'a>, usize),
}

fn only_tree<S: serde::Serializer>(tree: &Node, _: &usize, output: S) -> Result<S::Ok, S::Error> {
    tree.serialize(output)
}

impl<'a> OutputPart<'a> {
    /// A part of plain text.
    pub fn text(text: impl Into<Cow<'a, str>>) -> Self {
        Self::Text { text: text.into(), media_type: None }
    }

    /// The parts in a JSON array, which are at least one.
    pub fn read_all(json: &'a [u8]) -> Result<Vec<Self>> {
        let parts = opaque::read_parts(json).map_err(Failure::new)?;
        let size = json.len() / parts.len().max(1);
        let part = |tree| match opaque::into_plain_text(tree) {
            Ok((text, media_type)) => Self::Text { text, media_type },
            Err(tree) => Self::Tree(tree, size),
        };
        Ok(parts.into_iter().map(part).collect())
    }

    pub(crate) fn default_media_type(&mut self, default: &str) {
        match self {
            Self::Text { media_type, .. } | Self::Typed(Part { media_type, .. }) => {
                media_type.get_or_insert_with(|| default.into());
            }
            Self::Tree(tree, _) => opaque::default_media_type(tree, default),
        }
    }

    /// About the size of its JSON, or less.
    pub(crate) fn size(&self) -> usize {
        match self {
            Self::Text { text, .. } => text.len(),
            Self::Typed(Part { content: Content::Raw(bytes), .. }) => bytes.len(),
            Self::Typed(_) => 0,
            Self::Tree(_, size) => *size,
        }
    }
}

impl From<Part> for OutputPart<'_> {
    fn from(part: Part) -> Self {
        match part {
            Part { content: Content::Text(text), filename: None, media_type, metadata, .. }
                if metadata.is_empty() =>
            {
                Self::Text { text: text.into(), media_type }
            }
            other => Self::Typed(other),
        }
    }
}

impl Output {
    /// The parts, which must be at least one.
    pub fn of<'a>(parts: impl IntoIterator<Item = OutputPart<'a>>) -> Self {
        let mut json = Vec::new();
        for part in parts {
            json.extend((!json.is_empty()).then_some(b','));
            json::append(&mut json, &part, part.size());
        }
        Self::of_json(json)
    }

    pub(crate) fn of_json(parts: Vec<u8>) -> Self {
        Self { parts, id: None, extras: None }
    }

    pub(super) fn annotate(&mut self, key: &str, value: serde_json::Value) {
        self.extras.get_or_insert_default().metadata.insert(key.into(), value);
    }

    fn extras_json(&self) -> Vec<u8> {
        self.extras.as_ref().map(wire::to_json).unwrap_or_default()
    }

    /// About the size of its JSON.
    pub(crate) fn size(&self) -> usize {
        self.parts.len() + self.extras_json().len()
    }

    pub(crate) fn check(&self, limits: &Limits) -> Result<()> {
        Self::check_depth(&self.parts, limits).and(Self::check_depth(&self.extras_json(), limits))
    }

    /// What is stored must be readable again, inside a task inside a listing.
    pub(crate) fn check_depth(json: &[u8], limits: &Limits) -> Result<()> {
        let depth = limits.json().depth;
        // Each level takes two bytes.
        if json.len() > 2 * depth && opaque::measure(json).depth > depth {
            let problem = format!("The agent's output is nested more than {depth} levels deep.");
            return Err(Failure::public(problem));
        }
        Ok(())
    }

    pub(crate) fn check_reply_size(bytes: usize, limits: &Limits) -> Result<()> {
        let limit = limits.task_bytes;
        if bytes > limit {
            return Err(Failure::public(format!("The reply is past its limit of {limit} bytes.")));
        }
        Ok(())
    }

    /// The JSON of an agent's message with these parts, as the core would write it.
    pub(super) fn into_message(
        self,
        on: &dyn Platform,
        context: &Id,
        task: Option<&Id>,
    ) -> Vec<u8> {
        let extras = self.extras_json();
        let extras =
            extras.get(1..).filter(|rest| rest.len() > 1).map(|rest| [b",", rest].concat());
        let (mut json, id) = (self.parts, &self.id.unwrap_or_else(|| Id::uuid(on.random())));
        let start =
            [br#"{"messageId":"#, &*wire::to_json(id), br#","role":"ROLE_AGENT","parts":["#]
                .concat();
        let task = task.map(|task| [br#","taskId":"#, &*wire::to_json(task)].concat());
        let end = [
            br#"],"contextId":"#,
            &*wire::to_json(context),
            &task.unwrap_or_default(),
            extras.as_deref().unwrap_or(b"}"),
        ]
        .concat();
        json.reserve_exact(start.len() + end.len());
        json.splice(..0, start);
        json.extend(end);
        json
    }
}

impl From<Parts> for Output {
    fn from(parts: Parts) -> Self {
        Self::of(Vec::from(parts).into_iter().map(OutputPart::from))
    }
}

/// It keeps all but the message's role, task and context.
impl From<Message> for Output {
    fn from(message: Message) -> Self {
        let Message { message_id, parts, metadata, extensions, reference_task_ids, .. } = message;
        let extras = Some(Box::new(Extras { metadata, extensions, reference_task_ids }));
        Self { id: Some(message_id), extras, ..parts.into() }
    }
}
