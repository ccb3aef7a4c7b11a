use bootstrap_convert::model::Machine;
use bootstrap_convert::{Engine, Os, Platform, Target, render};
use serde_json::json;
use testkit::rig;

use super::{Booted, expect};
use crate::{for_debian, machine};

/// At each boot, records what `cloud-init status --wait` returns and how far the commands had got.
const WATCHER: &str = r#"
    cat >/usr/local/bin/watch <<'END'
cloud-init status --wait >/dev/null
echo "status $? after $(tail -n 1 /var/lib/order)" >>/var/lib/watched
END
    stage=cloud-init-network.service
    [ -e /usr/lib/systemd/system/$stage ] || stage=cloud-init.service # Its name before 24.3.
    printf '%s\n' '[Unit]' DefaultDependencies=no After=$stage '[Service]' Type=oneshot \
        'ExecStart=/bin/sh /usr/local/bin/watch' >/usr/lib/systemd/system/watch.service
    mkdir -p /usr/lib/systemd/system/$stage.wants
    ln -s ../watch.service /usr/lib/systemd/system/$stage.wants/
"#;

/// Where cloud-init alone shows a failure.
const REPORTS: [&str; 2] = ["file:/var/lib/watched", "unit:cloud-*"];

#[test]
#[ignore = "needs the rig"]
fn commands_run_in_order_each_in_its_own_way() {
    let booted = Booted::twice(include_str!("machines/commands.yaml"), &[("RIG_IMAGE", WATCHER)]);
    booted.assert_same(&["file:/var/lib/watched"]);
    let first = "slow\nfirst in /var/lib\nevery\npython\nfrom bash\n";
    booted.expect_texts("/var/lib/order", [first, &format!("{first}slow\nevery\n")]);
    booted.expect_texts("/home/app/seen", ["app|8080| $HOME %n \"a\" 'b' `c` \\n\\\n#é\t|"; 2]);
    booted.expect_texts("/var/lib/background", ["survived\n"; 2]);
    booted.expect_texts("/var/lib/environment", ["keepme /opt/app/bin 400 root\n"; 2]);
    // Only the command that runs at every boot keeps its script.
    for snapshot in [&booted.ignition, &booted.cloud_init] {
        let files = snapshot
            .facts(1)
            .keys()
            .filter_map(|it| it.strip_prefix("file:/var/lib/firstboot/commands/"));
        assert_eq!(Vec::from_iter(files.filter(|it| !it.ends_with(".done"))), ["every.script"]);
    }
    booted.expect_texts("/var/lib/restarted", ["tries\ntries\n"; 2]);
    booted.expect_texts("/var/lib/left", [""; 2]);
    let watched = json!({"text": "status 0 after from bash\nstatus 0 after every\n"});
    expect(&booted.cloud_init, 2, "file:/var/lib/watched", &watched);
}

#[test]
#[ignore = "needs the rig"]
fn a_failure_is_reported_and_tried_again_at_the_next_boot() {
    let booted = Booted::twice(include_str!("machines/failures.yaml"), &[("RIG_IMAGE", WATCHER)]);
    assert_eq!(booted.ignition.differences(&booted.cloud_init, &REPORTS), "");
    let first = "succeeds\ncarries on\ntries\n";
    booted.expect_texts(
        "/var/lib/order",
        [first, &format!("{first}tries\ngets through\nwaits\nwaits too\n")],
    );
    for failed in ["carries-on", "fails-once"] {
        booted.expect_at(
            1,
            &format!("unit:firstboot-command-{failed}.service"),
            json!({"active": "failed"}),
        );
    }
    let watched = json!({"text": "status 1 after tries\nstatus 0 after waits too\n"});
    expect(&booted.cloud_init, 2, "file:/var/lib/watched", &watched);
}

