//! Structs that read and write as Go's do: an empty field, a null one and an absent one are alike.

use serde::{Deserialize, Deserializer};

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

pub(super) fn or_default<'de, T: Default + Deserialize<'de>, D: Deserializer<'de>>(
    from: D,
) -> Result<T, D::Error> {
    Option::deserialize(from).map(Option::unwrap_or_default)
}

/// Declares such structs. Fields after `required` must be given. Those after `formerly` belong to
/// older versions: they are private, and reading moves their values to where v1beta2 has them.
macro_rules! records {
    ($(
        $(#[$attribute:meta])*
        pub struct $name:ident {
            $($(#[$about:meta])* $field:ident: $type:ty,)*
        }
        $(required { $($(#[$about_required:meta])* $required:ident: $required_type:ty,)* })?
        $(formerly { $($(#[$about_old:meta])* $old:ident: $old_type:ty,)* })?
    )*) => {$(
        #[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "camelCase")]
        $(#[$attribute])*
        #[non_exhaustive]
        pub struct $name {
            $($($(#[$about_required])* pub $required: $required_type,)*)?
            $(
                $(#[$about])*
                #[serde(default, deserialize_with = "super::record::or_default")]
                #[serde(skip_serializing_if = "super::record::is_default")]
                pub $field: $type,
            )*
            $($(
                $(#[$about_old])*
                #[serde(default, skip_serializing)]
                pub(super) $old: Option<$old_type>,
            )*)?
        }
    )*};
}

/// Like [`records`], for structs in which an unknown key would be a lost setting.
macro_rules! settings {
    ($(
        $(#[$attribute:meta])* pub struct $name:ident $fields:tt
        $(required $required:tt)? $(formerly $formerly:tt)?
    )*) => {$(
        super::record::records! {
            $(#[$attribute])*
            #[serde(deny_unknown_fields)]
            pub struct $name $fields $(required $required)? $(formerly $formerly)?
        }
    )*};
}

pub(super) use {records, settings};
