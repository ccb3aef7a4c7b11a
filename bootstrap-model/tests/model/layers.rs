use bootstrap_model::{Layer, Machine};

fn layer(body: &str) -> Layer {
    Layer::from_yaml(&format!("firstboot: v1\n{body}")).unwrap().value
}

fn machine(body: &str) -> Machine {
    Machine::from_yaml(&format!("firstboot: v1\n{body}")).unwrap().value
}

#[test]
fn layers_add_up() {
    #[rustfmt::skip]
    let cases: &[(&[&str], &str)] = &[
        (&["files: [{path: /a, content: x}]", "files: [{path: /a, mode: '0600'}, {path: /b}]"],
            "files: [{path: /a, content: x, mode: '0600'}, {path: /b}]"),
        (&["files: [{path: /a, mode: '0600'}]", "files: [{path: /a, content: x}]"],
            "files: [{path: /a, content: x, mode: '0600'}]"),
        (&["files: [{path: /a, content: x}]", "files: [{path: /a, content: y, append: true}]", "files: [{path: /a, content: x}]"],
            "files: [{path: /a, content: xy}]"),
        (&["files: [{path: /a, content: x, append: true}]", "files: [{path: /a, content: x, append: true}]", "files: [{path: /a, owner: b}]"],
            "files: [{path: /a, content: xx, append: true, owner: b}]"),
        (&["files: [{path: /a, content: x}]", "files: [{path: /a, content: H4sIAAAAAAAAA6sEABUm2/sBAAAA, encoding: gzip+base64, append: true}]"],
            "files: [{path: /a, content: xy}]"),
        (&["files: [{path: /a, source: {url: 'https://a.example/'}}]", "files: [{path: /a, mode: '0755'}]"],
            "files: [{path: /a, mode: '0755', source: {url: 'https://a.example/'}}]"),
        (&["users: [{name: a, uid: 7, groups: [x, y]}]", "users: [{name: a, uid: 7, groups: [y, z], system: true}]"],
            "users: [{name: a, uid: 7, groups: [x, y, z], system: true}]"),
        (&["units: [{name: a.service, dropins: [{name: a.conf, contents: a}]}]", "units: [{name: a.service, enabled: true, dropins: [{name: b.conf, contents: b}]}]"],
            "units: [{name: a.service, enabled: true, dropins: [{name: a.conf, contents: a}, {name: b.conf, contents: b}]}]"),
        (&["commands: [{name: a, script: x, environment: {A: a}}]", "commands: [{name: a, environment: {B: b}}]"],
            "commands: [{name: a, script: x, environment: {A: a, B: b}}]"),
        (&["filesystems: [{device: /dev/b, format: xfs, options: [-m, a]}]", "filesystems: [{device: /dev/b, options: [-m, b]}]"],
            "filesystems: [{device: /dev/b, format: xfs, options: [-m, a, -m, b]}]"),
        (&["disks: [{device: /dev/b, partitions: [{label: a}]}]", "disks: [{device: /dev/b, partitions: [{label: b}, {label: a, startMiB: 9}]}]"],
            "disks: [{device: /dev/b, partitions: [{label: a, startMiB: 9}, {label: b}]}]"),
        // Replacing.
        (&["files: [{path: /a, content: x, mode: '0600'}, {path: /b}]", "replace: ['files[/a]']\nfiles: [{path: /a, content: y}]"],
            "files: [{path: /a, content: y}, {path: /b}]"),
        (&["files: [{path: /a, content: x, mode: '0600'}]", "replace: ['files[/a].content']\nfiles: [{path: /a, content: ''}]"],
            "files: [{path: /a, mode: '0600'}]"),
        (&["hostname: a", "hostname: b", "replace: [hostname]\nhostname: c"], "hostname: c"),
        (&["ntp: {servers: [a]}", "replace: [ntp.servers]\nntp: {servers: [b]}"], "ntp: {servers: [b]}"),
        (&["users: [{name: a, system: true}]", "replace: ['users[a].system']\nusers: [{name: a, system: false}]"], "users: [{name: a}]"),
        (&["", "replace: [hostname]\nhostname: a"], "hostname: a"),
        // Removing.
        (&["files: [{path: /a, content: x}, {path: /b}]", "remove: ['files[/a]']\nfiles: [{path: /a}]"], "files: [{path: /b}, {path: /a}]"),
        (&["files: [{path: '/a]b'}, {path: /b}]", "remove: ['files[/a]]b]']"], "files: [{path: /b}]"),
        (&["users: [{name: a, uid: 7, groups: [x, y]}]", "remove: ['users[a].groups[x]', 'users[a].uid']"], "users: [{name: a, groups: [y]}]"),
        (&["users: [{name: a, uid: 7}]", "remove: ['users[a].uid']", "remove: [users]", "users: [{name: a, uid: 8}]"], "users: [{name: a, uid: 8}]"),
        (&["commands: [{name: a, script: x, environment: {A: a}}]", "remove: ['commands[a].environment[A]']"], "commands: [{name: a, script: x}]"),
    ];
    for (layers, expected) in cases {
        let merged = Machine::merge(layers.iter().map(|body| layer(body)));
        assert_eq!(merged.map(|it| it.value), Ok(machine(expected)), "{layers:?}");
    }
}

