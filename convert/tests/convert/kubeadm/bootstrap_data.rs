//! The form that infrastructure providers count on under cloud-init.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use bootstrap_convert::cloud_init::jinja;
use bootstrap_convert::document::gzip;
use bootstrap_convert::kubeadm::api::KubeadmConfig;
use bootstrap_convert::kubeadm::{Facts, Provider, Role, bootstrap};
use bootstrap_convert::{
    Input, Os, Pack, Platform, ReadOptions, Source, Target, canonical_for, render,
};
use serde_json::{Value, json};

use super::{CA, TOKEN, certificates, config, options, read_with, secret, yaml};
use crate::{KEY, machine, summary};

const HEADER: &str = "## template: jinja\n#cloud-config\n";
/// Text that Jinja would change, or fail on.
pub(crate) const AWKWARD: &str =
    "{{ password }} {{ .Name }} {% endraw %} {% raw %}\n${#list[@]} {# é #} {{{ }}} {\n{%- if\n";

/// The top-level keys of bootstrap data, sorted. It has to be one template.
pub(crate) fn keys_of(data: &[u8]) -> Vec<String> {
    let text = str::from_utf8(data).unwrap().strip_prefix(HEADER).unwrap();
    let lines = text.lines().filter(|line| line.starts_with(char::is_alphabetic));
    let mut keys: Vec<_> = lines.map(|line| line.split(':').next().unwrap().into()).collect();
    keys.sort();
    keys
}

/// The data as a reader has it that fills in no template.
pub(crate) fn cloud_config(data: &str) -> Value {
    yaml(data)
}

/// A worker with `spec`, and with [`AWKWARD`] in the files `/srv/encoded` and `/srv/secret`.
pub(crate) fn awkward_manifests(mut spec: Value) -> String {
    let packed = STANDARD.encode(gzip::compress(AWKWARD.as_bytes()));
    let from = json!({"secret": {"name": "s", "key": "k"}});
    spec["files"] = json!([
        {"path": "/srv/encoded", "encoding": "gzip+base64", "content": packed},
        {"path": "/srv/secret", "permissions": "0600", "contentFrom": from},
    ]);
    config(&spec.to_string()) + &secret("s", json!({"k": AWKWARD})) + &certificates("demo")
}

/// A worker's data for the rig's system.
pub(crate) fn with_layers(manifests: &str, layers: &[&str]) -> String {
    let texts = [manifests].into_iter().chain(layers.iter().copied());
    let sources: Vec<_> = texts.map(|text| Source::new("input", text)).collect();
    let options = ReadOptions::new().kubeadm(options(Role::Worker, "v1.34.0"));
    let input = Input::read_layers(&sources, &options).unwrap();
    let data = input.render(&Target::for_os(Os::DEBIAN)).unwrap().value;
    String::from_utf8(data.into_bytes()).unwrap()
}

fn worker(spec: &str) -> String {
    config(spec) + &certificates("demo")
}

fn facts() -> Facts {
    let mut facts = Facts::new("demo", "v1.34.0".parse().unwrap());
    facts.endpoint = Some("api.example.net:6443".parse().unwrap());
    facts.token = Some(TOKEN.parse().unwrap());
    facts.secrets.insert("demo-ca", [("tls.crt", CA)]);
    facts
}

#[test]
fn a_plain_worker_is_two_files_and_kubeadm_by_every_way_and_on_every_platform() {
    let manifests = worker("{}");
    let object: KubeadmConfig = serde_json::from_value(yaml(&manifests)).unwrap();
    let input = read_with(&manifests, options(Role::Worker, "v1.34.0")).unwrap();
    let machine = object.spec.to_machine(Role::Worker, &facts()).unwrap().value;
    for platform in Platform::ALL.iter().cloned().map(Some).chain([None]) {
        let mut target = Target::for_os(Os::UBUNTU);
        target.platform = platform;
        let Ok(data) = input.render(&target) else { continue };
        assert_eq!(data.value, render(&machine, &target).unwrap().value);
        let done = bootstrap(&object, Role::Worker, &facts(), &target, "now");
        assert_eq!(data.value, done.secret.unwrap().value);
        assert_eq!(keys_of(data.value.as_bytes()), ["runcmd", "write_files"]);
    }
    let config = cloud_config(&with_layers(&manifests, &[]));
    let files = config["write_files"].as_array().unwrap();
    let paths = ["/run/kubeadm/kubeadm-join-config.yaml", "/run/cluster-api/placeholder"];
    assert_eq!(Vec::from_iter(files.iter().map(|file| &file["path"])), paths);
    let kubeadm = "kubeadm join --config /run/kubeadm/kubeadm-join-config.yaml && echo success > /run/cluster-api/bootstrap-success.complete\n";
    assert_eq!(config["runcmd"], json!(["test -e /run/cluster-api/placeholder || exit", kubeadm]));
}

