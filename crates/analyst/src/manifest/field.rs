//! Typed access to a parsed document, with errors that name the field.

use super::document::{Node, Value};
use crate::input::text::position;
use crate::limits;
use crate::problem::shortened;

const ABSENT: &Node = &Node { value: Value::Null, offset: None };

/// A value and the path to it. An absent field and a null one are the same.
pub struct Field<'a> {
    node: &'a Node,
    path: String,
    document: &'a str,
}

impl<'a> Field<'a> {
    pub fn root(node: &'a Node, document: &'a str) -> Self {
        Self { node, path: String::new(), document }
    }

    pub fn value(&self) -> &'a Value {
        &self.node.value
    }

    pub fn is_present(&self) -> bool {
        !matches!(self.value(), Value::Null)
    }

    pub fn is_table(&self) -> bool {
        matches!(self.value(), Value::Table(_))
    }

    pub fn has_any(&self, keys: &[&str]) -> bool {
        keys.iter().any(|key| self.get(key).map_or(true, |field| field.is_present()))
    }

    /// Looks up a key that the format defines, whatever its letter case and separators.
    pub fn get(&self, key: &str) -> Result<Self, String> {
        let mut matches = self.pairs()?.iter().filter(|(written, _)| is_spelling_of(written, key));
        let Some((written, node)) = matches.next() else { return Ok(self.child(key, ABSENT)) };
        let field = self.child(written, node);
        if matches.any(|(_, other)| other != node) {
            return Err(field.error("is given twice"));
        }
        Ok(field)
    }

    /// The entries of a table whose keys the author chose, in order of key.
    pub fn entries(&self) -> Result<Vec<(&'a str, Self)>, String> {
        let entries = self.entries_of_any_key_length()?;
        entries.iter().try_for_each(|(key, field)| field.check_length(key))?;
        Ok(entries)
    }

    pub fn entries_of_any_key_length(&self) -> Result<Vec<(&'a str, Self)>, String> {
        let mut entries: Vec<(&str, Self)> = Vec::new();
        for (key, node) in self.bounded(self.pairs()?)? {
            let (key, field) = (key.trim(), self.child(key, node));
            if key.is_empty() {
                return Err(self.error("has an empty name in it"));
            }
            let index = entries.partition_point(|(other, _)| *other < key);
            match entries.get(index).filter(|(other, _)| *other == key) {
                Some((_, other)) if other.node == node => {}
                Some(_) => return Err(field.error("is given twice")),
                None => entries.insert(index, (key, field)),
            }
        }
        Ok(entries)
    }

    pub fn items(&self) -> Result<Vec<Self>, String> {
        match self.value() {
            Value::Null => Ok(Vec::new()),
            Value::List(nodes) => {
                let item =
                    |(index, node)| Self { node, path: format!("{}[{index}]", self.path), ..*self };
                Ok(self.bounded(nodes)?.iter().enumerate().map(item).collect())
            }
            _ => Err(self.expected("a list")),
        }
    }

    /// A list's items, or the field itself if it is not a list.
    pub fn one_or_many(self) -> Result<Vec<Self>, String> {
        if matches!(self.value(), Value::List(_)) { self.items() } else { Ok(vec![self]) }
    }

    pub fn text(&self) -> Result<&'a str, String> {
        let Value::Text(text) = self.value() else { return Err(self.expected("text in quotes")) };
        self.check_length(text)?;
        Ok(text.trim())
    }

    /// `None` if absent or blank.
    pub fn optional_text(&self) -> Result<Option<String>, String> {
        if !self.is_present() {
            return Ok(None);
        }
        Ok(Some(self.text()?).filter(|text| !text.is_empty()).map(String::from))
    }

    pub fn text_at(&self, key: &str) -> Result<Option<String>, String> {
        self.get(key)?.optional_text()
    }

    pub fn texts(&self) -> Result<Vec<String>, String> {
        self.items()?.iter().map(|item| item.text().map(String::from)).collect()
    }

    pub fn flag_at(&self, key: &str) -> Result<bool, String> {
        let field = self.get(key)?;
        match field.value() {
            Value::Null => Ok(false),
            Value::Flag(flag) => Ok(*flag),
            _ => Err(field.expected("true or false")),
        }
    }

    pub fn error(&self, complaint: &str) -> String {
        let subject = if self.path.is_empty() { "the document" } else { &self.path };
        match self.node.offset {
            Some(offset) => format!("{}: {subject} {complaint}", position(self.document, offset)),
            None => format!("{subject} {complaint}"),
        }
    }

    fn expected(&self, wanted: &str) -> String {
        let found = match self.value() {
            Value::Null => "null",
            Value::Flag(_) => "true or false",
            Value::Number => "a number",
            Value::Date => "a date",
            Value::Text(_) => "text",
            Value::List(_) => "a list",
            Value::Table(_) => "a table",
        };
        self.error(&format!("should be {wanted}, not {found}"))
    }

    fn pairs(&self) -> Result<&'a [(String, Node)], String> {
        match self.value() {
            Value::Table(pairs) => Ok(pairs),
            Value::Null => Ok(&[]),
            // Some generators write an empty table as `[]`.
            Value::List(items) if items.is_empty() => Ok(&[]),
            _ => Err(self.expected("a table of names and values")),
        }
    }

    fn child(&self, key: &str, node: &'a Node) -> Self {
        let dot = if self.path.is_empty() { "" } else { "." };
        Self { node, path: format!("{}{dot}{}", self.path, shortened(key, 60)), ..*self }
    }

    fn bounded<T>(&self, items: &'a [T]) -> Result<&'a [T], String> {
        if items.len() > limits::DEPENDENCIES {
            return Err(
                self.error(&format!("is past the limit of {} entries", limits::DEPENDENCIES))
            );
        }
        Ok(items)
    }

    fn check_length(&self, text: &str) -> Result<(), String> {
        if text.len() > limits::FIELD_BYTES {
            return Err(self.error(&format!("is past the limit of {} bytes", limits::FIELD_BYTES)));
        }
        Ok(())
    }
}

fn is_spelling_of(written: &str, key: &str) -> bool {
    fn letters(text: &str) -> impl Iterator<Item = char> {
        let is_separator = |c: &char| c.is_whitespace() || matches!(c, '-' | '_');
        text.chars().filter(move |c| !is_separator(c)).map(|c| c.to_ascii_lowercase())
    }
    // `_resolved` and the like are npm's own notes in installed packages.
    !written.starts_with('_') && letters(written).eq(letters(key))
}
