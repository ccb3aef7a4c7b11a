//! The URLs that Ignition fetches.

use bootstrap_document::checked_string;

use super::data_url::{self, Data};
use super::url::Url;
use crate::InvalidValue;

names! {
    /// How a source is fetched.
    pub enum Scheme {
        /// The bytes are in the URL.
        Data = "data",
        /// Plain HTTP.
        Http = "http",
        /// HTTP over TLS.
        Https = "https",
        /// TFTP.
        Tftp = "tftp",
        /// An object in Amazon S3.
        S3 = "s3",
        /// An object in Google Cloud Storage. Since spec 3.2.
        Gs = "gs",
        /// An object in Amazon S3, by its resource name. Since spec 3.4.
        Arn = "arn",
    }
}

impl Scheme {
    /// Whether this is `http` or `https`.
    pub fn is_http(self) -> bool {
        matches!(self, Self::Http | Self::Https)
    }

    fn of(url: &str) -> Option<Self> {
        if url.starts_with("data:") {
            return Some(Self::Data);
        }
        let (name, _) = url.split_once(':')?;
        Self::NAMES.iter().find(|known| known.eq_ignore_ascii_case(name))?.parse().ok()
    }
}

checked_string! {
    /// A `data`, `http`, `https`, `tftp`, `s3`, `gs` (spec 3.2) or `arn` (spec 3.4) URL. The empty
    /// string stands for no bytes.
    #[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
    pub secret struct Source: check_source;
}

impl Source {
    /// The shorter of [`Self::percent_encoded`] and [`Self::base64`]. Nothing is compressed.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        if data_url::percent_length(bytes) > data_url::base64_length(bytes) {
            Self::base64(bytes)
        } else {
            Self::percent_encoded(bytes)
        }
    }

    /// A data URL that escapes only what Ignition needs escaped. Text stays legible, and a config
    /// of such URLs compresses far better than one of base64.
    pub fn percent_encoded(bytes: &[u8]) -> Self {
        Self(data_url::percent(bytes))
    }

    /// A data URL in base64.
    pub fn base64(bytes: &[u8]) -> Self {
        Self(data_url::base64(bytes))
    }

    /// How the source is fetched. The empty source has no scheme.
    pub fn scheme(&self) -> Option<Scheme> {
        Scheme::of(self)
    }

    /// The bytes that the URL itself holds, still compressed if they are, or `None` if it is remote.
    pub fn inline_bytes(&self) -> Option<Vec<u8>> {
        if self.is_empty() {
            return Some(Vec::new());
        }
        Data::find(self.strip_prefix("data:")?).ok()?.decode()
    }

    /// At least four of [`Self::inline_bytes`], or all if there are fewer.
    pub(crate) fn first_inline_bytes(&self) -> Option<Vec<u8>> {
        Data::find(self.strip_prefix("data:")?).ok()?.start().decode()
    }

    /// Whether Ignition has to fetch the bytes from elsewhere.
    pub(crate) fn is_remote(&self) -> bool {
        self.scheme().is_some_and(|scheme| scheme != Scheme::Data)
    }
}

checked_string! {
    /// An `http` or `https` URL.
    #[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
    pub secret struct HttpUrl: |text: &str| {
        let is_http = Scheme::of(text).is_some_and(Scheme::is_http);
        InvalidValue::unless(is_http, "expected a URL that starts with `https://` or `http://`")?;
        Url::parse(text).map(drop)
    };
}

impl HttpUrl {
    /// Whether the scheme is `https`.
    pub(crate) fn is_https(&self) -> bool {
        Scheme::of(self) == Some(Scheme::Https)
    }
}

fn check_source(text: &str) -> Result<(), InvalidValue> {
    if let Some(rest) = text.strip_prefix("data:") {
        return Data::find(rest)?.check();
    }
    match Scheme::of(text) {
        None => InvalidValue::unless(
            text.is_empty(),
            "expected a URL whose scheme is `data`, `http`, `https`, `tftp`, `s3`, `gs` or `arn`",
        ),
        Some(Scheme::Data) => Err(InvalidValue::new("expected `data:` in lower case")),
        Some(Scheme::S3) => check_object_version(&Url::parse(text)?),
        Some(Scheme::Arn) => {
            let url = Url::parse(text)?;
            InvalidValue::unless(
                names_s3_object(url.body),
                "expected the name of an S3 object, such as `arn:aws:s3:::BUCKET/KEY`",
            )?;
            check_object_version(&url)
        }
        Some(_) => Url::parse(text).map(drop),
    }
}

fn check_object_version(url: &Url<'_>) -> Result<(), InvalidValue> {
    let mut pairs = url.query.split('&').map(|pair| pair.split_once('=').unwrap_or((pair, "")));
    InvalidValue::unless(
        pairs.find(|(key, _)| *key == "versionId").is_none_or(|(_, value)| !value.is_empty()),
        "expected a value for `versionId`",
    )
}

fn names_s3_object(arn: &str) -> bool {
    let parts: Vec<_> = arn.splitn(5, ':').collect();
    let [_partition, "s3", _region, _account, resource] = parts[..] else { return false };
    let slashes = if resource.starts_with("accesspoint/") { 2 } else { 1 };
    !arn.starts_with('/') && arn.matches('/').count() >= slashes
}
