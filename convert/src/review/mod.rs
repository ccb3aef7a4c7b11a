//! Showing what inputs will do and how they differ, without their secrets.

#[cfg(feature = "diff")]
mod diff;
mod inspect;
mod outline;

#[cfg(feature = "diff")]
pub use self::diff::{Change, ChangeKind, Diff, diff};
pub use self::inspect::{Envelope, Inspection, Packing, Size, inspect};
