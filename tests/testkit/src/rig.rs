//! Drives `tests/rig`, which boots user-data under the real engines. It needs root.

use std::fs;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::NamedTempFile;

use crate::repository;

/// The program that provisions the machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    /// cloud-init, with its NoCloud source.
    CloudInit,
    /// Ignition, with its file provider.
    Ignition,
}

impl Engine {
    /// The rig's name for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::CloudInit => "cloud-init",
            Self::Ignition => "ignition",
        }
    }
}

/// A root that imitates another system, with the accounts and layout of that system's own source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Like {
    /// Fedora CoreOS, under Ignition.
    FedoraCoreOs,
    /// Flatcar, under Ignition.
    Flatcar,
    /// Ubuntu's cloud image, under cloud-init.
    Ubuntu,
}

impl Like {
    /// The system's name, for `RIG_LIKE` and for `--os`.
    pub fn name(self) -> &'static str {
        match self {
            Self::FedoraCoreOs => "fedora-coreos",
            Self::Flatcar => "flatcar",
            Self::Ubuntu => "ubuntu",
        }
    }

    /// Like [`boot`], on this root and under its system's engine.
    pub fn boot(self, user_data: &[u8], boots: usize, settings: &[(&str, &str)]) -> Snapshot {
        let engine = if self == Self::Ubuntu { Engine::CloudInit } else { Engine::Ignition };
        boot(engine, user_data, boots, &[&[("RIG_LIKE", self.name())], settings].concat())
    }
}

/// What a user may do with sudo.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sudo {
    /// `sudo -l` lists no rule.
    Nothing,
    /// It lists a rule, but none runs `id` without the user's password.
    WithPassword,
    /// `sudo -n id` ran as root.
    WithoutPassword,
}

/// What differs from an unprovisioned machine, after each boot.
#[derive(Debug)]
pub struct Snapshot {
    /// The engine that made the machine.
    pub engine: Engine,
    state: Value,
    file: NamedTempFile,
}

fn rig() -> Command {
    Command::new(repository("tests/rig/rig"))
}

pub(crate) fn scratch(bytes: &[u8]) -> NamedTempFile {
    let file = NamedTempFile::new().expect("a scratch file");
    fs::write(&file, bytes).expect("space for a scratch file");
    file
}

fn verdict(done: Output) -> Result<(), String> {
    let said = String::from_utf8_lossy(&[done.stdout, done.stderr].concat()).into_owned();
    if done.status.success() { Ok(()) } else { Err(said) }
}

/// Whether the tests were told to run on this suite of Debian.
pub fn is_suite(name: &str) -> bool {
    std::env::var("RIG_SUITE").is_ok_and(|suite| suite == name)
}

/// Provisions a machine and boots it `boots` times. `settings` are the rig's `RIG_*` variables.
pub fn boot(engine: Engine, user_data: &[u8], boots: usize, settings: &[(&str, &str)]) -> Snapshot {
    let (input, file) = (scratch(user_data), scratch(b""));
    let done = rig()
        .args(["boot", engine.name()])
        .args([input.path(), file.path()])
        .args(["--boots", &boots.to_string()])
        .envs(settings.iter().copied())
        .output();
    verdict(done.expect("the rig")).unwrap_or_else(|said| panic!("the rig broke: {said}"));
    let state = serde_json::from_slice(&fs::read(&file).expect("a snapshot")).expect("JSON");
    Snapshot { engine, state, file }
}

/// The engine's own verdict on each config, in order. A warning counts against it.
pub fn validate(engine: Engine, configs: &[Vec<u8>]) -> Vec<Result<(), String>> {
    let folder = tempfile::tempdir().expect("a scratch folder");
    for (index, config) in configs.iter().enumerate() {
        fs::write(folder.path().join(format!("{index:06}")), config).expect("space for a config");
    }
    let done = rig().args(["judge", engine.name()]).arg(folder.path()).output().expect("the rig");
    assert!(done.status.success(), "the rig broke: {}", String::from_utf8_lossy(&done.stderr));
    let objections: Vec<Option<String>> = serde_json::from_slice(&done.stdout).expect("JSON");
    assert_eq!(objections.len(), configs.len());
    objections.into_iter().map(|objection| objection.map_or(Ok(()), Err)).collect()
}

