//! Imported user-data, which has to do what its original does and no more.

use bootstrap_convert::{Engine, Input, Os, ReadOptions, Source, Target};
use serde_json::json;
use testkit::corpus;
use testkit::rig::{self, Snapshot};

use super::{Booted, expect, node};
use crate::{ENGINES, KEY};

fn converted(input: &[u8], engine: Engine) -> Vec<u8> {
    let input = Input::read(input, &ReadOptions::new()).unwrap();
    input.render(&Target::new(engine).os(Os::DEBIAN)).unwrap().value.into_bytes()
}

fn boot_both(input: &str, settings: &[(&str, &str)]) -> [Snapshot; 2] {
    ENGINES.map(|(engine, on_rig)| {
        rig::boot(on_rig, &converted(input.as_bytes(), engine), 1, settings)
    })
}

#[test]
#[ignore = "needs the rig"]
fn cloud_config_gives_the_machine_that_cloud_init_makes_of_it() {
    let image = "mkdir /etc/rc.d; echo '# old' >/etc/rc.d/rc.local; ln -s rc.d/rc.local /etc/rc.local
        groupadd -r crontab; install -d -m 1730 -g crontab /var/spool/cron/crontabs; echo old >/etc/unknown";
    let input = include_str!("machines/write-files.yaml").replace("KEY", KEY);
    let settings = [("RIG_IMAGE", image)];
    let original = rig::boot(rig::Engine::CloudInit, input.as_bytes(), 1, &settings);
    expect(&original, 1, "user:alice", &json!({"uid": 5000, "shell": "/bin/bash"}));
    expect(&original, 1, "file:/home/alice/.vimrc", &json!({"text": "set nu\n", "owner": "alice"}));
    expect(&original, 1, "file:/etc/rc.d/rc.local", &json!({"text": "# old\n# new\n"}));
    expect(&original, 1, "file:/var/spool/cron/crontabs", &node("d 1730 root:crontab"));
    expect(&original, 1, "file:/opt/app/c", &node("d 0755 root:root"));
    let [ignition, cloud_init] = boot_both(&input, &settings);
    for converted in [&ignition, &cloud_init] {
        expect(converted, 1, "file:/opt/app/b", &node("d 0755 alice:alice"));
    }
    // Before 23.1 cloud-init leaves a file's new parents to root, which we mend.
    let parents = ["/opt/app", "/opt/app/b", "/home/alice/.config", "/home/alice/.config/a"];
    let mended = parents.map(|path| format!("file:{path}#[og]*"));
    let mut ignored =
        Vec::from_iter(mended.iter().map(String::as_str).filter(|_| rig::is_suite("bookworm")));
    assert_eq!(original.same_machine(&cloud_init, &ignored), Ok(()));
    ignored.extend(["user:debian", "file:/home/debian*"]);
    assert_eq!(original.same_machine(&ignition, &ignored), Ok(()));
}

#[test]
#[ignore = "needs the rig"]
fn an_import_deletes_no_directory() {
    let image = [("RIG_IMAGE", "mkdir /var/lib/app; echo precious >/var/lib/app/db")];
    let kept = json!({"text": "precious\n"});
    let file = "#cloud-config\nwrite_files: [{path: /var/lib/app/}]";
    let link = r#"{"ignition": {"version": "3.3.0"}, "storage": {"links": [{"path": "/var/lib/app", "target": "/srv"}]}}"#;
    for (input, (engine, on_rig)) in [(file, ENGINES[0]), (link, ENGINES[1])] {
        let snapshot = rig::boot(on_rig, &converted(input.as_bytes(), engine), 1, &image);
        expect(&snapshot, 1, "file:/var/lib/app/db", &kept);
        assert!(snapshot.same_machine(&snapshot, &[]).unwrap_err().contains("FAILED"), "{engine}");
    }
    let stopped = rig::boot(ENGINES[0].1, &converted(link.as_bytes(), Engine::Ignition), 1, &image);
    assert!(stopped.errors().concat().contains("/var/lib/app"), "{:?}", stopped.errors());
}

fn layered(layers: &[&str]) -> bootstrap_convert::model::Machine {
    let sources: Vec<_> = layers.iter().map(|text| Source::new("layer", text)).collect();
    Input::read_layers(&sources, &ReadOptions::new()).unwrap().into_machine()
}

