use bootstrap_convert::ignition::Version;
use bootstrap_convert::{Engine, Format, Input, Os, ReadOptions, Target, render};

use crate::{machine, summary};

#[test]
fn what_a_target_cannot_do_is_refused_by_name() {
    let (ignition, cloud_init) = (Target::new(Engine::Ignition), Target::new(Engine::CloudInit));
    let coreos = Target::for_os(Os::FEDORA_COREOS);
    let table = [
        ("", &cloud_init.clone().os(Os::FLATCAR), "wrong-engine "),
        ("ntp: {servers: [a]}", &ignition, "needs-os ntp"),
        ("ntp: {enabled: false}", &cloud_init, "needs-os ntp"),
        ("users: [{name: a, groups: [wheel]}]", &ignition, "needs-os users.0.groups"),
        ("groups: [{name: wheel, gid: 5}]", &coreos, "unsupported groups.0.gid"),
        (
            "users: [{name: operator}]",
            &cloud_init.clone().os(Os::DEBIAN),
            "unsupported users.0.name",
        ),
        (
            &format!("users: [{{name: www-data, sshAuthorizedKeys: [{}]}}]", crate::KEY),
            &ignition.clone().os(Os::DEBIAN),
            "unsupported users.0.sshAuthorizedKeys",
        ),
        (
            "ntp: {servers: [a]}\nfiles: [{path: /etc/chrony/chrony.conf}]",
            &cloud_init,
            "duplicate files.0.path",
        ),
        ("users: [{name: default}]", &cloud_init, "unsupported users.0.name"),
        (
            "users: [{name: a, absent: true}]",
            &ignition.clone().spec(Version::V3_1),
            "unsupported users.0.absent",
        ),
        ("directories: [{path: /sys/a}]", &ignition, "unsupported directories.0"),
        ("files: [{path: /var/lib/firstboot/a}]", &cloud_init, "reserved files.0.path"),
        (
            "units: [{name: firstboot-setup.service, masked: true}]",
            &ignition,
            "reserved units.0.name",
        ),
        (
            "ntp: {servers: [a]}\nfiles: [{path: /etc/chrony.conf}]",
            &coreos,
            "duplicate files.0.path",
        ),
        (
            "ntp: {enabled: false}\nunits: [{name: chronyd.service, enabled: true}]",
            &coreos,
            "contradiction ntp.enabled",
        ),
        (
            "commands: [{name: a, script: x, after: [cloud-final.service]}]",
            &cloud_init,
            "deadlock commands.0.after.0",
        ),
        (
            "commands: [{name: a, script: x, after: [firstboot-command-a.service]}]",
            &ignition,
            "deadlock commands.0.after.0",
        ),
    ];
    for (body, target, expected) in table {
        assert_eq!(summary(&render(&machine(body), target).unwrap_err()), [expected], "{body}");
    }
}

#[test]
fn a_machine_that_was_built_in_code_is_checked_too() {
    let mut twice = machine("files: [{path: /a}]");
    twice.files.push(twice.files[0].clone());
    assert_eq!(
        summary(&render(&twice, &Target::new(Engine::Ignition)).unwrap_err()),
        ["duplicate files.1.path"]
    );
}

#[test]
fn ignition_warns_that_the_default_user_stays() {
    let warnings = |body, os| {
        summary(&render(&machine(body), &Target::new(Engine::Ignition).os(os)).unwrap().warnings)
    };
    assert_eq!(
        warnings("defaultUser: {keep: false}", Os::FLATCAR),
        ["default-user-stays defaultUser.keep"]
    );
    assert_eq!(
        warnings("defaultUser: {keep: false}\nusers: [{name: core, absent: true}]", Os::FLATCAR),
        [""; 0]
    );
    assert_eq!(warnings("defaultUser: {keep: false}", Os::DEBIAN), [""; 0]);
}

#[test]
fn the_format_is_told_by_its_marker() {
    let table = [
        ("\u{feff}# A node\r\n\r\nfirstboot: v1\r\n", Format::Model),
        ("{\"firstboot\": \"v1\"}", Format::Model),
        ("{firstboot: v1}", Format::Model),
        ("  \"firstboot\" : v1\n", Format::Model),
        ("---\nkind: A\napiVersion: v1\n", Format::Kubernetes),
        ("#cloud-config\napiVersion: v1\n", Format::CloudInit),
        ("#!/bin/sh\n", Format::CloudInit),
        ("Content-Type: multipart/mixed\n", Format::CloudInit),
        ("{\"storage\": {}, \"ignition\": {}}", Format::Ignition),
        ("version: 1.5.0\nvariant: fcos\n", Format::Butane),
    ];
    for (text, format) in table {
        assert_eq!(Format::detect(text.as_bytes()), Ok(format), "{text:?}");
    }
    for text in ["", "files: []\n"] {
        assert_eq!(
            summary(&Input::read(text.as_bytes(), &ReadOptions::new()).unwrap_err()),
            ["unknown-format "]
        );
    }
}

#[test]
fn a_native_value_that_cloud_init_would_spell_another_way_is_refused() {
    let rendered = |word: &str| {
        let machine = machine(&format!("native: {{cloudConfig: {{runcmd: [[echo, {word}]]}}}}"));
        render(&machine, &Target::new(Engine::CloudInit)).map(drop).map_err(|it| summary(&it))
    };
    for word in ["true", "1e30", "0.000001"] {
        let refusal = "misread-value native.cloudConfig.runcmd.0.1";
        assert_eq!(rendered(word), Err(vec![refusal.into()]), "{word}");
    }
    assert_eq!(rendered("1.5"), Ok(()));
}
