//! Bytes that a config holds or points at.

use crate::{Hash, HeaderName, HeaderValue, Source};

record! {
    /// Bytes that Ignition fetches: a file's contents, a key, a certificate or another config.
    pub struct Resource {
        /// Where the bytes are. A failed fetch fails the boot.
        pub source: Option<Source>,
        /// How the fetched bytes are unpacked; by default they are not. For configs and
        /// certificate authorities, since spec 3.1.
        pub compression: Option<Compression>,
        /// Headers for an `http` or `https` source, with unique names. They are not sent on after a
        /// redirect. Since spec 3.1.
        pub http_headers: Vec<HttpHeader>,
        /// What the bytes must be. By default anything is taken.
        pub verification: Verification,
    }
}

impl From<Source> for Resource {
    fn from(source: Source) -> Self {
        Self { source: Some(source), ..Self::default() }
    }
}

names! {
    /// How fetched bytes are unpacked.
    pub enum Compression {
        /// They are used as they come. Unlike an absent value, this overrides a parent's in a merge.
        Uncompressed = "",
        /// They are gzip data.
        Gzip = "gzip",
    }
}

record! {
    /// A header of an HTTP request. Since spec 3.1.
    pub struct HttpHeader {
        /// The header's name.
        pub name: HeaderName;
        /// Its value. Left out, it takes the parent's header of this name away in a merge.
        pub value: Option<HeaderValue>,
    }
}

record! {
    /// What fetched bytes must be.
    pub struct Verification {
        /// The digest of the bytes once they are unpacked. Any other fails the boot.
        pub hash: Option<Hash>,
    }
}
