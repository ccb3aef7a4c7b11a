//! Generated files and links in the places that the system reads, with contents that are valid there.

use super::generate::file_method;
use crate::generate::Draw;
use crate::machine::accounts::generate::any_user;
use crate::machine::units::generate::{IMAGE_UNITS, UNITS, unit_text};
use crate::{File, Link, Machine, Unit};

/// A path, in which `*` stands for awkward text, its mode, and the lines that follow a comment.
#[rustfmt::skip]
const FILES: &[(&str, u32, &str)] = &[
    ("/etc/tmpfiles.d/n*.conf", 0o644, "d /var/lib/generated 0750 root adm\n"),
    ("/etc/tmpfiles.d/n*.off", 0o644, "d /var/lib/never\n"),
    ("/usr/lib/tmpfiles.d/n*.conf", 0o644, "f /var/lib/generated-file 0600 - - - text\n"),
    ("/etc/sysusers.d/n*.conf", 0o644, "u generated 777\n"),
    ("/etc/sysctl.d/n*.conf", 0o644, "net.ipv4.ip_forward = 1\n"),
    ("/etc/skel/.n*", 0o644, ""),
    ("/etc/sudoers.d/n*", 0o440, "daemon ALL=(root) /bin/true\n"),
    ("/etc/ssh/sshd_config.d/10*.conf", 0o600, "MaxAuthTries 3\n"),
    ("/etc/ssh/sshd_config", 0o644, "Include /etc/ssh/sshd_config.d/*.conf\nUsePAM yes\n"),
    ("/etc/chrony/conf.d/n*.conf", 0o644, "server 192.0.2.9\n"),
    ("/etc/ld.so.conf.d/n*.conf", 0o644, "/opt/lib\n"),
    ("/etc/rc.local", 0o755, "echo ran >>/var/tmp/rc.local\n"),
    ("/etc/systemd/system.conf.d/n*.conf", 0o644, "[Manager]\nDefaultEnvironment=GENERATED=1\n"),
    ("/etc/systemd/journald.conf.d/n*.conf", 0o644, "[Journal]\nSystemMaxUse=50M\n"),
    ("/etc/systemd/logind.conf.d/n*.conf", 0o644, "[Login]\nKillUserProcesses=no\n"),
    ("/etc/systemd/network/50*.network", 0o644, "[Match]\nName=none0\n"),
    ("/etc/systemd/system/service.d/n*.conf", 0o644, "[Service]\nTimeoutStopSec=20\n"),
    ("/etc/systemd/system/multi-user.target.d/n*.conf", 0o644, "[Unit]\nWants=app.service work@three.service\n"),
    ("/etc/systemd/system-preset/10*.preset", 0o644, "enable fstrim.timer\nenable app.service\n"),
    ("/etc/systemd/system-preset/50*.preset", 0o644, "enable work@.service four\nenable no.*\nenable *.path\n"),
];
/// Files of the image, and a line to add.
const APPENDED: &[(&str, &str)] = &[
    ("/etc/fstab", "tmpfs /mnt tmpfs mode=755 0 0\n"),
    ("/etc/hosts", "192.0.2.9 generated\n"),
    ("/etc/login.defs", "UID_MIN 3000\n"),
    ("/etc/environment", "GENERATED=1\n"),
];
const MACHINE_IDS: &[&str] = &["0123456789abcdef0123456789abcdef\n", "", "uninitialized\n"];

pub(crate) fn generate(draw: &mut Draw<'_, '_>, machine: &mut Machine) {
    let files: Vec<_> = draw.many(4, |draw| file(draw, machine));
    machine.files.extend(files);
    let links: Vec<_> = draw.many(2, |draw| link(draw, machine));
    machine.links.extend(links);
}

fn file(draw: &mut Draw<'_, '_>, machine: &Machine) -> Option<File> {
    let file = match draw.up_to(31) {
        0..20 => {
            let (path, mode, lines) = draw.pick(FILES);
            let text = format!("#!/bin/sh\n# {}.\n{lines}", draw.line());
            File::new(path.replace('*', &draw.line()), text).ok()?.mode(mode)
        }
        20..23 => {
            let (path, line) = draw.pick(APPENDED);
            File::new(path, line).map(|file| file.append(true))
        }
        23..27 => {
            let directory = draw.pick(&[Unit::DIRECTORY, "/usr/local/lib/systemd/system"]);
            let name = draw.pick(UNITS);
            File::new(format!("{directory}/{name}"), unit_text(draw, name, ""))
        }
        27..29 => {
            let path =
                format!("{}/{}.d/n{}.conf", Unit::DIRECTORY, any_unit(draw, machine), draw.line());
            File::new(path, "[Unit]\nWants=no.service\n")
        }
        29..31 => File::new(format!("/var/lib/systemd/linger/{}", any_user(draw, machine)?), ""),
        _ => File::new("/etc/machine-id", draw.pick(MACHINE_IDS)),
    };
    Some(file.ok()?.method(file_method(draw)))
}

fn link(draw: &mut Draw<'_, '_>, machine: &Machine) -> Option<Link> {
    let (directory, name) = (Unit::DIRECTORY, any_unit(draw, machine));
    let (place, target) = match draw.up_to(7) {
        0..3 => (format!("multi-user.target.wants/{name}"), format!("{directory}/{name}")),
        3 => (format!("all.target.wants/{name}"), format!("../{name}")),
        4 => (name, "/dev/null".into()),
        5 => (format!("linked-{name}"), name),
        6 => ("default.target".into(), "/usr/lib/systemd/system/multi-user.target".into()),
        _ => return None,
    };
    Link::new(format!("{directory}/{place}"), target).ok()
}

/// Usually one that the machine mentions.
fn any_unit(draw: &mut Draw<'_, '_>, machine: &Machine) -> String {
    let other = draw.one_in(4).then(|| draw.pick(IMAGE_UNITS));
    // A link to a disabled unit is refused, and so is rare.
    let own =
        draw.0.choose(&machine.units).ok().filter(|it| it.enabled != Some(false) || draw.one_in(8));
    let own = own.map(|unit| unit.name.as_str());
    other.or(own).unwrap_or(UNITS[0]).into()
}
