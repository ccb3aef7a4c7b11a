//! The shipped examples for providers, on more inputs than their own `main` has.
#![allow(dead_code)]

#[path = "../../examples/eks.rs"]
mod eks;
#[path = "../../examples/infrastructure.rs"]
mod infrastructure;
#[path = "../../examples/tenant_snippet.rs"]
mod tenant_snippet;

use bootstrap_convert::cloud_init::user_data::{Part, UserData};
use bootstrap_convert::kubeadm::{Options, Role};
use bootstrap_convert::model::Machine;
use bootstrap_convert::{Engine, Format, Input, Os, Pack, ReadOptions, Source, Target};
use serde_json::json;
use testkit::{corpus, rig};

use crate::KEY;

fn read(user_data: impl AsRef<[u8]>) -> Machine {
    let input = Input::read(user_data.as_ref(), &ReadOptions::new()).unwrap();
    assert!(input.warnings().is_empty(), "{}", input.warnings());
    input.into_machine()
}

fn k3s(user_data: &str, os: Os) -> (Option<bootstrap_convert::UserData>, [String; 2]) {
    let (server, labels) = ("https://api.example.net:6443".into(), vec!["a=b: c".into()]);
    let spec = tenant_snippet::Spec { server, labels, user_data: user_data.into() };
    let (data, condition) = tenant_snippet::reconcile(&spec, "s3cret", os);
    (data, ["status", "message"].map(|key| condition[key].as_str().unwrap().into()))
}

#[test]
fn a_tenants_commands_run_before_the_node_joins_on_either_engine() {
    for os in [Os::UBUNTU, Os::FLATCAR] {
        let (data, [status, message]) = k3s("runcmd: [prepare]\nhostname: mine", os);
        let warning = "spec.userData:2:1: warning[no-effect]: hostname: this key is left out here";
        assert_eq!((&*status, message), ("True", format!("{warning}; take it out")));
        let machine = read(data.unwrap());
        assert_eq!(Vec::from_iter(machine.commands.iter().map(|it| &*it.name)), ["runcmd", "join"]);
        assert_eq!((machine.hostname, machine.files.len()), (None, 1));
    }
}

#[test]
fn a_tenants_command_may_name_instance_data_with_or_without_headers() {
    for headers in ["", "## template: jinja\n", "## template: jinja\n#cloud-config\n"] {
        for os in [Os::UBUNTU, Os::FLATCAR] {
            let snippet = format!("{headers}runcmd:\n- echo {{{{ ds.meta_data.hostname }}}}\n");
            let (data, [_, message]) = k3s(&snippet, os);
            assert_eq!(message, "");
            let commands = read(data.unwrap()).commands;
            let shown = Vec::from_iter(commands.iter().map(|it| (&*it.name, it.metadata.len())));
            assert_eq!(shown, [("runcmd", 1), ("join", 0)]);
        }
        let snippet =
            format!("{headers}timezone: UTC\nruncmd: ['echo {{{{ ds.meta_data.label }}}}']\n");
        let (_, [_, message]) = k3s(&snippet, Os::UBUNTU);
        let line = 2 + headers.lines().count();
        assert!(
            message.starts_with(&format!("spec.userData:{line}:1: error[conflict]: runcmd: ")),
            "{message}"
        );
    }
}

#[test]
#[ignore = "needs the rig"]
fn a_tenants_command_gets_its_value_before_the_node_joins() {
    let snippet = "runcmd:\n- sleep 1; echo {{ ds.meta_data.local_hostname }} >>/srv/order\n";
    let join = crate::machine("commands: [{name: join, script: 'echo join >>/srv/order'}]");
    let sources =
        [Source::new("tenant", snippet).format(Format::CloudConfig), Source::machine("ours", join)];
    let input = Input::read_layers(&sources, &ReadOptions::new()).unwrap();
    let data = input.render(&Target::for_os(Os::DEBIAN).bootstrap_data()).unwrap().value;
    let metadata = [("RIG_META_DATA", "instance-id: rig\nlocal-hostname: web-7")];
    let booted = rig::boot(rig::Engine::CloudInit, data.as_ref(), 1, &metadata);
    booted.healthy().unwrap();
    assert_eq!(booted.fact(1, "file:/srv/order")["text"], "web-7\njoin\n");
}

