//! Mistakes that the parser lets pass, and that show in its tree.

use std::ops::Range;

use shuck_ast::{self as ast, Stmt, StmtSeq};

use super::braces::Stray;
use super::commands::Walk;
use super::words::find_expansions;
use super::{braces, line_before, range, rejected};
use crate::check::lint::call::{Call, Caller};
use crate::check::lint::shell::holes;
use crate::check::lint::shell::syntax::Mistake;

const BLANKS: [char; 2] = [' ', '\t'];

impl Walk<'_, '_> {
    /// Keeps the mistake in the bytes `range` of the script, unless one before it is known.
    pub(super) fn mistake(&mut self, mistake: Mistake, range: Range<usize>) {
        self.placed_mistake(mistake, self.source.place(range));
    }

    fn placed_mistake(&mut self, mistake: Mistake, range: Range<usize>) {
        if self.parsed.mistake.as_ref().is_none_or(|(_, first)| range.start < first.start) {
            self.parsed.mistake = Some((mistake, range));
        }
    }

    /// Finds the `;` of `do;`, `&;` and `; ;`, and a command that follows another with nothing between them.
    pub(super) fn check_separators(&mut self, statement: &Stmt, is_first: bool) {
        let start = statement.span.start.offset();
        let before = self.written(&(0..start)).trim_end_matches(BLANKS);
        // The span of a group starts inside its bracket.
        let outside = before.trim_end_matches([' ', '\t', '(', '{', '!']);
        if !is_first && !outside.ends_with(['\n', ';', '&']) {
            let mistake =
                if before.ends_with('(') { Mistake::Parenthesis } else { Mistake::Unseparated };
            self.mistake(mistake, start..start + 1);
        }
        let before = before.trim_end();
        if let Some(rest) = before.strip_suffix(';').filter(|_| is_first) {
            let line = line_before(rest, rest.trim_end().len());
            if ["do", "then", "else"].iter().any(|it| line.ends_with(it)) && !line.contains('#') {
                self.mistake(Mistake::EmptyCommand, rest.len()..before.len());
            }
        }
        let after = |end: usize| self.written(&(end..self.masked.text.len()));
        let after = match statement.terminator_span {
            Some(terminator) => after(terminator.end.offset()).trim_start_matches(BLANKS),
            // The next line may be that of a here-document.
            None if self.written(&range(statement.span)).contains("<<") => return,
            None => {
                let own = self.written(&range(statement.span)).trim_end();
                let Some(rest) = after(start + own.len()).strip_prefix('\n') else { return };
                rest.trim_start()
            }
        };
        if after.starts_with(';') && !after[1..].starts_with([';', '&']) {
            let at = self.masked.text.len() - after.len();
            self.mistake(Mistake::EmptyCommand, at..at + 1);
        }
    }

