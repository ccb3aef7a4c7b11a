//! What a small feature implements, and the one list through which every field of a machine is reached.

use bootstrap_document::Findings;

/// The type of a field of [`Machine`](crate::Machine) whose rules need no other field.
///
/// How layers merge the field is up to the type's [`Merge`](crate::layer::Merge).
pub(crate) trait Feature {
    /// Reports what is wrong across the field's values. A path starts with the field's name in a model file.
    fn check(&self, _findings: &mut Findings) {}

    /// Rewrites the value so that all spellings of one machine become equal.
    fn canonicalize(&mut self) {}

    /// Draws a value in place of this one, which is the default. Without bytes to draw, the default stays.
    #[cfg(feature = "arbitrary")]
    fn generate(&mut self, draw: &mut crate::Draw<'_, '_>);

    /// Whether one of the engines refuses the feature. The generator draws such features last, and
    /// each should seldom draw a value, so that most generated machines render for both engines.
    #[cfg(feature = "arbitrary")]
    fn is_for_one_engine(&self) -> bool {
        false
    }
}

/// A switch has no rules, and one spelling.
impl Feature for Option<bool> {
    #[cfg(feature = "arbitrary")]
    fn generate(&mut self, draw: &mut crate::Draw<'_, '_>) {
        *self = draw.maybe_flag(6);
    }
}

/// Declares all that must reach every field of `Machine`: `Parts`, merging, and the list of features.
/// `Machine` is taken apart without `..`, so a field that the list lacks does not compile.
///
/// `name: Type` is a [`Feature`]. `name: Vec<Type> => concept` is a list of the concept in that folder.
macro_rules! fields {
    ($($field:ident: $type:ty $(=> $concept:ident)?,)*) => {
        /// Every field of a [`Machine`]. Unlike a `Machine`, another crate can take this apart without
        /// `..`, and then fails to compile when a field is added.
        #[doc(hidden)]
        #[derive(Clone, Copy, Debug)]
        pub struct Parts<'a> {
            $(pub $field: &'a $type,)*
        }

        $crate::layer::merge_by_field!(Machine { $($field),* });

        impl Machine {
            #[doc(hidden)]
            pub fn parts(&self) -> Parts<'_> {
                let Self { $($field),* } = self;
                Parts { $($field),* }
            }

            pub(crate) fn features(&self) -> impl Iterator<Item = &dyn $crate::feature::Feature> {
                [$(fields!(@feature &self.$field, &dyn $crate::feature::Feature $(, $concept)?)),*]
                    .into_iter()
                    .flatten()
            }

            pub(crate) fn features_mut(&mut self) -> impl Iterator<Item = &mut dyn $crate::feature::Feature> {
                [$(fields!(@feature &mut self.$field, &mut dyn $crate::feature::Feature $(, $concept)?)),*]
                    .into_iter()
                    .flatten()
            }

            /// Takes out the entry of a concept's list, or the whole feature, that `path` leads into.
            /// Tells whether the path leads into either.
            #[cfg(feature = "arbitrary")]
            pub(crate) fn leave_out(&mut self, path: &[bootstrap_document::Segment]) -> bool {
                use bootstrap_document::{Segment, camel_case};

                let [Segment::Key(name), inside @ ..] = path else { return false };
                $(if **name == *camel_case(stringify!($field)) {
                    return fields!(@leave_out self.$field, inside $(, $concept)?);
                })*
                false
            }
        }
    };
    (@feature $value:expr, $as:ty) => { Some($value as $as) };
    (@feature $value:expr, $as:ty, $concept:ident) => { None };
    (@leave_out $value:expr, $inside:ident) => { !$crate::setter::is_default(&std::mem::take(&mut $value)) };
    (@leave_out $list:expr, $inside:ident, $concept:ident) => {{
        let [Segment::Index(index), ..] = $inside else { return false };
        $list.remove(*index);
        true
    }};
}
pub(crate) use fields;
