//! Which spec to write.

use std::borrow::Cow;

use bootstrap_document::{Finding, Path, Setting, code, path};
use bootstrap_model::{Machine, Mode};
use ignition_types::{Config, Version};

use crate::render::plan::Plan;
use crate::{Engine, Target};

/// Gives `config` the spec that was asked for, or else the lowest that suffices, and refuses what
/// the target would not read.
pub(super) fn choose(config: &mut Config, plan: &Plan<'_>) {
    let (target, lowest) = (plan.target, config.lowest_version());
    let newest = target.newest_spec();
    config.ignition.version = target.spec.unwrap_or(lowest).max(lowest);
    let Some(newest) = newest.filter(|&newest| newest < lowest) else { return };
    let refused = config.clone().retarget(newest).err().unwrap_or_default();
    for finding in refused.iter().filter(|finding| finding.severity == crate::Severity::Error) {
        let at = origin(&finding.path.to_string(), config, plan).unwrap_or_else(Path::root);
        let help = format!(
            "the target reads spec {}; if the image reads a newer one, say so",
            newest.as_str()
        );
        let refusal = Finding::error(code::UNSUPPORTED, at, finding.message.clone());
        plan.findings.push(refusal.help(help).setting(Setting::Spec));
    }
}

/// The part of the machine that a path in the config came from.
fn origin(path: &str, config: &Config, plan: &Plan<'_>) -> Option<Path> {
    let machine = plan.machine;
    let steps: Vec<_> = path.split('.').collect();
    let index = steps.get(2).and_then(|step| step.parse::<usize>().ok()).unwrap_or_default();
    Some(match steps[..] {
        ["passwd", "users", ..] => {
            let name = &config.passwd.users.get(index)?.name;
            path!["users", machine.users.iter().position(|it| it.name.as_str() == name)?, "absent"]
        }
        ["storage", "files", ..] => {
            let path = config.storage.files.get(index)?.path.as_str();
            let path = path.strip_prefix(crate::render::script::DOWNLOADS).unwrap_or(path);
            plan.files.iter().find(|it| it.path.as_str() == path)?.origin.path().join("source")
        }
        ["storage", "disks", ..] => {
            let device = config.storage.disks.get(index)?.device.as_str();
            path!["disks", machine.disks.iter().position(|it| it.device.path() == device)?]
        }
        ["storage", "filesystems", ..] => {
            let path = config.storage.filesystems.get(index)?.path.as_deref()?;
            path![
                "mounts",
                machine.mounts.iter().position(|it| it.path.as_str() == path)?,
                "options"
            ]
        }
        _ => plan.ignition_origins.iter().find(|(key, _)| Some(key) == steps.first())?.1.path(),
    })
}

/// The target, with the spec that the machine says its image reads.
pub(crate) fn with_known_spec<'t>(machine: &Machine, target: &'t Target) -> Cow<'t, Target> {
    let known = machine.native.ignition_spec.as_ref().and_then(|spec| spec.parse::<Version>().ok());
    let Some(known) = known.filter(|_| target.engine == Engine::Ignition && target.spec.is_none())
    else {
        return Cow::Borrowed(target);
    };
    let mut target = target.clone();
    if let Some(os) = target.os.as_mut().filter(|os| os.newest_spec().is_some_and(|it| it < known))
    {
        os.ignition = Some(known);
    }
    // This spec sets the special bits itself, which spares the script that older ones need.
    let modes =
        machine.files.iter().map(|it| it.mode).chain(machine.directories.iter().map(|it| it.mode));
    if known >= Version::V3_6 && modes.flatten().map(Mode::bits).any(|bits| bits > 0o777) {
        target.spec = Some(Version::V3_6);
    }
    Cow::Owned(target)
}
