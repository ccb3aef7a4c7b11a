//! cloud-init's own disk keys, kept from formatting a device that holds data.
//!
//! `disk_setup` passes over a disk with partitions or a signature. `fs_setup` has no such check for
//! `partition: none` or a number, and its search (`auto`, `any`) takes an array, a logical volume or a
//! partition with a table of its own for empty. So each entry that is no request to destroy data gets
//! a [`guard`].

mod guard;

use std::collections::HashMap;

use bootstrap_document::yaml::Dialect;
use bootstrap_document::{Document, Finding, Findings, Path, code, gzip, limits, path};
use bootstrap_model::{Data, Native, Section};
use cloudinit_types::user_data::{Part, PartKind, UserData};
use cloudinit_types::{Jinja, jinja};

use self::guard::Guard;

/// Adds the guards to the whole cloud-config that is about to be written. [`check`] gives the findings.
pub(super) fn protect(config: &mut Section, jinja: Jinja) {
    let disks = Disks::of([&*config]);
    let apply = |(index, entry, guard): (_, _, Guard)| (index, guard.apply(entry, jinja));
    let changed: Vec<_> = disks.guarded(config).map(apply).collect();
    if let Some(Data::List(list)) = config.get_mut("fs_setup") {
        changed.into_iter().for_each(|(index, entry)| list[index] = Data::Map(entry));
    }
}

/// Tells of each entry that [`protect`] changes, and refuses the parts that would need it too.
pub(crate) fn check(native: &Native, parts: &[Part], findings: &mut Findings) {
    let disks = Disks::of([&native.cloud_config, &native.jinja_config]);
    for (base, section, _) in super::cloud_init::sections(native) {
        let at = base.join("fs_setup");
        if is_decided_by_jinja(section) {
            let message =
                "Jinja decides what this formats, so it cannot be kept from formatting other data";
            let finding = Finding::error(code::UNSUPPORTED, at.clone(), message);
            findings.push(finding.help("write each entry out, with Jinja only inside its values"));
        }
        for (index, ..) in disks.guarded(section) {
            let message = "cloud-init can format a device that holds other data, so this entry gets a `cmd` that checks first";
            let finding =
                Finding::warning(code::DIFFERS_FROM_UPSTREAM, at.clone().join(index), message);
            findings.push(finding.help("give it `overwrite: true` if any data there may go"));
        }
    }
    for (index, part) in parts.iter().enumerate() {
        findings.extend(needs_guard(part).then(|| refusal(path!["native", "parts", index])));
    }
}

fn refusal(at: Path) -> Finding {
    let message = "this part stays as it is written, and its `fs_setup` can format a device that holds other data";
    Finding::error(code::UNSUPPORTED, at, message).help(
        "give `fs_setup` in an input of its own, or give each entry `overwrite: true` if any data there may go",
    )
}

/// Whether the part has an entry that needs a guard, or names `fs_setup` in a way that cannot be read.
fn needs_guard(part: &Part) -> bool {
    let mut part = part.clone();
    if gzip::is_gzip(&part.body) {
        let body = gzip::decompress(&part.body, limits::DECOMPRESSED_BYTES).unwrap_or_default();
        (part.body, part.content_type) = (body, None);
    }
    let needs_guard = |part: &Part| {
        let text = String::from_utf8_lossy(&part.body);
        let is_code = |line: &&str| !line.trim_start().starts_with('#');
        if !text.lines().filter(is_code).any(|line| line.contains("fs_setup")) {
            return false;
        }
        match part.rendered_kind() {
            Some(PartKind::CloudConfig) | None => {
                let Ok(document) = Document::yaml(&text, Dialect::CloudInit) else { return true };
                let config = Section::from(document.root());
                let is_guarded = Disks::of([&config]).guarded(&config).next().is_some();
                is_guarded || is_decided_by_jinja(&config)
            }
            Some(kind) => kind == PartKind::CloudConfigPatch,
        }
    };
    UserData::new([part]).expanded().unwrap_or_default().iter().any(needs_guard)
}

