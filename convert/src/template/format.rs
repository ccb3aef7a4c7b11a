//! The kinds of input.

/// A kind of input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// A model file, marked `firstboot:`.
    Model,
    /// Kubernetes manifests, marked `apiVersion:`.
    Kubernetes,
    /// User-data for cloud-init: `#cloud-config` and its relatives, a script, MIME or gzip.
    CloudInit,
    /// An Ignition config, marked `ignition.version`.
    Ignition,
    /// A Butane config, marked `variant:`.
    Butane,
    /// cloud-init's network-config, marked by `network:` as its only key, or by its own keys.
    NetworkConfig,
    /// Of cloud-init's user-data only one cloud-config, which may be a Jinja template. A caller can ask
    /// for this; what is detected or has been read is [`CloudInit`](Self::CloudInit).
    CloudConfig,
}
