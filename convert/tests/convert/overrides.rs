//! What is refused because it would override the means by which a machine is set up, and what is left alone.

use bootstrap_convert::cloud_init::CloudConfig;
use bootstrap_convert::{Engine, Os, Target, render};
use serde_json::{Value, json};

use crate::{KEY, for_debian, machine, summary};

const BOTH: &[Engine] = &[Engine::Ignition, Engine::CloudInit];
const IGNITION: &[Engine] = &[Engine::Ignition];
const CLOUD_INIT: &[Engine] = &[Engine::CloudInit];

fn model(setting: &str, path: &str, content: &str) -> String {
    let content = match content.starts_with("https:") {
        true => format!("source: {{url: '{content}'}}"),
        false => format!("content: {}", json!(content)),
    };
    format!("{setting}\nfiles: [{{path: {path}, {content}}}]").replace("KEY", KEY)
}

fn ignition(body: &str) -> Value {
    serde_json::from_slice(&for_debian(&machine(body), Engine::Ignition)).unwrap()
}

#[track_caller]
fn assert_refused(body: &str, engines: &[Engine], expected: &str) {
    for engine in BOTH {
        let refusal = render(&machine(body), &Target::new(*engine).os(Os::DEBIAN)).err();
        let expected = engines.contains(engine).then(|| vec![expected.to_owned()]);
        assert_eq!(refusal.as_ref().map(summary), expected, "{engine}: {body}");
    }
}

#[test]
fn a_file_that_cannot_be_amended_is_refused() {
    let (password, keys) =
        ("sshPasswordLogin: false", "users: [{name: a, sshAuthorizedKeys: [KEY]}]");
    let (sudo, unit) =
        ("users: [{name: a, sudo: [ALL=(ALL) ALL]}]", "units: [{name: a.service, enabled: true}]");
    let (main, early) = ("/etc/ssh/sshd_config", "/etc/ssh/sshd_config.d/30-a.conf");
    let remote = "https://a.example/";
    let contradictions: &[(_, _, _, &[Engine])] = &[
        (password, main, "passwordauthentication=yes", BOTH),
        (password, main, "Include /etc/ssh/sshd_config.d/*.conf\nPasswordAuthentication yes", &[]),
        (password, main, "Match User a\nPasswordAuthentication yes", &[]),
        (password, early, "PasswordAuthentication yes\r\n", BOTH),
        (password, early, "PasswordAuthentication no # yes", &[]),
        (password, early, remote, BOTH),
        (password, "/etc/ssh/sshd_config.d/60-a.conf", "PasswordAuthentication yes", &[]),
        (keys, main, "AuthorizedKeysFile /etc/ssh/keys/%u", IGNITION),
        (keys, main, "AuthorizedKeysFile none", BOTH),
        (keys, early, "AuthorizedKeysFile .ssh/authorized_keys.d/ignition", CLOUD_INIT),
        (keys, "/etc/passwd", "root:x:0:0::/root:/bin/sh", BOTH),
        ("groups: [{name: a}]", "/etc/group", "root:x:0:", BOTH),
        ("groups: [{name: a}]", "/etc/shadow", "root:*:::::::", &[]),
        (unit, "/etc/machine-id", remote, IGNITION),
    ];
    for (setting, path, content, engines) in contradictions {
        assert_refused(&model(setting, path, content), engines, "contradiction files.0");
    }
    for (setting, path, engines) in [(password, main, BOTH), (sudo, "/etc/sudoers", BOTH)] {
        assert_refused(&model(setting, path, remote), engines, "unsupported files.0");
    }
}

#[test]
fn no_preset_comes_before_ignitions_own_about_a_unit() {
    let unit = "units: [{name: a.service, enabled: true}]";
    for (setting, name, content, is_refused) in [
        (unit, "10-a", "disable *", true),
        (unit, "10-a", "enable a.service\ndisable *", false),
        (unit, "10-a", "disable b*.service", false),
        (unit, "30-a", "disable *", false),
        ("commands: [{name: a, script: x}]", "10-a", "disable first*", true),
    ] {
        let body = model(setting, &format!("/etc/systemd/system-preset/{name}.preset"), content);
        let refusal = render(&machine(&body), &Target::new(Engine::Ignition)).err();
        let expected = is_refused.then(|| vec!["contradiction files.0".to_owned()]);
        assert_eq!(refusal.as_ref().map(summary), expected, "{body}");
    }
}

#[test]
fn the_default_users_keys_outlast_a_file_of_others() {
    let (keys, path) =
        ("defaultUser: {sshAuthorizedKeys: [KEY]}", "/home/debian/.ssh/authorized_keys");
    let user_data = for_debian(&machine(&model(keys, path, "# other")), Engine::CloudInit);
    let config = CloudConfig::from_yaml(str::from_utf8(&user_data).unwrap()).unwrap().value;
    let file = config.write_files.iter().find(|file| file.path == path).unwrap();
    assert_eq!(file.content, Some(format!("# other\n{KEY}\n")));
}

#[test]
fn cloud_init_is_not_stopped_halfway() {
    for (body, at) in [
        ("units: [{name: cloud-final.service, masked: true}]", "units.0"),
        ("units: [{name: cloud-init.target, enabled: false}]", "units.0"),
        ("links: [{path: /etc/systemd/system/cloud-config.service, target: /dev/null}]", "links.0"),
    ] {
        assert_refused(body, CLOUD_INIT, &format!("unsupported {at}"));
    }
}

#[test]
fn a_file_that_was_written_for_ignition_stays_as_it_is() {
    let rest = format!(
        "users: [{{name: a, sshAuthorizedKeys: [{KEY}]}}]\nunits: [{{name: a.service, enabled: true}}]"
    );
    let without = ignition(&rest);
    for (path, content) in [
        ("/etc/machine-id", ""),
        ("/etc/ssh/sshd_config", "Port 22"),
        ("/etc/ssh/sshd_config.d/10-a.conf", "AuthorizedKeysFile none"),
        ("/etc/passwd", ""),
        ("/etc/systemd/system-preset/10-a.preset", "disable *"),
    ] {
        let config =
            ignition(&model(&rest, path, content).replace("{path", "{method: overwrite, path"));
        let files = config["storage"]["files"].as_array().unwrap();
        assert_eq!(Vec::from_iter(files.iter().map(|file| &file["path"])), [path]);
        assert_eq!(config["systemd"], without["systemd"], "{path}");
    }
    let beside_a_command =
        "commands: [{name: a, script: x}]\nfiles: [{path: /etc/machine-id, method: create}]";
    assert_refused(beside_a_command, IGNITION, "contradiction files.0");
}

#[test]
fn ignition_gets_a_login_as_a_header_or_not_at_all() {
    let body = model("", "/a", "https://me:p%40ss@a.example/b@c");
    let header = json!([{"name": "Authorization", "value": "Basic bWU6cEBzcw=="}]);
    let expected = json!({"source": "https://a.example/b@c", "httpHeaders": header});
    assert_eq!(ignition(&body)["storage"]["files"][0]["contents"], expected);

    let imported = machine(&body.replace("{path", "{method: create, path"));
    let warnings = render(&imported, &Target::new(Engine::Ignition)).unwrap().warnings;
    assert_eq!(summary(&warnings), ["differs-from-upstream files.0.source"]);

    let mut oldest = Target::new(Engine::Ignition);
    oldest.spec = Some(bootstrap_convert::ignition::Version::V3_0);
    assert_eq!(
        summary(&render(&machine(&body), &oldest).unwrap_err()),
        ["unsupported files.0.source"]
    );
}
