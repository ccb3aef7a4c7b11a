//! Systems and platforms as users write them.

use std::fmt::Debug;
use std::fs;

use bootstrap_convert::ignition::Config;
use bootstrap_convert::model::{Layer, Machine, Metadata};
use bootstrap_convert::{Engine, Findings, Os, Platform, Release, SystemUser, Target, render};
use proptest::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use testkit::repository;

use crate::machine;

fn example(name: &str) -> String {
    fs::read_to_string(repository(&format!("examples/targets/{name}.yaml"))).unwrap()
}

fn os(text: &str) -> Os {
    Os::from_yaml(text).unwrap().value
}

/// Each finding as `line:column code path`.
fn faults(findings: Findings) -> Vec<String> {
    findings.iter().map(|it| format!("{} {} {}", it.position.unwrap(), it.code, it.path)).collect()
}

/// What the value is written as. It reads back, also with its keys sorted as an API server gives them.
fn written<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: &T) -> Value {
    let text = serde_json::to_string(value).unwrap();
    assert_eq!(serde_json::from_str::<T>(&text).as_ref().ok(), Some(value), "{text}");
    let mut json = json!(value);
    json.sort_all_objects();
    assert_eq!(serde_json::from_value::<T>(json.clone()).unwrap(), *value, "{text}");
    json
}

#[test]
fn a_known_one_is_its_name() {
    for known in Os::ALL {
        assert_eq!(written(known), json!({"name": known.to_string()}));
        assert_eq!(serde_json::from_value::<Os>(json!(known.name)).unwrap(), *known);
        assert_eq!(known.to_string().parse::<Os>().unwrap(), *known);
        assert_eq!(os(&known.facts_as_yaml().unwrap()), *known);
    }
    for known in Platform::ALL {
        assert_eq!(written(known), json!({"name": known.to_string()}));
        assert_eq!(known.to_string().parse::<Platform>().unwrap(), *known);
        assert_eq!(Platform::from_yaml(&known.facts_as_yaml().unwrap()).unwrap().value, *known);
    }
    for (engine, name) in [(Engine::Ignition, "ignition"), (Engine::CloudInit, "cloud-init")] {
        assert_eq!(written(&engine), name);
        assert_eq!([name.parse(), engine.to_string().parse()], [Ok(engine), Ok(engine)]);
    }
}

#[test]
fn the_examples_are_changed_copies() {
    let mut image = Os::UBUNTU;
    (image.name, image.program_directory) = ("my-image".into(), "/opt/bin".into());
    image.oldest.cloud_init = Some(Release::new(25, 1));
    image.users.retain(|user| user.name != "games");
    image.users.push(SystemUser::new("nginx", "/var/lib/nginx", "/usr/sbin/nologin"));
    for (list, items) in [
        (&mut image.groups, &["nginx", "docker"][..]),
        (&mut image.shells, &["zsh"]),
        (&mut image.programs.present, &["zsh", "mkfs.btrfs"]),
        (&mut image.filesystems.present, &["btrfs"]),
    ] {
        let new: Vec<_> = items.iter().filter(|item| !list.has(item)).collect();
        new.into_iter().for_each(|item| list.push(*item));
    }
    let text = example("my-image");
    for text in
        [format!("\u{feff}{text}").replace('\n', "\r\n"), format!("{:#}", json!(image)), text]
    {
        assert_eq!(os(&text), image);
    }
    assert_eq!(os(&image.facts_as_yaml().unwrap()), image);

    let cloud = Platform::from_yaml(&example("my-cloud")).unwrap().value;
    assert_eq!((cloud.base(), cloud.limit), ("openstack", Some(32_768)));
    let target = Target::for_os(image).platform(cloud);
    let asking =
        |fact| machine(&format!("files: [{{path: /etc/a, content: X, metadata: {{X: {fact}}}}}]"));
    for (fact, expected) in
        [("region", "ds.meta_data.meta.region"), ("providerId", "openstack://east/")]
    {
        let output = render(&asking(fact), &target).unwrap().value.into_bytes();
        assert!(
            String::from_utf8(output).unwrap().split("receipt").next().unwrap().contains(expected)
        );
    }
    assert_eq!(render(&asking("publicIpv4"), &target).unwrap_err()[0].code, "unsupported");
}

