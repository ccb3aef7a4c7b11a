//! The top-level keys.

use crate::form::{Listed, Present};
use crate::modules::*;

record! {
    /// A cloud-config document. The default one changes nothing.
    pub struct CloudConfig {
        /// Commands for one `/bin/sh` script, which runs at every boot, before files are written.
        bootcmd: Vec<Command> as BootCommands [filled, null_fails],
        /// Groups to make.
        groups: Vec<Group> as Groups [filled, null_fails],
        /// Users to make. This replaces the image's list, so without [`UserEntry::Default`] the
        /// image's own user is not made.
        users: Option<Vec<UserEntry>> as Present<Users>,
        /// Public keys that may log in as the default user.
        ssh_authorized_keys: Vec<String> as Listed [filled, secret],
        /// Files to write, before users exist unless they are deferred.
        write_files: Vec<WriteFile> [filled, null_fails],
        /// Time synchronisation. Even an empty value sets up a client.
        ntp: Option<Box<Ntp>> as Present<Box<Ntp>> [nullable],
        /// Commands for one `/bin/sh` script, which runs once, at the end of the first boot. It
        /// goes on after a command fails.
        runcmd: Vec<Command> as RunCommands [filled, null_fails],
    }
}
