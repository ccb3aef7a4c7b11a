//! Chained setters that take plain text or numbers and check them.

use crate::InvalidValue;

/// A checked value, or something that one can be made from: `"/etc/motd"` for a path.
pub trait IntoChecked<T> {
    /// The checked value, or what was expected.
    fn into_checked(self) -> Result<T, InvalidValue>;
}

impl<T, From: TryInto<T, Error: Into<InvalidValue>>> IntoChecked<T> for From {
    fn into_checked(self) -> Result<T, InvalidValue> {
        self.try_into().map_err(Into::into)
    }
}

/// Declares setters. `set` stores a value, `check` checks it first, `add` and `check_add` extend a list,
/// `check_insert` extends a mapping, and `refer` adds a placeholder.
macro_rules! setters {
    ($($kind:ident $name:ident($type:ty $(, $second:ty)?) $(to $field:ident)?;)*) => {
        $($crate::setter::setters!(@$kind $name $type, $($second,)? $($field)? $name);)*
    };
    (@set $name:ident $type:ty, $field:ident $($_:ident)?) => {
        #[doc = concat!("Sets [`", stringify!($field), "`](field@Self::", stringify!($field), ").")]
        #[must_use]
        pub fn $name(mut self, value: $type) -> Self {
            self.$field = value.into();
            self
        }
    };
    (@check $name:ident $type:ty, $field:ident $($_:ident)?) => {
        #[doc = concat!("Checks and sets [`", stringify!($field), "`](field@Self::", stringify!($field), ").")]
        pub fn $name(mut self, value: impl $crate::IntoChecked<$type>) -> Result<Self, $crate::InvalidValue> {
            self.$field = Some(value.into_checked()?);
            Ok(self)
        }
    };
    (@add $name:ident $type:ty, $field:ident $($_:ident)?) => {
        #[doc = concat!("Adds to [`", stringify!($field), "`](field@Self::", stringify!($field), ").")]
        #[must_use]
        pub fn $name(mut self, value: $type) -> Self {
            self.$field.push(value);
            self
        }
    };
    (@refer $name:ident $type:ty, $field:ident $($_:ident)?) => {
        #[doc = concat!("Checks a placeholder and adds it to [`", stringify!($field), "`](field@Self::", stringify!($field), ").")]
        pub fn $name(mut self, placeholder: impl $crate::IntoChecked<$crate::Placeholder>, value: $type) -> Result<Self, $crate::InvalidValue> {
            self.$field.insert(placeholder.into_checked()?, value);
            Ok(self)
        }
    };
    (@check_insert $name:ident $key:ty, $value:ty, $field:ident $($_:ident)?) => {
        #[doc = concat!("Checks a name and its value, and adds them to [`", stringify!($field), "`](field@Self::", stringify!($field), ").")]
        pub fn $name(mut self, name: impl $crate::IntoChecked<$key>, value: impl $crate::IntoChecked<$value>) -> Result<Self, $crate::InvalidValue> {
            self.$field.insert(name.into_checked()?, value.into_checked()?);
            Ok(self)
        }
    };
    (@check_add $name:ident $type:ty, $field:ident $($_:ident)?) => {
        #[doc = concat!("Checks a value and adds it to [`", stringify!($field), "`](field@Self::", stringify!($field), ").")]
        pub fn $name(mut self, value: impl $crate::IntoChecked<$type>) -> Result<Self, $crate::InvalidValue> {
            self.$field.push(value.into_checked()?);
            Ok(self)
        }
    };
}
pub(crate) use setters;

/// For `skip_serializing_if`: a default says nothing.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
