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

#[diagnostic::do_not_recommend]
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
/// A list may itself be in an `Option`, as those of a custom resource usually are.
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

impl<T, I: IntoIterator<Item: IntoChecked<T>>> IntoList<T, Nested> for Option<I> {
    fn into_list(self) -> Result<Vec<T>, InvalidValue> {
        self.into_iter().flatten().map(IntoChecked::into_checked).collect()
    }
}

impl<'i, T, I> IntoList<T, Nested> for &'i Option<I>
where
    &'i I: IntoIterator<Item: IntoChecked<T>>,
{
    fn into_list(self) -> Result<Vec<T>, InvalidValue> {
        self.iter().flatten().map(IntoChecked::into_checked).collect()
    }
}

/// A mapping or a list of pairs, whose names and values are what [`IntoChecked`] takes. It may be in an `Option`.
///
/// The compiler infers `Shape`, which only keeps the implementations apart.
///
/// ```
/// use bootstrap_document::{IntoPairs, InvalidValue};
///
/// fn labels<Shape>(labels: impl IntoPairs<String, String, Shape>) -> Result<usize, InvalidValue> {
///     Ok(labels.into_pairs()?.len())
/// }
/// assert_eq!(labels([("role", "worker")])?, labels(Some([("role", "worker")]))?);
/// # Ok::<(), InvalidValue>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a mapping from `{K}` to `{V}`, or of text for those"
)]
pub trait IntoPairs<K, V, Shape> {
    /// The checked pairs, or what was expected of the first name or value that does not pass.
    fn into_pairs(self) -> Result<Vec<(K, V)>, InvalidValue>;
}

impl<K, V, I, A: IntoChecked<K>, B: IntoChecked<V>> IntoPairs<K, V, Several> for I
where
    I: IntoIterator<Item = (A, B)>,
{
    fn into_pairs(self) -> Result<Vec<(K, V)>, InvalidValue> {
        self.into_iter()
            .map(|(name, value)| Ok((name.into_checked()?, value.into_checked()?)))
            .collect()
    }
}

impl<K, V, I: IntoPairs<K, V, Several>> IntoPairs<K, V, Nested> for Option<I> {
    fn into_pairs(self) -> Result<Vec<(K, V)>, InvalidValue> {
        self.map_or(Ok(Vec::new()), I::into_pairs)
    }
}

impl<'i, K, V, I> IntoPairs<K, V, Nested> for &'i Option<I>
where
    &'i I: IntoPairs<K, V, Several>,
{
    fn into_pairs(self) -> Result<Vec<(K, V)>, InvalidValue> {
        self.as_ref().map_or(Ok(Vec::new()), IntoPairs::into_pairs)
    }
}

/// The shape of an argument that is a single value.
#[derive(Debug)]
pub enum One {}

/// The shape of an argument that is an `Option` or a list.
#[derive(Debug)]
pub enum Several {}

/// The shape of an argument that is a list or a mapping in an `Option`.
#[derive(Debug)]
pub enum Nested {}
