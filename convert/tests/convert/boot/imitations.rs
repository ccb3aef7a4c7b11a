//! The rig's imitations behave as their systems are reported to, whatever we would render.

use serde_json::json;
use testkit::rig::{Like, Snapshot, Sudo};

use super::boot_like;
use crate::machine;

fn with_users(like: Like, users: &serde_json::Value) -> Snapshot {
    let config = if like == Like::Ubuntu {
        format!("#cloud-config\n{}", json!({"users": users}))
    } else {
        json!({"ignition": {"version": "3.0.0"}, "passwd": {"users": users}}).to_string()
    };
    like.boot(config.as_bytes(), 1, &[])
}

#[test]
#[ignore = "needs the rig"]
fn each_root_gives_sudo_by_the_rules_of_its_system() {
    for (like, group, of_sudo) in [
        (Like::FedoraCoreOs, "wheel", Sudo::WithoutPassword),
        (Like::Flatcar, "wheel", Sudo::WithoutPassword),
        (Like::Ubuntu, "admin", Sudo::WithPassword),
    ] {
        let users = json!([{"name": "ann", "groups": [group]}, {"name": "bob", "groups": ["sudo"]}, {"name": "cy"}]);
        let booted = with_users(like, &users);
        let rights = ["ann", "bob", "cy"].map(|user| booted.sudo(1, user));
        assert_eq!(rights, [Sudo::WithPassword, of_sudo, Sudo::Nothing], "{like:?}");
    }
}

#[test]
#[ignore = "needs the rig"]
fn each_root_has_the_default_user_of_its_system() {
    for (like, user, home) in [
        (Like::FedoraCoreOs, "core", "/var/home/core"),
        (Like::Flatcar, "core", "/home/core"),
        (Like::Ubuntu, "ubuntu", "/home/ubuntu"),
    ] {
        let booted = boot_like(like, &machine("hostname: node"), 1);
        assert_eq!(booted.healthy(), Ok(()), "{like:?}");
        assert_eq!(booted.account(1, &format!("user:{user}"))["home"], home);
        assert_eq!(booted.sudo(1, user), Sudo::WithoutPassword, "{like:?}");
    }
}
