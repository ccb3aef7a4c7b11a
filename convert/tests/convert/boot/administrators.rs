//! Accounts on the roots that imitate other systems. Each original is booted at home too, so that
//! the rights to expect come from its engine and not from our own tables.

use bootstrap_convert::{Input, Os, ReadOptions, SystemUser, Target, render};
use serde_json::json;
use testkit::rig::{Like, Snapshot, Sudo};

use super::{boot_like, expect, node, target_like};
use crate::{KEY, machine, summary};

fn converted(text: &str, like: Like) -> Snapshot {
    let input = Input::read(text.as_bytes(), &ReadOptions::new()).unwrap();
    let booted = like.boot(input.render(&target_like(like)).unwrap().value.as_bytes(), 1, &[]);
    assert_eq!(booted.healthy(), Ok(()), "{like:?}");
    booted
}

#[track_caller]
fn assert_logs_in(booted: &Snapshot, user: &str) {
    let account = booted.account(1, &format!("user:{user}"));
    assert_eq!(account["keys"], json!([KEY]), "{user}");
    assert!(account["shell"].as_str().unwrap().ends_with("sh"), "{account}");
    assert!(account["home"].as_str().unwrap().ends_with(&format!("/home/{user}")), "{account}");
}

#[test]
#[ignore = "needs the rig"]
fn the_administrators_of_a_butane_config_have_their_rights_on_ubuntu() {
    let users = ["core", "alice", "bob", "backup"];
    for like in [Like::FedoraCoreOs, Like::Ubuntu] {
        let booted = converted(include_str!("machines/administrators.bu"), like);
        let rights =
            [Sudo::WithoutPassword, Sudo::WithPassword, Sudo::WithoutPassword, Sudo::Nothing];
        assert_eq!(users.map(|user| booted.sudo(1, user)), rights, "{like:?}");
        users.iter().for_each(|user| assert_logs_in(&booted, user));
        assert!(booted.account(1, "user:ubuntu").is_null());
        let groups = booted.account(1, "user:core")["groups"].as_array().unwrap();
        assert!(groups.contains(&json!("wheel")), "sshd asks for that group");
        let home = booted.account(1, "user:core")["home"].as_str().unwrap();
        expect(&booted, 1, &format!("file:{home}/by-name"), &node("f 0644 core:core"));
        expect(&booted, 1, "file:/etc/by-number", &node("f 0644 core:root"));
        expect(&booted, 1, "file:/etc/of-backup", &node("f 0644 backup:backup"));
    }
}

#[test]
#[ignore = "needs the rig"]
fn the_administrators_of_a_cloud_config_have_their_rights_on_flatcar() {
    let text = include_str!("machines/administrators.cloud-config");
    let at_home = Like::Ubuntu.boot(text.as_bytes(), 1, &[]);
    for (booted, default) in [(at_home, "ubuntu"), (converted(text, Like::Flatcar), "core")] {
        let users = [default, "alice", "bob", "carol", "dave"];
        let (asked, free) = (Sudo::WithPassword, Sudo::WithoutPassword);
        let rights = [free, asked, asked, free, Sudo::Nothing];
        assert_eq!(users.map(|user| booted.sudo(1, user)), rights, "{default}");
        users.iter().for_each(|user| assert_logs_in(&booted, user));
        let expected =
            json!({"type": "f", "owner": default, "group": default, "text": "alias l=ls\n"});
        expect(&booted, 1, &format!("file:/home/{default}/.bashrc"), &expected);
    }
}

