//! openSUSE MicroOS, whose Ignition sees less than that of CoreOS.

use bootstrap_convert::{Input, Os, Platform, ReadOptions, Target, render};
use serde_json::{Value, json};

use crate::{KEY, machine, summary};

fn target() -> Target {
    Target::for_os(Os::OPENSUSE_MICROOS).platform(Platform::OPENSTACK)
}

fn config(body: &str) -> Value {
    let rendered = render(&machine(&body.replace("KEY", KEY)), &target()).unwrap();
    serde_json::from_slice(rendered.value.as_bytes()).unwrap()
}

fn subvolume(path: &str) -> Value {
    json!({"device": "/dev/disk/by-label/ROOT", "format": "btrfs", "path": path, "mountOptions": [format!("subvol=/@{path}")]})
}

/// The text that Ignition writes at `path`, if it writes any.
fn text(config: &Value, path: &str) -> Option<String> {
    let file = config["storage"]["files"].as_array()?.iter().find(|it| it["path"] == path)?;
    let source =
        file["contents"]["source"].as_str()?.parse::<bootstrap_convert::ignition::Source>();
    let resource = bootstrap_convert::ignition::Resource::from(source.unwrap());
    String::from_utf8(resource.inline_bytes(1 << 20).unwrap()?.to_vec()).ok()
}

#[test]
fn ignition_mounts_the_subvolume_that_it_writes_to() {
    let table = [
        ("users: [{name: a}]", Some("/home")),
        ("native: {ignition: {passwd: {users: [{name: a}]}}}", Some("/home")),
        ("users: [{name: a, homeDir: /srv/a}]", Some("/srv")),
        ("files: [{path: /usr/local/bin/a}]", Some("/usr/local")),
        ("native: {ignition: {storage: {links: [{path: /opt/a, target: b}]}}}", Some("/opt")),
        ("users: [{name: root, sshAuthorizedKeys: [KEY]}, {name: a, system: true}]", None),
        ("users: [{name: a, homeDir: /var/a}]\nfiles: [{path: /root/a}, {path: /etc/a}]", None),
    ];
    for (body, path) in table {
        let expected = path.map_or(Value::Null, |path| json!([subvolume(path)]));
        assert_eq!(config(body)["storage"]["filesystems"], expected, "{body}");
    }
}

#[test]
fn the_setup_script_writes_to_the_other_subvolumes() {
    let config = config(
        "users: [{name: a}]\nfiles: [{path: /opt/b, content: b}, {path: /home/a/c, content: c}]
filesystems: [{device: /dev/vdb, format: xfs, wipe: true}]\nmounts: [{device: /dev/vdb, path: /srv/d}]",
    );
    let disk = json!({"device": "/dev/vdb", "format": "xfs", "wipeFilesystem": true});
    assert_eq!(config["storage"]["filesystems"], json!([subvolume("/home"), disk]));
    assert_eq!(text(&config, "/home/a/c").as_deref(), Some("c"));
    assert_eq!(text(&config, "/opt/b"), None);
    assert!(text(&config, "/var/lib/firstboot/setup.sh").unwrap().contains("/opt/b"));
}

#[test]
fn the_authors_own_home_takes_the_place_of_the_subvolume() {
    let own = config(
        "users: [{name: a}]\nfilesystems: [{device: /dev/vdb, format: xfs, wipe: true}]\nmounts: [{device: /dev/vdb, path: /home}]",
    );
    let disk =
        json!({"device": "/dev/vdb", "format": "xfs", "wipeFilesystem": true, "path": "/home"});
    assert_eq!(own["storage"]["filesystems"], json!([disk]));

    let mut entry = subvolume("/home");
    entry["device"] = "/dev/sda3".into();
    let native = config(&format!(
        "users: [{{name: a}}]\nnative: {{ignition: {{storage: {{filesystems: [{entry}]}}}}}}"
    ));
    assert_eq!(native["storage"]["filesystems"], json!([entry]));
}

