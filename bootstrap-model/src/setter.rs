//! Chained setters that take plain text or numbers and check them.

/// Declares setters, each as `kind name(Type) to field and twin as "what";`. All after the type is optional.
///
/// | Kind | `name` takes | A second setter takes |
/// | --- | --- | --- |
/// | `set` | A value | An `Option`, as `twin` |
/// | `check` | A value to check, or an `Option` | |
/// | `add` | An entry of a list | Any number, as `field` or `twin` |
/// | `check_add` | A value to check for a list, or an `Option`; without `to`, any number | Any number, as `field` |
/// | `check_insert` | A name and a value to check for a mapping | Any number of pairs, as `field` or `twin` |
/// | `refer` | A placeholder and its fact | |
///
/// `set` and `add` take exactly their type, so that an argument such as `text.parse()?` is inferred.
/// Errors call the value `what`, where its type says less than its field does.
macro_rules! setters {
    ($($kind:ident $name:ident($type:ty $(, $second:ty)?) $(to $field:ident)? $(and $twin:ident)? $(as $what:literal)?;)*) => {
        $($crate::setter::setters!(@$kind $name($type $(, $second)?) [$($field)?] [$($twin)?] [$($what)?]);)*
    };
    (@link $field:ident) => {
        concat!("[`", stringify!($field), "`](field@Self::", stringify!($field), ")")
    };
    (@set $name:ident($type:ty) [] [$($twin:ident)?] []) => {
        #[doc = concat!("Sets ", $crate::setter::setters!(@link $name), ".")]
        #[must_use]
        pub fn $name(mut self, value: $type) -> Self {
            self.$name = value.into();
            self
        }

        $(#[doc = concat!("Sets ", $crate::setter::setters!(@link $name), ". `None` changes nothing.")]
        #[must_use]
        pub fn $twin(mut self, value: Option<$type>) -> Self {
            self.$name = value.or(self.$name);
            self
        })?
    };
    (@check $name:ident($type:ty) [] [] [$($what:literal)?]) => {
        #[doc = concat!("Checks and sets ", $crate::setter::setters!(@link $name), ". `None` changes nothing.")]
        pub fn $name<Shape>(mut self, value: impl $crate::IntoOptional<$type, Shape>) -> Result<Self, $crate::InvalidValue> {
            self.$name = value.into_optional()$(.map_err(|error| error.of($what)))??.or(self.$name);
            Ok(self)
        }
    };
    (@add $name:ident($type:ty) [$field:ident] [] []) => {
        $crate::setter::setters!(@add $name($type) $field $field);
    };
    (@add $name:ident($type:ty) [] [$twin:ident] []) => {
        $crate::setter::setters!(@add $name($type) $name $twin);
    };
    (@add $name:ident($type:ty) $field:ident $several:ident) => {
        #[doc = concat!("Adds to ", $crate::setter::setters!(@link $field), ".")]
        #[must_use]
        pub fn $name(mut self, value: $type) -> Self {
            self.$field.push(value);
            self
        }

        #[doc = concat!("Adds all of a list, or what an `Option` holds, to ", $crate::setter::setters!(@link $field), ".")]
        #[must_use]
        pub fn $several(mut self, values: impl IntoIterator<Item = $type>) -> Self {
            self.$field.extend(values);
            self
        }
    };
    (@check_add $name:ident($type:ty) [$field:ident] [] [$($what:literal)?]) => {
        #[doc = concat!("Checks a value and adds it to ", $crate::setter::setters!(@link $field), ". `None` adds nothing.")]
        pub fn $name<Shape>(self, value: impl $crate::IntoOptional<$type, Shape>) -> Result<Self, $crate::InvalidValue> {
            self.$field(value.into_optional()$(.map_err(|error| error.of($what)))??)
        }

        $crate::setter::setters!(@check_add $field($type) [] [] [$($what)?]);
    };
    (@check_add $name:ident($type:ty) [] [] [$($what:literal)?]) => {
        #[doc = concat!("Checks a value, or all of a list or `Option`, and adds that to ", $crate::setter::setters!(@link $name), ".")]
        pub fn $name<Shape>(mut self, values: impl $crate::IntoList<$type, Shape>) -> Result<Self, $crate::InvalidValue> {
            self.$name.extend(values.into_list()$(.map_err(|error| error.of($what)))??);
            Ok(self)
        }
    };
    (@check_insert $name:ident($key:ty, $value:ty) [$field:ident] [] []) => {
        $crate::setter::setters!(@check_insert $name($key, $value) $field $field);
    };
    (@check_insert $name:ident($key:ty, $value:ty) [] [$twin:ident] []) => {
        $crate::setter::setters!(@check_insert $name($key, $value) $name $twin);
    };
    (@check_insert $name:ident($key:ty, $value:ty) $field:ident $several:ident) => {
        #[doc = concat!("Checks a name and its value, and adds them to ", $crate::setter::setters!(@link $field), ". `None` adds nothing.")]
        pub fn $name<Shape>(mut self, name: impl $crate::IntoChecked<$key>, value: impl $crate::IntoOptional<$value, Shape>) -> Result<Self, $crate::InvalidValue> {
            let name = name.into_checked()?;
            self.$field.extend(value.into_optional()?.map(|value| (name, value)));
            Ok(self)
        }

        #[doc = concat!("Checks the names and values of a mapping, and adds them to ", $crate::setter::setters!(@link $field), ".")]
        pub fn $several<Shape>(mut self, entries: impl $crate::IntoPairs<$key, $value, Shape>) -> Result<Self, $crate::InvalidValue> {
            self.$field.extend(entries.into_pairs()?);
            Ok(self)
        }
    };
    (@refer $name:ident($type:ty) [] [] []) => {
        #[doc = concat!("Checks a placeholder and adds it to ", $crate::setter::setters!(@link $name), ".")]
        pub fn $name(mut self, placeholder: impl $crate::IntoChecked<$crate::Placeholder>, value: $type) -> Result<Self, $crate::InvalidValue> {
            self.$name.insert(placeholder.into_checked()?, value);
            Ok(self)
        }
    };
}
pub(crate) use setters;

/// For `skip_serializing_if`: a default says nothing.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
