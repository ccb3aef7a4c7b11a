//! How sshd reads its configuration on every system. It keeps the first value that it reads for a keyword.

use super::Release;

pub(crate) const MAIN: &str = "/etc/ssh/sshd_config";
/// The usual directory of drop-ins.
pub(crate) const DROPINS: &str = "/etc/ssh/sshd_config.d";
/// cloud-init's drop-in for `sshPasswordLogin`.
pub(crate) const CLOUD_INIT_DROPIN: &str = "50-cloud-init.conf";
/// The one that we write for it under Ignition, which sshd reads before the image's.
pub(crate) const OWN_DROPIN: &str = "20-firstboot.conf";
/// An older cloud-init puts `ssh_pwauth` into the main file, at its end if need be.
pub(crate) const WRITES_DROPIN: Release = Release::new(22, 3);

/// A line's keyword and value.
fn setting(line: &str) -> Option<(&str, &str)> {
    let is_gap = |character: char| character.is_whitespace() || character == '=';
    let (keyword, value) =
        line.trim().split_once(is_gap).filter(|(keyword, _)| !keyword.starts_with('#'))?;
    Some((keyword, value.split(" #").next()?.trim_start_matches(is_gap).trim_end()))
}

pub(crate) fn is_match(line: &str) -> bool {
    setting(line).is_some_and(|(keyword, _)| keyword.eq_ignore_ascii_case("Match"))
}

/// The settings that hold for every connection.
pub(crate) fn settings(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.lines().take_while(|line| !is_match(line)).filter_map(setting)
}

/// The place among the main file's [`settings`] at which it reads all drop-ins in `directory`.
pub(crate) fn include(main: &str, directory: &str) -> Option<usize> {
    let relative = directory.strip_prefix("/etc/ssh/");
    let is_all = |pattern: &str| {
        let (parent, names) = pattern.trim_matches('"').rsplit_once('/').unwrap_or_default();
        (parent == directory || Some(parent) == relative) && ["*.conf", "*"].contains(&names)
    };
    settings(main).position(|(keyword, value)| {
        keyword.eq_ignore_ascii_case("Include") && value.split_whitespace().any(is_all)
    })
}
