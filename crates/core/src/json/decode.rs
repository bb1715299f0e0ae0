use super::Node;
use crate::{Error, ErrorKind, Metadata};
use alloc::{
    borrow::Cow,
    boxed::Box,
    collections::BTreeMap,
    format,
    string::{String, ToString},
    vec::Vec,
};
use core::{fmt, mem};

/// A value that does not fit its type. The path is built while unwinding, so success pays nothing.
#[derive(Debug)]
pub(crate) struct Invalid(Box<(String, String)>);

impl Invalid {
    pub(crate) fn new(problem: impl Into<String>) -> Self {
        Self(Box::new((String::new(), problem.into())))
    }

    pub(crate) fn expected(wanted: &str, found: &Node) -> Self {
        Self::new(format!("must be {wanted}, not {}", found.describe()))
    }

    /// Puts the member `name`, given in either spelling, at the front of the path.
    pub(crate) fn at(self, name: &str) -> Self {
        let mut words = name.split('_');
        let mut camel = String::from(words.next().unwrap_or_default());
        for word in words {
            let mut letters = word.chars();
            camel.extend(letters.next().map(|first| first.to_ascii_uppercase()));
            camel.push_str(letters.as_str());
        }
        self.under(camel)
    }

    fn under(mut self, mut segment: String) -> Self {
        let path = &mut self.0.0;
        if !path.is_empty() && !path.starts_with('[') {
            segment.push('.');
        }
        path.insert_str(0, &segment);
        self
    }

    pub(crate) fn into_request_error(self) -> Error {
        let (path, problem) = *self.0;
        Error::invalid_params(if path.is_empty() { "params".into() } else { path }, &problem)
    }

    pub(crate) fn into_reply_error(self) -> Error {
        Error::new(ErrorKind::InvalidAgentResponse, format!("Not an A2A 1.0 reply: {self}"))
    }
}

impl fmt::Display for Invalid {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (path, problem) = &*self.0;
        write!(formatter, "{} {problem}", if path.is_empty() { "the value" } else { path })
    }
}

pub(crate) trait Decode: Sized {
    fn decode(node: Node) -> Result<Self, Invalid>;

    /// The value of an absent or `null` member.
    fn absent() -> Result<Self, Invalid> {
        Err(Invalid::new("is required"))
    }

    /// Whether `node` is the proto3 default, which means the same as an absent member.
    fn is_default(node: &Node) -> bool {
        node.as_str() == Some("")
    }
}

/// Whether two names differ only in letter case and the separators between words. A leading one
/// makes another name: a database's `_id` is an unknown member.
pub(crate) fn same_name(left: &str, right: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        name.bytes().filter(|byte| !matches!(byte, b'_' | b'-')).map(|b| b.to_ascii_lowercase())
    }
    // Most names differ in their first letter, and this runs for each pair.
    let first = |name: &str| match name.as_bytes().first() {
        Some(b'-') => Some(b'_'),
        other => other.map(u8::to_ascii_lowercase),
    };
    first(left) == first(right) && letters(left).eq(letters(right))
}

/// The members of an object, in the order given.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Fields<'a>(pub(crate) Vec<(Cow<'a, str>, Node<'a>)>);

impl<'a> Fields<'a> {
    pub(crate) fn of(node: Node<'a>) -> Result<Self, Invalid> {
        match node {
            Node::Object(fields) => Ok(fields),
            other => Err(Invalid::expected("an object", &other)),
        }
    }

    pub(crate) fn get<T: Decode>(&mut self, name: &str) -> Result<T, Invalid> {
        self.take(name)?.map_or_else(T::absent, T::decode).map_err(|invalid| invalid.at(name))
    }

