//! What the workspace's tests share: the corpus, the rig and seeded property tests.
#![allow(clippy::expect_used, clippy::panic, reason = "a panic is how a test fails")]

pub mod corpus;
pub mod rig;

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use proptest::test_runner::{Config, RngSeed};

/// A path inside the repository.
pub fn repository(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(relative)
}

/// Settings that make a property test try the same cases on every run. `PROPTEST_RNG_SEED` picks others.
pub fn seeded(cases: u32) -> Config {
    let config = Config { cases, failure_persistence: None, ..Config::default() };
    match config.rng_seed {
        RngSeed::Random => Config { rng_seed: RngSeed::Fixed(1), ..config },
        RngSeed::Fixed(_) => config,
    }
}

/// A Python that has PyYAML: `FIRSTBOOT_PYTHON`, or else `python3`.
pub fn python() -> std::ffi::OsString {
    std::env::var_os("FIRSTBOOT_PYTHON").unwrap_or("python3".into())
}

/// Loads each text with PyYAML, the parser that cloud-init uses. A text that fails gives `{"$error": ...}`.
pub fn pyyaml(texts: &[String]) -> Vec<serde_json::Value> {
    let mut input = tempfile::tempfile().expect("a scratch file");
    input.write_all(&serde_json::to_vec(texts).expect("JSON")).expect("space for the texts");
    input.rewind().expect("a seekable file");
    let done = Command::new(python())
        .arg(repository("tests/load_yaml.py"))
        .stdin(input)
        .output()
        .expect("Python");
    assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
    serde_json::from_slice(&done.stdout).expect("one value for each text")
}
