//! From the place where the parser gives up to the place of the mistake, which often lies far before it.

use std::ops::Range;

use shuck_ast::TokenKind as Token;
use shuck_parser::parser::{Lexer, ParseDiagnostic};

use super::{line_before, range};
use crate::check::lint::shell::syntax::Mistake;

type Found = (Mistake, Range<usize>);

/// The words and operators that can be out of place.
const STRAY: [&str; 17] = [
    "then", "else", "elif", "fi", "do", "done", "esac", "in", "}", ")", "))", ";", ";;", "&", "&&",
    "|", "||",
];

/// The mistake that leads to `fault`. There is none for a limit, or where shells differ from the parser.
pub(super) fn explain(text: &str, fault: &ParseDiagnostic) -> Option<Found> {
    let (message, at) = (fault.message.as_str(), range(fault.span));
    let token = text.get(at.clone())?;
    ["expected '", "expected co", "expected word", "syntax error: ", "unexpected "]
        .iter()
        .find(|start| message.starts_with(**start))?;
    let scan = Scan::until(text, at.start);
    if scan.is_unsure || ["arithmetic", "foreach", "repeat"].iter().any(|it| message.contains(it)) {
        return None;
    } else if let Some(found) = scan.cause {
        return Some(found);
    } else if message.contains("conditional") || message.contains("[[") {
        return in_conditional(text, text[..at.start].rfind("[[ ")?);
    }
    let unclosed = [
        ("single quote", "'", "'"),
        ("double quote", "\"", "\""),
        ("backtick", "`", "`"),
        ("command substitution", "$(", ")"),
    ];
    let unclosed = unclosed.into_iter().find(|(name, ..)| message.contains(name));
    if let Some((_, opener, closer)) = unclosed {
        // The fault can be the later part of a word, which begins after the last token.
        let gap = text.get(scan.last.end..at.start).unwrap_or_default();
        let word = at.start - gap.trim_start().len();
        let has_comment = gap.trim_start().starts_with('#');
        if let Some(found) = runaway_quote(text, word..at.end).filter(|_| !has_comment) {
            return Some(found);
        }
        let (opener, closer, offset) =
            unclosed_in(token).unwrap_or((opener, closer, token.find(opener).unwrap_or(0)));
        let start = at.start + offset;
        return Some((Mistake::Unclosed(opener, closer), start..start + opener.len()));
    }
    match (token, text[at.end..].trim()) {
        ("{", "") => return Some((Mistake::Unclosed("{", "}"), at)),
        ("(", "") => return Some((Mistake::Unclosed("(", ")"), at)),
        // A shell lets a line break come before the `in` of a loop.
        ("in", _) if scan.open.last().is_some_and(|it| it.word == "for") => return None,
        // To a shell these are the names of files.
        ("{" | "}", _) if message == "expected word" => return None,
        _ => {}
    }
    let stray = STRAY.into_iter().find(|it| *it == token);
    let is_at_end = text[at.start..].trim().is_empty()
        || message.starts_with("expected '") && at.end >= text.trim_end().len() && stray.is_none();
    let is_closer = stray.is_some_and(|it| {
        it.starts_with(|it: char| it.is_ascii_alphabetic()) || matches!(it, "}" | ")")
    });
    Some(match scan.open.last() {
        _ if message.contains(": empty") => (Mistake::EmptyBody, at),
        _ if message.starts_with("unexpected '('") => (Mistake::Parenthesis, at),
        _ if message.starts_with("expected command after") || message == "expected word" => {
            (Mistake::Dangling, scan.last)
        }
        Some(open) if is_at_end || is_closer || message.starts_with("expected '") => {
            match (&open.swallowed, &scan.misaligned) {
                (Some(word), _) => (Mistake::Swallowed(open.expects), word.clone()),
                _ if open.expects == "esac" && token == ")" => (Mistake::CaseItem, at),
                (_, Some(inner)) if is_at_end => inner.unclosed(),
                _ if stray.is_some_and(|it| {
                    matches!(it, "then" | "do" | "else" | "elif" | "in" | ")")
                }) && !matches!(open.expects, "then" | "do") =>
                {
                    (Mistake::Stray(stray?), at)
                }
                _ => open.unclosed(),
            }
        }
        _ => (Mistake::Stray(stray?), at),
    })
}

