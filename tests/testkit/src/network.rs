//! Guests of the rig that have links, a network manager and a peer. It needs root.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::repository;
use crate::rig::{self, Engine, Snapshot};

/// The program that configures the guest's links.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Manager {
    /// NetworkManager, with keyfiles.
    NetworkManager,
    /// systemd-networkd: as on Flatcar under Ignition, and as on Amazon Linux under cloud-init.
    Networkd,
    /// netplan, over networkd.
    Netplan,
}

impl Manager {
    /// The setting that gives the rig's root this manager.
    pub fn setting(self) -> (&'static str, &'static str) {
        let name = match self {
            Self::NetworkManager => "networkmanager",
            Self::Networkd => "networkd",
            Self::Netplan => "netplan",
        };
        ("RIG_NETWORK", name)
    }
}

/// A guest before it is provisioned. Its snapshots have the facts `link:NAME` and `network:far`.
#[derive(Clone, Copy, Debug)]
pub struct Guest<'a> {
    /// What provisions it.
    pub engine: Engine,
    /// What configures its links.
    pub manager: Manager,
    /// What the peer offers on each link, as in `RIG_LINKS`.
    pub links: &'a str,
    /// The addresses for which the probe waits, as in `RIG_AWAIT`.
    pub awaited: &'a str,
}

impl Guest<'_> {
    /// Boots user-data twice.
    pub fn boot(&self, user_data: &[u8]) -> Snapshot {
        rig::boot(self.engine, user_data, 2, &self.settings())
    }

    /// Boots twice from a folder with NoCloud's files.
    pub fn boot_seed(&self, folder: &Path) -> Snapshot {
        let seed = [("RIG_SEED", folder.to_str().expect("a path in UTF-8"))];
        rig::boot(self.engine, b"", 2, &[&self.settings()[..], &seed].concat())
    }

    /// Boots user-data, or a seed image, in the virtual machine.
    pub fn boot_vm(&self, input: &[u8], boots: usize) -> Snapshot {
        let (input, probe) = (rig::scratch(input), rig::scratch(b"rig-report"));
        let done = Command::new(repository("tests/rig/vm"))
            .arg(self.engine.name())
            .arg(input.path())
            .arg(boots.to_string())
            .arg(probe.path())
            .envs(self.settings())
            .output()
            .expect("the rig");
        assert!(done.status.success(), "the rig broke: {}", String::from_utf8_lossy(&done.stderr));
        let said = String::from_utf8_lossy(&done.stdout);
        let read = |line| serde_json::from_str(line).unwrap_or_else(|_| panic!("it said {said}"));
        let reports: Vec<Value> = said.lines().map(read).collect();
        let each = |field: &'static str| reports.iter().map(move |report| &report[field]);
        let state = json!({
            "engine": self.engine.name(),
            "exit": each("exit").filter_map(Value::as_u64).max(),
            "errors": Vec::from_iter(each("errors").filter_map(Value::as_array).flatten()),
            "boots": Vec::from_iter(each("facts")),
        });
        Snapshot::new(self.engine, state)
    }

    fn settings(&self) -> [(&str, &str); 4] {
        // It outlasts the two minutes after which a wait for the network fails.
        let patience = ("RIG_TIMEOUT", "180");
        [self.manager.setting(), ("RIG_LINKS", self.links), ("RIG_AWAIT", self.awaited), patience]
    }
}
