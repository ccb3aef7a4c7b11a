use bootstrap_convert::kubeadm::{Options, Role};
use bootstrap_convert::model::Revealed;
use bootstrap_convert::model::{Content, Machine, User};
use bootstrap_convert::{Engine, Findings, Input, Os, ReadOptions, Source, Target, Values, render};
use proptest::prelude::*;
use serde_json::{Value, json};
use testkit::corpus;

use crate::{generate, machine, places};

fn read<'a>(texts: &[&'a str], options: &ReadOptions) -> Result<Input<'a>, Findings> {
    let sources: Vec<_> = texts
        .iter()
        .zip(["a", "b", "c", "d"])
        .map(|(text, name)| Source::new(name, *text))
        .collect();
    Input::read_layers(&sources, options)
}

fn example(name: &str) -> String {
    std::fs::read_to_string(testkit::repository(&format!("examples/layers/{name}.yaml"))).unwrap()
}

fn text<'m>(machine: &'m Machine, path: &str) -> Option<&'m str> {
    match &machine.files.iter().find(|file| file.path.as_str() == path)?.content {
        Content::Text(text) => Some(text),
        _ => None,
    }
}

#[test]
fn a_conflict_shows_both_places_and_the_way_out() {
    let first = "firstboot: v1\nfiles:\n- path: /b\n- path: /a\n  content: s3cret\n";
    let second = "firstboot: v1\nfiles: [{path: /a, content: other}]";
    let expected = "b:2:29: error[conflict]: files.0.content: an earlier layer sets this differently (see a:5:12); \
        to override it, list `files[/a].content` under `replace` in a model file";
    assert_eq!(read(&[first, second], &ReadOptions::new()).unwrap_err().to_string(), expected);
}

#[test]
fn findings_about_the_merged_machine_point_at_the_layer_that_is_at_fault() {
    let first = "firstboot: v1\nfiles: [{path: /a}]\nunits: [{name: a.service, enabled: true}]";
    let second =
        "firstboot: v1\nlinks: [{path: /a, target: b}]\nunits:\n- name: a.service\n  masked: true";
    let findings = read(&[first, second], &ReadOptions::new()).unwrap_err();
    assert_eq!(places(&findings), ["duplicate b:2:16", "contradiction b:5:11"]);
    let others = findings.iter().filter_map(|finding| finding.other.clone()).collect();
    assert_eq!(places(&others), ["duplicate a:2:16", "contradiction a:3:36"]);

    let third = "firstboot: v1\n\nntp: {servers: [a]}";
    let input = read(&[first, third, "firstboot: v1"], &ReadOptions::new()).unwrap();
    assert_eq!(
        places(&input.render(&Target::new(Engine::Ignition)).unwrap_err()),
        ["needs-os b:3:1"]
    );
}

#[test]
fn faults_of_all_layers_come_in_one_run() {
    let findings = read(
        &["firstboot: v1\nfile: []", "nothing: here", "firstboot: v1\nremove: [a b]"],
        &ReadOptions::new(),
    );
    assert_eq!(
        places(&findings.unwrap_err()),
        ["unknown-key a:2:1", "unknown-format b", "invalid-value c:2:10"]
    );
    let alone = read(&["firstboot: v1\nremove: [hostname]"], &ReadOptions::new());
    assert_eq!(places(&alone.unwrap_err()), ["not-there a:2:10"]);
}

#[test]
fn any_format_is_a_layer_and_imported_commands_all_run() {
    let texts = [
        "#cloud-config\nwrite_files: [{path: /a, content: one}]\nruncmd: [first]",
        "#cloud-config\nwrite_files: [{path: /a, content: ' two', append: true, permissions: '0600'}]\nruncmd: [second]",
        r#"{"ignition": {"version": "3.4.0"}, "storage": {"files": [{"path": "/a", "mode": 384}]}}"#,
        "variant: fcos\nversion: 1.5.0\nstorage: {files: [{path: /a, append: [{inline: ' three'}]}]}",
    ];
    let merged = read(&texts, &ReadOptions::new()).unwrap().into_machine();
    assert_eq!(
        merged.files,
        machine("files: [{path: /a, content: one two three, mode: '0600', owner: 'root:root', method: replaceFile}]")
            .files
    );
    let commands: Vec<_> =
        merged.commands.iter().map(|it| (it.name.as_str(), it.script.trim())).collect();
    assert_eq!(commands, [("runcmd", "first"), ("runcmd-2", "second")]);

    let other = "variant: fcos\nversion: 1.5.0\nstorage:\n  files:\n  - path: /a\n    contents: {inline: other}";
    let conflict = read(&[texts[0], other], &ReadOptions::new()).unwrap_err();
    assert_eq!(places(&conflict), ["conflict b:6:5"]);
    assert!(conflict.to_string().contains("(see a:2:35)"), "{conflict}");
}

