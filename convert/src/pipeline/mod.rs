//! The only place that joins the stages: inputs to layers, layers to a machine, and that to user-data.

mod canonical;
mod conflicts;
mod fingerprint;
mod format;
mod input;
pub mod kops;
#[cfg(feature = "kubernetes")]
pub mod kubeadm;
mod layers;
mod machine;
#[cfg(feature = "kubernetes")]
mod manifests;
mod methods;
mod model;
mod options;
mod order;
mod owned;
#[cfg(feature = "diff")]
mod pair;
mod receipt;
mod render;
#[cfg(feature = "templates")]
mod template_target;
mod tree;
mod validate;
mod variables;

pub use self::canonical::canonical_for;
pub(crate) use self::canonical::carried;
pub use self::fingerprint::{Fingerprint, fingerprint};
pub use self::input::Input;
#[cfg(feature = "diff")]
pub(crate) use self::methods::MethodEffects;
#[cfg(feature = "schemars")]
pub use self::model::model_schema;
pub use self::options::ReadOptions;
#[cfg(feature = "diff")]
pub(crate) use self::pair::read_pair;
pub(crate) use self::receipt::Verdict;
pub use self::render::render;
pub use self::validate::validate;
pub use self::variables::variables;
use crate::Format;
