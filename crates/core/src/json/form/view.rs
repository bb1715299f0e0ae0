//! Values in either form, with their types.

use super::{Form, Tree};
use crate::json::{Fields, Host, Invalid, Model, Node, Unset};
use crate::{Metadata, Part, Parts};
use alloc::{collections::BTreeMap, string::String, vec::Vec};
use core::ops::Deref;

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
