//! An input that may override earlier layers.

use bootstrap_convert::model::Machine;
use bootstrap_convert::{Os, Source, Target};

use super::{found, read};
use crate::machine;

fn overridden(earlier: &str, later: &str) -> Machine {
    let [earlier, later] = [earlier, later].map(|body| format!("firstboot: v1\n{body}"));
    let (earlier, later) = (Source::new("a", &earlier), Source::new("b", &later));
    assert!(read(&[earlier.clone(), later.clone()]).is_err(), "the layers do not conflict");
    read(&[earlier, later.overriding()]).unwrap().into_machine()
}

#[test]
fn a_value_is_overridden_and_the_rest_of_its_entry_stays() {
    for [earlier, later, expected] in [
        ["hostname: a\ntimezone: UTC", "hostname: b", "hostname: b\ntimezone: UTC"],
        [
            "users: [{name: a, uid: 1000, shell: /bin/sh, groups: [x]}]",
            "users: [{name: a, uid: 2000, groups: [y]}]",
            "users: [{name: a, uid: 2000, shell: /bin/sh, groups: [x, y]}]",
        ],
        [
            "files: [{path: /a, mode: '0600', content: old}, {path: /b, content: kept, mode: '0600'}]",
            "files: [{path: /a, content: new}, {path: /b, mode: '0640'}]",
            "files: [{path: /a, mode: '0600', content: new}, {path: /b, content: kept, mode: '0640'}]",
        ],
        ["sysctl: {vm.swappiness: 1}", "sysctl: {vm.swappiness: 2}", "sysctl: {vm.swappiness: 2}"],
        [
            "native: {cloudConfig: {locale: a, snap: {commands: [a]}, apt: {proxy: a, conf: a}}}",
            "native: {cloudConfig: {locale: b, snap: {commands: [b]}, apt: {proxy: b}}}",
            "native: {cloudConfig: {locale: b, snap: {commands: [a, b]}, apt: {proxy: b, conf: a}}}",
        ],
    ] {
        assert_eq!(overridden(earlier, later).canonical(), machine(expected).canonical());
    }
}