#[test]
fn a_tenants_faults_are_in_the_condition_and_the_token_is_not() {
    for (snippet, os, start) in [
        ("packages: [jq]", Os::FLATCAR, "spec.userData:1:1: error[unsupported]: packages: "),
        ("\npower_state: {mode: reboot}", Os::UBUNTU, "spec.userData:2:1: error[forbidden]: "),
        ("runcmd: [a\n", Os::UBUNTU, "spec.userData:"),
        ("#!/bin/sh\nreboot", Os::UBUNTU, "spec.userData: error[unsupported-format]: "),
        (
            "write_files: [{path: /etc/rancher/k3s/config.yaml, content: a}]",
            Os::UBUNTU,
            "spec.userData:1:61: error[conflict]: write_files.0.content: a later layer sets this differently (see files.0.content in k3s); give `files[/etc/rancher/k3s/config.yaml].content` the same",
        ),
        (&format!("packages: [{}]", "[a, b, c], ".repeat(90)), Os::UBUNTU, "spec.userData:1:12: "),
    ] {
        let (data, [status, message]) = k3s(snippet, os);
        assert!(data.is_none() && status == "False", "{snippet}");
        assert!(message.starts_with(start), "{message}");
        assert!(message.len() <= 1024 && !message.contains("s3cret") && !message.contains("`--"));
    }
}

const WORKER: &str = "apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfig
metadata: {name: a}
spec:
  files: [{path: /etc/name, content: '{{ ds.meta_data.local_hostname }}'}]
  users: [{name: capi, sudo: ALL=(ALL) NOPASSWD:ALL}]
  joinConfiguration:
    discovery:
      bootstrapToken: {apiServerEndpoint: 'a:6443', token: abcdef.0123456789abcdef, unsafeSkipCAVerification: true}
";

#[test]
fn a_name_and_a_key_join_our_own_bootstrap_data_packed_or_not() {
    let mut kubeadm = Options::new(Role::Worker);
    kubeadm.kubernetes_version = Some("v1.34.0".parse().unwrap());
    let input = Input::read(WORKER.as_bytes(), &ReadOptions::new().kubeadm(kubeadm)).unwrap();
    for os in [Os::UBUNTU, Os::FLATCAR] {
        let enriched = [Pack::Never, Pack::Always].map(|pack| {
            let data = input.render(&Target::for_os(os.clone()).pack(pack)).unwrap().value;
            infrastructure::enrich(data.as_ref(), os.clone(), "worker-7", KEY).unwrap().value
        });
        assert_eq!(enriched[0], enriched[1]);
        let is_template =
            enriched[0].as_bytes().starts_with(b"## template: jinja\n#cloud-config\n");
        assert_eq!(is_template, os.engine == Engine::CloudInit);
        let mut machine = read(&enriched[0]);
        assert_eq!(machine.hostname.take().as_deref(), Some("worker-7"));
        assert_eq!(machine.users.pop().unwrap().ssh_authorized_keys, [KEY.parse().unwrap()]);
        let data = input.render(&Target::for_os(os)).unwrap().value;
        assert_eq!(machine.canonical().to_yaml(), read(data).canonical().to_yaml());
    }
}

/// Data in the forms that Cluster API's own bootstrap provider writes, each with a name of its own.
const STOCK: [(rig::Engine, &str); 2] = [
    (
        rig::Engine::CloudInit,
        "## template: jinja\n#cloud-config\nhostname: template\nwrite_files:
- {path: /srv/id, owner: 'root:root', permissions: '0640', content: '{{ ds.meta_data.instance_id }}'}
runcmd:\n- 'cp /srv/id /srv/joined && mkdir -p /run/cluster-api && echo success > /run/cluster-api/bootstrap-success.complete'\n",
    ),
    (
        rig::Engine::Ignition,
        r#"{"ignition": {"config": {}, "version": "2.3.0"}, "storage": {"files": [
  {"filesystem": "root", "path": "/etc/hostname", "mode": 420, "contents": {"source": "data:,template%0A"}},
  {"filesystem": "root", "path": "/srv/id", "mode": 416, "contents": {"source": "data:,rig"}}]},
 "systemd": {"units": [{"name": "kubeadm.service", "enabled": true,
  "contents": "[Service]\nType=oneshot\nExecStart=/bin/cp /srv/id /srv/joined\n[Install]\nWantedBy=multi-user.target\n"}]}}"#,
    ),
];

