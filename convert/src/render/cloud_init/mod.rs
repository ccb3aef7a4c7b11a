//! A plan as cloud-config.
//!
//! cloud-init writes files, then creates users, and much later writes deferred files and runs
//! `runcmd`. One script runs before all of that and one after it, to make up the difference. Cluster API's
//! bootstrap data has the first only for what cannot be done later, such as disks.

mod accounts;
mod commands;
mod disks;
mod files;
pub(crate) mod kops;
mod marks;
mod parents;
mod services;
mod stages;
pub(super) mod vendor_data;

use std::mem;

use bootstrap_document::{InvalidValue, Path};
use cloudinit_types::{self as cloud, CloudConfig};

use self::commands::Commands;
pub(crate) use self::commands::uses_runcmd;
use self::services::Services;
use super::plan::Plan;
use super::script::{Helper, SETUP, Script};
use crate::native::parts::Stage;
use crate::native::reserved::EARLY_MARK;
use crate::{Release, native};

/// The oldest cloud-init whose source every key that we write has been checked against.
const OLDEST: Release = Release::new(22, 2);

/// The two scripts.
#[derive(Default)]
struct Scripts {
    /// Runs before files and users, and on most systems before any service.
    early: Script,
    /// Runs after them and after the image's services, but before the commands.
    late: Script,
    /// In bootstrap data, the start of `late`.
    postponed: Option<Script>,
}

impl Scripts {
    /// The script for work that is best done early, but can wait where a `bootcmd` is not wanted.
    fn soon(&mut self) -> &mut Script {
        self.postponed.as_mut().unwrap_or(&mut self.early)
    }

    /// Like [`Self::soon`], for work that has to precede the installing of packages.
    fn before_packages(&mut self, plan: &Plan<'_>) -> &mut Script {
        if changes_packages(plan) { &mut self.early } else { self.soon() }
    }
}

/// Whether cloud-init installs or upgrades packages.
fn changes_packages(plan: &Plan<'_>) -> bool {
    !plan.cloud_config.packages.is_empty() || plan.cloud_config.package_upgrade == Some(true)
}

pub(super) fn emit(plan: &mut Plan<'_>) -> Result<CloudConfig, InvalidValue> {
    let (mut scripts, layout) = (Scripts::default(), &plan.sections.layout);
    let is_bootstrap_data = plan.is_bootstrap_data();
    scripts.postponed = is_bootstrap_data.then(Script::default);
    check_release(plan);
    stages::protect(plan);
    native::disks::check(plan.machine.native, &plan.sections.parts, plan.findings.0.get_mut());
    scripts.before_packages(plan).append(mem::take(&mut plan.before_disks));
    let mounts = disks::add(plan, &mut scripts)?;
    let written = accounts::add(plan, &mut scripts)?;
    scripts.late.append(mem::take(&mut plan.setup));
    plan.sort();
    let mut services = Services::of(plan);
    let commands = Commands::plan(plan, &mut services, mounts)?;
    // This comes before anything creates `/var/lib/firstboot`, by which an earlier instance is recognised.
    commands.hold_earlier_instance(plan, &mut scripts);
    plan.variables.save_instance_data(scripts.soon());
    scripts.before_packages(plan).append(mem::take(&mut plan.before_files));
    let mut config = plan.cloud_config.take();
    plan.depends_on_platform |= files::may_unpack(plan);
    files::add(plan, &written, &mut scripts, &mut config)?;
    scripts.late.append(mem::take(&mut plan.after_files));
    commands.before_services(&mut scripts.late);
    services.add_to(plan, &mut scripts);
    commands.after_services(&mut scripts.late);

    let mut checks = Vec::new();
    if let Some(mut postponed) = scripts.postponed.take() {
        postponed.append(mem::take(&mut scripts.late));
        scripts.late = postponed;
    } else {
        vendor_data::protect_early_files(plan, &config, &mut scripts.late);
        if !scripts.late.is_empty() {
            scripts.early.call(Helper::MAKE_PRIVATE, [SETUP]);
        }
    }
    if !scripts.early.is_empty() {
        let start = format!("[ -e {EARLY_MARK} ] || (\n: >{EARLY_MARK}\n");
        let end = format!("echo ok >{EARLY_MARK}\n)\n");
        config.bootcmd.push(scripts.early.finish(&start, &end).into());
        checks.push(format!("test -s {EARLY_MARK}"));
    }
    let has_setup = !scripts.late.is_empty();
    if is_bootstrap_data {
        let setup = has_setup.then(|| scripts.late.finish_as_setup());
        checks.extend(marks::add(plan, setup, &mut config)?);
        commands.start(&checks, has_setup || layout.has_native_runcmd, &mut config)?;
        return Ok(config);
    }
    if has_setup {
        // The script is written last. If another file fails it stays empty, and no command runs on half a machine.
        let mut setup = cloud::WriteFile::text(SETUP, scripts.late.finish_as_setup());
        setup.permissions = Some(cloud::Permissions::new(0o400)?);
        setup.defer = config.write_files.iter().find_map(|file| file.defer);
        config.write_files.push(setup);
        // The script removes itself. An empty one holds back the scripts of later boots too.
        let is_repeated = layout.scripts.iter().any(|(stage, _)| *stage == Stage::PerBoot);
        let stub = if is_repeated { format!(" || ! : >{SETUP}") } else { String::new() };
        checks.push(format!("[ ! -e {SETUP} ] || {{ [ -s {SETUP} ] && sh {SETUP}{stub}; }}"));
    }
    commands.start(&checks, has_setup, &mut config)?;
    vendor_data::keep(plan, has_setup, &mut config);
    Ok(config)
}

fn check_release(plan: &Plan<'_>) {
    if plan.target.may_have_cloud_init_before(OLDEST) {
        let message = format!(
            "the system's cloud-init is older than {OLDEST}, and may ignore keys that the machine needs"
        );
        plan.findings.unsupported(Path::root(), message, "use an image with a newer one");
    }
}
