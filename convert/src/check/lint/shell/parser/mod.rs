//! The adapter to `shuck-parser`. No other module knows that crate or its tree.
//!
//! Every script is parsed as bash, whose syntax includes that of dash, and what only bash has is noted.

mod braces;
mod chains;
mod commands;
mod compounds;
mod expansions;
mod limits;
mod overlooked;
mod rejected;
mod words;

use std::borrow::Cow;
use std::ops::Range;

use shuck_ast::Span;

use self::braces::Stray;
pub(super) use self::limits::Budget;
use super::bashisms::Bashism;
use super::holes::Masked;
use super::source::Source;
use super::syntax::Mistake;
use crate::check::lint::call::Call;

/// What a script does. All ranges are those of its text.
#[derive(Default)]
pub(super) struct Parsed<'v> {
    pub(super) calls: Vec<Call<'v>>,
    pub(super) functions: Vec<Cow<'v, str>>,
    /// Scripts for an inner shell that have no value, each by the start of its word, with a mark for each expansion.
    pub(super) inner_scripts: Vec<(usize, String)>,
    pub(super) notes: Vec<Note>,
    /// The first one, since those after it may only follow from it.
    pub(super) mistake: Option<(Mistake, Range<usize>)>,
}

/// A piece of syntax that a check asks about.
pub(super) struct Note {
    pub(super) syntax: Syntax,
    pub(super) range: Range<usize>,
    /// How many calls come before it.
    pub(super) calls: usize,
    pub(super) is_optional: bool,
    pub(super) is_in_function: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Syntax {
    /// `$HOME`, without a default.
    Home,
    /// `~` or `~/` at the start of a word.
    Tilde,
    Bash(Bashism),
}

/// Reads a script. Commands that only bash has are noted if it `may_be_dash`.
pub(super) fn parse<'v>(source: &Source<'v>, may_be_dash: bool, budget: &Budget) -> Parsed<'v> {
    let mut masked = Masked::new(&source.script, source.text.holes);
    if let Some(text) = braces::without(Stray::Leading, &masked.text) {
        masked.text = text.into();
    }
    let mut result = budget.parse(&masked.text);
    if result.as_ref().is_some_and(|it| it.is_err())
        && let Some(text) = braces::without(Stray::All, &masked.text)
    {
        result = budget.parse(&text);
        masked.text = text.into();
    }
    let Some(result) = result else {
        return Parsed { calls: vec![source.unread()], ..Parsed::default() };
    };
    let mut walk = commands::Walk::new(source, &masked, may_be_dash, budget);
    let fault = result.diagnostics.first();
    let end = fault.map_or(usize::MAX, |it| it.span.start.offset());
    // A shell runs each command before it reads the next one.
    let before = result.file.body.iter().take_while(|it| it.span.start.offset() < end).count();
    walk.parsed.calls.reserve(before + 1);
    walk.list(&result.file.body.as_slice()[..before]);
    if let Some(fault) = fault {
        walk.parsed.calls.extend((!walk.has_ended).then(|| source.unread()));
        // What follows an `exit` may be data, unless it ends a block that was meant to hold the `exit`.
        if let Some((mistake, range)) = rejected::explain(&masked.text, fault)
            && (!walk.has_ended || matches!(mistake, Mistake::Stray("}" | "done" | "else" | "fi")))
        {
            walk.mistake(mistake, range);
        }
    }
    let (mut parsed, is_templated) = (walk.parsed, masked.statements.is_some());
    parsed.mistake.take_if(|_| is_templated);
    parsed
}

fn range(span: Span) -> Range<usize> {
    span.start.offset()..span.end.offset()
}

/// What stands before `offset` in its line. Of a long line it is only the end, which keeps the time linear.
fn line_before(text: &str, offset: usize) -> &str {
    let near = text.get(offset.saturating_sub(200)..offset).unwrap_or_default();
    near.rsplit('\n').next().unwrap_or(near)
}
