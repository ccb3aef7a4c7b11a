//! NTP as the files and units of the system's time daemons.

use std::collections::BTreeSet;

use bootstrap_document::{Finding, Findings, InvalidValue, code, path};
use bootstrap_model::{File, Ntp};

use super::{Plan, distinct};
use crate::render::needs_os;
use crate::{Os, TimeDaemon};

const CHRONY_SETTINGS: &str = "driftfile /var/lib/chrony/drift\nmakestep 1.0 3\nrtcsync\n";
const NTPD_SETTINGS: &str = "restrict default nomodify nopeer noquery notrap limited kod\nrestrict 127.0.0.1\nrestrict ::1\n";

pub(crate) fn add(plan: &mut Plan<'_>, findings: &mut Findings) -> Result<(), InvalidValue> {
    let ntp = &plan.machine.ntp;
    let is_off = ntp.enabled == Some(false);
    if !is_off && ntp.servers.is_empty() {
        return Ok(());
    }
    let Some(os) = &plan.target.os else {
        findings.push(needs_os(path!["ntp"], "the time daemon"));
        return Ok(());
    };
    let servers = servers(ntp);
    for &daemon in os.time_daemons_on(plan.target.platform.as_ref()) {
        if is_off {
            mask(plan, unit_of(daemon), findings)?;
        } else {
            plan.add_for("ntp", configuration(daemon, &servers)?, findings);
        }
    }
    Ok(())
}

/// cloud-init's module replaces the daemon's configuration, so the machine may not write it too.
pub(crate) fn check_free(plan: &Plan<'_>, findings: &mut Findings) {
    let daemons = plan.target.systems().flat_map(|os| os.time_daemons);
    let configs: BTreeSet<_> = daemons
        .filter_map(|daemon| match daemon {
            TimeDaemon::Chrony { config, .. } => Some(config),
            _ => None,
        })
        .collect();
    for config in configs {
        plan.check_free("ntp", config, findings);
    }
}

/// Whether cloud-init's module gets the servers, and may start the unit called `name` for them.
pub(crate) fn is_started_by_module(plan: &Plan<'_>, name: &str) -> bool {
    !plan.machine.ntp.servers.is_empty()
        && plan.target.os.as_ref().is_none_or(|os| os.has_ntp_module)
        && Os::ALL.iter().flat_map(|os| os.time_daemons).any(|&daemon| unit_of(daemon) == name)
}

/// Without repeats, which cloud-init's schema refuses.
pub(crate) fn servers(ntp: &Ntp) -> Vec<String> {
    distinct(ntp.servers.iter().map(ToString::to_string))
}

/// A mask, because some systems start their daemon whether or not it is enabled.
fn mask(plan: &mut Plan<'_>, name: &str, findings: &mut Findings) -> Result<(), InvalidValue> {
    let unit = plan.unit_mut(name)?;
    if unit.contents.is_some() || unit.enabled == Some(true) || unit.masked == Some(false) {
        let message = format!("this masks `{name}`, which `units` sets up");
        findings.push(
            Finding::error(code::CONTRADICTION, path!["ntp", "enabled"], message)
                .help("remove one of the two"),
        );
    }
    unit.masked = Some(true);
    Ok(())
}

pub(crate) fn unit_of(daemon: TimeDaemon) -> &'static str {
    match daemon {
        TimeDaemon::Timesyncd => "systemd-timesyncd.service",
        TimeDaemon::Chrony { unit, .. } => unit,
        TimeDaemon::ChronySources => "chronyd.service",
        TimeDaemon::Ntpd => "ntpd.service",
    }
}

pub(crate) fn configuration(daemon: TimeDaemon, servers: &[String]) -> Result<File, InvalidValue> {
    let lines: String =
        servers.iter().flat_map(|server| ["server ", server, " iburst\n"]).collect();
    match daemon {
        TimeDaemon::Timesyncd => File::new(
            "/etc/systemd/timesyncd.conf.d/firstboot.conf",
            format!("[Time]\nNTP={}\n", servers.join(" ")),
        ),
        TimeDaemon::Chrony { config, .. } => File::new(config, lines + CHRONY_SETTINGS),
        TimeDaemon::ChronySources => File::new("/etc/chrony/sources.d/firstboot.sources", lines),
        TimeDaemon::Ntpd => File::new("/etc/ntp.conf", lines + NTPD_SETTINGS),
    }
}
