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
        assert_eq!(overridden(earlier, later), machine(expected));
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
    let named =
        |name: &str| Source::machine(name.to_owned(), machine(&format!("hostname: {name}")));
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
