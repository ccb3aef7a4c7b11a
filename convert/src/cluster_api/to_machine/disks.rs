//! `diskSetup` and `mounts`, which are cloud-init's keys under other names.

use std::collections::HashSet;

use bootstrap_document::{InvalidValue, Origins, Path, code, path};
use bootstrap_model::{Machine, Section, Table};
use cloudinit_types::{self as cloud, CloudConfig, DiskLayout, FsPartition, PartitionTable};

use super::Converter;
use crate::cluster_api::api::{self, PARTITION_TYPES, Sensitive, TableType};
use crate::import::cloud_init::disks as cloud_disks;

impl Converter<'_> {
    pub(super) fn disks(&mut self) {
        let api::KubeadmConfigSpec { disk_setup, mounts, .. } = self.spec;
        if *disk_setup == Default::default() && mounts.is_empty() {
            return;
        }
        let (mut config, mut written) = (CloudConfig::default(), Origins::default());
        for (index, disk) in disk_setup.partitions.iter().enumerate() {
            let entry = path!["diskSetup", "partitions", index];
            self.is_literal(&disk.device, || entry.clone().join("device"));
            if config.disk_setup.insert(disk.device.clone(), partitions(disk)).is_some() {
                let at = entry.clone().join("device");
                self.error(code::DUPLICATE, at, "an earlier entry has this disk");
            }
            written.add(path!["disk_setup", disk.device.clone()], entry);
        }
        for (index, filesystem) in disk_setup.filesystems.iter().enumerate() {
            let entry = path!["diskSetup", "filesystems", index];
            written.add(path!["fs_setup", config.fs_setup.len()], entry.clone());
            config.fs_setup.extend(self.filesystem(filesystem, &entry));
        }
        let labelled = disk_setup.filesystems.iter().map(|it| it.label.as_str());
        let labels: HashSet<_> = labelled.filter(|_| self.is_for_ignition()).collect();
        for (index, fields) in mounts.iter().enumerate() {
            written.add(path!["mounts", config.mounts.len()], path!["mounts", index]);
            config.mounts.extend(self.mount(fields, &labels, path!["mounts", index]));
        }
        self.add_disks(&config, &written);
    }

    /// `written` maps paths in `config` to paths in the spec.
    fn add_disks(&mut self, config: &CloudConfig, written: &Origins) {
        let mut part = Machine::new();
        let converted = cloud_disks::convert(config, Table::Gpt, &mut part);
        let in_spec = |path| written.of(&path);
        // Without a kind of table, each engine makes its own.
        let has_tables = config.disk_setup.values().all(|disk| disk.table_type.is_some());
        if converted.refusals.is_empty() && has_tables || self.is_for_ignition() {
            self.findings.extend(converted.refusals.into_iter().map(|it| written.trace(it)));
            for (in_machine, in_config) in converted.origins {
                self.origins.add(in_machine, in_spec(in_config));
            }
            let machine = &mut self.machine;
            (machine.disks, machine.filesystems) = (part.disks, part.filesystems);
            (machine.mounts, machine.swap) = (part.mounts, part.swap);
            return;
        }
        // The entries depend on each other, so cloud-init gets them all as they are.
        match Section::of(config) {
            Ok(section) => drop(self.machine.native.cloud_config.merge(section.sorted())),
            Err(finding) => self.findings.push(finding.under(&path!["diskSetup"])),
        }
        let converted_entries = converted.origins.into_iter().map(|(_, in_config)| in_config);
        for entry in converted_entries.chain(converted.refusals.iter().map(|it| it.path.clone())) {
            self.origins
                .add(path!["native", "cloudConfig"].concat(entry.segments()), in_spec(entry));
        }
    }

    fn filesystem(&mut self, from: &api::Filesystem, entry: &Path) -> Option<cloud::FsSetup> {
        let mut given = |text: &String, key: &'static str| {
            let is_literal = self.is_literal(text, || entry.clone().join(key));
            (is_literal && !text.is_empty()).then(|| text.clone())
        };
        let mut setup = cloud::FsSetup::default();
        setup.device = given(&from.device, "device");
        setup.filesystem = given(&from.filesystem, "filesystem");
        setup.label = given(&from.label, "label");
        setup.replace_fs = given(&from.replace_fs, "replaceFS");
        setup.extra_opts = from.extra_opts.iter().filter_map(|it| given(it, "extraOpts")).collect();
        setup.overwrite = from.overwrite;
        setup.partition = match from.partition.to_ascii_lowercase().as_str() {
            // Ignition formats the very device that it is given.
            "" => self.is_for_ignition().then_some(FsPartition::None),
            "auto" => Some(FsPartition::Auto),
            "any" => Some(FsPartition::Any),
            "none" => Some(FsPartition::None),
            number => {
                let expected = |_| InvalidValue::new("expected `auto`, `any`, `none` or a number");
                let at = || entry.clone().join("partition");
                Some(FsPartition::Number(self.checked(number.parse().map_err(expected), at)?))
            }
        };
        Some(setup)
    }

    fn mount(
        &mut self,
        fields: &[Sensitive],
        labels: &HashSet<&str>,
        at: Path,
    ) -> Option<cloud::Mount> {
        for (index, field) in fields.iter().enumerate() {
            self.is_literal(field, || at.clone().join(index));
        }
        let mut line = cloud::Mount::default();
        match fields {
            // Cluster API's Ignition takes a label, a path and options, and boots on if that fails.
            [label, path, options @ ..] if labels.contains(&**label) => {
                line = cloud::Mount::new(format!("LABEL={}", &**label), &**path);
                let options = options.iter().map(|it| &**it).filter(|it| *it != "nofail");
                line.options = Some(options.chain(["nofail"]).collect::<Vec<_>>().join(","));
            }
            [device, rest @ ..] if rest.len() < 6 => {
                let field = |index: usize| rest.get(index).map(|it| it.to_string());
                line.device = device.to_string();
                [line.mount_point, line.filesystem, line.options, line.dump, line.pass] =
                    std::array::from_fn(field);
            }
            _ => return self.checked(Err(InvalidValue::new("expected one to six fields")), || at),
        }
        Some(line)
    }
}

fn partitions(disk: &api::Partition) -> cloud::DiskSetup {
    let partition = |spec: &api::PartitionSpec| {
        let named = PARTITION_TYPES.iter().find(|(name, _)| *name == spec.partition_type);
        let kind = named.map_or(spec.partition_type.as_str(), |(_, code)| code);
        let mut partition = cloud::Partition::new(spec.percentage);
        partition.kind = (!kind.is_empty()).then(|| kind.into());
        partition
    };
    let mut setup = cloud::DiskSetup::default();
    setup.overwrite = disk.overwrite;
    setup.table_type = disk.table_type.map(|table| match table {
        TableType::Mbr => PartitionTable::Mbr,
        TableType::Gpt => PartitionTable::Gpt,
    });
    setup.layout = Some(match &disk.disk_layout[..] {
        [] => DiskLayout::Whole(disk.layout == Some(true)),
        specs => DiskLayout::Partitions(specs.iter().map(partition).collect()),
    });
    setup
}
