//! The two shapes that the spec is made of: records, and sets of names.

/// A field that says nothing, and so is not written.
pub(crate) trait Unset {
    fn is_unset(&self) -> bool;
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

impl Unset for String {
    fn is_unset(&self) -> bool {
        self.is_empty()
    }
}

impl Unset for i64 {
    fn is_unset(&self) -> bool {
        *self == 0
    }
}

/// Declares a struct of public fields. Those before a `;` are the arguments of `new`; a struct
/// without any has `Default` and `is_empty` instead. The others are written only when set.
macro_rules! record {
    (
        $(#[$attribute:meta])*
        pub struct $name:ident { $($(#[$about:meta])* pub $field:ident: $type:ty,)* }
    ) => {
        record!(@struct $(#[$attribute])* #[derive(Default)] $name {} { $($(#[$about])* $field: $type,)* });

        impl $name {
            /// Whether nothing is set.
            pub fn is_empty(&self) -> bool {
                $($crate::declare::Unset::is_unset(&self.$field))&&*
            }
        }

        impl $crate::declare::Unset for $name {
            fn is_unset(&self) -> bool {
                self.is_empty()
            }
        }
    };
    (
        $(#[$attribute:meta])*
        pub struct $name:ident {
            $($(#[$key_about:meta])* pub $key:ident: $key_type:ty),+;
            $($(#[$about:meta])* pub $field:ident: $type:ty,)*
        }
    ) => {
        record!(
            @struct $(#[$attribute])* $name
            { $($(#[$key_about])* $key: $key_type,)+ }
            { $($(#[$about])* $field: $type,)* }
        );

        impl $name {
            /// One with only these fields set.
            pub fn new($($key: impl Into<$key_type>),+) -> Self {
                Self { $($key: $key.into(),)+ $($field: Default::default(),)* }
            }
        }
    };
    (
        @struct $(#[$attribute:meta])* $name:ident
        { $($(#[$key_about:meta])* $key:ident: $key_type:ty,)* }
        { $($(#[$about:meta])* $field:ident: $type:ty,)* }
    ) => {
        #[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
        #[serde(rename_all = "camelCase", deny_unknown_fields)]
        #[non_exhaustive]
        $(#[$attribute])*
        pub struct $name {
            $($(#[$key_about])* pub $key: $key_type,)*
            $(
                $(#[$about])*
                #[serde(default, skip_serializing_if = "crate::declare::Unset::is_unset")]
                pub $field: $type,
            )*
        }
    };
}

/// Declares an enum that is written as one of several strings. serde's derive would also take a
/// mapping for it, which Ignition does not.
macro_rules! names {
    (
        $(#[doc = $doc:literal])*
        pub enum $name:ident { $($(#[$about:meta])* $variant:ident = $text:literal,)+ }
    ) => {
        $(#[doc = $doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$about])* $variant,)+
        }

        impl $name {
            const NAMES: &[&str] = &[$($text),+];

            /// The name, as a config spells it.
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)+
                }
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::InvalidValue;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                match text {
                    $($text => Ok(Self::$variant),)+
                    _ => Err($crate::declare::not_one_of(Self::NAMES)),
                }
            }
        }

        written_as_text!($name, concat!($($doc),*).trim(), Self::NAMES);
    };
}

/// `Display`, serde and the schema for a type with `as_str`, `FromStr` and a fixed set of names.
macro_rules! written_as_text {
    ($name:ident, $description:expr, $names:expr) => {
        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self.as_str())
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                from.deserialize_str($crate::declare::Parse(std::marker::PhantomData))
            }
        }

        #[cfg(feature = "schemars")]
        impl schemars::JsonSchema for $name {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                let (description, names) = ($description, $names);
                schemars::json_schema!({"description": description, "type": "string", "enum": names})
            }
        }
    };
}

pub(crate) fn not_one_of(names: &[&str]) -> crate::InvalidValue {
    let names: Vec<_> = names.iter().copied().filter(|name| !name.is_empty()).collect();
    let choice = if names.len() > 1 { "one of " } else { "" };
    crate::InvalidValue::new(format!("expected {choice}`{}`", names.join("`, `")))
}

/// Reads a `T` from a string without copying it.
pub(crate) struct Parse<T>(pub(crate) std::marker::PhantomData<T>);

impl<T: std::str::FromStr<Err = crate::InvalidValue>> serde::de::Visitor<'_> for Parse<T> {
    type Value = T;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a string")
    }

    fn visit_str<E: serde::de::Error>(self, text: &str) -> Result<T, E> {
        text.parse().map_err(E::custom)
    }
}
