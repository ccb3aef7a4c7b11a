//! The SSH server's own keys.

use crate::form::Worded;

record! {
    /// Host keys to use, in place of generated ones.
    pub struct HostKeys {
        /// The private Ed25519 key.
        ed25519_private: Option<String> [secret],
        /// The public Ed25519 key.
        ed25519_public: Option<String> [secret],
        /// A certificate for the Ed25519 key.
        ed25519_certificate: Option<String> [secret],
        /// The private ECDSA key.
        ecdsa_private: Option<String> [secret],
        /// The public ECDSA key.
        ecdsa_public: Option<String> [secret],
        /// A certificate for the ECDSA key.
        ecdsa_certificate: Option<String> [secret],
        /// The private RSA key.
        rsa_private: Option<String> [secret],
        /// The public RSA key.
        rsa_public: Option<String> [secret],
        /// A certificate for the RSA key.
        rsa_certificate: Option<String> [secret],
    }
}

choice! {
    /// A kind of host key.
    pub enum HostKeyKind {
        /// Ed25519.
        Ed25519 = "ed25519",
        /// ECDSA.
        Ecdsa = "ecdsa",
        /// RSA.
        Rsa = "rsa",
    }
}

record! {
    /// Whether public host keys are handed to the platform.
    pub struct PublishHostKeys {
        /// Whether they are, where the platform takes them. The default is true.
        enabled: Option<bool> as Option<Worded>,
        /// Kinds of key to leave out.
        blacklist: Vec<String>,
    }
}

record! {
    /// What the console shows of the host keys.
    pub struct SshConsole(
        /// Whether it shows the public keys and their fingerprints.
        emit_keys_to_console: bool as Worded,
    ) {}
}
