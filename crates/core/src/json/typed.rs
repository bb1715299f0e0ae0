//! From the normaliser's output to the model's types. This only moves values, and has no rules.

use super::{Fields, Invalid, Kind, Native, Node, Normaliser};
use crate::Metadata;
use alloc::{borrow::Cow, collections::BTreeMap, string::String, vec, vec::Vec};
use core::fmt::Debug;

/// A type that the normaliser has rules for.
pub trait Model: Clone + Debug + PartialEq + serde::Serialize + 'static {
    /// Those rules.
    const KIND: Kind;

    /// The value for what the normaliser made of this kind, or for `null` if it left that out.
    fn from_normal(node: Node) -> Option<Self>;
}

pub(crate) trait Decode: Sized {
    fn decode(node: Node) -> Result<Self, Invalid>;
}

impl<T: Model> Decode for T {
    fn decode(node: Node) -> Result<Self, Invalid> {
        let normal = Normaliser::borrowing(&Native).value(&T::KIND, Some(node))?;
        T::from_normal(normal).ok_or_else(|| Invalid::new("does not fit its table"))
    }
}

/// A normalised object's members, which come in their table's order.
pub(crate) struct Members<'a>(vec::IntoIter<(Cow<'a, str>, Node<'a>)>);

impl<'a> Members<'a> {
    pub(crate) fn of(node: Node<'a>) -> Option<Self> {
        Some(Self(Fields::of(node).ok()?.0.into_iter()))
    }

    pub(crate) fn next<T: Model>(&mut self, name: &str) -> Option<T> {
        T::from_normal(self.take(name).unwrap_or_default())
    }

    /// The next member, if it has this name.
    pub(crate) fn take(&mut self, name: &str) -> Option<Node<'a>> {
        match self.0.as_slice() {
            [(next, _), ..] if next == name => self.0.next().map(|(_, value)| value),
            _ => None,
        }
    }
}

impl Model for String {
    const KIND: Kind = Kind::Text;

    fn from_normal(node: Node) -> Option<Self> {
        if let Node::Text(text) = node { Some(text.into_owned()) } else { None }
    }
}

impl Model for bool {
    const KIND: Kind = Kind::Flag;

    fn from_normal(node: Node) -> Option<Self> {
        Some(matches!(node, Node::Bool(true)))
    }
}

impl Model for u32 {
    const KIND: Kind = Kind::Count;

    fn from_normal(node: Node) -> Option<Self> {
        if let Node::Number(number) = node { number.as_u64()?.try_into().ok() } else { None }
    }
}

impl Model for Metadata {
    const KIND: Kind = Kind::Object;

    fn from_normal(node: Node) -> Option<Self> {
        Some(if let Node::Object(fields) = node { fields.into_map() } else { Self::new() })
    }
}

/// The result of an operation that gives none.
impl Model for () {
    const KIND: Kind = Kind::Custom(|_, _| Ok(Node::Null));

    fn from_normal(_: Node) -> Option<Self> {
        Some(())
    }
}

impl<T: Model> Model for Option<T> {
    const KIND: Kind = Kind::Optional(&T::KIND);

    fn from_normal(node: Node) -> Option<Self> {
        if node.is_null() { Some(None) } else { T::from_normal(node).map(Some) }
    }
}

impl<T: Model> Model for Vec<T> {
    const KIND: Kind = Kind::List(&T::KIND);

    fn from_normal(node: Node) -> Option<Self> {
        let Node::List(nodes) = node else { return Some(Self::new()) };
        let mut items = Self::with_capacity(nodes.len());
        for node in nodes {
            items.push(T::from_normal(node)?);
        }
        Some(items)
    }
}

impl<T: Model> Model for BTreeMap<String, T> {
    const KIND: Kind = Kind::Map(&T::KIND);

    fn from_normal(node: Node) -> Option<Self> {
        let mut map = Self::new();
        for (key, node) in Fields::of(node).unwrap_or_default().0 {
            map.insert(key.into_owned(), T::from_normal(node)?);
        }
        Some(map)
    }
}
