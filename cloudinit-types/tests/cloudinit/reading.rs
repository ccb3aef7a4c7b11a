use cloudinit_types::{CloudConfig, Command, Encoding, UserEntry, validate};

use crate::{brief, config, headed};

#[test]
fn each_fault_has_its_finding() {
    let file = |keys: &str| format!("write_files: [{{path: /a, {keys}}}]");
    let table: &[(&str, &[&str])] = &[
        (&file("permissions: '0644'"), &[]),
        (&file("permissions: 0o644"), &[]),
        (&file("permissions: 0644"), &["warning schema-violation write_files.0.permissions"]),
        (&file("permissions: 420"), &["warning schema-violation write_files.0.permissions"]),
        (&file("permissions: 644"), &["error misread-value write_files.0.permissions"]),
        (&file("permissions: 400"), &["error misread-value write_files.0.permissions"]),
        (&file("permissions: 500"), &["error misread-value write_files.0.permissions"]),
        ("ssh_authorized_keys: [garbage]", &["warning ignored-value ssh_authorized_keys.0"]),
        (
            "chpasswd: {users: [{name: a, password: [1], type: text}]}",
            &["error wrong-type chpasswd.users.0.password"],
        ),
        (&file("permissions: 0689"), &["error invalid-value write_files.0.permissions"]),
        (&file("permissions: '0000'"), &["error invalid-value write_files.0.permissions"]),
        (&file("content: 1"), &["error wrong-type write_files.0.content"]),
        (&file("content: a, encoding: b64"), &["error invalid-value write_files.0.content"]),
        (&file("encoding: hex"), &["error invalid-value write_files.0.encoding"]),
        (&file("encoding: Base64"), &["warning schema-violation write_files.0.encoding"]),
        (&file("owner: '0:0'"), &["error invalid-value write_files.0.owner"]),
        (&file("append: 'no'"), &["warning schema-violation write_files.0.append"]),
        (&file("mode: 420"), &["error unknown-key write_files.0.mode"]),
        ("write_files: [{content: a}]", &["error missing-key write_files.0"]),
        ("write_files: [{path: a}]", &["warning relative-path write_files.0.path"]),
        ("write_files: []", &["warning schema-violation write_files"]),
        ("write_files:", &["error empty-value write_files"]),
        (
            "users: [a]\nwrite_files: [{path: /a, owner: a}]",
            &["error needs-defer write_files.0.owner"],
        ),
        ("users: [a]\nwrite_files: [{path: /a, owner: a, defer: true}]", &[]),
        (
            "users: [a]\nwrite_files: [{path: /home/a/b}]",
            &["warning needs-defer write_files.0.path"],
        ),
        ("bootcmd: [useradd a]\nusers: [a]\nwrite_files: [{path: /a, owner: a}]", &[]),
        ("runcmd: [echo a: b]", &["error wrong-type runcmd.0"]),
        ("runcmd: [[sleep, 5]]", &["warning schema-violation runcmd.0.1"]),
        (
            "runcmd: [[a, 22:22, 1.10, yes]]",
            &[
                "error misread-value runcmd.0.1",
                "error misread-value runcmd.0.2",
                "error misread-value runcmd.0.3",
            ],
        ),
        ("runcmd: [2024-01-01]", &["error misread-value runcmd.0"]),
        ("runcmd: [a]\nruncmd: [b]", &["error duplicate-key runcmd"]),
        ("hostname: no", &["error wrong-type hostname"]),
        ("package_update: y", &["error invalid-value package_update"]),
        ("apt_update: true", &["warning deprecated apt_update"]),
        ("apt_update: true\npackage_update: false", &["error conflicting-keys apt_update"]),
        ("ssh_authorized_keys: key", &["error wrong-type ssh_authorized_keys"]),
        ("users: [{name: a, lock_passwd: 'false'}]", &["error invalid-value users.0.lock_passwd"]),
        ("users: [{name: a, expiredate: 2032-09-01}]", &["error wrong-type users.0.expiredate"]),
        (
            "users: [{name: a, system: true, ssh_authorized_keys: [k]}]",
            &[
                "error conflicting-keys users.0",
                "warning ignored-value users.0.ssh_authorized_keys.0",
            ],
        ),
        ("users: [{shell: /bin/sh}]", &["error missing-key users.0"]),
        ("users: ['a, b']", &["error invalid-value users.0"]),
        ("groups: [a]\nusers: [a]", &["error conflicting-keys users.0"]),
        ("groups: [{g: [a]}]\nusers: [a]", &["warning ignored-value groups"]),
        ("chpasswd: {users: [{name: a}]}", &["error missing-key chpasswd.users.0"]),
        ("ntp: {servers: [a, a]}", &["warning schema-violation ntp.servers"]),
        ("swap: {size: 2GB}", &["warning schema-violation swap.size"]),
        ("swap: {size: big}", &["error invalid-value swap.size"]),
        ("fs_setup: [{device: /dev/vdb}]", &["error missing-key fs_setup.0"]),
        ("packages: [[a]]", &["error invalid-value packages.0"]),
        ("yum_repos: {a: {name: A}}", &["error missing-key yum_repos.a"]),
        ("reporting: {a: {type: webhook}}", &["error missing-key reporting.a"]),
        ("resolv_conf: {domain: a}", &["warning ignored-value resolv_conf"]),
        ("merge_how: append", &["error invalid-value merge_how"]),
        ("cloud_final_modules: [script-user]", &["warning unknown-module cloud_final_modules.0"]),
        ("", &["warning empty-config"]),
    ];
    for (body, expected) in table {
        assert_eq!(brief(&validate(headed(body).as_bytes())), *expected, "{body}");
    }
}

