//! What user-data means, in a form that two spellings share. None of the importers' code is used.

use bootstrap_convert::cloud_init::user_data::UserData;
use bootstrap_convert::cloud_init::{CloudConfig, Command, WriteFile};
use bootstrap_convert::document::yaml::Dialect;
use bootstrap_convert::document::{Document, UnknownKeys};
use bootstrap_convert::ignition::{Config, Resource};
use serde_json::{Value, json};

/// Keys for which `false`, zero or empty text differs from saying nothing.
const SAYS_SOMETHING: [&str; 10] =
    ["enabled", "mask", "shouldExist", "mode", "id", "uid", "gid", "sizeMiB", "startMiB", "bytes"];

/// An Ignition config with its children resolved, its data URLs decoded and its lists sorted.
pub(super) fn of_ignition(json: &str) -> Value {
    let config = Config::parse(json).unwrap().value.resolve_inline().unwrap().value.into_latest();
    let mut value = serde_json::to_value(&config).unwrap();
    for (file, written) in config.storage.files.iter().zip(list(&mut value, "/storage/files")) {
        let pieces =
            [&file.contents].into_iter().chain(&file.append).filter(|it| it.source.is_some());
        let inline: Option<Vec<_>> =
            pieces.map(|it| it.inline_bytes(usize::MAX).unwrap()).collect();
        if let Some(pieces) = inline {
            written["append"] = json!(file.contents.source.is_none());
            written["contents"] = json!({"bytes": pieces.concat().escape_ascii().to_string()});
        }
        // Every system has these, and Ignition would stop at them.
        if ["/etc/hosts", "/etc/issue", "/etc/motd", "/etc/ssh/sshd_config"]
            .contains(&file.path.as_str())
        {
            written["overwrite"] = Value::Null;
        }
    }
    for unit in list(&mut value, "/systemd/units") {
        // Enabling does nothing without this section.
        if unit["enabled"] == true
            && unit["contents"].as_str().is_some_and(|it| !it.contains("[Install]"))
        {
            unit["enabled"] = Value::Null;
        }
    }
    simplest("", value)
}

fn list<'v>(value: &'v mut Value, pointer: &str) -> impl Iterator<Item = &'v mut Value> {
    value.pointer_mut(pointer).and_then(Value::as_array_mut).into_iter().flatten()
}

fn simplest(key: &str, value: Value) -> Value {
    let inline = |value: &Value| {
        serde_json::from_value::<Resource>(value.clone()).ok()?.inline_bytes(usize::MAX).ok()?
    };
    if let Some(bytes) = inline(&value) {
        return json!({"bytes": bytes.escape_ascii().to_string()});
    }
    match value {
        Value::Object(fields) => {
            let fields =
                fields.into_iter().map(|(key, value)| (key.clone(), simplest(&key, value)));
            let fields: serde_json::Map<_, _> =
                fields.filter(|(_, value)| !value.is_null()).collect();
            if fields.is_empty() { Value::Null } else { fields.into() }
        }
        Value::Array(items) => {
            let mut items: Vec<_> = items.into_iter().map(|item| simplest("", item)).collect();
            if [
                "files",
                "links",
                "directories",
                "units",
                "users",
                "filesystems",
                "disks",
                "httpHeaders",
            ]
            .contains(&key)
            {
                items.sort_by_key(Value::to_string);
            }
            items.into()
        }
        _ if SAYS_SOMETHING.contains(&key) => value,
        _ if [json!(false), json!("")].contains(&value) => Value::Null,
        _ => value,
    }
}

/// The config as it was written, whether or not cloud-init would fail on it.
pub(super) fn as_written(text: &str) -> CloudConfig {
    Document::yaml(text, Dialect::CloudInit)
        .unwrap()
        .read(UnknownKeys::Ignore)
        .finish()
        .unwrap()
        .value
}

pub(super) fn cloud_config(user_data: &[u8]) -> CloudConfig {
    UserData::parse(user_data).unwrap().merged_config().unwrap().value.config
}