#[test]
#[ignore = "needs the rig"]
fn the_stock_providers_data_boots_with_the_name_and_the_key() {
    for (engine, data) in STOCK {
        let (os, like) = match engine {
            rig::Engine::CloudInit => (Os::UBUNTU, rig::Like::Ubuntu),
            rig::Engine::Ignition => (Os::FLATCAR, rig::Like::Flatcar),
        };
        let enriched = infrastructure::enrich(data.as_bytes(), os, "worker-7", KEY).unwrap().value;
        let booted = like.boot(enriched.as_ref(), 1, &[]);
        booted.healthy().unwrap();
        assert_eq!(booted.fact(1, "file:/etc/hostname")["text"], "worker-7\n");
        assert_eq!(booted.fact(1, "file:/srv/joined")["text"], "rig");
        assert!(booted.fact(1, "user:ops").to_string().contains(KEY), "{engine:?}");
    }
}

fn eks_parts(given: &str) -> Vec<Part> {
    let merged = eks::user_data(given, &json!({"name": "demo"})).unwrap();
    assert!(merged.warnings.iter().all(|it| it.code != "unhandled-part"), "{}", merged.warnings);
    UserData::parse(merged.value.as_ref()).unwrap().parts
}

#[test]
fn the_users_part_comes_first_for_eks_in_any_form() {
    let (script, nodeadm) = ("text/x-shellscript", "application/node.eks.aws");
    let config = "apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\n";
    let mime = format!(
        "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=\"//\"\n\n--//\nContent-Type: {script}\n\n#!/bin/sh\n\n--//\nContent-Type: {nodeadm}\n\n{config}\n--//--\n"
    );
    for (given, expected) in [
        ("", &[][..]),
        ("#!/bin/sh\n", &[(script, "#!/bin/sh\n")]),
        (config, &[(nodeadm, config)]),
        (&mime, &[(script, "#!/bin/sh\n"), (nodeadm, config)]),
    ] {
        let parts = eks_parts(given);
        let shown = Vec::from_iter(parts.iter().map(|part| {
            (part.content_type.as_ref().unwrap().mime_type(), str::from_utf8(&part.body).unwrap())
        }));
        let (theirs, ours) = shown.split_at(expected.len());
        assert_eq!(theirs, expected);
        assert!(ours[0].0 == nodeadm && ours[0].1.contains(r#""name":"demo""#), "{given}");
    }
}

#[test]
fn a_script_for_eks_may_name_instance_data_and_is_told_of_its_first_line() {
    let parts = eks_parts("## template: jinja\n#!/bin/sh\necho {{ v1.instance_id }}\n");
    assert!(parts.iter().any(|part| String::from_utf8_lossy(&part.body).contains("instance_id")));
    let refusal = eks::user_data("echo hello", &json!({})).unwrap_err().to_string();
    assert!(refusal.ends_with("start it with `#!/bin/sh`"), "{refusal}");
}

#[test]
#[ignore = "needs the corpus"]
fn real_user_data_for_eks_keeps_its_parts_in_front() {
    let names = corpus::files("cloud-config/user-data", ".mime");
    let names = Vec::from_iter(names.into_iter().filter(|name| name.contains("/eks-al2023")));
    assert!(names.len() >= 3);
    for text in names.iter().map(|name| corpus::text(name)) {
        let bodies = |parts: Vec<Part>| Vec::from_iter(parts.into_iter().map(|part| part.body));
        let theirs = bodies(UserData::parse(text.as_bytes()).unwrap().parts);
        assert!(bodies(eks_parts(&text)).starts_with(&theirs));
    }
}

#[test]
#[ignore = "needs the rig"]
fn the_users_script_runs_before_the_providers_command() {
    // It supplies the program that the provider's command calls.
    let script = "#!/bin/sh\nsleep 1\nprintf '#!/bin/sh\\necho $1 >/srv/disks\\n' >/usr/bin/setup-local-disks
chmod +x /usr/bin/setup-local-disks\n";
    let merged = eks::user_data(script, &json!({"name": "demo"})).unwrap().value;
    let booted = rig::boot(rig::Engine::CloudInit, merged.as_ref(), 1, &[]);
    assert_eq!(booted.fact(1, "file:/srv/disks")["text"], "raid0\n");
}
