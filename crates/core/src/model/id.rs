use crate::Error;
use crate::json::{Invalid, Kind, Model, Node};
use alloc::{format, string::String};
use core::{borrow::Borrow, fmt, ops::Deref, str::FromStr};

/// The id of a task, context, message, artifact or push configuration: opaque, and never empty.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[serde(transparent)]
pub struct Id(String);

impl Id {
    /// `None` for the empty string, which on the wire means "no id".
    pub fn new(id: impl Into<String>) -> Option<Self> {
        Some(Self(id.into())).filter(|id| !id.is_empty())
    }

    /// `head-tail`, which cannot be empty.
    #[doc(hidden)]
    pub fn joined(head: &str, tail: impl fmt::Display) -> Self {
        Self(format!("{head}-{tail}"))
    }

    /// A version 4 UUID made from 128 random bits.
    pub fn uuid(random: u128) -> Self {
        Self(format!("{}", uuid::Builder::from_random_bytes(random.to_be_bytes()).into_uuid()))
    }

    /// Whether this is a UUID, in any of its usual spellings.
    pub fn is_uuid(&self) -> bool {
        Self::spells_uuid(self)
    }

    /// [`is_uuid`](Self::is_uuid), for any text.
    #[doc(hidden)]
    pub fn spells_uuid(text: &str) -> bool {
        uuid::Uuid::try_parse(text).is_ok_and(|uuid| !uuid.is_nil() && !uuid.is_max())
    }

    /// The id as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Deref for Id {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for Id {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl From<&Id> for Id {
    fn from(id: &Id) -> Self {
        id.clone()
    }
}

impl FromStr for Id {
    type Err = Error;

    fn from_str(id: &str) -> Result<Self, Error> {
        Self::new(id).ok_or_else(|| Error::invalid_params("id", "must not be empty"))
    }
}

impl fmt::Display for Id {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl Model for Id {
    const KIND: Kind = Kind::Custom(|normaliser, given| match given {
        None => Err(Invalid::new("is required, as a non-empty string")),
        Some(Node::Text(id)) if id.is_empty() => Err(Invalid::new("must not be empty")),
        given => normaliser.value(&Kind::Text, given),
    });

    fn from_normal(node: Node) -> Option<Self> {
        String::from_normal(node).map(Self)
    }
}

deserialize_by_decode!(Id);
