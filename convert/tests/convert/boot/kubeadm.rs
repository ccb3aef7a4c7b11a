//! Each role, with a stand-in for kubeadm that records how it was run.

use bootstrap_convert::kubeadm::Role;
use serde_json::{Value, json};
use testkit::corpus;

use super::Booted;
use crate::kubeadm::{TOKEN, certificates, config, documents, options, read_with};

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