#[test]
fn all_eight_combinations_of_the_example_features_have_just_their_parts() {
    let files = ["base", "gpu", "proxy", "hardening"].map(example);
    for bits in 0..8 {
        let [gpu, proxy, hardening] = [1, 2, 4].map(|bit| bits & bit != 0);
        let chosen = files.iter().zip([true, gpu, proxy, hardening]).filter(|(_, is_on)| *is_on);
        let mut values = Values::new().set("admins", json!({"ops": [crate::KEY]}));
        values = if proxy { values.set("proxy", "http://p:3128") } else { values };
        values = if hardening { values.set("profile", "strict") } else { values };
        let texts: Vec<_> = chosen.map(|(text, _)| text.as_str()).collect();
        let input = read(&texts, &ReadOptions::new().values(values)).unwrap();
        let machine = input.machine();

        let only = |is_on: bool, text: &'static str| if is_on { text } else { "" };
        let motd = ["Managed node\n", only(gpu, "With GPUs\n"), only(proxy, "Behind a proxy\n")];
        assert_eq!(text(machine, "/etc/motd"), Some(&*motd.concat()));
        let sysctl = ["net.ipv4.ip_forward = 1\n", only(hardening, "kernel.kptr_restrict = 2\n")];
        assert_eq!(text(machine, "/etc/sysctl.d/90-node.conf"), Some(&*sysctl.concat()));
        assert_eq!(
            text(machine, "/etc/modules-load.d/gpu.conf"),
            gpu.then_some("nvidia\nnvidia_uvm\n")
        );
        let environment = "HTTPS_PROXY=http://p:3128\nNO_PROXY=localhost,127.0.0.1\n";
        assert_eq!(text(machine, "/etc/proxy.env"), proxy.then_some(environment));
        let commands: Vec<_> =
            machine.commands.iter().map(|command| command.name.as_str()).collect();
        assert_eq!(
            commands.join(" "),
            ["tune ", only(gpu, "check-gpu "), "report", only(hardening, " lock-modules")].concat()
        );
        assert_eq!((machine.units.len(), machine.units[0].dropins.len()), (1, usize::from(proxy)));
        assert_eq!(machine.ssh_password_login, hardening.then_some(false));
        assert_eq!(machine.users[0].ssh_authorized_keys[0].as_str(), crate::KEY);
        for os in [Os::FEDORA_COREOS, Os::UBUNTU] {
            assert_eq!(input.render(&Target::for_os(os)).unwrap().warnings, Findings::new());
        }
    }
}

/// Checks that the CI layer adds its script and first command to an object, and nothing else.
fn assert_ci_layer_only_adds(manifest: &str, values: &Values, role: Role) {
    let mut options = Options::new(role);
    options.kubernetes_version = "v1.34.0".parse().ok();
    options.endpoint = "api.example.net:6443".parse().ok();
    options.token = "abcdef.0123456789abcdef".parse().ok();
    options.ca_cert_hashes.extend(format!("sha256:{}", "0".repeat(64)).parse());
    let options = ReadOptions::new().kubeadm(options).values(values.clone());
    // Alone, a manifest keeps commands with Jinja as `runcmd`, and not as a command of the model.
    let own = read(&[manifest, "firstboot: v1"], &options).unwrap().into_machine();

    let values =
        values.clone().set("ciVersion", "v1.35.0+abc").set("controlPlane", role == Role::Init);
    let layer = example("ci-artifacts");
    let mut merged = read(&[manifest, &layer], &options.values(values)).unwrap().into_machine();
    render(&merged, &Target::for_os(Os::UBUNTU)).unwrap();

    let script = text(&merged, "/etc/kubernetes/ci-artifacts.sh").unwrap();
    assert!(script.contains("version='v1.35.0+abc'\n") && script.contains("image kube-proxy\n"));
    for image in ["kube-apiserver", "kube-controller-manager", "kube-scheduler"] {
        assert_eq!(script.contains(image), role == Role::Init);
    }
    merged.files.pop();
    assert_eq!(merged.commands.remove(0).name.as_str(), "ci-artifacts");
    assert!(own.files.len() > 1 && !own.commands.is_empty());
    assert_eq!(merged.to_yaml(), own.to_yaml());
}

