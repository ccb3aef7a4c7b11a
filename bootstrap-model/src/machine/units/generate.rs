//! Generated units.

use crate::generate::Draw;
use crate::machine::metadata;
use crate::{Dropin, Machine, Unit, UnitName};

#[rustfmt::skip]
pub(crate) const UNITS: &[&str] = &[
    "app.service", "no.service", "a\\x2db:c.service", "x.y-.service", "networkmon.service", "work@.service",
    "work@one.service", "tick.timer", "door.socket", "watch.path", "all.target", "crew.slice",
];
/// Units of a Debian image, by their own names and by aliases.
#[rustfmt::skip]
pub(crate) const IMAGE_UNITS: &[&str] = &[
    "ssh.service", "sshd.service", "chrony.service", "chronyd.service", "fstrim.timer", "getty@tty1.service",
    "systemd-logind.service", "remote-fs.target",
];
#[rustfmt::skip]
const INSTALLS: &[&str] = &[
    "[Install]\nWantedBy=multi-user.target\n", "[Install]\nWantedBy=multi-user.target", "",
    "[Install]\nWantedBy=default.target\n", "[Install]\nWantedBy=all.target\n", "[Install]\nRequiredBy=multi-user.target\n",
    "[Install]\nWantedBy=multi-user.target\nAlso=tick.timer\n", "[Install]\r\nWantedBy = multi-user.target \\\r\n all.target\r\n",
];

pub(crate) fn generate(draw: &mut Draw<'_, '_>, machine: &mut Machine) {
    let mut names: Vec<UnitName> = draw.some_of(4, UNITS);
    // An instance is of little use without its template, nor a template without an instance.
    if names.iter().any(|name| name.starts_with("work@")) && !draw.one_in(4) {
        names.retain(|name| !name.starts_with("work@"));
        names.extend(UNITS.iter().filter(|it| it.starts_with("work@")).flat_map(|it| it.parse()));
    }
    machine.units = names.into_iter().map(|name| unit(draw, name, true)).collect();
    let of_the_image = draw.maybe_one_of(2, IMAGE_UNITS);
    machine.units.extend(of_the_image.map(|name| unit(draw, name, false)));
}

fn unit(draw: &mut Draw<'_, '_>, name: UnitName, is_new: bool) -> Unit {
    let masked = draw.maybe_flag(6);
    let is_instance = name.contains('@') && !name.is_template();
    let is_given = is_new && masked != Some(true) && draw.one_in(5) == is_instance;
    let is_service = name.ends_with(".service");
    let (metadata, uses) =
        if is_given && is_service { metadata::generate(draw) } else { <_>::default() };
    let may_start = Some(masked != Some(true));
    Unit {
        contents: is_given.then(|| unit_text(draw, &name, &uses).parse().ok()).flatten(),
        enabled: draw.pick(&[None, may_start, may_start, Some(false)]),
        masked,
        metadata,
        dropins: draw.many(2, |draw| dropin(draw, is_service)),
        name,
    }
}

/// A unit file that starts on any system, and then stays active. What it could trigger, every system has.
pub(crate) fn unit_text(draw: &mut Draw<'_, '_>, name: &str, arguments: &str) -> String {
    let body = match name.rsplit('.').next() {
        Some("service") => &format!(
            "[Service]\nType=oneshot\nRemainAfterExit=yes\nExecStart=/bin/echo{arguments}\n"
        ),
        Some("timer") => "[Timer]\nOnActiveSec=1d\nUnit=systemd-tmpfiles-clean.service\n",
        Some("socket") => "[Socket]\nListenStream=@%N\nService=systemd-tmpfiles-clean.service\n",
        Some("path") => "[Path]\nPathExists=/never\nUnit=systemd-tmpfiles-clean.service\n",
        _ => "",
    };
    let wants = draw.pick(&["", "", "Wants=app.service\n", "Wants=work@two.service\n"]);
    let install = match draw.up_to(3) {
        2 if name.contains("@.") => "[Install]\nWantedBy=multi-user.target\nDefaultInstance=d\n",
        3 if !name.contains('@') => {
            &format!("[Install]\nWantedBy=multi-user.target\nAlias=other-{name}\n")
        }
        _ => draw.pick(INSTALLS),
    };
    format!("[Unit]\n# {}.\n{wants}{body}{install}", draw.line())
}

fn dropin(draw: &mut Draw<'_, '_>, is_service: bool) -> Option<Dropin> {
    let (metadata, uses) = if is_service { metadata::generate(draw) } else { <_>::default() };
    let rest = match uses.is_empty() {
        true => ".\n".into(),
        false => format!(".\n[Service]\nExecStartPost=/bin/echo{uses}\n"),
    };
    Some(Dropin {
        name: draw.around("10", ".conf")?,
        contents: draw.around("[Unit]\n# ", &rest)?,
        metadata,
    })
}
