//! `ignition.containerLinuxConfig.additionalConfig`, merged into the machine.

use std::collections::HashSet;

use bootstrap_document::{Finding, Findings, Path, Segment, Severity, path};
use bootstrap_model::{Device, Layer, Machine, Merged};

use super::Converter;
use crate::import::kubeadm::clc;

fn field() -> Path {
    path!["ignition", "containerLinuxConfig", "additionalConfig"]
}

impl Converter<'_> {
    pub(super) fn additional_config(&mut self) {
        if !self.is_for_ignition() {
            return;
        }
        let mut addition = self.read_addition();
        let filesystems =
            self.machine.filesystems.iter().chain(addition.iter().flat_map(|it| &it.filesystems));
        let formatted: HashSet<_> = filesystems.map(|it| it.device.clone()).collect();
        let overwritten = drop_partitions(&mut self.machine, &formatted);
        self.findings.extend(overwritten.into_iter().map(|it| self.origins.trace(it)));
        let Some(mut addition) = addition.take() else { return };
        self.findings.extend(drop_partitions(&mut addition, &formatted).into_iter().map(
            |mut it| {
                it.path = field();
                it
            },
        ));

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
        self.origins.add(path!["native"], field());
    }

    fn read_addition(&mut self) -> Option<Machine> {
        let config = &self.spec.ignition.container_linux_config;
        if config.additional_config.trim().is_empty() {
            return None;
        }
        let mut found = Findings::new();
        let machine = clc::read(&config.additional_config, &mut found);
        self.findings.extend(found.into_iter().map(|mut finding| {
            if let Some(position) = finding.position.take() {
                finding.message =
                    format!("{} (line {} of the text)", finding.message, position.line).into();
            }
            (finding.path, finding.span, finding.other) =
                (field().concat(finding.path.segments()), None, None);
            if config.strict {
                finding.severity = Severity::Error;
            }
            finding
        }));
        machine
    }
}

/// Ignition's spec 2 formats a whole disk over the partitions that it has just made, and templates
/// declare some only to make it wait for the disk.
fn drop_partitions(machine: &mut Machine, formatted: &HashSet<Device>) -> Vec<Finding> {
    let disks = machine.disks.iter_mut().enumerate();
    let overwritten =
        disks.filter(|(_, it)| formatted.contains(&it.device) && !it.partitions.is_empty());
    let warn = |(index, disk): (usize, &mut bootstrap_model::Disk)| {
        disk.partitions.clear();
        let message =
            format!("`{}` gets no partitions, since a filesystem takes all of it", disk.device);
        Finding::warning("no-effect", path!["disks", index], message)
    };
    overwritten.map(warn).collect()
}

fn lengths(machine: &Machine) -> [(&'static str, usize); 8] {
    [
        ("disks", machine.disks.len()),
        ("filesystems", machine.filesystems.len()),
        ("groups", machine.groups.len()),
        ("users", machine.users.len()),
        ("directories", machine.directories.len()),
        ("files", machine.files.len()),
        ("links", machine.links.len()),
        ("units", machine.units.len()),
    ]
}
