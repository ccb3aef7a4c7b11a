//! Bytes into a resource, and out again.

use bootstrap_document::gzip;

use crate::{Compression, Hash, HashFunction, InvalidValue, Resource, Source};

/// What marking a resource as compressed adds to the JSON.
const GZIP_FIELD: &str = r#","compression":"gzip""#;
/// gzip's header and trailer in base64, and the field: less than this cannot shrink.
const GZIP_OVERHEAD: usize = "data:;base64,".len() + 24 + GZIP_FIELD.len();

impl Resource {
    /// Holds `bytes` in whichever form makes the shortest JSON: percent-encoded, base64, or gzip in
    /// base64. To rule gzip out, start from [`Source::from_bytes`].
    ///
    /// Ignition's merge at boot fills an unset `compression` from the parent.
    /// [`File::contents`](crate::File::contents()) sets it, so that this cannot happen.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        let plain = Source::from_bytes(bytes);
        if plain.len() > GZIP_OVERHEAD {
            let packed = Self::gzipped(bytes);
            if packed.source.as_ref().is_some_and(|url| url.len() + GZIP_FIELD.len() < plain.len())
            {
                return packed;
            }
        }
        plain.into()
    }

    /// Holds `bytes` as gzip in base64, whether or not that is shorter.
    pub fn gzipped(bytes: &[u8]) -> Self {
        let source = Source::base64(&gzip::compress(bytes));
        Self { compression: Some(Compression::Gzip), ..source.into() }
    }

    /// Makes Ignition check that the resource, once unpacked, is `bytes`.
    #[must_use]
    pub fn verified(mut self, function: HashFunction, bytes: &[u8]) -> Self {
        self.verification.hash = Some(Hash::of(function, bytes));
        self
    }

    /// The bytes that the resource holds, unpacked and verified, or `None` if its source is absent
    /// or remote. Fails if they are damaged, differ from the hash, or number more than `limit`.
    pub fn inline_bytes(&self, limit: usize) -> Result<Option<Vec<u8>>, InvalidValue> {
        let fetched = self.source.as_ref().and_then(Source::inline_bytes);
        fetched.map(|fetched| self.unpack(fetched, limit)).transpose()
    }

    /// Does with bytes fetched from the source what Ignition would: unpacks and verifies them.
    /// Fails if they are damaged, differ from the hash, or unpack to more than `limit`.
    pub fn unpack(&self, fetched: Vec<u8>, limit: usize) -> Result<Vec<u8>, InvalidValue> {
        let bytes = match self.compression {
            Some(Compression::Gzip) => gzip::decompress(&fetched, limit)?,
            _ if fetched.len() > limit => {
                return Err(InvalidValue::new(format!("this holds more than {limit} bytes")));
            }
            _ => fetched,
        };
        let verified = self.verification.hash.as_ref().is_none_or(|hash| hash.matches(&bytes));
        InvalidValue::unless(verified, "the contents do not match `verification.hash`")?;
        Ok(bytes)
    }
}
