//! Butane's keys, and the Ignition spec whose Butane first had each.

use std::sync::LazyLock;

use bootstrap_document::Form;
use ignition_types::Config;
use ignition_types::Version::{self, V3_0, V3_1, V3_2, V3_3, V3_4, V3_5, V3_6};

pub(super) struct Key {
    pub(super) name: &'static str,
    pub(super) since: Version,
    /// The keys of the mapping that it holds, or of each mapping in its list.
    pub(super) holds: &'static [Key],
}

/// `name`, then `@ SPEC` unless it was always there, then `: KEYS` if it holds mappings.
macro_rules! keys {
    ($($name:ident $(@ $since:ident)? $(: $holds:expr)?),* $(,)?) => {
        &[$(Key {
            name: stringify!($name),
            since: [$($since,)? V3_0][0],
            holds: [$($holds,)? NONE][0],
        }),*]
    };
}

const NONE: &[Key] = &[];

/// What has no counterpart in the Ignition config.
pub(super) const ADDITIONS: [&str; 4] =
    ["boot_device", "grub", "storage.trees", "systemd.quadlets"];

const RESOURCE: &[Key] = keys![
    source, inline, local @ V3_1, compression, verification: keys![hash],
    http_headers @ V3_1: keys![name, value],
];

const OWNER: &[Key] = keys![id, name];

const IGNITION: &[Key] = keys![
    config: keys![merge: RESOURCE, replace: RESOURCE],
    proxy @ V3_1: keys![http_proxy, https_proxy, no_proxy],
    security: keys![tls: keys![certificate_authorities: RESOURCE]],
    timeouts: keys![http_response_headers, http_total],
];

const PASSWD: &[Key] = keys![
    users: keys![
        name, ssh_authorized_keys, ssh_authorized_keys_local @ V3_4, groups, password_hash, uid, gecos,
        home_dir, no_create_home, primary_group, no_user_group, no_log_init, shell, system,
        should_exist @ V3_2,
    ],
    groups: keys![name, gid, password_hash, system, should_exist @ V3_2],
];

const PARTITION: &[Key] = keys![
    number, label, start_mib, size_mib, type_guid, guid, wipe_partition_entry, should_exist, resize @ V3_2,
];

const LUKS: &[Key] = keys![
    name, device, key_file: RESOURCE, label, uuid, options, wipe_volume, discard @ V3_4,
    open_options @ V3_4, cex @ V3_5: keys![enabled],
    clevis: keys![
        tpm2, threshold, tang: keys![url, thumbprint, advertisement @ V3_4],
        custom: keys![pin, config, needs_network],
    ],
];

const STORAGE: &[Key] = keys![
    files: keys![path, mode, contents: RESOURCE, overwrite, user: OWNER, group: OWNER, append: RESOURCE],
    directories: keys![path, mode, overwrite, user: OWNER, group: OWNER],
    links: keys![path, target, hard, overwrite, user: OWNER, group: OWNER],
    trees @ V3_1: keys![local, path, file_mode @ V3_6, dir_mode @ V3_6, user @ V3_6: OWNER, group @ V3_6: OWNER],
    disks: keys![device, wipe_table, partitions: PARTITION],
    raid: keys![name, level, devices, spares, options],
    luks @ V3_2: LUKS,
    filesystems: keys![
        device, format, path, label, uuid, wipe_filesystem, options, mount_options @ V3_1,
        with_mount_unit @ V3_1,
    ],
];

const UNIT: &[Key] = keys![
    name, enabled, contents, mask, contents_local @ V3_4,
    dropins: keys![name, contents, contents_local @ V3_4],
];

pub(super) const CONFIG: &[Key] = keys![
    variant, version, storage: STORAGE, systemd: keys![units: UNIT], passwd: PASSWD, ignition: IGNITION,
    kernel_arguments @ V3_3: keys![should_exist, should_not_exist],
];

/// The whole schema, for findings to explain themselves with.
pub(super) static FORM: LazyLock<Form> =
    LazyLock::new(|| form(Some(&Form::of::<Config>()), CONFIG));

/// Ignition's types tell which values are lists. Of Butane's additions, only the trees hold mappings.
fn form(in_ignition: Option<&Form>, keys: &[Key]) -> Form {
    let record = |fields: &[(&str, Form)]| {
        let field = |key: &Key| {
            let same = fields.iter().find(|(name, _)| snake_case(name) == key.name);
            (key.name, form(same.map(|(_, form)| form), key.holds))
        };
        Form::Record(keys.iter().map(field).collect())
    };
    match in_ignition {
        Some(Form::List(item)) => Form::List(form(Some(item), keys).into()),
        Some(Form::Record(fields)) => record(fields),
        _ if keys.is_empty() => Form::Scalar,
        _ if keys.iter().any(|key| key.name == "local") => Form::List(record(&[]).into()),
        _ => record(&[]),
    }
}

/// A key as Butane spells it.
pub(super) fn snake_case(key: &str) -> String {
    let spell = |letter: char| {
        letter.is_ascii_uppercase().then_some('_').into_iter().chain([letter.to_ascii_lowercase()])
    };
    key.replace("MiB", "Mib").chars().flat_map(spell).collect()
}
