//! Each feature of the model, lowered once for both engines.
//!
//! A feature adds files, units, shell or an engine's own keys to the [`Plan`], or refuses the target.

mod account_files;
pub(super) mod certificates;
mod hostname;
mod kernel_arguments;
mod kernel_modules;
mod machine_id;
pub(crate) mod ntp;
mod packages;
mod sshd;
mod sysctl;
pub(crate) mod timezone;
mod unit_metadata;
mod unit_order;

use bootstrap_document::{Findings, InvalidValue};
use bootstrap_model::{Machine, Parts};

use super::plan::Plan;
use crate::Target;

/// The plan for a machine whose files all have their own method.
pub(crate) fn lower<'m>(
    machine: &'m Machine,
    target: &'m Target,
    findings: &mut Findings,
) -> Result<Plan<'m>, InvalidValue> {
    // Without `..`, so that a field which nothing lowers does not compile.
    let Parts {
        hostname,
        timezone,
        ca_certificates,
        ssh_password_login,
        kernel_arguments,
        kernel_modules,
        sysctl,
        packages,
        ntp,
        // The back ends know these, as `Entries`.
        disks: _,
        filesystems: _,
        mounts: _,
        swap: _,
        groups: _,
        users: _,
        default_user: _,
        directories: _,
        files: _,
        links: _,
        units: _,
        commands: _,
        native: _,
    } = machine.parts();
    let mut plan = Plan::new(machine, target, findings);
    unit_order::lower(&mut plan)?;
    unit_metadata::lower(&mut plan, findings)?;
    ntp::lower(ntp, &mut plan, findings)?;
    hostname::lower(hostname.as_ref(), &mut plan, findings)?;
    timezone::lower(timezone.as_ref(), &mut plan, findings)?;
    sshd::lower(*ssh_password_login, &mut plan, findings)?;
    account_files::lower(&mut plan, findings);
    machine_id::lower(&mut plan)?;
    certificates::lower(ca_certificates, &mut plan, findings)?;
    kernel_arguments::lower(kernel_arguments, &mut plan, findings);
    kernel_modules::lower(kernel_modules, &mut plan, findings)?;
    sysctl::lower(sysctl, &mut plan, findings)?;
    packages::lower(packages, &mut plan, findings);
    Ok(plan)
}
