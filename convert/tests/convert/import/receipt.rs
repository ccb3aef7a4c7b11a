//! The receipt in our output: where it is, and what becomes of one that is wrong or missing.

use std::fs;

use bootstrap_convert::ignition::{Config, Source as Url};
use bootstrap_convert::model::{Command, Content, File, Machine, Unit};
use bootstrap_convert::{
    Engine, Findings, Input, Os, Pack, Platform, ReadOptions, Source, Target, diff, document,
    render, validate,
};
use testkit::repository;

use super::meaning::{cloud_config, of_ignition};
use super::own::{SAMPLE, round_trip, sample_for};
use super::{convert, convert_with, on_aws, read};
use crate::machine;

const COMMENT: &str = "# firstboot receipt: ";
const URL_START: &str = "data:;receipt=";
const SYSTEMS: [Os; 2] = [Os::FLATCAR, Os::UBUNTU];

pub(crate) fn has_receipt(output: &[u8]) -> bool {
    let text = String::from_utf8_lossy(output);
    text.contains(COMMENT) || text.contains(URL_START)
}

/// The receipt as it stands in plain output, and its JSON.
fn receipt(output: &str) -> (&str, String) {
    if let Some((_, rest)) = output.split_once(COMMENT) {
        let json = rest.lines().next().unwrap();
        return (json, json.into());
    }
    let escaped = output.split_once(URL_START).unwrap().1.split_once(',').unwrap().0;
    let json = Url::new(format!("data:,{escaped}")).unwrap().inline_bytes().unwrap();
    (escaped, String::from_utf8(json).unwrap())
}

/// The output with other JSON for its receipt.
fn with_receipt(output: &str, json: &str) -> String {
    let escape = |byte: u8| match byte.is_ascii_alphanumeric() || b"*-._".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    let spelt = if output.contains(COMMENT) {
        json.into()
    } else {
        json.bytes().map(escape).collect::<String>()
    };
    output.replace(receipt(output).0, &spelt)
}

