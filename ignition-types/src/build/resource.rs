//! Resources.

use crate::{
    Compression, Hash, HeaderName, HeaderValue, HttpHeader, IntoChecked, IntoOptional,
    InvalidValue, Resource, Source,
};

impl Resource {
    /// Holds text or bytes without compressing them. [`Self::from_bytes`] finds the shortest form.
    pub fn inline(bytes: impl AsRef<[u8]>) -> Self {
        Source::from_bytes(bytes.as_ref()).into()
    }

    /// What Ignition fetches from `url`.
    ///
    /// ```
    /// use ignition_types::{Compression, Resource};
    ///
    /// let tool = Resource::remote("https://example.com/tool.gz")?
    ///     .compression(Compression::Gzip)
    ///     .http_header("Authorization", "Bearer s3cret")?
    ///     .hash(format!("sha256-{}", "0".repeat(64)))?;
    /// assert_eq!(tool.http_headers.len(), 1);
    /// # Ok::<(), ignition_types::InvalidValue>(())
    /// ```
    pub fn remote(url: impl IntoChecked<Source>) -> Result<Self, InvalidValue> {
        url.into_checked().map(Self::from)
    }

    /// Sets the hash of [`verification`](field@Self::verification). `None` changes nothing.
    pub fn hash<Shape>(
        mut self,
        hash: impl IntoOptional<Hash, Shape>,
    ) -> Result<Self, InvalidValue> {
        self.verification.hash = hash.into_optional()?.or(self.verification.hash);
        Ok(self)
    }

    /// Adds to [`http_headers`](field@Self::http_headers), in place of any header of this name.
    pub fn http_header(
        mut self,
        name: impl IntoChecked<HeaderName>,
        value: impl IntoChecked<HeaderValue>,
    ) -> Result<Self, InvalidValue> {
        let header = HttpHeader { name: name.into_checked()?, value: Some(value.into_checked()?) };
        self.http_headers.retain(|earlier| !earlier.name.eq_ignore_ascii_case(&header.name));
        self.http_headers.push(header);
        Ok(self)
    }

    setters! {
        set compression(Compression);
    }
}
