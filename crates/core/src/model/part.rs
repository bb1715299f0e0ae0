use crate::Metadata;
use crate::json::{Decode, Fields, Invalid, Node, is_unset};
use alloc::{format, string::String, vec, vec::Vec};
use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig, general_purpose};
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

impl Decode for Parts {
    fn decode(node: Node) -> Result<Self, Invalid> {
        Self::new(Vec::decode(node)?).map_or_else(Self::absent, Ok)
    }

    fn absent() -> Result<Self, Invalid> {
        Err(Invalid::new(r#"must hold at least one part, like [{"text":"Hello"}]"#))
    }
}

impl Decode for Part {
    fn decode(node: Node) -> Result<Self, Invalid> {
        let mut fields = Fields::of(node)?;
        if fields.has("file") {
            lift_file(&mut fields)?;
        }
        fields.alias("mimeType", "mediaType");
        Ok(Self {
            content: content(&mut fields)?,
            filename: fields.get("filename")?,
            media_type: fields.get("mediaType")?,
            metadata: fields.get("metadata")?,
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

fn content(fields: &mut Fields) -> Result<Content, Invalid> {
    let mut found: Option<(&str, Node)> = None;
    for name in ["text", "raw", "url", "data"] {
        if let Some(node) = fields.take(name)?
            && let Some((earlier, _)) = found.replace((name, node))
        {
            return Err(Invalid::new(format!(
                "holds both {earlier} and {name}; a part has exactly one, so send two parts"
            )));
        }
    }
    let Some((name, node)) = found else {
        // `null` is itself a JSON value, so on its own it is the content.
        return fields.mentions("data").then_some(Content::Data(Value::Null)).ok_or_else(|| {
            Invalid::new(r#"must hold one of text, raw, url or data, like {"text":"Hello"}"#)
        });
    };
    match name {
        "text" => String::decode(node).map(Content::Text),
        "raw" => read_base64(node).map(Content::Raw),
        "url" => crate::Id::decode(node).map(|url| Content::Url(url.as_str().into())),
        _ => Ok(Content::Data(node.into_value())),
    }
    .map_err(|invalid| invalid.at(name))
}

fn write_base64<S: serde::Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&general_purpose::STANDARD.encode(bytes))
}

/// ProtoJSON allows both alphabets, with or without padding; the `base64` command wraps lines.
pub(crate) fn read_base64(node: Node) -> Result<Vec<u8>, Invalid> {
    const ANY_PADDING: GeneralPurpose = GeneralPurpose::new(
        &base64::alphabet::STANDARD,
        GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
    );
    let mut text = String::decode(node)?.into_bytes();
    text.retain_mut(|byte| {
        match *byte {
            b'-' => *byte = b'+',
            b'_' => *byte = b'/',
            _ => {}
        }
        !matches!(byte, b'\r' | b'\n')
    });
    ANY_PADDING.decode(&text).map_err(|cause| Invalid::new(format!("must be base64: {cause}")))
}