#[test]
fn the_ci_layer_leaves_a_manifests_own_files_and_commands() {
    let manifest = "apiVersion: bootstrap.cluster.x-k8s.io/v1beta2\nkind: KubeadmConfig\nmetadata: {name: a}\n\
        spec: {files: [{path: /b}, {path: /a}], preKubeadmCommands: [two, one]}";
    for role in [Role::Init, Role::Worker] {
        assert_ci_layer_only_adds(manifest, &Values::new(), role);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn the_ci_layer_leaves_a_real_providers_files_and_commands() {
    let values =
        Values::new().read(&Source::new("vars", &corpus::bytes("kubeadm/vars.json"))).unwrap();
    for (name, role) in [
        ("vsphere-v1beta2-kcp-node-ipam", Role::Init),
        ("gcp-v1beta1-kct-prow-ci-version", Role::Worker),
    ] {
        assert_ci_layer_only_adds(
            &corpus::text(&format!("kubeadm/with-vars/{name}.yaml")),
            &values,
            role,
        );
    }
}

#[test]
fn an_entry_keeps_its_own_engines_way_until_another_layer_needs_more() {
    use bootstrap_convert::model::Method::{Create, Deferred, Plain, Replace, ReplaceFile};

    let plain = "#cloud-config\nusers: [a, b]\nwrite_files: [{path: /a, content: x}]";
    let butane =
        "variant: fcos\nversion: 1.5.0\nstorage: {files: [{path: /a, contents: {inline: x}}]}";
    let deferred =
        "#cloud-config\nwrite_files: [{path: /a, content: y, append: true, defer: true}]";
    let added = "firstboot: v1\nfiles: [{path: /a, content: y, append: true}]";
    for (layers, expected) in [
        ([plain, "firstboot: v1\nfiles: [{path: /a, mode: '0755'}, {path: /b}]"], Plain),
        ([plain, deferred], Deferred),
        ([plain, added], ReplaceFile),
        ([plain, butane], ReplaceFile),
        ([butane, added], Create),
        (["firstboot: v1\nfiles: [{path: /a, content: x}]", plain], Replace),
        ([plain, "firstboot: v1\nreplace: ['files[/a]']\nfiles: [{path: /a}]"], Replace),
    ] {
        let merged = read(&layers, &ReadOptions::new()).unwrap().into_machine();
        assert_eq!(merged.files[0].method, expected, "{layers:?}");
    }
    let layers = [plain, "firstboot: v1\nusers: [{name: a, shell: /bin/sh}]"];
    let users = read(&layers, &ReadOptions::new()).unwrap().into_machine().users;
    assert_eq!((users[0].plain, users[1].plain), (false, true));
}

/// Whether all that `part` says is in `whole`, with lists in any order.
fn holds(whole: &Value, part: &Value) -> bool {
    match (whole, part) {
        (Value::Object(whole), Value::Object(part)) => {
            // These give way to a layer that asks for more, which has a test of its own.
            let mut part =
                part.iter().filter(|(key, _)| !["plain", "method"].contains(&key.as_str()));
            part.all(|(key, part)| whole.get(key).is_some_and(|whole| holds(whole, part)))
        }
        (Value::Array(whole), Value::Array(part)) => {
            part.iter().all(|part| whole.iter().any(|whole| holds(whole, part)))
        }
        _ => whole == part,
    }
}

/// Two layers with entries in common: each has some of the other's, with some of their fields.
fn overlapping() -> impl Strategy<Value = [Machine; 2]> {
    fn thin(value: &mut Value, keeps: &mut impl Iterator<Item = bool>) {
        match value {
            Value::Array(items) => items.retain(|_| keeps.next() != Some(false)),
            Value::Object(fields) => {
                let is_needed = |key: &str| {
                    ["name", "path", "script", "target", "contents", "content", "encoding"]
                        .contains(&key)
                };
                fields.retain(|key, _| {
                    key != "append" && (is_needed(key) || keeps.next() != Some(false))
                });
            }
            _ => {}
        }
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| thin(item, keeps)),
            Value::Object(fields) => fields.values_mut().for_each(|field| thin(field, keeps)),
            _ => {}
        }
    }
    (generate::machine(), proptest::collection::vec(prop::bool::weighted(0.7), 400)).prop_map(
        |(machine, keeps)| {
            let mut keeps = keeps.into_iter();
            [(); 2].map(|()| {
                let mut value = json!(machine);
                thin(&mut value, &mut keeps);
                serde_json::from_value(value).unwrap()
            })
        },
    )
}

