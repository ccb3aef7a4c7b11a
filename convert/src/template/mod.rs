//! What happens to an input before it is read: templates and their variables, patches, clusterctl's
//! substitution, and leaving values out. Nothing here knows what a format means.

mod format;
#[cfg(feature = "templates")]
pub(crate) mod model_file;
pub(crate) mod patch;
pub(crate) mod restrictions;
pub(crate) mod skip;
pub(crate) mod source;
#[cfg(feature = "kubernetes")]
pub(crate) mod substitution;
pub(crate) mod variables;

pub use self::format::Format;
pub use self::source::Source;
pub use self::variables::{Values, Variable, VariableType};
