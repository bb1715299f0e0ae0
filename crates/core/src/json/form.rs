//! The two forms in which protocol values are held, behind one small interface.
//!
//! [`Typed`] is the model's structs. [`Tree`] is the normaliser's output, which spares a browser
//! the code that fills, copies and writes each struct. Logic that is generic over [`Form`] exists
//! once for both, and names fields through [`at!`](crate::at), which the compiler checks.

use super::{Fields, Host, Invalid, Kind, Model, Node, Normaliser, Unset, text, to_json};
use crate::{Content, Metadata, Part, Parts};
use alloc::{collections::BTreeMap, string::String, vec::Vec};
use core::{fmt::Debug, ops::Deref};

/// A [`View`] of a field: `at!(task.status.state)`, where `task` is a view or an [`Owned`].
#[doc(hidden)]
#[macro_export]
macro_rules! at {
    ($value:ident $(.$field:ident)+) => {
        $value.view()$(.field($crate::json_name!($field), |owner| &owner.$field))+
    };
}

/// An [`Edit`] of a field. In a tree this adds the field: fill it, or [tidy](Edit::tidy) its owner.
#[doc(hidden)]
#[macro_export]
macro_rules! at_mut {
    ($value:ident $(.$field:ident)+) => {
        $value.edit()$(.field($crate::json_name!($field), |owner| &mut owner.$field))+
    };
}

/// A field's name in JSON, worked out at compile time.
#[doc(hidden)]
#[macro_export]
macro_rules! json_name {
    ($field:ident) => {{
        const FIELD: &str = stringify!($field);
        const LETTERS: [u8; $crate::wire::form::letters_in(FIELD)] =
            $crate::wire::form::camel_case(FIELD);
        const NAME: &str = match str::from_utf8(&LETTERS) {
            Ok(name) => name,
            Err(_) => FIELD,
        };
        NAME
    }};
}

/// The length of a name without its underscores.
pub const fn letters_in(name: &str) -> usize {
    let (mut rest, mut count) = (name.as_bytes(), 0);
    while let [byte, tail @ ..] = rest {
        (rest, count) = (tail, count + (*byte != b'_') as usize);
    }
    count
}

/// `task_id` as `taskId`.
pub const fn camel_case<const LENGTH: usize>(name: &str) -> [u8; LENGTH] {
    let mut letters = [0; LENGTH];
    let (mut rest, mut unfilled): (_, &mut [u8]) = (name.as_bytes(), &mut letters);
    while let [place, others @ ..] = unfilled {
        (*place, rest) = match rest {
            [b'_', letter, tail @ ..] => (letter.to_ascii_uppercase(), tail),
            [letter, tail @ ..] => (*letter, tail),
            [] => break,
        };
        unfilled = others;
    }
    letters
}

/// How values are held. [`Owned`], [`View`] and [`Edit`] are the way to use it.
#[allow(missing_docs)]
pub trait Form: Copy + Debug + PartialEq + 'static {
    /// A `T` in this form.
    type Of<T: Model>: Clone + Debug + PartialEq;

    fn read<T: Model>(host: &dyn Host, node: Node) -> Result<Self::Of<T>, Invalid>;
    fn from_normal<T: Model>(node: Node<'static>) -> Option<Self::Of<T>>;
    fn write<T: Model>(host: &dyn Host, value: &Self::Of<T>, json: &mut String);

    fn field<'a, O: Model, T: Model>(
        owner: &'a Self::Of<O>,
        name: &'static str,
        typed: fn(&O) -> &T,
    ) -> &'a Self::Of<T>;
    fn field_mut<'a, O: Model, T: Model>(
        owner: &'a mut Self::Of<O>,
        name: &'static str,
        typed: fn(&mut O) -> &mut T,
    ) -> &'a mut Self::Of<T>;

    fn is_unset<T: Model + Unset>(value: &Self::Of<T>) -> bool;
    fn some<T: Model>(value: &Self::Of<Option<T>>) -> Option<&Self::Of<T>>;
    fn text<T: Model + Deref<Target = str>>(value: &Self::Of<T>) -> &str;
    fn scalar<T: Model + Copy>(value: &Self::Of<T>) -> Option<T>;
    fn items<L: Model + Deref<Target = [T]>, T: Model>(list: &Self::Of<L>) -> &[Self::Of<T>];
    fn items_mut<T: Model>(list: &mut Self::Of<Vec<T>>) -> &mut [Self::Of<T>];
    fn push<T: Model>(list: &mut Self::Of<Vec<T>>, item: Self::Of<T>);
    fn drop_first<T: Model>(list: &mut Self::Of<Vec<T>>, count: usize);
    fn option<T: Model>(value: Option<Self::Of<T>>) -> Self::Of<Option<T>>;
    fn parts(parts: Vec<Self::Of<Part>>) -> Option<Self::Of<Parts>>;
    fn tidy<T: Model>(owner: &mut Self::Of<T>);

    fn merge(metadata: &mut Self::Of<Metadata>, later: &Self::Of<Metadata>);
    fn holds(metadata: &Self::Of<Metadata>, key: &str, value: &Node) -> bool;
    fn data_text<'a>(part: &'a Self::Of<Part>, path: &[&str]) -> Option<&'a str>;
    fn part_text(part: &Self::Of<Part>) -> Option<&str>;
    fn part_text_mut(part: &mut Self::Of<Part>) -> Option<&mut String>;
}

