//! Whether a machine can work on a target, as far as that shows without rendering it.

mod accounts;
mod coreos;
mod filesystems;
#[cfg(feature = "checks")]
#[clippy::msrv = "1.94.1"]
mod lint;
mod network_config;
mod places;
mod reserved;

use bootstrap_document::{Finding, Findings, Path, Setting, code, path};

use crate::native::Sections;
use crate::{Engine, Os, Platform, Target};

#[cfg(feature = "checks")]
pub(crate) use self::lint::lint;

/// What is known of where a machine will boot. Unlike a target, it need not name an engine.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "checks"), allow(dead_code))]
pub(crate) struct Scope<'t> {
    pub(crate) engine: Option<Engine>,
    pub(crate) os: Option<&'t Os>,
    /// Whether the target names the system, and not only the input.
    pub(crate) is_os_named: bool,
    pub(crate) platform: Option<&'t Platform>,
}

#[cfg(not(feature = "checks"))]
pub(crate) fn lint(_: &Sections<'_>, _: Scope<'_>) -> Findings {
    Findings::new()
}

/// Adds what stands against the machine of `sections` on `target`. The other engine's native section is not looked at.
pub(crate) fn check(sections: &Sections<'_>, target: &Target, findings: &mut Findings) {
    let machine = sections.machine;
    if target.engine == Engine::CloudInit {
        coreos::refuse_afterburn(machine, findings);
        coreos::refuse_boot_disk(machine, findings);
    }
    if let Some(os) = target.os.as_ref().filter(|os| !os.has_engine(target.engine)) {
        let message = format!("{} has no {}", os.name, target.engine);
        let finding = Finding::error(code::WRONG_ENGINE, Path::root(), message);
        findings.push(
            finding.help("the system decides unless you choose an engine").setting(Setting::Engine),
        );
    }
    if !machine.network.is_empty() && !machine.native.network_config.is_empty() {
        let message = "this network-config has more than the model can say, so it cannot be joined with `network`";
        let finding =
            Finding::error(code::CONTRADICTION, path!["native", "networkConfig"], message);
        findings
            .push(finding.other(path!["network"]).help("describe all the links in one of the two"));
    }
    accounts::check(sections, target, findings);
    reserved::check_paths(machine, findings);
    reserved::check_unit_names(machine, findings);
    if let Some(os) = &target.os {
        if target.engine == Engine::Ignition {
            coreos::refuse_missing_boot_link(sections, os, findings);
        }
        filesystems::check(sections, os, findings);
        network_config::check(sections, os, findings);
        places::check(machine, os, findings);
        if let Some(config) = &sections.ignition {
            places::check_native(config, machine, os, findings);
        }
    }
}
