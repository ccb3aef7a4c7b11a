//! The image's own account for logging in.

use bootstrap_document::{Findings, path};
use serde::{Deserialize, Serialize};

use super::ssh_key::canonicalize_keys;
use crate::feature::Feature;
use crate::layer::merge_by_field;
use crate::rules::contradiction;
use crate::setter::setters;
use crate::{AccountName, Machine, SshKey};

/// The account that the image provides for logging in, such as `ubuntu` or `core`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct DefaultUser {
    /// The name by which the machine knows it. cloud-init gives it this name in place of the image's, and sudo
    /// without a password. Ignition cannot rename it, and takes only `core`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<AccountName>,
    /// With `false`, cloud-init does not create it, and the platform's SSH keys lead nowhere.
    /// Under Ignition it is part of the image and stays, unless an entry of `users` names it as absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub keep: Option<bool>,
    /// Public keys that may log in as this user, beside those of the platform.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ssh_authorized_keys: Vec<SshKey>,
}

impl DefaultUser {
    /// The image's default user, unchanged.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        check name(AccountName) as "user name";
        set keep(bool) and maybe_keep;
        check_add ssh_key(SshKey) to ssh_authorized_keys;
    }
}

impl Machine {
    setters! {
        set default_user(DefaultUser);
    }
}

merge_by_field! {
    DefaultUser { name, keep, ssh_authorized_keys }
}

impl Feature for DefaultUser {
    fn check(&self, findings: &mut Findings) {
        if self.keep == Some(false) && !self.ssh_authorized_keys.is_empty() {
            let at = |field: &'static str| path!["defaultUser", field];
            let message = "keys are of no use to a user that is not kept";
            findings.push(contradiction(at("sshAuthorizedKeys"), message).other(at("keep")));
        }
    }

    fn canonicalize(&mut self) {
        self.keep.take_if(|keep| *keep);
        canonicalize_keys(&mut self.ssh_authorized_keys);
    }

    /// The generator of accounts has drawn the default user already.
    #[cfg(feature = "arbitrary")]
    fn generate(&mut self, _: &mut crate::Draw<'_, '_>) {}
}