    /// Moves a member's value out, leaving `null`. `null` counts as absent.
    pub(crate) fn take(&mut self, name: &str) -> Result<Option<Node<'a>>, Invalid> {
        let mut found = None;
        for (key, value) in &mut self.0 {
            if !matches!(value, Node::Null) && same_name(key, name) {
                let value = mem::replace(value, Node::Null);
                if found.as_ref().is_some_and(|earlier| *earlier != value) {
                    return Err(Invalid::new("is given twice, with different values").at(name));
                }
                found = Some(value);
            }
        }
        Ok(found)
    }

    /// Takes a member out altogether, even one that is `null`.
    pub(crate) fn remove(&mut self, name: &str) -> Option<Node<'a>> {
        let index = self.0.iter().position(|(key, _)| same_name(key, name))?;
        Some(self.0.remove(index).1)
    }

    pub(crate) fn peek(&mut self, name: &str) -> Option<&mut Node<'a>> {
        let mut members = self.0.iter_mut();
        let member = members.find(|(key, value)| *value != Node::Null && same_name(key, name));
        member.map(|(_, value)| value)
    }

    pub(crate) fn has(&mut self, name: &str) -> bool {
        self.peek(name).is_some()
    }

    /// Whether the member is there at all, if only as `null`.
    pub(crate) fn mentions(&self, name: &str) -> bool {
        self.0.iter().any(|(key, _)| same_name(key, name))
    }

    pub(crate) fn add(&mut self, name: &'static str, value: Node<'a>) {
        self.0.push((name.into(), value));
    }

    /// Makes `alias` another spelling of `name`.
    pub(crate) fn alias(&mut self, alias: &str, name: &'static str) {
        for (key, _) in &mut self.0 {
            if same_name(key, alias) {
                *key = name.into();
            }
        }
    }

    /// Moves the members of the nested object `name` up into this one.
    pub(crate) fn flatten(&mut self, name: &str) -> Result<(), Invalid> {
        if let Some(nested) = self.take(name)? {
            self.0.extend(Fields::of(nested).map_err(|invalid| invalid.at(name))?.0);
        }
        Ok(())
    }

    pub(crate) fn into_map(self) -> Metadata {
        let mut map = Metadata::new();
        for (key, value) in self.0 {
            map.insert(key.into_owned(), value.into_value());
        }
        map
    }
}

impl Decode for String {
    fn decode(node: Node) -> Result<Self, Invalid> {
        match node {
            Node::Text(text) => Ok(text.into_owned()),
            other => Err(Invalid::expected("a string", &other)),
        }
    }

    // Proto3 writers leave empty strings out.
    fn absent() -> Result<Self, Invalid> {
        Ok(Self::new())
    }
}

impl Decode for bool {
    fn decode(node: Node) -> Result<Self, Invalid> {
        match node {
            Node::Bool(value) => Ok(value),
            Node::Text(text) if text.eq_ignore_ascii_case("true") => Ok(true),
            Node::Text(text) if text.eq_ignore_ascii_case("false") => Ok(false),
            _ => Err(Invalid::new("must be true or false")),
        }
    }

    fn absent() -> Result<Self, Invalid> {
        Ok(false)
    }
}

impl Decode for u32 {
    fn decode(node: Node) -> Result<Self, Invalid> {
        let number = match &node {
            Node::Number(number) => number.as_f64(),
            Node::Text(text) => match Node::parse(text.as_bytes()) {
                Ok(Node::Number(number)) => number.as_f64(),
                _ => None,
            },
            _ => None,
        };
        number
            .filter(|&number| f64::from(number as i32) == number && number >= 0.0)
            .map(|number| number as u32)
            .ok_or_else(|| Invalid::new("must be a whole number from 0 to 2147483647"))
    }

    fn absent() -> Result<Self, Invalid> {
        Ok(0)
    }
}

impl Decode for Metadata {
    fn decode(node: Node) -> Result<Self, Invalid> {
        Fields::of(node).map(Fields::into_map)
    }

    fn absent() -> Result<Self, Invalid> {
        Ok(Self::new())
    }
}

impl<T: Decode> Decode for Option<T> {
    fn decode(node: Node) -> Result<Self, Invalid> {
        if T::is_default(&node) { Ok(None) } else { T::decode(node).map(Some) }
    }

    fn absent() -> Result<Self, Invalid> {
        Ok(None)
    }
}

impl<T: Decode> Decode for Vec<T> {
    fn decode(node: Node) -> Result<Self, Invalid> {
        let Node::List(nodes) = node else { return Err(Invalid::expected("an array", &node)) };
        let mut items = Vec::with_capacity(nodes.len());
        for (index, node) in nodes.into_iter().enumerate() {
            items.push(T::decode(node).map_err(|invalid| invalid.under(format!("[{index}]")))?);
        }
        Ok(items)
    }

    fn absent() -> Result<Self, Invalid> {
        Ok(Self::new())
    }
}

impl<T: Decode> Decode for BTreeMap<String, T> {
    fn decode(node: Node) -> Result<Self, Invalid> {
        let mut map = Self::new();
        for (key, node) in Fields::of(node)?.0 {
            let value = if node == Node::Null { T::absent() } else { T::decode(node) };
            let value = value.map_err(|invalid| invalid.under(key.to_string()))?;
            map.insert(key.into_owned(), value);
        }
        Ok(map)
    }

    fn absent() -> Result<Self, Invalid> {
        Ok(Self::new())
    }
}
