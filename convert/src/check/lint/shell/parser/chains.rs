//! Commands that are joined by `&&`, `||` or `|`, and which of them are meant to succeed.

use shuck_ast::{BinaryCommand, BinaryOp, Command};

use super::commands::Walk;
use super::range;
use crate::check::lint::call::{Call, Redirect, RedirectKind, Word};
use crate::check::lint::shell::bashisms::Bashism;

impl Walk<'_, '_> {
    /// A list with `&&` and `||`, or a pipeline. The tree nests them to the left, as deep as they are long.
    pub(super) fn chain(&mut self, last: &BinaryCommand) {
        let is_pipe = |link: &BinaryCommand| matches!(link.op, BinaryOp::Pipe | BinaryOp::PipeAll);
        let mut links = vec![last];
        let mut first = &*last.left;
        while let Command::Binary(link) = &first.command
            && is_pipe(link) == is_pipe(last)
        {
            links.push(link);
            first = &link.left;
        }
        if is_pipe(last) {
            self.apart(|walk| walk.statement(first));
            for link in links.into_iter().rev() {
                if link.op == BinaryOp::PipeAll {
                    self.bashism(Bashism::PipeBoth, range(link.op_span));
                }
                let before = self.parsed.calls.len();
                self.apart(|walk| walk.statement(&link.right));
                if let Some([source, tee]) = self.parsed.calls.get_mut(before.saturating_sub(1)..) {
                    pipe_text(source, tee);
                }
            }
            return;
        }
        // The calls from `expected` on are not yet known to be optional.
        let mut expected = self.parsed.calls.len();
        let (mut previous, mut is_negated) = (expected, first.negated);
        self.statement(first);
        self.context.is_chained = true;
        for link in links.into_iter().rev() {
            let (start, had_ended) = (self.parsed.calls.len(), self.may_have_ended);
            let is_tested = is_negated || self.parsed.calls[previous..].iter().any(is_test);
            let was_optional = self.context.is_optional;
            if is_tested || link.op == BinaryOp::Or {
                (self.context.is_optional, self.context.is_condition) = (true, false);
            }
            self.statement(&link.right);
            (previous, is_negated) = (start, link.right.negated);
            if link.op == BinaryOp::And {
                continue;
            }
            if !is_tested
                && !was_optional
                && self.parsed.calls[start..].last().is_some_and(gives_up)
            {
                // In `make || exit 1`, the script is meant to go on.
                self.may_have_ended = had_ended;
            } else {
                self.parsed.calls[expected..start].iter_mut().for_each(|it| it.is_optional = true);
                expected = start;
            }
        }
    }
}

/// Gives `tee` the text of the `echo` or `cat` before it, as its own here-document.
fn pipe_text<'v>(source: &Call<'v>, tee: &mut Call<'v>) {
    let text = source
        .written_text()
        .filter(|_| tee.name() == Some("tee") && source.outputs().next().is_none());
    // Some shells' `echo` undoes escapes.
    let text =
        text.filter(|it| source.name() != Some("echo") || !source.spelling(it).contains('\\'));
    tee.redirects.extend(text.map(|it| Redirect { kind: RedirectKind::Text, target: it.clone() }));
}

/// Whether a call asks a question, so that its failure is an answer.
pub(super) fn is_test(call: &Call<'_>) -> bool {
    let first = || call.arguments().first().and_then(Word::as_str).unwrap_or_default();
    match call.name().unwrap_or_default() {
        "[" | "[[" | "test" | "command" | "type" | "hash" | "which" | "false" => true,
        "grep" | "egrep" | "pgrep" | "pidof" | "getent" | "id" | "mountpoint" | "cmp" => true,
        "systemctl" => first().starts_with("is-"),
        _ => false,
    }
}

/// Whether a call ends the script as a failure.
fn gives_up(call: &Call<'_>) -> bool {
    call.words[0].as_str() == Some("exit") && call.words.get(1).and_then(Word::as_str) != Some("0")
}
