use bootstrap_model::Machine;

use crate::KEY;

fn canonical(body: &str) -> Machine {
    let text = format!("firstboot: v1\n{}", body.replace("KEY", KEY));
    let machine = Machine::from_yaml(&text).unwrap().value.canonical();
    assert_eq!(machine.canonical(), machine, "{body}");
    assert!(!machine.validate().has_errors(), "{body}");
    machine
}

#[test]
fn spellings_of_one_machine_are_equal() {
    #[rustfmt::skip]
    let pairs = [
        ("files: [{path: /a, content: \"hi\\n\"}, {path: /b}]",
         "files: [{path: /b, mode: '0644', owner: '0:root'}, {path: /a, encoding: gzip+base64, content: H4sIAAAAAAAAA8vI5AIAenpv7QMAAAA=}]"),
        ("files: [{path: /a, content: A <zone>, metadata: {A: zone}}]", "files: [{path: /a, content: '@@ <zone>', metadata: {'@@': zone}}]"),
        ("hostname: a", "files: [{path: /etc/hostname, content: \"a\\n\"}]"),
        ("units: [{name: a.service, dropins: [{name: b.conf, contents: c}]}, {name: b.service}]",
         "files: [{path: /etc/systemd/system/a.service.d/b.conf, content: c}]"),
        ("users: [{name: a, groups: [b, adm]}]", "groups: [{name: adm}, {name: b}]\nusers: [{name: a, groups: [adm, b, b], createHome: true}]"),
        ("users: [{name: a, passwordHash: $6$a, lockPassword: true}]", "users: [{name: a, passwordHash: '!$6$a'}]"),
        ("users: [{name: a, lockPassword: true, sshAuthorizedKeys: [KEY]}]", "users: [{name: a, passwordHash: '*', sshAuthorizedKeys: [KEY, ' KEY']}]"),
        ("commands: [{name: a, script: b}]", "commands: [{name: a, script: \"b\\n\", interpreter: sh, after: [network-online.target]}]"),
        ("commands: [{name: a, script: b, run: everyBoot}]", "commands: [{name: a, script: b, run: everyBoot, interpreter: sh -e, onFailure: continue}]"),
        ("disks: [{device: /dev/b, partitions: [{type: '83', size: {percent: 100}}]}]",
         "disks: [{device: /dev/b, partitions: [{number: 1, type: 0fc63daf-8483-4772-8e79-3d69d8477de4}]}]"),
        ("mounts: [{device: LABEL=a, path: /a, options: [b, c]}]", "mounts: [{device: /dev/disk/by-label/a, path: /a, type: auto, options: ['b,c']}]"),
        ("ntp: {enabled: true}\ndefaultUser: {keep: true}", ""),
    ];
    for (a, b) in pairs {
        assert_eq!(canonical(a).to_yaml(), canonical(b).to_yaml());
    }
}

#[test]
fn machines_that_boot_differently_stay_apart() {
    #[rustfmt::skip]
    let pairs = [
        ("files: [{path: /a, append: true}]", "files: [{path: /a, append: true, mode: '0644'}]"),
        ("files: [{path: /a, append: true}]", "files: [{path: /a, append: true, owner: root}]"),
        ("directories: [{path: /a}]", "directories: [{path: /a, mode: '0755'}]"),
        ("files: [{path: /a, content: A <zone>, metadata: {A: zone}}]", "files: [{path: /a, content: A A, metadata: {A: zone}}]"),
        ("files: [{path: /a}]", "files: [{path: /a}]\nnative: {plainWriteFiles: true}"),
        ("hostname: a", "files: [{path: /etc/hostname, content: \"a\\n\", mode: '0600'}]"),
        ("users: [{name: a}, {name: b}]", "users: [{name: b}, {name: a}]"),
        ("users: [{name: a, groups: [b, c]}]", "users: [{name: a, groups: [c, b]}]"),
        ("users: [{name: a}]", "users: [{name: a, lockPassword: true}]"),
        ("users: [{name: a, sudo: ['ALL=/a', 'ALL=!/a']}]", "users: [{name: a, sudo: ['ALL=!/a', 'ALL=/a']}]"),
        ("users: [{name: a, sshAuthorizedKeys: [KEY, no-pty KEY]}]", "users: [{name: a, sshAuthorizedKeys: [no-pty KEY, KEY]}]"),
        ("commands: [{name: a, script: a}, {name: b, script: b}]", "commands: [{name: b, script: b}, {name: a, script: a}]"),
        ("commands: [{name: a, script: a}]", "commands: [{name: a, script: a, user: root}]"),
        ("commands: [{name: a, script: a}]", "commands: [{name: a, script: a, interpreter: sh -e, onFailure: continue}]"),
        ("units: [{name: a.service, masked: false}]", ""),
        ("filesystems: [{device: /dev/b, format: xfs}]", "filesystems: [{device: /dev/b, format: xfs, early: true}]"),
        ("kernelArguments: {present: [console=a, console=b]}", "kernelArguments: {present: [console=b, console=a]}"),
    ];
    for (a, b) in pairs {
        assert_ne!(canonical(a), canonical(b), "{a} and {b}");
    }
}