#[test]
fn a_changed_copy_is_written_as_its_differences() {
    type Change = fn(&mut Os);
    let table: [(Change, Value); 7] = [
        (|os| os.groups.push("crew"), json!({"groups": ["crew"]})),
        (|os| os.groups.retain(|it| it != "docker"), json!({"remove": ["groups[docker]"]})),
        (|os| os.afterburn = None, json!({"remove": ["afterburn"]})),
        (|os| os.ca_store.extension = "crt".into(), json!({"caStore": {"extension": "crt"}})),
        (|os| os.links.remove("/bin"), json!({"remove": ["links[/bin]"]})),
        (|os| os.variants = Default::default(), json!({"variants": []})),
        (
            |os| os.shells = ["bash", "sh"].into_iter().collect(),
            json!({"shells": ["bash", "sh"], "replace": ["shells"]}),
        ),
    ];
    for (change, mut expected) in table {
        let mut os = Os::FLATCAR;
        change(&mut os);
        expected["name"] = "flatcar".into();
        assert_eq!(written(&os), expected);
    }
    let unlimited = Target::new(Engine::Ignition).platform(Platform::AWS).kept_elsewhere().platform;
    assert_eq!(written(&unlimited), json!({"name": "aws", "remove": ["limit"]}));
}

#[test]
fn an_entry_of_the_same_name_replaces_and_some_lists_are_one_value() {
    let changed = os(
        "{name: flatcar, users: [{name: root, shell: /bin/zsh}], defaultUsers: [admin], remove: [variants]}",
    );
    assert_eq!(changed.users.len(), Os::FLATCAR.users.len());
    assert_eq!(changed.user("root").unwrap().shell, "/bin/zsh");
    assert_eq!(**changed.default_users_on(Some(&Platform::AWS)), ["admin"]);
    let aws = Platform::from_yaml("{name: aws, providerId: {parts: [instanceId]}}").unwrap().value;
    assert_eq!(*aws.provider_id.unwrap().parts, [Metadata::InstanceId]);
}

#[test]
fn what_is_deleted_from_the_list_of_all_facts_is_gone() {
    let text = Os::FLATCAR.facts_as_yaml().unwrap();
    let changed = os(&text.replace("\n  - containerd\n", "\n").replace("  /bin: /usr/bin\n", ""));
    assert!(
        Os::FLATCAR.container_runtimes.has("containerd")
            && !changed.container_runtimes.has("containerd")
    );
    assert!(Os::FLATCAR.links.get("/bin").is_some() && changed.links.get("/bin").is_none());
}

#[test]
fn a_platform_of_ones_own_has_the_images_of_its_base() {
    let ours = Platform::from_yaml("{name: ours, base: aws}").unwrap().value;
    let image =
        os("{name: debian, variants: [{platforms: [aws], defaultUsers: [ec2], timeDaemons: []}]}");
    assert_eq!(**image.default_users_on(Some(&ours)), ["ec2"]);
}

#[test]
fn every_fault_is_reported_where_it_was_written() {
    let text = "name: mine
base: flatcar
group: [a]
groups: [crew, 'a b']
users: [{name: ops, shel: /bin/sh}]
oldest: {ignition: new}
hasSelinux: perhaps
sshdDropins: etc/ssh
links: {/a: '/b;c'}
shells:
remove: ['groups[dokcer]']
replace: [files]
timeDaemons: [{name: ntpd}]
";
    let found = Os::from_yaml(text).unwrap_err();
    assert!(found.to_string().contains("did you mean `docker`?"), "{found}");
    let expected = [
        "3:1 unknown-key group",
        "5:21 unknown-key users.0.shel",
        "6:20 invalid-value oldest.ignition",
        "7:13 wrong-type hasSelinux",
        "10:1 invalid-value shells",
        "11:10 not-there remove.0",
        "12:11 not-there replace.0",
    ];
    assert_eq!(faults(found), expected);
    // Without a required fact there is no system to apply the rules to.
    let found = faults(Os::from_yaml(&text.replace("perhaps", "true")).unwrap_err());
    for fault in [
        "4:16 invalid-value groups.1",
        "8:14 invalid-value sshdDropins",
        "9:13 invalid-value links./a",
        "13:1 contradiction timeDaemons",
    ] {
        assert!(found.iter().any(|it| it == fault), "{fault} in {found:?}");
    }
}

