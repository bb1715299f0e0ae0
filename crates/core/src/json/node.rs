use super::{Fields, Number};
use crate::{Error, ErrorKind};
use alloc::{borrow::Cow, format, string::String, vec::Vec};
use core::fmt;
use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

/// A JSON value whose strings borrow from the input where they can.
#[derive(Clone, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub enum Node<'a> {
    #[default]
    Null,
    Bool(bool),
    Number(Number),
    Text(Cow<'a, str>),
    List(Vec<Node<'a>>),
    Object(Fields<'a>),
}

impl<'a> Node<'a> {
    pub(crate) fn parse(json: &'a [u8]) -> Result<Self, Error> {
        let json = json.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(json);
        serde_json::from_slice(json)
            .map_err(|cause| Error::new(ErrorKind::Parse, format!("Invalid JSON: {cause}")))
    }

    /// A string.
    pub fn text(text: impl Into<Cow<'a, str>>) -> Self {
        Self::Text(text.into())
    }

    /// An object with one member.
    pub fn wrap(name: &'static str, value: Self) -> Self {
        Self::Object(Fields(alloc::vec![(name.into(), value)]))
    }

    pub(crate) fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// The member with exactly this name.
    pub fn get(&self, name: &str) -> Option<&Self> {
        let Self::Object(Fields(members)) = self else { return None };
        // Each field of a tree is read through here, so it has no iterators to inline.
        let mut rest = members.as_slice();
        while let [(key, value), tail @ ..] = rest {
            if key.len() == name.len() && **key == *name {
                return Some(value);
            }
            rest = tail;
        }
        None
    }

    /// The items of an array. Anything else has none.
    pub fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    /// The members of an object. Anything else has none.
    pub fn members(&self) -> &[(Cow<'a, str>, Self)] {
        if let Self::Object(fields) = self { &fields.0 } else { &[] }
    }

    /// Whether this is `null`, or a string, an array or an object with nothing in it.
    pub fn is_empty(&self) -> bool {
        match self {
            Self::Null => true,
            Self::Bool(_) | Self::Number(_) => false,
            Self::Text(text) => text.is_empty(),
            Self::List(items) => items.is_empty(),
            Self::Object(fields) => fields.0.is_empty(),
        }
    }

    /// The text, if this is a string.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    pub(crate) fn describe(&self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Bool(_) => "a boolean",
            Self::Number(_) => "a number",
            Self::Text(_) => "a string",
            Self::List(_) => "an array",
            Self::Object(_) => "an object",
        }
    }

    /// A tree that borrows nothing, with each object's names once and in order, as in a [`Value`].
    pub fn into_sorted(self) -> Node<'static> {
        self.into_owned(Fields::sort)
    }

    /// A tree that borrows nothing. Each of its objects has been through `finish`.
    pub(crate) fn into_owned(self, finish: fn(&mut Fields<'static>)) -> Node<'static> {
        match self {
            Self::Null => Node::Null,
            Self::Bool(value) => Node::Bool(value),
            Self::Number(number) => Node::Number(number),
            Self::Text(text) => Node::text(text.into_owned()),
            Self::List(items) => {
                let mut owned = Vec::with_capacity(items.len());
                for item in items {
                    owned.push(item.into_owned(finish));
                }
                Node::List(owned)
            }
            Self::Object(fields) => {
                let mut owned = Fields(Vec::with_capacity(fields.0.len()));
                for (name, value) in fields.0 {
                    owned.0.push((name.into_owned().into(), value.into_owned(finish)));
                }
                finish(&mut owned);
                Node::Object(owned)
            }
        }
    }

    /// The same JSON as serde's type.
    pub fn into_value(self) -> Value {
        match self {
            Self::Null => Value::Null,
            Self::Bool(value) => Value::Bool(value),
            Self::Number(number) => number.into_value(),
            Self::Text(text) => Value::String(text.into_owned()),
            Self::List(items) => Value::Array(items.into_iter().map(Self::into_value).collect()),
            Self::Object(fields) => Value::Object(fields.into_map()),
        }
    }
}

impl serde::Serialize for Node<'_> {
    fn serialize<S: serde::Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => output.serialize_unit(),
            Self::Bool(value) => output.serialize_bool(*value),
            Self::Number(number) => number.serialize(output),
            Self::Text(text) => output.serialize_str(text),
            Self::List(items) => output.collect_seq(items),
            Self::Object(fields) => output.collect_map(fields.0.iter().map(|(k, v)| (&**k, v))),
        }
    }
}

impl<'de> Deserialize<'de> for Node<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyValue)
    }
}

/// A `Vec` starts with room for four, which many objects of one or two members would mostly waste.
fn push<T>(items: &mut Vec<T>, item: T) {
    items.reserve_exact(usize::from(items.len() < 2));
    items.push(item);
}

struct AnyValue;

impl<'de> Visitor<'de> for AnyValue {
    type Value = Node<'de>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Node<'de>, E> {
        Ok(Node::Null)
    }

    fn visit_none<E>(self) -> Result<Node<'de>, E> {
        Ok(Node::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Node<'de>, E> {
        Ok(Node::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Node<'de>, E> {
        Ok(Node::Number(value.into()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Node<'de>, E> {
        Ok(Node::Number(value.into()))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Node<'de>, E> {
        Ok(Number::from_f64(value).map_or(Node::Null, Node::Number))
    }

    fn visit_borrowed_str<E>(self, value: &'de str) -> Result<Node<'de>, E> {
        Ok(Node::text(value))
    }

    fn visit_str<E>(self, value: &str) -> Result<Node<'de>, E> {
        Ok(Node::text(String::from(value)))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Node<'de>, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = access.next_element()? {
            push(&mut items, item);
        }
        Ok(Node::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Node<'de>, A::Error> {
        let mut members = Vec::new();
        while let Some((key, value)) = access.next_entry()? {
            let Node::Text(key) = key else {
                return Err(de::Error::custom("an object key is not a string"));
            };
            push(&mut members, (key, value));
        }
        Ok(Node::Object(Fields(members)))
    }
}
