//! Encrypted volumes, and the ways to unlock them.

use crate::{AbsolutePath, HttpUrl, LuksLabel, LuksName, Resource, Secret};

record! {
    /// A LUKS2 volume, which the machine opens at every boot. Since spec 3.2.
    pub struct Luks {
        /// The open volume appears under `/dev/mapper` by this name.
        #[serde(default)]
        pub name: LuksName,
        /// The block device to encrypt.
        pub device: AbsolutePath;
        /// The key. By default a random one is made. Unless Clevis unlocks the volume, the key is
        /// kept under `/etc/luks`.
        pub key_file: Resource,
        /// The label in the volume's header. By default there is none.
        pub label: Option<LuksLabel>,
        /// The UUID in the volume's header. By default it is random.
        pub uuid: Option<String>,
        /// Further arguments for `cryptsetup luksFormat`.
        pub options: Vec<String>,
        /// Whether the device is formatted whatever it holds. By default it is not, and contents
        /// that cannot be reused fail the boot.
        pub wipe_volume: Option<bool>,
        /// Unlocks the volume through a TPM or over the network.
        pub clevis: Clevis,
        /// Whether freed blocks are reported to the device, which shows where data is. By default
        /// they are not. Since spec 3.4.
        pub discard: Option<bool>,
        /// Further arguments for `cryptsetup luksOpen`, each once. The header remembers those that
        /// it can. Since spec 3.4.
        pub open_options: Vec<String>,
        /// Takes the key from an IBM Crypto Express card, instead of Clevis or a key file. Since spec 3.5.
        pub cex: Cex,
    }
}

record! {
    /// How Clevis unlocks a volume. Since spec 3.2.
    pub struct Clevis {
        /// Whether the machine's TPM holds a share of the key. By default it does not.
        pub tpm2: Option<bool>,
        /// Servers that each hold a share of the key, each URL once.
        pub tang: Vec<Tang>,
        /// How many shares unlock the volume. The default is 1.
        pub threshold: Option<i64>,
        /// A binding in Clevis's own terms, instead of the other fields.
        pub custom: ClevisCustom,
    }
}

record! {
    /// A Clevis binding that Ignition passes on unread. Since spec 3.2.
    pub struct ClevisCustom {
        /// The pin: `tpm2`, `tang` or `sss`, or from spec 3.6 any that the image has.
        pub pin: Option<String>,
        /// The pin's settings, as JSON. A pin needs them.
        pub config: Option<Secret>,
        /// Whether unlocking waits for the network. By default it does not.
        pub needs_network: Option<bool>,
    }
}

record! {
    /// A Tang server. Since spec 3.2.
    pub struct Tang {
        /// Where the server answers.
        pub url: HttpUrl,
        /// The thumbprint of the signing key that the server must have.
        pub thumbprint: String;
        /// The server's advertisement as JSON, so that binding needs no network. By default it is
        /// downloaded. Since spec 3.4.
        pub advertisement: Option<String>,
    }
}

record! {
    /// Keys held by an IBM Crypto Express card. Since spec 3.5.
    pub struct Cex {
        /// Whether the card is used. By default it is not.
        pub enabled: Option<bool>,
    }
}