#[test]
fn commands_go_where_their_layer_puts_them() {
    let cases = [
        ("x, y", "a b x y"),
        ("x first, y first, z", "x y a b z"),
        ("x {after: a}, y {after: a}, z {before: a}", "z a x y b"),
        ("x {before: b}, y {before: b}, z {before: x}", "a z x y b"),
        ("a last", "b a"),
        ("b first, x {after: b}", "b x a"),
        ("a, b last", "a b"),
    ];
    let commands = |list: &str| {
        let command = |text: &str| {
            let (name, position) = text.split_once(' ').unwrap_or((text, "~"));
            format!("- {{name: {name}, script: s, position: {position}}}\n")
        };
        layer(&format!("commands:\n{}", list.split(", ").map(command).collect::<String>()))
    };
    for (later, expected) in cases {
        let merged = Machine::merge([commands("a, b"), commands(later)]).unwrap().value;
        let names: Vec<_> = merged.commands.iter().map(|command| command.name.as_str()).collect();
        assert_eq!(names.join(" "), expected, "{later}");
    }
}

#[test]
fn faults_name_the_layer_and_the_other_place() {
    #[rustfmt::skip]
    let cases: &[(&[&str], &str)] = &[
        (&["files: [{path: /b}, {path: /a, content: x}]", "files: [{path: /a, content: y}]"], "conflict 1.files.0.content 0.files.1.content"),
        (&["files: [{path: /a, content: x}]", "files: [{path: /a, content: ''}]"], "conflict 1.files.0.content 0.files.0.content"),
        (&["files: [{path: /a, content: x, append: true}]", "files: [{path: /a, content: x}]"], "conflict 1.files.0.content 0.files.0.content"),
        (&["files: [{path: /a, source: {url: 'https://a.example/'}}]", "files: [{path: /a, content: x, append: true}]"], "conflict 1.files.0.content 0.files.0.content"),
        (&["users: [{name: a}]", "users: [{name: a, homeDir: /a}]", "users: [{name: a, homeDir: /b}]"], "conflict 2.users.0.homeDir 1.users.0.homeDir"),
        (&["users: [{name: a, system: true}]", "users: [{name: a, system: false}]"], "conflict 1.users.0.system 0.users.0.system"),
        (&["commands: [{name: a, script: x, run: once}]", "commands: [{name: a, run: everyBoot}]"], "conflict 1.commands.0.run 0.commands.0.run"),
        (&["commands: [{name: a, script: x, environment: {A: a}}]", "commands: [{name: a, environment: {A: b}}]"], "conflict 1.commands.0.environment.A 0.commands.0.environment.A"),
        (&["files: [{path: /a}]", "remove: ['files[/b]', 'files[/a].mode', hostname, file]"], "not-there 1.remove.0, not-there 1.remove.1, not-there 1.remove.2, not-there 1.remove.3"),
        (&["files: [{path: /a}]", "remove: ['files[/a]']", "remove: ['files[/a]']"], "not-there 2.remove.0"),
        (&["remove: ['files[/a]']\nfiles: [{path: /a}]"], "not-there 0.remove.0"),
        (&["files: [{path: /a}]\nhostname: a", "replace: ['files[/a]', hostname]"], "not-there 1.replace.0, not-there 1.replace.1"),
        (&["", "commands: [{name: a, script: x, position: {after: b}}]"], "not-there 1.commands.0.position"),
        (&["", "commands: [{name: a}]"], "missing-key 1.commands.0"),
        (&["commands: [{name: a, script: x}]", "remove: ['commands[a].script']"], "missing-key 0.commands.0"),
        (&["files: [{path: /a}]", "files: [{path: /a}, {path: /a}]"], "duplicate 1.files.1.path 0.files.0.path"),
        (&["units: [{name: a.service, enabled: true}]", "units: [{name: b.service}, {name: a.service, masked: true}]"], "contradiction 1.units.1.masked 0.units.0.enabled"),
        (&["users: [{name: a, uid: 7}]", "users: [{name: b, uid: 7}]"], "duplicate 1.users.0.uid 0.users.0.uid"),
        (&["files: [{path: /a, content: Z, metadata: {Z: zone}}]", "files: [{path: /a, content: Z, append: true}]"], "conflict 1.files.0.content 0.files.0.content"),
    ];
    for (layers, expected) in cases {
        let findings = Machine::merge(layers.iter().map(|body| layer(body))).unwrap_err();
        let lines = findings.iter().map(|it| {
            let other = it.other.as_ref().map(|other| format!(" {}", other.path));
            format!("{} {}{}", it.code, it.path, other.unwrap_or_default())
        });
        assert_eq!(lines.collect::<Vec<_>>().join(", "), *expected, "{layers:?}");
    }
}

