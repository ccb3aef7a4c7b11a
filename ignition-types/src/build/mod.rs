//! Constructors from text, and chained setters, for the records that most configs have.

/// Declares setters that have the names of their fields.
///
/// | Kind | Takes | For a field of type |
/// | --- | --- | --- |
/// | `set` | A value | `Option` |
/// | `check` | A value or text for one, or an `Option` of that | `Option` |
/// | `extend` | A text, or any number of them | `Vec` |
macro_rules! setters {
    ($($kind:ident $name:ident($type:ty);)*) => { $(setters!(@$kind $name $type);)* };
    (@set $name:ident $type:ty) => {
        #[doc = concat!("Sets [`", stringify!($name), "`](field@Self::", stringify!($name), ").")]
        #[must_use]
        pub fn $name(mut self, value: $type) -> Self {
            self.$name = Some(value.into());
            self
        }
    };
    (@check $name:ident $type:ty) => {
        #[doc = concat!("Sets [`", stringify!($name), "`](field@Self::", stringify!($name), "). `None` changes nothing.")]
        pub fn $name<Shape>(
            mut self,
            value: impl $crate::IntoOptional<$type, Shape>,
        ) -> Result<Self, $crate::InvalidValue> {
            self.$name = value.into_optional()?.or(self.$name);
            Ok(self)
        }
    };
    (@extend $name:ident $type:ty) => {
        #[doc = concat!("Adds a value, or all of a list or `Option`, to [`", stringify!($name), "`](field@Self::", stringify!($name), "), each once.")]
        pub fn $name<Shape>(
            mut self,
            values: impl $crate::IntoList<$type, Shape>,
        ) -> Result<Self, $crate::InvalidValue> {
            self.$name.extend(values.into_list()?);
            let mut seen = std::collections::HashSet::new();
            self.$name.retain(|value| seen.insert(value.clone()));
            Ok(self)
        }
    };
}

mod accounts;
mod config;
mod nodes;
mod resource;
mod units;