#[test]
#[ignore = "needs the rig"]
fn scripts_keep_their_place_among_the_files_units_and_commands_of_other_layers() {
    let base = r#"firstboot: v1
files: [{path: /run/word, mode: '0600', content: first}]
units:
  - name: slow.service
    enabled: true
    contents: "[Service]\nType=oneshot\nRemainAfterExit=yes\nExecStart=/bin/sh -c 'sleep 1; echo unit >>/srv/order'\n[Install]\nWantedBy=multi-user.target\n""#;
    let machine = layered(&[
        base,
        "#!/bin/sh\necho $(cat /run/word) >>/srv/order\n",
        "#cloud-config\nruncmd: [cd /srv, echo second >>order, exit]",
        "#cloud-config\nruncmd: [echo third in $PWD >>/srv/order]",
        "#!/bin/sh\nsleep 1; echo fourth >>/srv/order\n",
        "firstboot: v1\ncommands: [{name: last, script: echo last >>/srv/order}]",
    ]);
    let booted = Booted::new(&machine, 2, &[]);
    booted.assert_same(&[]);
    let first = "unit\nfirst\nsecond\nthird in /\nfourth\nlast\n";
    booted.expect_texts("/srv/order", [first, &format!("{first}unit\n")]);
    assert!(booted.cloud_init.fact(1, "unit:firstboot-command-runcmd.service").is_null());
}

#[test]
#[ignore = "needs the rig"]
fn no_script_runs_after_another_layers_setup_has_failed() {
    let machine = layered(&[
        "firstboot: v1\nfiles: [{path: /run/a, owner: nobody-such}]\nusers: [{name: nobody-such, existing: true}]",
        "Content-Type: multipart/mixed; boundary=B\nMIME-Version: 1.0\n\n--B\n\
         Content-Type: text/x-shellscript-per-boot\n\n#!/bin/sh\ntouch /srv/per-boot\n--B--\n",
        "#!/bin/sh\ntouch /srv/script\n",
        "#cloud-config\nruncmd: [touch /srv/runcmd]",
        "## template: jinja\n#!/bin/sh\ntouch /srv/native # {{ v1.region }}\n",
    ]);
    let snapshot = rig::boot(ENGINES[1].1, &crate::for_debian(&machine, Engine::CloudInit), 2, &[]);
    for name in ["per-boot", "script", "runcmd", "native"] {
        assert!(snapshot.fact(2, &format!("file:/srv/{name}")).is_null(), "{name}");
    }
    assert!(snapshot.errors().concat().contains("scripts-per-boot"), "{:?}", snapshot.errors());
}

#[test]
#[ignore = "needs the rig"]
fn a_user_whom_a_script_makes_keeps_a_password_and_can_run_a_command() {
    let machine = layered(&[
        "#cloud-config\nusers: [default, {name: app, passwd: $6$a$b, lock_passwd: false}]\n\
         write_files: [{path: /etc/skel/.vimrc, content: a}]",
        "firstboot: v1\nusers: [{name: svc, uid: 2000}]\n\
         commands: [{name: a, user: app, script: 'cat ~/.vimrc >/var/tmp/seen'}]",
    ]);
    let booted = Booted::new(&machine, 1, &[]);
    booted.assert_same(&["user:debian", "file:/home/debian*"]);
    booted.expect("user:app", json!({"password": "$6$a$b"}));
    booted.expect("file:/var/tmp/seen", json!({"text": "a", "owner": "app"}));
}

/// Files that need no network, and change nothing but the guest.
const VARIED: [&str; 20] = [
    "cloud-config/doc-write-files.yaml",
    "cloud-config/module-set-hostname-2.yaml",
    "cloud-config/module-set-passwords-3.yaml",
    "cloud-config/module-timezone-1.yaml",
    "cloud-config/module-users-groups-2.yaml",
    "cloud-config/module-users-groups-3.yaml",
    "cloud-config/module-users-groups-4.yaml",
    "cloud-config/module-write-files-2.yaml",
    "cloud-config/module-write-files-3.yaml",
    "cloud-config/module-write-files-4.yaml",
    "cloud-config/module-runcmd-1.yaml",
    "cloud-config/user-data/write-files.yaml.gz",
    "kops/cloud-config-part.mime",
    "kops/extra-scripts.mime",
    "butane/butane-docs-examples-17.bu",
    "butane/fcos-config-containers-quadlet.bu",
    "butane/fcos-config-security-passwd.bu",
    "butane/flatcar-docs-acpi.bu",
    "butane/flatcar-docs-examples-9.bu",
    "butane/flatcar-docs-gcp-2.bu",
];

#[test]
#[ignore = "slow: 40 boots; needs the rig and the corpus"]
fn slow_other_projects_files_give_the_machines_of_their_originals() {
    let differences = VARIED.iter().map(|name| {
        let (original, (engine, on_rig)) = match name.strip_suffix(".bu") {
            Some(stem) => (corpus::bytes(&format!("{stem}.ign")), ENGINES[0]),
            None => (corpus::bytes(name), ENGINES[1]),
        };
        let [original, ours] = [original, converted(&corpus::bytes(name), engine)]
            .map(|it| rig::boot(on_rig, &it, 1, &[]));
        assert!(!original.facts(1).is_empty(), "{name} changes nothing");
        // cloud-init writes the time into this file.
        let report = original.differences(&ours, &["file:/etc/doas.conf"]);
        let is_same = report.is_empty() && original.errors().len() == ours.errors().len();
        if is_same { String::new() } else { format!("{name}: {:?}\n{report}", ours.errors()) }
    });
    assert_eq!(differences.collect::<String>(), "");
}
