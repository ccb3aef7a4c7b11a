//! No text of a file, unit or script, and no path of a URL, is shown unless content is asked for.

use bootstrap_convert::cloud_init::user_data::{Part, PartKind, UserData};
use bootstrap_convert::{Os, ReadOptions, Source, Target, inspect};
use serde_json::json;

use super::{cloud_config, difference, ignition, inspection, model};
use crate::KEY;

/// Ways in which people put a secret into a text that is not private. Nothing tells most from a setting.
const FORMS: [&str; 36] = [
    "ZQMARK",
    "password = ZQMARK",
    "pass: ZQMARK",
    "pwd=ZQMARK",
    "key: ZQMARK",
    "DB_PW=ZQMARK",
    "export GH_PAT=ghp_ZQMARK",
    "AWS_ACCESS_KEY_ID=AKIAZQMARK",
    "Environment=LICENSE=ZQMARK",
    "password: |\n  ZQMARK",
    "- name: DB_PASSWORD\n  value: ZQMARK",
    "<Key>ZQMARK</Key>",
    "{\"identity\": \"ZQMARK\"}",
    "robot:ZQMARK",
    "machine example.net login ops account ZQMARK",
    "db:5432:app:ops:ZQMARK",
    "requirepass ZQMARK",
    "rocommunity ZQMARK",
    "auth_pass ZQMARK",
    "1 SHA1 HEX:ZQMARK",
    "ops:ZQMARK@tcp(db:3306)/app",
    "Server=db;Uid=ops;Pwd=ZQMARK;",
    "AccountName=a;AccountKey=ZQMARK==",
    "mysql -uops -pZQMARK",
    "curl -u ops:ZQMARK example.net",
    "curl -H 'X-Auth: ZQMARK' example.net",
    "docker login -u ops -p ZQMARK",
    "echo ops:ZQMARK | chpasswd",
    "sshpass -p ZQMARK ssh db",
    "tailscale up --authkey tskey-ZQMARK",
    "consul agent -encrypt ZQMARK",
    "pro attach ZQMARK",
    "redis-cli -a ZQMARK",
    "CREATE USER ops IDENTIFIED BY 'ZQMARK';",
    "https://hooks.example.net/services/T0/B0/ZQMARK",
    "eyJhbGciOiJIUzI1NiJ9.ZQMARK.c2ln",
];

fn mime(kind: PartKind, body: String) -> String {
    let parts = [Part::new(kind, body), Part::new(PartKind::CloudConfig, "#cloud-config\n{}")];
    String::from_utf8(UserData::new(parts).to_bytes().unwrap()).unwrap()
}

fn data_url(text: &str) -> String {
    text.bytes().fold("data:,".into(), |url, byte| match byte.is_ascii_alphanumeric() {
        true => format!("{url}{}", char::from(byte)),
        false => format!("{url}%{byte:02X}"),
    })
}

/// An input for each place that can hold `text`.
fn holders(text: &str) -> Vec<String> {
    let commented = text.replace('\n', "\n# ");
    let (quoted, unit) = (json!(text), json!(format!("[Service]\n# {commented}\n")));
    let url = data_url(text);
    let files = format!(
        r#""storage": {{"files": [{{"path": "/etc/a", "contents": {{"source": "{url}"}}}}]}}"#
    );
    let nested =
        json!({"version": "3.4.0", "config": {"merge": [{"source": data_url(&ignition(&files))}]}});
    vec![
        model(&format!("files: [{{path: /etc/a, content: {quoted}}}]")),
        model(&format!("files: [{{path: /etc/hosts, append: true, content: {quoted}}}]")),
        model(&format!("units: [{{name: a.service, contents: {unit}}}]")),
        model(&format!(
            "units: [{{name: a.service, dropins: [{{name: a.conf, contents: {unit}}}]}}]"
        )),
        model(&format!("commands: [{{name: a, script: {quoted}}}]")),
        model(&format!(
            "native: {{cloudConfig: {{write_files: [{{path: /a, content: {quoted}}}]}}}}"
        )),
        model(&format!("native: {{ignition: {{{files}}}}}")),
        model(&format!(
            "native: {{ignition: {{systemd: {{units: [{{name: a.service, contents: {unit}}}]}}}}}}"
        )),
        cloud_config(&format!("runcmd: [{quoted}]")),
        cloud_config(&format!("bootcmd: [[sh, -c, {quoted}]]")),
        cloud_config(&format!("snap: {{commands: {{0: {quoted}}}}}")),
        format!("## template: jinja\n#!/bin/sh\n{text}\n{{{{ v1.region }}}}\n"),
        mime(PartKind::Boothook, format!("#cloud-boothook\n{text}")),
        mime(PartKind::Script, format!("#!/bin/sh\n{text}")),
        json!({"ignition": nested}).to_string(),
    ]
}