    /// Finds a `(` outside quotes, and a `${` that is not closed, in the words of one command.
    pub(super) fn check_words<'t>(&mut self, words: impl Iterator<Item = &'t ast::Word>) {
        let mut takes_arrays = None;
        for word in words {
            let whole = range(word.span);
            let written = self.source.script.get(whole.clone()).unwrap_or_default();
            let takes_arrays = *takes_arrays.get_or_insert(
                matches!(written, "alias" | "eval" | "let") || written.starts_with("!("),
            );
            if takes_arrays || !written.bytes().any(|byte| matches!(byte, b'(' | b'{' | b'`')) {
                continue;
            }
            let mut expansions = Vec::new();
            find_expansions(&word.parts, &mut expansions);
            if let Some((mistake, at)) = self.unquoted_bracket(whole, &expansions) {
                self.mistake(mistake, at..at + 1);
            }
        }
    }

    fn unquoted_bracket(
        &self,
        word: Range<usize>,
        expansions: &[Range<usize>],
    ) -> Option<(Mistake, usize)> {
        let (text, mut at, mut quote) = (self.masked.text.as_bytes(), word.start, None);
        let mut expansions = expansions.iter().peekable();
        while at < word.end {
            if quote != Some(b'\'')
                && let Some(mistake) = self.unclosed_expansion(at)
            {
                return Some((mistake, at));
            } else if let Some(expansion) = expansions.next_if(|it| it.start <= at) {
                at = expansion.end.max(at);
                continue;
            }
            match (*text.get(at)?, quote) {
                (byte, Some(open)) if byte == open => quote = None,
                (_, Some(b'\'')) => {}
                (b'\\', _) => at += 1,
                (byte @ (b'\'' | b'"'), None) => quote = Some(byte),
                // The tree may be wrong about where an expansion is.
                (b'$', _) if matches!(text.get(at + 1), Some(b'(' | b'{' | b'\'' | b'[')) => {
                    return None;
                }
                (b'`', _) => return None,
                (b'(', None) => {
                    let before = text[word.start..at].last();
                    let is_pattern = before.is_some_and(|it| b"?*+@!".contains(it));
                    let may_be_right = is_pattern && self.may_have_extglob();
                    return (!may_be_right).then_some((Mistake::Parenthesis, at));
                }
                _ => {}
            }
            at += 1;
        }
        None
    }

    /// The mistake, if a `${` or a backquote at `start` has no end.
    fn unclosed_expansion(&self, start: usize) -> Option<Mistake> {
        let rest = self.source.script.get(start..)?;
        if let Some(inside) = rest.strip_prefix('`') {
            return (!inside.contains('`')).then_some(Mistake::Unclosed("`", "`"));
        }
        let inside = rest.strip_prefix("${")?;
        let after_name = inside.trim_start_matches(|it: char| it.is_alphanumeric() || it == '_');
        // A default, a replacement and an expression of Terraform may go on in the next line.
        let may_go_on = after_name.len() == inside.len()
            || after_name.trim_start_matches(' ').starts_with(|it| "!&(+-./:<=>?[|".contains(it));
        let is_closed = match after_name.starts_with(['#', '%']) {
            _ if may_go_on => inside.contains('}'),
            // A pattern may have a brace of its own.
            true => inside.lines().next()?.contains('}'),
            false => holes::braces(&rest[1..]).is_some(),
        };
        (!is_closed).then_some(Mistake::Unclosed("${", "}"))
    }

    /// Finds the `]]` of `[[ -e /a]]`, which is a part of the word before it.
    pub(super) fn check_conditional(&mut self, conditional: &ast::ConditionalCommand) {
        let before = self.written(&(0..conditional.right_bracket_span.start.offset()));
        if !before.ends_with([' ', '\t', '\n', ')']) {
            self.mistake(Mistake::Unclosed("[[", " ]]"), range(conditional.left_bracket_span));
        }
    }

    /// Whether `@(a|b)` may be a pattern. The shell that reads a file may have been told so elsewhere.
    fn may_have_extglob(&self) -> bool {
        matches!(self.source.caller, Caller::File(_)) && !self.masked.text.starts_with("#!")
            || self.masked.text.contains("extglob")
    }

    pub(super) fn check_array(&mut self, assignment: Range<usize>) {
        let rest = self.written(&(assignment.start..self.masked.text.len()));
        if !rest.contains(')') {
            self.mistake(Mistake::Unclosed("(", ")"), assignment);
        }
    }

    /// Finds `[ -f a]` and `NAME = value`. These are valid commands, which fail when they run.
    pub(super) fn check_call(&mut self, call: &Call<'_>) {
        let [first, .., last] = &call.words[..] else { return };
        let mistake = match first.as_str().unwrap_or_else(|| call.spelling(first)) {
            // A variable may hold the closing bracket.
            "[" if last.as_str().map_or(call.spelling(last).ends_with(']'), |it| it != "]") => {
                Mistake::TestBracket
            }
            name if name.starts_with('[')
                && !matches!(name, "[" | "[[")
                && call.spelling(last).ends_with(']') =>
            {
                Mistake::TestBracket
            }
            name if call.spelling(&call.words[1]) == "="
                && name.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_') =>
            {
                Mistake::SpacedAssignment
            }
            _ => return,
        };
        self.placed_mistake(mistake, first.range.start..last.range.end);
    }

    /// Finds a here-document that goes on past the line that was meant to end it.
    pub(super) fn check_here_document(&mut self, document: &ast::Heredoc, operator: Range<usize>) {
        let (body, word) = (range(document.body.span), document.delimiter.cooked.as_str());
        let after = self.written(&(body.end..self.masked.text.len()));
        let rest = after.trim_start_matches('\t').strip_prefix(word);
        if word.is_empty() || !self.masked.holes_in(&operator).is_empty() {
            return;
        }
        let written = self.written(&body);
        let mut at = body.start;
        // After an inner `<<`, such a line may belong to a script that the document holds.
        let inner = written.find("<<").map(|offset| body.start + offset);
        for line in written.split_inclusive('\n') {
            if line.trim() == word && (rest.is_none() || inner.is_some_and(|inner| at < inner)) {
                let is_indented = line.trim_end() != word && !document.delimiter.strip_tabs
                    || line.starts_with(' ');
                let mistake = if is_indented {
                    Mistake::IndentedTerminator
                } else {
                    Mistake::PaddedTerminator
                };
                let start = at + line.len() - line.trim_start().len();
                return self.mistake(mistake, start..start + word.len());
            }
            at += line.len();
        }
        if after.trim().is_empty() {
            self.mistake(Mistake::NoTerminator, operator);
        } else if rest.is_some_and(|it| it.starts_with(BLANKS)) {
            // The parser takes this line for the end, and a shell does not.
            self.mistake(Mistake::PaddedTerminator, body.end..body.end + word.len());
        }
    }

    /// The parser drops what it cannot read inside `$(…)`. Only one that looks like it is parsed again.
    pub(super) fn check_substitution(&mut self, body: &StmtSeq, whole: Range<usize>) {
        let inside = self.written(&whole).strip_prefix("$(").and_then(|it| it.strip_suffix(')'));
        let Some(inside) = inside.filter(|it| !it.contains('<')) else { return };
        let is_suspect = body.is_empty()
            || inside.contains([';', '\n'])
            || inside.split('|').skip(1).any(|it| !it.is_empty() && it.trim().is_empty())
            || inside.trim_end().ends_with(['|', '&']);
        let result = is_suspect.then(|| self.budget.parse(inside)).flatten();
        let fault = result.as_ref().and_then(|it| it.diagnostics.first());
        if let Some((mistake, at)) = fault.and_then(|it| rejected::explain(inside, it))
            && braces::without(Stray::All, inside).is_none()
        {
            self.mistake(mistake, whole.start + 2 + at.start..whole.start + 2 + at.end);
        }
    }
}
