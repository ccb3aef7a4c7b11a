//! Where a machine names the partitions of a disk by their numbers.

use std::collections::BTreeSet;

use bootstrap_document::limits;
use bootstrap_document::walk::{Event, walk};
use bootstrap_model::{Content, Machine};
use ignition_types::{Config, Disk};

use crate::target::paths::base_name;

/// What the texts of a machine say of one disk's partitions.
#[derive(Default)]
pub(super) struct References {
    /// The numbers in names such as `/dev/sda2` and `dev-sda2.device`.
    pub(super) numbers: BTreeSet<i64>,
    /// Whether others may be named: as in `growpart /dev/sda 2`, through a link, or by a config that is fetched.
    pub(super) is_unclear: bool,
}

impl References {
    /// Searches `config`, which `machine` renders as. If `disk` is a link, it may lead to any of `kernel_names`.
    pub(super) fn to(
        disk: &Disk,
        kernel_names: &[&str],
        config: &Config,
        machine: &Machine,
    ) -> Self {
        let is_link = disk.device.starts_with("/dev/disk/");
        let is_listed = |device: &str| config.storage.disks.iter().any(|it| *it.device == *device);
        let mut found = Self { is_unclear: !config.ignition.config.is_empty(), ..Self::default() };
        for_each_text(config, machine, &mut |text, is_device| {
            // The names of units have this for a dash.
            let text = text.replace(r"\x2d", "-");
            for rest in after_name(&text, &disk.device) {
                found.numbers.extend(number_at(rest, &disk.device));
                found.is_unclear |= rest.starts_with(['[', '*', '?', '$', '{']);
            }
            let mut ends = text.match_indices(&*disk.device).map(|(at, it)| &text[at + it.len()..]);
            found.is_unclear |= !is_device
                && ends.any(|rest| {
                    let rest = rest.strip_prefix(separator(&disk.device)).unwrap_or(rest);
                    !rest.starts_with(|next: char| next.is_ascii_alphanumeric())
                });
            let mut links = text.match_indices("-part").filter(|(at, _)| {
                let word =
                    text[..*at].rsplit([' ', '\n', '=', '"', '\'']).next().unwrap_or_default();
                let is_of = |disk: &Disk| word.ends_with(base_name(&disk.device));
                word.contains("disk") && !config.storage.disks.iter().any(is_of)
            });
            found.is_unclear |= links.any(|(at, _)| number_at(&text[at..], "/dev/disk/").is_some());
            let mut others = kernel_names.iter().filter(|name| is_link && !is_listed(name));
            found.is_unclear |=
                others.any(|name| after_name(&text, name).any(|it| number_at(it, name).is_some()));
        });
        found
    }
}

/// Hands over each text, and whether it is the value of a `device`. What is downloaded cannot be seen.
fn for_each_text(config: &Config, machine: &Machine, found: &mut dyn FnMut(&str, bool)) {
    let mut is_device = false;
    walk(config, &mut |event| match event {
        Event::Key(key) => is_device = key == "device",
        Event::Text(text) if !text.starts_with("data:") => found(text, is_device),
        _ => {}
    });
    let files = config.storage.files.iter();
    let resources = files.flat_map(|file| file.append.iter().chain([&file.contents]));
    let contents = resources.filter_map(|it| it.inline_bytes(limits::INPUT_BYTES).ok()?);
    // Binary data holds any short name by chance.
    for bytes in contents.filter(|bytes| !bytes.contains(&0)) {
        found(&String::from_utf8_lossy(&bytes), false);
    }
    // A helper that writes a file may hold it in another form.
    for file in &machine.files {
        if let Content::Text(text) = &file.content {
            found(text, false);
        }
    }
}

/// What follows each word of `text` that starts with the device's name, such as `sda`.
fn after_name<'t>(text: &'t str, device: &'t str) -> impl Iterator<Item = &'t str> {
    let starts_word = |at: usize| !text[..at].ends_with(|last: char| last.is_ascii_alphanumeric());
    let words = text.match_indices(base_name(device)).filter(move |(at, _)| starts_word(*at));
    words.map(|(at, name)| &text[at + name.len()..])
}

/// What stands between the device's name and a partition's number.
fn separator(device: &str) -> &'static str {
    match device.starts_with("/dev/disk/") {
        true => "-part",
        false if device.ends_with(|last: char| last.is_ascii_digit()) => "p",
        false => "",
    }
}

/// The partition's number at the start of `rest`, which follows the name of `device`.
fn number_at(rest: &str, device: &str) -> Option<i64> {
    let rest = rest.strip_prefix(separator(device))?;
    rest.split(|next: char| !next.is_ascii_digit()).next()?.parse().ok()
}
