//! Units that systemd refuses as a whole, as `service_verify` and its like in src/core do.

use bootstrap_document::{Finding, Findings, Severity, code};

use super::context::Context;
use super::fragment::{Line, Setting, warning};
use super::known_units;
use super::unit::{Manager, Unit, suffix, template_of};
use crate::target::paths::real_path;
use crate::target::systemd::escape_path;

/// Unless the unit `is_complete`, a line that was lost may have been meant to give what it lacks.
pub(super) fn check<'v>(
    unit: &Unit<'v>,
    is_complete: bool,
    context: &Context<'_, 'v>,
    found: &mut Findings,
) {
    if unit.is_quadlet || !unit.is_readable() {
        return;
    }
    // Further drop-ins may give what is missing.
    let is_all = is_complete
        && unit.is_whole()
        && !(unit.name.contains('@') && context.has_instance_files)
        && !context.has_shared_dropins;
    let lack = || lack(unit).filter(|_| is_all && !context.view.is_partial());
    found.extend(match suffix(unit.name) {
        "service" => service(unit, is_complete, context).or_else(lack),
        "mount" | "automount" => place(unit, "Where", context).or_else(lack),
        "swap" => place(unit, "What", context),
        _ => lack(),
    });
}

fn service<'v>(unit: &Unit<'v>, is_complete: bool, context: &Context<'_, 'v>) -> Option<Finding> {
    let mut starts = unit.starts();
    let (first, second) = (starts.next(), starts.next());
    let template =
        || Some(&context.units[context.written(unit.manager, &template_of(unit.name)?)?]);
    let is_daemon = || match template() {
        _ if unit.is_written => false,
        Some(template) => template.is_daemon,
        None => unit.manager == Manager::System && known_units::is_daemon(unit.name),
    };
    let is_cleared = || unit.all("Service", "ExecStart").any(|it| it.value.is_empty());
    let extra = match unit.is_oneshot {
        Some(true) => {
            let restart = unit.last("Service", "Restart");
            let restart = restart.filter(|it| matches!(it.value, "always" | "on-success"))?;
            let message =
                format!("systemd refuses `Restart={}` with `Type=oneshot`", restart.value);
            let help = "write `Restart=on-failure`, or have a timer start the service again";
            return Some(restart.warning(code::UNIT_REFUSED, message).help(help));
        }
        _ if !is_complete => return None,
        _ if first.is_some() && !is_cleared() && is_daemon() => first?,
        Some(false) => second?,
        None => second.filter(|_| unit.last("Service", "Type").is_none() && is_daemon())?,
    };
    let is_own = unit.contents.as_ref().is_some_and(|it| std::ptr::eq(it.text, extra.setting.text));
    let help = match is_own || is_cleared() {
        true => "set `Type=oneshot`, or make all but one `ExecStartPre=` or `ExecStartPost=`",
        false => "put an empty `ExecStart=` above it, which clears the unit's own",
    };
    let message = "systemd refuses a second `ExecStart=`, unless the service has `Type=oneshot`";
    Some(warning(extra.setting.text, code::UNIT_REFUSED, extra.words[0].raw, message).help(help))
}

/// What a unit of this type cannot be without.
fn lack(unit: &Unit<'_>) -> Option<Finding> {
    let section = unit.section();
    let has = |is_key: &dyn Fn(&str) -> bool| {
        let last = unit.settings().rfind(|it| it.section == section && is_key(it.key));
        last.is_some_and(|it| !it.value.is_empty())
    };
    let (wanted, help) = match section {
        "Service" if !has(&|key| key == "ExecStart") && !may_lack_start(unit) => {
            ("`ExecStart=`", "add one; to change a unit of the image, write a drop-in instead")
        }
        "Service"
            if unit.last(section, "Type").is_some_and(|it| it.value == "dbus")
                && !has(&|key| key == "BusName") =>
        {
            ("`BusName=`, if it has `Type=dbus`", "add the name, or choose another type")
        }
        "Timer" if !has(&|key| key.starts_with("On")) => {
            ("a time", "add `OnCalendar=` or `OnBootSec=`")
        }
        "Socket" if !has(&|key| key.starts_with("Listen")) => ("an address", "add `ListenStream=`"),
        "Path" if !has(&|key| key.starts_with("Path") || key == "DirectoryNotEmpty") => {
            ("a path to watch", "add `PathExists=` or `PathChanged=`")
        }
        "Mount" if !has(&|key| key == "What") && unit.name != "-.mount" => {
            ("`What=`", "name the device")
        }
        _ => return None,
    };
    let contents = unit.contents.as_ref()?;
    let header = contents.lines.iter().find_map(|line| match line {
        Line::Header(name) if *name == section => Some(*name),
        _ => None,
    });
    let message = format!("systemd refuses a {} without {wanted}", suffix(unit.name));
    let part = header.unwrap_or(contents.body.trim_start());
    Some(warning(contents.text, code::UNIT_REFUSED, part, message).help(help))
}

/// A oneshot may do its work as it stops, or by an action of systemd's own.
fn may_lack_start(unit: &Unit<'_>) -> bool {
    let is_set = |it: Setting<'_>| it.boolean() != Some(false);
    let stops = unit.commands.iter().any(|it| it.setting.key == "ExecStop");
    unit.last("Service", "Type").is_none_or(|it| it.value == "oneshot" || it.has_hole())
        && (unit.last("Unit", "SuccessAction").is_some()
            || (stops && unit.last("Service", "RemainAfterExit").is_some_and(is_set)))
}

/// The path that the unit has to be named for.
fn place(unit: &Unit<'_>, key: &str, context: &Context<'_, '_>) -> Option<Finding> {
    let setting = unit.last(unit.section(), key).filter(|_| unit.name.contains('.'))?;
    let value =
        Some(setting.value).filter(|it| it.starts_with('/') && !it.contains(['%', '\\', '#']))?;
    let names = value.split('/').filter(|name| !matches!(*name, "" | "."));
    let path = String::from_iter(names.flat_map(|name| ["/", name]));
    let name_for = |path: &str| format!("{}.{}", escape_path(path), suffix(unit.name));
    let name = Some(name_for(&path)).filter(|it| it.len() < 256 && !setting.has_hole())?;
    let real = context.view.scope.os.and_then(|os| real_path(&path, os)).filter(|_| key == "Where");
    // The path of the filesystem that such a unit is made for has been refused.
    if real.is_some() && setting.text.body.starts_with("# Generated by Butane") {
        return None;
    }
    let severity = if real.is_some() { Severity::Error } else { Severity::Warning };
    let (message, help) = match real {
        Some(real) => (
            "this path goes through a link of the system, and systemd mounts on no such path"
                .into(),
            format!("write `Where={real}`, and name the unit `{}`", name_for(&real)),
        ),
        None if name == unit.name => return None,
        None => (
            format!("systemd refuses a unit whose name is not its `{key}=`"),
            format!("name the unit `{name}`"),
        ),
    };
    Some(setting.warning(code::UNIT_REFUSED, message).help(help).with_severity(severity))
}
