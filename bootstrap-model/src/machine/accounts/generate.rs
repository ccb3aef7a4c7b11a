//! Generated groups and users, and owners for other entries.

use crate::generate::Draw;
use crate::{Account, AccountName, Data, Group, Machine, Owner, Section, SshKey, Sudo, User};

const USERS: &[&str] = &["ann", "ben.b", "cy", "no", "1st", "_svc", "Up-per", "root"];
const GROUPS: &[&str] = &["crew", "ann", "cy", "true", "0x1f", "adm"];
const KEY: &str =
    "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIPf+CxlxIMuzXfZ0fxWVTW6wozkXI7y5J+cPeiiYFxWb";

pub(crate) fn generate(draw: &mut Draw<'_, '_>, machine: &mut Machine) {
    machine.groups = draw.some_of(2, GROUPS).into_iter().map(|name| group(draw, name)).collect();
    machine.users = draw.some_of(4, USERS).into_iter().map(|name| user(draw, name)).collect();
    if draw.one_in(10) {
        machine.default_user.name = draw.maybe_one_of(3, &["core"]);
        machine.default_user.keep = draw.maybe_flag(2);
        let most = if machine.default_user.keep == Some(false) { 0 } else { 2 };
        machine.default_user.ssh_authorized_keys = draw.many(most, key);
    }
}

fn group(draw: &mut Draw<'_, '_>, name: AccountName) -> Group {
    if draw.one_in(10) {
        return Group::from(name).existing(true);
    }
    let sudo =
        draw.sometimes(8, |draw| Some(draw.pick(&[Sudo::WithPassword, Sudo::WithoutPassword])));
    Group { gid: id(draw), sudo, system: draw.one_in(4), plain: draw.one_in(6), ..name.into() }
}

fn id(draw: &mut Draw<'_, '_>) -> Option<u32> {
    draw.sometimes(4, |draw| Some(2000 + draw.up_to(255)))
}

fn user(draw: &mut Draw<'_, '_>, name: AccountName) -> User {
    if draw.one_in(16) {
        let is_existing = draw.one_in(3);
        return User::from(name).absent(!is_existing).existing(is_existing);
    }
    User {
        gecos: draw.sometimes(2, |draw| draw.around("", "")),
        uid: id(draw),
        home_dir: draw.sometimes(6, |draw| draw.around(&format!("/var/homes/{name}"), "")),
        create_home: draw.maybe_flag(6),
        shell: draw.maybe_one_of(3, &["/bin/bash", "/bin/sh", "/usr/sbin/nologin"]),
        primary_group: draw.maybe_one_of(6, GROUPS),
        groups: draw.some_of(2, GROUPS),
        password_hash: draw.maybe_one_of(2, &["$6$a$b", "!$6$a$b", "*", "$y$j9T$'\\\"%"]),
        lock_password: draw.maybe_flag(2),
        inactive: draw.one_in(5),
        system: draw.one_in(4),
        sudo: draw.many(2, |draw| match draw.one_in(2) {
            true => draw.around("ALL=(root) /bin/echo ", ""),
            false => draw.one_of(&["ALL=(ALL) NOPASSWD: ALL", "ALL=(ALL:ALL) ALL"]),
        }),
        ssh_authorized_keys: draw.many(2, key),
        absent: false,
        existing: false,
        cloud_config: Section(
            draw.sometimes(16, |_| {
                Some(vec![(Data::Text("no_log_init".into()), Data::Bool(true))])
            })
            .unwrap_or_default(),
        ),
        plain: draw.one_in(6),
        name,
    }
}

fn key(draw: &mut Draw<'_, '_>) -> Option<SshKey> {
    let options = draw.pick(&["", "", "restrict ", "command=\"echo \\\"$x\\\": %\",no-pty "]);
    draw.around(&format!("{options}{KEY} it"), "")
}

/// One of the machine's users, unless it has none.
pub(crate) fn any_user(draw: &mut Draw<'_, '_>, machine: &Machine) -> Option<AccountName> {
    let present: Vec<_> =
        machine.users.iter().filter(|user| !user.absent && !user.existing).collect();
    draw.0.choose(&present).ok().map(|user| user.name.clone())
}

/// Accounts that the machine has, that every image has, or that are only numbers.
pub(crate) fn owner(draw: &mut Draw<'_, '_>, machine: &Machine) -> Option<Owner> {
    let user = match draw.up_to(3) {
        0 | 1 => None,
        2 => any_user(draw, machine).map(Account::Name),
        _ => draw.one_of(&["root", "daemon", "4000"]),
    };
    let group = match draw.up_to(3) {
        0 | 1 => None,
        2 => draw.0.choose(&machine.groups).ok().map(|group| Account::Name(group.name.clone())),
        _ => draw.one_of(&["root", "adm", "4001"]),
    };
    Owner::new(user, group)
}
