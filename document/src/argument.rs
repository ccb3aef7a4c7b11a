//! What constructors and setters take for a checked value: the value, or text for one.

use crate::InvalidValue;

/// A checked value, or something that one can be made from: `"/etc/motd"` for a path.
///
/// That is the value, a reference to it, or text as a `&str`, `String`, `&String`, `Box<str>` or `Cow<str>`.
pub trait IntoChecked<T> {
    /// The checked value, or what was expected.
    fn into_checked(self) -> Result<T, InvalidValue>;
}

impl<T, From: TryInto<T, Error: Into<InvalidValue>>> IntoChecked<T> for From {
    fn into_checked(self) -> Result<T, InvalidValue> {
        self.try_into().map_err(Into::into)
    }
}

/// What [`IntoChecked`] takes, or an `Option` of that, or a reference to such an `Option`. A setter
/// that is given `None` changes nothing.
///
/// The compiler infers `Shape`, which only keeps the implementations apart.
///
/// ```
/// use bootstrap_document::{IntoOptional, InvalidValue};
///
/// fn port<Shape>(port: impl IntoOptional<String, Shape>) -> Result<String, InvalidValue> {
///     Ok(port.into_optional()?.unwrap_or("22".into()))
/// }
/// assert_eq!(port("80")?, "80");
/// assert_eq!(port(&None::<String>)?, "22");
/// # Ok::<(), InvalidValue>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is neither a `{T}`, nor text for one, nor an `Option` of those",
    note = "a list goes to the setter that has the name of its field"
)]
pub trait IntoOptional<T, Shape> {
    /// The checked value if there is one, or what was expected.
    fn into_optional(self) -> Result<Option<T>, InvalidValue>;
}

impl<T, V: IntoChecked<T>> IntoOptional<T, One> for V {
    fn into_optional(self) -> Result<Option<T>, InvalidValue> {
        self.into_checked().map(Some)
    }
}

impl<T, V: IntoChecked<T>> IntoOptional<T, Several> for Option<V> {
    fn into_optional(self) -> Result<Option<T>, InvalidValue> {
        self.map(V::into_checked).transpose()
    }
}

impl<'v, T, V> IntoOptional<T, Several> for &'v Option<V>
where
    &'v V: IntoChecked<T>,
{
    fn into_optional(self) -> Result<Option<T>, InvalidValue> {
        self.as_ref().map(IntoChecked::into_checked).transpose()
    }
}

/// What [`IntoChecked`] takes, or any number of those: a `Vec`, a slice, an array, an `Option` or an iterator.
///
/// The compiler infers `Shape`, which only keeps the implementations apart.
///
/// ```
/// use bootstrap_document::{IntoList, InvalidValue};
///
/// fn names<Shape>(names: impl IntoList<String, Shape>) -> Result<Vec<String>, InvalidValue> {
///     names.into_list()
/// }
/// assert_eq!(names("adm")?, names(["adm"])?);
/// # Ok::<(), InvalidValue>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is neither a `{T}`, nor text for one, nor a list of those"
)]
pub trait IntoList<T, Shape> {
    /// The checked values, or what was expected of the first that does not pass.
    fn into_list(self) -> Result<Vec<T>, InvalidValue>;
}

impl<T, V: IntoChecked<T>> IntoList<T, One> for V {
    fn into_list(self) -> Result<Vec<T>, InvalidValue> {
        Ok(vec![self.into_checked()?])
    }
}

impl<T, I: IntoIterator<Item: IntoChecked<T>>> IntoList<T, Several> for I {
    fn into_list(self) -> Result<Vec<T>, InvalidValue> {
        self.into_iter().map(IntoChecked::into_checked).collect()
    }
}

/// The shape of an argument that is a single value.
#[derive(Debug)]
pub enum One {}

/// The shape of an argument that is an `Option` or a list.
#[derive(Debug)]
pub enum Several {}
