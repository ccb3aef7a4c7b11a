//! The usual ways in which a type merges. Lists and mappings are in [`list`](super::list).

use super::{LayerPart, Merger};

/// How the values that several layers give for one thing become one.
///
/// The defaults suit a single value that is always given, such as a name: layers must agree on it.
pub(crate) trait Merge: Clone + PartialEq {
    /// Whether the value says anything.
    fn is_set(&self) -> bool {
        true
    }

    /// Merges the parts that no later layer removes or replaces. Gives nothing if a required value is missing.
    fn combine(parts: &[LayerPart<'_, Self>], merger: &mut Merger) -> Option<Self> {
        merger.agreed(parts, |part, _| part.is_written() != Some(false)).cloned()
    }
}

/// A single value whose default says nothing, unless a file spells the default out.
pub(crate) trait Choice: Clone + Default + PartialEq {}

impl Choice for bool {}
impl<T: Clone + PartialEq> Choice for Option<T> {}

impl<T: Choice> Merge for T {
    fn is_set(&self) -> bool {
        *self != Self::default()
    }

    fn combine(parts: &[LayerPart<'_, Self>], merger: &mut Merger) -> Option<Self> {
        let agreed =
            merger.agreed(parts, |part, it| it.is_set() || part.is_written() == Some(true));
        Some(agreed.cloned().unwrap_or_default())
    }
}

/// Implements [`Merge`] for records, field by field. A field that is missing here does not compile.
///
/// `by` names the field that is the record's key in a list, and `as` gives a spelling in files that
/// is not simply camelCase. `=>` names a function that gets the merged record as a last step.
macro_rules! merge_by_field {
    ($($type:ident $(by $key:ident)? { $($field:ident $(as $name:literal)?),* $(,)? } $(=> $finish:path;)?)*) => {$(
        impl $crate::layer::Merge for $type {
            fn is_set(&self) -> bool {
                let Self { $($field),* } = self;
                $($crate::layer::Merge::is_set($field))||*
            }

            fn combine(parts: &[$crate::layer::LayerPart<'_, Self>], merger: &mut $crate::layer::Merger) -> Option<Self> {
                $(let $field = merger.field([$($name,)? stringify!($field)][0], parts, |it| &it.$field, &$crate::layer::Strategy::OF_TYPE);)*
                #[allow(unused_mut)]
                let mut merged = Self { $($field: $field?),* };
                $($finish(&mut merged, parts, merger);)?
                Some(merged)
            }
        }

        $(impl $crate::layer::Entry for $type {
            fn key(&self, _: usize) -> std::borrow::Cow<'_, str> {
                self.$key.as_str().into()
            }
        })?
    )*};
}
pub(crate) use merge_by_field;
