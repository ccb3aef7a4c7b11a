//! What the caller chooses, as opposed to the author of an input.

/// The choice of the caller that a finding's [help](crate::Details::help) ends with.
///
/// A program can add its own word for it, such as a flag or a field of its custom resource. It also
/// tells a fault that the program or its operator can mend from one that only the author can.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Setting {
    /// The target's engine.
    Engine,
    /// The target's system.
    Os,
    /// The target's platform.
    Platform,
    /// The target's system and platform together.
    Target,
    /// The Ignition spec to write.
    Spec,
    /// When the output is compressed.
    Pack,
    /// How the output gets to the machine.
    Delivery,
    /// The infrastructure provider that takes the output.
    Provider,
    /// The paths to leave out of the input.
    Skip,
    /// The patches of an input.
    Patch,
    /// The values of variables.
    Values,
    /// The local files that a Butane config may name.
    Files,
    /// Which of Cluster API's objects to read.
    Object,
    /// What a Kubernetes node is to become.
    Role,
    /// A node's version of Kubernetes.
    KubernetesVersion,
    /// The address of a cluster's API servers.
    Endpoint,
    /// The token that a node joins with.
    Token,
    /// The hashes of the CAs that a joining node trusts.
    CaCertHashes,
}
