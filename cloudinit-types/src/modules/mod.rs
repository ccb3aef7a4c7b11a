//! The values of cloud-config's keys, by subject.

mod ansible;
mod apt;
mod chef;
mod commands;
mod containers;
mod engine;
mod files;
mod network;
mod packages;
mod passwords;
mod puppet;
mod reporting;
mod ssh;
mod storage;
mod subscriptions;
mod system;
mod time;
mod users;

pub use self::ansible::*;
pub use self::apt::*;
pub use self::chef::*;
pub use self::commands::*;
pub use self::containers::*;
pub use self::engine::*;
pub use self::files::*;
pub use self::network::*;
pub use self::packages::*;
pub use self::passwords::*;
pub use self::puppet::*;
pub use self::reporting::*;
pub use self::ssh::*;
pub use self::storage::*;
pub use self::subscriptions::*;
pub use self::system::*;
pub use self::time::*;
pub use self::users::*;
