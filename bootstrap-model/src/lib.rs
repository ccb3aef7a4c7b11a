#![doc = include_str!("../README.md")]

mod account;
mod canonical;
mod command;
mod content;
mod disk;
mod file;
#[cfg(feature = "arbitrary")]
mod generate;
mod layer;
#[cfg(feature = "yaml")]
mod layer_file;
mod machine;
mod metadata;
mod method;
#[cfg(feature = "yaml")]
mod model_file;
mod native;
mod ntp;
mod remote;
mod rules;
#[cfg(all(feature = "schemars", feature = "yaml"))]
mod schema;
mod section;
mod setter;
mod software;
mod unit;
mod value;
#[doc(hidden)]
pub mod zone;

pub use account::{DefaultUser, Group, User};
pub use bootstrap_document::InvalidValue;
pub use command::{Command, OnFailure, Run};
pub use content::{Content, Encoding};
pub use disk::{Disk, Filesystem, Format, Mount, Partition, Size, Swap, Table};
pub use file::{Directory, File, Link};
pub use layer::{Layer, Merged, Position, Selector};
pub use machine::{Machine, Parts};
pub use metadata::{Metadata, Piece, References};
pub use method::Method;
pub use native::{Native, Part, SpecVersion};
pub use ntp::Ntp;
pub use remote::Remote;
#[cfg(all(feature = "schemars", feature = "yaml"))]
pub use schema::json_schema;
pub use section::{Data, Section};
pub use setter::IntoChecked;
pub use software::{KernelArguments, Package, Packages};
pub use unit::{Dropin, Unit};
pub use value::*;