/// The reports on `input` by itself, added, removed and changed: by default, and with content.
fn reports(input: &str) -> [[String; 2]; 4] {
    let found = inspection(input, None);
    let (empty, changed) = (model(""), input.replace("ZQMARK", "ZQMARK2"));
    let [added, removed, changed] = [(&*empty, input), (input, &empty), (input, &changed)]
        .map(|(before, after)| difference(before, after))
        .map(|it| [format!("{it}{it:?}"), it.with_content().to_string()]);
    [[found.to_string(), found.with_content().to_string()], added, removed, changed]
}

#[test]
fn text_is_shown_only_when_asked_for() {
    for input in FORMS.into_iter().flat_map(holders) {
        for [plain, with_content] in reports(&input) {
            assert!(!plain.contains("ZQMARK"), "{input}\n{plain}");
            assert!(with_content.contains("ZQMARK"), "{input}\n{with_content}");
        }
    }
}

#[test]
fn a_command_that_yaml_takes_for_a_mapping_is_text_too() {
    let input = model("native: {cloudConfig: {runcmd: [{echo ZQMARK: a}, {name: ZQMARK}]}}");
    for [plain, with_content] in reports(&input) {
        assert!(!plain.contains("ZQMARK") && with_content.contains("ZQMARK"), "{plain}");
    }
}

#[test]
fn the_path_of_a_url_is_hidden_wherever_it_stands() {
    let inputs = [
        model("files: [{path: /a, source: {url: 'URL'}}]"),
        model("files: [{path: /a, source: {url: 's3://bucket/ZQMARK'}}]"),
        model("files: [{path: /a, source: {url: 'arn:aws:s3:::bucket/ZQMARK'}}]"),
        model("files: [{path: /a, source: {url: 'https://example.net:8443/@a/ZQMARK'}}]"),
        model("links: [{path: /a, target: 'URL'}]"),
        model("kernelArguments: {present: ['ignition.config.url=URL', 'URL', 'console=URL']}"),
        model("mounts: [{device: 'URL', path: /mnt/a, type: davfs}]"),
        model("commands: [{name: a, script: b, interpreter: /bin/run URL}]"),
        model(&format!("users: [{{name: a, sshAuthorizedKeys: ['{KEY} URL']}}]")),
        model("native: {cloudConfig: {made_up: {'URL': 1, path: [{name: 'see URL'}]}}}"),
        cloud_config("packages: ['URL']"),
        cloud_config("mounts: [['URL', /mnt/a, davfs]]"),
        cloud_config("write_files: [{path: /a, source: {uri: 'URL'}}]"),
        cloud_config(
            "apt: {primary: [{arches: [default], uri: 'URL'}], sources: {a: {source: 'deb URL b c'}}}",
        ),
        "#include\nURL".into(),
        mime(PartKind::IncludeOnce, "URL".into()),
        r#"{"ignition": {"version": "3.4.0", "config": {"merge": [{"source": "URL"}]}}}"#.into(),
        r#"{"ignition": {"version": "3.4.0", "config": {"replace": {"source": "URL"}}}}"#.into(),
        ignition(
            r#""storage": {"luks": [{"name": "a", "device": "/dev/a", "clevis": {"tang": [{"url": "URL", "thumbprint": "a"}]}}]}"#,
        ),
    ];
    for input in inputs.map(|it| it.replace("URL", "https://dl.example.net/ZQMARK/org/x")) {
        for [plain, _] in reports(&input) {
            assert!(!plain.contains("ZQMARK"), "{input}\n{plain}");
        }
        assert!(inspection(&input, None).with_secrets().to_string().contains("ZQMARK"), "{input}");
        for target in [Os::FLATCAR, Os::UBUNTU].map(Target::for_os) {
            let found =
                inspect(&[Source::new("a", &input)], &ReadOptions::new(), Some(&target)).unwrap();
            let shown = format!("{}{}", found.warnings, found.value);
            assert!(!shown.contains("ZQMARK"), "{input}\n{shown}");
        }
    }
}

#[test]
fn the_path_of_a_url_counts_as_content() {
    let found = inspection(
        model("files: [{path: /a, source: {url: 'https://a:b@example.net/c/d?e'}}]"),
        None,
    );
    assert!(found.to_string().ends_with(" https://…@example.net/…\n"), "{found}");
    assert!(found.with_content().to_string().contains(" https://…@example.net/c/d?…\n"));
    assert!(found.with_secrets().to_string().contains(" https://a:b@example.net/c/d?e\n"));
}

#[test]
fn a_finding_names_no_path_of_a_url() {
    let options = ReadOptions::new().skip("https://example.net/ZQMARK");
    let refusal = inspect(&[Source::new("a", &model(""))], &options, None).unwrap_err();
    assert!(refusal.to_string().contains("`https://example.net/…` to skip"), "{refusal}");
}

#[test]
fn an_added_text_follows_its_entry() {
    let unit =
        model("units: [{name: a.service, dropins: [{name: a.conf, contents: \"[Unit]\\n\"}]}]");
    let expected = "added units[a.service]: dropins [a.conf]\n\
        added units[a.service].dropins[a.conf].contents\n@@ -0,0 +1 @@\n+[Unit]\n";
    assert_eq!(difference(model(""), unit).with_content().to_string(), expected);
}
