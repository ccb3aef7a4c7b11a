//! How a file or link is put in its place.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::{File, Machine, zone};

/// What happens to whatever the image has at a path, and when. An importer chooses the method that
/// its format has, so that the file behaves as its author knows it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Method {
    /// It replaces whatever is there, a directory included.
    #[default]
    Replace,
    /// It replaces a file or a link. A directory stays, and the boot reports a failure.
    ReplaceFile,
    /// As in Ignition without `overwrite`, which stops at anything but a file that the system is known
    /// to have. Under cloud-init this is `replaceFile`.
    Create,
    /// As in Ignition with `overwrite`. It is `replace`, but Ignition gets the file as it is, whatever
    /// setting it overrides.
    Overwrite,
    /// As in cloud-init's `write_files`: before the users exist, through a symbolic link, never in place
    /// of a directory, and with new parents that belong to its owner. cloud-init reloads nothing for it.
    Plain,
    /// Like `plain`, but after the users and packages, as with `defer: true`.
    Deferred,
}

impl Method {
    /// Whether this is one of cloud-init's own two.
    pub fn is_plain(self) -> bool {
        matches!(self, Self::Plain | Self::Deferred)
    }
}

impl Machine {
    /// The same machine, with [`plain_write_files`](field@crate::Native::plain_write_files) spelt as
    /// the method of each file.
    pub fn with_methods(&self) -> Cow<'_, Self> {
        if !self.native.plain_write_files {
            return Cow::Borrowed(self);
        }
        let mut machine = self.clone();
        machine.files.iter_mut().for_each(|file| file.method = self.method_of(file));
        machine.native.plain_write_files = false;
        Cow::Owned(machine)
    }

    /// The method that [`Self::with_methods`] gives one of this machine's files.
    pub fn method_of(&self, file: &File) -> Method {
        if file.method != Method::Replace || !self.native.plain_write_files {
            return file.method;
        }
        let path = file.path.as_str();
        let waits =
            zone::is_volatile(path) || zone::shapes_accounts(path) || path.starts_with("/home/");
        let has_owner = file.owner.as_ref().is_some_and(|owner| !owner.is_root());
        if has_owner || path == "/etc/hostname" {
            Method::ReplaceFile
        } else if waits {
            Method::Deferred
        } else {
            Method::Plain
        }
    }
}
