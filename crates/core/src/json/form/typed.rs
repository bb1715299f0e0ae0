use super::Form;
use crate::json::{Decode, Host, Invalid, Model, Node, Unset, to_json};
use crate::{Content, Metadata, Part, Parts};
use alloc::{string::String, vec::Vec};
use core::ops::Deref;

/// Values as the model's types.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Typed;

impl Form for Typed {
    type Of<T: Model> = T;

    fn read<T: Model>(_: &dyn Host, node: Node) -> Result<T, Invalid> {
        Decode::decode(node)
    }

    fn from_normal<T: Model>(node: Node<'static>) -> Option<T> {
        T::from_normal(node)
    }

    fn write<T: Model>(_: &dyn Host, value: &T, json: &mut String) {
        json.push_str(str::from_utf8(&to_json(value)).unwrap_or_default());
    }

    fn field<'a, O: Model, T: Model>(owner: &'a O, _: &str, typed: fn(&O) -> &T) -> &'a T {
        typed(owner)
    }

    fn field_mut<'a, O: Model, T: Model>(
        owner: &'a mut O,
        _: &str,
        typed: fn(&mut O) -> &mut T,
    ) -> &'a mut T {
        typed(owner)
    }

    fn is_unset<T: Model + Unset>(value: &T) -> bool {
        value.is_unset()
    }

    fn some<T: Model>(value: &Option<T>) -> Option<&T> {
        value.as_ref()
    }

    fn text<T: Model + Deref<Target = str>>(value: &T) -> &str {
        value
    }

    fn scalar<T: Model + Copy>(value: &T) -> Option<T> {
        Some(*value)
    }

    fn items<L: Model + Deref<Target = [T]>, T: Model>(list: &L) -> &[T] {
        list
    }

    fn items_mut<T: Model>(list: &mut Vec<T>) -> &mut [T] {
        list
    }

    fn push<T: Model>(list: &mut Vec<T>, item: T) {
        list.push(item);
    }

    fn drop_first<T: Model>(list: &mut Vec<T>, count: usize) {
        list.drain(..count.min(list.len()));
    }

    fn option<T: Model>(value: Option<T>) -> Option<T> {
        value
    }

    fn parts(parts: Vec<Part>) -> Option<Parts> {
        Parts::new(parts)
    }

    fn tidy<T: Model>(_: &mut T) {}

    fn holds(metadata: &Metadata, key: &str, value: &Node) -> bool {
        metadata.get(key).is_some_and(|held| *held == value.clone().into_value())
    }

    fn data_text<'a>(part: &'a Part, path: &[&str]) -> Option<&'a str> {
        let Content::Data(data) = &part.content else { return None };
        path.iter().try_fold(data, |value, name| value.get(name))?.as_str()
    }

    fn merge(metadata: &mut Metadata, later: &Metadata) {
        metadata.extend(later.clone());
    }

    fn part_text(part: &Part) -> Option<&str> {
        part.as_text()
    }

    fn part_text_mut(part: &mut Part) -> Option<&mut String> {
        if let Content::Text(text) = &mut part.content { Some(text) } else { None }
    }
}
