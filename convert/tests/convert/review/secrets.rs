//! Each input has `SECRET` wherever a secret may stand.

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
        public("db_password = SECRET"),
        public("kubeadm join --token SECRET"),
        public("PROXY=http://ops:SECRET@example.net"),
        public("a=https://example.net/a,b=https://ops:SECRET@example.net"),
        public("ops:$6$salt$SECRET:1"),
        model("units: [{name: a.service, contents: \"[Service]\\nEnvironment=API_TOKEN=SECRET\\n\"}]"),
        model("users: [{name: a, passwordHash: '$6$salt$SECRET'}]"),
        model(&format!("users: [{{name: a, sshAuthorizedKeys: ['command=\"SECRET\" {KEY}']}}]")),
        model("commands: [{name: a, script: SECRET}]"),
        model("commands: [{name: a, script: x, environment: {name: SECRET}}]"),
        model("mounts: [{device: //host/a, path: /mnt/a, type: cifs, options: ['ro,password=SECRET,SECRET']}]"),
        model("mounts: [{device: '//ops:SECRET@host/a', path: /mnt/a, type: cifs}]"),
        model("kernelArguments: {present: [rd.iscsi.password=SECRET]}"),
        cloud_config("password: SECRET"),
        cloud_config("chpasswd: {users: [{name: a, password: SECRET, type: text}]}"),
        cloud_config("chpasswd: {list: 'a:SECRET'}"),
        cloud_config("users: [{name: a, plain_text_passwd: SECRET}]"),
        cloud_config("bootcmd: [SECRET, [echo, SECRET]]"),
        cloud_config("ssh_keys: {rsa_private: SECRET}"),
        cloud_config("phone_home: {url: 'https://example.net/SECRET'}"),
        cloud_config("apt: {sources: {a: {source: 'deb https://a:SECRET@example.net b c'}}}"),
        cloud_config("mounts: [[//host/a, /mnt/a, cifs, 'password=SECRET']]"),
        cloud_config("snap: {}\nwrite_files: [{path: /a, defer: true, permissions: 0600, content: SECRET}]"),
        cloud_config("made_up: {password:SECRET}"),
        "#!/bin/sh SECRET\necho SECRET".into(),
        "#cloud-boothook\n#!/bin/sh\necho SECRET".into(),
        "#include\nhttps://example.net/a?SECRET".into(),
        ignition(r#""storage": {"luks": [{"name": "a", "device": "/dev/a", "keyFile": {"source": "data:,SECRET"}}]}"#),
        ignition(r#""storage": {"files": [{"path": "/a", "overwrite": false, "mode": 384, "contents": {"source": "data:,SECRET"}}]}"#),
        ignition(r#""passwd": {"groups": [{"name": "a", "passwordHash": "SECRET"}]}"#),
        r#"{"ignition": {"version": "3.4.0", "proxy": {"httpsProxy": "https://a:SECRET@example.net"}}}"#.into(),
        r#"{"ignition": {"version": "3.4.0", "config": {"merge": [{"source": "https://example.net", "httpHeaders": [{"name": "A", "value": "SECRET"}]}]}}}"#.into(),
    ]
}

#[test]
fn inspect_shows_no_secret() {
    for input in inputs() {
        let found = inspection(&input, None);
        assert!(!found.to_string().contains("SECRET"), "{input}\n{found}");
    }
    let found = inspection(model("files: [{path: /a, content: SECRET}]"), None);
    assert!(!format!("{found} {found:?}").contains("SECRET"));
}

#[test]
fn diff_says_that_a_secret_differs_and_shows_it_only_when_asked() {
    for input in inputs() {
        let changed = difference(&input, input.replace("SECRET", "SECRETS"));
        for found in [&changed, &difference(model(""), &input), &difference(&input, model(""))] {
            assert!(!found.is_empty(), "{input}");
            assert!(!format!("{found} {found:?}").contains("SECRET"), "{input}\n{found}");
        }
        // Names are cut in either case.
        let is_in_name = input.contains("made_up");
        assert!(changed.with_secrets().to_string().contains("SECRETS") || is_in_name, "{input}");
    }
}

#[test]
fn a_file_that_is_private_on_either_machine_is_not_shown() {
    let public = model("files: [{path: /a, content: SECRET}]");
    let private = model("files: [{path: /a, mode: '0600', content: SECRETS}]");
    for found in [difference(&public, &private), difference(&private, &public)] {
        assert!(
            found.to_string().contains("(text hidden)") && !found.to_string().contains("SECRET")
        );
    }
}

#[test]
fn a_switch_is_no_secret_whatever_its_name() {
    let config = |value| {
        model(&format!("files: [{{path: /a, content: \"PasswordAuthentication {value}\\n\"}}]"))
    };
    let found = difference(config("yes"), config("no")).to_string();
    assert!(
        found.ends_with("-PasswordAuthentication yes\n+PasswordAuthentication no\n"),
        "{found}"
    );
}
