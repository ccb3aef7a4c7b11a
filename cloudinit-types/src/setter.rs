//! Chained setters, which have the names of their fields.

use std::borrow::Cow;
use std::hash::Hash;

use indexmap::IndexMap;

use crate::{Command, Group, Package, PackageEntry, User, UserEntry, Value};

/// Declares the setter of a field, unless a word after its type says why there is none.
macro_rules! setter {
    ($(#[doc = $doc:literal])* $field:ident: $type:ty) => {
        #[doc = concat!("Gives [`", stringify!($field), "`](field@Self::", stringify!($field), ") an [argument](crate::Argument).")]
        #[doc = ""]
        $(#[doc = $doc])*
        #[must_use]
        pub fn $field<Shape>(mut self, value: impl $crate::Argument<$type, Shape>) -> Self {
            value.apply_to(&mut self.$field);
            self
        }
    };
    ($(#[doc = $doc:literal])* $field:ident: $type:ty => $why:ident) => {};
}

/// What the setter of a field of the type `Field` takes. Every optional field of a record has one.
///
/// | The field is | Its setter takes | And |
/// | --- | --- | --- |
/// | An `Option` | An [`Item`], or an `Option` of one | Sets it. `None` changes nothing |
/// | A list | An [`Item`], or a list, `Option` or iterator of them | Adds them |
/// | A mapping | A mapping, or a list of pairs | Adds them |
///
/// Each may be borrowed, and a list or mapping may itself be in an `Option`.
///
/// ```
/// use cloudinit_types::{CloudConfig, Command, Ntp, User};
///
/// let (groups, shell) = (vec![String::from("adm")], None::<String>);
/// let config = CloudConfig::new()
///     .add_user(User::new("ops").groups(&groups).shell(&shell).uid(2000))
///     .ntp(Ntp::default().servers(["0.example.net", "1.example.net"]))
///     .runcmd("echo ready >/run/ready")
///     .runcmd(Command::args(["systemctl", "start", "app"]));
/// assert!(config.validate().is_empty());
/// assert_eq!(config.runcmd.len(), 2);
/// ```
///
/// The compiler infers `Shape`, which only keeps the implementations apart.
#[diagnostic::on_unimplemented(message = "`{Self}` does not fit a field of the type `{Field}`")]
pub trait Argument<Field, Shape> {
    /// Sets the field, or adds to it.
    fn apply_to(self, field: &mut Field);
}

/// The shape of an argument that is a single value.
#[derive(Debug)]
pub enum One {}

/// The shape of an argument that is an `Option`, a list or a mapping.
#[derive(Debug)]
pub enum Several {}

/// The shape of an argument that is a list or a mapping in an `Option`.
#[derive(Debug)]
pub enum Nested {}

impl<T, V: Item<T>> Argument<Option<T>, One> for V {
    fn apply_to(self, field: &mut Option<T>) {
        *field = Some(self.into_item());
    }
}

impl<T, V: Item<T>> Argument<Option<T>, Several> for Option<V> {
    fn apply_to(self, field: &mut Option<T>) {
        *field = self.map(V::into_item).or(field.take());
    }
}

impl<'v, T, V> Argument<Option<T>, Several> for &'v Option<V>
where
    &'v V: Item<T>,
{
    fn apply_to(self, field: &mut Option<T>) {
        *field = self.as_ref().map(Item::into_item).or(field.take());
    }
}

impl<T, V: Item<T>> Argument<Vec<T>, One> for V {
    fn apply_to(self, field: &mut Vec<T>) {
        field.push(self.into_item());
    }
}

impl<T, I: IntoIterator<Item: Item<T>>> Argument<Vec<T>, Several> for I {
    fn apply_to(self, field: &mut Vec<T>) {
        field.extend(self.into_iter().map(Item::into_item));
    }
}

impl<K: Hash + Eq, T, I, A, B> Argument<IndexMap<K, T>, Several> for I
where
    I: IntoIterator<Item = (A, B)>,
    A: Item<K>,
    B: Item<T>,
{
    fn apply_to(self, field: &mut IndexMap<K, T>) {
        field.extend(self.into_iter().map(|(key, value)| (key.into_item(), value.into_item())));
    }
}

/// The fields that setters add to.
pub trait Collection {}

impl<T> Collection for Vec<T> {}
impl<K, T> Collection for IndexMap<K, T> {}

impl<Field: Collection, I: Argument<Field, Several>> Argument<Field, Nested> for Option<I> {
    fn apply_to(self, field: &mut Field) {
        self.into_iter().for_each(|items| items.apply_to(field));
    }
}

impl<'i, Field: Collection, I> Argument<Field, Nested> for &'i Option<I>
where
    &'i I: Argument<Field, Several>,
{
    fn apply_to(self, field: &mut Field) {
        self.iter().for_each(|items| items.apply_to(field));
    }
}

/// One value in an [`Argument`]: a `T`, or a reference to one. A `Box` is made where the field has
/// one. Text of any kind stands for a string, a shell command, a package or a group.
pub trait Item<T> {
    /// The value.
    fn into_item(self) -> T;
}

impl<T> Item<T> for T {
    fn into_item(self) -> T {
        self
    }
}

impl<T> Item<Box<T>> for T {
    fn into_item(self) -> Box<T> {
        Box::new(self)
    }
}

/// Lets a reference stand for its value.
macro_rules! item_by_reference {
    ($($type:ty),+) => {
        $(impl $crate::Item<$type> for &$type {
            fn into_item(self) -> $type {
                Clone::clone(self)
            }
        })+
    };
}

item_by_reference!(bool, u32, u64, i64, Group, crate::Mount, Value);

impl Item<UserEntry> for User {
    fn into_item(self) -> UserEntry {
        self.into()
    }
}

impl Item<UserEntry> for &User {
    fn into_item(self) -> UserEntry {
        self.clone().into()
    }
}

/// Lets text stand for a type that `$make` gives for a `String`.
macro_rules! item_from_text {
    ($($type:ty: $make:expr, also $($owned:ty),+;)+) => {$(
        impl<S: AsRef<str> + ?Sized> Item<$type> for &S {
            fn into_item(self) -> $type {
                $make(String::from(self.as_ref()))
            }
        }

        $(impl Item<$type> for $owned {
            fn into_item(self) -> $type {
                $make(String::from(self))
            }
        })+
    )+};
}

item_from_text! {
    String: std::convert::identity, also Cow<'_, str>, Box<str>;
    Command: Command::Shell, also String, Cow<'_, str>, Box<str>;
    Group: Group::new, also String, Cow<'_, str>, Box<str>;
    Package: Package::Name, also String, Cow<'_, str>, Box<str>;
    PackageEntry: PackageEntry::Name, also String, Cow<'_, str>, Box<str>;
    Value: Value::Text, also String, Cow<'_, str>, Box<str>;
}
