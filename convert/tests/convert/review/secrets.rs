//! What is known to be secret stays hidden when content is shown. Each input has `SECRET` in such a place.

use std::fs;

use bootstrap_convert::model::{Layer, Machine, Mode};
use bootstrap_convert::{Diff, Input, Os, Platform, ReadOptions, Target};
use serde_json::{Value, json};
use testkit::repository;

use super::{cloud_config, difference, ignition, inspection, model};
use crate::KEY;

fn inputs() -> Vec<String> {
    let files = |entry: &str| model(&format!("files: [{entry}]"));
    let public = |line: &str| files(&format!("{{path: /etc/a, content: '{line}'}}"));
    let fetched = |url: &str| files(&format!("{{path: /a, source: {{url: '{url}'}}}}"));
    vec![
        files("{path: /a, mode: '0600', content: SECRET}"),
        files("{path: /a, mode: '0640', owner: 'root:adm', content: SECRET}"),
        files("{path: /etc/shadow, append: true, content: SECRET}"),
        files("{path: /root/.netrc, content: SECRET}"),
        files("{path: /a, content: \"-----BEGIN PRIVATE KEY-----\\nSECRET\"}"),
        files("{path: /srv/a/b/c, content: SECRET}") + "\ndirectories: [{path: /srv/a, mode: '0750'}]",
        files("{path: /a, source: {url: 'https://example.net', headers: {name: SECRET}}}"),
        fetched("https://ops:SECRET@example.net/a"),
        fetched("https://SECRET@example.net/a"),
        fetched("https://ops:SECRET/SECRET?SECRET@example.net/a"),
        fetched("https://example.net/a?signature=SECRET"),
        fetched("https://example.net:8443/a?user=a@SECRET"),
        public("curl https://example.net/a?signature=SECRET"),
        public(r"usermod -p \$6\$salt\$SECRET ops"),
        public("GRUB2_PASSWORD=grub.pbkdf2.sha512.10000.SECRET"),
        public("PrivateKey = SECRET"),
        public("client-key-data: SECRET"),
        public("tls.key: LS0tLS1CRUdJTiBSU0EgUFJJVkFURSBLRVktLS0tLQSECRET"),
        files("{path: /a, mode: '0600', source: {url: 'https://example.net/SECRET'}}"),
        files("{path: /etc/systemd/system/a.service, mode: '0600', content: SECRET}"),
        files("{path: /srv/ops/a, content: SECRET}") + "\nusers: [{name: ops, homeDir: /srv/ops}]",
        model("commands: [{name: a, script: 'echo -----BEGIN EC PRIVATE KEY----- SECRET'}]"),
        model("native: {cloudConfig: {write_files: [{path: srv//a/../b/c, content: SECRET}]}}\ndirectories: [{path: /srv/b, mode: '0700'}]"),
        cloud_config("wireguard: {interfaces: [{name: a, config_path: /a, content: SECRET}]}"),
        "## template: jinja\n#cloud-config\n{% if a %}\npassword: SECRET\n{% endif %}".into(),
        public("PROXY=http://ops:SECRET@example.net"),
        public("a=https://example.net/a,b=https://ops:SECRET@example.net"),
        public("ops:$6$salt$SECRET:1"),
        model("units: [{name: a.service, contents: \"[Service]\\nExecStart=usermod -p $$6$$salt$$SECRET ops\\n\"}]"),
        model("users: [{name: a, passwordHash: '$6$salt$SECRET'}]"),
        model(&format!("users: [{{name: a, sshAuthorizedKeys: ['environment=\"A=b ssh-rsa AAAA SECRET\" {KEY}']}}]")),
        model("commands: [{name: a, script: x, environment: {name: SECRET}}]"),
        model("mounts: [{device: //host/a, path: /mnt/a, type: cifs, options: ['ro,password=SECRET,SECRET']}]"),
        model("mounts: [{device: '//ops:SECRET@host/a', path: /mnt/a, type: cifs}]"),
        model("kernelArguments: {present: [rd.iscsi.password=SECRET]}"),
        cloud_config("password: SECRET"),
        cloud_config("chpasswd: {users: [{name: a, password: SECRET, type: text}]}"),
        cloud_config("chpasswd: {list: 'a:SECRET'}"),
        cloud_config("users: [{name: a, plain_text_passwd: SECRET}]"),
        cloud_config("ssh_keys: {rsa_private: SECRET}"),
        cloud_config("phone_home: {url: 'https://example.net/SECRET'}"),
        cloud_config("apt: {sources: {a: {source: 'deb https://a:SECRET@example.net b c'}}}"),
        cloud_config("mounts: [[//host/a, /mnt/a, cifs, 'password=SECRET']]"),
        cloud_config("snap: {}\nwrite_files: [{path: /a, defer: true, permissions: 0600, content: SECRET}]"),
        cloud_config("made_up: {password:SECRET}"),
        "#include\nhttps://example.net/a?SECRET".into(),
        ignition(r#""storage": {"luks": [{"name": "a", "device": "/dev/a", "keyFile": {"source": "data:,SECRET"}}]}"#),
        ignition(r#""storage": {"files": [{"path": "/a", "overwrite": false, "mode": 384, "contents": {"source": "data:,SECRET"}}]}"#),
        ignition(r#""passwd": {"groups": [{"name": "a", "passwordHash": "SECRET"}]}"#),
        r#"{"ignition": {"version": "3.4.0", "proxy": {"httpsProxy": "https://a:SECRET@example.net"}}}"#.into(),
        r#"{"ignition": {"version": "3.4.0", "config": {"merge": [{"source": "https://example.net", "httpHeaders": [{"name": "A", "value": "SECRET"}]}]}}}"#.into(),
    ]
}

#[test]
fn inspect_shows_a_secret_only_when_asked() {
    for input in inputs() {
        let found = inspection(&input, None);
        let shown = format!("{found}{}", found.with_content());
        assert!(!shown.contains("SECRET"), "{input}\n{shown}");
        assert!(found.with_secrets().to_string().contains("SECRET"), "{input}");
    }
}

#[test]
fn diff_says_that_a_secret_differs_and_shows_it_only_when_asked() {
    for input in inputs() {
        let changed = difference(&input, input.replace("SECRET", "SECRETS"));
        for found in [&changed, &difference(model(""), &input), &difference(&input, model(""))] {
            let shown = format!("{found}{found:?}{}", found.with_content());
            assert!(!found.is_empty() && !shown.contains("SECRET"), "{input}\n{shown}");
            assert!(found.with_secrets().to_string().contains("SECRET"), "{input}");
        }
    }
}

#[test]
fn what_is_secret_on_either_machine_is_secret_on_both() {
    let file = |entry: &str| model(&format!("files: [{{{entry}}}]"));
    let private = file("path: /srv/a, mode: '0600', content: SECRET-ONE");
    let public = file("path: /srv/a, content: SECRET-TWO");
    let table = [
        (private.clone(), public.clone()),
        (
            file("path: /srv/a, content: SECRET-ONE")
                + "\ndirectories: [{path: /srv, mode: '0700'}]",
            public.clone(),
        ),
        (file("path: /srv/a, content: PRIVATE KEY"), public),
        // The text has moved to another file, and to another field.
        (private.clone(), file("path: /srv/b, content: \"a\\nSECRET-ONE\\n\"")),
        (
            private,
            model("native: {cloudConfig: {write_files: [{path: /srv/a, content: SECRET-TWO}]}}"),
        ),
        (
            file("path: /etc/systemd/system/a.service.d/b.conf, mode: '0600', content: SECRET-ONE"),
            model(
                "units: [{name: a.service, dropins: [{name: b.conf, contents: \"[Unit]\\nDescription=SECRET\"}]}]",
            ),
        ),
    ];
    for (one, other) in table {
        for found in [difference(&one, &other), difference(&other, &one)] {
            let shown = found.with_content().to_string();
            assert!(shown.contains("(text hidden)") && !shown.contains("SECRET"), "{one}\n{shown}");
        }
    }
}

#[test]
fn a_line_keeps_all_but_its_hash_token_or_credentials() {
    let table = [
        ("ops:$6$salt$0123456789:1::", "ops:…:1::"),
        ("join --token abcdef.0123456789abcdef --v=2", "join --token abcdef.… --v=2"),
        ("get \"https://ops:pw@example.net/a?b=c\" now", "get \"https://…@example.net/a?…\" now"),
        ("echo $1$2 $5/a/long/path api.example.net", "echo $1$2 $5/a/long/path api.example.net"),
        ("PasswordAuthentication no", "PasswordAuthentication no"),
    ];
    for (line, expected) in table {
        let found = inspection(model(&format!("files: [{{path: /a, content: '{line}'}}]")), None);
        let shown = found.with_content().to_string();
        assert!(shown.ends_with(&format!("    | {expected}\n")), "{shown}");
    }
}

#[test]
fn helpers_that_are_not_read_back_keep_the_secrets_that_they_hold() {
    let machine = model(
        "files:
  - {path: /etc/a, mode: '0600', append: true, content: SECRET}
  - {path: /etc/b, mode: '0600', metadata: {ZONE: zone}, content: SECRET ZONE}
  - {path: /opt/c, source: {url: 'https://example.net', headers: {A: SECRET}}}
commands: [{name: a, script: b, environment: {A: SECRET}}]",
    );
    let input = Input::read(machine.as_bytes(), &ReadOptions::new()).unwrap();
    let output = input.render(&Target::for_os(Os::UBUNTU).platform(Platform::AWS)).unwrap().value;
    let edited = String::from_utf8(output.into_bytes()).unwrap().replace("/etc/a", "/etc/z");
    let found = inspection(&edited, None);
    assert!(found.with_secrets().to_string().contains("SECRET"));
    let shown = format!("{}{}", found.with_content(), difference(&machine, &edited).with_content());
    assert!(!shown.contains("SECRET"), "{shown}");
}

fn texts(value: &Value) -> Vec<&str> {
    match value {
        Value::Array(items) => items.iter().flat_map(texts).collect(),
        Value::Object(fields) => fields.values().flat_map(texts).collect(),
        scalar => Vec::from_iter(scalar.as_str()),
    }
}

/// Catches a field of a secret type whose name `review/outline/secrecy.rs` takes for harmless.
#[test]
fn no_report_shows_what_debug_hides() {
    // The encoding of a file, the type and harmless options of a mount, a known key of cloud-config,
    // a kernel variable that is no key, and options of a bond that `Debug` spells otherwise.
    const HARMLESS: [&str; 8] =
        ["base64", "xfs", "nofail", "pri=10", "gh:ops", "17", "active-backup", "layer3+4"];
    let text = fs::read_to_string(repository("tests/every-field.yaml")).unwrap();
    let mut whole = Layer::from_yaml(&text).unwrap().value.machine;
    whole.native = Default::default();
    let (mut inspection, mut hidden, mut leaks) = (inspection(model(""), None), 0, Vec::new());
    for (key, value) in json!(whole).as_object().unwrap() {
        inspection.machine = serde_json::from_value(json!({key: value})).unwrap();
        // `Debug` spells the words of an enum with capitals.
        let debug = format!("{:?}", inspection.machine).to_lowercase();
        let added = Diff::between(&Machine::new(), &inspection.machine);
        let shown = format!("{inspection}{added}");
        // `Debug` shows a mode in another notation.
        let may_be_secret = |text: &&str| !HARMLESS.contains(text) && text.parse::<Mode>().is_err();
        for text in texts(value).into_iter().filter(may_be_secret) {
            // `Debug` shows an owner's user and group apart.
            let in_debug =
                |part: &str| debug.contains(&part.to_lowercase().escape_debug().to_string());
            if !text.split(':').all(in_debug) {
                let line = text.lines().next().unwrap();
                leaks.extend(shown.contains(line).then(|| format!("{key}: {line}")));
                hidden += 1;
            }
        }
    }
    assert!(leaks.is_empty(), "{leaks:#?}");
    assert!(hidden >= 8, "{hidden}");
}
