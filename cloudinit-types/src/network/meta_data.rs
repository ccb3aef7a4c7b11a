//! NoCloud's `meta-data`.

use bootstrap_document::yaml::{Dialect, WriteError, Writer};
use bootstrap_document::{Document, Findings, Outcome, Path};

use crate::Value;
use crate::form::{Digits, reading};

record! {
    /// What a NoCloud seed says about the instance. Templates see any other key under `ds.meta_data`.
    pub struct MetaData: open {
        /// The name of this instance. cloud-init takes a boot with a new one for a first boot.
        instance_id: Option<String> as Option<Digits> = "instance-id",
        /// The host name, unless user-data sets one.
        local_hostname: Option<String> = "local-hostname" [null_fails],
        /// Keys that may log in as the default user: text, a list, or a mapping by name.
        public_keys: Option<Value> = "public-keys" [secret],
        /// The network in the format of Debian's `/etc/network/interfaces`.
        network_interfaces: Option<String> = "network-interfaces"
            [deprecated("put the network in the seed's `network-config`")],
    }
}

impl MetaData {
    /// Reads a seed's `meta-data`, which may be empty.
    pub fn from_yaml(text: &str) -> Outcome<Self> {
        let (document, mut findings) = (Document::yaml(text, Dialect::CloudInit)?, Findings::new());
        let read =
            reading::read(&document, &Path::root(), |_| Findings::new(), |it| it, &mut findings);
        document.locate(findings).conclude_some(read)
    }

    /// The text of a seed's `meta-data`. Fails only if a key in `extra` is itself a list or mapping.
    pub fn to_yaml(&self) -> Result<String, WriteError> {
        Writer::new().to_string(self)
    }
}
