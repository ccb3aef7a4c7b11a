//! The model's native sections as each engine's own types, and how they join that engine's output.

pub(crate) mod cloud_init;
pub(crate) mod devices;
pub(crate) mod disks;
pub(crate) mod ignition;
pub(crate) mod locks;
pub(crate) mod modules;
pub(crate) mod network;
pub(crate) mod parts;
pub(crate) mod reserved;

use std::borrow::Cow;

use bootstrap_document::{Finding, Findings, Path, Setting, code, limits};
use bootstrap_model::Machine;
use cloudinit_types::network::NetworkConfig;
use cloudinit_types::user_data::Part;
use cloudinit_types::{CloudConfig, Jinja};
use ignition_types::Config;

use self::parts::Layout;
use crate::Engine;

/// A machine's native sections for one engine, read once for all the steps of a render.
pub(crate) struct Sections<'m> {
    pub(crate) machine: &'m Machine,
    /// `native.ignition`, unless it is empty or not valid.
    pub(crate) ignition: Option<Config>,
    /// `native.cloudConfig` and `native.jinjaConfig`, as far as they are valid, each with its path.
    pub(crate) configs: Vec<(Path, CloudConfig, Jinja)>,
    /// `native.networkConfig`, unless it is empty or not valid.
    pub(crate) network: Option<NetworkConfig>,
    /// `native.parts`, decoded.
    pub(crate) parts: Vec<Part>,
    pub(crate) layout: Layout<'m>,
    /// What is wrong with the sections. Joining them to the output reports it.
    faults: Findings,
}

impl<'m> Sections<'m> {
    /// Reads the sections of `engine`, and leaves those of the other engine empty. Without one, it reads both.
    pub(crate) fn read(machine: &'m Machine, engine: impl Into<Option<Engine>>) -> Self {
        let (ignition, configs, network, parts, layout, faults) = Default::default();
        let mut read = Self { machine, ignition, configs, network, parts, layout, faults };
        let engine = engine.into();
        if engine != Some(Engine::CloudInit) {
            read.ignition = ignition::config(machine, &mut read.faults);
        }
        if engine != Some(Engine::Ignition) {
            read.configs = cloud_init::configs(&machine.native, &mut read.faults);
            read.parts = cloud_init::parts(&machine.native, &mut read.faults);
            read.network = network::config(machine, &mut read.faults);
            read.layout = Layout::of(machine, &read.parts);
        }
        read
    }

    /// The path and text of each wanted file whose content is inline.
    pub(crate) fn texts(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<(&str, String)> {
        let (mut found, mut room) = (Vec::new(), limits::DECOMPRESSED_BYTES);
        for file in
            self.ignition.iter().flat_map(|it| &it.storage.files).filter(|it| is_wanted(&it.path))
        {
            for resource in [&file.contents].into_iter().chain(&file.append) {
                let bytes = resource.inline_bytes(room).ok().flatten().unwrap_or_default();
                room = room.saturating_sub(bytes.len());
                found.push((file.path.as_str(), String::from_utf8_lossy(&bytes).into_owned()));
            }
        }
        let files = self.configs.iter().flat_map(|(_, config, _)| &config.write_files);
        for file in files.filter(|file| is_wanted(&file.path)) {
            let bytes = file.decoded().ok().filter(|bytes| bytes.len() <= room);
            let Some(bytes) = bytes else { continue };
            room -= bytes.len();
            found.push((&file.path, String::from_utf8_lossy(&bytes).into_owned()));
        }
        found
    }
}

/// Findings about a text that no one has at hand, as findings about the value at `base`.
pub(crate) fn under(base: &Path, findings: impl IntoIterator<Item = Finding>) -> Findings {
    findings.into_iter().map(|finding| finding.under(base).unplaced()).collect()
}

/// The refusal of a native setting that the model has too, with another value.
pub(crate) fn contradiction(at: Path) -> Finding {
    Finding::error(code::CONTRADICTION, at, "the rest of the machine sets this differently")
        .help("keep one of the two")
}

/// The refusal of a setting that only the other engine has.
pub(crate) fn unsupported(at: Path, why: impl Into<Cow<'static, str>>, advice: &str) -> Finding {
    let help = match advice {
        "" => "leave it out".into(),
        _ => format!("{advice}, or leave it out"),
    };
    Finding::error(code::UNSUPPORTED, at, why).help(help).setting(Setting::Skip)
}
