//! Disks, by script and before any file. cloud-init's own modules come after `write_files`, and
//! format a device that holds data whatever `overwrite` says.

use bootstrap_document::{InvalidValue, path};

use super::Scripts;
use crate::render::plan::Plan;
use crate::render::plan::mounts::{self, Mounted};
use crate::render::script::{Helper, Script, disks};
use crate::target::paths;

/// What a running system cannot have a mount put over.
const IN_USE: [&str; 6] =
    ["/etc", "/usr", "/run", "/var/lib/cloud", "/var/lib/firstboot", "/var/lib/systemd"];
const READY: &str = "/var/lib/cloud/instance/firstboot-disks";

/// Adds the work on disks, and returns the names of the mount and swap units.
pub(super) fn add(
    plan: &mut Plan<'_>,
    Scripts { early, late, .. }: &mut Scripts,
) -> Result<Vec<String>, InvalidValue> {
    let machine = plan.machine;
    for (index, disk) in machine.disks.iter().enumerate() {
        for (place, _) in disk.partitions.iter().enumerate().filter(|(_, it)| it.resize) {
            let at = path!["disks", index, "partitions", place, "resize"];
            let message = "a partition is resized only before the system starts, by Ignition";
            plan.findings.unsupported(
                at,
                message,
                "leave it out; cloud-init grows the root partition by itself",
            );
        }
        disks::partition(early, disk);
    }
    machine.filesystems.iter().for_each(|filesystem| disks::format(early, filesystem));
    for mounted in Mounted::all(plan) {
        let path = &mounted.mount.path;
        if IN_USE.iter().any(|used| paths::is_within(used, path)) {
            let message = format!("cloud-init runs on a system that is using `{path}` already");
            let help = "mount a directory inside it, such as `/var/lib/containerd`";
            plan.findings.unsupported(path!["mounts", mounted.index, "path"], message, help);
        }
        if paths::is_within(path, "/mnt") && plan.cloud_config.mounts.is_empty() {
            // Otherwise cloud-init would mount the platform's scratch disk over this one.
            let mut scratch = cloudinit_types::Mount::default();
            scratch.device = "ephemeral0".into();
            plan.cloud_config.mounts.push(scratch);
        }
        let binds_file =
            machine.files.iter().any(|file| file.path.as_str() == mounted.mount.device.as_str());
        if !mounts::is_network(mounted.mount) && !binds_file {
            mount(early, &mounted);
        }
    }
    if !early.is_empty() {
        // cloud-init carries on after `bootcmd` has failed.
        early.run("touch", [READY]);
        late.run("rm", [READY]);
    }
    mounts::add(plan, |_| None)
}

fn mount(script: &mut Script, mounted: &Mounted<'_>) {
    let Mounted { mount, filesystem, has_content, .. } = *mounted;
    let device = mount.device.path();
    let may_fail = mounted.is_optional() && filesystem.is_none() && !has_content;
    if may_fail && mount.device.is_block() {
        // Waiting for it would hold up the boot. If it comes later, its unit mounts it.
        script.text("[ ! -e").word(&device).text(" ] || ");
    }
    let options = Some(mounts::joined(&mount.options)).filter(|it| !it.is_empty());
    let words = [
        &device,
        mount.path.as_str(),
        &mounts::kind_of(mount, filesystem),
        options.as_deref().unwrap_or("defaults"),
    ];
    words.iter().fold(script.helper(Helper::MOUNT_NOW), |script, word| script.word(word));
    script.text(if may_fail { " || true\n" } else { "\n" });
    if filesystem.is_some() {
        script.call(Helper::RELABEL, [mount.path.as_str()]);
    }
}