/// Whether Jinja stands in place of `fs_setup`, an entry or what an entry formats. YAML takes a bare
/// `{{ expression }}` for a mapping.
fn is_decided_by_jinja(config: &Section) -> bool {
    let is_tag = |data: &Data| match data {
        Data::Text(text) => jinja::find_tag(text).is_some(),
        Data::Map(section) => section.0.iter().any(|(key, _)| key.key_text() == "?"),
        _ => false,
    };
    let is_open = |entry: &Section| {
        let values = ["device", "filesystem", "cmd"].into_iter().filter_map(|key| entry.get(key));
        !is_true(entry.get("overwrite")) && values.filter_map(Data::as_section).next().is_some()
    };
    match config.get("fs_setup") {
        Some(Data::List(list)) => {
            list.iter().any(|it| is_tag(it) || it.as_section().is_some_and(is_open))
        }
        other => other.is_some_and(is_tag),
    }
}

/// What `device_aliases` and `disk_setup` say.
#[derive(Default)]
struct Disks<'c> {
    aliases: HashMap<&'c str, &'c str>,
    /// The disks that get a partition table, and whether their data may go.
    partitioned: HashMap<&'c str, bool>,
}

impl<'c> Disks<'c> {
    fn of<const N: usize>(configs: [&'c Section; N]) -> Self {
        let under = |key| configs.into_iter().flat_map(move |config| config.section(key).named());
        let aliases = under("device_aliases").filter_map(|(name, it)| Some((name, it.as_str()?)));
        let mut disks = Self { aliases: aliases.collect(), ..Self::default() };
        for (name, setup) in under("disk_setup") {
            let has_layout = match setup.get("layout") {
                Some(Data::List(shares)) => !shares.is_empty(),
                layout => is_true(layout),
            };
            if has_layout {
                disks.partitioned.insert(disks.resolve(name), is_true(setup.get("overwrite")));
            }
        }
        disks
    }

    fn resolve(&self, name: &'c str) -> &'c str {
        self.aliases.get(name).copied().unwrap_or(name)
    }

    /// Each entry of `fs_setup` that needs a guard, with its index and that guard.
    fn guarded(&self, config: &'c Section) -> impl Iterator<Item = (usize, &'c Section, Guard)> {
        config.records("fs_setup").filter_map(|(at, entry)| Some((at, entry, self.guard(entry)?)))
    }

    fn guard(&self, entry: &'c Section) -> Option<Guard> {
        let name = entry.text("device")?;
        let dotted = name.rsplit_once('.').filter(|(_, number)| number.parse::<u32>().is_ok());
        let device = self.resolve(dotted.map_or(name, |(disk, _)| disk));
        let disks = bootstrap_model::Device::disks_of(device);
        let is_disk_overwritten =
            disks.chain([device]).any(|disk| self.partitioned.get(disk) == Some(&true));
        let is_requested = match entry.get("overwrite") {
            None | Some(Data::Null) => is_disk_overwritten,
            overwrite => is_true(overwrite),
        };
        let is_whole = dotted.is_none()
            && entry.get("partition").is_some_and(|place| {
                *place == Data::Null || ["", "none"].contains(&&*place.key_text().to_lowercase())
            });
        (!is_requested && guard::fits(entry)).then(|| Guard {
            is_over_own_table: is_whole && self.partitioned.contains_key(device),
            is_scratch: device.starts_with("ephemeral")
                || ["/azure/resource", "/azure_resource"].iter().any(|it| device.contains(it)),
        })
    }
}

/// Whether the author said yes. Jinja that may yet turn out so does not count.
fn is_true(data: Option<&Data>) -> bool {
    data.is_some_and(|it| ["true", "yes", "on", "1"].contains(&&*it.key_text().to_lowercase()))
}