/// Values as the model's types.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Typed;

impl Form for Typed {
    type Of<T: Model> = T;

    fn read<T: Model>(_: &dyn Host, node: Node) -> Result<T, Invalid> {
        super::Decode::decode(node)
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

/// A `T`, held in the form `F`.
#[derive(Clone, Debug, PartialEq)]
pub struct Owned<F: Form, T: Model>(pub F::Of<T>);

/// A borrowed `T`, held in the form `F`.
#[derive(Debug, PartialEq)]
pub struct View<'a, F: Form, T: Model>(pub &'a F::Of<T>);

/// A `T` that can be changed, held in the form `F`.
pub struct Edit<'a, F: Form, T: Model>(pub &'a mut F::Of<T>);

impl<F: Form, T: Model> Owned<F, T> {
    /// Normalises `node`.
    pub fn read(host: &dyn Host, node: Node) -> Result<Self, Invalid> {
        F::read(host, node).map(Self)
    }

    /// Lends it for reading.
    pub fn view(&self) -> View<'_, F, T> {
        View(&self.0)
    }

    /// Lends it for changing.
    pub fn edit(&mut self) -> Edit<'_, F, T> {
        Edit(&mut self.0)
    }
}

impl<F: Form> Owned<F, Part> {
    /// A text part.
    pub fn text(text: String) -> Option<Self> {
        F::from_normal(Node::wrap("text", Node::text(text))).map(Self)
    }
}

impl<F: Form> Owned<F, Parts> {
    /// `None` when there is no part.
    pub fn parts(parts: Vec<View<F, Part>>) -> Option<Self> {
        let mut copies = Vec::new();
        for part in parts {
            copies.push(part.0.clone());
        }
        F::parts(copies).map(Self)
    }
}

impl<F: Form, T: Model> Clone for View<'_, F, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<F: Form, T: Model> Copy for View<'_, F, T> {}

impl<'a, F: Form, T: Model> View<'a, F, T> {
    /// Itself, so that [`at!`](crate::at) takes a view as it takes an [`Owned`].
    pub fn view(self) -> Self {
        self
    }

    /// What [`at!`](crate::at) calls for each field.
    pub fn field<U: Model>(self, name: &'static str, typed: fn(&T) -> &U) -> View<'a, F, U> {
        View(F::field(self.0, name, typed))
    }

    /// A copy.
    pub fn cloned(self) -> Owned<F, T> {
        Owned(self.0.clone())
    }

    /// Appends its JSON.
    pub fn write(self, host: &dyn Host, json: &mut String) {
        F::write(host, self.0, json);
    }

    /// Whether an optional field holds anything.
    pub fn is_set(self) -> bool
    where
        T: Unset,
    {
        !F::is_unset(self.0)
    }

    /// The text of a string or an id.
    pub fn text(self) -> &'a str
    where
        T: Deref<Target = str>,
    {
        F::text(self.0)
    }

    /// Whether a flag, a number or an enum has this value.
    pub fn is(self, value: T) -> bool
    where
        T: Copy,
    {
        F::scalar(self.0) == Some(value)
    }

    /// The items of a list.
    pub fn items<U: Model>(
        self,
    ) -> impl DoubleEndedIterator<Item = View<'a, F, U>> + ExactSizeIterator + Clone
    where
        T: Deref<Target = [U]>,
    {
        F::items(self.0).iter().map(View)
    }
}

impl<'a, F: Form, T: Model> View<'a, F, Option<T>> {
    /// The value, if it is set.
    pub fn some(self) -> Option<View<'a, F, T>> {
        F::some(self.0).map(View)
    }
}

