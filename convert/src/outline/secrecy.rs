//! Which values may be shown. One that is not named here may not.

use std::collections::HashSet;

use bootstrap_model::{Data, Machine, Mode, Section};

use super::decode::mode;

/// How much of a value is shown, unless secrets are asked for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum View {
    /// All but the credentials and query of an address.
    Plain,
    /// Only if it is an address, and then like [`Self::Plain`].
    Address,
    /// The names in `name=value,name`, and harmless values.
    Options,
    /// The first word.
    Program,
    /// The type, the end of the data, and the comment.
    SshKey,
    /// Its size and, in a diff, the lines that differ: every account on the machine can read it.
    PublicText,
    /// Its size.
    PrivateText,
    /// Nothing.
    Hidden,
}

/// Fields of the model and of either engine that never hold a secret.
#[rustfmt::skip]
const PLAIN: &[&str] = &[
    "after", "compression", "device", "devices", "expiredate", "filename", "filesystem", "format", "fqdn", "gecos",
    "gid", "group", "groups", "guid", "hash", "homeDir", "homedir", "hostname", "id", "ignitionSpec",
    "label", "layout", "level", "locale", "mib", "mode", "name", "ntp_client", "number",
    "onFailure", "owner", "packages", "partition", "path", "percent", "permissions", "pools",
    "primaryGroup", "primary_group", "run", "servers", "shell", "size", "sizeMiB", "ssh_import_id",
    "startMiB", "sudo", "table", "table_type", "target", "timezone", "type", "typeGuid", "uid",
    "spares", "threshold", "unit", "user", "uuid", "version",
];
const OPTIONS: &[&str] = &[
    "absent",
    "mountOptions",
    "mounts",
    "openOptions",
    "options",
    "present",
    "shouldExist",
    "shouldNotExist",
];
const TEXTS: &[&str] = &["append", "bootcmd", "caCertificates", "runcmd", "script"];

/// Where images let no other account in.
const CLOSED: [&str; 6] =
    ["/root", "/home", "/var/home", "/var/roothome", "/etc/ssl/private", "/etc/pki/tls/private"];
const OTHERS_READ: u16 = 0o004;
const OTHERS_ENTER: u16 = 0o001;

impl View {
    /// That of the field `key` of a record under `parent`, whose content has the view `text`.
    pub(super) fn of(parent: &str, key: &str, data: &Data, text: Self) -> Self {
        match (parent, key) {
            // The keys of these are the author's own.
            ("environment" | "headers", _) => Self::Hidden,
            ("metadata", _) if is_fact(data) => Self::Plain,
            _ if matches!(data, Data::Bool(_) | Data::Null) => Self::Plain,
            (_, "content" | "contents") => match data.as_str() {
                Some(content) if content.contains("PRIVATE KEY") => Self::PrivateText,
                _ => text,
            },
            ("source" | "tang", "url")
            | (_, "httpProxy" | "httpsProxy" | "source" | "uri" | "urls") => Self::Address,
            (_, "interpreter") => Self::Program,
            (_, "sshAuthorizedKeys" | "ssh_authorized_keys") => Self::SshKey,
            ("cloudConfig" | "jinjaConfig" | "config", "users")
            | ("device_aliases" | "timeouts", _) => Self::Plain,
            _ if PLAIN.contains(&key) => Self::Plain,
            _ if OPTIONS.contains(&key) => Self::Options,
            _ if TEXTS.contains(&key) => Self::PrivateText,
            _ => Self::Hidden,
        }
    }

    /// That of the entries of a list which follow `item`. A password may go on in the next option.
    pub(super) fn after(self, item: &Data) -> Self {
        let name = item.as_str().and_then(|it| it.split('=').next()).unwrap_or_default();
        let is_secret =
            ["key", "pass", "password", "secret", "token"].iter().any(|it| name.ends_with(it));
        if self == Self::Options && is_secret { Self::Hidden } else { self }
    }
}

fn is_fact(data: &Data) -> bool {
    bootstrap_model::Metadata::ALL.iter().any(|fact| data.as_str() == Some(&fact.to_string()))
}

/// What a machine keeps from its own accounts.
pub(super) struct Secrecy {
    closed: HashSet<String>,
}

impl Secrecy {
    pub(super) fn of(machine: &Machine) -> Self {
        let is_closed = |mode: Option<Mode>| mode.is_some_and(|it| it.bits() & OTHERS_ENTER == 0);
        let directories = machine.directories.iter().filter(|it| is_closed(it.mode));
        let mut closed: HashSet<_> = CLOSED.into_iter().map(String::from).collect();
        closed.extend(directories.map(|it| it.path.to_string()));
        closed.extend(machine.users.iter().map(|user| user.home()));
        if let Some(Data::Map(storage)) = machine.native.ignition.get("storage")
            && let Some(Data::List(directories)) = storage.get("directories")
        {
            closed.extend(directories.iter().filter_map(|directory| match directory {
                Data::Map(it) if is_closed(it.get("mode").and_then(mode)) => {
                    Some(it.get("path")?.as_str()?.into())
                }
                _ => None,
            }));
        }
        Self { closed }
    }

    /// The view of the content of `record`, which is an entry of `list`.
    pub(super) fn of_text(&self, list: &str, record: &Section) -> View {
        let is_public = match list {
            "units" | "dropins" => true,
            "files" | "write_files" => self.is_public(record).unwrap_or(false),
            _ => false,
        };
        if is_public { View::PublicText } else { View::PrivateText }
    }

    fn is_public(&self, file: &Section) -> Option<bool> {
        // Each parent is looked up whole, so their number has to be bounded.
        const DEEPEST: usize = 32;
        let mode = match file.get("mode").or(file.get("permissions")) {
            Some(given) => mode(given)?,
            // The image's file keeps its mode, which may be that of /etc/shadow.
            None if file.get("append").is_some() => return None,
            None => Mode::FILE,
        };
        let path =
            file.get("path")?.as_str().filter(|path| path.matches('/').count() <= DEEPEST)?;
        let mut parents = path.match_indices('/').map(|(end, _)| &path[..end]);
        Some(mode.bits() & OTHERS_READ != 0 && !parents.any(|it| self.closed.contains(it)))
    }
}
