//! Each role, with a stand-in for kubeadm that records how it was run.

use bootstrap_convert::kubeadm::Role;
use bootstrap_convert::model::{File, Machine, Unit};
use bootstrap_convert::{Engine, Os, Target, render};
use serde_json::{Value, json};
use testkit::{corpus, rig};

use super::first_boot::USERS_WITHOUT_PAM;
use super::{Booted, expect, node};
use crate::kubeadm::bootstrap_data::{
    AWKWARD, awkward_manifests, cloud_config, keys_of, with_layers,
};
use crate::kubeadm::{TOKEN, certificates, config, documents, options, read_with};
use crate::{for_debian, generate};

const SUCCESS: &str = "file:/run/cluster-api/bootstrap-success.complete";
const NAME: &str = "nodeRegistration: {name: '{{ ds.meta_data.local_hostname }}'}";
const COMMANDS: &str = "preKubeadmCommands: ['cd /srv', 'echo pre >>trace'], postKubeadmCommands: ['echo post >>trace']";

/// Boots twice, with a kubeadm that keeps a copy of its configuration and then runs `ending`.
fn boot(spec: &str, role: Role, ending: &str) -> Booted {
    let manifests = config(&format!("{{{spec}}}")) + &certificates("demo");
    let machine = read_with(&manifests, options(role, "v1.34.0")).unwrap().into_machine();
    let image = format!(
        "cat >/usr/bin/kubeadm <<'END'\n#!/bin/sh\n\
         echo \"kubeadm $* ($(stat -c %a \"$3\"))\" >>/srv/trace\ninstall -m 0600 \"$3\" /srv/config\n{ending}\nEND\n\
         chmod 0755 /usr/bin/kubeadm"
    );
    let settings = [
        ("RIG_IMAGE", image.as_str()),
        ("RIG_RECORD", "/run/cluster-api /run/kubeadm"),
        ("RIG_META_DATA", r#"{"instance-id": "i-1", "local-hostname": "rig"}"#),
    ];
    Booted::new(&machine, 2, &settings)
}

/// kubeadm ran once and succeeded, and no other user can read the token.
fn expect_success(booted: &Booted, trace: &str) {
    booted.expect_texts("/srv/trace", [trace; 2]);
    booted.expect_at(1, SUCCESS, json!({"text": "success\n"}));
    for snapshot in [&booted.ignition, &booted.cloud_init] {
        for (name, fact) in snapshot.facts(1) {
            let has_token = fact["text"].as_str().is_some_and(|text| text.contains(TOKEN));
            assert!(!has_token || fact["mode"].as_str().unwrap().ends_with('0'), "{name}");
        }
    }
    booted.assert_same(&[]);
}

/// The last document that kubeadm was given.
fn given(booted: &Booted) -> Value {
    documents(booted.ignition.fact(1, "file:/srv/config")["text"].as_str().unwrap()).pop().unwrap()
}

#[test]
#[ignore = "needs the rig"]
fn the_first_control_plane_inits_once_under_its_own_name() {
    let booted = boot(
        &format!("verbosity: 2, initConfiguration: {{{NAME}}}, {COMMANDS}"),
        Role::Init,
        "test -s /etc/kubernetes/pki/sa.key",
    );
    expect_success(
        &booted,
        "pre\nkubeadm init --config /run/kubeadm/kubeadm.yaml --v 2 (640)\npost\n",
    );
    assert_eq!(given(&booted)["nodeRegistration"]["name"], "rig");
    booted.expect_node("/etc/kubernetes/pki/etcd/ca.key", "f 0600 root:root");
}

#[test]
#[ignore = "needs the rig"]
fn a_worker_joins_once_with_jinja_in_its_commands() {
    let commands = COMMANDS.replace("echo pre", "echo {{ v1.local_hostname }}");
    let spec = format!(
        "joinConfiguration: {{{NAME}}}, {commands}, bootCommands: ['echo boot >>/srv/boots']"
    );
    let booted = boot(&spec, Role::Worker, "");
    expect_success(
        &booted,
        "rig\nkubeadm join --config /run/kubeadm/kubeadm-join-config.yaml (640)\npost\n",
    );
    assert_eq!(given(&booted)["nodeRegistration"]["name"], "rig");
    assert_eq!(given(&booted)["discovery"]["bootstrapToken"]["token"], TOKEN);
    booted.expect_texts("/srv/boots", ["boot\n", "boot\nboot\n"]);
}

#[test]
#[ignore = "needs the rig"]
fn a_control_plane_that_was_written_for_ignition_joins_from_its_unit() {
    let spec = r#"format: ignition, joinConfiguration: {nodeRegistration: {name: NODE}},
  ignition: {containerLinuxConfig: {additionalConfig: "systemd: {units: [{name: kubeadm.service, enabled: true,
    dropins: [{name: 10.conf, contents: \"[Service]\\nEnvironment=NAME=from-dropin\"}]}]}"}},
  preKubeadmCommands: ['sed s/NODE/$NAME/ /etc/kubeadm.yml >/etc/kubeadm.yml.tmp', 'mv /etc/kubeadm.yml.tmp /etc/kubeadm.yml'],
  postKubeadmCommands: ['grep -q JoinConfiguration /tmp/kubeadm.yml', 'echo post >>/srv/trace', 'rm /tmp/kubeadm.yml']"#;
    let booted = boot(spec, Role::ControlPlane, "test -s /etc/kubernetes/pki/ca.key");
    expect_success(&booted, "kubeadm join --config /etc/kubeadm.yml (600)\npost\n");
    assert_eq!(given(&booted)["nodeRegistration"]["name"], "from-dropin");
    assert_eq!(given(&booted)["controlPlane"], json!({}));
    booted.expect("unit:kubeadm.service", json!({"enabled": "enabled"}));
    booted.expect("file:/etc/kubeadm.yml", Value::Null);
}

#[test]
#[ignore = "needs the rig"]
fn as_written_for_cloud_init_a_failure_is_passed_over_and_never_tried_again() {
    let booted = boot(COMMANDS, Role::ControlPlane, "exit 1");
    let trace = "pre\nkubeadm join --config /run/kubeadm/kubeadm-join-config.yaml (640)\npost\n";
    booted.expect_texts("/srv/trace", [trace; 2]);
    booted.expect(SUCCESS, Value::Null);
}

#[test]
#[ignore = "needs the rig"]
fn as_written_for_ignition_a_failure_stops_and_the_next_boot_tries_again() {
    let fail_once = "[ -e /srv/tried ] || { touch /srv/tried; exit 1; }";
    let booted = boot(&format!("format: ignition, {COMMANDS}"), Role::Worker, fail_once);
    let attempt = "pre\nkubeadm join --config /etc/kubeadm.yml (600)\n";
    booted.expect_texts("/srv/trace", [attempt, &format!("{attempt}{attempt}post\n")]);
    booted.expect_at(1, SUCCESS, Value::Null);
    booted.expect_at(1, "unit:kubeadm.service", json!({"active": "failed"}));
    booted.expect_at(2, SUCCESS, json!({"text": "success\n"}));
}

#[test]
#[ignore = "needs the rig and the corpus"]
fn a_real_template_boots_the_same_but_for_the_default_user() {
    let manifest = corpus::text("kubeadm/openstack-v1alpha2-kct-machinedeployment.yaml");
    let booted = Booted::new(&crate::kubeadm::read(&manifest).unwrap().into_machine(), 2, &[]);
    booted.assert_same(&["user:debian", "group:debian", "file:/home/debian*"]);
    assert!(booted.cloud_init.is_gone(1, "user:debian"));
    booted.expect("user:capo", json!({"sudo": ["(ALL) NOPASSWD: ALL"]}));
    assert_eq!(booted.ignition.fact(1, "user:capo")["keys"].as_array().unwrap().len(), 1);
    booted.expect_node("/etc/kubernetes/cloud.conf", "f 0600 root:root");
    booted.expect_node("/etc/certs/cacert", "f 0600 root:root");
}

/// A kubeadm that only records its arguments.
const RECORDING_KUBEADM: &str = "printf '#!/bin/sh\\necho kubeadm \"$@\" >>/srv/trace\\n' >/usr/bin/kubeadm\nchmod 0755 /usr/bin/kubeadm\n";

fn boot_data(data: &str, image: &str) -> rig::Snapshot {
    let image = format!("{RECORDING_KUBEADM}{image}");
    let settings = [("RIG_IMAGE", image.as_str()), ("RIG_RECORD", "/run/cluster-api")];
    rig::boot(rig::Engine::CloudInit, data.as_bytes(), 1, &settings)
}

#[test]
#[ignore = "needs the rig"]
fn text_that_looks_like_jinja_arrives_unchanged() {
    let layer = json!({
        "files": [{"path": "/srv/layer", "content": AWKWARD}, {"path": "/srv/added", "content": AWKWARD, "append": true}],
        "commands": [{"name": "later", "script": format!("cat >/srv/command <<'END'\n{AWKWARD}END\n")}],
    });
    let layer =
        format!("firstboot: v1\nfiles: {}\ncommands: {}", layer["files"], layer["commands"]);
    let script = format!("#!/bin/bash\ncat >/srv/script <<'END'\n{AWKWARD}END\n");
    // The first has no tag at all, the second has one, and the third was written for Ignition.
    let live =
        json!({"joinConfiguration": {"nodeRegistration": {"name": "{{ v1.local_hostname }}"}}});
    let for_ignition = json!({"format": "ignition"});
    for spec in [json!({}), live, for_ignition] {
        let data = with_layers(&awkward_manifests(spec), &[&script, &layer]);
        assert_eq!(keys_of(data.as_bytes()), ["runcmd", "write_files"]);
        let booted = boot_data(&data, "");
        assert_eq!(booted.healthy(), Ok(()));
        for name in ["encoded", "secret", "layer", "added", "command", "script"] {
            expect(&booted, 1, &format!("file:/srv/{name}"), &json!({"text": AWKWARD}));
        }
        expect(&booted, 1, "file:/srv/secret", &node("f 0600 root:root"));
        expect(&booted, 1, SUCCESS, &json!({"text": "success\n"}));
    }
}

#[test]
#[ignore = "needs the rig"]
fn without_an_early_script_no_command_runs_after_a_file_has_failed() {
    // These end in the sentinel's directory, in the setup script, and in a deferred file.
    for (files, directory) in [
        ("{path: /srv/a}", "/srv/a"),
        ("{path: /srv/a}, {path: /srv/b, append: true}", "/srv/a"),
        ("{path: /home/a/b}", "/home/a/b"),
    ] {
        let spec = format!("{{files: [{files}], {COMMANDS}}}");
        let data = with_layers(&(config(&spec) + &certificates("demo")), &[]);
        let booted = boot_data(&data, &format!("mkdir -p {directory}"));
        expect(&booted, 1, "file:/srv/trace", &Value::Null);
        expect(&booted, 1, SUCCESS, &Value::Null);
    }
}

#[test]
#[ignore = "needs the rig"]
fn without_an_early_script_links_are_replaced_and_nobody_can_log_in_while_secrets_are_written() {
    let spec = "{files: [{path: /etc/os-release, content: ID=mine}], users: [{name: games, shell: /bin/sh, groups: new}], \
        preKubeadmCommands: ['systemctl show --value -p Before cloud-init.service cloud-init-network.service >/srv/order']}";
    let layer = "firstboot: v1\nunits: [{name: a.service, enabled: true, contents: \
        \"[Service]\\nType=oneshot\\nExecStart=sh -c 'sleep 2; echo unit >>/srv/trace'\\n[Install]\\nWantedBy=multi-user.target\"}]";
    let data = with_layers(&(config(spec) + &certificates("demo")), &[layer]);
    assert_eq!(keys_of(data.as_bytes()), ["runcmd", "users", "write_files"]);
    let booted = boot_data(&data, "ln -s /dev/null /etc/systemd/system/a.service");
    expect(&booted, 1, "file:/etc/os-release", &json!({"type": "f", "text": "ID=mine\n"}));
    expect(&booted, 1, "user:games", &json!({"shell": "/bin/sh", "groups": ["new"]}));
    let trace = "unit\nkubeadm join --config /run/kubeadm/kubeadm-join-config.yaml\n";
    expect(&booted, 1, "file:/srv/trace", &json!({"text": trace}));
    let order = booted.fact(1, "file:/srv/order")["text"].as_str().unwrap();
    assert!(order.contains("systemd-user-sessions.service"), "{order}");
}

/// The shell that does with `data` what Cluster API's Docker provider does: it fills in no template, writes each file
/// at once, and runs each entry of `runcmd` by itself, with an option after the first `kubeadm join`.
fn as_the_docker_provider(data: &str) -> String {
    let quoted = |text: &str| format!("'{}'", text.replace('\'', r"'\''"));
    let (config, mut script) = (cloud_config(data), String::new());
    for file in config["write_files"].as_array().unwrap() {
        let field = |key: &str, default| file[key].as_str().unwrap_or(default);
        let (path, content) = (field("path", ""), quoted(field("content", "")));
        let filter = if field("encoding", "").contains("64") { "base64 -d" } else { "cat" };
        script += &format!("mkdir -p $(dirname {path})\nprintf %s {content} | {filter} >{path}\n");
        script += &format!("chmod {} {path}\n", field("permissions", "0644"));
    }
    for command in config["runcmd"].as_array().unwrap() {
        let command =
            command.as_str().unwrap().replacen("kubeadm join", "kubeadm join --docker", 1);
        script += &format!("/bin/sh -c {}\n", quoted(&command));
    }
    script
}

#[test]
#[ignore = "needs the rig"]
fn the_data_works_without_cloud_init_as_the_docker_provider_runs_it() {
    let spec = json!({"preKubeadmCommands": ["echo before kubeadm join >/dev/null"]});
    let layers = [
        "firstboot: v1\nfiles: [{path: /etc/sysctl.d/a.conf}]\ncommands: [{name: later, script: 'echo later >>/srv/trace'}]",
        "#cloud-config\nruncmd: ['echo later >>/srv/trace']",
    ];
    let manifests = [awkward_manifests(spec), awkward_manifests(json!({}))];
    let cases = [
        (with_layers(&manifests[0], &[]), ""),
        (with_layers(&manifests[1], &layers[..1]), "later\n"),
        (with_layers(&manifests[1], &layers[1..]), "later\n"),
    ];
    for (data, later) in cases {
        // As `docker exec` does, this runs beside the boot and under no unit of ours.
        let script = format!("set -e\n{}echo done >>/srv/trace\n", as_the_docker_provider(&data));
        let unit = "[Unit]\nAfter=multi-user.target\n[Service]\nType=oneshot\nExecStart=sh /opt/exec\n[Install]\nWantedBy=multi-user.target\n";
        let machine = Machine::new()
            .file(File::new("/opt/exec", script).unwrap())
            .unit(Unit::new("exec.service").unwrap().contents(unit).unwrap().enabled(true));
        let settings = [("RIG_IMAGE", RECORDING_KUBEADM)];
        let booted =
            rig::boot(rig::Engine::Ignition, &for_debian(&machine, Engine::Ignition), 1, &settings);
        let kubeadm = "kubeadm join --docker --config /run/kubeadm/kubeadm-join-config.yaml";
        expect(
            &booted,
            1,
            "file:/srv/trace",
            &json!({"text": format!("{kubeadm}\n{later}done\n")}),
        );
        for name in ["encoded", "secret"] {
            expect(&booted, 1, &format!("file:/srv/{name}"), &json!({"text": AWKWARD}));
        }
    }
}

#[test]
#[ignore = "needs the rig"]
fn generated_machines_are_the_same_as_bootstrap_data_and_as_other_cloud_config() {
    let machines = generate::sample(generate::for_the_rig(), 40).into_iter();
    let machines = machines.filter(|machine| generate::refusal(machine).is_none());
    let settings = [("RIG_RECORD", "/run/generated"), ("RIG_IMAGE", USERS_WITHOUT_PAM)];
    let mut differences = Vec::new();
    for (number, machine) in machines.take(4).enumerate() {
        let target = Target::for_os(Os::DEBIAN);
        let [usual, data] = [target.clone(), target.bootstrap_data()].map(|target| {
            let user_data = render(&machine, &target).unwrap().value;
            rig::boot(rig::Engine::CloudInit, user_data.as_bytes(), 1, &settings)
        });
        // cloud-init numbers the groups that ask for no number in another order.
        let unnumbered = machine.groups.iter().all(|group| group.gid.is_none());
        let mut ignored = vec!["unit:run-user-*", "unit:system-*.slice"];
        ignored.extend(unnumbered.then_some("group:*#gid"));
        differences
            .extend(usual.same_machine(&data, &ignored).err().map(|it| format!("{number}:\n{it}")));
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}
