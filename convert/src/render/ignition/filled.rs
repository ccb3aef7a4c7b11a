//! Files with placeholders. Ignition cannot write them, so a service does once the values are known.

use std::collections::{BTreeSet, HashMap, HashSet};

use bootstrap_document::InvalidValue;
use bootstrap_model::{File, Unit, UnitName};

use crate::render::plan::{Plan, commands};
use crate::render::script::{FileWork, Script};
use crate::render::settings::{HOSTNAME, Settings};

pub(super) const UNIT: &str = "firstboot-metadata.service";
const SCRIPT: &str = "/var/lib/firstboot/metadata.sh";
/// What the names of the units that the network waits for start with.
const BEFORE_NETWORK: [&str; 14] = [
    "afterburn",
    "basic.",
    "coreos-metadata",
    "cryptsetup",
    "dbus",
    "local-fs",
    "network",
    "Network",
    "nss-",
    "sockets.",
    "swap.",
    "sysinit.",
    "systemd-",
    "wicked",
];

/// Adds the service, if there is `work` for it.
pub(super) fn add(plan: &mut Plan<'_>, work: FileWork<'_>) -> Result<bool, InvalidValue> {
    let paths: BTreeSet<_> = work.written().collect();
    if paths.is_empty() {
        return Ok(false);
    }
    let mut script = Script::default();
    let needs = work.add_to(&mut script, &plan.values)?;
    // The system has read its settings by now.
    let mut settings = Settings::default();
    let mut changed: Vec<_> =
        paths.iter().filter_map(|path| Some(settings.note(path)?.name)).collect();
    settings.add_to(&mut script);
    if paths.contains(HOSTNAME) {
        script.run("hostname --file", [HOSTNAME]);
    }
    if !changed.is_empty() {
        script.text("systemctl daemon-reload\n");
    }
    changed.retain(|name| UnitName::new(*name).is_ok());
    // Its file was not there when the boot enabled the others.
    for unit in plan
        .machine
        .units
        .iter()
        .filter(|it| it.enabled == Some(true) && paths.contains(it.path().as_str()))
    {
        script.run("systemctl enable --now --no-block --", [unit.name.as_str()]);
    }
    plan.add_private(File::new(SCRIPT, script.finish_as_retried())?.mode(0o400)?);

    let (unit, service) = plan.values.wiring(&needs);
    let before: String =
        readers(plan, &changed).iter().flat_map(|name| ["Before=", name, "\n"]).collect();
    let contents = format!(
        "[Unit]\nDescription=firstboot files with metadata\nConditionPathExists={SCRIPT}\n{unit}{before}\n\
         [Service]\nType=oneshot\nRemainAfterExit=yes\n{service}ExecStart=/bin/sh {SCRIPT}\n\n\
         [Install]\nWantedBy=multi-user.target\n"
    );
    plan.add_enabled(UNIT, contents)?;
    Ok(true)
}

/// The services that may read the files: the machine's own, but for those that the network waits for.
fn readers<'p>(plan: &'p Plan<'_>, changed: &[&'p str]) -> Vec<&'p str> {
    let units = || plan.machine.units.iter();
    let mut earlier: HashMap<&str, Vec<&str>> = HashMap::new();
    for unit in units() {
        earlier.entry(&unit.name).or_default().extend(unit.setting("After"));
        unit.setting("Before").for_each(|later| earlier.entry(later).or_default().push(&unit.name));
    }
    let is_early = |unit: &&Unit| {
        unit.setting("DefaultDependencies").any(|it| matches!(it, "no" | "false" | "0" | "off"))
    };
    let names = earlier.keys().chain(changed).copied();
    let mut pending: Vec<_> =
        names.filter(|name| BEFORE_NETWORK.iter().any(|start| name.starts_with(start))).collect();
    pending.extend(units().filter(is_early).map(|unit| unit.name.as_str()));
    let mut early = HashSet::new();
    while let Some(name) = pending.pop() {
        if early.insert(name) {
            pending.extend(earlier.get(name).into_iter().flatten());
        }
    }
    let is_command = commands::own_names(plan.machine);
    let names = units()
        .filter(|unit| unit.masked != Some(true))
        .map(|unit| unit.name.as_str())
        .chain(changed.iter().copied());
    names
        .filter(|name| {
            name.ends_with(".service")
                && !name.ends_with("@.service")
                && !is_command(name)
                && early.insert(name)
        })
        .collect()
}
