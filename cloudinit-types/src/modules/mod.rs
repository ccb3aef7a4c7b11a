//! The values of cloud-config's keys, by subject.

mod commands;
mod files;
mod time;
mod users;

pub use self::commands::*;
pub use self::files::*;
pub use self::time::*;
pub use self::users::*;
