use crate::Metadata;
use alloc::{collections::BTreeMap, string::String, vec::Vec};

/// Declares a protocol struct once: the type, how it is written, and the normaliser's table for it.
///
/// Fields under `always` are written even when empty, as the specification's required fields are.
/// `=> KIND` reads a field by other rules than its type's.
/// `prepare` names a function that rewrites other spellings before the fields are read.
macro_rules! model {
    (
        $(#[$attribute:meta])*
        pub struct $name:ident {
            always { $($(#[$always_doc:meta])* $always:ident: $always_type:ty,)* }
            if_set { $($(#[$set_doc:meta])* $set:ident: $set_type:ty $(=> $set_kind:expr)?,)* }
            $(prepare $prepare:expr)?
        }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize)]
        #[serde(rename_all = "camelCase")]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$always_doc])* pub $always: $always_type,)*
            $(
                $(#[$set_doc])*
                #[serde(skip_serializing_if = "crate::json::is_unset")]
                pub $set: $set_type,
            )*
        }

        impl $name {
            #[doc = concat!("A `", stringify!($name), "` with its optional fields unset.")]
            #[allow(clippy::too_many_arguments, clippy::new_without_default)]
            pub fn new($($always: impl Into<$always_type>),*) -> Self {
                Self { $($always: $always.into(),)* $($set: Default::default(),)* }
            }
        }

        impl crate::json::Model for $name {
            const KIND: crate::json::Kind = {
                // A constant would be copied into each table that refers to it.
                static TABLE: crate::json::Table = crate::json::Table {
                    always: &[$(member!($always: $always_type)),*],
                    if_set: &[$(member!($set: $set_type $(=> $set_kind)?)),*],
                    prepare: model!(@prepare $($prepare)?),
                };
                crate::json::Kind::Record(&TABLE)
            };

            fn from_normal(node: crate::json::Node) -> Option<Self> {
                let mut members = crate::json::Members::of(node)?;
                Some(Self {
                    $($always: members.next($crate::json_name!($always))?,)*
                    $($set: members.next($crate::json_name!($set))?,)*
                })
            }
        }

        deserialize_by_decode!($name);
    };
    (@prepare) => { None };
    (@prepare $prepare:expr) => { Some($prepare) };
}

/// A field's row in its struct's table.
macro_rules! member {
    ($field:ident: $type:ty) => {
        member!($field: $type => <$type as crate::json::Model>::KIND)
    };
    ($field:ident: $type:ty => $kind:expr) => {
        crate::json::Member { name: $crate::json_name!($field), kind: &$kind }
    };
}

/// Gives public types a `Deserialize` that reads exactly what the codecs read.
macro_rules! deserialize_by_decode {
    ($($name:ty),*) => {$(
        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                crate::json::Decode::decode(crate::json::Node::deserialize(input)?)
                    .map_err(serde::de::Error::custom)
            }
        }
    )*};
}

/// A field whose default is left out of the JSON.
pub trait Unset {
    /// Whether it has that default.
    fn is_unset(&self) -> bool;
}

pub(crate) fn is_unset(field: &impl Unset) -> bool {
    field.is_unset()
}

impl<T> Unset for Option<T> {
    fn is_unset(&self) -> bool {
        self.is_none()
    }
}

impl<T> Unset for Vec<T> {
    fn is_unset(&self) -> bool {
        self.is_empty()
    }
}

impl<T> Unset for BTreeMap<String, T> {
    fn is_unset(&self) -> bool {
        self.is_empty()
    }
}

impl Unset for Metadata {
    fn is_unset(&self) -> bool {
        self.is_empty()
    }
}

impl Unset for bool {
    fn is_unset(&self) -> bool {
        !self
    }
}
