//! The `cmd` that looks at a device before it formats it.
//!
//! cloud-init runs `cmd` in place of mkfs, on the device that it has chosen. So the check sees the
//! very device, whatever its alias, and nothing is formatted if the check itself cannot run.

use bootstrap_model::{Data, Section};
use cloudinit_types::Jinja;

use crate::native::cloud_init::quoted;

const START: &str = r#"d='%(device)s'
has() { [ "$(blkid -p -o value -s "$1" "$d")" = "$2" ]; }
"#;
const LIST_SIGNATURES: &str = "marks=$(wipefs -np \"$d\") || exit\n";
const HAS_ONLY_A_TABLE: &str = r#"! echo "$marks" | grep -Evq '^#|,(gpt|PMBR|dos)$'"#;
const LIST_PARTITIONS: &str = r#"partx -g - "$d""#;
const LIST_INNER_SIGNATURES: &str = r#"lsblk -nrpo NAME "$d" | sed 1d | xargs wipefs -np"#;
const STOP: &str = r#"{ echo "$d holds other data, and overwrite is not true" >&2; exit 1; }"#;

pub(super) struct Guard {
    /// Whether the entry formats a whole disk to which `disk_setup` has just given empty partitions.
    pub(super) is_over_own_table: bool,
    /// Whether the device is the platform's scratch disk, which Azure hands over with NTFS on it.
    pub(super) is_scratch: bool,
}

/// Whether the entry can format anything, and has no guard yet. cloud-init fails on a `cmd` that is a list.
pub(super) fn fits(entry: &Section) -> bool {
    match entry.get("cmd") {
        Some(Data::List(words)) if !words.is_empty() => false,
        Some(Data::Text(command)) if !command.is_empty() => !command.starts_with(START),
        _ => given(entry, "filesystem").is_some(),
    }
}

impl Guard {
    /// The entry with this guard. In a template its values are Jinja source, and so is the result.
    pub(super) fn apply(&self, entry: &Section, jinja: Jinja) -> Section {
        let own = given(entry, "cmd");
        let is_moved = |key: &str| key == "cmd" || key == "extra_opts" && own.is_none();
        let mut guarded = entry.clone();
        guarded.0.retain(|(key, _)| !key.as_str().is_some_and(is_moved));
        let command = self.check(entry, jinja) + &own.unwrap_or_else(|| mkfs(entry, jinja));
        guarded.insert("cmd", Data::Text(command));
        guarded
    }

    /// Lines that succeed at the wanted filesystem, fail at other data, and else go on.
    fn check(&self, entry: &Section, jinja: Jinja) -> String {
        let [kind, label, replaced] =
            ["filesystem", "label", "replace_fs"].map(|it| given(entry, it));
        let has = |tag: &str, value: &str| format!("has {tag} {}", word(value, jinja));
        let has_type =
            |kind: &str| has("TYPE", if ["fat", "msdos"].contains(&kind) { "vfat" } else { kind });
        let mut text = START.to_owned();
        let wanted = [kind.as_deref().map(has_type), label.map(|label| has("LABEL", &label))];
        let wanted = Vec::from_iter(wanted.into_iter().flatten());
        if !wanted.is_empty() && (replaced.is_none() || replaced != kind) {
            text += &format!("{} && exit\n", wanted.join(" && "));
        }
        let inner = if self.is_over_own_table { LIST_INNER_SIGNATURES } else { LIST_PARTITIONS };
        let choices = [
            Some(r#"[ -z "$marks" ]"#.to_owned()),
            replaced.as_deref().map(has_type),
            (self.is_scratch && replaced.is_none()).then(|| has("LABEL", "Temporary Storage")),
            Some(format!(r#"{{ {HAS_ONLY_A_TABLE} && marks=$({inner}) && [ -z "$marks" ]; }}"#)),
            Some(STOP.to_owned()),
        ];
        text + LIST_SIGNATURES + &Vec::from_iter(choices.into_iter().flatten()).join(" ||\n") + "\n"
    }
}

/// The command that cloud-init would have run on a whole disk.
fn mkfs(entry: &Section, jinja: Jinja) -> String {
    let kind = given(entry, "filesystem").unwrap_or_default();
    let options = match entry.get("extra_opts") {
        Some(Data::List(options)) => options.iter().map(Data::key_text).collect(),
        _ => Vec::from_iter(given(entry, "extra_opts")),
    };
    let force = match kind.as_str() {
        "ext2" | "ext3" | "ext4" => Some("-F"),
        "btrfs" | "xfs" | "reiserfs" | "swap" => Some("-f"),
        _ => None,
    };
    let name = word(&kind, jinja);
    let mut command = match (kind.as_str(), force) {
        ("swap", _) => "mkswap".to_owned(),
        (_, Some(_)) => format!("mkfs.{name}"),
        (_, None) => format!("\"$(command -v mkfs.{name} || echo mk{name})\""),
    };
    let label = given(entry, "label");
    // A second `-F` would make mke2fs format a device that is in use.
    let force = force.filter(|force| !options.iter().any(|option| option == force));
    let words = label.iter().flat_map(|label| ["-L", label]).chain(force);
    for argument in words.chain(options.iter().map(String::as_str)) {
        command.extend([" ", &word(argument, jinja)]);
    }
    command + " \"$d\"\n"
}

/// `text` as one word that survives Python's `%` and then the shell. Jinja's tags are left whole.
fn word(text: &str, jinja: Jinja) -> String {
    let is_safe = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.,=:/".contains(&byte);
    if !text.is_empty() && text.bytes().all(is_safe) {
        return text.into();
    }
    quoted(text, jinja == Jinja::Live, |text| text.replace('%', "%%").into())
}

/// The value under `key` as text, unless it is empty.
fn given(entry: &Section, key: &str) -> Option<String> {
    let is_given = |value: &&Data| matches!(value, Data::Text(_) | Data::Integer(_));
    entry.get(key).filter(is_given).map(Data::key_text).filter(|text| !text.is_empty())
}
