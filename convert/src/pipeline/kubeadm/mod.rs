//! Cluster API's kubeadm bootstrap provider, without the calls to an API server.
//!
//! [`api`] has the objects. A controller gathers the cluster's [`Facts`] and calls [`bootstrap`],
//! which gives the Secret to create and the status to report. To add to the machine first, call
//! [`to_machine`](api::KubeadmConfigSpec::to_machine). To start from manifests as users keep them,
//! use [`Input`](crate::Input) with these [`Options`].
//!
//! The target's [`Provider`] says how the data reaches the machine, and so whether it has to fit the platform.

mod bootstrap;

pub use self::bootstrap::{Bootstrap, BootstrapSecret, bootstrap};
pub use crate::cluster_api::{
    CaCertHash, Endpoint, Facts, KubernetesVersion, Options, Role, Secrets, Token, api,
};
#[doc(no_inline)]
pub use crate::target::Provider;
