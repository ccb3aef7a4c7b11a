//! A program that a script or a unit runs.

use std::borrow::Cow;
use std::ops::Range;

use super::text::Text;
use super::view::{File, Script};

/// One simple command of a script, or one `Exec` line of a unit.
pub(super) struct Call<'v> {
    /// The program and its arguments.
    pub(super) words: Vec<Word<'v>>,
    /// Where it is written.
    pub(super) text: &'v Text<'v>,
    pub(super) caller: Caller<'v>,
    /// Whether it may not be reached, or its failure is expected.
    pub(super) is_optional: bool,
}

/// The name of a program, or one argument.
pub(super) struct Word<'v> {
    /// What the program gets, without quotes, unless only the boot can tell.
    pub(super) value: Option<Cow<'v, str>>,
    /// Its bytes in the call's text.
    pub(super) range: Range<usize>,
}

/// What makes a call.
#[derive(Clone, Copy)]
pub(super) enum Caller<'v> {
    /// systemd itself, for the unit of this name.
    Unit(&'v str),
    /// A shell that is given its script in a line of the unit of this name.
    ShellOfUnit(&'v str),
    /// One of the machine's commands, or a script of cloud-init.
    Script(&'v Script<'v>),
    /// A script among the files, which something may run or not.
    File(&'v File<'v>),
}
