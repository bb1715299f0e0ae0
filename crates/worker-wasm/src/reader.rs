//! Fills serde's derived types from JSON, and says which member is at fault.
//!
//! `serde_json` under `serde_path_to_error` does the same, with a parser of its own for each type.
//! This has one small function for each.

use a2a_edge_core::wire::Node;
use serde::de::value::StrDeserializer;
use serde::de::{self, Deserialize, DeserializeSeed, Expected, Unexpected, Visitor};
use std::{borrow::Cow, fmt, slice};

/// What is wrong, and the path to it, such as `.card.skills[0].id`.
#[derive(Debug)]
pub(crate) struct Misfit(Box<(String, String)>);

type Result<T> = std::result::Result<T, Misfit>;

impl Misfit {
    pub(crate) fn path(&self) -> &str {
        &self.0.0
    }

    fn under(mut self, name: &str) -> Self {
        self.0.0.insert_str(0, &format!(".{name}"));
        self
    }

    fn at(mut self, index: usize) -> Self {
        self.0.0.insert_str(0, &format!("[{index}]"));
        self
    }
}

impl fmt::Display for Misfit {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0.1)
    }
}

impl std::error::Error for Misfit {}

impl de::Error for Misfit {
    fn custom<T: fmt::Display>(problem: T) -> Self {
        Self(Box::new((String::new(), problem.to_string())))
    }

    /// Serde's own wording would link the standard library's printer of fractions.
    fn invalid_value(found: Unexpected, expected: &dyn Expected) -> Self {
        Self::custom(serde_json::Error::invalid_value(found, expected))
    }

    /// In JSON's words, such as "null" for serde's "unit value".
    fn invalid_type(found: Unexpected, expected: &dyn Expected) -> Self {
        Self::custom(serde_json::Error::invalid_type(found, expected))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Reader<'a>(pub(crate) &'a Node<'a>);

impl<'a> Reader<'a> {
    fn is_not(self, expected: &dyn Expected) -> Misfit {
        de::Error::invalid_type(self.found(), expected)
    }

    fn found(self) -> Unexpected<'a> {
        match self.0 {
            Node::Null => Unexpected::Unit,
            Node::Bool(flag) => Unexpected::Bool(*flag),
            Node::Number(number) => (number.as_u64().map(Unexpected::Unsigned))
                .or(number.as_i64().map(Unexpected::Signed))
                .unwrap_or(Unexpected::Float(number.to_f64())),
            Node::Text(text) => Unexpected::Str(text),
            Node::List(_) => Unexpected::Seq,
            Node::Object(_) => Unexpected::Map,
        }
    }
}

impl<'de> de::Deserializer<'de> for Reader<'_> {
    type Error = Misfit;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.found() {
            Unexpected::Bool(flag) => visitor.visit_bool(flag),
            Unexpected::Unsigned(number) => visitor.visit_u64(number),
            Unexpected::Signed(number) => visitor.visit_i64(number),
            Unexpected::Float(number) => visitor.visit_f64(number),
            Unexpected::Str(text) => visitor.visit_str(text),
            Unexpected::Seq => self.deserialize_seq(visitor),
            Unexpected::Map => self.deserialize_map(visitor),
            _ => visitor.visit_unit(),
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let Node::Text(text) = self.0 else { return Err(self.is_not(&visitor)) };
        visitor.visit_str(text)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if matches!(self.0, Node::Null) { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let Node::List(items) = self.0 else { return Err(self.is_not(&visitor)) };
        visitor.visit_seq(Items { rest: items.iter(), count: 0 })
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let Node::Object(members) = self.0 else { return Err(self.is_not(&visitor)) };
        visitor.visit_map(Members { rest: members.0.iter(), current: Member("", &Node::Null) })
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value> {
        self.deserialize_map(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value> {
        visitor.visit_enum(match (self.0, self.0.members()) {
            (Node::Text(name), _) => Member(name, &Node::Null),
            (_, [(name, value)]) => Member(name, value),
            _ => return Err(self.is_not(&"a name, or an object with one member")),
        })
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str bytes byte_buf unit unit_struct
        newtype_struct tuple tuple_struct identifier
    }
}

struct Items<'a> {
    rest: slice::Iter<'a, Node<'a>>,
    count: usize,
}

impl<'de> de::SeqAccess<'de> for Items<'_> {
    type Error = Misfit;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some(item) = self.rest.next() else { return Ok(None) };
        self.count += 1;
        seed.deserialize(Reader(item)).map(Some).map_err(|misfit| misfit.at(self.count - 1))
    }
}

struct Members<'a> {
    rest: slice::Iter<'a, (Cow<'a, str>, Node<'a>)>,
    current: Member<'a>,
}

/// An object's member, or an enum's variant.
#[derive(Clone, Copy)]
struct Member<'a>(&'a str, &'a Node<'a>);

impl<'de> de::MapAccess<'de> for Members<'_> {
    type Error = Misfit;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some((name, value)) = self.rest.next() else { return Ok(None) };
        self.current = Member(name, value);
        seed.deserialize(StrDeserializer::new(name)).map(Some).map_err(|it: Misfit| it.under(name))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        de::VariantAccess::newtype_variant_seed(self.current, seed)
    }
}

impl<'de> de::EnumAccess<'de> for Member<'_> {
    type Error = Misfit;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self)> {
        Ok((seed.deserialize(StrDeserializer::new(self.0))?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Member<'_> {
    type Error = Misfit;

    fn unit_variant(self) -> Result<()> {
        if matches!(self.1, Node::Null) {
            Ok(())
        } else {
            Err(Reader(self.1).is_not(&"null").under(self.0))
        }
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        seed.deserialize(Reader(self.1)).map_err(|misfit| misfit.under(self.0))
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        de::Deserializer::deserialize_seq(Reader(self.1), visitor).map_err(|it| it.under(self.0))
    }

    fn struct_variant<V: Visitor<'de>>(self, _: &[&str], visitor: V) -> Result<V::Value> {
        de::Deserializer::deserialize_map(Reader(self.1), visitor).map_err(|it| it.under(self.0))
    }
}

/// An object's members, in the order given. Each type of map would link a tree of its own.
pub(crate) struct Entries<T>(pub(crate) Vec<(String, T)>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Entries<T> {
    fn deserialize<D: de::Deserializer<'de>>(input: D) -> std::result::Result<Self, D::Error> {
        input.deserialize_map(Self(Vec::new()))
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Entries<T> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a map")
    }

    fn visit_map<A: de::MapAccess<'de>>(
        mut self,
        mut members: A,
    ) -> std::result::Result<Self, A::Error> {
        while let Some(entry) = members.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}
