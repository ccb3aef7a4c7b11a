//! A default target that cloud-init cannot switch to, since its boot has started `multi-user.target`.

use std::collections::{HashMap, HashSet};

use bootstrap_document::path;
use bootstrap_model::Unit;

use super::files;
use crate::render::catch_up::{DEFAULT_TARGET, Role, UnitFile, unit_in};
use crate::render::plan::Plan;

/// systemd's targets that stop short of `multi-user.target`.
#[rustfmt::skip]
const LESSER_TARGETS: [&str; 9] = [
    "basic.target", "emergency.target", "halt.target", "poweroff.target", "reboot.target", "rescue.target",
    "rescue-ssh.target", "runlevel1.target", "sysinit.target",
];

pub(super) fn check(plan: &Plan<'_>) {
    let machine = plan.machine;
    let is_default = |path: &str| {
        UnitFile::at(path).is_some_and(|it| (it.name, it.role) == (DEFAULT_TARGET, Role::Contents))
    };
    let link = machine.links.iter().position(|link| is_default(&link.path));
    let file = machine.files.iter().position(|file| is_default(&file.path));
    let unit = machine.units.iter().position(|it| it.contents.is_some() && is_default(&it.path()));
    let places = [("links", link), ("files", file), ("units", unit)];
    let Some((list, index)) = places.into_iter().find_map(|(list, at)| Some((list, at?))) else {
        return;
    };
    if !may_reach_multi_user(plan) {
        let message = "cloud-init's boot reaches `multi-user.target`, which this default target does not pull in";
        let help = "give the target `Requires=multi-user.target`";
        plan.findings.unsupported(path![list, index], message, help);
    }
}

/// A target of the image is taken to, unless it is one of [`LESSER_TARGETS`].
fn may_reach_multi_user(plan: &Plan<'_>) -> bool {
    let from_files: Vec<_> = files(plan).filter_map(unit_in).collect();
    let mut pulled: HashMap<&str, Vec<&str>> = HashMap::new();
    let mut own = HashSet::new();
    for unit in plan.units.iter().map(|unit| &**unit).chain(&from_files) {
        let settings = ["Requires", "Wants", "BindsTo"].map(|key| Unit::setting(unit, key));
        pulled.entry(&unit.name).or_default().extend(settings.into_iter().flatten());
        // The text of a remote file is empty here.
        own.extend(unit.contents.iter().filter(|it| !it.is_empty()).map(|_| unit.name.as_str()));
    }
    for link in plan.machine.links {
        let Some(UnitFile { name, role }) = UnitFile::at(&link.path) else { continue };
        if role == Role::Contents {
            own.insert(name);
            pulled.entry(name).or_default().extend(link.target.rsplit('/').next());
        } else if let Some((by, _)) =
            link.path.rsplit('/').nth(1).and_then(|it| it.rsplit_once('.'))
        {
            pulled.entry(by).or_default().push(name);
        }
    }
    let mut pending = vec![DEFAULT_TARGET];
    while let Some(name) = pending.pop() {
        let is_of_the_image = name.ends_with(".target") && !own.contains(name);
        if name == "multi-user.target" || (is_of_the_image && !is_lesser(name)) {
            return true;
        }
        pending.extend(pulled.remove(name).unwrap_or_default());
    }
    false
}

fn is_lesser(name: &str) -> bool {
    LESSER_TARGETS.contains(&name) || name.starts_with("network") || name.ends_with("-fs.target")
}
