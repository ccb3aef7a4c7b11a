//! The network, as the files of the system's own manager.

mod apply;
mod keyfiles;
pub(crate) mod netplan;
pub(crate) mod networkd;
mod own_files;

use std::collections::HashMap;
use std::fmt::{Display, Write};

use bootstrap_document::{InvalidValue, Path, path};
use bootstrap_model::{File, Interface, Network};

use crate::render::plan::Plan;
use crate::{Engine, Os};

const FIELD: &str = "network";
/// The first file to match a link wins. Those of images start at `10-`.
const PREFIX: &str = "05-firstboot-";

/// What configures a system's links.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Manager {
    Netplan,
    Networkd,
    Keyfiles,
}

impl Manager {
    pub(crate) fn of(os: &Os) -> Option<Self> {
        match os.network_manager.as_deref()? {
            "netplan" => Some(Self::Netplan),
            "networkd" => Some(Self::Networkd),
            "NetworkManager" => Some(Self::Keyfiles),
            _ => None,
        }
    }
}

/// The machine's links, and how they are built on each other.
struct Links<'n> {
    all: &'n [Interface],
    /// The bond or bridge of each member.
    controllers: HashMap<&'n str, &'n Interface>,
}

impl<'n> Links<'n> {
    fn of(network: &'n Network) -> Self {
        let all = &network.interfaces;
        let members =
            |link: &'n Interface| link.members().iter().map(move |it| (it.as_str(), link));
        Self { all, controllers: all.iter().flat_map(members).collect() }
    }

    fn controller(&self, link: &Interface) -> Option<&'n Interface> {
        self.controllers.get(link.name.as_str()).copied()
    }
}

/// The text of a file with sections and keys. The model's values need no escapes there.
#[derive(Default)]
struct Ini(String);

impl Ini {
    fn section(&mut self, name: &str) -> &mut Self {
        self.0.extend([if self.0.is_empty() { "[" } else { "\n[" }, name, "]\n"]);
        self
    }

    fn set(&mut self, key: impl Display, value: impl Display) -> &mut Self {
        self.each(key, [value])
    }

    /// Adds a line for each value, and so none for `None`.
    fn each(&mut self, key: impl Display, values: impl IntoIterator<Item: Display>) -> &mut Self {
        for value in values {
            // A `String` takes any text.
            let _ = writeln!(self.0, "{key}={value}");
        }
        self
    }
}

pub(crate) fn at(index: usize) -> Path {
    path![FIELD, "interfaces", index]
}

pub(super) fn lower(network: &Network, plan: &mut Plan<'_>) -> Result<(), InvalidValue> {
    let native = &plan.machine.native.network_config;
    if network.is_empty() && native.is_empty() {
        return Ok(());
    }
    let at = if native.is_empty() { path![FIELD] } else { path!["native", "networkConfig"] };
    let Some(os) = &plan.target.os else {
        plan.findings.needs_os(at, "the form of the network's files");
        return Ok(());
    };
    let Some(manager) = Manager::of(os) else {
        let message = format!("{} has neither netplan, networkd nor NetworkManager", os.name);
        plan.findings.unsupported(at, message, "write the files of its own manager");
        return Ok(());
    };
    let links = Links::of(network);
    let files = match manager {
        Manager::Netplan => netplan::files(network, plan)?,
        _ if !native.is_empty() => {
            // For Ignition each key that the model lacks has been refused.
            if plan.target.engine == Engine::CloudInit {
                let message =
                    format!("on {} only cloud-init itself can apply this network-config", os.name);
                plan.findings.push(netplan::needs_seed(at, message));
            }
            return Ok(());
        }
        Manager::Networkd => [networkd::files(&links)?, networkd::renames(&links)?].concat(),
        Manager::Keyfiles => [keyfiles::files(&links, plan)?, networkd::renames(&links)?].concat(),
    };
    own_files::check(&links, plan);
    match plan.target.engine {
        Engine::Ignition => apply::at_boot(manager, &links, files, plan),
        Engine::CloudInit => apply::now(manager, &links, &files, plan),
    }
}

fn file(path: String, mode: u32, text: String) -> Result<File, InvalidValue> {
    File::new(path, text)?.mode(mode)
}
