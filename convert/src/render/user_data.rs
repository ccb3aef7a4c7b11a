//! The finished bytes.

use std::fmt;

use bootstrap_document::InvalidValue;
use bootstrap_model::{IntoChecked, Url};
use ignition_types::{Config, HashFunction, Resource, Source, Version};

use super::delivery::Beside;
use crate::Engine;

/// What to hand to the platform when creating the instance.
#[derive(Clone, PartialEq, Eq)]
pub struct UserData {
    pub(super) engine: Engine,
    pub(super) bytes: Vec<u8>,
    pub(super) beside: Beside,
}

impl UserData {
    pub(super) fn new(engine: Engine, bytes: impl Into<Vec<u8>>) -> Self {
        Self { engine, bytes: bytes.into(), beside: Beside::default() }
    }

    pub(crate) fn with(self, beside: Beside) -> Self {
        Self { beside, ..self }
    }

    /// The engine that reads it.
    pub fn engine(&self) -> Engine {
        self.engine
    }

    /// The bytes, before any base64 that the platform's API asks for.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Like [`Self::as_bytes`], by value.
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    /// The second document, if the target's [delivery](crate::Delivery) has one and the machine needs it.
    pub fn network_config(&self) -> Option<&str> {
        self.beside.network_config.as_deref()
    }

    /// Small user-data that makes the machine fetch this one from `url`, where the caller is to put it.
    /// Ignition checks what it fetches against a hash; cloud-init has no such check.
    ///
    /// ```
    /// use bootstrap_convert::model::{File, Machine};
    /// use bootstrap_convert::{Os, Platform, Target, render};
    ///
    /// let machine = Machine::new().file(File::new("/etc/large", "x".repeat(100_000))?);
    /// let target = Target::for_os(Os::UBUNTU).platform(Platform::AWS).kept_elsewhere();
    /// let stored = render(&machine, &target)?.value;
    /// let pointer = stored.pointer("https://example.net/node")?;
    /// assert_eq!(pointer.as_bytes(), b"#include\nhttps://example.net/node\n");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the engine cannot fetch from `url`.
    pub fn pointer(&self, url: impl IntoChecked<Url>) -> Result<Self, InvalidValue> {
        let url = url.into_checked()?;
        let text = match self.engine {
            Engine::CloudInit => {
                InvalidValue::unless(
                    url.is_http(),
                    "cloud-init fetches only `https` and `http` URLs",
                )?;
                ["#include\n", &url, "\n"].concat()
            }
            Engine::Ignition => {
                let mut config = Config::new(Version::V3_0);
                config.ignition.config.replace = Resource::from(Source::new(url.as_str())?)
                    .verified(HashFunction::Sha512, &self.bytes);
                super::ignition::logins::move_to_headers(&mut config);
                config.ignition.version = config.lowest_version();
                config.to_json()
            }
        };
        Ok(Self::new(self.engine, text).with(self.beside.clone()))
    }
}

impl AsRef<[u8]> for UserData {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl From<UserData> for Vec<u8> {
    fn from(user_data: UserData) -> Self {
        user_data.bytes
    }
}

/// Only the size, since user-data holds secrets.
impl fmt::Debug for UserData {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "UserData({} bytes for {})", self.bytes.len(), self.engine)
    }
}