/// What a bash script prints in a throwaway root that is not booted. It starts in `/mnt`, which has a copy of `folder`.
pub fn run(folder: &std::path::Path, script: &str, settings: &[(&str, &str)]) -> String {
    let done = rig().arg("run").arg(folder).arg(script).envs(settings.iter().copied()).output();
    let done = done.expect("the rig");
    assert!(done.status.success(), "the rig broke: {}", String::from_utf8_lossy(&done.stderr));
    String::from_utf8_lossy(&done.stdout).into_owned()
}

impl Snapshot {
    pub(crate) fn new(engine: Engine, state: Value) -> Self {
        Self { engine, file: scratch(state.to_string().as_bytes()), state }
    }

    /// A fact such as `file:/etc/motd` or `user:root` after boot number `boot`, counted from 1.
    /// It is null where the fact is gone, or is as on an unprovisioned machine.
    pub fn fact(&self, boot: usize, name: &str) -> &Value {
        let facts = &self.state["boots"][boot - 1];
        assert!(facts.is_object(), "{:?} has no boot {boot}: {:?}", self.engine, self.errors());
        &facts[name]
    }

    /// A fact such as `user:core` or `group:wheel` after boot number `boot`, even one that is as on
    /// an unprovisioned machine. It is null where there is no such account. A user's field `sudo`
    /// has the rules that `sudo -l -U` lists.
    pub fn account(&self, boot: usize, name: &str) -> &Value {
        let accounts = &self.state["accounts"][boot - 1];
        assert!(accounts.is_object(), "{:?} has no boot {boot}: {:?}", self.engine, self.errors());
        &accounts[name]
    }

    /// What a user may do with sudo after boot number `boot`.
    pub fn sudo(&self, boot: usize, user: &str) -> Sudo {
        let account = self.account(boot, &format!("user:{user}"));
        let rules = account["sudo"].as_array().unwrap_or_else(|| panic!("there is no user {user}"));
        match (rules.is_empty(), account["sudo_without_password"] == true) {
            (true, _) => Sudo::Nothing,
            (false, false) => Sudo::WithPassword,
            (false, true) => Sudo::WithoutPassword,
        }
    }

    /// Succeeds when the engine reported no error or warning, and no unit failed.
    pub fn healthy(&self) -> Result<(), String> {
        self.same_machine(self, &[])
    }

    /// Every fact after boot number `boot`, by name.
    pub fn facts(&self, boot: usize) -> &serde_json::Map<String, Value> {
        self.state["boots"][boot - 1].as_object().expect("such a boot")
    }

    /// The machine as it was after its first boot, for a comparison with one that booted only once.
    pub fn first_boot(&self) -> Snapshot {
        let mut state = self.state.clone();
        state["boots"].as_array_mut().expect("a list of boots").truncate(1);
        Self::new(self.engine, state)
    }

    /// Whether an unprovisioned machine has the fact, and this one does not.
    pub fn is_gone(&self, boot: usize, name: &str) -> bool {
        self.state["boots"][boot - 1].get(name).is_some_and(Value::is_null)
    }

    /// The errors and warnings that the engine reported.
    pub fn errors(&self) -> Vec<&str> {
        self.state["errors"].as_array().into_iter().flatten().filter_map(Value::as_str).collect()
    }

    /// How two machines differ, whether or not something failed on them.
    pub fn differences(&self, other: &Snapshot, ignored: &[&str]) -> String {
        let report = self.same_machine(other, ignored).err().unwrap_or_default();
        report
            .find("\nboot ")
            .or(report.starts_with("boot ").then_some(0))
            .map_or(String::new(), |at| report[at..].into())
    }

    /// Succeeds when both machines are healthy and alike, apart from facts that match `ignored`.
    pub fn same_machine(&self, other: &Snapshot, ignored: &[&str]) -> Result<(), String> {
        let done = rig()
            .arg("diff")
            .args([self.file.path(), other.file.path()])
            .args(ignored.iter().flat_map(|glob| ["--ignore", glob]))
            .output();
        verdict(done.expect("the rig"))
    }
}
