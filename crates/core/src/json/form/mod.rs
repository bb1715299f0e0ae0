//! The two forms in which protocol values are held, behind one small interface.
//!
//! [`Typed`] is the model's structs. [`Tree`] is the normaliser's output, which spares a browser
//! the code that fills, copies and writes each struct. Logic that is generic over [`Form`] exists
//! once for both, and names fields through [`at!`](crate::at), which the compiler checks.

mod names;
mod tree;
mod typed;
mod view;

pub use names::{camel_case, letters_in};
pub use tree::Tree;
pub use typed::Typed;
pub use view::{Edit, Owned, View};

use super::{Host, Invalid, Model, Node, Unset};
use crate::{Metadata, Part, Parts};
use alloc::{string::String, vec::Vec};
use core::{fmt::Debug, ops::Deref};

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