/// The keys of `before` whose meaning `after` does not have.
pub(super) fn lost_keys(before: &CloudConfig, after: &CloudConfig) -> Vec<String> {
    let [old, new] = [before, after].map(|config| serde_json::to_value(config).unwrap());
    let scripts = scripts(after);
    let is_kept = |key: &str| match key {
        "write_files" => {
            before.write_files.iter().all(|file| has_file(file, before, after, &scripts))
        }
        "bootcmd" => after.bootcmd.windows(before.bootcmd.len()).any(|it| it == before.bootcmd),
        "runcmd" => scripts.contains(&before.runcmd.iter().map(shell).collect::<String>()),
        "groups" => before.groups.iter().all(|it| {
            it.members.is_empty() && scripts.contains(&format!("add_group {}\n", it.name))
        }),
        "fs_setup" => {
            // An entry that could format other data gains a command that checks first.
            let is_guard =
                |it: &Value| it.as_str().is_some_and(|it| it.contains("holds other data"));
            let mut unguarded = new.clone();
            for entry in list(&mut unguarded, "/fs_setup").filter_map(Value::as_object_mut) {
                entry.retain(|key, value| key != "cmd" || !is_guard(value));
            }
            unguarded["fs_setup"] == old["fs_setup"]
        }
        "users" => has_users(&old["users"], &new["users"]),
        "hostname" => {
            before.prefer_fqdn_over_hostname == Some(true) && after.hostname == before.fqdn
        }
        "ntp" => new["ntp"] == json!({"enabled": true, "servers": old["ntp"]["servers"]}),
        _ => false,
    };
    before.keys().filter(|key| old[key] != new[key] && !is_kept(key)).map(String::from).collect()
}

fn shell(command: &Command) -> String {
    let line = match command {
        Command::Args(words) => {
            Vec::from_iter(words.iter().map(|it| format!("'{}'", it.replace('\'', r"'\''"))))
                .join(" ")
        }
        Command::Shell(line) => line.clone(),
    };
    format!("{}\n", line.strip_suffix('\n').unwrap_or(&line))
}

/// All shell text, in `bootcmd`, `runcmd` and our own files.
fn scripts(config: &CloudConfig) -> String {
    let own = config.write_files.iter().filter(|file| file.path.starts_with("/var/lib/firstboot/"));
    let commands = config.bootcmd.iter().chain(&config.runcmd).map(shell);
    commands.chain(own.filter_map(|file| file.content.clone())).collect()
}

fn has_file(file: &WriteFile, before: &CloudConfig, after: &CloudConfig, scripts: &str) -> bool {
    let bytes = file.decoded().unwrap();
    let mode = |file: &WriteFile| file.permissions.map_or(0o644, |mode| mode.bits());
    let owner = |file: &WriteFile| {
        let owner = file.owner.as_deref().unwrap_or("root");
        owner.strip_suffix(":root").unwrap_or(owner).to_owned()
    };
    let is_same = |other: &WriteFile| {
        other.path == file.path
            && other.decoded().unwrap() == bytes
            && (mode(other), other.append == Some(true), &other.source)
                == (mode(file), file.append == Some(true), &file.source)
            && (owner(other) == owner(file)
                || scripts.contains(&format!("chown -h {} {}\n", owner(file), file.path)))
            && (file.defer != Some(true) || other.defer == Some(true) || before.packages.is_empty())
    };
    let appends = |text: &str| {
        scripts.contains(&format!("{}' | append {}\n", text.replace('\'', r"'\''"), file.path))
    };
    let is_replaced = || {
        before
            .write_files
            .iter()
            .rfind(|it| it.path == file.path)
            .is_some_and(|it| it != file && it.append != Some(true))
    };
    after.write_files.iter().any(is_same)
        || file.append == Some(true) && str::from_utf8(&bytes).is_ok_and(appends)
        || is_replaced()
}

fn has_users(before: &Value, after: &Value) -> bool {
    let settled = |user: &Value| {
        let mut user = if user.is_string() { json!({"name": user}) } else { user.clone() };
        if !user["passwd"].is_null() {
            user["hashed_passwd"] = user["passwd"].take();
        }
        // Without a password there is nothing to lock.
        user["lock_passwd"] =
            json!(user["lock_passwd"] != false && !user["hashed_passwd"].is_null());
        user.as_object_mut()
            .unwrap()
            .retain(|_, value| ![Value::Null, json!(false), json!([])].contains(value));
        user.to_string()
    };
    let [before, after] = [before, after].map(|users| match users.as_array() {
        Some(users) => users.iter().map(settled).collect::<std::collections::BTreeSet<_>>(),
        None => [settled(&json!("default"))].into(),
    });
    before == after
}
