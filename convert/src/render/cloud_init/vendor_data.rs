//! The commands and files of a platform's vendor-data that the machine's would hide.
//!
//! cloud-init takes each list from user-data alone if that has it, and no user-data can ask for a merge
//! with vendor-data. So a script has cloud-init run each module once more, for the vendor's list. A list
//! that the author wrote as cloud-config hides the vendor's, as it did in the original.
//!
//! The vendor's accounts, packages and deferred files stay hidden. They could only be applied after the
//! machine's, which they would then override.

use cloudinit_types::CloudConfig;

use crate::native::parts::{RUNCMD, may_be_config};
use crate::render::plan::Plan;
use crate::render::script::{Helper, Script};

/// Without a `write_files` in `config`, the vendor's would replace what the early script has written. A
/// setup script, even one that does nothing, is such an entry.
pub(super) fn protect_early_files(plan: &mut Plan<'_>, config: &CloudConfig, late: &mut Script) {
    let has_files = !(plan.machine.files.is_empty() && plan.machine.links.is_empty());
    if has_vendor_data(plan) && has_files && config.write_files.is_empty() && late.is_empty() {
        plan.depends_on_platform = true;
        late.text(":\n");
    }
}

fn has_vendor_data(plan: &Plan<'_>) -> bool {
    plan.target.platform.as_ref().is_some_and(|it| it.has_vendor_data)
}

/// Puts the script before the early one, if `config` hides a list. Without a platform, a config that
/// has no setup script stays as short as it is.
pub(super) fn keep(plan: &mut Plan<'_>, has_setup: bool, config: &mut CloudConfig) {
    let is_needed = plan.target.platform.as_ref().map_or(has_setup, |it| it.has_vendor_data);
    plan.depends_on_platform |= is_needed != has_setup;
    // What another part adds to the config is not known.
    if !is_needed || plan.sections.parts.iter().any(may_be_config) {
        return;
    }
    let keys = hidden_keys(plan, config);
    if keys.is_empty() {
        return;
    }
    // A failure of the vendor's is in cloud-init's log, and stops nothing of the machine's.
    let mut script = Script::default();
    script.text("cd /var/lib/cloud/instance && ").helper(Helper::VENDOR_LISTS);
    for key in keys {
        script.word(key);
    }
    script.text(" || :\n");
    let mut text = script.finish("(\n", ")\n");
    if let Some(cloudinit_types::Command::Shell(early)) = config.bootcmd.pop() {
        text += &early;
    }
    config.bootcmd.push(text.into());
}

/// Whether the certificates have to be files, since the module would write the vendor's under the same names.
pub(crate) fn needs_certificate_files(plan: &Plan<'_>) -> bool {
    has_vendor_data(plan) && plan.target.os.is_some() && !plan.may_be_cloud_config()
}

/// The lists in `config` that the author has not written as cloud-config, in the order of their modules.
fn hidden_keys(plan: &Plan<'_>, config: &CloudConfig) -> Vec<&'static str> {
    let machine = plan.machine;
    let scripts = machine.native.parts.iter().filter(|part| part.command.is_some()).count();
    let has_runcmd = machine.commands.iter().filter(|command| command.plain).count() > scripts;
    let has_files = machine.files.iter().any(|file| file.method.is_plain());
    let hides_files =
        !config.write_files.is_empty() && !has_files && !is_native(plan, "write_files");
    let hides_runcmd = !config.runcmd.is_empty() && !has_runcmd && !is_native(plan, RUNCMD);
    // The script itself is a `bootcmd`.
    let has_bootcmd = hides_files || hides_runcmd || !config.bootcmd.is_empty();
    let hides_bootcmd = has_bootcmd && !is_native(plan, "bootcmd");
    let lists = [("bootcmd", hides_bootcmd), ("write_files", hides_files), (RUNCMD, hides_runcmd)];
    lists.into_iter().filter_map(|(key, is_hidden)| is_hidden.then_some(key)).collect()
}

/// Whether the author wrote `key` as cloud-config that the model has no place for.
pub(super) fn is_native(plan: &Plan<'_>, key: &str) -> bool {
    let native = plan.machine.native;
    [&native.cloud_config, &native.jinja_config].iter().any(|keys| keys.get(key).is_some())
}