#[test]
fn what_cannot_work_is_refused() {
    let keys = format!("defaultUser: {{sshAuthorizedKeys: [{KEY}]}}");
    let taken = format!(
        "users: [{{name: a}}]\nnative: {{ignition: {{storage: {{filesystems: [{}]}}}}}}",
        subvolume("/opt")
    );
    let table = [
        ("files: [{path: /usr/bin/a}]", "read-only files.0.path"),
        ("directories: [{path: /mnt/a}]", "read-only directories.0.path"),
        ("users: [{name: a}, {name: b, homeDir: /opt/b}]", "unsupported users.1"),
        (&taken, "unsupported users.0"),
        (&keys, "unsupported defaultUser.sshAuthorizedKeys"),
        ("kernelArguments: {present: [nosmt]}", "unsupported kernelArguments"),
        ("packages: {install: [{name: jq}]}", "unsupported packages.install"),
        (
            "files: [{path: /etc/a, content: A, metadata: {A: instanceId}}]",
            "unsupported files.0.metadata.A",
        ),
        ("users: [{name: a, sudo: ['ALL=(ALL) /usr/bin/id']}]", "unsupported users.0.sudo"),
        ("users: [{name: a, sudo: ['ALL=(ALL) ALL, !/usr/bin/su']}]", "unsupported users.0.sudo"),
        ("users: [{name: a, sudo: ['ALL=NOPASSWD: /a, PASSWD: /b']}]", "unsupported users.0.sudo"),
    ];
    for (body, expected) in table {
        assert_eq!(summary(&render(&machine(body), &target()).unwrap_err()), [expected], "{body}");
    }
}

#[test]
fn sudo_asks_an_administrator_for_their_own_password() {
    let config = config(
        "users: [{name: a, sudo: ['ALL=(ALL:ALL) ALL']}, {name: b, sudo: ['ALL=(root) NOPASSWD: /usr/bin/id']}]",
    );
    assert_eq!(
        text(&config, "/etc/sudoers.d/90-firstboot-users").unwrap(),
        "Defaults:a !targetpw\na ALL=(ALL:ALL) ALL\nb ALL=(root) NOPASSWD: /usr/bin/id\n"
    );
}

#[test]
fn sshd_has_to_read_the_usual_file_of_keys() {
    let with = |files: &str| {
        let body = format!(
            "users: [{{name: a, sshAuthorizedKeys: [{KEY}]}}]\nfiles: [{{path: /etc/ssh/sshd_config.d/a.conf, content: AuthorizedKeysFile {files}}}]"
        );
        render(&machine(&body), &target()).map(|_| ()).map_err(|findings| summary(&findings))
    };
    assert_eq!(with(".ssh/authorized_keys"), Ok(()));
    assert_eq!(with(".ssh/authorized_keys.d/ignition"), Err(vec!["contradiction files.0".into()]));
}

#[test]
fn the_preset_names_no_instance() {
    let config = config(
        "units: [{name: getty@tty2.service, enabled: true}, {name: getty@tty1.service, enabled: false}]",
    );
    let units = config["systemd"]["units"].as_array().unwrap();
    let in_preset = units.iter().filter(|it| !it["enabled"].is_null()).map(|it| &it["name"]);
    assert_eq!(
        Vec::from_iter(in_preset),
        ["firstboot-instances.target", "firstboot-disable.service"]
    );
    assert!(units[2]["contents"].as_str().unwrap().ends_with("Also=getty@tty2.service\n"));
    assert!(text(&config, "/var/lib/firstboot/disable.sh").unwrap().contains("getty@tty1.service"));
}

#[test]
fn cloud_init_is_told_to_leave_the_entry_of_a_subvolume_out() {
    for files in [json!([]), json!([{"path": "/home/a"}])] {
        let storage = json!({"filesystems": [subvolume("/home")], "files": files});
        let text = json!({"ignition": {"version": "3.2.0"}, "storage": storage}).to_string();
        let input = Input::read(text.as_bytes(), &ReadOptions::new()).unwrap();
        let found = input.render(&Target::for_os(Os::UBUNTU)).unwrap_err();
        assert!(found.iter().all(|it| it.to_string().contains("leave the entry out")), "{found}");
    }
}
