//! Scripts that their shell cannot parse.

use std::borrow::Cow;
use std::ops::Range;

use bootstrap_document::{Finding, code};

use crate::check::lint::text::Text;

/// What is wrong at a place in a script.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mistake {
    /// The first word is never followed by the second.
    Unclosed(&'static str, &'static str),
    /// A keyword that is needed stands where it is only an argument.
    Swallowed(&'static str),
    Stray(&'static str),
    /// An operator has nothing after it.
    Dangling,
    Parenthesis,
    Unseparated,
    EmptyCommand,
    EmptyBody,
    CaseItem,
    TestBracket,
    SpacedAssignment,
    IndentedTerminator,
    PaddedTerminator,
    NoTerminator,
}

impl Mistake {
    /// Whether it is a mistake in any shell.
    pub(super) fn is_open_quote(self) -> bool {
        matches!(self, Self::Unclosed("'" | "\"", _))
    }

    pub(super) fn finding(self, text: &Text<'_>, range: Range<usize>) -> Finding {
        let stops =
            |what: &str| Cow::from(format!("{what}, so the shell stops with a syntax error"));
        let takes_in =
            |why: &str| format!("{why}, so the here-document takes in the lines after it").into();
        let (message, help): (Cow<'_, str>, Cow<'_, str>) = match self {
            Self::Unclosed("`", _) => (
                stops("this backquote is never closed"),
                "close it, or put a backslash before it".into(),
            ),
            Self::Unclosed("'" | "\"", _) => (
                stops("this quote is never closed"),
                "close it, or put it between quotes of the other kind".into(),
            ),
            Self::Unclosed(opener, closer) => (
                stops(&format!("this `{opener}` has no `{closer}`")),
                format!("add the `{closer}`").into(),
            ),
            Self::Swallowed(keyword) => (
                stops(&format!("this `{keyword}` is only an argument of the command before it")),
                format!("put a `;` or a line break before `{keyword}`").into(),
            ),
            Self::Stray(token) => (
                stops(&format!("this `{token}` is out of place")),
                "remove it, quote it, or add what is missing before it".into(),
            ),
            Self::Dangling => (
                stops("nothing follows this operator"),
                "add the command or file that it needs, or quote it".into(),
            ),
            Self::Parenthesis => (
                stops("this `(` is not in quotes"),
                "quote the word, or write `$(` for a command's output".into(),
            ),
            Self::Unseparated => (
                stops("nothing separates this from the command before it"),
                "put a `;` or a line break between them".into(),
            ),
            Self::EmptyCommand => {
                (stops("no command comes before this `;`"), "remove the `;`".into())
            }
            Self::EmptyBody => (
                stops("the block that ends here has no command"),
                "put a command into it, or `:`, which does nothing".into(),
            ),
            Self::CaseItem => (
                stops("the branch of `case` before this one does not end"),
                "end it with `;;`".into(),
            ),
            Self::TestBracket => (
                "this test always fails, since its brackets are not words of their own".into(),
                "write it as `[ … ]`, with a space inside each bracket".into(),
            ),
            Self::SpacedAssignment => (
                "with spaces around `=`, this runs a program and sets no variable".into(),
                "remove the spaces".into(),
            ),
            Self::IndentedTerminator => (
                takes_in("this terminator is indented"),
                "indent it no further than the script's first line; `<<-` removes only tabs".into(),
            ),
            Self::PaddedTerminator => (
                takes_in("this terminator has spaces after it"),
                "leave it alone on its line".into(),
            ),
            Self::NoTerminator => (
                "this here-document has no terminator, so it takes in the rest of the script"
                    .into(),
                "end it with a line that has only the word after `<<`".into(),
            ),
        };
        text.warning(code::SHELL_SYNTAX, range, message).help(help)
    }
}