#[test]
#[ignore = "needs the rig"]
fn a_models_administrators_have_the_same_rights_on_each_system() {
    let machine = machine(&format!(
        "defaultUser: {{name: core, sshAuthorizedKeys: [{KEY}]}}
groups: [{{name: sudo, sudo: withPassword}}, {{name: ops, sudo: withoutPassword}}, {{name: dev, sudo: withPassword}}]
users:
  - {{name: admin, sudo: ['ALL=(ALL) NOPASSWD:ALL'], sshAuthorizedKeys: [{KEY}]}}
  - {{name: ann, groups: [wheel]}}
  - {{name: bob, groups: [sudo]}}
  - {{name: cy, groups: [ops, dev]}}
  - {{name: core, groups: [dev]}}
  - {{name: eve, groups: [dev]}}
  - {{name: dee}}"
    ));
    for like in [Like::FedoraCoreOs, Like::Flatcar, Like::Ubuntu] {
        let booted = boot_like(like, &machine, 1);
        assert_eq!(booted.healthy(), Ok(()), "{like:?}");
        let users = ["core", "admin", "ann", "bob", "cy", "eve", "dee"];
        let (asked, free) = (Sudo::WithPassword, Sudo::WithoutPassword);
        let rights = [free, free, asked, asked, free, asked, Sudo::Nothing];
        assert_eq!(users.map(|user| booted.sudo(1, user)), rights, "{like:?}");
        users[..2].iter().for_each(|user| assert_logs_in(&booted, user));
    }
}

/// Boots what would be rendered if the system were not known to stand against the machine.
#[track_caller]
fn boot_refused(like: Like, body: &str, refusal: &str, forget: fn(&mut Os)) -> Snapshot {
    let (machine, mut target): (_, Target) = (machine(body), target_like(like));
    assert_eq!(summary(&render(&machine, &target).unwrap_err()), [refusal]);
    forget(target.os.as_mut().unwrap());
    like.boot(render(&machine, &target).unwrap().value.as_bytes(), 1, &[])
}

#[test]
#[ignore = "needs the rig"]
fn a_refused_user_owner_or_commands_user_stops_ignition() {
    let forget_kube: fn(&mut Os) = |os| {
        os.users.retain(|user| user.name != "kube");
        os.fixed_groups.retain(|group| group != "kube");
    };
    let body = "users: [{name: kube, shell: /bin/bash}]";
    let booted = boot_refused(Like::FedoraCoreOs, body, "unsupported users.0.name", forget_kube);
    assert!(booted.errors().concat().contains("does not exist in /etc/passwd"), "{booted:?}");

    let add_nginx: fn(&mut Os) = |os| os.users.push(SystemUser::new("nginx", "/", "/bin/false"));
    for (body, refusal) in [
        ("files: [{path: /etc/a, owner: nginx}]", "not-on-system files.0.owner"),
        ("commands: [{name: a, user: nginx, script: id}]", "not-on-system commands.0.user"),
    ] {
        let booted = boot_refused(Like::Flatcar, body, refusal, add_nginx);
        assert!(booted.errors().concat().contains("nginx"), "{booted:?}");
    }
}

#[test]
#[ignore = "needs the rig"]
fn a_refused_admin_leaves_ubuntu_without_any_login() {
    let forget: fn(&mut Os) = |os| os.groups.retain(|group| group != "admin");
    let booted =
        boot_refused(Like::Ubuntu, "users: [{name: admin}]", "unsupported users.0.name", forget);
    assert!(
        booted.account(1, "user:admin").is_null() && booted.account(1, "user:ubuntu").is_null()
    );
}

#[test]
#[ignore = "needs the rig"]
fn a_refused_shell_or_group_gives_another_machine() {
    let body = "users: [{name: ann, shell: /bin/zsh}, {name: bob, groups: [sudo]}]
commands:
  - {name: login, onFailure: continue, script: 'runuser ann -c true; echo $? >/var/tmp/login'}";
    let (machine, mut target) = (machine(body), target_like(Like::Flatcar));
    let refused = ["not-on-system users.0.shell", "unsupported users.1.groups"];
    assert_eq!(summary(&render(&machine, &target).unwrap_err()), refused);
    let os = target.os.as_mut().unwrap();
    os.shells.push("zsh");
    os.sudo_groups.insert("sudo", bootstrap_convert::model::Sudo::WithPassword);
    let booted = Like::Flatcar.boot(render(&machine, &target).unwrap().value.as_bytes(), 1, &[]);
    expect(&booted, 1, "file:/var/tmp/login", &json!({"text": "127\n"}));
    assert_eq!(booted.sudo(1, "bob"), Sudo::WithoutPassword);
}
