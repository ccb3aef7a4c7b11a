//! What each role's machine holds.

use bootstrap_convert::Setting;
use bootstrap_convert::kubeadm::{Options, Role};
use bootstrap_convert::model::{Machine, Metadata};
use bootstrap_convert::{Input, Os, ReadOptions, Source, Target};
use serde_json::json;

use super::{
    CA, CA_HASH, TOKEN, certificates, config, documents, jinja_file, options, read_with, text_of,
    yaml,
};
use crate::summary;

const JOIN: &str = "/run/kubeadm/kubeadm-join-config.yaml";
const INIT: &str = "/run/kubeadm/kubeadm.yaml";

fn node(spec: &str, role: Role, version: &str) -> Machine {
    let text = config(spec) + &certificates("demo");
    read_with(&text, options(role, version)).unwrap().into_machine()
}

fn refusals(text: &str, options: Options) -> Vec<String> {
    summary(&read_with(text, options).unwrap_err())
}

fn files(machine: &Machine) -> Vec<String> {
    machine.files.iter().map(|file| format!("{} {}", file.mode.unwrap(), file.path)).collect()
}

#[test]
fn a_control_plane_has_cluster_apis_files_and_order_of_commands() {
    let spec = "{verbosity: 5, files: [{path: /a, permissions: '0444'}], preKubeadmCommands: [a], postKubeadmCommands: [b]}";
    for (role, verb, path) in [(Role::Init, "init", INIT), (Role::ControlPlane, "join", JOIN)] {
        let machine = node(spec, role, "v1.34.0");
        let expected = [
            "0640 /etc/kubernetes/pki/ca.crt",
            "0600 /etc/kubernetes/pki/ca.key",
            "0640 /etc/kubernetes/pki/etcd/ca.crt",
            "0600 /etc/kubernetes/pki/etcd/ca.key",
            "0640 /etc/kubernetes/pki/front-proxy-ca.crt",
            "0600 /etc/kubernetes/pki/front-proxy-ca.key",
            "0640 /etc/kubernetes/pki/sa.pub",
            "0600 /etc/kubernetes/pki/sa.key",
            "0444 /a",
            &format!("0640 {path}"),
            "0640 /run/cluster-api/placeholder",
        ];
        assert_eq!(files(&machine), expected);
        assert_eq!(text_of(&machine, "/etc/kubernetes/pki/front-proxy-ca.key"), "demo-proxy\n");
        assert_eq!(
            machine.commands[0].script.as_str(),
            format!(
                "a\nkubeadm {verb} --config {path} --v 5 && echo success > /run/cluster-api/bootstrap-success.complete\nb\n"
            )
        );
    }
}

#[test]
fn external_etcd_gets_a_client_certificate_and_no_key_of_its_ca() {
    let spec = "{clusterConfiguration: {certificatesDir: /pki/, etcd: {external: {endpoints: [a], caFile: /e/ca, certFile: /e/crt, keyFile: /e/key}}}}";
    let machine = node(spec, Role::Init, "v1.34.0");
    assert_eq!(
        files(&machine)[1..4],
        ["0600 /pki/ca.key", "0640 /e/ca", "0640 /pki/front-proxy-ca.crt"]
    );
    assert_eq!(files(&machine)[7..9], ["0640 /e/crt", "0600 /e/key"]);
    assert_eq!(text_of(&machine, "/e/key"), "demo-apiserver-etcd-client\n");
}

#[test]
fn a_worker_has_no_certificates_and_trusts_the_hash_of_the_ca() {
    let machine = node("{}", Role::Worker, "v1.34.0");
    assert_eq!(files(&machine), [&format!("0640 {JOIN}"), "0640 /run/cluster-api/placeholder"]);
    let expected = json!({
        "apiVersion": "kubeadm.k8s.io/v1beta4",
        "kind": "JoinConfiguration",
        "discovery": {"bootstrapToken": {"apiServerEndpoint": "api.example.net:6443", "caCertHashes": [CA_HASH], "token": TOKEN}},
        "nodeRegistration": {"taints": [{"effect": "NoSchedule", "key": "node.cluster.x-k8s.io/uninitialized"}]},
    });
    assert_eq!(documents(text_of(&machine, JOIN)), [expected]);
    let control_plane = yaml(text_of(&node("{}", Role::ControlPlane, "v1.34.0"), JOIN));
    assert_eq!(
        (&control_plane["controlPlane"], control_plane.get("nodeRegistration")),
        (&json!({}), None)
    );
}