#[test]
fn a_mistaken_description_is_told_the_remedy() {
    for (text, remedy) in [
        ("name: mine", "as its `base`"),
        ("name: ubunto", "did you mean `ubuntu`?"),
        ("{name: mine, base: fcos}", "did you mean `fedora-coreos`?"),
        ("base: ubuntu", "`name` is required"),
        ("windows", "expected one of fedora-coreos"),
        ("{name: ubuntu, containerRuntimes: [/bin/podman]}", "without a directory"),
        ("{name: ubuntu, users: [nginx]}", "write it as `{name: ..."),
        ("{name: ubuntu, family: redhat}", "expected one of debian"),
        ("{name: ubuntu, networkManager: foo}", "expected one of netplan"),
        ("{name: ubuntu, containerRuntimes: [dokcer]}", "did you mean `docker`?"),
        ("{name: ubuntu, filesystems: {present: [xsf]}}", "filesystems.present.0: expected one of"),
        ("{name: ubuntu, filesystems: {absent: [xsf]}}", "did you mean `xfs`?"),
        ("{name: ubuntu, programs: {present: [a], absent: [a]}}", "`present` has this too"),
        ("{name: ubuntu, remove: [programDirectory]}", "`programDirectory` is required"),
        ("{name: ubuntu, timeDaemons: [{name: chrony}]}", "needs `unit` and `config`"),
    ] {
        let found = Os::from_yaml(text).unwrap_err().to_string();
        assert!(found.contains(remedy), "{text}: {found}");
    }
    let by_serde = serde_json::from_value::<Os>(json!({"name": "ubuntu", "groups": ["a b"]}));
    assert!(by_serde.unwrap_err().to_string().contains("groups.0: expected a name"));
    let many =
        json!({"name": "ubuntu", "groups": Vec::from_iter((0..5_000).map(|it| format!("g{it}")))});
    assert_eq!(Os::from_yaml(&many.to_string()).unwrap_err()[0].code, "limit-exceeded");
}

#[test]
fn facts_that_code_has_changed_are_checked_when_rendering() {
    let mut os = Os::FLATCAR;
    os.afterburn.as_mut().unwrap().prefix = "$(reboot)".into();
    let found = render(&Machine::new(), &Target::for_os(os)).unwrap_err().to_string();
    assert!(
        found.starts_with("error[invalid-value]: the system's `afterburn.prefix`: expected"),
        "{found}"
    );
}

/// Every fact, as JSON that says to take it whole.
fn all_facts(yaml: Result<String, Findings>) -> Value {
    use bootstrap_convert::document::{Document, UnknownKeys, yaml::Dialect};
    let yaml = yaml.unwrap();
    Document::yaml(&yaml, Dialect::Firstboot)
        .unwrap()
        .read(UnknownKeys::Refuse)
        .finish()
        .unwrap()
        .value
}

/// The JSON pointer of each value below `at`. The first item of a list stands for the others.
fn pointers(value: &Value, at: &str) -> Vec<String> {
    let children: Vec<_> = match value {
        Value::Array(items) => items.iter().take(1).map(|item| ("0".into(), item)).collect(),
        Value::Object(entries) => {
            entries.iter().map(|(key, it)| (key.replace('/', "~1"), it)).collect()
        }
        _ => Vec::new(),
    };
    let each =
        children.into_iter().filter(|(step, _)| step != "replace").flat_map(|(step, child)| {
            let at = format!("{at}/{step}");
            pointers(child, &at).into_iter().chain([at])
        });
    each.collect()
}

/// Each description that has one fact changed by `change`, with the pointer of that fact.
fn with_one_change(
    facts: &Value,
    change: impl Fn(&Value) -> Option<Value>,
) -> Vec<(String, Value)> {
    let changed = pointers(facts, "").into_iter().filter_map(|at| {
        let mut facts = facts.clone();
        *facts.pointer_mut(&at)? = change(facts.pointer(&at)?)?;
        Some((at, facts))
    });
    changed.collect()
}

#[test]
fn no_text_can_hold_what_a_shell_a_unit_or_jinja_would_act_on() {
    fn refuses<T: DeserializeOwned>(facts: &Value) {
        for end in ["\nb", "$b", "`b`", ";b", "'", "\"", "\\", "%n", "*", "}}", "(b)", "#", ">b"] {
            let change = |value: &Value| Some(format!("{}{end}", value.as_str()?).into());
            for (at, facts) in with_one_change(facts, change) {
                let is_only_shown = at == "/insteadOfPackages" && end != "\nb";
                assert_eq!(
                    serde_json::from_value::<T>(facts).is_ok(),
                    is_only_shown,
                    "{end} in {at}"
                );
            }
        }
    }
    refuses::<Os>(&all_facts(Os::FLATCAR.facts_as_yaml()));
    refuses::<Platform>(&all_facts(Platform::AWS.facts_as_yaml()));
    assert!(Os::from_yaml("{name: flatcar, links: {'/a b': /c}}").is_err());
    assert!(Platform::from_yaml("{name: aws, instanceData: {zone: v1.__class__}}").is_err());
    assert!(Platform::from_yaml("{name: aws, instanceData: {zone: 'ds.a[0][\"b-c\"].d'}}").is_ok());
}

