//! What a call of `systemctl` or `service` asks of the system's units.

use std::borrow::Cow;
use std::ops::Range;

use super::unit::{is_name, section_of};
use crate::check::lint::call::{Call, Callee};

pub(super) struct Request<'c, 'v> {
    pub(super) call: &'c Call<'v>,
    pub(super) enables: bool,
    pub(super) starts: bool,
    /// Whether it returns only once the units have started.
    pub(super) waits: bool,
    /// The whole name of each, and its place in the call's text.
    pub(super) units: Vec<(Cow<'c, str>, Range<usize>)>,
}

/// The options of systemctl(1) with which it is not about the running system's own units.
const ELSEWHERE: [&str; 8] =
    ["--user", "--global", "--root", "--image", "--host", "--machine", "-H", "-M"];

impl<'c, 'v> Request<'c, 'v> {
    pub(super) fn of(call: &'c Call<'v>) -> Option<Self> {
        let program = call.name().filter(|it| matches!(*it, "systemctl" | "service"))?;
        let (mut is_now, mut blocks, mut words) = (false, true, Vec::new());
        for word in call.arguments() {
            match word.as_str().map(|it| it.split('=').next().unwrap_or(it)) {
                Some("--now") => is_now = true,
                Some("--no-block") => blocks = false,
                Some(option) if ELSEWHERE.contains(&option) => return None,
                Some(option) if option.starts_with('-') => {}
                Some(_) => words.push(word),
                // It may be an option.
                None => blocks = false,
            }
        }
        if program == "service" {
            words.truncate(2);
            words.reverse();
        }
        let (verb, words) = words.split_first().filter(|_| call.callee == Callee::Program)?;
        let (enables, starts) = match verb.as_str()? {
            "enable" | "reenable" => (true, is_now),
            "start" | "restart" | "reload-or-restart" => (false, true),
            "reload" | "try-restart" | "stop" | "disable" | "mask" => (false, false),
            _ => return None,
        };
        let units = words.iter().filter_map(|word| {
            let name = word.as_str()?;
            let name = if name.starts_with('/') {
                word.file_name().filter(|it| is_name(it))?
            } else {
                name
            };
            let has_type = name.contains('.') && section_of(name).is_some();
            let name = if has_type { Cow::from(name) } else { format!("{name}.service").into() };
            is_name(&name).then(|| (name, word.range.clone()))
        });
        Some(Self { call, enables, starts, waits: starts && blocks, units: units.collect() })
    }
}