#[test]
#[ignore = "needs the rig"]
fn a_command_that_is_plain_runcmd_behaves_as_its_unit_does() {
    let script = "false\\ncd /var/lib\\ncat /run/input >>order\\necho \\\"$PWD ${HOME-unset} $(umask)\\\" >>order\\nfalse";
    let body = format!(
        "files: [{{path: /run/input, mode: '0000', content: a}}]\ncommands: [{{name: a, onFailure: continue, script: \"{script}\"}}]"
    );
    let booted = Booted::new(&machine(&body), 2, &[("RIG_IMAGE", WATCHER)]);
    assert_eq!(booted.ignition.differences(&booted.cloud_init, &REPORTS), "");
    booted.expect_texts("/var/lib/order", ["a/var/lib unset 0022\n"; 2]);
    expect(
        &booted.cloud_init,
        1,
        "file:/var/lib/watched",
        &json!({"text": "status 1 after a/var/lib unset 0022\n"}),
    );
}

/// `reboot` stops the command's unit, as this script does.
#[test]
#[ignore = "needs the rig"]
fn a_command_that_succeeds_while_being_stopped_is_not_run_again() {
    let script = "u=a; systemctl stop --no-block firstboot-command-$u.service; sleep 1; echo ran >>/var/lib/order";
    let stop = "systemctl stop --no-block firstboot-command-b.service firstboot-command-c.service firstboot-commands.target";
    let body = format!(
        "commands:\n- {{name: a, script: '{script}'}}\n\
         - {{name: b, script: 'echo waits >>/var/lib/order; {stop}; sleep 60'}}\n\
         - {{name: c, script: echo next >>/var/lib/order}}"
    );
    let booted = Booted::new(&machine(&body), 3, &[]);
    booted.assert_same(&[]);
    for (boot, text) in (1..).zip(["ran\n", "ran\nwaits\n", "ran\nwaits\nnext\n"]) {
        booted.expect_at(boot, "file:/var/lib/order", json!({"text": text}));
    }
}

#[test]
#[ignore = "needs the rig"]
fn a_second_instance_from_a_snapshot_is_as_right_as_the_first() {
    let machine = Machine::from_yaml(include_str!("machines/snapshot.yaml")).unwrap().value;
    let target = Target::for_os(Os::DEBIAN).platform(Platform::AWS);
    let user_data = render(&machine, &target).unwrap().value;
    let settings = [("RIG_META_DATA", "instance-id: i-first")];
    let snapshot = rig::boot(rig::Engine::CloudInit, user_data.as_bytes(), 2, &settings);
    assert_eq!(snapshot.same_machine(&snapshot, &[]), Ok(()));
    let order =
        "unit i-first\ncommand i-first\nfollower\nunit i-second\ncommand i-second\nfollower\n";
    expect(&snapshot, 2, "file:/srv/order", &json!({"text": order}));
    expect(&snapshot, 2, "file:/etc/plain", &json!({"text": "once\n"}));
    expect(&snapshot, 2, "file:/etc/filled", &json!({"text": "later\ni-second\nlater\n"}));
}

#[test]
#[ignore = "needs the rig"]
fn a_part_named_like_runcmd_runs_beside_it() {
    let body = "native: {parts: [{name: runcmd, content: \"#!/bin/sh\\necho part >>/srv/order\\n\"}]}\n\
        commands: [{name: a, onFailure: continue, script: echo command >>/srv/order}]";
    let snapshot =
        rig::boot(rig::Engine::CloudInit, &for_debian(&machine(body), Engine::CloudInit), 1, &[]);
    expect(&snapshot, 1, "file:/srv/order", &json!({"text": "command\npart\n"}));
}

#[test]
#[ignore = "needs the rig"]
fn nothing_deadlocks_where_multi_user_waits_for_cloud_init() {
    let image = "
        cd /usr/lib/systemd/system
        sed -i 's/^After=multi-user.target/Before=multi-user.target/' cloud-final.service
    ";
    let model =
        bootstrap_convert::model::Machine::from_yaml(include_str!("machines/commands.yaml"))
            .unwrap()
            .value;
    let settings = [("RIG_IMAGE", image), ("RIG_TIMEOUT", "60")];
    let snapshot = testkit::rig::boot(
        testkit::rig::Engine::CloudInit,
        &for_debian(&model, Engine::CloudInit),
        2,
        &settings,
    );
    assert_eq!(snapshot.errors(), [""; 0]);
    let order = "slow\nfirst in /var/lib\nevery\npython\nfrom bash\nslow\nevery\n";
    expect(&snapshot, 2, "file:/var/lib/order", &json!({"text": order}));
}
