//! Which values may be shown. A value stays hidden unless this file names its field as harmless.

use bootstrap_model::{Data, Section, SysctlName};
use cloudinit_types::user_data::PartKind;

use super::Context;

/// How much a report was asked to show.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Detail {
    /// No text of a file, unit or script, and no path of an address.
    Facts,
    /// Texts and paths too, except what is [known to be secret](super::KnownSecrets).
    Content,
    /// Everything.
    Secrets,
}

/// How much of a value is shown, unless secrets are asked for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum View {
    /// All but the credentials, path and query of an address. The path counts as content.
    Plain,
    /// Only if it is an address, and then like [`Self::Plain`].
    Address,
    /// The names in `name=value,name`, and harmless values.
    Options,
    /// The first word. The rest counts as content.
    Program,
    /// The type, the end of the data, the comment, and the names of the options.
    SshKey,
    /// Its size. Its lines count as content.
    Text,
    /// Its size.
    SecretText,
    /// Nothing.
    Hidden,
}

/// Top-level fields of the model that never hold a secret. Each is a value, a list of values, or a
/// mapping from the author's own keys to values.
const PLAIN_SETTINGS: &[&str] = &["hostname", "kernelModules", "locale", "sysctl", "timezone"];

/// Harmless keys of `native.networkConfig`, which can have passwords and private keys beside them.
#[rustfmt::skip]
const OF_NETWORK_CONFIG: &[&str] = &[
    "address", "addresses", "bond_interfaces", "bridge_interfaces", "config", "destination", "dhcp-identifier",
    "dns_nameservers", "dns_search", "driver", "from", "gateway", "gateway4", "gateway6", "interfaces", "link",
    "mac_address", "macaddress", "metric", "mtu", "netmask", "network", "renderer", "route-metric", "search", "set-name",
    "to", "via", "vlan_id", "vlan_link",
];

/// Fields that never hold a secret, at any depth of the model or of an engine's own section.
#[rustfmt::skip]
const PLAIN: &[&str] = &[
    "after", "compression", "device", "devices", "expiredate", "filename", "filesystem", "format", "fqdn", "gecos",
    "gid", "group", "groups", "guid", "hash", "homeDir", "homedir", "hostname", "id", "ignitionSpec",
    "label", "layout", "level", "locale", "mib", "mode", "name", "ntp_client", "number",
    "onFailure", "owner", "packages", "partition", "path", "percent", "permissions", "pools",
    "primaryGroup", "primary_group", "servers", "shell", "size", "sizeMiB", "ssh_import_id",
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

impl View {
    /// The view of the field `key` in the record at `parent`. `text` is the view of that record's content.
    pub(super) fn of(parent: Context<'_>, key: &str, data: &Data, text: Self) -> Self {
        match (parent.name, key) {
            ("sysctl", name) if SysctlName::new(name).is_ok_and(|it| it.is_secret()) => {
                Self::Hidden
            }
            ("", setting) if parent.depth == 0 && PLAIN_SETTINGS.contains(&setting) => Self::Plain,
            (setting, _) if parent.depth == 1 && PLAIN_SETTINGS.contains(&setting) => Self::Plain,
            _ if parent.is_in_network => Self::Plain,
            _ if parent.is_in_network_config && OF_NETWORK_CONFIG.contains(&key) => Self::Plain,
            // The author chooses these keys, so a key such as `name` says nothing about its value.
            ("environment" | "headers", _) => Self::Hidden,
            ("metadata", _) if is_metadata_reference(data) => Self::Plain,
            _ if matches!(data, Data::Bool(_) | Data::Null) => Self::Plain,
            (_, "append" | "content" | "contents") => text,
            (_, "bootcmd" | "runcmd")
            | ("commands", "script")
            | ("snap", "commands")
            | ("", "caCertificates") => Self::Text,
            ("source" | "tang", "url")
            | (_, "httpProxy" | "httpsProxy" | "source" | "uri" | "urls") => Self::Address,
            (_, "interpreter") => Self::Program,
            (_, "sshAuthorizedKeys" | "ssh_authorized_keys") => Self::SshKey,
            ("cloudConfig" | "jinjaConfig" | "config", "users")
            | ("commands", "run")
            | ("files" | "links", "method")
            | ("parts", "command")
            | ("device_aliases" | "timeouts", _) => Self::Plain,
            _ if PLAIN.contains(&key) => Self::Plain,
            _ if OPTIONS.contains(&key) => Self::Options,
            _ => Self::Hidden,
        }
    }

    /// The view of the content of `record`, which is an entry of `list`. Content of an unknown kind,
    /// such as a cloud-config that cannot be parsed, may hold passwords and private files.
    pub(super) fn of_text(list: &str, record: &Section) -> Self {
        let is_understood = match list {
            "units" | "dropins" => true,
            // An encoding that is still there could not be undone.
            "files" | "write_files" => {
                record.get("path").is_some() && record.get("encoding").is_none()
            }
            "parts" => is_script(record).unwrap_or(false),
            _ => false,
        };
        if is_understood { Self::Text } else { Self::SecretText }
    }

    pub(crate) fn is_text(self) -> bool {
        matches!(self, Self::Text | Self::SecretText)
    }

    /// The view of the list items after `item`. A password with a comma continues in the next option.
    pub(super) fn after(self, item: &Data) -> Self {
        let name = item.as_str().and_then(|it| it.split('=').next()).unwrap_or_default();
        let is_secret =
            ["key", "pass", "password", "secret", "token"].iter().any(|it| name.ends_with(it));
        if self == Self::Options && is_secret { Self::Hidden } else { self }
    }
}

fn is_metadata_reference(data: &Data) -> bool {
    bootstrap_model::Metadata::ALL.iter().any(|name| data.as_str() == Some(&name.to_string()))
}

fn is_script(part: &Section) -> Option<bool> {
    use PartKind::{
        Boothook, Jinja, PartHandler, Script, ScriptPerBoot, ScriptPerInstance, ScriptPerOnce,
    };
    Some(match PartKind::from_mime_type(part.text("type")?) {
        Script | ScriptPerBoot | ScriptPerInstance | ScriptPerOnce | Boothook | PartHandler => true,
        Jinja => part.text("content")?.split_once('\n')?.1.trim_start().starts_with("#!"),
        _ => false,
    })
}
