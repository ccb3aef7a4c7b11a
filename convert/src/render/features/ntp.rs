//! NTP, as cloud-init's module or as the files and units of the system's time daemons.

use std::collections::BTreeSet;

use bootstrap_document::{InvalidValue, path};
use bootstrap_model::{File, Ntp};
use cloudinit_types::Ntp as Module;

use crate::native::cloud_init::has_tags;
use crate::render::catch_up::prepare_restarts;
use crate::render::plan::{Origin, Plan, distinct};
use crate::{Os, TimeDaemon};

const CHRONY_SETTINGS: &str = "driftfile /var/lib/chrony/drift\nmakestep 1.0 3\nrtcsync\n";
const NTPD_SETTINGS: &str = "restrict default nomodify nopeer noquery notrap limited kod\nrestrict 127.0.0.1\nrestrict ::1\n";

pub(super) fn lower(ntp: &Ntp, plan: &mut Plan<'_>) -> Result<(), InvalidValue> {
    let (target, is_off) = (plan.target, ntp.enabled == Some(false));
    let platform = target.platform.as_ref();
    plan.depends_on_platform |= *ntp != Ntp::default()
        && target.systems().any(|os| *os.time_daemons_on(platform) != os.time_daemons);
    // cloud-init's schema refuses a repeat.
    let servers = distinct(ntp.servers.iter().map(ToString::to_string));
    let native = plan.sections.configs.iter().find_map(|(_, config, _)| config.ntp.as_deref());
    let native = native.filter(|module| module.enabled != Some(false));
    let without_daemon = target.os.as_ref().filter(|os| os.time_daemons_on(platform).is_empty());
    if let Some(os) = without_daemon.filter(|_| *ntp != Ntp::default() || native.is_some()) {
        let help = "name one in the system's `timeDaemons`, and in those of its `variants`";
        plan.findings.unsupported(path!["ntp"], format!("{os} has no time daemon here"), help);
        return Ok(());
    }
    // A native module would write its file over ours, so the servers join it.
    if !servers.is_empty() && (native.is_some() || plan.has_module(|os| os.has_ntp_module)) {
        stand_in_for_module(&servers, native, plan);
        use_module(servers, plan);
        return Ok(());
    }
    if !is_off && servers.is_empty() {
        if native.is_some() && target.os.is_some() {
            stand_in_for_module(&servers, native, plan);
        }
        return Ok(());
    }
    let Some(os) = &target.os else {
        plan.findings.needs_os(path!["ntp"], "the time daemon");
        return Ok(());
    };
    for daemon in os.time_daemons_on(platform) {
        if is_off {
            mask(plan, unit_of(daemon))?;
        } else {
            plan.add_file("ntp", configuration(daemon, &servers)?);
        }
    }
    Ok(())
}

fn use_module(servers: Vec<String>, plan: &mut Plan<'_>) {
    // The module replaces chrony's configuration, so the machine may not write it too.
    let daemons = plan.target.systems().flat_map(|os| &os.time_daemons);
    let configs = daemons.filter_map(|daemon| match daemon {
        TimeDaemon::Chrony { config, .. } => Some(config),
        _ => None,
    });
    for config in BTreeSet::from_iter(configs) {
        plan.check_free("ntp", config);
    }
    let mut module = Module::default();
    (module.enabled, module.servers) = (Some(true), servers);
    plan.cloud_config.ntp = Some(Box::new(module));
    let known = Os::USUAL.iter().flat_map(|os| &os.time_daemons);
    plan.started_by_cloud_init.extend(known.map(unit_of));
}

/// Configures the chrony of the systems whose cloud-init would skip the module or fail in it, if the image
/// turns out to have that. Where the module does work, it comes later and says the same.
fn stand_in_for_module(servers: &[String], native: Option<&Module>, plan: &mut Plan<'_>) {
    let target = plan.target;
    let without_module = plan.systems_without(|os| os.has_ntp_module).into_iter();
    let mut daemons: Vec<_> = without_module.flat_map(|os| &os.time_daemons).collect();
    daemons.dedup();
    for daemon in daemons {
        let TimeDaemon::Chrony { unit, config } = daemon else { continue };
        let Some(theirs) = native.map_or(Some(String::new()), chrony_lines) else { return };
        let lines = lines("server", servers, " iburst") + &theirs;
        if lines.is_empty() {
            return;
        }
        let script = plan.before_files.text("if [ -e").word(config).text(" ]; then\nprintf %s");
        script.word(&(lines + CHRONY_SETTINGS)).run(" >", [config]);
        prepare_restarts(target, |name| name == unit, script);
        script.text("systemctl try-restart --no-block").word(unit).text(" || true\nfi\n");
    }
}

/// What a native module asks of chrony, unless its author has chosen the client or its configuration, or
/// a value is known only at boot.
fn chrony_lines(module: &Module) -> Option<String> {
    let is_chrony = matches!(module.ntp_client.as_deref(), None | Some("auto" | "chrony"));
    (is_chrony && module.config.is_none() && !has_tags(module)).then(|| {
        lines("pool", &module.pools, " iburst")
            + &lines("server", &module.servers, " iburst")
            + &lines("peer", &module.peers, "")
            + &lines("allow", &module.allow, "")
    })
}

fn lines(directive: &str, values: &[String], options: &str) -> String {
    values.iter().flat_map(|value| [directive, " ", value, options, "\n"]).collect()
}

/// A mask, because some systems start their daemon whether or not it is enabled.
fn mask(plan: &mut Plan<'_>, name: &str) -> Result<(), InvalidValue> {
    let unit = plan.unit_mut(Origin::Field("ntp"), name)?;
    let was_unmasked = unit.masked.replace(true) == Some(false);
    if was_unmasked || unit.contents.is_some() || unit.enabled == Some(true) {
        let message = format!("this masks `{name}`, which `units` sets up");
        plan.findings.contradiction(path!["ntp", "enabled"], message, "remove one of the two");
    }
    Ok(())
}

pub(crate) fn unit_of(daemon: &TimeDaemon) -> &str {
    match daemon {
        TimeDaemon::Timesyncd => "systemd-timesyncd.service",
        TimeDaemon::Chrony { unit, .. } => unit,
        TimeDaemon::ChronySources => "chronyd.service",
        TimeDaemon::Ntpd => "ntpd.service",
    }
}

fn configuration(daemon: &TimeDaemon, servers: &[String]) -> Result<File, InvalidValue> {
    let lines = lines("server", servers, " iburst");
    match daemon {
        TimeDaemon::Timesyncd => File::new(
            "/etc/systemd/timesyncd.conf.d/firstboot.conf",
            format!("[Time]\nNTP={}\n", servers.join(" ")),
        ),
        TimeDaemon::Chrony { config, .. } => File::new(&**config, lines + CHRONY_SETTINGS),
        TimeDaemon::ChronySources => File::new("/etc/chrony/sources.d/firstboot.sources", lines),
        TimeDaemon::Ntpd => File::new("/etc/ntp.conf", lines + NTPD_SETTINGS),
    }
}
