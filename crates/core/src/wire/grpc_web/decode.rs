//! From protobuf to a JSON tree, within the same limits as JSON.

use super::schema::{self, Kind, Schema};
use crate::json::Number;
use crate::json::{Fields, Invalid, JsonLimits, Node};
use crate::{Error, Timestamp};
use alloc::{format, string::ToString, vec::Vec};
use base64::{Engine, engine::general_purpose::STANDARD};
use core::mem;
use prost::encoding::{DecodeContext, WireType, decode_key, decode_varint, double, skip_field};

pub(super) enum Unreadable {
    Invalid(Invalid),
    PastLimit(Error),
}

type Result<T> = core::result::Result<T, Unreadable>;

impl From<prost::DecodeError> for Unreadable {
    fn from(cause: prost::DecodeError) -> Self {
        invalid(&format!("is not protobuf ({cause})"))
    }
}

fn invalid(problem: &str) -> Unreadable {
    Unreadable::Invalid(Invalid::new(problem))
}

pub(super) fn message(schema: Schema, bytes: &[u8], limits: JsonLimits) -> Result<Node<'_>> {
    let mut decoder = Decoder { limits, depth: 0, values: 0 };
    decoder.read(Kind::Message(schema), Wire::Bytes(bytes), Node::Null)
}

/// A field's value, before the schema gives it a meaning.
#[derive(Clone, Copy)]
enum Wire<'a> {
    Integer(u64),
    Double(f64),
    Bytes(&'a [u8]),
    Skipped,
}

fn each_field<'a>(
    mut input: &'a [u8],
    mut visit: impl FnMut(u32, Wire<'a>) -> Result<()>,
) -> Result<()> {
    while !input.is_empty() {
        let (tag, wire_type) = decode_key(&mut input)?;
        let value = match wire_type {
            WireType::Varint => Wire::Integer(decode_varint(&mut input)?),
            WireType::SixtyFourBit => {
                let mut number = 0.0;
                double::merge(wire_type, &mut number, &mut input, DecodeContext::default())?;
                Wire::Double(number)
            }
            WireType::LengthDelimited => {
                let length = prost::decode_length_delimiter(&mut input)?;
                Wire::Bytes(input.split_off(..length).ok_or_else(|| invalid("is cut short"))?)
            }
            _ => {
                skip_field(wire_type, tag, &mut input, DecodeContext::default())?;
                Wire::Skipped
            }
        };
        visit(tag, value)?;
    }
    Ok(())
}

/// The two fields of a map's entry or of an `Any`.
fn pair(bytes: &[u8]) -> Result<(&str, Wire<'_>)> {
    let (mut key, mut value) = ("", Wire::Bytes(&[]));
    each_field(bytes, |tag, wire| {
        match tag {
            1 => key = text(wire)?,
            2 => value = wire,
            _ => {}
        }
        Ok(())
    })?;
    Ok((key, value))
}

fn text(wire: Wire<'_>) -> Result<&str> {
    let Wire::Bytes(bytes) = wire else { return Err(wrong_type()) };
    str::from_utf8(bytes).map_err(|_| invalid("must be UTF-8"))
}

fn wrong_type() -> Unreadable {
    invalid("is not of the type that a2a.proto 1.0 gives it")
}

struct Decoder {
    limits: JsonLimits,
    depth: usize,
    values: usize,
}

impl Decoder {
    /// `earlier` is what this field has held so far: a repeat extends it, or replaces a scalar.
    fn read<'a>(&mut self, kind: Kind, wire: Wire<'a>, earlier: Node<'a>) -> Result<Node<'a>> {
        let nests = matches!(kind, Kind::Message(_) | Kind::List(_) | Kind::Map(_));
        self.depth += usize::from(nests);
        self.values += usize::from(!matches!(kind, Kind::List(_) | Kind::Map(_) | Kind::Struct));
        self.limits.admit(self.depth, self.values).map_err(Unreadable::PastLimit)?;
        let node = self.value(kind, wire, earlier)?;
        self.depth -= usize::from(nests);
        Ok(node)
    }

