//! Cluster API's bootstrap types, v1alpha2 to v1beta2, in one form.
//!
//! They are plain serde types, and need no Kubernetes client. The form is v1beta2's: reading an
//! older object turns its mappings of options into lists and moves its timeouts. As in Go, empty
//! text is the same as none. An unknown key in a spec is an error, since a setting would be lost.
//!
//! A control plane's `kubeadmConfigSpec` is a [`KubeadmConfigSpec`].
//!
//! ```
//! use bootstrap_convert::kubeadm::api::{Arg, KubeadmConfigSpec};
//!
//! let v1beta1 = serde_json::json!({"joinConfiguration": {
//!     "nodeRegistration": {"kubeletExtraArgs": {"cloud-provider": "external"}},
//!     "discovery": {"timeout": "10m"},
//! }});
//! let spec: KubeadmConfigSpec = serde_json::from_value(v1beta1)?;
//! let join = spec.join_configuration.unwrap();
//! assert_eq!(*join.node_registration.kubelet_extra_args, [Arg::new("cloud-provider", "external")]);
//! assert_eq!(join.timeouts.tls_bootstrap_seconds, Some(600));
//! # Ok::<(), serde_json::Error>(())
//! ```

mod cluster;
mod discovery;
mod environment;
mod node;
mod object;
mod record;
mod rules;
mod spec;
mod status;
mod values;

pub use self::cluster::*;
pub use self::discovery::*;
pub use self::environment::*;
pub use self::node::*;
pub use self::object::*;
pub use self::spec::*;
pub use self::status::*;
pub use self::values::*;
