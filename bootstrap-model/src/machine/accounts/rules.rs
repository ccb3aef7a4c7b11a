//! The rules for groups and users.

use std::collections::HashSet;

use bootstrap_document::{Finding, Findings, Path, code, path};

use crate::rules::{contradiction, unique};
use crate::{Account, Data, Machine, Owner, User};

pub(crate) fn check(machine: &Machine, findings: &mut Findings) {
    let Machine { groups, users, .. } = machine;
    unique(
        groups.iter().map(|group| Some(&group.name)),
        |index| path!["groups", index, "name"],
        findings,
    );
    unique(groups.iter().map(|group| group.gid), |index| path!["groups", index, "gid"], findings);
    unique(
        users.iter().map(|user| Some(&user.name)),
        |index| path!["users", index, "name"],
        findings,
    );
    unique(users.iter().map(|user| user.uid), |index| path!["users", index, "uid"], findings);
    for (index, group) in groups.iter().enumerate() {
        check_id(&group.name, group.gid, || path!["groups", index, "gid"], findings);
        if group.existing && (group.gid.is_some() || group.system) {
            findings.push(contradiction(
                path!["groups", index, "existing"],
                "an existing group is left as it is",
            ));
        }
    }
    for (index, user) in users.iter().enumerate() {
        check_user(user, |field| path!["users", index, field], findings);
    }
    check_absent_users(machine, findings);
}

fn check_id(name: &str, id: Option<u32>, at: impl Fn() -> Path, findings: &mut Findings) {
    if id.is_some_and(|id| (id == 0) != (name == "root") || id > i32::MAX.unsigned_abs()) {
        findings.push(Finding::error(
            code::INVALID_VALUE,
            at(),
            "expected 0 for root, and 1 to 2147483647 for any other",
        ));
    }
}

fn check_user(user: &User, at: impl Fn(&'static str) -> Path, findings: &mut Findings) {
    check_id(&user.name, user.uid, || at("uid"), findings);
    if user.absent && user.name.as_str() == "root" {
        findings.push(Finding::error(code::INVALID_VALUE, at("absent"), "root cannot be removed"));
    } else if user.absent && *user != User::from(user.name.clone()).absent(true) {
        findings.push(contradiction(
            at("absent"),
            "an account that is removed can have no other settings",
        ));
    } else if user.existing && *user != User::from(user.name.clone()).existing(true) {
        let finding = contradiction(at("existing"), "an existing account is left as it is");
        findings.push(finding.help("leave `existing` out to change the image's account"));
    }
    if !user.gets_home() && !user.ssh_authorized_keys.is_empty() {
        findings.push(contradiction(at("createHome"), "SSH keys need a home directory"));
    }
    let is_no_hash = |text: &str| !text.is_empty() && !text.starts_with(['$', '!', '*']);
    let of_cloud_config = user.cloud_config.get("passwd").and_then(Data::as_str);
    let places = [
        user.password_hash.as_ref().filter(|it| is_no_hash(it)).map(|_| at("passwordHash")),
        of_cloud_config.filter(|it| is_no_hash(it)).map(|_| at("cloudConfig").join("passwd")),
    ];
    for place in places.into_iter().flatten() {
        let finding =
            Finding::warning(code::NOT_A_HASH, place, "this does not look like a password hash");
        findings.push(
            finding.help("make one with `openssl passwd -6`; a plain password here will not work"),
        );
    }
    for (index, _) in user.ssh_authorized_keys.iter().enumerate().filter(|(_, key)| !key.is_whole())
    {
        let message = "the key's data is not as long as it says, so sshd will not accept it";
        findings.push(Finding::warning(
            code::INCOMPLETE_SSH_KEY,
            at("sshAuthorizedKeys").join(index),
            message,
        ));
    }
}

/// Nothing may belong to, or run as, an account that is removed.
fn check_absent_users(machine: &Machine, findings: &mut Findings) {
    let absent: HashSet<_> =
        machine.users.iter().filter(|user| user.absent).map(|user| &user.name).collect();
    if absent.is_empty() {
        return;
    }
    let is_absent = |owner: &Option<Owner>| matches!(owner.as_ref().and_then(Owner::user), Some(Account::Name(name)) if absent.contains(name));
    let mut refuse =
        |list: &'static str, field: &'static str, uses: Vec<bool>| {
            let places = uses.into_iter().enumerate().filter(|(_, uses)| *uses);
            findings.extend(places.map(|(index, _)| {
                contradiction(path![list, index, field], "this account is removed")
            }));
        };
    refuse(
        "directories",
        "owner",
        machine.directories.iter().map(|directory| is_absent(&directory.owner)).collect(),
    );
    refuse("files", "owner", machine.files.iter().map(|file| is_absent(&file.owner)).collect());
    refuse("links", "owner", machine.links.iter().map(|link| is_absent(&link.owner)).collect());
    let runners = machine.commands.iter().map(|command| command.user.as_ref());
    refuse(
        "commands",
        "user",
        runners.map(|user| user.is_some_and(|user| absent.contains(user))).collect(),
    );
}