#[test]
fn every_path_can_be_another() {
    for known in Os::ALL {
        let moved = |value: &Value| value.as_str()?.starts_with('/').then(|| json!("/srv/else"));
        for (at, facts) in with_one_change(&all_facts(known.facts_as_yaml()), moved) {
            let found = Findings::of(Os::from_yaml(&facts.to_string()));
            assert!(found.iter().all(|it| it.code == "contradiction"), "{known} {at}: {found}");
        }
    }
}

/// Features, each with a text that output which carries it out has, under either engine.
const FEATURES: [(&str, &str); 13] = [
    ("hostname: marked", "marked"),
    ("timezone: Europe/Paris", "Paris"),
    ("ntp: {servers: [marked.example.net]}", "marked"),
    ("ntp: {enabled: false}", "mask"),
    ("sshPasswordLogin: true", "PasswordAuthentication|ssh_pwauth"),
    ("kernelArguments: {present: [marked]}", "marked"),
    ("kernelModules: [marked]", "marked"),
    ("packages: {install: [{name: marked}]}", "marked"),
    ("defaultUser: {sshAuthorizedKeys: [KEY]}", "ssh-ed25519"),
    ("users: [{name: ops, sudo: ['ALL=(marked) ALL']}]", "marked"),
    ("filesystems: [{device: /dev/vdb, format: ext4, label: marked}]", "marked"),
    (
        "files: [{path: /etc/a, content: X, metadata: {X: providerId}}]",
        "INSTANCE_ID|instance.id|instance_id",
    ),
    ("caCertificates: CERTIFICATES", "ca_certs|firstboot-1"),
];

/// What output says, with Ignition's files unpacked. The receipt holds the machine, whatever became of it.
fn without_receipt(output: &[u8]) -> String {
    let Ok(mut config) = Config::parse_bytes(output).map(|it| it.value) else {
        return String::from_utf8_lossy(output).split("# firstboot receipt").next().unwrap().into();
    };
    config.storage.files.retain(|file| !file.path.ends_with("/receipt"));
    let files =
        config.storage.files.iter().filter_map(|it| it.contents.inline_bytes(1 << 20).unwrap());
    json!(config).to_string() + &String::from_utf8_lossy(&files.flatten().collect::<Vec<_>>())
}

#[test]
fn a_target_that_lacks_any_one_fact_renders_or_is_refused() {
    let text = fs::read_to_string(repository("tests/every-field.yaml")).unwrap();
    let whole = [Layer::from_yaml(&text).unwrap().value.machine, machine(crate::import::SAMPLE)];
    let certificates = json!(whole[0].ca_certificates).to_string();
    let features = FEATURES.map(|(body, marks)| {
        (
            body,
            machine(&body.replace("KEY", crate::KEY).replace("CERTIFICATES", &certificates)),
            marks,
        )
    });
    let emptied = |value: &Value| Some(if value.is_array() { json!([]) } else { Value::Null });
    let lacking = |facts| with_one_change(&all_facts(facts), emptied).into_iter();
    let mut targets = Vec::new();
    for known in [Os::FLATCAR, Os::UBUNTU, os("{name: rhel, remove: [variants]}")] {
        targets.extend(lacking(known.facts_as_yaml()).filter_map(|(at, facts)| {
            let os = Os::from_yaml(&facts.to_string()).ok()?.value;
            Some((at, Target::for_os(os).platform(Platform::AWS)))
        }));
        targets.extend(lacking(Platform::AWS.facts_as_yaml()).filter_map(|(at, facts)| {
            let platform = Platform::from_yaml(&facts.to_string()).ok()?.value;
            Some((at, Target::for_os(known.clone()).platform(platform)))
        }));
    }
    let (mut rendered, mut dropped) = (0, Vec::new());
    for (at, target) in &targets {
        rendered += whole.iter().flat_map(|it| render(it, target)).count();
        for (body, machine, marks) in &features {
            let Ok(output) = render(machine, target) else { continue };
            let output = without_receipt(output.value.as_bytes());
            if !marks.split('|').any(|mark| output.contains(mark)) {
                dropped.push(format!("{} without {at}: {body}", target.os.as_ref().unwrap()));
            }
        }
    }
    assert!(rendered > 20 && dropped.is_empty(), "{}", dropped.join("\n"));
}

