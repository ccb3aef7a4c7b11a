//! Values as layers, each input's own format, and inputs that own their text.

use bootstrap_convert::cloud_init::CloudConfig;
use bootstrap_convert::ignition::Config;
use bootstrap_convert::model::{Command, File, Layer, Machine, Position};
use bootstrap_convert::{
    Format, Input, Os, ReadOptions, Source, Target, inspect, render, validate,
};

use super::{found, read};
use crate::machine;

#[test]
fn a_machine_is_a_layer_like_its_model_file() {
    let text =
        std::fs::read_to_string(testkit::repository("tests/stored/v1/accounts.yaml")).unwrap();
    let built = Machine::from_yaml(&text).unwrap().value;
    let more = Source::new("more", "#cloud-config\nwrite_files: [{path: /etc/more}]\n");
    let [from_code, from_text] = [Source::machine("a", &built), Source::new("a", &text)]
        .map(|source| read(&[source, more.clone()]).unwrap().into_machine());
    assert_eq!(from_code, from_text);

    let (node, target) =
        (machine("hostname: a\nkernelModules: [overlay]"), Target::for_os(Os::UBUNTU));
    let alone = read(&[Source::machine("node", &node)]).unwrap().render(&target).unwrap();
    assert_eq!(alone, render(&node, &target).unwrap());
}

#[test]
fn text_keeps_its_line_and_code_has_none() {
    let node = machine("files: [{path: /etc/a}, {path: /usr/bin/a}]");
    let tenant = Source::new("tenant", "# Ours.\ntimezone: UTC\npackages: [jq]\n");
    let input =
        read(&[Source::machine("node", &node), tenant.format(Format::CloudConfig)]).unwrap();
    let refusals = input.render(&Target::for_os(Os::FLATCAR)).unwrap_err();
    let mut places = found(&refusals);
    places.sort();
    assert_eq!(places, ["read-only node files.1.path", "unsupported tenant:3:1 packages"]);
    assert!(refusals.iter().all(|it| it.span.is_some() == it.position.is_some()));
}

#[test]
fn a_conflict_names_both_sides_and_a_remedy_that_a_tenant_has() {
    let node = Source::machine("node", machine("timezone: UTC"));
    let tenant = Source::new("tenant", "timezone: Europe/Paris").format(Format::CloudConfig);
    assert_eq!(
        read(&[node, tenant]).unwrap_err().to_string(),
        "tenant:1:11: error[conflict]: timezone: an earlier layer sets this differently (see timezone in node); give `timezone` the same value in both, or leave it out"
    );
}

#[test]
fn a_layer_in_code_can_replace_and_place() {
    let data = Source::new("data", "#cloud-config\nhostname: a\nruncmd: [join]\n");
    let first =
        Machine::new().hostname("b").unwrap().command(Command::new("fetch", "fetch").unwrap());
    let layer =
        Layer::new(first).replace("hostname").unwrap().position("fetch", Position::First).unwrap();
    let merged = read(&[data, Source::machine("code", &layer)]).unwrap().into_machine();
    assert_eq!((merged.hostname.as_deref(), &*merged.commands[0].name), (Some("b"), "fetch"));
}

#[test]
fn a_machine_is_patched_and_skipped_in_like_text() {
    let node = machine("files: [{path: /a}, {path: /b}, {path: /usr/c}]");
    let patch = Source::new("patch", "- {op: add, path: /hostname, value: web}");
    let source = Source::machine("node", &node);
    let options = ReadOptions::new().skip("files.0");
    let input = Input::read_layers(&[source.clone().patch(patch)], &options).unwrap();
    assert_eq!(
        (input.machine().files.len(), input.machine().hostname.as_deref()),
        (2, Some("web"))
    );
    let refusals = input.render(&Target::for_os(Os::FLATCAR)).unwrap_err();
    assert_eq!(found(&refusals), ["read-only node files.2.path"]);

    let bad = Source::new("patch", "- {op: add, path: /hostname, value: 'a b'}");
    assert_eq!(
        found(&read(&[source.patch(bad)]).unwrap_err()),
        ["invalid-value patch:1:37 hostname"]
    );
}

