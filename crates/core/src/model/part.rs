use super::base64;
use crate::Metadata;
use crate::json::{Fields, Host, Invalid, Kind, Members, Model, Native, Node, Normaliser};
use crate::json::{Outcome, Table, is_unset};
use alloc::{format, string::String, vec, vec::Vec};
use core::ops::Deref;
use serde::Serialize;
use serde_json::Value;

/// One piece of a message or an artifact.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Part {
    /// What the part holds.
    #[serde(flatten)]
    pub content: Content,
    /// The file's name, if it has one.
    #[serde(skip_serializing_if = "is_unset")]
    pub filename: Option<String>,
    /// The content's media type, such as `image/png`.
    #[serde(skip_serializing_if = "is_unset")]
    pub media_type: Option<String>,
    /// Application data about the part.
    #[serde(skip_serializing_if = "is_unset")]
    pub metadata: Metadata,
}

/// The one thing that a [`Part`] holds.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Content {
    /// Text.
    Text(String),
    /// A file's bytes, which travel as base64.
    Raw(#[serde(serialize_with = "write_base64")] Vec<u8>),
    /// Where a file can be fetched.
    Url(String),
    /// Any JSON value.
    Data(Value),
}

impl Part {
    /// A text part.
    pub fn text(text: impl Into<String>) -> Self {
        Content::Text(text.into()).into()
    }

    /// A file, inline.
    pub fn raw(bytes: impl Into<Vec<u8>>) -> Self {
        Content::Raw(bytes.into()).into()
    }

    /// A file, by address.
    pub fn url(url: impl Into<String>) -> Self {
        Content::Url(url.into()).into()
    }

    /// Structured data.
    pub fn data(data: impl Into<Value>) -> Self {
        Content::Data(data.into()).into()
    }

    /// Sets the file name.
    #[must_use]
    pub fn with_filename(mut self, filename: impl Into<String>) -> Self {
        self.filename = Some(filename.into());
        self
    }

    /// Sets the media type.
    #[must_use]
    pub fn with_media_type(mut self, media_type: impl Into<String>) -> Self {
        self.media_type = Some(media_type.into());
        self
    }

    /// The text, if this is a text part.
    pub fn as_text(&self) -> Option<&str> {
        match &self.content {
            Content::Text(text) => Some(text),
            _ => None,
        }
    }
}

impl From<Content> for Part {
    fn from(content: Content) -> Self {
        Self { content, filename: None, media_type: None, metadata: Metadata::new() }
    }
}

/// One or more parts.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Parts(Vec<Part>);

impl Parts {
    /// `None` when there is no part.
    pub fn new(parts: Vec<Part>) -> Option<Self> {
        (!parts.is_empty()).then_some(Self(parts))
    }

    /// Adds a part at the end.
    #[must_use]
    pub fn and(mut self, part: Part) -> Self {
        self.0.push(part);
        self
    }
}

impl Deref for Parts {
    type Target = [Part];

    fn deref(&self) -> &[Part] {
        &self.0
    }
}

impl<'a> IntoIterator for &'a Parts {
    type Item = &'a Part;
    type IntoIter = core::slice::Iter<'a, Part>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

impl From<Parts> for Vec<Part> {
    fn from(parts: Parts) -> Self {
        parts.0
    }
}

impl From<Part> for Parts {
    fn from(part: Part) -> Self {
        Self(vec![part])
    }
}

impl From<&str> for Parts {
    fn from(text: &str) -> Self {
        Part::text(text).into()
    }
}

impl From<String> for Parts {
    fn from(text: String) -> Self {
        Part::text(text).into()
    }
}

impl Model for Parts {
    const KIND: Kind = Kind::Custom(|normaliser, given| {
        let parts = normaliser.value(&<Vec<Part>>::KIND, given)?;
        if parts.is_empty() {
            return Err(Invalid::new(r#"must hold at least one part, like [{"text":"Hello"}]"#));
        }
        Ok(parts)
    });

    fn from_normal(node: Node) -> Option<Self> {
        Vec::from_normal(node).map(Self)
    }
}

/// What follows a part's content.
static LABELS: Table = Table {
    always: &[],
    if_set: &[
        member!(filename: Option<String>),
        member!(media_type: Option<String>),
        member!(metadata: Metadata),
    ],
    prepare: None,
};

impl Model for Part {
    const KIND: Kind = Kind::Custom(|normaliser, given| {
        let mut fields = Fields::of(given.unwrap_or_default())?;
        if fields.has("file") {
            lift_file(&mut fields)?;
        }
        fields.alias("mimeType", "mediaType");
        let mut normal = Fields(Vec::with_capacity(fields.0.len().min(4)));
        let (name, content) = take_content(&mut fields)?;
        normal.add(name, read_content(normaliser, name, content).map_err(|bad| bad.at(name))?);
        normaliser.record(&LABELS, fields, normal)
    });

    fn from_normal(node: Node) -> Option<Self> {
        let mut members = Members::of(node)?;
        let content = if let Some(text) = members.take("text") {
            Content::Text(String::from_normal(text)?)
        } else if let Some(raw) = members.take("raw") {
            Content::Raw(Native.decode_base64(raw.as_str()?).ok()?)
        } else if let Some(url) = members.take("url") {
            Content::Url(String::from_normal(url)?)
        } else {
            Content::Data(members.take("data")?.into_value())
        };
        Some(Self {
            content,
            filename: members.next("filename")?,
            media_type: members.next("mediaType")?,
            metadata: members.next("metadata")?,
        })
    }
}

deserialize_by_decode!(Part, Parts);

/// Version 0.3 and many tutorials nest a file's members under `file`.
fn lift_file(fields: &mut Fields) -> Result<(), Invalid> {
    // Inside `file`, `data` is the bytes. Once lifted, it would pass for a data part.
    if let Some(Node::Object(file)) = fields.peek("file") {
        file.alias("data", "raw");
    }
    fields.flatten("file")?;
    for (old, new) in [
        ("uri", "url"),
        ("fileWithUri", "url"),
        ("bytes", "raw"),
        ("fileWithBytes", "raw"),
        ("name", "filename"),
    ] {
        fields.alias(old, new);
    }
    Ok(())
}

fn take_content<'a>(fields: &mut Fields<'a>) -> Result<(&'static str, Node<'a>), Invalid> {
    let mut found = None;
    for name in ["text", "raw", "url", "data"] {
        if let Some(node) = fields.take(name)?
            && let Some((earlier, _)) = found.replace((name, node))
        {
            return Err(Invalid::new(format!(
                "holds both {earlier} and {name}; a part has exactly one, so send two parts"
            )));
        }
    }
    // `null` is itself a JSON value, so on its own it is the content.
    found.or_else(|| fields.mentions("data").then_some(("data", Node::Null))).ok_or_else(|| {
        Invalid::new(r#"must hold one of text, raw, url or data, like {"text":"Hello"}"#)
    })
}

fn read_content<'a, 'b>(
    normaliser: &Normaliser<'a, 'b>,
    name: &str,
    node: Node<'a>,
) -> Outcome<'b> {
    match name {
        "text" => normaliser.value(&Kind::Text, Some(node)),
        "raw" => base64::normalise(normaliser.host, node).map(normaliser.keep),
        "url" => normaliser.value(&crate::Id::KIND, Some(node)),
        _ => Ok((normaliser.keep)(node)),
    }
}

fn write_base64<S: serde::Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&Native.encode_base64(bytes))
}
