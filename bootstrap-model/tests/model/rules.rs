use bootstrap_document::{gzip, limits};
use bootstrap_model::{Content, File, Machine};

use crate::KEY;

/// Each finding as `severity code path`.
fn findings(body: &str) -> Vec<String> {
    let found = Machine::from_yaml(&format!("firstboot: v1\n{body}"))
        .map_or_else(|errors| errors, |read| read.warnings);
    found
        .iter()
        .map(|finding| format!("{} {} {}", finding.severity, finding.code, finding.path))
        .collect()
}

#[test]
fn each_rule_names_its_place() {
    let user = format!("users: [{{name: a, sshAuthorizedKeys: [{KEY}]}}]");
    let table = [
        ("files: [{path: /a}, {path: /a, append: true}]", "error duplicate files.1.path"),
        (
            "directories: [{path: /a}]\nlinks: [{path: /a, target: b}]",
            "error duplicate links.0.path",
        ),
        ("files: [{path: /a/b}, {path: /a-b}, {path: /a}]", "error not-a-directory files.0.path"),
        (
            "files: [{path: /a/b/c}]\nlinks: [{path: /a, target: b}]",
            "error not-a-directory files.0.path",
        ),
        ("commands: [{name: a, script: b, unit: a.timer}]", "error invalid-value commands.0.unit"),
        (
            "commands: [{name: a, script: b, unit: a.service}]\nunits: [{name: a.service, masked: true}]",
            "error contradiction units.0",
        ),
        ("units: [{name: -.mount, enabled: false}]", "error invalid-value units.0.enabled"),
        ("files: [{path: /var/log}]", "error system-directory files.0.path"),
        ("files: [{path: /etc}]", "error system-directory files.0.path"),
        (
            "files: [{path: /etc/systemd/system/a.service}]\nunits: [{name: a.service, masked: true}]",
            "error duplicate files.0.path",
        ),
        ("links: [{path: /a, target: b, hard: true}]", "error invalid-value links.0.target"),
        (
            "links: [{path: /a, target: /b, hard: true, owner: a}]",
            "error contradiction links.0.owner",
        ),
        (
            &format!("{user}\nfiles: [{{path: /home/a/.ssh/authorized_keys}}]"),
            "error contradiction files.0.path",
        ),
        (
            &user.replace("name: a", "name: a, createHome: false"),
            "error contradiction users.0.createHome",
        ),
        (&user.replace("YFxWb", "Y"), "warning incomplete-ssh-key users.0.sshAuthorizedKeys.0"),
        ("users: [{name: a}, {name: a}]", "error duplicate users.1.name"),
        ("users: [{name: a, uid: 5}, {name: b, uid: 5}]", "error duplicate users.1.uid"),
        ("users: [{name: a, uid: 0}]", "error invalid-value users.0.uid"),
        ("users: [{name: a, passwordHash: letmein}]", "warning not-a-hash users.0.passwordHash"),
        ("users: [{name: a, absent: true, uid: 5}]", "error contradiction users.0.absent"),
        (
            "users: [{name: a, absent: true}]\nfiles: [{path: /b, owner: a}]",
            "error contradiction files.0.owner",
        ),
        ("groups: [{name: a, gid: 5, existing: true}]", "error contradiction groups.0.existing"),
        ("ntp: {enabled: false, servers: [a]}", "error contradiction ntp.servers"),
        (
            "units: [{name: a.service, contents: x}, {name: a.service, contents: y}]",
            "error duplicate units.1.name",
        ),
        (
            "units: [{name: a.service, masked: true, contents: x}]",
            "error contradiction units.0.masked",
        ),
        (
            "units: [{name: a.service, masked: true, enabled: true}]",
            "error contradiction units.0.masked",
        ),
        ("units: [{name: a.service, contents: ''}]", "error invalid-value units.0.contents"),
        (
            "units: [{name: a.service, enabled: true, contents: '[Unit]'}]",
            "warning never-starts units.0.enabled",
        ),
        (
            "units: [{name: a@.service, enabled: true, contents: WantedBy=b.target}]",
            "warning never-starts units.0.enabled",
        ),
        (
            "commands: [{name: a, script: x}, {name: a, script: y}]",
            "error duplicate commands.1.name",
        ),
        (
            "commands: [{name: a, script: x, after: [a@.service]}]",
            "error invalid-value commands.0.after.0",
        ),
        ("commands: [{name: a, script: '#!sh -c \"x\"'}]", "error invalid-value commands.0.script"),
    ];
    for (body, expected) in table {
        assert_eq!(findings(body), [expected], "{body}");
    }
}

#[test]
fn one_limit_covers_all_gzip_content() {
    let half = Content::Gzip(gzip::compress(&vec![0; limits::DECOMPRESSED_BYTES / 2 + 1]));
    let machine = Machine::new().file(File::new("/a", half.clone()).unwrap());
    assert!(machine.validate().is_empty());
    assert_eq!(
        machine.file(File::new("/b", half).unwrap()).validate()[0].path.to_string(),
        "files.1.content"
    );
}
