//! The real Ignition as the judge. The rig's reads specs up to 3.3.

use ignition_types::{AbsolutePath, Config, File, HashFunction, Resource, Source, Version};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::json;
use testkit::rig::{self, Engine};

use crate::{findings_of, generate};

fn sample<S: Strategy>(strategy: S, count: usize) -> Vec<S::Value> {
    let mut runner = TestRunner::new(testkit::seeded(1));
    (0..count).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect()
}

fn verdicts(configs: &[String]) -> Vec<Result<(), String>> {
    rig::validate(
        Engine::Ignition,
        &configs.iter().map(|json| json.clone().into_bytes()).collect::<Vec<_>>(),
    )
}

#[test]
#[ignore = "needs the rig"]
fn ignition_accepts_what_we_write() {
    let lowered = |config: Config| config.clone().retarget(config.lowest_version()).unwrap().value;
    let configs = sample(generate::config().prop_map(lowered), 300);
    let written: Vec<_> =
        configs.iter().filter(|it| it.version() <= Version::V3_3).map(Config::to_json).collect();
    assert!(written.len() > 150);
    for (json, verdict) in written.iter().zip(verdicts(&written)) {
        assert_eq!(verdict, Ok(()), "{json}");
    }
}

#[test]
#[ignore = "needs the rig"]
fn every_byte_reaches_the_machine_in_every_form() {
    let bytes: Vec<u8> = (0..=u8::MAX).chain(*b"a+b?c=d&e//%41").collect();
    let forms = [
        Source::percent_encoded(&bytes).into(),
        Source::base64(&bytes).into(),
        Resource::gzipped(&bytes),
    ];
    let mut inner = Config::new(Version::V3_1);
    for (index, form) in forms.into_iter().enumerate() {
        let mut file = File::new(AbsolutePath::new(format!("/etc/form-{index}")).unwrap());
        // Ignition fails the boot unless it has decoded exactly these bytes.
        file.contents =
            form.verified([HashFunction::Sha256, HashFunction::Sha512][index % 2], &bytes);
        inner.storage.files.push(file);
    }
    let mut outer = Config::new(Version::V3_1);
    outer.ignition.config.replace = Resource::gzipped(inner.to_json().as_bytes());
    let machine = rig::boot(Engine::Ignition, outer.to_json().as_bytes(), 1, &[]);
    assert_eq!(machine.errors(), [""; 0]);
    for index in 0..3 {
        assert!(!machine.fact(1, &format!("file:/etc/form-{index}")).is_null());
    }
}

/// Text glued together from `pieces`.
fn glued(pieces: &[&str], most: usize) -> impl Strategy<Value = String> + use<> {
    let pieces: Vec<_> = pieces.iter().map(ToString::to_string).collect();
    prop::collection::vec(prop::sample::select(pieces), 0..most).prop_map(|pieces| pieces.concat())
}

#[test]
#[ignore = "needs the rig"]
fn awkward_urls_and_units_get_ignitions_verdict() {
    let remote = glued(
        &[
            "a",
            "a.b",
            "/",
            "/",
            ":",
            ":80",
            "@",
            "?",
            "#",
            "%",
            "%41",
            "%c3",
            " ",
            "é",
            "|",
            "<",
            "versionId",
            "=",
            "&",
        ],
        6,
    );
    let header =
        glued(&["text/plain", "x-a/", "font/a", ";", ";base64", ";a=b", ";a=", "\"", "%", "b"], 3);
    let data =
        glued(&["a", "YQ", "YWJj", "=", "==", "%", "%4", "%41", "+", "/", "?", "#", ",", " "], 4);
    let source = prop_oneof![
        (prop::sample::select(vec!["http://", "HTTPS://", "s3://", "tftp:"]), remote)
            .prop_map(|(scheme, rest)| format!("{scheme}{rest}")),
        (header, data).prop_map(|(header, data)| format!("data:{header},{data}")),
    ];
    let (long, longer) = ("a".repeat(1023), "a=".repeat(1500));
    let unit = glued(
        &[
            "[A]\n",
            "[Install]\n",
            "[",
            "]",
            "a=b\n",
            "a=b\n",
            "a=",
            "a",
            "\n",
            "\r\n",
            "\\\n",
            "\\",
            " ",
            "#",
            ";",
            "é",
            &long,
            &long,
            &longer,
        ],
        9,
    );
    let config = prop_oneof![
        source.prop_map(|source| json!({"storage": {"files": [{"path": "/a", "contents": {"source": source}}]}})),
        unit.prop_map(|text| json!({"systemd": {"units": [{"name": "a.service", "contents": format!("[A]\n{text}")}]}})),
    ];
    let finish = |mut config: serde_json::Value| {
        config["ignition"] = json!({"version": "3.3.0"});
        config.to_string()
    };
    let configs = sample(config.prop_map(finish), 1500);
    let verdicts = verdicts(&configs);
    assert!((400..1100).contains(&verdicts.iter().filter(|verdict| verdict.is_ok()).count()));
    let differs = |(json, verdict): &(&String, &Result<(), String>)| {
        findings_of(json).is_empty() != verdict.is_ok()
    };
    let differing: Vec<_> = configs.iter().zip(&verdicts).filter(differs).collect();
    assert!(differing.is_empty(), "{differing:#?}");
}