/// The output with a changed receipt and a digest to match, as a forger or another release would write it.
fn forged(output: &str, old: &str, new: &str) -> String {
    let hash = |text: &str| {
        let mix = |state: u64, word: u64| {
            (state.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        let (words, tail) = text.as_bytes().as_chunks::<8>();
        let state =
            words.iter().map(|it| u64::from_le_bytes(*it)).fold(mix(0, text.len() as u64), mix);
        mix(state, tail.iter().fold(0, |word, &byte| word << 8 | u64::from(byte))) >> 32
    };
    let json = receipt(output).1;
    let (before, digest) = json.rsplit_once(",\"digest\":\"").unwrap();
    assert!(before.contains(old), "{before}");
    let changed = before.replace(old, new);
    let digest = u64::from_str_radix(&digest[..8], 16).unwrap() ^ hash(before) ^ hash(&changed);
    with_receipt(output, &format!("{changed},\"digest\":\"{digest:08x}\"}}"))
}

pub(super) fn without_receipt(output: &str) -> String {
    let Ok(mut config) = Config::parse(output).map(|it| it.value) else {
        return output.split(COMMENT).next().unwrap().into();
    };
    config.storage.files.retain(|file| !file.path.ends_with("/receipt"));
    config.to_json()
}

fn output(machine: &Machine, target: &Target) -> String {
    String::from_utf8(render(machine, target).unwrap().value.into_bytes()).unwrap()
}

fn codes(findings: &Findings) -> Vec<&str> {
    findings.iter().map(|finding| finding.code).collect()
}

fn warnings(text: &str) -> Findings {
    Input::read(text.as_bytes(), &ReadOptions::new()).unwrap().warnings().clone()
}

/// The places at which deployed user-data differs from a model file's body, and the warnings.
fn compared(deployed: &str, body: &str) -> (Vec<String>, Findings) {
    let source = format!("firstboot: v1\n{body}");
    let sides = (Source::new("a", deployed), Source::new("b", &source));
    let found = diff(&sides.0, &sides.1, &ReadOptions::new(), None).unwrap();
    (found.value.changes().iter().map(|it| it.place().into()).collect(), found.warnings)
}

#[test]
fn output_without_a_helper_or_a_lowered_setting_has_no_receipt() {
    let node = read(&fs::read_to_string(repository("benches/workloads/node.ign")).unwrap());
    for (machine, os) in
        [(node, Os::FEDORA_COREOS), (machine("packages: {install: [{name: jq}]}"), Os::UBUNTU)]
    {
        assert!(!output(&machine, &Target::for_os(os)).contains("firstboot"));
    }
    for body in
        ["timezone: Europe/Paris", "hostname: a", "filesystems: [{device: /dev/vdb, format: xfs}]"]
    {
        let output = output(&machine(body), &Target::for_os(Os::FEDORA_COREOS));
        assert_eq!(read(&output), machine(body));
    }
}

#[test]
fn a_receipt_repeats_no_long_text_however_a_helper_spells_it() {
    let long = |name: &str| format!("{name}-0123456789abcdef0123456789abcdef");
    let [script, filled, variable, file, header, binary] =
        ["script", "filled", "variable", "file", "header", "binary"].map(long);
    let mut machine = machine(&format!(
        "commands:
  - {{name: a, script: {script}, environment: {{A: '\"$ {variable}'}}}}
  - {{name: b, script: \"@ID@ it's {filled}\", metadata: {{'@ID@': instanceId}}}}
files:
  - {{path: /run/a, content: \"it's {file}\"}}
  - {{path: /etc/b, source: {{url: 'https://example.net/b', headers: {{Authorization: {header}}}}}}}"
    ));
    let gzip = Content::Gzip(document::gzip::compress(binary.as_bytes()));
    machine.files.push(File::new("/etc/gzip", gzip).unwrap());
    machine.files.push(File::new("/etc/bytes", vec![0xff; 40]).unwrap());
    for os in SYSTEMS {
        let target = on_aws(os).kept_elsewhere();
        let json = receipt(&output(&machine, &target)).1;
        assert!(["0123456789abcdef", "H4sI", "////"].iter().all(|it| !json.contains(it)), "{json}");
        assert_eq!(round_trip(&machine, &target), Some(Ok(())));
    }
}

#[test]
fn no_text_breaks_out_of_a_receipt() {
    let mut machine = machine("native: {jinjaConfig: {final_message: '{{ v1.region }}'}}");
    let mut command = Command::new("a", "echo caf\u{e9}").unwrap();
    for (index, text) in ["*1", "**", "{{ a }} {#", "MIME-Version: 1", "a\nb\u{2028}\u{1f600}\"\\"]
        .iter()
        .enumerate()
    {
        command = command.env(format!("A{index}"), *text).unwrap();
    }
    machine.commands.push(command);
    for _ in 0..2 {
        for pack in [Pack::Never, Pack::Always] {
            let target = Target::for_os(Os::UBUNTU).platform(Platform::PROXMOX).pack(pack);
            assert_eq!(round_trip(&machine, &target), Some(Ok(())));
        }
        machine.native = Default::default();
    }
    assert_eq!(round_trip(&machine, &on_aws(Os::FLATCAR)), Some(Ok(())));
}

#[test]
fn our_output_passes_through_without_a_system_or_a_platform() {
    for os in SYSTEMS {
        let (target, text) = (Target::new(os.engine), sample_for(os));
        assert_eq!(convert_with(&text, &ReadOptions::new(), &target).unwrap().value, text);
        let findings = validate(&[Source::new("a", &text)], &ReadOptions::new(), Some(&target));
        assert!(!findings.has_errors(), "{findings}");
    }
}

#[test]
fn output_for_a_system_and_platform_of_ones_own_reads_back_and_says_so() {
    for mut os in SYSTEMS {
        let mut platform = Platform::AWS;
        (os.name, os.sshd_dropins) = ("mine".into(), "/etc/ssh/mine.d".into());
        platform.name = "ours".into();
        platform.provider_id.as_mut().unwrap().prefix = "ours://".into();
        let engine = os.engine;
        let text =
            output(&machine(SAMPLE), &Target::for_os(os).platform(platform).kept_elsewhere());
        assert_eq!(read(&text), machine(SAMPLE));
        assert_eq!(
            convert_with(&text, &ReadOptions::new(), &Target::new(engine)).unwrap().value,
            text
        );
        let (changes, found) = compared(&text, SAMPLE);
        assert_eq!((changes.is_empty(), codes(&found)), (false, vec!["custom-target"]));
        assert!(
            found[0].message.contains("`os.name`, `os.sshdDropins`, `platform.name`"),
            "{found}"
        );
    }
}

#[test]
fn diff_shows_a_command_that_only_the_target_of_a_receipt_has() {
    let text = fs::read_to_string(repository("tests/every-field.yaml")).unwrap();
    let certificates =
        bootstrap_convert::model::Layer::from_yaml(&text).unwrap().value.machine.ca_certificates;
    let body = format!("caCertificates: {}", serde_json::json!(certificates));
    let source = format!("firstboot: v1\n{body}");
    for known in [Os::FLATCAR, Os::RHEL] {
        let mut changed = known.clone();
        changed.ca_store.refresh = Some("touch /etc/marked".into());
        let (known, changed) = (Target::for_os(known), Target::for_os(changed));
        let (honest, other) = (output(&machine(&body), &known), output(&machine(&body), &changed));
        let shown = |before: &str, target| {
            let sides = (Source::new("a", before), Source::new("b", &other));
            let found = diff(&sides.0, &sides.1, &ReadOptions::new(), target).unwrap();
            found.value.with_secrets().to_string()
        };
        for (before, target) in [(&source, None), (&source, Some(&known)), (&honest, None)] {
            let shown = shown(before, target);
            assert!(shown.contains("touch /etc/marked"), "{shown}");
        }
        assert_eq!([shown(&source, Some(&changed)), shown(&other, None)], ["", ""]);
    }
}

#[test]
fn a_receipt_with_facts_that_no_description_may_have_does_not_count() {
    let text = sample_for(Os::FLATCAR);
    assert!(receipt(&text).1.starts_with(r#"{"os":"flatcar","platform":"aws","#));
    for (facts, code) in [(r#""/opt/a""#, "custom-target"), (r#""/opt/a;b""#, "invalid-receipt")] {
        let os = format!(r#"{{"name":"flatcar","programDirectory":{facts}}}"#);
        let text = forged(&text, r#""flatcar""#, &os);
        let input = Input::read(text.as_bytes(), &ReadOptions::new()).unwrap();
        assert_eq!(codes(input.warnings()), [code]);
    }
}

#[test]
fn a_stale_receipt_keeps_a_diff_short_and_the_helpers_as_they_are() {
    let source = SAMPLE.replace("run: everyBoot, ", "");
    for os in SYSTEMS {
        // This release writes another unit for what the receipt now says.
        let stale = forged(&sample_for(os.clone()), "\"run\":\"everyBoot\",", "");
        let (changes, found) = compared(&stale, &source);
        assert_eq!((changes, codes(&found)), (vec![], vec!["stale-receipt"]));
        assert_eq!(
            compared(&stale, &source.replace("echo one", "echo 1")).0,
            ["commands[first].script"]
        );
        assert!(read(&stale).commands.is_empty());
        let returned = convert(&stale, os.clone()).unwrap().value;
        assert_eq!(returned, convert(&without_receipt(&stale), os).unwrap().value);
    }
}

#[test]
fn a_forged_receipt_hides_nothing() {
    let body = |uid| {
        format!(
            "users: [{{name: a, uid: {uid}}}]\ncommands: [{{name: b, script: c, run: everyBoot}}]"
        )
    };
    for os in SYSTEMS {
        let honest = output(&machine(&body(1500)), &Target::for_os(os));
        let (changes, found) = compared(&forged(&honest, "1500", "1600"), &body(1600));
        assert_eq!(codes(&found), ["invalid-receipt"]);
        assert!(changes.iter().any(|place| place.ends_with(".uid")), "{changes:?}");

        let once = with_receipt(&honest, &receipt(&honest).1.replace("everyBoot", "once"));
        let (changes, found) = compared(&once, &body(1500).replace("everyBoot", "once"));
        assert_eq!((changes.is_empty(), codes(&found)), (false, vec!["invalid-receipt"]));
    }
}

#[test]
fn a_malformed_receipt_is_only_warned_of() {
    let large = Machine::new().file(File::new("/run/a", "x".repeat(1 << 20)).unwrap());
    let honest = output(&large, &Target::for_os(Os::UBUNTU));
    let texts = (0..8).map(|number| format!("{{\"*\":{number}}}")).collect::<Vec<_>>().join(",");
    let bomb = format!("{{\"*\":[{}]}}", vec![texts; 5_000].join(","));
    let values = ["\"*99999\"", "\"*-1\"", "{\"*\":[[0,9999999,1]]}", "{\"*what\":1}", "1", &bomb];
    let with_value = |value| format!("{{\"machine\":{{\"hostname\":{value}}},\"digest\":\"0\"}}");
    let others = ["[", "{}", "{\"os\":\"plan9\"}", "{\"os\":{\"like\":\"ubuntu\",\"users\":1}}"];
    for json in values.map(with_value).into_iter().chain(others.map(String::from)) {
        assert_eq!(codes(&warnings(&with_receipt(&honest, &json))), ["invalid-receipt"]);
    }
}

#[test]
fn an_edited_helper_is_all_that_differs_from_the_source() {
    for os in SYSTEMS {
        let edited =
            sample_for(os).replace("Description=firstboot command first", "Description=mine");
        let (changes, found) = compared(&edited, SAMPLE);
        assert_eq!(codes(&found), ["invalid-receipt"]);
        assert!(
            matches!(&changes[..], [only] if only.contains("firstboot-command-first")),
            "{changes:?}"
        );
    }
}

#[test]
fn output_without_its_receipt_returns_to_its_engine_and_is_refused_for_the_other() {
    for [own, other] in [[Os::FLATCAR, Os::UBUNTU], [Os::UBUNTU, Os::FLATCAR]] {
        let bare = without_receipt(&sample_for(own.clone()));
        let returned = convert(&bare, own).unwrap().value;
        assert!(!has_receipt(returned.as_bytes()));
        assert_eq!(read(&returned).canonical(), read(&bare).canonical());
        assert!(convert(&bare, other).unwrap_err().to_string().contains("no valid receipt"));
    }
}

#[test]
fn output_of_the_first_release_returns_to_its_engine() {
    let stored =
        |name| fs::read_to_string(repository(&format!("tests/stored/output/{name}"))).unwrap();
    let (ignition, cloud_init) = (stored("web.ign"), stored("web.cloud-config.yaml"));
    assert_eq!(
        of_ignition(&convert(&ignition, Os::FLATCAR).unwrap().value),
        of_ignition(&ignition)
    );
    let returned = convert(&cloud_init, Os::UBUNTU).unwrap().value;
    assert!(cloud_config(returned.as_bytes()) == cloud_config(cloud_init.as_bytes()));
}

#[test]
fn a_layer_joins_a_valid_receipt_and_is_never_lost_beside_other_helpers() {
    let layers = [
        "firstboot: v1\ncommands: [{name: added, script: echo added}]",
        "firstboot: v1\nfiles: [{path: /run/added, content: a}]",
        "firstboot: v1\nusers: [{name: added, inactive: true}]",
        "#cloud-config\nruncmd: [echo added]",
    ];
    for os in SYSTEMS {
        let (whole, target) = (sample_for(os.clone()), on_aws(os).kept_elsewhere());
        let join = |base: &str, layer: &str| {
            let sources = [Source::new("base", base), Source::new("layer", layer)];
            Input::read_layers(&sources, &ReadOptions::new())?.render(&target)
        };
        let bare = without_receipt(&whole);
        for layer in layers {
            let joined =
                String::from_utf8(join(&whole, layer).unwrap().value.into_bytes()).unwrap();
            let joined = read(&joined).to_yaml();
            assert!(joined.contains("added") && joined.contains("echo two"), "{layer}");
            let refusal = join(&bare, layer).unwrap_err();
            assert!(refusal.to_string().contains("no valid receipt"), "{layer}: {refusal}");
        }
        assert!(join(&bare, &bare).is_err());
    }
}

#[test]
fn what_a_finding_names_can_be_skipped() {
    let body = "packages: {update: true, install: [{name: jq}]}\nlinks: [{path: /etc/l, target: a, owner: ops}]\n\
                users: [{name: ops}]\nfiles: [{path: /usr/bin/b}, {path: /etc/a}, {path: /usr/bin/c}]";
    let text = output(&machine(body), &Target::for_os(Os::UBUNTU));
    let (mut options, target) = (ReadOptions::new(), Target::for_os(Os::FLATCAR));
    for expected in ["write_files.0", "packages", "write_files.2"] {
        let refusal = convert_with(&text, &options, &target).unwrap_err();
        assert!(refusal.iter().any(|it| it.path.to_string().starts_with(expected)), "{refusal}");
        options = options.skip(expected);
    }
    let left = read(&convert_with(&text, &options, &target).unwrap().value);
    assert_eq!((left.files.len(), left.files[0].path.as_str(), left.links.len()), (1, "/etc/a", 1));
    let unused = convert_with(&text, &options.skip("write_files.9"), &target).unwrap_err();
    assert_eq!(codes(&unused), ["not-there"]);
}

#[test]
fn an_authors_names_may_start_like_ours() {
    let text = r#"{"ignition": {"version": "3.2.0"}, "systemd": {"units": [
        {"name": "firstboot-wifi.service", "enabled": true, "contents": "[Service]\nExecStart=/bin/true\n[Install]\nWantedBy=multi-user.target\n"}]}}"#;
    assert_eq!(read(&convert(text, Os::UBUNTU).unwrap().value).units, read(text).units);
    let text = "#cloud-config\nwrite_files: [{path: /etc/systemd/system/firstboot-wifi.service, content: '[Unit]'}]";
    assert!(convert(text, Os::FLATCAR).unwrap().value.contains("firstboot-wifi.service"));
}

#[test]
fn output_that_could_not_be_read_again_is_refused() {
    // Base64 makes it a third larger.
    let large = Machine::new().file(File::new("/etc/a", vec![0xff; 25 << 20]).unwrap());
    for engine in [Engine::Ignition, Engine::CloudInit] {
        assert_eq!(codes(&render(&large, &Target::new(engine)).unwrap_err()), ["limit-exceeded"]);
    }
    let mut many = Machine::new().unit(Unit::new("a.target").unwrap().contents("[Unit]").unwrap());
    let file = |number| File::new(format!("/etc/{number}"), "").unwrap();
    many.files = (0..document::limits::ITEMS).map(file).collect();
    let refusal = render(&many, &Target::new(Engine::CloudInit)).unwrap_err();
    assert_eq!(codes(&refusal), ["limit-exceeded"]);
}

#[test]
fn validating_without_a_target_warns_of_what_the_model_would_refuse() {
    for (text, path) in [
        ("#cloud-config\ntimezone: Europe Paris", "timezone"),
        ("#cloud-config\nusers: [{name: a, sudo: ALL NOPASSWD}]", "users.0.sudo"),
        (
            r#"{"ignition": {"version": "3.3.0"}, "passwd": {"users": [{"name": "a b"}]}}"#,
            "passwd.users.0.name",
        ),
    ] {
        let sources = [Source::new("a", text)];
        let findings = validate(&sources, &ReadOptions::new(), None);
        assert!(!findings.has_errors(), "{findings}");
        assert!(
            findings.iter().any(|it| it.path.to_string().starts_with(path)),
            "{text}: {findings}"
        );
    }
}

#[test]
fn a_jinja_header_that_is_not_first_is_refused() {
    let config = "## template: jinja\n#cloud-config\nruncmd: ['echo {{ v1.region }}']\n";
    let in_mime = |part: &str| {
        format!(
            "Content-Type: multipart/mixed; boundary=b\nMIME-Version: 1.0\n\n--b\nContent-Type: text/plain\n\n{part}\n--b--\n"
        )
    };
    for before in ["---\n", "# A comment.\n", "\u{feff}---\r\n"] {
        let text = format!("{before}{config}");
        for (text, line) in [(in_mime(&text), 8), (text, 2)] {
            let refusal = Input::read(text.as_bytes(), &ReadOptions::new()).unwrap_err();
            assert!(
                super::places(&refusal)[0].starts_with(&format!("{line} misplaced-header")),
                "{refusal}"
            );
        }
    }
}

#[test]
fn a_mode_that_looks_like_a_slip_in_json_reads_back() {
    let machine = crate::machine("files: [{path: /etc/a, mode: '0764'}]");
    let output =
        bootstrap_convert::render(&machine, &bootstrap_convert::Target::for_os(Os::FLATCAR));
    assert_eq!(super::read(str::from_utf8(output.unwrap().value.as_bytes()).unwrap()), machine);
}