/// What the line of the `[[` at `start` leaves open. The parser does not take all that bash does between the brackets.
fn in_conditional(text: &str, start: usize) -> Option<Found> {
    let line = text[start..].lines().next()?.trim_end();
    let (opener, closer, at) = match line.contains(" ]]") {
        true => unclosed_in(line).filter(|(opener, ..)| *opener != "'")?,
        false if line.ends_with(['\\', '&', '|', '(', '[']) => return None,
        false => ("[[", " ]]", 0),
    };
    Some((Mistake::Unclosed(opener, closer), start + at..start + at + opener.len()))
}

/// In a word that never ends, the first quote or `$(` that its line leaves open.
fn unclosed_in(word: &str) -> Option<(&'static str, &'static str, usize)> {
    let line = word.lines().next()?;
    let (at, opened) = (line.find("$("), line.matches('(').count() > line.matches(')').count());
    let odd = |quote: &'static str| {
        (line.matches(quote).count() % 2 == 1).then(|| Some((quote, quote, line.rfind(quote)?)))?
    };
    odd("\"").or(at.filter(|_| opened).map(|at| ("$(", ")", at))).or_else(|| odd("'"))
}

/// A compound command that has begun.
#[derive(Clone)]
struct Open {
    word: &'static str,
    at: Range<usize>,
    /// The keyword that has to come next.
    expects: &'static str,
    /// That keyword where it is only an argument, as in `if test -f a then`.
    swallowed: Option<Range<usize>>,
}

impl Open {
    fn unclosed(&self) -> Found {
        (Mistake::Unclosed(self.word, self.expects), self.at.clone())
    }
}

/// What the tokens before a fault leave open.
#[derive(Default)]
struct Scan {
    open: Vec<Open>,
    /// The first command that is closed further left than it began, and so by a word that was meant for another.
    misaligned: Option<Open>,
    /// A quote or a here-document that takes in the lines after it by mistake.
    cause: Option<Found>,
    /// The last token that is no line break.
    last: Range<usize>,
    /// Whether the script may change its own syntax.
    is_unsure: bool,
}

impl Scan {
    fn until(text: &str, end: usize) -> Self {
        let (mut scan, mut base, mut documents) = (Self::default(), 0, Vec::new());
        let (mut lexer, mut is_start, mut previous) = (Lexer::new(text), true, Token::Newline);
        while let Some(token) = lexer.next_lexed_token() {
            let at = base + token.span.start.offset()..base + token.span.end.offset();
            let is_needed = at.start < end || token.kind == Token::Newline && !documents.is_empty();
            let Some(word) = text.get(at.clone()).filter(|_| is_needed && scan.cause.is_none())
            else {
                break;
            };
            match (previous, token.kind) {
                (_, Token::Newline) if !documents.is_empty() => {
                    base = documents
                        .drain(..)
                        .fold(at.end, |start, it| scan.skip_document(text, start, it));
                    lexer = Lexer::new(&text[base..]);
                }
                (Token::HereDoc | Token::HereDocStrip, _) => {
                    documents.push((scan.last.start..at.end, previous == Token::HereDocStrip));
                }
                _ => scan.cause = runaway_quote(text, at.clone()),
            }
            scan.is_unsure |= is_start && word == "alias";
            is_start = scan.step(text, at.clone(), is_start)
                || !token.kind.is_word_like() && !word.contains(['<', '>', '{', '}']);
            if token.kind != Token::Newline {
                scan.last = at;
            }
            previous = token.kind;
        }
        scan
    }

