//! How the groups and users of several layers merge.

use crate::layer::{LayerPart, Merge, Merger, merge_by_field};
use crate::{AccountName, Group, SshKey, SudoRule, User};

merge_by_field! {
    Group by name { name, gid, system, sudo, existing, plain } => finish_group;
    User by name {
        name, gecos, uid, home_dir, create_home, shell, primary_group, groups, password_hash,
        lock_password, inactive, system, sudo, ssh_authorized_keys, absent, existing, cloud_config,
        plain,
    } => finish_user;
}

impl Merge for AccountName {}
impl Merge for SshKey {}
impl Merge for SudoRule {}

/// A group stays `plain` only if it is so in every layer, since what another layer adds must take effect.
fn finish_group(merged: &mut Group, parts: &[LayerPart<'_, Group>], _: &mut Merger) {
    merged.plain &= parts.iter().filter_map(|part| part.value).all(|group| group.plain);
}

/// A user stays `plain` only if it is so in every layer, for the same reason as a group.
fn finish_user(merged: &mut User, parts: &[LayerPart<'_, User>], _: &mut Merger) {
    merged.plain &= parts.iter().filter_map(|part| part.value).all(|user| user.plain);
}
