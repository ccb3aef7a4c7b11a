//! `ignition.containerLinuxConfig.additionalConfig`, merged into the machine.

use std::collections::HashSet;

use bootstrap_document::{Finding, Findings, Path, Segment, Severity, path};
use bootstrap_model::{Layer, Machine, Merged};

use super::Converter;
use crate::cluster_api::clc;

fn field() -> Path {
    path!["ignition", "containerLinuxConfig", "additionalConfig"]
}

impl Converter<'_> {
    pub(super) fn additional_config(&mut self) {
        if !self.is_for_ignition() {
            return;
        }
        let formatted: HashSet<_> =
            self.machine.filesystems.iter().map(|it| it.device.to_string()).collect();
        for (index, disk) in self.machine.disks.iter_mut().enumerate() {
            if formatted.contains(&*disk.device) && !std::mem::take(&mut disk.partitions).is_empty()
            {
                self.findings.push(self.origins.trace(clc::overwritten(path!["disks", index])));
            }
        }
        let Some(addition) = self.read_addition(&formatted) else { return };
        // Ignition itself makes the addition's filesystems, and would wait in vain for later partitions.
        if let Some(storage) = addition.native.ignition.get("storage") {
            let is_needed_early = storage.get("filesystems").is_some();
            self.machine.disks.iter_mut().for_each(|disk| disk.early = is_needed_early);
        }

        let own = lengths(&self.machine);
        let layers = [Layer::new(self.machine.clone()), Layer::new(addition)];
        match Merged::new(&layers) {
            Ok(merged) => self.machine = merged.value.machine,
            // The faults of the spec's own part are found again later.
            Err(findings) => {
                let is_added =
                    |it: &Finding| it.path.segments().first() == Some(&Segment::Index(1));
                self.findings.extend(findings.into_iter().filter(is_added).map(|mut it| {
                    (it.path, it.other) = (field().concat(&it.path.segments()[1..]), None);
                    it
                }));
            }
        }
        for ((list, own), (_, all)) in own.into_iter().zip(lengths(&self.machine)) {
            for index in own..all {
                self.origins.add(path![list, index], field().join(list).join(index - own));
            }
        }
        self.origins.add(path!["native", "ignition"], field());
    }

    fn read_addition(&mut self, formatted: &HashSet<String>) -> Option<Machine> {
        let config = &self.spec.ignition.container_linux_config;
        if config.additional_config.trim().is_empty() {
            return None;
        }
        let mut found = Findings::new();
        let machine = clc::read(&config.additional_config, formatted, &mut found);
        self.findings.extend(found.map(|mut finding| {
            if let Some(line) = finding.position.map(|position| position.line) {
                finding.message = format!("{} (line {line} of the text)", finding.message).into();
            }
            if config.strict {
                finding.severity = Severity::Error;
            }
            finding.other = None;
            finding.under(&field()).unplaced()
        }));
        machine
    }
}

fn lengths(machine: &Machine) -> [(&'static str, usize); 6] {
    [
        ("groups", machine.groups.len()),
        ("users", machine.users.len()),
        ("directories", machine.directories.len()),
        ("files", machine.files.len()),
        ("links", machine.links.len()),
        ("units", machine.units.len()),
    ]
}