#[test]
fn a_feature_is_refused_if_the_system_has_nothing_to_carry_it_out() {
    let servers = "ntp: {servers: [time.example.net]}";
    for (system, body, at) in [
        ("{name: rhcos, timeDaemons: [], variants: []}", servers, "ntp"),
        ("{name: ubuntu, remove: [timeDaemons, variants]}", "ntp: {enabled: true}", "ntp"),
        (
            "{name: flatcar, variants: [{platforms: [aws], defaultUsers: [core], timeDaemons: []}]}",
            servers,
            "ntp",
        ),
        (
            "{name: ubuntu, remove: [packageManager]}",
            "packages: {upgrade: true}",
            "packages.upgrade",
        ),
        (
            "{name: ubuntu, remove: [defaultUsers, variants]}",
            "defaultUser: {sshAuthorizedKeys: [KEY]}",
            "defaultUser.sshAuthorizedKeys",
        ),
    ] {
        let target = Target::for_os(os(system)).platform(Platform::AWS);
        let found = render(&machine(&body.replace("KEY", crate::KEY)), &target).expect_err(system);
        assert_eq!(crate::summary(&found), [format!("unsupported {at}")]);
    }
}

#[test]
fn a_descriptions_word_on_what_an_image_has_counts_before_its_bases() {
    let changed = os(
        "{name: ubuntu, filesystems: {absent: [xfs]}, programs: {absent: [git], present: [docker]},
        packages: {absent: [git], present: [nginx]}}",
    );
    assert!(
        changed.filesystems.lacks("xfs")
            && changed.programs.lacks("git")
            && changed.packages.lacks("git")
    );
    assert!(!changed.programs.lacks("docker") && !changed.packages.lacks("nginx"));
    written(&changed);
    let xfs = machine("filesystems: [{device: /dev/vdb, format: xfs}]");
    assert_eq!(render(&xfs, &Target::for_os(changed)).unwrap_err()[0].code, "unsupported");
    render(&xfs, &Target::for_os(os("{name: debian, filesystems: {present: [xfs]}}"))).unwrap();

    let mut in_code = Os::UBUNTU;
    in_code.filesystems.absent.push("xfs");
    assert_eq!(render(&xfs, &Target::for_os(in_code)).unwrap_err()[0].code, "contradiction");
}

#[test]
fn a_variant_for_what_looks_like_a_known_platform_gets_a_warning() {
    let text = "{name: debian, variants: [{platforms: [aws, awz, ec2, my-cloud], defaultUsers: [a], timeDaemons: []}]}";
    let found = Os::from_yaml(text).unwrap().warnings;
    assert!(found.iter().all(|it| it.to_string().ends_with("did you mean `aws`?")), "{found}");
    assert_eq!(
        faults(found),
        ["1:45 no-effect variants.0.platforms.1", "1:50 no-effect variants.0.platforms.2"]
    );
}

/// Shuffles, drops or repeats the entries of each list and mapping in `value`, as `dice` say.
fn scramble(value: &mut Value, dice: &mut impl Iterator<Item = usize>) {
    let throw = dice.next().unwrap();
    match value {
        Value::Array(items) if !items.is_empty() => {
            let place = throw / 8 % items.len();
            match throw % 8 {
                0 => items.rotate_left(place),
                1 => _ = items.remove(place),
                2 => items.push(items[place].clone()),
                3 => items.truncate(place),
                _ => scramble(&mut items[place], dice),
            }
        }
        Value::Object(entries) => {
            entries
                .retain(|key, _| !key.starts_with('/') || !dice.next().unwrap().is_multiple_of(4));
            let facts = entries.iter_mut().filter(|(key, _)| *key != "replace");
            facts.for_each(|(_, value)| scramble(value, dice));
        }
        Value::Bool(value) => *value ^= throw.is_multiple_of(2),
        _ => {}
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    #[test]
    fn any_system_reads_back_whatever_its_base(
        own in proptest::sample::select(Os::ALL),
        base in proptest::sample::select(Os::ALL),
        dice in proptest::collection::vec(0..1_000usize, 50),
    ) {
        let mut facts = all_facts(own.facts_as_yaml());
        scramble(&mut facts, &mut dice.into_iter().cycle());
        facts["base"] = json!(base.name);
        facts["replace"] = facts.as_object().unwrap().keys().cloned().collect();
        match Os::from_yaml(&facts.to_string()) {
            Ok(read) => {
                written(&read.value);
                prop_assert_eq!(os(&read.value.facts_as_yaml().unwrap()), read.value);
            }
            Err(found) => prop_assert!(found.iter().all(|it| it.code == "contradiction"), "{}", found),
        }
    }
}
