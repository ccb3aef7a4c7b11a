//! How each value is read. cloud-init takes many spellings of most things, so a field names a
//! [`Form`], which says what it takes and turns that into one plain Rust type.

/// The form of a field: the one after `as`, or else its own type.
macro_rules! form_of {
    ($type:ty) => {
        $type
    };
    ($type:ty as $form:ty) => {
        $form
    };
}

/// Gives a public type, which is its own form, the traits that follow from that.
macro_rules! public_form {
    ($name:ident) => {
        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                <Self as $crate::form::Form>::read(from)
            }
        }

        #[cfg(feature = "schemars")]
        impl schemars::JsonSchema for $name {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            fn schema_id() -> std::borrow::Cow<'static, str> {
                concat!("cloudinit_types::", stringify!($name)).into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                $crate::form::json_schema::of(&<Self as $crate::form::Form>::SHAPE)
            }
        }
    };
}

#[macro_use]
pub(crate) mod either;
#[macro_use]
pub(crate) mod record;
#[cfg(feature = "schemars")]
pub(crate) mod json_schema;
mod lenient;
pub(crate) mod reading;
pub(crate) mod remedy;
mod shape;
pub(crate) mod spelling;

use std::fmt;
use std::hash::Hash;
use std::marker::PhantomData;

use indexmap::IndexMap;
use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

pub(crate) use self::lenient::*;
pub(crate) use self::shape::{Key, RecordShape, Seen, Shape};
use crate::Value;

pub(crate) trait Form {
    type Value;
    const SHAPE: Shape;

    fn read<'de, D: Deserializer<'de>>(from: D) -> Result<Self::Value, D::Error>;

    /// What a field holds until its key is read.
    fn blank() -> Self::Value;

    /// What a field holds when its key has nothing after it.
    fn null() -> Self::Value {
        Self::blank()
    }
}

/// A form's value, as serde sees it.
pub(crate) struct As<F: Form>(pub(crate) F::Value);

impl<'de, F: Form> Deserialize<'de> for As<F> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        F::read(from).map(Self)
    }
}

/// Declares forms that are read by their value's own `Deserialize`.
macro_rules! plain_forms {
    ($($form:ty: $value:ty = $shape:expr;)*) => {
        $(impl Form for $form {
            type Value = $value;
            const SHAPE: Shape = $shape;

            fn read<'de, D: Deserializer<'de>>(from: D) -> Result<$value, D::Error> {
                Deserialize::deserialize(from)
            }

            fn blank() -> $value {
                Default::default()
            }
        })*
    };
}

/// `true` or `false`, and no other spelling.
pub(crate) struct Boolean;

plain_forms! {
    String: String = Shape::Text;
    Boolean: bool = Shape::Bool;
    u16: u16 = Shape::Integer { min: 0, max: u16::MAX as i64 };
    u32: u32 = Shape::Integer { min: 0, max: u32::MAX as i64 };
    u64: u64 = Shape::Integer { min: 0, max: i64::MAX };
    i64: i64 = Shape::Integer { min: i64::MIN, max: i64::MAX };
    f64: f64 = Shape::Float;
    (): () = Shape::Null;
    IgnoredAny: IgnoredAny = Shape::Any;
    Value: Value = Shape::Any;
}

/// `!!binary` data.
pub(crate) struct Binary;

impl Form for Binary {
    type Value = Vec<u8>;
    const SHAPE: Shape = Shape::Bytes;

    fn read<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<u8>, D::Error> {
        match Value::deserialize(from)? {
            Value::Bytes(bytes) => Ok(bytes),
            _ => Err(serde::de::Error::custom("expected binary data")),
        }
    }

    fn blank() -> Vec<u8> {
        Vec::new()
    }
}

impl<F: Form> Form for Option<F> {
    type Value = Option<F::Value>;
    const SHAPE: Shape = F::SHAPE;

    fn read<'de, D: Deserializer<'de>>(from: D) -> Result<Self::Value, D::Error> {
        Ok(Option::<As<F>>::deserialize(from)?.map(|read| read.0))
    }

    fn blank() -> Self::Value {
        None
    }
}

/// An optional value whose key counts even with nothing after it.
pub(crate) struct Present<F>(PhantomData<F>);

impl<F: Form> Form for Present<F> {
    type Value = Option<F::Value>;
    const SHAPE: Shape = F::SHAPE;

    fn read<'de, D: Deserializer<'de>>(from: D) -> Result<Self::Value, D::Error> {
        F::read(from).map(Some)
    }

    fn null() -> Self::Value {
        Some(F::blank())
    }

    fn blank() -> Self::Value {
        None
    }
}

impl<F: Form> Form for Box<F> {
    type Value = Box<F::Value>;
    const SHAPE: Shape = F::SHAPE;

    fn read<'de, D: Deserializer<'de>>(from: D) -> Result<Self::Value, D::Error> {
        F::read(from).map(Box::new)
    }

    fn blank() -> Self::Value {
        Box::new(F::blank())
    }
}

impl<F: Form> Form for Vec<F> {
    type Value = Vec<F::Value>;
    const SHAPE: Shape = Shape::List(&F::SHAPE);

    fn read<'de, D: Deserializer<'de>>(from: D) -> Result<Self::Value, D::Error> {
        Ok(Vec::<As<F>>::deserialize(from)?.into_iter().map(|read| read.0).collect())
    }

    fn blank() -> Self::Value {
        Vec::new()
    }
}

impl<K: Form<Value: Eq + Hash>, F: Form> Form for IndexMap<K, F> {
    type Value = IndexMap<K::Value, F::Value>;
    const SHAPE: Shape = Shape::Map(&F::SHAPE);

    fn read<'de, D: Deserializer<'de>>(from: D) -> Result<Self::Value, D::Error> {
        from.deserialize_map(Entries::<K, F>(PhantomData))
    }

    fn blank() -> Self::Value {
        IndexMap::new()
    }
}

struct Entries<K, F>(PhantomData<(K, F)>);

impl<'de, K: Form<Value: Eq + Hash>, F: Form> Visitor<'de> for Entries<K, F> {
    type Value = IndexMap<K::Value, F::Value>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a mapping")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self::Value, A::Error> {
        let mut map = IndexMap::new();
        while let Some((key, value)) = entries.next_entry::<As<K>, As<F>>()? {
            map.insert(key.0, value.0);
        }
        Ok(map)
    }
}