#[test]
fn all_findings_come_in_one_run_with_their_places() {
    let text = "hostnme: a\nruncmd:\n  - echo note: hi\nwrite_files:\n  - content: a\n  \
                - path: ''\n    permissions: 644\n";
    let expected = "\
1:1: error[missing-header]: cloud-init ignores a config that does not start with `#cloud-config`; make that the first line
1:1: warning[unknown-key]: hostnme: cloud-init's schema does not know this key; did you mean `hostname`?
3:5: error[wrong-type]: runcmd.0: expected text or a list, found a mapping; if this is text that holds `: `, put it in quotes
5:5: error[missing-key]: write_files.0: `path` is required
6:11: error[invalid-value]: write_files.1.path: a path cannot be empty or hold a NUL
7:18: error[misread-value]: write_files.1.permissions: YAML reads this as a decimal number, so the mode would be 1204; write \"0644\", in quotes";
    assert_eq!(CloudConfig::from_yaml(text).unwrap_err().to_string(), expected);
}

#[test]
fn old_and_loose_spellings_are_written_as_current_ones() {
    for (old, current) in [
        ("apt_upgrade: 'yes'", "package_upgrade: true"),
        (
            "ca-certs: {remove-defaults: true, trusted: a}",
            "ca_certs: {remove_defaults: true, trusted: [a]}",
        ),
        (
            "users: {a: {uid: '7', groups: 'x, y'}, b: no}",
            "users: [{name: a, uid: 7, groups: [x, y]}]",
        ),
        ("users: b,default", "users: [b, default]"),
        ("user: {sudo: false}", "user: {sudo: []}"),
        ("groups: {a: 'x,y', b: []}", "groups: [{a: [x, y]}, b]"),
        ("growpart: {mode: off}", "growpart: {mode: 'off'}"),
        ("manage_etc_hosts: template", "manage_etc_hosts: true"),
        (
            "mounts: [[swap, null], [a, /a, null, ro, 0]]",
            "mounts: [[swap], [a, /a, null, ro, '0']]",
        ),
        (
            "ansible: {pull: {url: u, playbook_name: p}}",
            "ansible: {pull: [{url: u, playbook_names: [p]}]}",
        ),
        ("power_state: {mode: halt, delay: '+5'}", "power_state: {mode: halt, delay: 5}"),
        ("runcmd: [a, null]", "runcmd: [a]"),
        ("ntp:", "ntp: {}"),
    ] {
        let parsed = |text: &str| serde_yaml::from_str::<serde_yaml::Value>(text).unwrap();
        assert_eq!(parsed(&config(old).to_yaml().unwrap()), parsed(current), "{old}");
    }
}

