//! Naming fields so that the compiler checks them, in either form.

/// A [`View`](super::View) of a field: `at!(task.status.state)`, where `task` is a view or an owned value.
///
/// ```
/// # use a2a_edge_core::{Task, at, wire::form::{Tree, View}};
/// fn has_context(task: View<Tree, Task>) -> bool {
///     at!(task.context_id).is_set()
/// }
/// ```
///
/// A name that the struct lacks does not compile, even for a tree:
///
/// ```compile_fail,E0609
/// # use a2a_edge_core::{Task, at, wire::form::{Tree, View}};
/// fn has_context(task: View<Tree, Task>) -> bool {
///     at!(task.context).is_set()
/// }
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! at {
    ($value:ident $(.$field:ident)+) => {
        $value.view()$(.field($crate::json_name!($field), |owner| &owner.$field))+
    };
}

/// An [`Edit`](super::Edit) of a field. In a tree this adds the field: fill it, or tidy its owner.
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
