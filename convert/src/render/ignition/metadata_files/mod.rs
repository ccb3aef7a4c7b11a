//! Files with placeholders. Ignition cannot write them, so a service does once the values are known.

mod readers;

use std::collections::BTreeSet;

use bootstrap_document::InvalidValue;
use bootstrap_model::Dropin;

use self::readers::Readers;
use crate::render::catch_up::{self, Arrival, Settings, Starts};
use crate::render::plan::{Origin, Plan, commands};
use crate::render::script::{FileWork, Helper, Script};
use crate::target::paths::HOSTNAME;

pub(super) const UNIT: &str = "firstboot-metadata.service";
const SCRIPT: &str = "/var/lib/firstboot/metadata.sh";
const DROPIN: &str = "firstboot-metadata.conf";

/// Adds the service, if there is `work` for it.
pub(super) fn add(plan: &mut Plan<'_>, work: FileWork<'_>) -> Result<bool, InvalidValue> {
    let paths: BTreeSet<_> = work.written().collect();
    if paths.is_empty() {
        return Ok(false);
    }
    let mut script = Script::default();
    let needs = work.add_to(&mut script, &plan.variables)?;
    let readers = Readers::of(plan.machine, &paths);
    catch_up(plan, &paths, &readers, &mut script);
    plan.add_script(Origin::Setup, SCRIPT, script.finish_as_retried())?;

    for unit in plan.units.iter_mut().filter(|it| readers.templates.contains(it.name.as_str())) {
        unit.to_mut().dropins.push(Dropin::new(DROPIN, format!("[Unit]\nAfter={UNIT}\n"))?);
    }
    let (unit, service) = plan.variables.wiring(&needs);
    let before: String = readers.waiting.iter().flat_map(|name| ["Before=", name, "\n"]).collect();
    let contents = format!(
        "[Unit]\nDescription=firstboot files with metadata\nConditionPathExists={SCRIPT}\n{unit}{before}\n\
         [Service]\nType=oneshot\nRemainAfterExit=yes\n{service}ExecStart=/bin/sh {SCRIPT}\n\n\
         [Install]\nWantedBy=multi-user.target\n"
    );
    plan.add_enabled(Origin::Setup, UNIT, contents)?;
    Ok(true)
}

/// Adds the lines that bring the files to whatever has started without them.
fn catch_up(plan: &Plan<'_>, paths: &BTreeSet<&str>, readers: &Readers, script: &mut Script) {
    let machine = plan.machine;
    let (mut settings, mut starts) = (Settings::default(), Starts::default());
    for path in paths.iter().copied().chain(catch_up::links_to(machine, paths)) {
        settings.note(path, Arrival::Last);
        starts.note(path, Arrival::Last);
    }
    starts.candidates.extend(readers.early.iter().cloned());
    starts.changed.extend(readers.early.iter().cloned());
    starts.changed.retain(|name| !readers.waiting.contains(name));
    let is_command = commands::own_names(machine);
    settings.leave_alone(|name| {
        readers.waiting.contains(name) || starts.changed.contains(name) || is_command(name)
    });

    if paths.contains(HOSTNAME) {
        script.run("hostname --file", [HOSTNAME]);
    }
    settings.add_to(script);
    script.call(Helper::RESTART_USERS, catch_up::lingering(machine.nodes().map(|(.., path)| path)));
    if starts.is_empty() {
        return;
    }
    // Such a unit's file, or its template's, was not there when the boot enabled the others.
    let is_new = |name: &str| starts.candidates.contains(name);
    let enabled = machine.units.iter().filter(|unit| unit.enabled == Some(true));
    let names = enabled.map(|unit| unit.name.as_str());
    script.call(
        Helper::ENABLE_UNITS,
        names.filter(|name| {
            is_new(name) || catch_up::template_of(name).is_some_and(|it| is_new(&it))
        }),
    );
    starts.add_to(script, None);
}
