//! The top-level keys that have no counterpart, and what to do instead of each.

use bootstrap_document::path;
use bootstrap_model::{Data, Section};
use cloudinit_types::CloudConfig;

use crate::import::draft::Draft;

/// Keys that are converted or refused elsewhere, or that say nothing of the machine.
#[rustfmt::skip]
const HANDLED: &[&str] = &[
    "bootcmd", "runcmd", "write_files", "users", "groups", "ssh_authorized_keys", "ssh_pwauth", "hostname", "fqdn",
    "prefer_fqdn_over_hostname", "preserve_hostname", "timezone", "ntp", "ca_certs", "packages", "package_update",
    "package_upgrade", "device_aliases", "disk_setup", "fs_setup", "mounts", "mount_default_fields", "swap",
    "merge_how", "merge_type", "version", "migrate",
];

/// Switches, and the position in which each asks for what a system with Ignition does anyway.
const USUAL: &[(&str, bool)] = &[
    ("manage_etc_hosts", false),
    ("manage_resolv_conf", false),
    ("package_reboot_if_required", false),
    ("disable_ec2_metadata", false),
    ("locale", false),
    ("disable_root", true),
    ("allow_public_ssh_keys", true),
    ("create_hostname_file", true),
    ("resize_rootfs", true),
    ("ssh_deletekeys", true),
    ("no_ssh_fingerprints", true),
    ("ssh_quiet_keygen", true),
];

const IN_IMAGE: &str = "build the software into the image, or run it as a container";

#[rustfmt::skip]
const ADVICE: &[(&[&str], &str, &str)] = &[
    (&["apt", "apt_pipelining", "apt_sources", "apt_preserve_sources_list", "yum_repos", "yum_repo_dir", "zypper", "apk_repos",
       "snap", "drivers", "grub_dpkg", "package_reboot_if_required"], "Ignition installs no packages", IN_IMAGE),
    (&["ansible", "chef", "puppet", "mcollective", "salt_minion", "lxd", "landscape", "ubuntu_pro", "rh_subscription",
       "spacewalk", "fan", "byobu_by_default", "rpi", "autoinstall"], "only cloud-init installs and sets up this software", IN_IMAGE),
    (&["password", "chpasswd"], "Ignition sets a password only as a user's hash, and cannot make it expire",
     "give each user `hashed_passwd` and `lock_passwd: false`"),
    (&["user", "system_info"], "only cloud-init changes how the default user is made", "list the user by name under `users`"),
    (&["ssh_import_id"], "only cloud-init downloads keys", "list them in `ssh_authorized_keys`"),
    (&["ssh_keys", "ssh_genkeytypes", "ssh_deletekeys"], "only cloud-init manages host keys", "write them to `/etc/ssh` in `write_files`"),
    (&["disable_root", "disable_root_opts", "allow_public_ssh_keys"], "only cloud-init decides who gets the platform's keys",
     "give each user `ssh_authorized_keys`"),
    (&["manage_etc_hosts"], "only cloud-init keeps `/etc/hosts` up to date", "write that file in `write_files`"),
    (&["manage_resolv_conf", "resolv_conf"], "only cloud-init writes the resolver's settings", "write a file in `/etc/systemd/resolved.conf.d`"),
    (&["network"], "user-data cannot configure the network, so cloud-init ignores this too",
     "move it to a network-config, and give that as a further input"),
    (&["locale", "locale_configfile"], "only cloud-init generates a locale", "write `/etc/locale.conf`"),
    (&["keyboard"], "only cloud-init sets up the keyboard", "write `/etc/vconsole.conf`"),
    (&["rsyslog", "wireguard"], "only cloud-init sets up this service", "write its files in `write_files`"),
    (&["power_state"], "only cloud-init ends in a reboot or shutdown", "end `runcmd` with `systemctl reboot` or `systemctl poweroff`"),
    (&["phone_home"], "only cloud-init reports that it is done", "end `runcmd` with `curl`"),
    (&["growpart", "resize_rootfs"], "systems with Ignition grow their root by themselves", ""),
    (&["final_message", "output", "reporting", "ssh", "no_ssh_fingerprints", "authkey_hash", "ssh_key_console_blacklist",
       "ssh_fp_console_blacklist", "ssh_publish_hostkeys", "ssh_quiet_keygen"], "this shapes only what cloud-init reports", ""),
];

/// The keys that are left to cloud-init's other modules.
pub(super) fn others(config: &CloudConfig) -> impl Iterator<Item = &str> {
    config.keys().filter(|key| !HANDLED.contains(key))
}

pub(super) fn refuse_others(config: &CloudConfig, draft: &mut Draft) {
    if draft.is_import || others(config).next().is_none() {
        return;
    }
    let written = Section::of(config).unwrap_or_default();
    let is_usual = |key: &str| {
        USUAL
            .iter()
            .any(|&(name, usual)| name == key && written.get(key) == Some(&Data::Bool(usual)))
    };
    for key in others(config).filter(|key| !is_usual(key)) {
        let advice = ADVICE.iter().find(|(keys, ..)| keys.contains(&key));
        let (why, advice) = advice
            .map_or(("Ignition has nothing like this", ""), |&(_, why, advice)| (why, advice));
        draft.refuse(path![key.to_owned()], why, advice);
    }
}