#[test]
fn an_engines_config_is_read_like_its_text() {
    let yaml = "#cloud-config\npackages: [jq]\nwrite_files: [{path: /a, content: '{{ a }}', permissions: '0600'}]\nbyobu_by_default: enable\n";
    let json = r#"{"ignition": {"version": "3.3.0"}, "storage": {"files": [{"path": "/a", "mode": 384}], "raid": [{"name": "r", "level": "raid1", "devices": ["/dev/a", "/dev/b"]}]}}"#;
    let (cloud_config, ignition) =
        (CloudConfig::from_yaml(yaml).unwrap().value, Config::parse(json).unwrap().value);
    for (value, text, os, expected) in [
        (
            Source::cloud_config("a", &cloud_config),
            yaml,
            Os::FLATCAR,
            &["unsupported a byobu_by_default", "unsupported a packages"][..],
        ),
        (Source::ignition("a", &ignition), json, Os::UBUNTU, &["unsupported a storage.raid.0"]),
    ] {
        let input = read(&[value]).unwrap();
        assert_eq!(input.machine(), read(&[Source::new("a", text)]).unwrap().machine());
        let mut refusals = found(&input.render(&Target::for_os(os)).unwrap_err());
        refusals.sort();
        assert_eq!(refusals, expected);
    }
}

#[test]
fn values_can_be_validated_and_inspected() {
    let mut config = Config::parse(
        r#"{"ignition": {"version": "3.3.0"}, "storage": {"files": [{"path": "/a"}]}}"#,
    )
    .unwrap()
    .value;
    let sources = [Source::ignition("config", &config)];
    let size = inspect(&sources, &ReadOptions::new(), Some(&Target::for_os(Os::FLATCAR)))
        .unwrap()
        .value
        .size;
    assert!(size.is_some_and(|size| size.bytes > 50));
    config.storage.files.push(config.storage.files[0].clone());
    let findings = validate(&[Source::ignition("config", &config)], &ReadOptions::new(), None);
    assert_eq!(found(&findings), ["duplicate-entry config storage.files.1"]);

    let twice =
        Machine::new().file(File::new("/a", "a").unwrap()).file(File::new("/a", "b").unwrap());
    let findings = validate(&[Source::machine("node", twice)], &ReadOptions::new(), None);
    assert_eq!(found(&findings), ["duplicate node files.1.path"]);
}

#[test]
fn a_snippet_needs_no_header_however_it_is_saved() {
    let expected = read(&[Source::new("a", "#cloud-config\ntimezone: UTC\nruncmd: [a]\n")])
        .unwrap()
        .into_machine();
    for text in [
        "timezone: UTC\nruncmd: [a]",
        "\u{feff}timezone: UTC\r\nruncmd: [a]\r\n",
        "\n# A comment.\n---\ntimezone: UTC\nruncmd: [a]\n\n",
        "  timezone: UTC\n  runcmd: [a]\n",
        r#"{"timezone": "UTC", "runcmd": ["a"]}"#,
        "\n#cloud-config\ntimezone: UTC\nruncmd: [a]\n",
    ] {
        for format in [Format::CloudConfig, Format::CloudInit] {
            let source = [Source::new("a", text).format(format)];
            let input = read(&source).unwrap();
            assert_eq!((input.machine(), input.warnings().len()), (&expected, 0), "{text:?}");
            assert!(validate(&source, &ReadOptions::new(), None).is_empty(), "{text:?}");
        }
    }
    let model = Source::new("a", "timezone: UTC").format(Format::Model);
    assert_eq!(read(&[model]).unwrap().machine(), &machine("timezone: UTC"));
}

#[test]
fn a_blank_snippet_adds_nothing() {
    for format in
        [Format::CloudConfig, Format::CloudInit, Format::Model, Format::Butane, Format::Ignition]
    {
        for text in ["", " \r\n"] {
            let input = read(&[Source::new("a", text).format(format)]).unwrap();
            assert_eq!((input.machine(), input.warnings().len()), (&Machine::new(), 0));
        }
    }
}