impl<'a, F: Form> View<'a, F, Part> {
    /// The text, if this is a text part.
    pub fn as_text(self) -> Option<&'a str> {
        F::part_text(self.0)
    }

    /// The string under these names, if this is a data part and has one there.
    pub fn data_text(self, path: &[&str]) -> Option<&'a str> {
        F::data_text(self.0, path)
    }
}

impl<F: Form> View<'_, F, Metadata> {
    /// Whether `key` has this value.
    pub fn holds(self, key: &str, value: &Node) -> bool {
        F::holds(self.0, key, value)
    }
}

impl<'a, F: Form, T: Model + Deref<Target = str>> View<'a, F, Option<T>> {
    /// The text, if it is set.
    pub fn some_text(self) -> Option<&'a str> {
        self.some().map(View::text)
    }
}

impl<'a, T: Model> View<'a, Tree, BTreeMap<String, T>> {
    /// Each key and its value, in the order of the keys.
    pub fn entries(self) -> impl Iterator<Item = (&'a str, View<'a, Tree, T>)> {
        self.0.members().iter().map(|(key, value)| (&**key, View(value)))
    }

    /// The value under `key`.
    pub fn get(self, key: &str) -> Option<View<'a, Tree, T>> {
        self.0.get(key).map(View)
    }
}

impl<'a, F: Form, T: Model> Edit<'a, F, T> {
    /// Lends it for reading.
    pub fn view(&self) -> View<'_, F, T> {
        View(self.0)
    }

    /// Lends it for a shorter time.
    pub fn edit(&mut self) -> Edit<'_, F, T> {
        Edit(self.0)
    }

    /// What [`at_mut!`](crate::at_mut) calls for each field.
    pub fn field<U: Model>(
        self,
        name: &'static str,
        typed: fn(&mut T) -> &mut U,
    ) -> Edit<'a, F, U> {
        Edit(F::field_mut(self.0, name, typed))
    }

    /// Replaces it with a copy of `value`.
    pub fn set(self, value: View<F, T>) {
        *self.0 = value.0.clone();
    }

    /// Leaves out the fields that a change has left unset.
    pub fn tidy(self) {
        F::tidy(self.0);
    }
}

impl<F: Form, T: Model> Edit<'_, F, Option<T>> {
    /// Sets or unsets it.
    pub fn replace(self, value: Option<Owned<F, T>>) {
        *self.0 = F::option(value.map(|value| value.0));
    }
}

impl Edit<'_, Tree, Metadata> {
    /// Sets a member to a string.
    pub fn insert(self, key: &'static str, text: String) {
        self.merge(View(&Node::wrap(key, Node::text(text))));
    }

    /// Takes a member out.
    pub fn remove(self, key: &str) {
        if let Node::Object(members) = self.0 {
            members.remove(key);
        }
    }
}

impl<'a, F: Form, T: Model> Edit<'a, F, Vec<T>> {
    /// Adds a copy of `item` at the end.
    pub fn push(self, item: View<F, T>) {
        F::push(self.0, item.0.clone());
    }

    /// Removes `count` items from the start.
    pub fn drop_first(self, count: usize) {
        F::drop_first(self.0, count);
    }

    /// The item at `index`.
    pub fn item(self, index: usize) -> Option<Edit<'a, F, T>> {
        F::items_mut(self.0).get_mut(index).map(Edit)
    }
}

impl<'a, T: Model> Edit<'a, Tree, Option<T>> {
    /// The struct inside, which is made if it is unset.
    pub fn or_default(self) -> Edit<'a, Tree, T>
    where
        T: Default,
    {
        if self.0.is_null() {
            *self.0 = Node::Object(Fields::default());
        }
        Edit(self.0)
    }
}

impl<F: Form> Edit<'_, F, Metadata> {
    /// Adds the members of `later`, which replace those of the same name.
    pub fn merge(self, later: View<F, Metadata>) {
        F::merge(self.0, later.0);
    }
}

impl<'a, F: Form> Edit<'a, F, Part> {
    /// The text, if this is a text part.
    pub fn into_text(self) -> Option<&'a mut String> {
        F::part_text_mut(self.0)
    }
}