#[test]
fn unknown_keys_and_empty_values_are_written_back() {
    let text = "#cloud-config\ndisable_root: null\nruncmd: []\nx:\n  7: 2024-01-01\n  b: !!binary \"/w==\"\n  c: \"2024-01-01\"\n";
    let config = CloudConfig::from_yaml(text).unwrap().value;
    assert_eq!(config.to_yaml().unwrap(), text);
    assert_eq!(Vec::from_iter(config.keys()), ["x"]);
}

#[test]
fn binary_content_keeps_its_bytes() {
    let files = config(
        "write_files:\n- {path: /a, content: !!binary /wA=}\n- {path: /b, content: !!binary YUdrPQ==, encoding: b64}\n\
         - {path: /c, content: !!binary H4sIAAAAAAAAA8vIBACsKpPYAgAAAA==, encoding: gz}",
    )
    .write_files;
    let decoded: Vec<_> = files.iter().map(|file| file.decoded().unwrap().into_owned()).collect();
    assert_eq!(decoded, [&[255, 0], b"hi", b"hi"]);
    assert_eq!(files[2].encoding, Some(Encoding::GzipBase64));
}

#[test]
fn a_config_can_be_taken_apart() {
    let mut config = config("users: [default]\nruncmd: [[a, b]]\nsnap: {commands: [c]}");
    assert_eq!(config.users.take(), Some(vec![UserEntry::Default]));
    assert_eq!(std::mem::take(&mut config.runcmd), [Command::args(["a", "b"])]);
    assert_eq!(Vec::from_iter(config.keys()), ["snap"]);
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = "#cloud-config\nruncmd:\n  - |\n    é\n    b\nhostname: a\n";
    let expected = CloudConfig::from_yaml(clean).unwrap().value;
    let with_mark = format!("\u{feff}{clean}");
    for text in
        [&clean.replace('\n', "\r\n"), &format!("\n\n{clean}\n\n"), clean.trim_end(), &with_mark]
    {
        assert_eq!(CloudConfig::from_yaml(text).unwrap().value, expected, "{text:?}");
    }
    assert_eq!(
        brief(&CloudConfig::from_yaml(&with_mark).unwrap().warnings),
        ["warning byte-order-mark"]
    );
    assert_eq!(brief(&validate(with_mark.as_bytes())), ["error byte-order-mark"]);
}

#[test]
fn no_secret_is_shown() {
    let body = "password: MARK\nchpasswd: {list: ['a:MARK'], users: [{name: a, password: MARK}]}
users: [{name: a, passwd: MARK, hashed_passwd: MARK, plain_text_passwd: MARK, ssh_authorized_keys: [MARK]}]
write_files: [{path: /a, content: MARK, source: {uri: MARK, headers: {a: MARK}}}]
runcmd: [MARK, [MARK]]\nssh_keys: {rsa_private: MARK}\nubuntu_pro: {token: MARK}\nother: {a: [MARK]}
mounts: [[a, /a, cifs, MARK]]\napt: {proxy: MARK}\nsalt_minion: {conf: {a: MARK}}\nrandom_seed: {data: MARK}
wireguard: {interfaces: [{name: a, config_path: /a, content: MARK}]}\nrh_subscription: {activation_key: MARK}";
    let shown = format!("{:?}", config(body));
    assert!(shown.contains("path: \"/a\"") && !shown.contains("MARK"), "{shown}");
    let faults =
        "package_update: MARK\nruncmd: MARK\nusers: [{name: a, uid: MARK}]\ngrowpart: {mode: MARK}";
    let findings = validate(headed(faults).as_bytes());
    assert!(findings.len() == 4 && !findings.to_string().contains("MARK"), "{findings}");
}

#[test]
fn a_config_built_in_code_is_validated() {
    let mut config = CloudConfig::default();
    assert!(config.validate().is_empty());
    config.write_files.push(cloudinit_types::WriteFile::new(""));
    config.extra.insert("runcmd".into(), "a".into());
    let expected = ["error invalid-value write_files.0.path", "error duplicate-key runcmd"];
    assert_eq!(brief(&config.validate()), expected);
}

#[test]
fn debug_hides_a_value_that_was_taken_for_part_of_a_key() {
    let config: cloudinit_types::CloudConfig =
        serde_yaml::from_str("chpasswd: {'root:hunter2': }").unwrap();
    let shown = format!("{config:?}");
    assert!(shown.contains("root:") && !shown.contains("hunter2"), "{shown}");
}