    /// Takes the token at `at` into account, and tells whether it is a keyword after which a command starts.
    fn step(&mut self, text: &str, at: Range<usize>, is_start: bool) -> bool {
        let word = &text[at.clone()];
        let pairs = [
            ("if", "then"),
            ("for", "do"),
            ("while", "do"),
            ("until", "do"),
            ("select", "do"),
            ("case", "esac"),
            ("{", "}"),
            ("(", ")"),
        ];
        let is_in_case = self.open.last().is_some_and(|it| it.word == "case");
        let may_open = is_start
            || word == "(" && !is_in_case
            || word == "{" && text[at.end..].starts_with('\n');
        if let Some((word, expects)) =
            pairs.into_iter().find(|(opener, _)| may_open && *opener == word)
        {
            self.open.push(Open { word, at, expects, swallowed: None });
            return !matches!(word, "for" | "select" | "case");
        }
        let Some(open) = self.open.last_mut() else { return is_start && word == "!" };
        match word {
            _ if !is_start && word != ")" => {
                if word == open.expects {
                    open.swallowed.get_or_insert(at);
                }
                return false;
            }
            "elif" if open.expects == "fi" => open.expects = "then",
            "then" | "do" if word == open.expects => {
                (open.expects, open.swallowed) = (if word == "do" { "done" } else { "fi" }, None);
            }
            _ if word == open.expects => {
                let line = |at: usize| line_before(text, at);
                let indent = |at: usize| line(at).len() - line(at).trim_start().len();
                let is_first = line(at.start).trim_start().is_empty();
                let is_else_if = line(open.at.start).trim() == "else";
                if self.misaligned.is_none()
                    && is_first
                    && (is_else_if || indent(at.start) < indent(open.at.start))
                {
                    self.misaligned = Some(open.clone());
                }
                self.open.pop();
            }
            _ => return matches!(word, "else" | "!"),
        }
        true
    }

    /// Where the here-document of `operator`, whose body is at `start`, ends.
    fn skip_document(
        &mut self,
        text: &str,
        start: usize,
        (operator, drops_tabs): (Range<usize>, bool),
    ) -> usize {
        let word = text[operator.clone()].trim_start_matches(|it: char| it.is_ascii_digit());
        let word = word
            .trim_start_matches('<')
            .trim_start_matches('-')
            .trim()
            .replace(['"', '\'', '\\'], "");
        let (mut at, mut cause, mut has_inner) = (start, None, false);
        for line in text[start..].split_inclusive('\n') {
            let own = line.trim_end_matches('\n');
            let own = if drops_tabs { own.trim_start_matches('\t') } else { own };
            if own == word {
                self.cause = self.cause.take().or(cause.filter(|_| has_inner));
                return at + line.len();
            } else if cause.is_none() && own.trim() == word && !has_inner {
                let mistake = if own.starts_with(&word) {
                    Mistake::PaddedTerminator
                } else {
                    Mistake::IndentedTerminator
                };
                let start = at + line.len() - line.trim_start().len();
                cause = Some((mistake, start..start + word.len()));
            }
            has_inner |= line.contains("<<");
            at += line.len();
        }
        self.cause.get_or_insert(cause.unwrap_or((Mistake::NoTerminator, operator)));
        text.len()
    }
}

/// The quote in the bytes `word` that is closed in a later line, and there by one that looks meant to open.
fn runaway_quote(text: &str, word: Range<usize>) -> Option<Found> {
    let start = word.start;
    let (first, _) = text[word].split_once('\n').filter(|(first, _)| !first.ends_with('\\'))?;
    let rest = &text[start + first.len()..];
    let (opener, closer, at) = unclosed_in(first).filter(|(opener, closer, _)| opener == closer)?;
    let (before, after) = rest.split_once(closer)?;
    let looks_opening = before.ends_with([' ', '=', '('])
        && !after.is_empty()
        && !after.starts_with([' ', '\n', ')', ';', '"', '\'']);
    looks_opening.then_some((Mistake::Unclosed(opener, closer), start + at..start + at + 1))
}
