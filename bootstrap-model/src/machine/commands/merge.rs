//! How the commands of several layers merge.

use std::borrow::Cow;

use crate::layer::{Choice, Entry, LayerPart, Merge, Merger, merge_by_field};
use crate::machine::metadata::merge::check_command;
use crate::{Command, CommandName, EnvValue, Layer, OnFailure, Position, Run};

merge_by_field! {
    Command {
        name, unit, run, on_failure, after, user, environment, interpreter, metadata, plain, script,
    } => finish_command;
}

impl Merge for CommandName {}
impl Merge for EnvValue {}
impl Choice for OnFailure {}
impl Choice for Run {}

impl Entry for Command {
    fn key(&self, _: usize) -> Cow<'_, str> {
        self.name.as_str().into()
    }

    fn position<'l>(&self, layer: &'l Layer) -> Option<&'l Position> {
        layer.positions.get(self.name.as_str())
    }
}

fn finish_command(merged: &mut Command, parts: &[LayerPart<'_, Command>], merger: &mut Merger) {
    // A command stays `plain` only if it is so in every layer, since what another layer adds must take effect.
    merged.plain &= parts.iter().filter_map(|part| part.value).all(|command| command.plain);
    check_command(merged, parts, merger);
}
