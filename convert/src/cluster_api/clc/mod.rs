//! Container Linux Config, the language of `additionalConfig`, as a config of Ignition's spec 3.
//!
//! The language was made for spec 2, in which a file replaces what is there and needs no contents.

mod repeats;

use std::collections::HashSet;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use bootstrap_document::yaml::Dialect;
use bootstrap_document::{
    Document, Finding, Findings, Node, Outcome, Path, UnknownKeys, code, path,
};
use bootstrap_model::{Content, Machine};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Value, json};

use crate::import::butane::modes;
use crate::import::ignition;

/// Declares structs that are read with Container Linux's keys and written with Ignition's.
macro_rules! sections {
    ($(struct $name:ident $fields:tt)*) => {$(
        #[derive(Default, Deserialize, Serialize)]
        #[serde(default, rename_all(serialize = "camelCase"))]
        struct $name $fields
    )*};
}

sections! {
    struct Config { storage: Storage, systemd: Systemd, networkd: Networkd, passwd: Passwd }
    struct Storage {
        disks: Vec<Disk>,
        filesystems: Vec<Filesystem>,
        files: Vec<File>,
        directories: Vec<Directory>,
        links: Vec<Link>,
    }
    struct Disk { device: String, wipe_table: Option<bool>, partitions: Vec<Partition> }
    struct Partition {
        label: Option<String>,
        number: Option<u32>,
        #[serde(rename(serialize = "sizeMiB"))]
        size: Option<Mebibytes>,
        #[serde(rename(serialize = "startMiB"))]
        start: Option<Mebibytes>,
        type_guid: Option<String>,
        guid: Option<String>,
    }
    struct Filesystem { name: Option<String>, mount: Format }
    struct Format {
        device: String,
        format: String,
        wipe_filesystem: Option<bool>,
        label: Option<String>,
        uuid: Option<String>,
        options: Vec<String>,
    }
    struct File {
        #[serde(skip_serializing)]
        filesystem: Option<String>,
        path: String,
        overwrite: Option<bool>,
        #[serde(skip_serializing)]
        append: bool,
        #[serde(skip_serializing)]
        contents: Contents,
        mode: Option<u32>,
        user: Option<Account>,
        group: Option<Account>,
    }
    struct Contents { inline: Option<Content>, remote: Option<Remote> }
    struct Remote { url: String, compression: Option<String>, verification: Verification }
    struct Verification { hash: Option<Hash> }
    struct Hash { function: String, sum: String }
    struct Directory {
        #[serde(skip_serializing)]
        filesystem: Option<String>,
        path: String,
        overwrite: Option<bool>,
        mode: Option<u32>,
        user: Option<Account>,
        group: Option<Account>,
    }
    struct Link {
        #[serde(skip_serializing)]
        filesystem: Option<String>,
        path: String,
        overwrite: Option<bool>,
        target: String,
        hard: Option<bool>,
        user: Option<Account>,
        group: Option<Account>,
    }
    struct Account { id: Option<u32>, name: Option<String> }
    struct Systemd { units: Vec<Unit> }
    struct Unit {
        name: String,
        #[serde(alias = "enable")]
        enabled: Option<bool>,
        mask: Option<bool>,
        contents: Option<String>,
        dropins: Vec<Named>,
    }
    struct Named { name: String, contents: Option<String> }
    struct Networkd { units: Vec<NetworkUnit> }
    struct NetworkUnit { name: String, contents: Option<String>, dropins: Vec<Named> }
    struct Passwd { users: Vec<User>, groups: Vec<Group> }
    struct User {
        name: String,
        password_hash: Option<String>,
        ssh_authorized_keys: Vec<String>,
        uid: Option<u32>,
        gecos: Option<String>,
        home_dir: Option<String>,
        no_create_home: Option<bool>,
        primary_group: Option<String>,
        groups: Vec<String>,
        no_user_group: Option<bool>,
        no_log_init: Option<bool>,
        shell: Option<String>,
        system: Option<bool>,
    }
    struct Group { name: String, gid: Option<u32>, password_hash: Option<String>, system: Option<bool> }
}

/// A size such as `10GiB`. Every unit is a power of 1,024, with or without its `i`.
#[derive(Serialize)]
struct Mebibytes(u32);

impl<'de> Deserialize<'de> for Mebibytes {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let text = String::deserialize(from)?.replace("iB", "B");
        let scaled = |(unit, scale): (&str, u32)| {
            text.strip_suffix(unit)?.parse::<u32>().ok()?.checked_mul(scale)
        };
        let size = [("MB", 1), ("GB", 1 << 10), ("TB", 1 << 20)].into_iter().find_map(scaled);
        let size = size.or((text == "0").then_some(0));
        size.map(Self)
            .ok_or_else(|| Error::custom("expected a whole number of `MiB`, `GiB` or `TiB`"))
    }
}

/// The machine of `text`. Findings have paths within it. `formatted` has the devices that the spec formats.
pub(super) fn read(
    text: &str,
    formatted: &HashSet<String>,
    findings: &mut Findings,
) -> Option<Machine> {
    let mut json = findings.absorb(to_ignition(text, formatted))?;
    let origins = repeats::join(&mut json);
    let mut found = Findings::new();
    let config =
        Document::of(&json).map_err(Findings::from).and_then(ignition_types::Config::from_document);
    let machine = found.absorb(config).map(|config| {
        let draft = ignition::to_machine(config, &[]);
        found.extend(draft.findings);
        draft.machine
    });
    findings.absorb(found.map(|it| origins.trace(it).unplaced()).conclude_some(machine))
}