/// Text that would mean something to YAML or to a template, if either saw it.
fn hostile() -> impl Strategy<Value = String> {
    let words = vec![
        "a",
        " ",
        "\n",
        "\n  ",
        "- path: /x\n",
        ": ",
        "\"",
        "'",
        "#",
        "[",
        "]",
        "{",
        "}",
        ", ",
        "null",
        "true",
        "1",
        "---\n",
        "*a",
        "!!",
        "|",
        "<%= v %>",
        "<% if 1 %>",
        "%>",
        "when: false",
        "\\",
    ];
    proptest::collection::vec(proptest::sample::select(words), 0..8)
        .prop_map(|words| words.concat())
}

proptest! {
    #![proptest_config(testkit::seeded(100))]

    #[test]
    fn an_empty_layer_changes_nothing(machine in generate::any_machine()) {
        let expected = machine.with_methods();
        prop_assert_eq!(&Machine::merge([Machine::new(), machine.clone(), Machine::new()]).unwrap().value, &*expected);
        let merged = read(&["firstboot: v1", &machine.to_yaml(), "firstboot: v1"], &ReadOptions::new()).unwrap().into_machine();
        prop_assert_eq!(&merged, &*expected);
    }

    #[test]
    fn nothing_of_either_layer_is_lost(layers in overlapping()) {
        let merged = Machine::merge(layers.clone()).unwrap().value;
        for layer in &layers {
            prop_assert!(holds(&json!(merged), &json!(layer)), "{}\nlacks some of\n{}", merged.to_yaml(), layer.to_yaml());
        }
        let names = |machine: &Machine| machine.commands.iter().map(|it| it.name.clone()).collect::<Vec<_>>();
        prop_assert!(names(&merged).starts_with(&names(&layers[0])));
    }

    #[test]
    fn layers_that_differ_are_refused_and_never_settled_silently(Revealed(first) in generate::machine().prop_map(Revealed), Revealed(second) in generate::machine().prop_map(Revealed)) {
        // Only one account, under the same name in both.
        let layers = [first, second].map(|mut machine| {
            let mut user = machine.users.pop().unwrap_or(User::new("ann").unwrap());
            (user.name, user.create_home) = ("ann".parse().unwrap(), None);
            (user.absent, user.existing) = (false, false);
            Machine::new().user(user)
        });
        match Machine::merge(layers.clone()) {
            Ok(merged) => prop_assert!(layers.iter().all(|layer| holds(&json!(merged.value), &json!(layer)))),
            Err(findings) => prop_assert!(findings.iter().any(|it| it.code == "conflict" && it.other.is_some())),
        }
    }

    #[test]
    fn no_value_changes_a_templates_structure(value in hostile(), other in hostile()) {
        let template = "firstboot: v1\nvariables: {v: {}, all: {type: list}, map: {type: map}}\nfiles:\n\
            - {path: /whole, content: <%= v %>}\n\
            - path: /block\n  content: |\n    <%= v %>: <%= v %>\n\
            - {for: item in all, path: /item-<%= loop.index %>, content: <%= item %>}\n\
            commands: [{name: a, script: '<%= v %>', environment: <%= map %>}]";
        let values = Values::new().set("v", &*value).set("all", json!([value, other])).set("map", json!({"when": other}));
        let found = read(&[template], &ReadOptions::new().values(values)).unwrap().into_machine();
        let files = [("/whole", &value), ("/block", &format!("{value}: {value}\n")), ("/item-1", &value), ("/item-2", &other)];
        let files = files.map(|(path, content)| json!({"path": path, "content": content}));
        let command = json!({"name": "a", "script": value, "environment": {"when": other}});
        prop_assert_eq!(found, machine(&format!("files: {}\ncommands: [{command}]", json!(files))));
    }
}

