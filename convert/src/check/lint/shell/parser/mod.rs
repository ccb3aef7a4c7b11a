//! The adapter to `shuck-parser`. No other module knows that crate or its tree.
//!
//! Every script is parsed as bash, whose syntax includes that of dash, and what only bash has is noted.

mod commands;
mod expansions;
mod words;

use std::borrow::Cow;
use std::ops::Range;

use shuck_ast::Span;
use shuck_parser::parser::Parser;
use shuck_parser::{ShellDialect, ShellProfile};

use super::holes::Masked;
use super::source::Source;
use crate::check::lint::call::Call;

/// How deeply commands and words may nest.
const DEEPEST: usize = 24;

/// What a script does. All ranges are those of its text.
#[derive(Default)]
pub(super) struct Parsed<'v> {
    pub(super) calls: Vec<Call<'v>>,
    pub(super) functions: Vec<Cow<'v, str>>,
    /// Scripts for an inner shell that have no value, each by the start of its word, with a mark for each expansion.
    pub(super) inner_scripts: Vec<(usize, String)>,
    pub(super) notes: Vec<Note>,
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
    /// A variable that bash sets and dash does not.
    Variable(&'static str),
    DoubleBracket,
    DoubleParenthesis,
    ArithmeticFor,
    Select,
    Coproc,
    FunctionKeyword,
    FunctionName,
    Array,
    Element,
    Append,
    HereString,
    ProcessSubstitution,
    RedirectBoth,
    DuplicateToFile,
    Descriptor,
    NetworkPath,
    PipeBoth,
    FallThrough,
    Replacement,
    Substring,
    LetterCase,
    Indirection,
    Braces,
    DollarQuote,
    FileContent,
    BracketArithmetic,
    ArithmeticOperator,
}

pub(super) fn parse<'v>(source: &Source<'v>) -> Parsed<'v> {
    let masked = Masked::new(&source.script, source.text.holes);
    let profile = ShellProfile::native(ShellDialect::Bash);
    let fuel = 1000 + 16 * masked.text.len();
    let result = Parser::with_limits_and_profile(&masked.text, DEEPEST, fuel, profile).parse();
    let mut walk = commands::Walk::new(source, &masked);
    if result.is_ok() {
        walk.script(&result.file.body);
    } else {
        walk.parsed.calls.push(source.unread());
    }
    walk.parsed
}

fn range(span: Span) -> Range<usize> {
    span.start.offset()..span.end.offset()
}
