//! An entry stays `plain` only if every layer that has it says so. What another layer adds has to take effect.

use super::merge::{Merger, Part};
use super::placeholders;
use crate::{Command, Group, User};

fn in_all<T>(parts: &[Part<'_, T>], is_plain: fn(&T) -> bool) -> bool {
    parts.iter().filter_map(|part| part.value).all(is_plain)
}

pub(super) fn group(merged: &mut Group, parts: &[Part<'_, Group>], _: &mut Merger) {
    merged.plain &= in_all(parts, |group| group.plain);
}

pub(super) fn user(merged: &mut User, parts: &[Part<'_, User>], _: &mut Merger) {
    merged.plain &= in_all(parts, |user| user.plain);
}

pub(super) fn command(merged: &mut Command, parts: &[Part<'_, Command>], merger: &mut Merger) {
    merged.plain &= in_all(parts, |command| command.plain);
    placeholders::in_command(merged, parts, merger);
}