#[test]
fn placeholders_go_with_the_text_that_is_overridden() {
    let earlier = "files: [{path: /a, content: <z>, metadata: {<z>: zone}}]
units: [{name: a.service, contents: \"[Service]\\nExecStart=/a <z>\\n\", metadata: {<z>: zone}}]
commands: [{name: a, script: echo <z>, environment: {R: <r>}, metadata: {<z>: zone, <r>: region}}]";
    let later = "files: [{path: /a, content: plain <z>}]
units: [{name: a.service, contents: \"[Service]\\nExecStart=/b\\n\"}]
commands: [{name: a, script: echo}]";
    let expected = later
        .replace("script: echo", "script: echo, environment: {R: <r>}, metadata: {<r>: region}");
    assert_eq!(overridden(earlier, later), machine(&expected));
}

#[test]
fn a_name_or_a_zone_is_overridden_however_it_is_stated() {
    let names = [
        "hostname: NAME",
        "files: [{path: /etc/hostname, content: NAME}]",
        "native: {cloudConfig: {fqdn: NAME.example.net, preserve_hostname: true}}",
        "native: {jinjaConfig: {hostname: '{{ v1.NAME }}'}}",
    ];
    let zones = [
        "timezone: Etc/NAME",
        "links: [{path: /etc/localtime, target: /usr/share/zoneinfo/Etc/NAME}]",
        "native: {cloudConfig: {timezone: Etc/NAME}}",
    ];
    for spellings in [&names[..], &zones] {
        for (earlier, later) in spellings.iter().flat_map(|a| spellings.iter().map(move |b| (a, b)))
        {
            let (earlier, later) =
                (machine(&earlier.replace("NAME", "GMT")), machine(&later.replace("NAME", "UTC")));
            let sources =
                [Source::machine("a", earlier), Source::machine("b", &later).overriding()];
            assert_eq!(read(&sources).unwrap().machine().to_yaml(), later.to_yaml());
        }
    }
}

#[test]
fn the_right_is_over_earlier_layers_only() {
    let named = |name: &str| Source::machine(name, machine(&format!("hostname: {name}")));
    let conflict = read(&[named("a"), named("b").overriding(), named("c")]).unwrap_err();
    assert_eq!(found(&conflict), ["conflict c hostname"]);
    assert_eq!(conflict[0].other.as_ref().unwrap().file.as_deref(), Some("b"));
    let settled = read(&[named("a"), named("b"), named("c").overriding()]).unwrap();
    assert_eq!(settled.machine().hostname.as_deref(), Some("c"));
}

#[test]
fn a_finding_points_at_the_value_that_won() {
    let earlier = Source::machine("a", machine("users: [{name: a, shell: /bin/bash}]"));
    let later =
        Source::new("b", "firstboot: v1\nusers: [{name: a, shell: /usr/bin/fish}]").overriding();
    let refusal =
        read(&[earlier, later]).unwrap().render(&Target::for_os(Os::FLATCAR)).unwrap_err();
    assert_eq!(found(&refusal), ["not-on-system b:2:26 users.0.shell"]);
}

#[test]
fn overriding_does_not_let_a_wipe_take_another_layers_data() {
    let keeps = Source::machine("a", machine("mounts: [{device: /dev/sdb1, path: /data}]"));
    let wipes =
        Source::machine("b", machine("disks: [{device: /dev/sdb, wipe: true}]")).overriding();
    assert_eq!(found(&read(&[keeps, wipes]).unwrap_err()), ["conflict a mounts.0"]);
}

#[test]
fn to_append_does_not_open_an_earlier_layers_secret() {
    let ours = Source::machine("a", machine("files: [{path: /a, content: token, mode: '0600'}]"));
    let read = |more: &str| {
        let text =
            format!("#cloud-config\nwrite_files: [{{path: /a, append: true, content: x{more}}}]");
        read(&[ours.clone(), Source::new("b", &text).overriding()]).map(|it| it.into_machine())
    };
    for more in ["", ", permissions: '0644'"] {
        assert_eq!(read(more).unwrap_err()[0].code, "conflict");
    }
    assert_eq!(read(", permissions: '0600'").unwrap().files[0].mode.unwrap().bits(), 0o600);
}

#[test]
fn a_file_with_jinja_is_a_conflict_or_is_overridden_like_any_other() {
    let template = |word| {
        format!(
            "## template: jinja\n#cloud-config\nwrite_files: [{{path: /a, content: '{word} {{{{ v1.cloud_name }}}}'}}]"
        )
    };
    let model = |word| format!("firstboot: v1\nfiles: [{{path: /a, content: {word}}}]");
    let rendered = |sources: &[Source<'_>]| {
        let data = read(sources).unwrap().render(&Target::for_os(Os::UBUNTU)).unwrap().value;
        let text = String::from_utf8(data.into_bytes()).unwrap();
        (text.contains("lost"), text.contains("kept"))
    };
    for [earlier, later] in [
        [template("lost"), model("kept")],
        [model("lost"), template("kept")],
        [template("lost"), template("kept")],
    ] {
        let (earlier, later) = (Source::new("a", &earlier), Source::new("b", &later));
        let conflict = read(&[earlier.clone(), later.clone()]).unwrap_err().to_string();
        assert!(conflict.starts_with("b:") && conflict.contains("writes `/a` too"), "{conflict}");
        assert_eq!(rendered(&[earlier, later.overriding()]), (false, true));
    }
    let replacing = model("kept") + "\nreplace: ['files[/a]']";
    assert_eq!(
        rendered(&[Source::new("a", &template("lost")), Source::new("b", &replacing)]),
        (false, true)
    );
}

#[test]
fn a_key_without_a_value_overrides_nothing_and_one_with_jinja_is_overridden() {
    let earlier = machine(
        "native: {cloudConfig: {snap: {commands: [a]}}, jinjaConfig: {final_message: '{{ a }}'}}",
    );
    let later = Source::new("b", "#cloud-config\nsnap:\nfinal_message: done\n").overriding();
    assert_eq!(
        read(&[Source::machine("a", earlier), later]).unwrap().machine().to_yaml(),
        machine("native: {cloudConfig: {snap: {commands: [a]}, final_message: done}}").to_yaml()
    );
}

#[test]
fn what_only_cloud_init_can_read_does_not_win_in_silence() {
    let text =
        "## template: jinja\n#cloud-config\n{% if v1.instance_id %}\nhostname: old\n{% endif %}\n";
    let sources =
        [Source::new("a", text), Source::machine("b", machine("hostname: new")).overriding()];
    let refusal = read(&sources).unwrap().render(&Target::for_os(Os::UBUNTU)).unwrap_err();
    assert!(refusal.to_string().contains("this sets `hostname` too"), "{refusal}");
}

#[test]
fn a_file_with_jinja_neither_undoes_nor_opens_another_layers() {
    let template = |append| {
        format!(
            "## template: jinja\n#cloud-config\nwrite_files: [{{path: /a, append: {append}, content: '{{{{ v1.cloud_name }}}}'}}]"
        )
    };
    let model = |fields| format!("firstboot: v1\nfiles: [{{path: /a, {fields}}}]");
    for (earlier, later, can_join) in [
        (template(false), model("append: true, content: x"), false),
        (template(false), model("mode: '0600'"), false),
        (model("mode: '0600', content: secret"), template(true), false),
        (model("content: x"), template(true), true),
        (template(false), template(true), true),
        (template(true), model("append: true, content: x"), true),
    ] {
        let joined = read(&[Source::new("a", &earlier), Source::new("b", &later)]);
        assert_eq!(
            joined.err().map(|it| it[0].code),
            (!can_join).then_some("conflict"),
            "{earlier}{later}"
        );
    }
}
