//! Text in a name, path, key or rule is refused, or changes nothing in the output but itself.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use bootstrap_convert::cloud_init::user_data::UserData;
use bootstrap_convert::document::yaml::Dialect;
use bootstrap_convert::document::{Document, UnknownKeys};
use bootstrap_convert::ignition::{Resource, Source};
use bootstrap_convert::kops::{self, AdditionalUserData};
use bootstrap_convert::model::{Machine, Native, Part};
use bootstrap_convert::{Engine, Os, Target, render};
use proptest::prelude::*;
use serde_json::{Value, json};

use super::targets;
use crate::KEY;
use crate::decode::lines_of_words;

const PLAIN: &str = "qzq";

/// `@` marks the text.
const FIELDS: [&str; 17] = [
    "hostname: '@.a'",
    "groups: [{name: '@', gid: 2000}]",
    "users: [{name: '@', system: true, createHome: true}]",
    "users: [{name: a, gecos: '@', system: true, createHome: true}]",
    "users: [{name: a, homeDir: '/srv/@', shell: '/opt/@'}]\nfiles: [{path: '/opt/@'}]",
    "users: [{name: a, sudo: ['ALL=(root) /bin/echo @']}]",
    "users: [{name: a, sshAuthorizedKeys: ['KEY @']}]",
    "users: [{name: root, sshAuthorizedKeys: ['KEY @']}]",
    "files: [{path: '/etc/@', mode: '4755', owner: '4000'}]",
    "files: [{path: '/etc/@/a', append: true, content: a}]",
    "files: [{path: '/run/@', content: a}]",
    "directories: [{path: '/srv/@', mode: '2775'}]",
    "links: [{path: '/etc/@', target: '@'}]",
    "units: [{name: '@.service', masked: true}]",
    "units: [{name: a.service, dropins: [{name: '@.conf', contents: '[Unit]'}]}]",
    "ntp: {servers: ['@']}",
    "filesystems: [{device: /dev/sdb, format: ext4, label: '@', options: ['@']}]",
];

fn hostile() -> impl Strategy<Value = String> {
    let words = vec![
        "\n", "\r", "'", "\"", "%", "%n", "$", "$(id)", "`", "\\", "..", "/../", ".", "-", " x",
        ": x", "#", ";", "{{", "é", "a",
    ];
    proptest::collection::vec(proptest::sample::select(words), 1..4)
        .prop_map(|words| format!("x{}y", words.concat()))
}

fn parsed(text: &str, dialect: Dialect) -> Value {
    Document::yaml(text, dialect).unwrap().read(UnknownKeys::Refuse).finish().unwrap().value
}

/// The output's tree with `text` in the field, unless that is refused.
fn output(field: &str, text: &str, target: &Target) -> Option<Value> {
    let model = parsed(&field.replace("KEY", KEY), Dialect::Firstboot).to_string();
    let escaped = json!(text).to_string();
    let machine = serde_json::from_str(&model.replace('@', &escaped[1..escaped.len() - 1])).ok()?;
    let bytes = render(&machine, target).ok()?.value.into_bytes();
    let mut tree = match target.engine {
        Engine::Ignition => serde_json::from_slice(&bytes).unwrap(),
        Engine::CloudInit => parsed(str::from_utf8(&bytes).unwrap(), Dialect::CloudInit),
    };
    take_apart(&mut tree, false);
    Some(tree)
}

/// Decodes each text, and splits it into lines or, if a shell reads it, into words.
fn take_apart(value: &mut Value, is_script: bool) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| take_apart(item, is_script)),
        Value::Object(fields) => {
            if fields.remove("encoding").is_some() {
                let bytes = STANDARD.decode(fields["content"].as_str().unwrap()).unwrap();
                fields["content"] = String::from_utf8(bytes).unwrap().into();
            }
            let path = fields.get("path").and_then(Value::as_str);
            let is_script = is_script || path.is_some_and(|path| path.ends_with(".sh"));
            for (key, field) in fields {
                take_apart(field, is_script || key.ends_with("cmd"));
            }
        }
        Value::String(text) => {
            if text.starts_with("data:") {
                let resource = Resource::from(Source::new(&**text).unwrap());
                *text =
                    String::from_utf8(resource.inline_bytes(1 << 20).unwrap().unwrap()).unwrap();
            }
            *value = match is_script {
                true => json!(Vec::from_iter(
                    lines_of_words(&format!("{text}\n")).into_iter().map(without_digest)
                )),
                false => text.split(['\n', '\r']).collect(),
            };
        }
        _ => {}
    }
}

/// An addition to a file is known by a digest of its text.
fn without_digest(mut words: Vec<String>) -> Vec<String> {
    if let [.., call, digest, _] = &mut words[..]
        && call == "append"
        && digest.bytes().all(|byte| byte.is_ascii_hexdigit())
    {
        digest.clear();
    }
    words
}

fn replace(value: &mut Value, with: &str) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| replace(item, with)),
        Value::Object(fields) => fields.values_mut().for_each(|field| replace(field, with)),
        Value::String(text) => *text = text.replace(PLAIN, with),
        _ => {}
    }
}

proptest! {
    #![proptest_config(testkit::seeded(60))]

    #[test]
    fn text_is_refused_or_changes_only_itself(text in hostile()) {
        for (field, target) in FIELDS.iter().flat_map(|field| targets().map(|it| (field, it))) {
            let Some(found) = output(field, &text, &target) else { continue };
            let mut expected = output(field, PLAIN, &target).unwrap();
            prop_assert!(expected.to_string().contains(PLAIN));
            replace(&mut expected, &text);
            prop_assert_eq!(found.to_string(), expected.to_string(), "{} for {}", field, target.engine);
        }
    }

    #[test]
    fn a_parts_file_name_arrives_whole(name in hostile()) {
        const HOOK: &str = "#cloud-boothook\ntrue\n";
        let mut part = Part::new(HOOK);
        part.name = Some(name.clone());
        let target = Target::for_os(Os::UBUNTU);
        let for_kops = [AdditionalUserData::new(&name, "text/cloud-boothook", HOOK)];
        for output in [
            render(&Machine::new().native(Native::new().part(part)), &target),
            kops::user_data(None, &for_kops, &target),
        ] {
            let parts = UserData::parse(output.unwrap().value.as_bytes()).unwrap().parts;
            let hooks: Vec<_> = parts.iter().filter(|part| !part.body.starts_with(b"#cloud-config")).collect();
            prop_assert_eq!(hooks.len(), 1);
            prop_assert_eq!((hooks[0].filename.as_ref(), &*hooks[0].body), (Some(&name), HOOK.as_bytes()));
            prop_assert!(hooks[0].headers.is_empty());
        }
    }
}

#[test]
fn no_script_is_saved_over_another_of_its_name() {
    let parts = [AdditionalUserData::new("node\nup.sh", "text/x-shellscript", "#!/bin/sh\n")];
    for target in targets() {
        let refusal = kops::user_data(Some("#!/bin/sh\nnodeup\n"), &parts, &target).unwrap_err();
        assert!(refusal[0].message.contains("over an earlier one"), "{refusal}");
    }
}

/// Without this, refusing everything would pass the test above.
#[test]
fn what_can_arrive_does_and_a_line_break_or_a_way_up_is_refused() {
    for target in targets() {
        let count = |text| FIELDS.iter().filter_map(|field| output(field, text, &target)).count();
        assert_eq!(count("x'$(id)`%n;y"), 12);
        assert_eq!([count("x\ny"), count("x\ry")], [0, 0]);
        assert!(output(FIELDS[8], "x/../y", &target).is_none());
    }
}