    fn value<'a>(&mut self, kind: Kind, wire: Wire<'a>, earlier: Node<'a>) -> Result<Node<'a>> {
        Ok(match (kind, wire) {
            (Kind::Text, _) => Node::text(text(wire)?),
            (Kind::Bytes, Wire::Bytes(bytes)) => Node::text(STANDARD.encode(bytes)),
            (Kind::Bool, Wire::Integer(flag)) => Node::Bool(flag != 0),
            (Kind::Int32 | Kind::Role | Kind::State, Wire::Integer(number)) => {
                Node::Number((number as i32).into())
            }
            (Kind::Int64, Wire::Integer(number)) => Node::Number(number.cast_signed().into()),
            (Kind::Time, _) => self.time(wire)?,
            (Kind::Json, Wire::Bytes(bytes)) => self.json(bytes)?,
            (Kind::Struct, _) => self.unwrap(Kind::Map(&Kind::Json), wire, object(earlier))?,
            (Kind::Any, Wire::Bytes(bytes)) => self.detail(bytes)?,
            (Kind::Message(schema), Wire::Bytes(bytes)) => self.merge(schema, bytes, earlier)?,
            (Kind::List(kind), _) => {
                let mut items = if let Node::List(items) = earlier { items } else { Vec::new() };
                items.push(self.read(*kind, wire, Node::Null)?);
                Node::List(items)
            }
            (Kind::Map(kind), Wire::Bytes(entry)) => {
                let mut entries = Fields::of(earlier).unwrap_or_default();
                let (key, value) = pair(entry)?;
                entries.0.push((key.into(), self.read(*kind, value, Node::Null)?));
                Node::Object(entries)
            }
            _ => return Err(wrong_type()),
        })
    }

    fn merge<'a>(
        &mut self,
        schema: Schema,
        bytes: &'a [u8],
        earlier: Node<'a>,
    ) -> Result<Node<'a>> {
        let mut fields = Fields::of(earlier).unwrap_or_default();
        each_field(bytes, |tag, wire| {
            let Some(&(_, name, kind)) = schema.iter().find(|field| field.0 == tag) else {
                return Ok(());
            };
            let earlier = fields.remove(name).unwrap_or(Node::Null);
            match self.read(kind, wire, earlier) {
                Ok(value) => fields.add(name, value),
                Err(Unreadable::Invalid(cause)) => return Err(Unreadable::Invalid(cause.at(name))),
                Err(past_limit) => return Err(past_limit),
            }
            Ok(())
        })?;
        Ok(Node::Object(fields))
    }

    /// A message whose first field is all that JSON shows of it.
    fn unwrap<'a>(&mut self, kind: Kind, wire: Wire<'a>, mut held: Node<'a>) -> Result<Node<'a>> {
        let Wire::Bytes(bytes) = wire else { return Err(wrong_type()) };
        each_field(bytes, |tag, wire| {
            if tag == 1 {
                held = self.read(kind, wire, mem::replace(&mut held, Node::Null))?;
            }
            Ok(())
        })?;
        Ok(held)
    }

    fn json<'a>(&mut self, bytes: &'a [u8]) -> Result<Node<'a>> {
        let mut node = Node::Null;
        each_field(bytes, |tag, wire| {
            node = match (tag, wire) {
                (1, _) => Node::Null,
                (2, Wire::Double(number)) => Node::Number(json_number(number)?),
                (3, _) => Node::text(text(wire)?),
                (4, Wire::Integer(flag)) => Node::Bool(flag != 0),
                (5, _) => self.read(Kind::Struct, wire, Node::Null)?,
                (6, _) => self.unwrap(Kind::List(&Kind::Json), wire, Node::List(Vec::new()))?,
                (2 | 4, _) => return Err(wrong_type()),
                _ => return Ok(()),
            };
            Ok(())
        })?;
        Ok(node)
    }

    fn time<'a>(&mut self, wire: Wire) -> Result<Node<'a>> {
        let time = self.value(Kind::Message(schema::TIME), wire, Node::Null)?.into_value();
        let part = |name| time.get(name).and_then(|part| part.as_i64()).unwrap_or(0);
        let time = Timestamp::from_parts(part("seconds"), part("nanos"));
        Ok(Node::text(time.ok_or_else(|| invalid("must be in the years 1 to 9999"))?.to_string()))
    }

    /// A detail of another type keeps its bytes, as base64.
    fn detail<'a>(&mut self, bytes: &'a [u8]) -> Result<Node<'a>> {
        let (type_url, wire) = pair(bytes)?;
        let typed = Node::wrap("@type", Node::text(type_url));
        match schema::detail(type_url) {
            Some(schema) => self.read(Kind::Message(schema), wire, typed),
            None => self.merge(&[(2, "value", Kind::Bytes)], bytes, typed),
        }
    }
}

fn object(earlier: Node) -> Node {
    Node::Object(Fields::of(earlier).unwrap_or_default())
}

/// Protobuf has only doubles. A whole one is given as an integer, as JSON would have carried it.
fn json_number(number: f64) -> Result<Number> {
    const EXACT: core::ops::RangeInclusive<i64> = -(1 << 53)..=1 << 53;
    let whole = number as i64;
    if whole as f64 == number && EXACT.contains(&whole) {
        return Ok(whole.into());
    }
    Number::from_f64(number).ok_or_else(|| invalid("must hold only finite numbers"))
}
