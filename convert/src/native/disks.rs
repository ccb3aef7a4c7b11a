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

/// `config` is the whole cloud-config that is about to be written. [`check`] gives the findings.
pub(super) fn protect(config: &mut Section, jinja: Jinja) {
    let disks = Disks::of([&*config]);
    let guarded = |(index, entry)| Some((index, disks.guard(entry)?.apply(entry, jinja)));
    let changed: Vec<_> = entries(config).filter_map(guarded).collect();
    let list = config.0.iter_mut().find(|(key, _)| key.as_str() == Some("fs_setup"));
    if let Some((_, Data::List(list))) = list {
        changed.into_iter().for_each(|(index, entry)| list[index] = Data::Map(entry));
    }
}

/// Tells of each entry that [`protect`] changes, and refuses the parts that would need it too.
pub(crate) fn check(native: &Native, findings: &mut Findings) {
    let sections = [("cloudConfig", &native.cloud_config), ("jinjaConfig", &native.jinja_config)];
    let disks = Disks::of(sections.map(|(_, section)| section));
    for (key, section) in sections {
        if is_left_open(section) {
            let message =
                "Jinja decides what this formats, so it cannot be kept from formatting other data";
            let finding =
                Finding::error(code::UNSUPPORTED, path!["native", key, "fs_setup"], message);
            findings.push(finding.help("write each entry out, with Jinja only inside its values"));
        }
        for (index, _) in entries(section).filter(|(_, entry)| disks.guard(entry).is_some()) {
            let at = path!["native", key, "fs_setup", index];
            let message = "cloud-init can format a device that holds other data, so this entry gets a `cmd` that checks first";
            let finding = Finding::warning(code::DIFFERS_FROM_UPSTREAM, at, message);
            findings.push(finding.help("give it `overwrite: true` if any data there may go"));
        }
    }
    // A part that cannot be decoded is reported when the parts are joined.
    for (index, part) in super::cloud_init::parts(native, &mut Findings::new()).iter().enumerate() {
        findings.extend(is_dangerous(part).then(|| refusal(path!["native", "parts", index])));
    }
}

fn refusal(at: Path) -> Finding {
    let message = "this part stays as it is written, and its `fs_setup` can format a device that holds other data";
    Finding::error(code::UNSUPPORTED, at, message).help(
        "give `fs_setup` in an input of its own, or give each entry `overwrite: true` if any data there may go",
    )
}

/// Whether the part has an entry that needs a guard, or names `fs_setup` in a way that cannot be read.
fn is_dangerous(part: &Part) -> bool {
    let mut part = part.clone();
    if gzip::is_gzip(&part.body) {
        let body = gzip::decompress(&part.body, limits::DECOMPRESSED_BYTES).unwrap_or_default();
        (part.body, part.content_type) = (body, None);
    }
    let is_dangerous = |part: &Part| {
        let text = String::from_utf8_lossy(&part.body);
        let kind = match part.kind() {
            Some(PartKind::Jinja) => {
                text.split_once('\n').and_then(|(_, rest)| PartKind::of_body(rest.as_bytes()))
            }
            kind => kind,
        };
        let is_code = |line: &&str| !line.trim_start().starts_with('#');
        if !text.lines().filter(is_code).any(|line| line.contains("fs_setup")) {
            return false;
        }
        match kind {
            Some(PartKind::CloudConfig) | None => {
                let Ok(document) = Document::yaml(&text, Dialect::CloudInit) else { return true };
                let config = Section::from(document.root());
                let disks = Disks::of([&config]);
                is_left_open(&config)
                    || entries(&config).any(|(_, entry)| disks.guard(entry).is_some())
            }
            Some(kind) => kind == PartKind::CloudConfigPatch,
        }
    };
    UserData::new([part]).expanded().unwrap_or_default().iter().any(is_dangerous)
}

/// Whether Jinja stands in place of `fs_setup`, an entry or what an entry formats. YAML takes a bare
/// `{{ expression }}` for a mapping.
fn is_left_open(config: &Section) -> bool {
    let is_tag = |data: &Data| match data {
        Data::Text(text) => jinja::find_tag(text).is_some(),
        Data::Map(section) => section.0.iter().any(|(key, _)| key.key_text() == "?"),
        _ => false,
    };
    let is_open = |entry: &Section| {
        let values = ["device", "filesystem", "cmd"].into_iter().filter_map(|key| entry.get(key));
        !is_true(entry.get("overwrite")) && values.filter_map(mapping).next().is_some()
    };
    match config.get("fs_setup") {
        Some(Data::List(list)) => {
            list.iter().any(|it| is_tag(it) || mapping(it).is_some_and(is_open))
        }
        other => other.is_some_and(is_tag),
    }
}

/// The entries of `fs_setup`, with their places.
fn entries(config: &Section) -> impl Iterator<Item = (usize, &Section)> {
    let list = if let Some(Data::List(list)) = config.get("fs_setup") { &list[..] } else { &[] };
    list.iter().enumerate().filter_map(|(index, entry)| Some((index, mapping(entry)?)))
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
        let under = |key| {
            let sections = configs.into_iter().filter_map(move |config| mapping(config.get(key)?));
            sections.flat_map(|it| &it.0).filter_map(|(name, value)| Some((name.as_str()?, value)))
        };
        let mut disks = Self::default();
        disks
            .aliases
            .extend(under("device_aliases").filter_map(|(name, it)| Some((name, it.as_str()?))));
        for (name, setup) in under("disk_setup").filter_map(|(name, it)| Some((name, mapping(it)?)))
        {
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

    fn resolve<'n>(&self, name: &'n str) -> &'n str
    where
        'c: 'n,
    {
        self.aliases.get(name).copied().unwrap_or(name)
    }

    /// The guard that an entry of `fs_setup` needs, if any.
    fn guard(&self, entry: &Section) -> Option<Guard> {
        let name = entry.get("device")?.as_str()?;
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

fn mapping(data: &Data) -> Option<&Section> {
    if let Data::Map(section) = data { Some(section) } else { None }
}

/// Whether the author said yes. Jinja that may yet turn out so does not count.
fn is_true(data: Option<&Data>) -> bool {
    data.is_some_and(|it| ["true", "yes", "on", "1"].contains(&&*it.key_text().to_lowercase()))
}