/// The Ignition config as JSON. Its lists match those of `text`, with networkd's files added at the end.
fn to_ignition(text: &str, formatted: &HashSet<String>) -> Outcome<Value> {
    let document = Document::yaml(text, Dialect::Butane)?;
    let mut found = document.locate(misread_modes(document.root()));
    let json = document.read::<Config>(UnknownKeys::Refuse).convert(|config, findings| {
        let Config { mut storage, mut systemd, networkd, passwd } = config;
        check_filesystems(&storage, findings);
        for (index, disk) in storage.disks.iter_mut().enumerate() {
            if formatted.contains(&disk.device) && !std::mem::take(&mut disk.partitions).is_empty()
            {
                findings.push(overwritten(path!["storage", "disks", index]));
            }
        }
        // Spec 2 cannot lift a mask.
        systemd.units.iter_mut().for_each(|unit| unit.mask = unit.mask.filter(|mask| *mask));
        let files = storage.files.iter().enumerate().map(|(index, it)| file(it, index, findings));
        let files: Vec<_> = files.chain(networkd.units.iter().flat_map(network_files)).collect();
        let filesystems: Vec<_> = storage.filesystems.iter().map(|it| &it.mount).collect();
        let mut config = json!({
            "ignition": {"version": "3.0.0"},
            "storage": {
                "disks": storage.disks,
                "filesystems": filesystems,
                "files": files,
                "directories": storage.directories,
                "links": storage.links,
            },
            "systemd": systemd,
            "passwd": passwd,
        });
        drop_nulls(&mut config);
        config
    });
    let json = found.absorb(json);
    found.conclude_some(json)
}

fn misread_modes(root: &Node<'_>) -> Findings {
    let mut findings = Findings::new();
    for list in ["files", "directories"] {
        let entries = root.find(path!["storage", list].segments()).map_or(&[][..], Node::items);
        findings.extend(entries.iter().enumerate().filter_map(|(index, entry)| {
            modes::without_zero(entry.get("mode")?, || path!["storage", list, index, "mode"])
        }));
    }
    findings
}

/// Spec 2 formats a whole disk over the partitions that it has just made, and templates declare
/// some only to make it wait for the disk.
pub(super) fn overwritten(at: Path) -> Finding {
    let message = "no partitions are made, since a filesystem takes the whole disk";
    Finding::warning(code::NO_EFFECT, at, message)
}

fn drop_nulls(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        Value::Object(fields) => {
            fields.retain(|_, value| !value.is_null());
            fields.values_mut().for_each(drop_nulls);
        }
        _ => {}
    }
}

fn check_filesystems(storage: &Storage, findings: &mut Findings) {
    for (list, names) in [
        ("files", Vec::from_iter(storage.files.iter().map(|it| &it.filesystem))),
        ("directories", storage.directories.iter().map(|it| &it.filesystem).collect()),
        ("links", storage.links.iter().map(|it| &it.filesystem).collect()),
    ] {
        let is_other = |name: &Option<String>| name.as_deref().is_some_and(|name| name != "root");
        for (index, _) in names.into_iter().enumerate().filter(|(_, name)| is_other(name)) {
            let at = path!["storage", list, index, "filesystem"];
            let finding = Finding::error(code::UNSUPPORTED, at, "only `root` can be written to");
            findings.push(finding.help("list the filesystem in `mounts`, and give the whole path"));
        }
    }
}

fn inline(bytes: &[u8]) -> Value {
    json!({"source": format!("data:;base64,{}", STANDARD.encode(bytes))})
}

fn file(file: &File, index: usize, findings: &mut Findings) -> Value {
    let contents = match (&file.contents.inline, &file.contents.remote) {
        (None, Some(Remote { url, compression, verification })) => {
            let hash = verification.hash.as_ref().map(|it| format!("{}-{}", it.function, it.sum));
            json!({"source": url, "compression": compression, "verification": {"hash": hash}})
        }
        (text, remote) => {
            let both = || {
                let at = path!["storage", "files", index, "contents"];
                Finding::error(code::CONTRADICTION, at, "give either `inline` or `remote`")
            };
            findings.extend(remote.is_some().then(both));
            inline(&text.as_ref().and_then(|text| text.bytes(0).ok()).unwrap_or_default())
        }
    };
    let mut value = json!(file);
    if file.append {
        value["append"] = json!([contents]);
    } else {
        value["contents"] = contents;
        value["overwrite"] = file.overwrite.unwrap_or(true).into();
    }
    value
}

fn network_files(unit: &NetworkUnit) -> impl Iterator<Item = Value> {
    let dropins =
        unit.dropins.iter().map(|it| (format!("{}.d/{}", unit.name, it.name), &it.contents));
    [(unit.name.clone(), &unit.contents)].into_iter().chain(dropins).filter_map(|(name, text)| {
        let (path, contents) =
            (format!("/etc/systemd/network/{name}"), inline(text.as_ref()?.as_bytes()));
        Some(json!({"path": path, "overwrite": true, "contents": contents}))
    })
}
