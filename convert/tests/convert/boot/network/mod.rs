//! Networks under the real managers, with a peer at the far end of each link. `tests/rig/README.md` has its addresses.

mod containers;
mod generated;
#[cfg(feature = "seed-image")]
mod virtio;

use bootstrap_convert::model::Machine;
use bootstrap_convert::{Delivery, Engine, Os, Seed, Target, render};
use serde_json::{Value, json};
use testkit::network::{Guest, Manager};
use testkit::rig::{self, Snapshot};

/// A system, and the manager with which the rig stands in for it.
#[derive(Clone, Copy)]
struct System {
    engine: Engine,
    os: &'static str,
    manager: Manager,
}

const FEDORA_COREOS: System =
    System::new(Engine::Ignition, "fedora-coreos", Manager::NetworkManager);
const FLATCAR: System = System::new(Engine::Ignition, "flatcar", Manager::Networkd);
const DEBIAN_WITH_IGNITION: System = System::new(Engine::Ignition, "debian", Manager::Netplan);
const RHEL: System = System::new(Engine::CloudInit, "rhel", Manager::NetworkManager);
const AMAZON_LINUX: System = System::new(Engine::CloudInit, "amazon-linux", Manager::Networkd);
const UBUNTU: System = System::new(Engine::CloudInit, "ubuntu", Manager::Netplan);

impl System {
    const fn new(engine: Engine, os: &'static str, manager: Manager) -> Self {
        Self { engine, os, manager }
    }

    fn target(self) -> Target {
        Target::new(self.engine).os(self.os.parse::<Os>().unwrap())
    }

    fn guest<'a>(self, links: &'a str, awaited: &'a str) -> Guest<'a> {
        let engine = if self.engine == Engine::Ignition {
            rig::Engine::Ignition
        } else {
            rig::Engine::CloudInit
        };
        Guest { engine, manager: self.manager, links, awaited }
    }

    fn user_data(self, machine: &Machine) -> Vec<u8> {
        render(machine, &self.target()).unwrap().value.into_bytes()
    }

    fn seed(self, machine: &Machine) -> Seed {
        Seed::new(render(machine, &self.target().delivery(Delivery::NoCloud)).unwrap().value)
    }
}

/// Declares a test for each call.
macro_rules! boots {
    ($($name:ident: $call:expr;)+) => {$(
        #[test]
        #[ignore = "needs the rig"]
        fn $name() {
            $call;
        }
    )+};
}
use boots;

/// A link that is up and has nothing but these fields.
fn link(fields: Value) -> Value {
    let mut link = json!({
        "up": true, "mtu": 1500, "master": null, "addresses": [], "dns": [], "search": [], "reaches": [],
        "static_routes": [], "gateways": [],
    });
    link.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    link
}

/// Nothing failed or warned, and after each boot each fact has the fields that `facts` gives it.
#[track_caller]
fn expect_network(snapshot: &Snapshot, boots: usize, facts: &Value) {
    let mut wrong = Vec::new();
    for boot in 1..=boots {
        for (name, fields) in facts.as_object().unwrap() {
            for (field, expected) in fields.as_object().unwrap() {
                let found = &snapshot.fact(boot, name)[field];
                if found != expected {
                    wrong.push(format!(
                        "boot {boot}: {name} has the {field} {found}, not {expected}"
                    ));
                }
            }
        }
    }
    wrong.extend(snapshot.healthy().err());
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
