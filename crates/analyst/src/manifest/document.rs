//! Parses TOML and JSON into one kind of tree.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use toml::de::{DeTable, DeValue};
use toml_parser::lexer::TokenKind;

use crate::input::text::{position, syntax_error};
use crate::limits;

#[derive(PartialEq)]
pub struct Node {
    pub value: Value,
    /// Only the TOML parser gives positions for values.
    pub offset: Option<usize>,
}

#[derive(PartialEq)]
pub enum Value {
    Null,
    Flag(bool),
    Number,
    Date,
    Text(String),
    /// Boxed, since spare capacity in many small lists would be most of the tree.
    List(Box<[Node]>),
    /// Keeps JSON's repeated keys, where a map would silently drop one.
    Table(Box<[(String, Node)]>),
}

pub fn parse_json(text: &str) -> Result<Node, String> {
    serde_json::from_str(text).map_err(|error| {
        let earlier_lines = text.split_inclusive('\n').take(error.line().saturating_sub(1));
        let offset = earlier_lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
        let message = error.to_string();
        syntax_error(text, offset, "JSON", message.split(" at line ").next().unwrap_or_default())
    })
}

pub fn parse_toml(text: &str) -> Result<Node, String> {
    check_toml_bounds(text)?;
    let table = DeTable::parse(text).map_err(|error| match error.span() {
        Some(span) => syntax_error(text, span.start, "TOML", error.message()),
        None => format!("invalid TOML, {}", error.message()),
    })?;
    Ok(Node { value: from_toml(&DeValue::Table(table.into_inner())), offset: None })
}

/// The parser limits brackets and dotted keys apart, but together they nest thousands deep.
fn check_toml_bounds(text: &str) -> Result<(), String> {
    let mut open: Vec<(TokenKind, usize)> = Vec::new();
    let mut depth = 0;
    for (index, token) in toml_parser::Source::new(text).lex().enumerate() {
        let (awaited, outer_depth) = open.last().copied().unwrap_or((TokenKind::Eof, 0));
        match token.kind() {
            TokenKind::Dot => depth += 1,
            TokenKind::LeftCurlyBracket => {
                depth += 1;
                open.push((TokenKind::RightCurlyBracket, depth));
            }
            TokenKind::LeftSquareBracket => {
                depth += 1;
                open.push((TokenKind::RightSquareBracket, depth));
            }
            TokenKind::Comma => depth = outer_depth,
            TokenKind::Newline if open.is_empty() => depth = 0,
            kind if kind == awaited => drop(open.pop()),
            _ => {}
        }
        if depth > limits::TOML_DEPTH {
            let at = position(text, token.span().start());
            return Err(format!(
                "{at}: nested past the limit of {} levels, or a bracket above is not closed",
                limits::TOML_DEPTH
            ));
        }
        if index >= limits::TOML_TOKENS {
            return Err(format!("past the limit of {} TOML tokens", limits::TOML_TOKENS));
        }
    }
    Ok(())
}

fn from_toml(value: &DeValue) -> Value {
    let node = |item: &toml::Spanned<DeValue>| Node {
        value: from_toml(item.get_ref()),
        offset: Some(item.span().start),
    };
    match value {
        DeValue::String(text) => Value::Text(text.as_ref().into()),
        DeValue::Integer(_) | DeValue::Float(_) => Value::Number,
        DeValue::Boolean(flag) => Value::Flag(*flag),
        DeValue::Datetime(_) => Value::Date,
        DeValue::Array(items) => Value::List(items.iter().map(node).collect()),
        DeValue::Table(table) => Value::Table(
            table.iter().map(|(key, item)| (key.get_ref().as_ref().into(), node(item))).collect(),
        ),
    }
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self { value: deserializer.deserialize_any(JsonVisitor)?, offset: None })
    }
}

struct JsonVisitor;

impl<'de> Visitor<'de> for JsonVisitor {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(Value::Flag(flag))
    }

    fn visit_i64<E>(self, _: i64) -> Result<Value, E> {
        Ok(Value::Number)
    }

    fn visit_u64<E>(self, _: u64) -> Result<Value, E> {
        Ok(Value::Number)
    }

    fn visit_f64<E>(self, _: f64) -> Result<Value, E> {
        Ok(Value::Number)
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(Value::Text(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let items = std::iter::from_fn(|| items.next_element().transpose());
        items.collect::<Result<_, _>>().map(Value::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let entries = std::iter::from_fn(|| entries.next_entry().transpose());
        entries.collect::<Result<_, _>>().map(Value::Table)
    }
}
