//! From JSON that this crate wrote, to protobuf.

use super::schema::{self, Kind, Schema};
use crate::json::{Decode, Fields, Invalid, Node};
use crate::model::read_base64;
use crate::{Role, TaskState, Timestamp};
use alloc::vec::Vec;
use prost::encoding::{WireType, double, encode_key, encode_varint, uint64};

pub(super) fn message(schema: Schema, node: Node, output: &mut Vec<u8>) -> Result<(), Invalid> {
    let mut fields = Fields::of(node)?;
    for &(tag, name, kind) in schema {
        if let Some(value) = fields.remove(name) {
            field(tag, kind, value, output).map_err(|invalid| invalid.at(name))?;
        }
    }
    Ok(())
}

fn field(tag: u32, kind: Kind, node: Node, output: &mut Vec<u8>) -> Result<(), Invalid> {
    match (kind, node) {
        (Kind::Json, node) => return nested(tag, output, |output| json(node, output)),
        (_, Node::Null) => {}
        (Kind::Text, Node::Text(text)) => bytes(tag, text.as_bytes(), output),
        (Kind::Bytes, node) => bytes(tag, &read_base64(node)?, output),
        (Kind::Bool, node) => number(tag, bool::decode(node)?, output),
        (Kind::Int32, node) => number(tag, u32::decode(node)?, output),
        (Kind::State, node) => number(tag, TaskState::decode(node)? as u32, output),
        (Kind::Role, node) => {
            number(tag, if Role::decode(node)? == Role::User { 1_u32 } else { 2 }, output);
        }
        (Kind::Time, node) => {
            let (seconds, nanos) = Timestamp::decode(node)?.to_parts();
            nested(tag, output, |output| {
                number(1, seconds.cast_unsigned(), output);
                number(2, nanos, output);
                Ok(())
            })?;
        }
        (Kind::Struct, node) => {
            nested(tag, output, |output| field(1, Kind::Map(&Kind::Json), node, output))?;
        }
        (Kind::Any, Node::Object(mut detail)) => {
            let type_url = detail.take_text("@type").unwrap_or_default();
            let schema = schema::detail(&type_url).unwrap_or_default();
            nested(tag, output, |output| {
                bytes(1, type_url.as_bytes(), output);
                field(2, Kind::Message(schema), Node::Object(detail), output)
            })?;
        }
        (Kind::Message(schema), node) => {
            nested(tag, output, |output| message(schema, node, output))?;
        }
        (Kind::List(kind), Node::List(items)) => {
            items.into_iter().try_for_each(|item| field(tag, *kind, item, output))?;
        }
        (Kind::Map(kind), Node::Object(entries)) => {
            for (key, value) in entries.0 {
                nested(tag, output, |output| {
                    bytes(1, key.as_bytes(), output);
                    field(2, *kind, value, output)
                })?;
            }
        }
        (_, node) => return Err(Invalid::expected("of the type that a2a.proto gives it", &node)),
    }
    Ok(())
}

fn json(node: Node, output: &mut Vec<u8>) -> Result<(), Invalid> {
    match node {
        Node::Null => number(1, 0_u32, output),
        Node::Number(number) => double::encode(2, &number.to_f64(), output),
        Node::Text(text) => bytes(3, text.as_bytes(), output),
        Node::Bool(flag) => number(4, flag, output),
        Node::Object(_) => field(5, Kind::Struct, node, output)?,
        Node::List(_) => {
            nested(6, output, |output| field(1, Kind::List(&Kind::Json), node, output))?;
        }
    }
    Ok(())
}

fn number(tag: u32, value: impl Into<u64>, output: &mut Vec<u8>) {
    uint64::encode(tag, &value.into(), output);
}

fn bytes(tag: u32, value: &[u8], output: &mut Vec<u8>) {
    encode_key(tag, WireType::LengthDelimited, output);
    encode_varint(value.len() as u64, output);
    output.extend_from_slice(value);
}

/// The content is written in place and its length put before it, so it is never held twice.
fn nested(
    tag: u32,
    output: &mut Vec<u8>,
    write: impl FnOnce(&mut Vec<u8>) -> Result<(), Invalid>,
) -> Result<(), Invalid> {
    encode_key(tag, WireType::LengthDelimited, output);
    let start = output.len();
    write(output)?;
    let mut length = Vec::new();
    encode_varint((output.len() - start) as u64, &mut length);
    output.splice(start..start, length);
    Ok(())
}
