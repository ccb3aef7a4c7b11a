//! What the workspace's tests share: the corpus, the rig and seeded property tests.
#![allow(clippy::expect_used, clippy::panic, reason = "a panic is how a test fails")]

#[cfg(unix)]
pub mod cluster;
pub mod corpus;
pub mod network;
pub mod rig;

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

/// A path inside the repository.
pub fn repository(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(relative)
}

/// Settings that make a property test try the same cases on every run. `PROPTEST_RNG_SEED` picks others.
pub fn seeded(cases: u32) -> Config {
    let config = Config { cases, failure_persistence: None, ..Config::default() };
    match config.rng_seed {
        RngSeed::Random => Config { rng_seed: RngSeed::Fixed(1), ..config },
        RngSeed::Fixed(_) => config,
    }
}

/// A Python that has PyYAML and jsonschema: `FIRSTBOOT_PYTHON`, or else `python3`.
pub fn python() -> std::ffi::OsString {
    std::env::var_os("FIRSTBOOT_PYTHON").unwrap_or("python3".into())
}

/// Loads each text with PyYAML, the parser that cloud-init uses. A text that fails gives `{"$error": ...}`.
pub fn pyyaml(texts: &[String]) -> Vec<Value> {
    each_by_python("tests/load_yaml.py", &json!(texts))
}

/// How each document breaks a JSON Schema, or null if it does not. The judge is Python's jsonschema.
pub fn schema_faults(schema: &Value, documents: &[Value]) -> Vec<Value> {
    each_by_python("tests/check_schema.py", &json!([schema, documents]))
}

/// The parts that Python's `email` package, which cloud-init uses, finds in each MIME message.
pub fn mime_parts(messages: &[String]) -> Vec<Value> {
    each_by_python("tests/read_mime.py", &json!(messages))
}

fn each_by_python(script: &str, question: &Value) -> Vec<Value> {
    let mut input = tempfile::tempfile().expect("a scratch file");
    input.write_all(question.to_string().as_bytes()).expect("space for the input");
    input.rewind().expect("a seekable file");
    let done =
        Command::new(python()).arg(repository(script)).stdin(input).output().expect("Python");
    assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
    serde_json::from_slice(&done.stdout).expect("a list of answers")
}

#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/kops.md")]
#[doc = include_str!("../../../docs/seeds.md")]
struct Manual;
