//! Digests of a resource's bytes.

use bootstrap_document::checked_string;
use sha2::{Digest, Sha256, Sha512};

use crate::InvalidValue;

names! {
    /// A hash function that Ignition verifies with.
    pub enum HashFunction {
        /// SHA-256. Since spec 3.1.
        Sha256 = "sha256",
        /// SHA-512.
        Sha512 = "sha512",
    }
}

checked_string! {
    /// `sha512-` and 128 hexadecimal digits or, since spec 3.1, `sha256-` and 64.
    #[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
    #[cfg_attr(feature = "schemars", schemars(extend("pattern" = "^(sha256-.{64}|sha512-.{128})$")))]
    pub struct Hash: |text: &str| match text.split_once('-') {
        // Ignition only counts the digits here. Validation warns of any that are not hexadecimal.
        Some(("sha256", digits)) => InvalidValue::unless(digits.len() == 64, "expected 64 digits after `sha256-`"),
        Some(("sha512", digits)) => InvalidValue::unless(digits.len() == 128, "expected 128 digits after `sha512-`"),
        _ => Err(InvalidValue::new("expected `sha512-` or `sha256-`, and then the digest in hexadecimal")),
    };
}

impl Hash {
    /// The digest of `bytes`.
    pub fn of(function: HashFunction, bytes: &[u8]) -> Self {
        let digest = match function {
            HashFunction::Sha256 => Sha256::digest(bytes).to_vec(),
            HashFunction::Sha512 => Sha512::digest(bytes).to_vec(),
        };
        let digits = digest.iter().flat_map(|byte| [byte >> 4, byte & 15]);
        let mut text = format!("{function}-");
        text.extend(digits.filter_map(|digit| char::from_digit(digit.into(), 16)));
        Self(text)
    }

    /// The function that made the digest.
    pub fn function(&self) -> HashFunction {
        if self.starts_with("sha256") { HashFunction::Sha256 } else { HashFunction::Sha512 }
    }

    /// The digest, without the function's name.
    pub fn digits(&self) -> &str {
        self.split_once('-').map_or("", |(_, digits)| digits)
    }

    /// Whether this is the digest of `bytes`.
    pub fn matches(&self, bytes: &[u8]) -> bool {
        self.eq_ignore_ascii_case(&Self::of(self.function(), bytes))
    }
}
