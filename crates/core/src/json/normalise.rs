//! The normaliser: from any JSON that is accepted for a type, to the one JSON that the type writes.
//!
//! Every rule for reading is here or in a table's functions. The model's types are filled from its
//! output, and a browser uses that output as it is.

use super::{Fields, Host, Invalid, Node, same_name};
use alloc::{format, vec::Vec};

/// What a value must be.
pub enum Kind {
    /// A string.
    Text,
    /// A boolean.
    Flag,
    /// A whole number that fits a protobuf `int32`, and is not negative.
    Count,
    /// An object with any members.
    Object,
    /// One of some names.
    Enum(&'static Enumeration),
    /// This, or nothing.
    Optional(&'static Kind),
    /// An array of these.
    List(&'static Kind),
    /// An object whose members are each this.
    Map(&'static Kind),
    /// An object with known members.
    Record(&'static Table),
    /// Whatever the function accepts. It gets `None` for an absent or `null` member.
    Custom(for<'a, 'b> fn(&Normaliser<'a, 'b>, Option<Node<'a>>) -> Outcome<'b>),
}

pub(crate) type Outcome<'a> = Result<Node<'a>, Invalid>;
type Prepare = for<'a> fn(&mut Fields<'a>, &'a dyn Host) -> Result<(), Invalid>;

/// A struct's members, in the order in which they are written.
pub struct Table {
    pub(crate) always: &'static [Member],
    pub(crate) if_set: &'static [Member],
    /// Rewrites other spellings, before the members are read.
    pub(crate) prepare: Option<Prepare>,
}

pub(crate) struct Member {
    pub(crate) name: &'static str,
    pub(crate) kind: &'static Kind,
}

impl Member {
    /// Whether this is the value that an optional member is not written for.
    pub(crate) fn is_unset(&self, value: &Node) -> bool {
        match self.kind {
            Kind::Optional(_) => value.is_null(),
            _ => value.is_empty() || matches!(value, Node::Bool(false)),
        }
    }
}

/// A protobuf enum.
pub struct Enumeration {
    pub(crate) prefix: &'static str,
    /// Each with the prefix, in the order of their numbers. The first means unset.
    pub(crate) names: &'static [&'static str],
    /// Other spellings, each with its number.
    pub(crate) aliases: &'static [(&'static str, usize)],
    pub(crate) problem: &'static str,
}

/// Reads trees that live for `'a` into trees that live for `'b`.
pub struct Normaliser<'a, 'b> {
    pub(crate) host: &'a dyn Host,
    /// Carries over what no rule looks into: a string, or application data.
    pub(crate) keep: fn(Node<'a>) -> Node<'b>,
}

impl<'a> Normaliser<'a, 'a> {
    /// For a result that is used up before its input is dropped.
    pub(crate) fn borrowing(host: &'a dyn Host) -> Self {
        Self { host, keep: |node| node }
    }
}

impl<'a> Normaliser<'a, 'static> {
    /// For a result that is kept. Two such results are equal exactly if their typed values are.
    pub(crate) fn owning(host: &'a dyn Host) -> Self {
        Self { host, keep: Node::into_sorted }
    }
}

impl<'a, 'b> Normaliser<'a, 'b> {
    /// `given` is `None` for an absent or `null` member. An unset option becomes `null`.
    pub(crate) fn value(&self, kind: &Kind, given: Option<Node<'a>>) -> Outcome<'b> {
        match (kind, given) {
            (Kind::Custom(read), given) => read(self, given),
            (Kind::Text, Some(text @ Node::Text(_)))
            | (Kind::Object, Some(text @ Node::Object(_))) => Ok((self.keep)(text)),
            (Kind::Text, Some(other)) => Err(Invalid::expected("a string", &other)),
            (Kind::Object, Some(other)) => Err(Invalid::expected("an object", &other)),
            (Kind::Flag, Some(node)) => flag(&node).map(Node::Bool),
            (Kind::Count, Some(node)) => match count(self.host, &node) {
                Some(count) => Ok(Node::Number(u64::from(count).into())),
                None => Err(Invalid::new("must be a whole number from 0 to 2147483647")),
            },
            (Kind::Enum(values), given) => {
                let number = given.and_then(|node| values.number(self.host, &node));
                let name = number.filter(|number| *number > 0).and_then(|n| values.names.get(n));
                name.map(|name| Node::text(*name)).ok_or_else(|| Invalid::new(values.problem))
            }
            (Kind::Optional(kind), Some(node)) if !self.is_default(kind, &node) => {
                self.value(kind, Some(node))
            }
            (Kind::Optional(_), _) => Ok(Node::Null),
            (Kind::List(kind), Some(node)) => self.list(kind, node),
            (Kind::Map(kind), Some(node)) => self.map(kind, Fields::of(node)?),
            (Kind::Record(table), Some(node)) => {
                let mut fields = Fields::of(node)?;
                if let Some(prepare) = table.prepare {
                    prepare(&mut fields, self.host)?;
                }
                let room = fields.0.len().min(table.always.len() + table.if_set.len());
                self.record(table, fields, Fields(Vec::with_capacity(room)))
            }
            (Kind::Record(_), None) => Err(Invalid::new("is required")),
            // Proto3 writers leave defaults out.
            (Kind::Text, None) => Ok(Node::text("")),
            (Kind::Flag, None) => Ok(Node::Bool(false)),
            (Kind::Count, None) => Ok(Node::Number(0.into())),
            (Kind::List(_), None) => Ok(Node::List(Vec::new())),
            (Kind::Object | Kind::Map(_), None) => Ok(Node::Object(Fields::default())),
        }
    }

    /// Takes the member `name` out of `fields`, and reads it.
    pub(crate) fn member(&self, fields: &mut Fields<'a>, name: &str, kind: &Kind) -> Outcome<'b> {
        self.value(kind, fields.take(name)?).map_err(|invalid| invalid.at(name))
    }

    /// Reads the table's members, and puts them after those in `normal`.
    pub(crate) fn record(
        &self,
        table: &Table,
        mut given: Fields<'a>,
        mut normal: Fields<'b>,
    ) -> Outcome<'b> {
        for Member { name, kind } in table.always {
            normal.add(name, self.member(&mut given, name, kind)?);
        }
        for member @ Member { name, kind } in table.if_set {
            let Some(node) = given.take(name)? else { continue };
            let value = self.value(kind, Some(node)).map_err(|invalid| invalid.at(name))?;
            if !member.is_unset(&value) {
                normal.add(name, value);
            }
        }
        Ok(Node::Object(normal))
    }

    fn list(&self, kind: &Kind, node: Node<'a>) -> Outcome<'b> {
        let Node::List(given) = node else { return Err(Invalid::expected("an array", &node)) };
        let mut items = Vec::with_capacity(given.len());
        for node in given {
            let item = self.value(kind, Some(node));
            items.push(item.map_err(|invalid| invalid.at(&format!("[{}]", items.len())))?);
        }
        Ok(Node::List(items))
    }

    fn map(&self, kind: &Kind, given: Fields<'a>) -> Outcome<'b> {
        let mut entries = Fields::default();
        for (key, node) in given.0 {
            let value = self.value(kind, (!node.is_null()).then_some(node));
            let value = value.map_err(|invalid| invalid.at(&key))?;
            entries.0.push((key.into_owned().into(), value));
        }
        entries.sort();
        Ok(Node::Object(entries))
    }

    /// Whether `node` is the proto3 default, which means the same as an absent member.
    fn is_default(&self, kind: &Kind, node: &Node) -> bool {
        node.as_str().is_some_and(str::is_empty)
            || matches!(kind, Kind::Enum(values) if values.number(self.host, node) == Some(0))
    }
}

impl Enumeration {
    /// The number of a value given by number, by full name, or by name without its prefix.
    fn number(&self, host: &dyn Host, node: &Node) -> Option<usize> {
        let by_name = node.as_str().and_then(|text| {
            let name = match text.split_at_checked(self.prefix.len()) {
                Some((head, name)) if head.eq_ignore_ascii_case(self.prefix) => name,
                _ => text,
            };
            let is_meant =
                |known: &str| same_name(known.get(self.prefix.len()..).unwrap_or(""), name);
            let alias = || self.aliases.iter().find(|alias| alias.0 == text).map(|alias| alias.1);
            self.names.iter().position(|known| is_meant(known)).or_else(alias)
        });
        by_name.or_else(|| count(host, node).map(|number| number as usize))
    }

    /// The number of a name that the normaliser wrote.
    pub(crate) fn number_of_normal(&self, node: &Node) -> Option<usize> {
        let name = node.as_str()?;
        self.names.iter().position(|known| core::ptr::eq(*known, name) || *known == name)
    }
}

fn flag(node: &Node) -> Result<bool, Invalid> {
    match node {
        Node::Bool(value) => Ok(*value),
        Node::Text(text) if text.eq_ignore_ascii_case("true") => Ok(true),
        Node::Text(text) if text.eq_ignore_ascii_case("false") => Ok(false),
        _ => Err(Invalid::new("must be true or false")),
    }
}

fn count(host: &dyn Host, node: &Node) -> Option<u32> {
    let as_float =
        |node: &Node| if let Node::Number(number) = node { Some(number.to_f64()) } else { None };
    let number = match node {
        Node::Text(text) => as_float(&host.parse(text.as_bytes()).ok()?),
        other => as_float(other),
    }?;
    (f64::from(number as i32) == number && number >= 0.0).then_some(number as u32)
}
