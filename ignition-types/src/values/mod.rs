//! Values that check themselves. Each takes exactly what Ignition takes in the latest spec.

mod data_url;
mod hash;
mod mode;
mod names;
mod path;
mod secret;
mod source;
mod url;
mod version;

pub use hash::{Hash, HashFunction};
pub use mode::Mode;
pub use names::{
    DropinName, Guid, HeaderName, HeaderValue, LuksLabel, LuksName, PartitionLabel, RaidLevel,
    UnitName,
};
pub use path::{AbsolutePath, MountPath};
pub use secret::Secret;
pub use source::{HttpUrl, Scheme, Source};
pub use version::Version;