#[test]
fn a_native_entry_and_the_model_do_not_share_a_device() {
    let model = "firstboot: v1\nfilesystems: [{device: /dev/sdb1, format: ext4, wipe: false}]\nmounts: [{device: /dev/sdb1, path: /srv}]";
    let ignition = r#"{"ignition": {"version": "3.4.0"}, "storage": {"filesystems": [{"device": "/dev/sdb1", "format": "xfs", "wipeFilesystem": true}]}}"#;
    for (os, native) in [
        (Os::FLATCAR, ignition),
        (
            Os::UBUNTU,
            "#cloud-config\nfs_setup: [{device: /dev/sdb1, filesystem: xfs, overwrite: true}]",
        ),
        (Os::UBUNTU, "#cloud-config\nfs_setup: [{device: sdb, partition: auto, filesystem: xfs}]"),
        (Os::UBUNTU, "#cloud-config\nmounts: [[/dev/sdb2, /srv]]"),
    ] {
        let rendered = |native: &str| {
            read(&[native, model], &ReadOptions::new())
                .unwrap()
                .render(&Target::for_os(os.clone()))
                .map(drop)
        };
        let refusal = rendered(native).unwrap_err();
        assert_eq!(refusal.iter().find(|it| it.is_error()).unwrap().code, "duplicate", "{native}");
        assert_eq!(rendered(&native.replace("sdb", "sdc").replace("srv", "opt")), Ok(()));
    }
}

#[test]
fn no_layer_wipes_a_disk_whose_data_another_keeps() {
    let wipers = [
        "firstboot: v1\ndisks: [{device: /dev/sdb, wipe: true, partitions: [{label: data}]}]",
        "firstboot: v1\nfilesystems: [{device: /dev/sdb, format: xfs, wipe: true}]",
        "#cloud-config\ndisk_setup: {sdb: {layout: true, overwrite: true}}",
        "firstboot: v1\nnative: {cloudConfig: {disk_setup: {sdb: {layout: true, overwrite: yes}}}}",
        "variant: fcos\nversion: 1.4.0\nstorage: {disks: [{device: /dev/sdb, wipe_table: true}]}",
    ];
    let users = [
        "firstboot: v1\nfilesystems: [{device: /dev/sdb1, format: xfs}]",
        "firstboot: v1\nmounts: [{device: /dev/sdb2, path: /srv}]",
        "#cloud-config\nmounts: [[sdb.1, /srv]]",
        "#cloud-config\nfs_setup: [{device: /dev/sdb, partition: auto, filesystem: xfs}]",
        "variant: fcos\nversion: 1.4.0\nstorage: {filesystems: [{device: /dev/sdb1, format: xfs}]}",
    ];
    let merge = |layers: &[&str]| read(layers, &ReadOptions::new()).map(drop);
    for (wiper, user) in wipers.iter().flat_map(|&wiper| users.map(|user| (wiper, user))) {
        for layers in [[wiper, user], [user, wiper]] {
            let refusal = merge(&layers).unwrap_err();
            let conflict = refusal.iter().find(|it| it.code == "conflict").unwrap();
            assert!(conflict.position.is_some() && conflict.other.is_some(), "{refusal}");
        }
        assert_eq!(merge(&[wiper, &user.replace("sdb", "sdc")]), Ok(()));
    }
    assert!(
        merge(&[wipers[0], "firstboot: v1\nmounts: [{device: PARTLABEL=data, path: /a}]"]).is_err()
    );

    let mount = users[1].replace("sdb2", "sdb1");
    let prepares = format!("{}\nfilesystems: [{{device: /dev/sdb1, format: xfs}}]", wipers[0]);
    assert_eq!(merge(&[&prepares, &mount]), Ok(()));
    assert!(merge(&[&mount, &prepares]).is_err());
    assert_eq!(merge(&[&mount, wipers[0], &users[0].replace("xfs", "xfs, wipe: true")]), Ok(()));
    assert_eq!(merge(&[wipers[0], &mount, "firstboot: v1\nremove: ['disks[/dev/sdb]']"]), Ok(()));
}
