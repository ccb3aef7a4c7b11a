//! Machines booted under the real engines. Two outputs can be wrong alike, so each test states the
//! machine that it expects, as well as that the two are the same.

mod accounts;
mod administrators;
mod bootstrap_layers;
mod commands;
mod disks;
mod downloads;
mod every_feature;
mod files;
mod first_boot;
mod generated;
mod imitations;
mod import;
mod interference;
mod kernel;
mod kubeadm;
mod layers;
mod metadata;
mod network;
mod ntp;
mod own_engine;
mod own_files;
mod refusals;
mod releases;
mod settings;
mod text;
mod units;
mod vendor_data;
mod vm;

use bootstrap_convert::model::Machine;
use bootstrap_convert::{Os, Platform, Target, render};
use serde_json::{Value, json};
use testkit::rig::{self, Like, Snapshot};

use crate::{ENGINES, for_debian};

/// One machine under both engines.
struct Booted {
    ignition: Snapshot,
    cloud_init: Snapshot,
    boots: usize,
}

impl Booted {
    /// `settings` are the rig's `RIG_*` variables.
    fn new(machine: &Machine, boots: usize, settings: &[(&str, &str)]) -> Self {
        let [ignition, cloud_init] = ENGINES.map(|(engine, on_rig)| {
            rig::boot(on_rig, &for_debian(machine, engine), boots, settings)
        });
        Self { ignition, cloud_init, boots }
    }

    /// Like [`Self::new`], on AWS.
    fn on_aws(machine: &Machine, boots: usize, settings: &[(&str, &str)]) -> Self {
        let [ignition, cloud_init] = ENGINES.map(|(engine, on_rig)| {
            let target = Target::new(engine).os(Os::DEBIAN).platform(Platform::AWS);
            rig::boot(on_rig, render(machine, &target).unwrap().value.as_bytes(), boots, settings)
        });
        Self { ignition, cloud_init, boots }
    }

    /// Boots a model file twice.
    fn twice(model: &str, settings: &[(&str, &str)]) -> Self {
        Self::new(&Machine::from_yaml(model).unwrap().value, 2, settings)
    }

    #[track_caller]
    fn assert_same(&self, ignored: &[&str]) {
        if let Err(differences) = self.ignition.same_machine(&self.cloud_init, ignored) {
            panic!("A is Ignition, B is cloud-init:\n{differences}");
        }
    }

    /// After boot number `boot`, the fact has these fields under both engines. Null expects no fact.
    #[track_caller]
    fn expect_at(&self, boot: usize, name: &str, expected: Value) {
        for snapshot in [&self.ignition, &self.cloud_init] {
            expect(snapshot, boot, name, &expected);
        }
    }

    /// Likewise after every boot.
    #[track_caller]
    fn expect(&self, name: &str, expected: Value) {
        for boot in 1..=self.boots {
            self.expect_at(boot, name, expected.clone());
        }
    }

    /// After each boot in turn, the file holds this text.
    #[track_caller]
    fn expect_texts(&self, path: &str, texts: [&str; 2]) {
        for (boot, text) in (1..).zip(texts) {
            self.expect_at(boot, &format!("file:{path}"), json!({"text": text}));
        }
    }

    /// `attributes` are as in `f 0644 root:root`.
    #[track_caller]
    fn expect_node(&self, path: &str, attributes: &str) {
        self.expect(&format!("file:{path}"), node(attributes));
    }
}

/// The target that the root imitates.
fn target_like(like: Like) -> Target {
    Target::for_os(like.name().parse::<Os>().unwrap())
}

/// Renders the machine for a system, and boots it on the root that imitates that system.
fn boot_like(like: Like, machine: &Machine, boots: usize) -> Snapshot {
    like.boot(render(machine, &target_like(like)).unwrap().value.as_bytes(), boots, &[])
}

#[track_caller]
fn expect(snapshot: &Snapshot, boot: usize, name: &str, expected: &Value) {
    let fact = snapshot.fact(boot, name);
    let found = match expected.as_object() {
        Some(fields) if !fact.is_null() => {
            fields.keys().map(|field| (field.clone(), fact[field].clone())).collect()
        }
        _ => fact.clone(),
    };
    assert_eq!(
        &found,
        expected,
        "{name} after boot {boot} under {:?}, which said {:?}",
        snapshot.engine,
        snapshot.errors()
    );
}

fn node(attributes: &str) -> Value {
    let account = |text: &str| text.parse::<u32>().map_or(json!(text), |id| json!(id));
    let [kind, mode, user, group] = attributes.split([' ', ':']).collect::<Vec<_>>()[..] else {
        panic!("{attributes}")
    };
    json!({"type": kind, "mode": mode, "owner": account(user), "group": account(group)})
}
