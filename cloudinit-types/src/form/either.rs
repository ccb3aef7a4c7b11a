//! Values with several forms. The kind of the value picks the form, so nothing is buffered and an
//! error inside keeps its position.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::{BytesDeserializer, MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Deserializer, Error, IntoDeserializer, MapAccess, SeqAccess, Unexpected, Visitor};

use super::{Form, Seen, Shape};

/// Makes `$name` a form of `$value`. Each line gives a form, a `Shape` to wrap it in if it is not
/// simply current, and a function from what it reads to a `Result` of the value.
macro_rules! either {
    ($(#[$attribute:meta])* $visibility:vis struct $name:ident: $value:ty { $($forms:tt)* }) => {
        $(#[$attribute])*
        $visibility struct $name;
        either!(impl $name: $value = Default::default(); { $($forms)* });
    };
    (impl $name:ty: $value:ty = $blank:expr; {
        $($form:ty $([$($wrap:tt)*])? => $convert:expr,)*
    }) => {
        impl $crate::form::Form for $name {
            type Value = $value;
            const SHAPE: $crate::form::Shape =
                $crate::form::Shape::Either(&[$(either!(@shape $form $(, $($wrap)*)?)),*]);

            fn read<'de, D: serde::Deserializer<'de>>(from: D) -> Result<$value, D::Error> {
                $crate::form::either::read::<Self, D>(from)
            }

            fn blank() -> $value {
                $blank
            }
        }

        impl $crate::form::either::Either for $name {
            fn read_seen<'de, D: serde::Deserializer<'de>>(
                seen: $crate::form::Seen<'_>,
                from: D,
            ) -> Result<$value, D::Error> {
                use $crate::form::Form;
                $(if const { &either!(@shape $form $(, $($wrap)*)?) }.takes(seen) {
                    let convert: fn(<$form as Form>::Value) -> Result<$value, &'static str> = $convert;
                    return convert(<$form as Form>::read(from)?).map_err(serde::de::Error::custom);
                })*
                Err($crate::form::either::refusal(seen, &<Self as Form>::SHAPE))
            }
        }
    };
    (@shape $form:ty) => { <$form as $crate::form::Form>::SHAPE };
    (@shape $form:ty, $($word:literal)|+) => { $crate::form::Shape::Words(&[$($word),+]) };
    (@shape $form:ty, $wrap:ident($argument:expr) $($words:tt)*) => {
        $crate::form::Shape::$wrap(&either!(@narrowed $form, $($words)*), $argument)
    };
    (@narrowed $form:ty,) => { either!(@shape $form) };
    (@narrowed $form:ty, $($words:tt)+) => { either!(@shape $form, $($words)+) };
}

/// Declares a public enum of fixed words. After `also` come further forms, as for `either!`.
macro_rules! choice {
    ($(#[doc = $doc:literal])* pub enum $name:ident {
        $($(#[doc = $variant_doc:literal])* $variant:ident = $word:literal $(| $alias:literal)*,)+
    } $(also { $($forms:tt)* })?) => {
        $(#[doc = $doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[doc = $variant_doc])* $variant,)+
        }

        impl $name {
            /// The word that is written for this.
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)+
                }
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                to.serialize_str(self.as_str())
            }
        }

        either!(impl $name: $name = [$(Self::$variant),+][0]; {
            $(serde::de::IgnoredAny [$word $(| $alias)*] => |_| Ok($name::$variant),)+
            $($($forms)*)?
        });
        impl $crate::form::record::Field for $name {}
        public_form!($name);
        item_by_reference!($name);
    };
}

/// Declares a public enum whose variants are fixed words, then, after a `;`, values of different
/// kinds. The first of those stands for the blank. `Debug` shows what the variants hold unless the
/// enum is `secret`.
macro_rules! union {
    ($(#[doc = $doc:literal])* pub enum $name:ident $([$secret:ident])? {
        $($(#[doc = $word_doc:literal])* $fixed:ident = $word:literal $(| $alias:literal)*,)* ;
        $($(#[doc = $variant_doc:literal])* $variant:ident($type:ty $(as $form:ty)?) $([$($wrap:tt)*])?,)+
    } $(also { $($forms:tt)* })?) => {
        $(#[doc = $doc])*
        #[derive(Clone, PartialEq)]
        pub enum $name {
            $($(#[doc = $word_doc])* $fixed,)*
            $($(#[doc = $variant_doc])* $variant($type),)+
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                let is_secret = !stringify!($($secret)?).is_empty();
                match self {
                    $(Self::$fixed => f.write_str(stringify!($fixed)),)*
                    $(Self::$variant(_) if is_secret => f.write_str(concat!(stringify!($variant), "(..)")),
                    Self::$variant(value) => f.debug_tuple(stringify!($variant)).field(value).finish(),)+
                }
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                match self {
                    $(Self::$fixed => to.serialize_str($word),)*
                    $(Self::$variant(value) => value.serialize(to),)+
                }
            }
        }

        either!(impl $name: $name = union!(@blank $($variant(form_of!($type $(as $form)?)))+); {
            $(serde::de::IgnoredAny [$word $(| $alias)*] => |_| Ok($name::$fixed),)*
            $(form_of!($type $(as $form)?) $([$($wrap)*])? => |value| Ok($name::$variant(value)),)+
            $($($forms)*)?
        });
        impl $crate::form::record::Field for $name {}
        public_form!($name);
        item_by_reference!($name);
    };
    (@blank $variant:ident($form:ty) $($rest:tt)*) => {
        Self::$variant(<$form as $crate::form::Form>::blank())
    };
}

pub(crate) trait Either: Form {
    fn read_seen<'de, D: Deserializer<'de>>(
        seen: Seen<'_>,
        from: D,
    ) -> Result<Self::Value, D::Error>;
}

pub(crate) fn read<'de, E: Either, D: Deserializer<'de>>(from: D) -> Result<E::Value, D::Error> {
    from.deserialize_any(ByKind::<E>(PhantomData))
}

/// The error for a value that no form takes. It does not hold the value.
#[cold]
pub(crate) fn refusal<E: Error>(seen: Seen<'_>, shape: &Shape) -> E {
    let expected = shape.to_string();
    let has_words = shape.current_forms().iter().any(|form| matches!(form, Shape::Words(_)));
    let found = match seen {
        Seen::Text(_) if has_words => return E::custom(format_args!("expected {expected}")),
        Seen::Text(_) => Unexpected::Other("text"),
        Seen::Null => Unexpected::Other("nothing"),
        Seen::Bool => Unexpected::Other("a boolean"),
        Seen::Integer => Unexpected::Other("a number"),
        Seen::Float => Unexpected::Other("a number with a fraction or exponent"),
        Seen::Bytes => Unexpected::Other("binary data"),
        Seen::List => Unexpected::Seq,
        Seen::Map => Unexpected::Map,
    };
    E::invalid_type(found, &expected.as_str())
}

struct ByKind<E>(PhantomData<E>);

macro_rules! visits {
    ($($method:ident($type:ty) => $seen:ident),*) => {
        $(fn $method<R: Error>(self, value: $type) -> Result<E::Value, R> {
            E::read_seen(Seen::$seen, value.into_deserializer())
        })*
    };
}

impl<'de, E: Either> Visitor<'de> for ByKind<E> {
    type Value = E::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", E::SHAPE)
    }

    visits! {
        visit_bool(bool) => Bool, visit_i64(i64) => Integer, visit_u64(u64) => Integer,
        visit_f64(f64) => Float
    }

    fn visit_str<R: Error>(self, text: &str) -> Result<E::Value, R> {
        E::read_seen(Seen::Text(text), text.into_deserializer())
    }

    fn visit_bytes<R: Error>(self, bytes: &[u8]) -> Result<E::Value, R> {
        E::read_seen(Seen::Bytes, BytesDeserializer::new(bytes))
    }

    fn visit_unit<R: Error>(self) -> Result<E::Value, R> {
        E::read_seen(Seen::Null, ().into_deserializer())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<E::Value, A::Error> {
        E::read_seen(Seen::List, SeqAccessDeserializer::new(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<E::Value, A::Error> {
        E::read_seen(Seen::Map, MapAccessDeserializer::new(entries))
    }
}
