//! Each feature of the model, lowered once for both engines.
//!
//! A feature adds files, units, shell or an engine's own keys to the [`Plan`], or refuses the target.

mod account_files;
pub(super) mod certificates;
mod hostname;
mod kernel_arguments;
mod kernel_modules;
mod machine_id;
pub(crate) mod network;
pub(crate) mod ntp;
mod packages;
mod sshd;
mod sysctl;
pub(crate) mod timezone;
mod unit_metadata;
mod unit_order;

use bootstrap_document::InvalidValue;
use bootstrap_model::{Machine, Parts};

use super::plan::Plan;

/// Adds the features of `machine` to the plan that was made for it.
pub(crate) fn lower(machine: &Machine, plan: &mut Plan<'_>) -> Result<(), InvalidValue> {
    // Without `..`, so that a field which nothing lowers does not compile.
    let Parts {
        hostname,
        timezone,
        ca_certificates,
        ssh_password_login,
        kernel_arguments,
        kernel_modules,
        sysctl,
        network,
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
    unit_order::lower(plan)?;
    unit_metadata::lower(plan)?;
    ntp::lower(ntp, plan)?;
    hostname::lower(hostname.as_ref(), plan)?;
    timezone::lower(timezone.as_ref(), plan)?;
    sshd::lower(*ssh_password_login, plan)?;
    account_files::lower(plan);
    machine_id::lower(plan)?;
    certificates::lower(ca_certificates, plan)?;
    kernel_arguments::lower(kernel_arguments, plan);
    packages::lower(packages, plan);
    kernel_modules::lower(kernel_modules, plan)?;
    sysctl::lower(sysctl, plan)?;
    network::lower(network, plan)?;
    Ok(())
}
