//! Content that the machine downloads.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::setter::{is_default, setters};
use crate::{Hash, HeaderName, HeaderValue, IntoChecked, InvalidValue, Url};

/// Where a file's content is fetched from, at the first boot.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Remote {
    /// The address.
    pub url: Url,
    /// The hash of the content, after any decompression. Other content is not written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hash: Option<Hash>,
    /// Whether what is fetched is gzip data, which the file gets decompressed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub gzip: bool,
    /// HTTP headers to send.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub headers: BTreeMap<HeaderName, HeaderValue>,
}

impl Remote {
    /// Whatever `url` holds.
    pub fn new(url: impl IntoChecked<Url>) -> Result<Self, InvalidValue> {
        Ok(Self { url: url.into_checked()?, hash: None, gzip: false, headers: BTreeMap::new() })
    }

    setters! {
        check hash(Hash);
        set gzip(bool);
    }

    /// Checks a header and adds it to [`headers`](Self::headers).
    pub fn header(
        mut self,
        name: impl IntoChecked<HeaderName>,
        value: impl IntoChecked<HeaderValue>,
    ) -> Result<Self, InvalidValue> {
        self.headers.insert(name.into_checked()?, value.into_checked()?);
        Ok(self)
    }
}