#[test]
fn the_version_decides_the_form_of_kubeadms_configuration() {
    let spec = "
  clusterConfiguration: {apiServer: {timeoutForControlPlane: 20m, extraArgs: {b: 'no', a: '1'}}}
  initConfiguration: {bootstrapTokens: [{token: abcdef.0123456789abcdef, ttl: 1h}], nodeRegistration: {taints: []}}
  joinConfiguration: {discovery: {timeout: 90s}}";
    let cluster = "kind: ClusterConfiguration, clusterName: demo, controlPlaneEndpoint: 'api.example.net:6443'";
    let init = "kind: InitConfiguration, bootstrapTokens: [{token: abcdef.0123456789abcdef, ttl: 1h0m0s}], nodeRegistration: {taints: []}";
    let (old, new) = ("apiVersion: kubeadm.k8s.io/v1beta3", "apiVersion: kubeadm.k8s.io/v1beta4");
    for (version, expected) in [
        (
            "1.30.9",
            format!(
                "{{{old}, {cluster}, kubernetesVersion: v1.30.9, apiServer: {{timeoutForControlPlane: 20m0s, extraArgs: {{a: '1', b: 'no'}}}}}}\n---\n{{{old}, {init}}}"
            ),
        ),
        (
            "v1.31.0-rc.1",
            format!(
                "{{{new}, {cluster}, kubernetesVersion: v1.31.0-rc.1, apiServer: {{extraArgs: [{{name: a, value: '1'}}, {{name: b, value: 'no'}}]}}}}\n---\n{{{new}, {init}, timeouts: {{controlPlaneComponentHealthCheck: 20m0s}}}}"
            ),
        ),
    ] {
        assert_eq!(
            documents(text_of(&node(spec, Role::Init, version), INIT)),
            documents(&expected)
        );
    }
    let join = |version| yaml(text_of(&node(spec, Role::Worker, version), JOIN));
    assert_eq!(
        (&join("1.22")["discovery"]["timeout"], join("1.22").get("timeouts")),
        (&json!("1m30s"), None)
    );
    assert_eq!(join("1.31")["timeouts"]["tlsBootstrap"], "1m30s");
}

#[test]
fn what_the_versions_kubeadm_lacks_is_refused() {
    let text =
        config("{clusterConfiguration: {certificateValidityPeriodDays: 9, dns: {type: kube-dns}}}")
            + &certificates("demo");
    let other_dns = "unsupported spec.clusterConfiguration.dns.type";
    let days = "unsupported spec.clusterConfiguration.certificateValidityPeriodDays";
    assert_eq!(refusals(&text, options(Role::Init, "1.30")), [days, other_dns]);
    assert_eq!(refusals(&text, options(Role::Init, "1.21.14")), ["unsupported spec", other_dns]);
    let machine =
        node("{clusterConfiguration: {certificateValidityPeriodDays: 9}}", Role::Init, "1.31");
    assert_eq!(yaml(text_of(&machine, INIT))["certificateValidityPeriod"], "216h0m0s");
}

#[test]
fn a_join_is_refused_until_it_has_all_that_it_needs() {
    let text = config("{joinConfiguration: {}}");
    let findings = read_with(&text, Options::default()).unwrap_err();
    let codes: Vec<_> = findings.iter().map(|finding| finding.code).collect();
    assert_eq!(codes, ["needs-version", "needs-endpoint", "needs-token", "needs-ca"]);
    let settings =
        [Setting::KubernetesVersion, Setting::Endpoint, Setting::Token, Setting::CaCertHashes];
    assert_eq!(Vec::from_iter(findings.iter().flat_map(|finding| finding.setting)), settings);
    let unsafely = config(
        "{joinConfiguration: {discovery: {bootstrapToken: {unsafeSkipCAVerification: true}}}}",
    );
    read_with(&unsafely, options(Role::Worker, "1.34")).unwrap();
    assert_eq!(
        refusals(&unsafely, options(Role::ControlPlane, "1.34")),
        ["missing-certificate spec"; 4]
    );
    let damaged = text + &certificates("demo").replace("MIIB", "AAAA");
    assert_eq!(refusals(&damaged, options(Role::Worker, "1.34")), ["invalid-certificate spec"]);
}

#[test]
fn the_first_control_plane_takes_all_certificates_or_none() {
    let text = config("{initConfiguration: {}}");
    let alone = read_with(&text, options(Role::Init, "1.34")).unwrap();
    assert_eq!(summary(alone.warnings()), ["differs-from-upstream spec"]);
    let some = text.clone() + &certificates("demo").replace("demo-sa", "other");
    assert_eq!(refusals(&some, options(Role::Init, "1.34")), ["missing-certificate spec"]);
}