#[test]
fn the_docker_provider_finds_two_documents_in_the_first_control_planes_file() {
    let manifests = worker("{}");
    let input = read_with(&manifests, options(Role::Init, "v1.34.0")).unwrap();
    let data = input.render(&Target::for_os(Os::DEBIAN).provider(Provider::Docker)).unwrap();
    assert_eq!(summary(&data.warnings), [""; 0]);
    let config = cloud_config(str::from_utf8(data.value.as_bytes()).unwrap());
    let mut files = config["write_files"].as_array().unwrap().iter();
    let file = files.find(|file| file["path"] == "/run/kubeadm/kubeadm.yaml").unwrap();
    let pieces: Vec<_> = file["content"].as_str().unwrap().split("---\n").collect();
    assert_eq!((pieces.len(), &yaml(pieces[2])["kind"]), (3, &json!("InitConfiguration")));
}

#[test]
fn a_key_comes_only_with_the_field_or_layer_that_calls_for_it() {
    let users =
        format!("{{users: [{{name: a, groups: b, shell: /bin/sh, sshAuthorizedKeys: [{KEY}]}}]}}");
    let unit = "firstboot: v1\nunits: [{name: a.service, masked: true}, {name: b.service, contents: '[Service]'}]";
    let nodes =
        "firstboot: v1\nlinks: [{path: /a, target: b}]\ndirectories: [{path: /c, mode: '0700'}]";
    for (spec, layer, further) in [
        (users.as_str(), "", &["users"][..]),
        ("{ntp: {servers: [a]}}", "", &["ntp"]),
        ("{bootCommands: [a]}", "", &["bootcmd"]),
        (
            "{files: [{path: /etc/containerd/config.toml}, {path: /tmp/a}, {path: /a, append: true}]}",
            "",
            &[],
        ),
        ("{preKubeadmCommands: ['echo {{ v1.local_hostname }}']}", unit, &[]),
        (
            "{preKubeadmCommands: ['echo {{ ds.meta_data.label }}']}",
            "#cloud-config\nruncmd: [a]",
            &[],
        ),
        ("{format: ignition}", nodes, &[]),
        ("{}", "#!/bin/bash\necho a", &[]),
        ("{}", "firstboot: v1\nkernelModules: [overlay]\nsysctl: {net.ipv4.ip_forward: '1'}", &[]),
        ("{}", "firstboot: v1\nfilesystems: [{device: /dev/sdb, format: ext4}]", &["bootcmd"]),
    ] {
        let data =
            with_layers(&worker(spec), &Vec::from_iter(Some(layer).filter(|it| !it.is_empty())));
        let mut keys = keys_of(data.as_bytes());
        keys.retain(|key| key != "runcmd" && key != "write_files");
        assert_eq!(keys, further, "{spec} {layer}");
    }
}

#[test]
fn text_that_is_not_jinja_is_hidden_from_it_and_needs_no_template_engine() {
    let data = with_layers(&awkward_manifests(json!({})), &[]);
    assert!(["{{", "{%", "{#"].iter().all(|opener| !data.contains(opener)));
    let config = cloud_config(&data);
    let encoded = STANDARD.decode(config["write_files"][0]["content"].as_str().unwrap());
    assert_eq!(encoded.unwrap(), AWKWARD.as_bytes());
    assert_eq!(config["write_files"][1]["content"], AWKWARD);
}

#[test]
fn the_data_reads_back_as_its_machine_and_keeps_its_form_under_another_layer() {
    let live =
        json!({"joinConfiguration": {"nodeRegistration": {"name": "{{ v1.local_hostname }}"}}});
    let target = Target::for_os(Os::DEBIAN);
    for spec in [json!({}), live, json!({"format": "ignition"})] {
        let manifests = awkward_manifests(spec);
        let original = read_with(&manifests, options(Role::Worker, "v1.34.0")).unwrap();
        let data = with_layers(&manifests, &[]);
        let again = Input::read(data.as_bytes(), &ReadOptions::new()).unwrap();
        assert_eq!(summary(again.warnings()), [""; 0]);
        assert_eq!(again.machine().clone().canonical(), original.machine().clone().canonical());
        assert_eq!(again.render(&target).unwrap().value.as_bytes(), data.as_bytes());

        let layer =
            format!("#cloud-config\nhostname: a\nssh_authorized_keys: [{KEY}]\nruncmd: [b]");
        let sources = [Source::new("data", &data), Source::new("layer", &layer)];
        let added = Input::read_layers(&sources, &ReadOptions::new()).unwrap().render(&target);
        let keys = keys_of(added.unwrap().value.as_bytes());
        assert!(keys.contains(&"hostname".into()) && !keys.contains(&"bootcmd".into()), "{keys:?}");
    }
}

