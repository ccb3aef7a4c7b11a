//! What a finding tells someone who has made a usual mistake.

mod codes;
mod modes;
mod one_run;

use bootstrap_convert::document::gzip;
use bootstrap_convert::kubeadm::{Options, Role};
use bootstrap_convert::{Findings, Format, Input, Os, ReadOptions, Target};

const MODEL: &str = "firstboot: v1\n";
const CLOUD_CONFIG: &str = "#cloud-config\n";
const BUTANE: &str = "variant: fcos\nversion: 1.7.0\n";

/// The errors and warnings of reading an input and rendering it for `os`.
fn findings(input: impl AsRef<[u8]>, os: Os) -> Findings {
    let options = ReadOptions::new().kubeadm(Options::new(Role::None));
    let rendered =
        Input::read(input.as_ref(), &options).and_then(|it| it.render(&Target::for_os(os)));
    rendered.map_or_else(|errors| errors, |accepted| accepted.warnings)
}

#[track_caller]
fn assert_says(input: &str, os: Os, words: &str) {
    let said = findings(input, os).to_string();
    assert!(said.contains(words), "{input}\n{said}");
}

#[test]
fn a_value_of_the_wrong_kind_is_shown_its_form() {
    for (start, body, form) in [
        (MODEL, "packages: [jq]", "install: [{name: ..., version: ...}]}`"),
        (MODEL, "ntp: time.example.net", "`{enabled: ..., servers: [...]}`"),
        (MODEL, "users: [ops]", "`{name: ..., "),
        (MODEL, "files: {path: /a}", "`[{path: ..., "),
        (MODEL, "commands: [{name: a, script: b, environment: [A=b]}]", "`{key: ...}`"),
        (CLOUD_CONFIG, "ca_certs: [a]", "`{remove_defaults: ..., trusted: [...]}`"),
        (CLOUD_CONFIG, "runcmd: reboot", "`[...]`"),
        (BUTANE, "storage: {files: [{path: /a, contents: b}]}", "`{source: ..., inline: ..., "),
        (BUTANE, "storage: {disks: {device: /dev/a}}", "`[{device: ..., wipe_table: ..., "),
        ("", r#"{"ignition": {"version": "3.4.0"}, "systemd": []}"#, "`{units: [{name: ..., "),
    ] {
        assert_says(&[start, body].concat(), Os::FLATCAR, form);
    }
}

#[test]
fn a_key_at_the_wrong_level_is_told_where_it_belongs() {
    for (start, body, help) in [
        (
            CLOUD_CONFIG,
            "users: [{name: a, chpasswd: {}}]",
            "key; `chpasswd` belongs at the top level",
        ),
        (CLOUD_CONFIG, "users: [{name: a, password: b}]", "`hashed_passwd`"),
        (CLOUD_CONFIG, "network: {version: 2}", "belongs in a `network-config`"),
        (CLOUD_CONFIG, "expire: false", "`expire` belongs under `chpasswd`"),
        (CLOUD_CONFIG, "sudo: a", "in an entry of `users`"),
        (MODEL, "servers: [a]", "`servers` belongs under `ntp`"),
        (MODEL, "users: [{name: a, timezone: UTC}]", "`timezone` belongs at the top level"),
        (MODEL, "commands: [{name: a, script: b, users: c}]", "did you mean `user`?"),
        (BUTANE, "files: []", "`files` belongs under `storage`"),
        (BUTANE, "storage: {units: []}", "`units` belongs under `systemd`"),
        ("", r#"{"ignition": {"version": "3.4.0"}, "users": []}"#, "belongs under `passwd`"),
    ] {
        assert_says(&[start, body].concat(), Os::UBUNTU, help);
    }
}

#[test]
fn empty_variables_make_a_template_and_none_are_worth_a_warning() {
    let file = |variables: &str, path: &str, content: &str| {
        let text = format!("{MODEL}{variables}files: [{{path: {path}, content: '{content}'}}]");
        let input = Input::read(text.as_bytes(), &ReadOptions::new()).unwrap();
        let content = input.machine().files[0].content.bytes(0).unwrap().into_owned();
        (String::from_utf8(content).unwrap(), crate::summary(input.warnings()))
    };
    for variables in ["variables: {}\n", "variables:\n"] {
        assert_eq!(file(variables, "/a", "a<%= 1 + 1 %>"), ("a2".into(), vec![]));
    }
    let warning = vec!["no-effect files.0.content".into()];
    assert_eq!(file("", "/a", "<%= 1 + 1 %>"), ("<%= 1 + 1 %>".into(), warning));
    assert_eq!(file("", "/a.erb", "<%= name %>"), ("<%= name %>".into(), vec![]));
    assert_eq!(file("", "/a", "<%= @name %>"), ("<%= @name %>".into(), vec![]));
}

#[test]
fn gzip_around_another_format_is_named() {
    for (text, name) in [
        (MODEL, "a model file"),
        (BUTANE, "a Butane config"),
        (r#"{"ignition": {"version": "3.4.0"}}"#, "an Ignition config"),
        ("apiVersion: v1\n", "a Kubernetes manifest"),
    ] {
        let said = findings(gzip::compress(text.as_bytes()), Os::FLATCAR).to_string();
        assert!(
            said.contains(&format!("{name} in gzip")) && !said.contains("#cloud-config"),
            "{said}"
        );
    }
}

#[test]
fn user_data_inside_a_secret_or_an_answer_is_pointed_out() {
    for (text, command) in [
        (
            "apiVersion: v1\nkind: Secret\ndata: {format: YQ==, value: IyE=}",
            "'{.data.value}' | base64 -d",
        ),
        (
            r#"{"apiVersion": "v1", "kind": "Secret", "data": {"userData": "IyE="}}"#,
            "{.data.userData}",
        ),
        (
            r#"{"InstanceId": "i-1", "UserData": {"Value": "IyE="}}"#,
            "jq -r '.UserData.Value' | base64 -d",
        ),
        (r#"{"Versions": [{"Data": {"UserData": "IyE="}}]}"#, "'.Versions[0].Data.UserData'"),
        (r#"{"OS-EXT-SRV-ATTR:user_data": "IyE="}"#, r#"'."OS-EXT-SRV-ATTR:user_data"'"#),
    ] {
        assert_says(text, Os::UBUNTU, command);
    }
}

#[test]
fn mime_may_start_with_any_header() {
    for first in ["From nobody Mon Jan  1 00:00:00 2024", "Subject: node"] {
        let text = format!("{first}\nMIME-Version: 1.0\n\n#!/bin/sh\ncat <<E\napiVersion: v1\nE\n");
        assert_eq!(Format::detect(text.as_bytes()), Ok(Format::CloudInit));
    }
}

#[test]
fn a_certificate_in_another_systems_store_is_sent_to_the_key_for_it() {
    let file = |path| format!("{CLOUD_CONFIG}write_files: [{{path: {path}, content: a}}]");
    let (debians, red_hats) =
        ("/usr/local/share/ca-certificates/a.crt", "/etc/pki/ca-trust/source/anchors/a.pem");
    for (path, os) in [
        (debians, Os::FLATCAR),
        (debians, Os::FEDORA_COREOS),
        ("/usr/local/share/a.crt", Os::FLATCAR),
        ("/usr/share/pki/ca-trust-source/anchors/a", Os::FEDORA_COREOS),
        (red_hats, Os::FLATCAR),
        (red_hats, Os::UBUNTU),
    ] {
        assert_says(&file(path), os, "`ca_certs.trusted`");
    }
    assert_eq!(findings(file(debians), Os::UBUNTU), Findings::new());
    assert_eq!(findings(file(red_hats), Os::FEDORA_COREOS), Findings::new());
}
