//! The values of words, and the files that commands redirect to.

use std::borrow::Cow;
use std::ops::Range;

use shuck_ast::{
    self as ast, AssignmentValue, DeclOperand, HeredocBodyPart, RedirectKind as Operator,
    RedirectTarget, WordPart, WordPartNode,
};

use super::commands::Walk;
use super::range;
use crate::check::lint::call::{Redirect, RedirectKind, Word};
use crate::check::lint::shell::bashisms::Bashism;
use crate::check::lint::shell::quotes::{Quoting, unquote};

impl<'w, 'v> Walk<'w, 'v> {
    pub(super) fn written(&self, range: &Range<usize>) -> &'w str {
        self.masked.text.get(range.clone()).unwrap_or_default()
    }

    /// A word that the tree does not hold as one.
    pub(super) fn keyword(&self, value: &str, start: usize) -> Word<'v> {
        let range = start..start + value.len();
        Word { value: Some(self.source.keep(value, &range)), range: self.source.place(range) }
    }

    pub(super) fn words<'t>(
        &mut self,
        words: impl Iterator<Item = &'t ast::Word>,
        count: usize,
    ) -> Vec<Word<'v>> {
        let mut all: Vec<Word<'v>> = Vec::with_capacity(count);
        for word in words {
            let new = self.word(word);
            let follows_c =
                || all.last()?.as_str().filter(|it| it.starts_with('-') && it.ends_with('c'));
            if new.value.is_none() && follows_c().is_some() {
                let mut expansions = Vec::new();
                find_expansions(&word.parts, &mut expansions);
                self.inner_script(range(word.span), &expansions, Quoting::Word);
            }
            all.push(new);
        }
        all
    }

    pub(super) fn word(&mut self, word: &ast::Word) -> Word<'v> {
        self.expansions(word);
        let is_pattern = word.has_active_brace_expansion()
            || self.written(&range(word.span)).starts_with('~')
            || word.parts.iter().any(|part| {
                matches!(part.kind, WordPart::Literal(_))
                    && is_glob(self.written(&range(part.span)))
            });
        self.valued(word, is_pattern)
    }

    fn valued(&self, word: &ast::Word, is_unknown: bool) -> Word<'v> {
        let (range, mut expansions) = (range(word.span), Vec::new());
        find_expansions(&word.parts, &mut expansions);
        self.literal(range, !is_unknown && expansions.is_empty(), Quoting::Word)
    }

    fn literal(&self, range: Range<usize>, is_known: bool, quoting: Quoting) -> Word<'v> {
        let written = self.source.script.get(range.clone());
        let written = written.filter(|_| is_known && self.masked.holes_in(&range).is_empty());
        let value = written.map(|it| self.source.keep(&unquote(it, &[], quoting), &range));
        Word { value, range: self.source.place(range) }
    }

    /// Keeps the bytes `range` in case that a shell is given them as its script.
    fn inner_script(&mut self, range: Range<usize>, expansions: &[Range<usize>], quoting: Quoting) {
        let statements = self.masked.statements.as_ref();
        let is_templated =
            statements.is_some_and(|it| it.start < range.end && range.start < it.end);
        let Some(written) = self.source.script.get(range.clone()).filter(|_| !is_templated) else {
            return;
        };
        let unknown = expansions.iter().chain(self.masked.holes_in(&range));
        let inside = |it: &Range<usize>| {
            it.start.saturating_sub(range.start)..it.end.saturating_sub(range.start)
        };
        let mut unknown: Vec<_> = unknown.map(inside).collect();
        unknown.sort_by_key(|it| it.start);
        let script = unquote(written, &unknown, quoting).into_owned();
        self.parsed.inner_scripts.push((self.source.place(range).start, script));
    }

    /// An argument of `export` or its like. The value of an assignment is walked with the call's assignments.
    pub(super) fn operand(&mut self, operand: &DeclOperand) -> Word<'v> {
        match operand {
            DeclOperand::Flag(word) | DeclOperand::Dynamic(word) => self.word(word),
            DeclOperand::Name(it) => self.keyword(it.name.as_str(), it.span.start.offset()),
            DeclOperand::Assignment(it) => {
                Word { value: None, range: self.source.place(range(it.span)) }
            }
        }
    }

    pub(super) fn assignment(&mut self, assignment: &ast::Assignment) -> (Cow<'v, str>, Word<'v>) {
        let (target, whole) = (&assignment.target, range(assignment.span));
        let value = match &assignment.value {
            AssignmentValue::Scalar(word) => {
                if target.subscript.is_some() {
                    self.bashism(Bashism::Element, whole);
                } else if assignment.append {
                    self.bashism(Bashism::Append, whole);
                }
                self.check_words([word].into_iter());
                self.expansions_but_braces(word);
                self.valued(
                    word,
                    assignment.append || self.written(&range(word.span)).starts_with('~'),
                )
            }
            AssignmentValue::Compound(array) => {
                self.check_array(whole.clone());
                self.bashism(Bashism::Array, whole.clone());
                array.elements.iter().for_each(|element| self.expansions(element.value()));
                Word { value: None, range: self.source.place(whole) }
            }
        };
        (self.source.keep(target.name.as_str(), &range(target.name_span)), value)
    }

    pub(super) fn redirect(&mut self, redirect: &ast::Redirect) -> Option<Redirect<'v>> {
        let whole = range(redirect.span);
        let target = match &redirect.target {
            RedirectTarget::Word(word) => {
                self.check_words([word].into_iter());
                self.word(word)
            }
            RedirectTarget::Heredoc(document) => {
                self.check_here_document(document, whole.clone());
                self.here_document(document)
            }
        };
        if redirect.fd_var.is_some() || redirect.fd.is_some_and(|number| number > 9) {
            self.bashism(Bashism::Descriptor, whole.clone());
        }
        let written = redirect.word_target().map_or("", |word| self.written(&range(word.span)));
        if ["/dev/tcp/", "/dev/udp/"]
            .iter()
            .any(|it| written.trim_start_matches(['"', '\'']).starts_with(it))
        {
            self.bashism(Bashism::NetworkPath, whole.clone());
        }
        let is_descriptor = |it: &str| it.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
        let (kind, bashism) = match redirect.kind {
            Operator::Append if self.written(&whole).starts_with('&') => {
                (RedirectKind::Append, Some(Bashism::RedirectBoth))
            }
            Operator::Append => (RedirectKind::Append, None),
            Operator::Output | Operator::Clobber | Operator::ReadWrite => {
                (RedirectKind::Write, None)
            }
            Operator::OutputBoth => (RedirectKind::Write, Some(Bashism::RedirectBoth)),
            Operator::DupOutput if !target.as_str().is_none_or(is_descriptor) => {
                (RedirectKind::Write, Some(Bashism::DuplicateToFile))
            }
            Operator::DupOutput | Operator::DupInput => return None,
            Operator::Input => (RedirectKind::Read, None),
            Operator::HereDoc | Operator::HereDocStrip => (RedirectKind::Text, None),
            Operator::HereString => (RedirectKind::Text, Some(Bashism::HereString)),
        };
        bashism.into_iter().for_each(|bashism| self.bashism(bashism, whole.clone()));
        Some(Redirect { kind, target })
    }

    fn here_document(&mut self, document: &ast::Heredoc) -> Word<'v> {
        let (whole, mut expansions) = (range(document.body.span), Vec::new());
        for part in &document.body.parts {
            let at = range(part.span);
            match &part.kind {
                HeredocBodyPart::Literal(_) => continue,
                HeredocBodyPart::Variable(name) => self.variable(name.as_str(), at),
                HeredocBodyPart::CommandSubstitution { body, .. } => self.substitution(body, at),
                HeredocBodyPart::Parameter(it) => {
                    it.bourne().into_iter().for_each(|it| self.parameter(it, at.clone()));
                }
                HeredocBodyPart::ArithmeticExpansion { .. } => {}
            }
            expansions.push(range(part.span));
        }
        let ast::HeredocDelimiter { quoted: is_literal, strip_tabs: drops_tabs, .. } =
            document.delimiter;
        let quoting = Quoting::HereDocument { is_literal, drops_tabs };
        let word = self.literal(whole.clone(), expansions.is_empty(), quoting);
        if word.value.is_none() {
            self.inner_script(whole, &expansions, quoting);
        }
        word
    }
}

/// Adds the places of those `parts` whose value only the shell knows.
pub(super) fn find_expansions(parts: &[WordPartNode], found: &mut Vec<Range<usize>>) {
    for part in parts {
        match &part.kind {
            WordPart::Literal(_) | WordPart::SingleQuoted { dollar: false, .. } => {}
            WordPart::DoubleQuoted { parts, dollar: false } => find_expansions(parts, found),
            _ => found.push(range(part.span)),
        }
    }
}

/// Whether unquoted text is a pattern for paths. No file matches a URL.
fn is_glob(text: &str) -> bool {
    text.bytes().any(|byte| matches!(byte, b'*' | b'?' | b'['))
        && text != "["
        && !text.contains("://")
}