fn merged(layers: &[&str]) -> Result<Machine, Vec<String>> {
    let merged = Machine::merge(layers.iter().map(|body| layer(body)));
    merged
        .map(|it| it.value)
        .map_err(|all| all.iter().map(|it| format!("{} {}", it.code, it.path)).collect())
}

#[test]
fn a_layer_without_content_does_not_turn_appending_into_overwriting() {
    assert_eq!(
        merged(&[
            "files: [{path: /a, mode: '0644'}]",
            "files: [{path: /a, append: true, content: x}]"
        ]),
        Ok(machine("files: [{path: /a, mode: '0644', append: true, content: x}]"))
    );
}

#[test]
fn no_partition_gets_another_number() {
    let disk = |partition| format!("disks: [{{device: /dev/sdb, partitions: [{partition}]}}]\n");
    let wipe = "filesystems: [{device: /dev/sdb1, format: xfs, wipe: true}]";
    for partition in ["{}", "{label: b}"] {
        let found = merged(&[&disk("{label: a}"), &(disk(partition) + wipe)]).unwrap_err();
        assert_eq!(found, ["conflict 1.disks.0.partitions.0"]);
    }
    assert!(merged(&[&disk("{}"), &disk("{number: 2}")]).is_ok());
}

#[test]
fn two_spellings_of_a_device_are_one() {
    let base = "filesystems: [{device: LABEL=x, format: xfs}]";
    assert_eq!(merged(&[base, "filesystems: [{device: /dev/disk/by-label/x}]"]), Ok(machine(base)));
    assert_eq!(merged(&[base, "remove: ['filesystems[LABEL=x]']"]), Ok(Machine::new()));
    let both = "filesystems: [{device: LABEL=x, format: xfs}, {device: /dev/disk/by-label/x, format: ext4}]";
    assert_eq!(merged(&[both]).unwrap_err(), ["duplicate 0.filesystems.1.device"]);
}

#[test]
fn a_placeholder_does_not_catch_another_layers_command_or_unit() {
    for (list, name, text) in [("commands", "a", "script"), ("units", "a.service", "contents")] {
        let base = format!("{list}: [{{name: {name}, {text}: 'a @Z@'}}]");
        let more = format!("{list}: [{{name: {name}, metadata: {{'@Z@': zone}}}}]");
        assert_eq!(merged(&[&base, &more]).unwrap_err(), [format!("conflict 0.{list}.0")]);
    }
}

#[test]
fn an_encoding_without_content_is_refused() {
    let found =
        Layer::from_yaml("firstboot: v1\nfiles: [{path: /a, encoding: base64}]").unwrap_err();
    assert_eq!(found[0].path.to_string(), "files.0.encoding");
}

#[test]
fn a_placeholder_does_not_catch_another_layers_compressed_text() {
    let packed = bootstrap_document::gzip::compress(b"literal @Z@\n");
    let file =
        bootstrap_model::File::new("/etc/a", bootstrap_model::Content::Gzip(packed)).unwrap();
    let adds =
        layer("files: [{path: /etc/a, append: true, content: '@Z@', metadata: {'@Z@': zone}}]");
    let refusal = Machine::merge([Layer::new(Machine::new().file(file)), adds]).unwrap_err();
    assert_eq!(refusal[0].code, "conflict");
}

#[test]
fn every_fault_of_a_layers_own_keys_is_reported_at_its_line() {
    let commands = "- {name: a, script: b, position: x}\n".repeat(500);
    let text =
        format!("firstboot: v1\ncommands:\n{commands}files: [{{path: /a, encoding: base64}}]");
    let refusal = Layer::from_yaml(&text).unwrap_err();
    let found = refusal.iter().map(|it| (it.path.to_string(), it.position.unwrap().line));
    let expected = (0..500).map(|index| (format!("commands.{index}.position"), index + 3));
    let expected = expected.chain([("files.0.encoding".into(), 503)]);
    assert_eq!(found.collect::<Vec<_>>(), expected.collect::<Vec<_>>());
}
