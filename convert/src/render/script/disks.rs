//! Partitions and filesystems by script, which overwrites nothing unless it is told to wipe.

use bootstrap_model::{Disk, Filesystem, Format, Size, Table};

use super::{Helper, Script};

pub(crate) fn partition(script: &mut Script, disk: &Disk) {
    let (device, is_gpt) = (disk.device.path(), disk.table == Table::Gpt);
    if disk.wipe {
        script.call(Helper::WIPE, [&device]);
    }
    if !disk.partitions.is_empty() {
        script.call(Helper::MAKE_TABLE, [&*device, if is_gpt { "gpt" } else { "dos" }]);
    }
    let mut share = 0;
    for (number, partition) in disk.numbered() {
        let size = match partition.size {
            Some(Size::Mib(size)) => size.to_string(),
            Some(Size::Percent(percent)) => {
                share += u32::from(percent);
                if share < 100 { format!("{percent}%") } else { String::new() }
            }
            _ => String::new(),
        };
        let [number, start] = [number, partition.start_mib.filter(|&start| start > 0)]
            .map(|it| it.map(|it| it.to_string()).unwrap_or_default());
        let kind =
            partition.kind.as_ref().and_then(|kind| if is_gpt { kind.guid() } else { kind.code() });
        let [label, kind, guid] = [partition.label.as_deref(), kind, partition.guid.as_deref()]
            .map(Option::unwrap_or_default);
        script.call(
            Helper::MAKE_PARTITION,
            [&device, number.as_str(), label, &start, &size, kind, guid],
        );
    }
}

pub(crate) fn format(script: &mut Script, filesystem: &Filesystem) {
    let Filesystem { format, label, uuid, .. } = filesystem;
    let (device, name) = (filesystem.device.path(), format.to_string());
    if filesystem.wipe {
        script.call(Helper::WIPE, [&device]);
    }
    let mut command =
        vec![if *format == Format::Swap { "mkswap".into() } else { format!("mkfs.{name}") }];
    command.extend(filesystem.options.iter().map(ToString::to_string));
    if let Some(label) = label {
        command
            .extend([if *format == Format::Vfat { "-n" } else { "-L" }.into(), label.to_string()]);
    }
    command.extend(uuid.iter().flat_map(|uuid| match format {
        Format::Xfs => ["-m".into(), format!("uuid={uuid}")],
        Format::Vfat => ["-i".into(), uuid.replace('-', "")],
        _ => ["-U".into(), uuid.to_string()],
    }));
    let [label, uuid] = [label, uuid].map(|it| it.as_deref().unwrap_or_default());
    let words =
        [&device, name.as_str(), label, uuid].into_iter().chain(command.iter().map(String::as_str));
    script.call(Helper::MAKE_FILESYSTEM, words);
}
