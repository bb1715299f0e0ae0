use super::{Invalid, Node};
use crate::Metadata;
use alloc::{borrow::Cow, vec::Vec};
use core::{cmp::Ordering, mem};

/// Whether two names differ only in letter case and the separators between words. A leading one
/// makes another name: a database's `_id` is an unknown member.
pub(crate) fn same_name(left: &str, right: &str) -> bool {
    if left == right {
        return true;
    }
    // This runs for each pair of a given name and a known one, so it has no iterators to inline.
    let (mut left, mut right, mut has_begun) = (left.as_bytes(), right.as_bytes(), false);
    loop {
        (left, right) = match (left, right) {
            ([a, left @ ..], [b, right @ ..])
                if a == b || (a ^ b == 0x20 && a.is_ascii_alphabetic()) =>
            {
                (left, right)
            }
            ([b'_' | b'-', left @ ..], [b'_' | b'-', right @ ..]) => (left, right),
            ([b'_' | b'-', left @ ..], _) if has_begun => (left, right),
            (_, [b'_' | b'-', right @ ..]) if has_begun => (left, right),
            _ => return left.is_empty() && right.is_empty(),
        };
        has_begun = true;
    }
}

/// [`same_name`] for the loops over members, where most names differ in their first letter.
#[inline(always)]
fn is_named(key: &str, name: &str) -> bool {
    match (key.as_bytes(), name.as_bytes()) {
        ([given, ..], [known @ b'a'..=b'z', ..]) if *given | 0x20 != *known => false,
        _ => same_name(key, name),
    }
}

/// The members of an object, in the order given.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fields<'a>(pub Vec<(Cow<'a, str>, Node<'a>)>);

impl<'a> Fields<'a> {
    pub(crate) fn of(node: Node<'a>) -> Result<Self, Invalid> {
        match node {
            Node::Object(fields) => Ok(fields),
            other => Err(Invalid::expected("an object", &other)),
        }
    }

    /// Takes a member that is a string with something in it.
    pub(crate) fn take_text(&mut self, name: &str) -> Option<Cow<'a, str>> {
        match self.take(name) {
            Ok(Some(Node::Text(text))) if !text.is_empty() => Some(text),
            _ => None,
        }
    }

    /// Moves a member's value out, leaving `null`. `null` counts as absent.
    pub(crate) fn take(&mut self, name: &str) -> Result<Option<Node<'a>>, Invalid> {
        let (mut found, mut rest) = (None, self.0.as_mut_slice());
        while let [(key, value), tail @ ..] = rest {
            rest = tail;
            if !matches!(value, Node::Null) && is_named(key, name) {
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
        let mut rest = self.0.as_mut_slice();
        while let [(key, value), tail @ ..] = rest {
            if !matches!(value, Node::Null) && is_named(key, name) {
                return Some(value);
            }
            rest = tail;
        }
        None
    }

    pub(crate) fn has(&mut self, name: &str) -> bool {
        self.peek(name).is_some()
    }

    /// Whether the member is there at all, if only as `null`.
    pub(crate) fn mentions(&self, name: &str) -> bool {
        self.0.iter().any(|(key, _)| same_name(key, name))
    }

    /// Adds a member at the end.
    pub fn add(&mut self, name: &'static str, value: Node<'a>) {
        self.0.push((name.into(), value));
    }

    /// Makes `alias` another spelling of `name`.
    pub(crate) fn alias(&mut self, alias: &str, name: &'static str) {
        for (key, _) in &mut self.0 {
            if is_named(key, alias) {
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

    /// Orders the members by name, as a typed map does. Of two with one name, the later stays.
    pub(crate) fn sort(&mut self) {
        /// Most objects are this small, and are sorted where they are.
        const FEW: usize = 8;
        if self.0.len() <= FEW {
            self.sort_by_insertion();
        } else if !self.0.is_sorted_by(|(earlier, _), (later, _)| earlier < later) {
            let mut later = Self(self.0.split_off(self.0.len() / 2));
            self.sort();
            later.sort();
            self.merge(later);
        }
    }

    fn sort_by_insertion(&mut self) {
        let mut at = 0;
        while let Some([earlier, later, ..]) = self.0.get_mut(at..) {
            match earlier.0.cmp(&later.0) {
                Ordering::Less => at += 1,
                Ordering::Equal => drop(self.0.remove(at)),
                Ordering::Greater => {
                    mem::swap(earlier, later);
                    at = at.saturating_sub(1);
                }
            }
        }
    }

    /// Joins two sorted objects. Where both have a name, `later` counts.
    pub(crate) fn merge(&mut self, later: Self) {
        let room = Vec::with_capacity(self.0.len() + later.0.len());
        let mut earlier = mem::replace(&mut self.0, room).into_iter().peekable();
        for member in later.0 {
            while let Some(known) = earlier.next_if(|known| known.0 <= member.0) {
                if known.0 != member.0 {
                    self.0.push(known);
                }
            }
            self.0.push(member);
        }
        earlier.for_each(|known| self.0.push(known));
    }

    pub(crate) fn into_map(self) -> Metadata {
        let mut map = Metadata::new();
        for (key, value) in self.0 {
            map.insert(key.into_owned(), value.into_value());
        }
        map
    }
}
