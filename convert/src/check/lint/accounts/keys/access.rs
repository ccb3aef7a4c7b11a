//! The owners and modes on the way to a user's keys.
//!
//! sshd opens the file as the user. Under `StrictModes` the file and each directory up to the home also have to
//! belong to that user or to root, and be writable by nobody else (`safe_path` in OpenSSH's `misc.c`).

use std::borrow::Cow;

use bootstrap_document::{Finding, Path, path};
use bootstrap_model::Account;

use super::{Keys, unread};
use crate::check::lint::accounts::Accounts;
use crate::check::lint::text::is_template;
use crate::check::lint::view::{File, View, is_root, name_of};
use crate::native::ignition;

/// A file or a directory. What its entry leaves as it is, is not known.
pub(super) struct Node<'v> {
    pub(super) path: &'v str,
    at: Path,
    mode: Option<u32>,
    pub(super) user: Option<Cow<'v, str>>,
    pub(super) group: Option<Cow<'v, str>>,
    is_file: bool,
}

impl<'v> Node<'v> {
    pub(super) fn of(file: &File<'v>) -> Self {
        let (user, group) = (file.user.clone(), file.group.clone());
        Self { path: file.path, at: file.at.clone(), mode: file.mode, user, group, is_file: true }
    }

    pub(super) fn directories(view: &'v View<'v>) -> impl Iterator<Item = Self> {
        let own = view.sections.machine.directories.iter().enumerate().map(|(index, it)| {
            let name = |account: &Account| Cow::from(account.to_string());
            let user = it.owner.as_ref().and_then(|it| it.user()).map(name);
            let group = it.owner.as_ref().and_then(|it| it.group()).map(name);
            let (at, mode) = (path!["directories", index], it.mode.map(|it| it.bits().into()));
            Self { path: &it.path, at, mode, user, group, is_file: false }
        });
        let native =
            view.sections.ignition.iter().flat_map(|it| it.storage.directories.iter().enumerate());
        own.chain(native.map(|(index, it)| {
            let at = ignition::base().join("storage").join("directories").join(index);
            let (user, group) = (name_of(&it.user), name_of(&it.group));
            let mode = it.mode.map(|it| it.bits());
            Self { path: &it.path, at, mode, user, group, is_file: false }
        }))
    }
}

impl Keys<'_, '_> {
    pub(super) fn check_access(&self, node: &Node<'_>, user: &str) -> Option<Finding> {
        let Accounts { view, people, sshd, later } = self.accounts;
        // Whether the user owns it, unless a number or a template leaves that open.
        let is_own = node.user.as_deref().and_then(|owner| match owner.parse::<i64>() {
            _ if is_root(owner) => Some(user == "root"),
            Ok(id) => Some(people.get(user)?.uid? == id),
            Err(_) => (!is_template(owner)).then_some(owner == user),
        });
        let is_strict =
            || *self.is_strict.get_or_init(|| !sshd.may_change("StrictModes", |it| it == "yes"));
        let keeps_owner = || !later.changes_owner(node.path);
        let wrong_mode = |is_wrong: &dyn Fn(u32) -> bool| {
            node.mode.filter(|&it| is_wrong(it) && !later.mends_mode(node.path, is_wrong))
        };
        let give_away = || format!("make `{user}` its owner");
        let set_mode =
            || format!("give it the mode {}", if node.is_file { "0600" } else { "0700" });

        let is_strangers = is_own == Some(false) && !node.user.as_deref().is_some_and(is_root);
        if is_strangers && keeps_owner() && is_strict() {
            let message = "sshd refuses keys here, since this belongs to another user";
            return unread(&node.at, message, give_away());
        }
        // Debian's sshd lets a group write if the user is its only member.
        let is_roots_group = node.group.as_deref().is_some_and(is_root) && user != "root";
        let is_group_safe =
            || view.is_like_debian() != Some(false) && !(is_roots_group && keeps_owner());
        if let Some(mode) = wrong_mode(&|it| it & 0o002 != 0 || it & 0o020 != 0 && !is_group_safe())
            && is_strict()
        {
            let message =
                format!("sshd refuses keys here, since the mode {mode:04o} lets others write");
            return unread(&node.at, message, set_mode());
        }
        let for_others = if node.is_file { 0o004 } else { 0o001 };
        let usable = match is_own.filter(|_| user != "root")? {
            true => for_others << 6,
            false if is_roots_group => for_others,
            false => for_others | for_others << 3,
        };
        let mode = wrong_mode(&|it| it & usable == 0).filter(|_| keeps_owner())?;
        let message = format!(
            "sshd reads keys as their user, who cannot get at this with its owner and the mode {mode:04o}"
        );
        unread(&node.at, message, if is_own == Some(true) { set_mode() } else { give_away() })
    }
}
