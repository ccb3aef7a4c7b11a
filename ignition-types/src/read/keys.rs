//! The spec's keys, for what must be done before the types are in play.

/// What a key holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Holds {
    Mapping,
    Mappings,
    Texts,
    Scalar,
}

#[rustfmt::skip]
const KEYS: &[(Holds, &[&str])] = &[
    (Holds::Mapping, &[
        "cex", "clevis", "config", "contents", "custom", "group", "ignition", "kernelArguments",
        "keyFile", "passwd", "proxy", "replace", "security", "storage", "systemd", "timeouts", "tls",
        "user", "verification",
    ]),
    (Holds::Mappings, &[
        "append", "certificateAuthorities", "directories", "disks", "dropins", "files",
        "filesystems", "groups", "httpHeaders", "links", "luks", "merge", "partitions", "raid",
        "tang", "units", "users",
    ]),
    (Holds::Texts, &[
        "devices", "mountOptions", "noProxy", "openOptions", "options", "shouldExist",
        "shouldNotExist", "sshAuthorizedKeys",
    ]),
    (Holds::Scalar, &[
        "advertisement", "compression", "device", "discard", "enabled", "format", "gecos", "gid",
        "guid", "hard", "hash", "homeDir", "httpProxy", "httpResponseHeaders", "httpTotal",
        "httpsProxy", "id", "label", "level", "mask", "mode", "name", "needsNetwork",
        "noCreateHome", "noLogInit", "noUserGroup", "number", "overwrite", "passwordHash", "path",
        "pin", "primaryGroup", "resize", "shell", "sizeMiB", "source", "spares", "startMiB",
        "system", "target", "threshold", "thumbprint", "tpm2", "typeGuid", "uid", "url", "uuid",
        "value", "version", "wipeFilesystem", "wipePartitionEntry", "wipeTable", "wipeVolume",
    ]),
];

pub(super) fn all() -> Vec<&'static str> {
    KEYS.iter().flat_map(|(_, keys)| *keys).copied().collect()
}

/// The key and what it holds in a mapping named `within`, if the spec has it anywhere.
pub(super) fn find(within: &str, written: &str) -> Option<(&'static str, Holds)> {
    let (key, holds) = KEYS.iter().find_map(|(holds, keys)| {
        keys.iter().find(|key| **key == written).map(|key| (*key, *holds))
    })?;
    Some(match (within, key) {
        ("units" | "dropins", "contents") | ("custom", "config") => (key, Holds::Scalar),
        ("users", "groups") => (key, Holds::Texts),
        _ => (key, holds),
    })
}
