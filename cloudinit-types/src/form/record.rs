//! Mappings with known keys, which keep the keys that they do not know.

use std::collections::BTreeSet;
use std::fmt;
use std::marker::PhantomData;

use indexmap::IndexMap;
use serde::de::{Deserializer, Error, IgnoredAny, MapAccess, Visitor};

use super::{As, Form, Key, RecordShape};
use crate::{Mapping, Value};

/// Declares a public record. The fields in round brackets are required, and are `new`'s arguments;
/// a record without any has a `Default`. A field reads
///
/// ```text
/// name: Type as Form = "key" | "old key" [mark, mark] => by_hand
/// ```
///
/// where all after the type is optional and the marks are methods of `Key`. Each optional field gets
/// a setter, unless that is written `by_hand`. `: open` says that
/// other keys are no mistake, and `via function` reads the entries in place of `read_entries`.
macro_rules! record {
    ($(#[doc = $doc:literal])* pub struct $name:ident $(: $open:ident)? { $($fields:tt)* }) => {
        record!(@all [$($doc)*] $name [$($open)?] [] [] $($fields)*);

        impl Default for $name {
            fn default() -> Self {
                <Self as $crate::form::Form>::blank()
            }
        }
    };
    ($(#[doc = $doc:literal])* pub struct $name:ident(
        $($(#[doc = $field_doc:literal])* $field:ident: $type:ty $(as $form:ty)?
            $(= $key:literal)? $([$($mark:tt)*])?,)+
    ) $(: $open:ident)? { $($fields:tt)* } $(via $via:path)?) => {
        record!(@all [$($doc)*] $name [$($open)?] [$($via)?]
            [$($(#[doc = $field_doc])* $field: $type $(as $form)? $(= $key)? [required $(, $($mark)*)?] => in_new,)+]
            $($fields)*);

        impl $name {
            /// A value with only the required keys.
            pub fn new($($field: impl Into<$type>),+) -> Self {
                Self { $($field: $field.into(),)+ ..<Self as $crate::form::Form>::blank() }
            }
        }
    };
    (@all $docs:tt $name:ident $open:tt $via:tt [$($required:tt)*] $($optional:tt)*) => {
        record!(@fields $docs $name $open $via $($required)* $($optional)*);
    };
    (@fields [$($doc:literal)*] $name:ident [$($open:ident)?] [$($via:path)?]
        $($(#[doc = $field_doc:literal])* $field:ident: $type:ty $(as $form:ty)? $(= $key:literal)?
            $(| $old:literal)* $([$($mark:ident $(($argument:expr))?),*])? $(=> $no_setter:ident)?,)*
    ) => {
        $(#[doc = $doc])*
        #[derive(Clone, PartialEq)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[doc = $field_doc])* pub $field: $type,)*
            /// Keys that have no field here. They are written back as they were read.
            pub extra: $crate::Mapping,
            pub(crate) emptied: $crate::form::record::Emptied,
        }

        impl $name {
            $(setter!($(#[doc = $field_doc])* $field: $type $(=> $no_setter)?);)*
        }

        impl $crate::form::record::Record for $name {
            const RECORD: &'static $crate::form::RecordShape = &$crate::form::RecordShape {
                name: stringify!($name),
                doc: concat!($($doc),*),
                open: !stringify!($($open)?).is_empty(),
                keys: &[$($crate::form::Key::new(
                    record!(@key $field $($key)?),
                    &[$($old),*],
                    concat!($($field_doc),*),
                    &<form_of!($type $(as $form)?) as $crate::form::Form>::SHAPE,
                )$($(.$mark($($argument)?))*)?),*],
            };

            fn read_field<'de, A: serde::de::MapAccess<'de>>(
                &mut self,
                key: &$crate::form::Key,
                entries: &mut A,
            ) -> Result<(), A::Error> {
                use $crate::form::record::read_into;
                match key.name {
                    $(record!(@key $field $($key)?) => read_into::<form_of!($type $(as $form)?), A>(
                        &mut self.$field, key, &mut self.emptied, entries,
                    ),)*
                    _ => Ok(()),
                }
            }

            fn fields(&self) -> Vec<(&'static str, &dyn $crate::form::record::Field)> {
                vec![$((stringify!($field), &self.$field)),*]
            }

            fn extra(&mut self) -> &mut $crate::Mapping {
                &mut self.extra
            }

            $(fn read_all<'de, A: serde::de::MapAccess<'de>>(entries: A) -> Result<Self, A::Error> {
                $via(entries)
            })?
        }

        impl $crate::form::Form for $name {
            type Value = Self;
            const SHAPE: $crate::form::Shape =
                $crate::form::Shape::Record(<Self as $crate::form::record::Record>::RECORD);

            fn read<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                $crate::form::record::read(from)
            }

            fn blank() -> Self {
                Self {
                    $($field: <form_of!($type $(as $form)?) as $crate::form::Form>::blank(),)*
                    extra: Default::default(),
                    emptied: Default::default(),
                }
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                use serde::ser::SerializeMap;
                use $crate::form::record::{Field, Record};
                let mut map = to.serialize_map(None)?;
                let mut keys = Self::RECORD.keys.iter();
                $(if let Some(key) = keys.next().filter(|key| self.$field.is_written(key, &self.emptied)) {
                    map.serialize_entry(key.name, &self.$field)?;
                })*
                self.extra.iter().try_for_each(|(key, value)| map.serialize_entry(key, value))?;
                map.end()
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                use $crate::form::record::{Record, debug};
                debug(f, Self::RECORD, &self.fields(), &self.emptied, &self.extra)
            }
        }

        impl $crate::form::record::Field for $name {}
        public_form!($name);
        item_by_reference!($name);
    };
    (@key $field:ident) => { stringify!($field) };
    (@key $field:ident $key:literal) => { $key };
}

/// The keys that were read with an empty value. They are written back, because an empty value
/// replaces that of the image or of an earlier part, and an absent one does not.
pub(crate) type Emptied = BTreeSet<&'static str>;

pub(crate) trait Record: Form<Value = Self> + Sized {
    const RECORD: &'static RecordShape;

    fn read_field<'de, A: MapAccess<'de>>(
        &mut self,
        key: &Key,
        entries: &mut A,
    ) -> Result<(), A::Error>;

    /// Each field with its Rust name, in the order of the keys.
    fn fields(&self) -> Vec<(&'static str, &dyn Field)>;

    fn extra(&mut self) -> &mut Mapping;

    fn read_all<'de, A: MapAccess<'de>>(entries: A) -> Result<Self, A::Error> {
        read_entries(entries, Self::read_field)
    }
}

pub(crate) trait Field: fmt::Debug {
    fn is_set(&self) -> bool {
        true
    }

    fn is_collection(&self) -> bool {
        true
    }

    fn is_written(&self, key: &Key, emptied: &Emptied) -> bool {
        self.is_set() || key.is_required || !emptied.is_empty() && emptied.contains(key.name)
    }
}

impl Field for String {}
impl Field for bool {}
impl Field for u32 {}

impl<T: fmt::Debug> Field for Option<T> {
    fn is_set(&self) -> bool {
        self.is_some()
    }

    fn is_collection(&self) -> bool {
        false
    }
}

impl<T: fmt::Debug> Field for Vec<T> {
    fn is_set(&self) -> bool {
        !self.is_empty()
    }
}

impl<K: fmt::Debug, V: fmt::Debug> Field for IndexMap<K, V> {
    fn is_set(&self) -> bool {
        !self.is_empty()
    }
}

pub(crate) fn read<'de, R: Record, D: Deserializer<'de>>(from: D) -> Result<R, D::Error> {
    struct Entries<R>(PhantomData<R>);

    impl<'de, R: Record> Visitor<'de> for Entries<R> {
        type Value = R;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a mapping")
        }

        fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<R, A::Error> {
            R::read_all(entries)
        }
    }

    from.deserialize_map(Entries(PhantomData))
}

/// Hands each known key to `read_field`. A current spelling wins over an old one.
pub(crate) fn read_entries<'de, R: Record, A: MapAccess<'de>>(
    mut entries: A,
    mut read_field: impl FnMut(&mut R, &Key, &mut A) -> Result<(), A::Error>,
) -> Result<R, A::Error> {
    const { assert!(R::RECORD.keys.len() <= u128::BITS as usize) };
    let (mut record, keys, mut found) = (R::blank(), R::RECORD.keys, 0_u128);
    while let Some(name) = entries.next_key::<Value>()? {
        match name.as_str().and_then(|name| R::RECORD.find(name)) {
            Some(index) if found & 1 << index != 0 && name.as_str() != Some(keys[index].name) => {
                entries.next_value::<IgnoredAny>()?;
            }
            Some(index) => {
                found |= 1 << index;
                read_field(&mut record, &keys[index], &mut entries)?;
            }
            None => {
                record.extra().insert(name, entries.next_value()?);
            }
        }
    }
    let mut required = keys.iter().enumerate().take_while(|(_, key)| key.is_required);
    match required.find(|(index, _)| found & 1 << index == 0) {
        Some((_, key)) => Err(Error::missing_field(key.name)),
        None => Ok(record),
    }
}

pub(crate) fn read_into<'de, F: Form<Value: Field>, A: MapAccess<'de>>(
    field: &mut F::Value,
    key: &Key,
    emptied: &mut Emptied,
    entries: &mut A,
) -> Result<(), A::Error> {
    if key.is_required {
        return entries.next_value::<As<F>>().map(|read| *field = read.0);
    }
    let read = entries.next_value::<As<Option<F>>>()?.0;
    let is_null = read.is_none();
    *field = read.unwrap_or_else(F::null);
    if !field.is_set() && (is_null || field.is_collection()) {
        emptied.insert(key.name);
    }
    Ok(())
}

/// Shows the fields that are set, and of secret ones only that they are.
pub(crate) fn debug(
    f: &mut fmt::Formatter<'_>,
    record: &RecordShape,
    fields: &[(&str, &dyn Field)],
    emptied: &Emptied,
    extra: &Mapping,
) -> fmt::Result {
    let (mut shown, hidden) = (f.debug_struct(record.name), Value::Text(String::new()));
    for (key, (name, value)) in record.keys.iter().zip(fields) {
        if value.is_written(key, emptied) {
            shown.field(name, if key.is_secret { &hidden } else { value });
        }
    }
    for (name, value) in extra {
        // As in a path, which hides what follows the colon of `{root:secret}`.
        let name = bootstrap_document::Segment::from(name.as_str().unwrap_or("..").to_owned());
        shown.field(&name.to_string(), value);
    }
    shown.finish()
}
