//! The records of a config: one tree for every spec.

mod config;
mod disk;
mod luks;
mod node;
mod passwd;
mod resource;
mod storage;
mod systemd;

pub use config::{Children, Config, Ignition, KernelArguments, Proxy, Security, Timeouts, Tls};
pub use disk::{Disk, Partition};
pub use luks::{Cex, Clevis, ClevisCustom, Luks, Tang};
pub use node::{Directory, File, Link, Owner};
pub use passwd::{Group, Passwd, User};
pub use resource::{Compression, HttpHeader, Resource, Verification};
pub use storage::{Filesystem, Format, Raid, Storage};
pub use systemd::{Dropin, Systemd, Unit};