#[test]
fn a_snippet_cannot_choose_another_format() {
    let gzip = bootstrap_convert::document::gzip::compress(b"#cloud-config\n{}");
    for (bytes, what) in [
        (&b"firstboot: v1\nremove: [users]\n"[..], "a model file"),
        (b"variant: fcos\nversion: 1.5.0\n", "a Butane config"),
        (br#"{"ignition": {"version": "3.0.0"}}"#, "an Ignition config"),
        (b"apiVersion: node.eks.aws/v1alpha1\n", "a Kubernetes manifest"),
        (b"#!/bin/sh\nreboot\n", "a script"),
        (b"## template: jinja\n#!/bin/sh\n", "a script"),
        (b"#include\nhttps://example.net/a\n", "another kind of user-data"),
        (b"#cloud-config-archive\n- content: '#!/bin/sh'\n", "another kind of user-data"),
        (b"MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\n#!/bin/sh\n--b--\n", "MIME"),
        (&gzip, "gzip"),
    ] {
        let refusal = read(&[Source::new("a", bytes).format(Format::CloudConfig)]).unwrap_err();
        let expected = format!("a: error[unsupported-format]: this is {what}, and has to be a cloud-config");
        assert_eq!(refusal.to_string(), expected);
    }
    let script = Source::new("a", "#!/bin/sh\nreboot\n");
    assert_eq!(
        read(&[script.clone().format(Format::CloudInit)]).unwrap().machine().commands.len(),
        1
    );
    assert_eq!(
        found(&read(&[script.format(Format::Butane)]).unwrap_err()),
        ["unsupported-format a"]
    );
}

#[test]
fn an_input_that_owns_its_text_places_findings_as_before() {
    let (flatcar, other) = (Target::for_os(Os::FLATCAR), Target::for_os(Os::FEDORA_COREOS));
    let (owned, expected) = {
        let texts = [
            "#cloud-config\npackages: [jq]\n",
            "- {op: add, path: /byobu_by_default, value: enable}",
            "firstboot: v1\nvariables: {}\nfiles: [{path: /usr/<%= target.os %>}]\n",
        ]
        .map(String::from);
        let sources = [
            Source::new("a", &texts[0]).patch(Source::new("patch", &texts[1])),
            Source::new("b", &texts[2]),
            Source::machine("c", machine("files: [{path: /usr/c}]")),
        ];
        let input = Input::read_for(&sources, &ReadOptions::new(), &flatcar).unwrap();
        let expected = [&flatcar, &other].map(|target| input.render(target).unwrap_err());
        (input.into_owned(), expected)
    };
    assert_eq!(expected.each_ref().map(|findings| findings.len()), [4, 1]);
    let render = move || [&flatcar, &other].map(|target| owned.render(target).unwrap_err());
    assert_eq!(std::thread::spawn(render).join().unwrap(), expected);
}

#[test]
#[ignore = "needs the corpus"]
fn real_configs_give_one_machine_as_text_as_a_value_and_without_their_header() {
    fn canonical(source: Source<'_>) -> Option<Machine> {
        read(&[source]).map(|input| input.machine().canonical()).ok()
    }
    let mut compared = 0;
    for name in testkit::corpus::files("cloud-config", ".yaml") {
        let text = testkit::corpus::text(&name);
        let (Ok(config), Some(body)) =
            (CloudConfig::from_yaml(&text), text.strip_prefix("#cloud-config\n"))
        else {
            continue;
        };
        let expected = canonical(Source::new("a", &text));
        let snippet = Source::new("a", body).format(Format::CloudConfig).forbid(["absent"]);
        assert_eq!(canonical(snippet), expected, "{name}");
        assert_eq!(canonical(Source::cloud_config("a", &config.value)), expected, "{name}");
        compared += 1;
    }
    for name in testkit::corpus::files("ignition/valid", ".ign") {
        let text = testkit::corpus::text(&name);
        let expected = canonical(Source::new("a", &text));
        let config = Config::parse(&text).unwrap().value;
        assert_eq!(canonical(Source::ignition("a", &config)), expected, "{name}");
        compared += 1;
    }
    assert!(compared > 300, "{compared}");
}