#[test]
fn another_bootstrap_providers_data_keeps_its_header_and_gets_nothing_of_ours() {
    let body = "write_files:\n  - path: /etc/a\n    content: b\n\
        runcmd:\n  - |\n    k3s agent && echo success > /run/cluster-api/bootstrap-success.complete\n";
    let data = [HEADER, body].concat();
    let input = Input::read(data.as_bytes(), &ReadOptions::new()).unwrap();
    let again = input.render(&Target::for_os(Os::UBUNTU)).unwrap().value;
    assert_eq!(str::from_utf8(again.as_bytes()).unwrap(), data);
}

#[test]
fn a_machine_without_the_sentinel_is_bootstrap_data_only_if_the_target_says_so() {
    let (machine, target) = (machine("files: [{path: /a}]"), Target::for_os(Os::UBUNTU));
    assert!(render(&machine, &target).unwrap().value.as_bytes().starts_with(b"#cloud-config"));
    let data = render(&machine, &target.bootstrap_data()).unwrap().value;
    assert_eq!(keys_of(data.as_bytes()), ["write_files"]);
    assert_eq!(*Input::read(data.as_bytes(), &ReadOptions::new()).unwrap().machine(), machine);
}

#[test]
fn on_aws_the_data_is_packed_or_refused_only_as_ec2s_user_data() {
    let manifests = worker(&format!("{{files: [{{path: /a, content: {}}}]}}", "a".repeat(40_000)));
    let input = read_with(&manifests, options(Role::Worker, "v1.34.0")).unwrap();
    for os in [Os::UBUNTU, Os::FLATCAR] {
        let target = Target::for_os(os).platform(Platform::AWS);
        let size = |target: &Target| input.render(target).map(|it| it.value.as_bytes().len());
        assert!(size(&target).unwrap() > 40_000);
        let direct = target.provider(Provider::AwsUserData);
        assert!(size(&direct).unwrap() < 16_384);
        assert_eq!(summary(&size(&direct.pack(Pack::Never)).unwrap_err()), ["too-large "]);
    }
}

#[test]
fn where_only_text_is_taken_the_packed_template_still_hides_its_text() {
    let large = format!("firstboot: v1\nfiles: [{{path: /a, content: '{}'}}]", "é{{".repeat(9000));
    let manifests = worker("{}");
    let sources = [Source::new("a", &manifests), Source::new("b", &large)];
    let reading = ReadOptions::new().kubeadm(options(Role::Worker, "v1.34.0"));
    let input = Input::read_layers(&sources, &reading).unwrap();
    let data = input.render(&Target::for_os(Os::UBUNTU).platform(Platform::HETZNER)).unwrap().value;
    assert!(data.as_bytes().is_ascii() && data.as_bytes().len() < 32_768);
    let again = Input::read(data.as_bytes(), &ReadOptions::new()).unwrap();
    assert_eq!((again.machine(), again.warnings().len()), (input.machine(), 0));
}

#[test]
fn a_secret_is_a_template_only_if_it_names_instance_data() {
    let spec = config("{files: [{path: /a, contentFrom: {secret: {name: s, key: k}}}]}");
    for (value, is_template) in
        [("a{{b}}{#c#}", false), ("{{ ds.meta_data.label }}", true), ("{{ instance_id }}", true)]
    {
        let manifests = spec.clone() + &secret("s", json!({"k": value}));
        let data = super::read(&manifests).unwrap().render(&Target::for_os(Os::UBUNTU)).unwrap();
        assert_eq!(summary(&data.warnings), [""; 0]);
        let text = str::from_utf8(data.value.as_bytes()).unwrap();
        assert_eq!(jinja::find_tag(text).map(|tag| &text[tag]), is_template.then_some(value));
    }
}

#[test]
fn every_generated_machine_renders_as_a_template_without_tags_and_reads_back() {
    let target = Target::for_os(Os::DEBIAN).bootstrap_data();
    for machine in crate::generate::machines(60) {
        let data = render(&machine, &target).unwrap().value;
        let text = str::from_utf8(data.as_bytes()).unwrap();
        assert!(text.starts_with(HEADER) && jinja::find_tag(text).is_none(), "{text}");
        let again = Input::read(data.as_bytes(), &ReadOptions::new()).unwrap();
        assert!(again.warnings().iter().all(|it| !it.code.contains("receipt")), "{text}");
        assert_eq!(canonical_for(again.machine(), &target), canonical_for(&machine, &target));
    }
}