#[test]
fn the_role_is_required_unless_the_spec_suits_only_one() {
    let mut given = options(Role::Worker, "1.34");
    given.role = None;
    for (spec, role) in [
        ("{joinConfiguration: {}}", Some(Role::Worker)),
        ("{joinConfiguration: {controlPlane: {}}}", Some(Role::ControlPlane)),
        ("{clusterConfiguration: {}}", Some(Role::Init)),
        ("{initConfiguration: {}, joinConfiguration: {}}", None),
        ("{}", None),
    ] {
        let text = config(spec) + &certificates("demo");
        let read = read_with(&text, given.clone()).map(|input| input.into_machine());
        let expected =
            role.map(|role| node(spec, role, "1.34")).ok_or(vec!["needs-role spec".into()]);
        assert_eq!(read.map_err(|findings| summary(&findings)), expected);
    }
    let text = config("{joinConfiguration: {controlPlane: {}}}") + &certificates("demo");
    assert_eq!(
        refusals(&text, options(Role::Worker, "1.34")),
        ["contradiction spec.joinConfiguration.controlPlane"]
    );
}

#[test]
fn discovery_by_file_writes_the_kubeconfig_and_needs_no_token() {
    use base64::Engine;
    let spec = "{joinConfiguration: {discovery: {file: {kubeConfigPath: /etc/d.yaml, kubeConfig: {user: {exec: {command: login}}}}}}}";
    let machine = node(spec, Role::Worker, "1.34");
    assert_eq!(files(&machine)[0], "0640 /etc/d.yaml");
    assert_eq!(
        yaml(text_of(&machine, JOIN))["discovery"],
        json!({"file": {"kubeConfigPath": "/etc/d.yaml"}})
    );
    let kubeconfig = yaml(text_of(&machine, "/etc/d.yaml"));
    let ca = base64::engine::general_purpose::STANDARD.encode(CA);
    assert_eq!(
        kubeconfig["clusters"][0]["cluster"],
        json!({"server": "https://api.example.net:6443", "certificate-authority-data": ca})
    );
    assert_eq!(
        kubeconfig["users"][0]["user"]["exec"],
        json!({"command": "login", "apiVersion": "client.authentication.k8s.io/v1", "interactiveMode": "Never"})
    );
}

#[test]
fn the_node_name_stays_jinja_and_whatever_fills_it_stays_text() {
    let tag = r#"{{ ds.meta_data["local_hostname"] }}"#;
    let name = format!("joinConfiguration: {{nodeRegistration: {{name: '{tag}'}}}}");
    let machine = node(&format!("{{{name}}}"), Role::Worker, "1.34");
    let filled = jinja_file(&machine).unwrap().replace(tag, "0123 'a': #b");
    assert_eq!(yaml(&filled)["nodeRegistration"]["name"], "0123 'a': #b");

    let machine = node(&format!("{{format: ignition, {name}}}"), Role::Worker, "1.34");
    assert_eq!(files(&machine), ["0600 /etc/kubeadm.yml", "0700 /etc/kubeadm.sh"]);
    assert_eq!(machine.commands[0].unit.as_deref(), Some("kubeadm.service"));
}

#[test]
fn a_later_layers_command_follows_commands_that_have_jinja() {
    let manifest = config("{preKubeadmCommands: ['echo {{ v1.local_hostname }}']}");
    let layer = "firstboot: v1\ncommands: [{name: later, script: a}]";
    let sources = [Source::new("a", &manifest), Source::new("b", layer)];
    let input = Input::read_layers(&sources, &ReadOptions::new().kubeadm(Options::new(Role::None)));
    let commands = input.unwrap().into_machine().commands;
    assert_eq!(Vec::from_iter(commands.iter().map(|it| it.name.as_str())), ["kubeadm", "later"]);
    assert_eq!(Vec::from_iter(commands[0].metadata.values()), [&Metadata::ShortHostname]);
}

#[test]
fn a_fact_that_the_target_lacks_is_refused_at_its_field() {
    let spec = "{joinConfiguration: {nodeRegistration: {name: '{{ instance_id }}'}}, postKubeadmCommands: [a, '{{ v1.region }}']}";
    let text = config(spec) + &certificates("demo");
    let input = read_with(&text, options(Role::Worker, "1.34")).unwrap();
    assert_eq!(
        summary(&input.render(&Target::for_os(Os::FLATCAR)).unwrap_err()),
        [
            "needs-platform spec.joinConfiguration.nodeRegistration.name",
            "needs-platform spec.postKubeadmCommands.1"
        ]
    );
}
