//! A cloud-config that is made only when a key is set.

use std::ops::{Deref, DerefMut};
use std::sync::LazyLock;

use cloudinit_types::CloudConfig;

/// Making and dropping a `CloudConfig` is a twentieth of a small render for Ignition, which needs none.
#[derive(Default)]
pub(crate) struct LazyConfig(Option<Box<CloudConfig>>);

impl LazyConfig {
    pub(crate) fn take(&mut self) -> CloudConfig {
        *self.0.take().unwrap_or_default()
    }
}

impl Deref for LazyConfig {
    type Target = CloudConfig;

    fn deref(&self) -> &CloudConfig {
        static EMPTY: LazyLock<CloudConfig> = LazyLock::new(CloudConfig::default);
        self.0.as_deref().unwrap_or_else(|| &EMPTY)
    }
}

impl DerefMut for LazyConfig {
    fn deref_mut(&mut self) -> &mut CloudConfig {
        self.0.get_or_insert_default()
    }
}
