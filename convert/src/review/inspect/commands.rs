//! The section for commands: the model's, between those that cloud-init runs by its own rules.

use std::fmt;

use bootstrap_model::Mode;

use super::report::Printer;
use crate::review::outline::words::entry_name;
use crate::review::outline::{Detail, Node};

/// cloud-init runs the executable files in these directories of `/var/lib/cloud/scripts`.
const SCRIPT_DIRECTORIES: [(&str, &str); 4] = [
    ("vendor/", "once"),
    ("per-once/", "once, even for later instances"),
    ("per-boot/", "at every boot"),
    ("per-instance/", "once"),
];

impl Printer<'_, '_> {
    pub(super) fn commands(&mut self, title: &str, root: &Node) -> fmt::Result {
        const EARLY: &str = "at every boot, as root, before files and users";
        const LATE: &str = "in cloud-init's last stage, as root";
        const SUMMARY: [&str; 4] = ["run", "user", "onFailure", "script"];
        let detail = self.policy.detail;
        let (early, late) = native_commands(root.get("native"), detail);
        let (own, scripts) = (records(root.get("commands")), script_files(root));
        if early.len() + own.len() + scripts.len() + late.len() > 0 {
            self.title(title)?;
        }
        let mut numbers = 1..;
        let mut numbered = |name: &str| format!("{}. {name}", numbers.next().unwrap_or(0));
        early.iter().try_for_each(|name| self.line(1, &numbered(name), EARLY))?;
        for (name, command) in own {
            let [run, user, on_failure, script] =
                SUMMARY.map(|key| command.get(key).map(|it| it.in_words(&self.policy)));
            let when = if run.is_some() { "at every boot" } else { "once" };
            let failure =
                if on_failure.is_some() { "goes on after a failure" } else { "stops at a failure" };
            let (user, script) = (user.as_deref().unwrap_or("root"), script.unwrap_or_default());
            let label = numbered(&entry_name(name.unwrap_or_default(), detail));
            self.line(1, &label, &format!("{when}, as {user}, {failure}, script {script}"))?;
            let mut rest = command.fields().iter().filter(|(key, _)| !SUMMARY.contains(&&**key));
            rest.try_for_each(|(key, node)| self.field(2, key, node))?;
        }
        for (path, when) in scripts {
            let label = format!("Also {}", entry_name(path, detail));
            self.line(1, &label, &format!("{when}, {LATE}"))?;
        }
        late.iter().try_for_each(|name| self.line(1, &format!("Also {name}"), LATE))
    }
}

/// The records of a list, each with its identity if all have one.
fn records(list: Option<&Node>) -> Vec<(Option<&str>, &Node)> {
    match list {
        Some(Node::Entries(entries)) => {
            entries.iter().map(|(key, it)| (Some(&**key), it)).collect()
        }
        Some(Node::List(items)) => items.iter().map(|it| (None, it)).collect(),
        _ => Vec::new(),
    }
}

/// Each native cloud-config: the two sections, and those in parts.
fn configs(native: Option<&Node>) -> Vec<&Node> {
    let section = |key| native.and_then(|native| native.get(key));
    let in_parts = records(section("parts")).into_iter().filter_map(|(_, part)| part.get("config"));
    section("cloudConfig").into_iter().chain(section("jinjaConfig")).chain(in_parts).collect()
}

/// The files that cloud-init runs because of their directory, each with the boots at which it does.
fn script_files(root: &Node) -> Vec<(&str, &'static str)> {
    let native = configs(root.get("native")).into_iter().map(|config| config.get("write_files"));
    let files = [root.get("files")].into_iter().chain(native).flat_map(records);
    let mut scripts: Vec<_> = files
        .filter_map(|(identity, file)| {
            let path = identity.or(file.text_of("path"))?;
            let inner = path.strip_prefix("/var/lib/cloud/scripts/")?;
            let stage = SCRIPT_DIRECTORIES.iter().position(|(directory, _)| {
                inner.strip_prefix(directory).is_some_and(|name| !name.contains('/'))
            })?;
            let mode: Mode = file.text_of("mode").or(file.text_of("permissions"))?.parse().ok()?;
            (mode.bits() & 0o111 != 0).then_some((stage, path))
        })
        .collect();
    scripts.sort_unstable();
    scripts.dedup();
    scripts.into_iter().map(|(stage, path)| (path, SCRIPT_DIRECTORIES[stage].1)).collect()
}

/// The names of the native scripts that run before the machine is made, and of those that run at the end.
fn native_commands(native: Option<&Node>, detail: Detail) -> (Vec<String>, Vec<String>) {
    let parts = (1..).zip(records(native.and_then(|native| native.get("parts"))));
    let parts: Vec<_> = parts
        .map(|(number, (identity, part))| {
            let name = identity.or(part.text_of("name"));
            let name = name.map_or_else(|| format!("#{number}"), |name| entry_name(name, detail));
            (name, part.text_of("type").unwrap_or_default())
        })
        .collect();
    let configs = configs(native);
    let stage = |mime_type: &str, key: &str| {
        let scripts = parts.iter().filter(|(_, kind)| kind.starts_with(mime_type));
        let has_key = configs.iter().any(|config| config.get(key).is_some());
        scripts.map(|(name, _)| format!("part {name}")).chain(has_key.then(|| key.into())).collect()
    };
    let mut late: Vec<_> = stage("text/x-shellscript", "runcmd");
    let templates = parts.iter().filter(|(_, kind)| *kind == "text/jinja2");
    late.extend(templates.map(|(name, _)| format!("part {name}, if it renders as a script")));
    (stage("text/cloud-boothook", "bootcmd"), late)
}
