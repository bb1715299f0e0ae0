use super::Form;
use crate::json::{Fields, Host, Invalid, Kind, Model, Node, Normaliser, Unset, text};
use alloc::{string::String, vec::Vec};
use core::ops::Deref;

/// Values as normalised JSON, in which a field that is unset is absent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tree;

type Json = Node<'static>;

impl Form for Tree {
    type Of<T: Model> = Json;

    fn read<T: Model>(host: &dyn Host, node: Node) -> Result<Json, Invalid> {
        Normaliser::owning(host).value(&T::KIND, Some(node))
    }

    fn from_normal<T: Model>(node: Json) -> Option<Json> {
        Some(node)
    }

    fn write<T: Model>(host: &dyn Host, value: &Json, json: &mut String) {
        text::write(host, value, json);
    }

    fn field<'a, O: Model, T: Model>(owner: &'a Json, name: &str, _: fn(&O) -> &T) -> &'a Json {
        member(owner, name)
    }

    fn field_mut<'a, O: Model, T: Model>(
        owner: &'a mut Json,
        name: &'static str,
        _: fn(&mut O) -> &mut T,
    ) -> &'a mut Json {
        member_mut(owner, name, &O::KIND)
    }

    fn is_unset<T: Model + Unset>(value: &Json) -> bool {
        value.is_null()
    }

    fn some<T: Model>(value: &Json) -> Option<&Json> {
        (!value.is_null()).then_some(value)
    }

    fn text<T: Model + Deref<Target = str>>(value: &Json) -> &str {
        value.as_str().unwrap_or_default()
    }

    fn scalar<T: Model + Copy>(value: &Json) -> Option<T> {
        T::from_normal(value.clone())
    }

    fn items<L: Model + Deref<Target = [T]>, T: Model>(list: &Json) -> &[Json] {
        list.items()
    }

    fn items_mut<T: Model>(list: &mut Json) -> &mut [Json] {
        if let Node::List(items) = list { items } else { &mut [] }
    }

    fn push<T: Model>(list: &mut Json, item: Json) {
        match list {
            Node::List(items) => items.push(item),
            unset => *unset = Node::List(alloc::vec![item]),
        }
    }

    fn drop_first<T: Model>(list: &mut Json, count: usize) {
        *list = Node::List(list.items().get(count..).unwrap_or_default().to_vec());
    }

    fn option<T: Model>(value: Option<Json>) -> Json {
        value.unwrap_or_default()
    }

    fn parts(parts: Vec<Json>) -> Option<Json> {
        (!parts.is_empty()).then_some(Node::List(parts))
    }

    fn tidy<T: Model>(owner: &mut Json) {
        remove_unset(owner, &T::KIND);
    }

    fn holds(metadata: &Json, key: &str, value: &Node) -> bool {
        metadata.get(key) == Some(value)
    }

    fn data_text<'a>(part: &'a Json, path: &[&str]) -> Option<&'a str> {
        path.iter().try_fold(part.get("data")?, |value, name| value.get(name))?.as_str()
    }

    fn merge(metadata: &mut Json, later: &Json) {
        match (metadata, later.clone()) {
            (Node::Object(known), Node::Object(later)) => known.merge(later),
            (unset, later) => *unset = later,
        }
    }

    fn part_text(part: &Json) -> Option<&str> {
        part.get("text")?.as_str()
    }

    fn part_text_mut(part: &mut Json) -> Option<&mut String> {
        let Node::Object(Fields(members)) = part else { return None };
        match members.first_mut()? {
            (name, Node::Text(text)) if name == "text" => Some(text.to_mut()),
            _ => None,
        }
    }
}

#[inline(never)]
fn member<'a>(owner: &'a Json, name: &str) -> &'a Json {
    owner.get(name).unwrap_or(&Node::Null)
}

fn remove_unset(owner: &mut Json, kind: &Kind) {
    if let (Node::Object(fields), Kind::Record(table)) = (owner, kind) {
        for member in table.if_set {
            if fields.peek(member.name).is_none_or(|value| member.is_unset(value)) {
                fields.remove(member.name);
            }
        }
    }
}

/// A new member goes where its table has it, so that equal values stay equal trees.
fn member_mut<'a>(owner: &'a mut Json, name: &'static str, kind: &Kind) -> &'a mut Json {
    let fields = match owner {
        Node::Object(fields) => fields,
        not_an_object => return not_an_object,
    };
    let place = fields.0.iter().position(|(known, _)| known == name).unwrap_or_else(|| {
        let if_set = if let Kind::Record(table) = kind { table.if_set } else { &[] };
        let later = if_set.iter().rev().take_while(|member| member.name != name);
        let place = fields.0.len() - later.filter(|member| fields.mentions(member.name)).count();
        fields.0.insert(place, (name.into(), Node::Null));
        place
    });
    #[allow(clippy::indexing_slicing, reason = "the member was just found or added")]
    &mut fields.0[place].1
}
