//! Rules on files and filesystems.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::collections::HashSet;

use bootstrap_document::{Finding, Findings, code, limits, path};

use super::accounts::new_users;
use super::{ignored, invalid, missing};
use crate::modules::is_size;
use crate::{CloudConfig, Command, Encoding, SwapSize, WriteFile};

pub(super) fn check(config: &CloudConfig, findings: &mut Findings) {
    let later = LazyCell::new(|| MadeLater::new(config));
    let mut budget = limits::DECOMPRESSED_BYTES;
    for (index, file) in config.write_files.iter().enumerate() {
        let at = |key| path!["write_files", index, key];
        if file.path.is_empty() || file.path.contains('\0') {
            findings.push(invalid(at("path"), "a path cannot be empty or hold a NUL"));
        } else if !file.path.starts_with('/') {
            let message = "this path is taken from `/`, and `~` and variables are not expanded";
            findings.push(Finding::warning(code::RELATIVE_PATH, at("path"), message));
        }
        if file.permissions.is_some_and(|mode| mode.bits() == 0) {
            let finding = invalid(at("permissions"), "cloud-init leaves this mode unset, so 0644");
            findings.push(finding.help("set it with `chmod` in `runcmd`"));
        }
        match file.decoded_within(budget) {
            Ok(Cow::Owned(bytes)) => {
                budget = budget.saturating_sub(bytes.len());
                if !file.content.as_deref().is_some_and(is_only_base64) {
                    let message = "cloud-init skips the characters here that are not base64";
                    findings.push(ignored(at("content"), message));
                }
            }
            Ok(Cow::Borrowed(_)) => {}
            Err(reason) => {
                // A failed attempt may have used all that was left, so the next gets less.
                if file.encoding == Some(Encoding::GzipBase64) {
                    budget = (budget / 2).max(budget.min(1 << 16));
                }
                findings.push(reason.finding(code::INVALID_VALUE, at("content")));
            }
        }
        if owners(file).any(|name| name.bytes().all(|byte| byte.is_ascii_digit())) {
            findings.push(invalid(at("owner"), "cloud-init takes only names here, not ids"));
        }
        if file.defer == Some(true) {
            continue;
        }
        if owners(file).any(|name| name != "root" && later.names.contains(name)) {
            let message = "this owner is not made yet, so this file and all later ones fail";
            findings.push(Finding::error(code::NEEDS_DEFER, at("owner"), message).help(DEFER));
        } else if file.path.starts_with("/home/") && later.has_home_of(&file.path) {
            let message = "this makes a new user's home too early, so root owns it";
            findings.push(Finding::warning(code::NEEDS_DEFER, at("path"), message).help(DEFER));
        }
    }
    check_storage(config, findings);
}

const DEFER: &str = "add `defer: true`";

fn is_only_base64(text: &str) -> bool {
    let digits = text.trim_end_matches(|c: char| c == '=' || c.is_ascii_whitespace());
    // Without an early exit this loop is vectorised.
    digits.bytes().fold(true, |all, byte| {
        all & (byte.is_ascii_alphanumeric() | (byte == b'+') | (byte == b'/') | (byte <= b' '))
    })
}

fn owners(file: &WriteFile) -> impl Iterator<Item = &str> {
    let names = file.owner.iter().flat_map(|owner| owner.splitn(2, ':'));
    names.map(str::trim).filter(|name| !name.is_empty())
}

/// The users and groups that are made after files are written.
struct MadeLater<'c> {
    names: HashSet<&'c str>,
    with_usual_home: HashSet<&'c str>,
}

impl<'c> MadeLater<'c> {
    fn new(config: &'c CloudConfig) -> Self {
        // A name that `bootcmd` mentions may be made there, which is in time.
        let texts = config.bootcmd.iter().flat_map(|command| match command {
            Command::Shell(script) => std::slice::from_ref(script),
            Command::Args(args) => args,
        });
        let is_separator = |c: char| c.is_whitespace() || "'\";&|()".contains(c);
        let early: HashSet<_> = texts.flat_map(|text| text.split(is_separator)).collect();
        let mut users = new_users(config);
        users.retain(|name, _| !early.contains(name));
        let groups = config.groups.iter().map(|group| group.name.as_str());
        let names =
            groups.filter(|name| !early.contains(name)).chain(users.keys().copied()).collect();
        users.retain(|_, user| user.is_none_or(|user| user.homedir.is_none()));
        Self { names, with_usual_home: users.into_keys().collect() }
    }

    fn has_home_of(&self, path: &str) -> bool {
        path.split('/').nth(2).is_some_and(|name| self.with_usual_home.contains(name))
    }
}

fn check_storage(config: &CloudConfig, findings: &mut Findings) {
    for (index, setup) in config.fs_setup.iter().enumerate() {
        let path = || path!["fs_setup", index];
        if setup.device.is_none() {
            findings.push(missing(path(), "`device` is required"));
        }
        match (&setup.filesystem, &setup.cmd) {
            (None, None) => findings.push(missing(path(), "`filesystem` or `cmd` is required")),
            (_, Some(Command::Args(_))) => {
                findings.push(invalid(path().join("cmd"), "cloud-init fails on a list here"));
            }
            _ => {}
        }
    }
    let Some(swap) = &config.swap else { return };
    for (key, size) in [("size", &swap.size), ("maxsize", &swap.maxsize)] {
        let is_valid = match size {
            Some(SwapSize::WithUnit(text)) => is_size(text),
            Some(SwapSize::Auto) => key == "size",
            _ => true,
        };
        if !is_valid {
            findings.push(invalid(path!["swap", key], "expected a size, such as `512M` or `2G`"));
        }
    }
}
