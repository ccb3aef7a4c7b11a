//! What the shell expands in a word.

use std::ops::Range;

use shuck_ast::{
    self as ast, ArithmeticExpansionSyntax, BourneParameterExpansion as Expansion, ParameterOp,
    VarRef, WordPart, WordPartNode,
};

use super::commands::Walk;
use super::{Syntax, range};
use crate::check::lint::shell::bashisms::Bashism;

/// The variables that scripts commonly read, and that only bash sets.
const OF_BASH: [&str; 9] = [
    "BASHPID",
    "BASH_SOURCE",
    "EUID",
    "HOSTNAME",
    "OSTYPE",
    "PIPESTATUS",
    "RANDOM",
    "SECONDS",
    "UID",
];

impl Walk<'_, '_> {
    /// Walks what the shell expands in a word.
    pub(super) fn expansions(&mut self, word: &ast::Word) {
        if word.has_active_brace_expansion() {
            self.bashism(Bashism::Braces, range(word.span));
        }
        self.expansions_but_braces(word);
    }

    /// No shell expands braces in the value of an assignment.
    pub(super) fn expansions_but_braces(&mut self, word: &ast::Word) {
        let whole = range(word.span);
        if matches!(self.written(&whole).as_bytes(), [b'~'] | [b'~', b'/', ..]) {
            self.note(Syntax::Tilde, whole.start..whole.start + 1);
        }
        self.parts(&word.parts);
    }

    fn parts(&mut self, parts: &[WordPartNode]) {
        for part in parts {
            let at = range(part.span);
            match &part.kind {
                WordPart::Literal(_) | WordPart::ZshQualifiedGlob(_) | WordPart::Length(_) => {}
                WordPart::SingleQuoted { dollar: false, .. } => {}
                WordPart::SingleQuoted { .. } => self.bashism(Bashism::DollarQuote, at),
                WordPart::DoubleQuoted { parts, .. } => {
                    self.nested(false, |walk| walk.parts(parts))
                }
                WordPart::Variable(name) => self.variable(name.as_str(), at),
                WordPart::CommandSubstitution { body, .. } => self.substitution(body, at),
                WordPart::ProcessSubstitution { body, .. } => {
                    self.bashism(Bashism::ProcessSubstitution, at);
                    self.subshell(body);
                }
                WordPart::ArithmeticExpansion { syntax, expression_word_ast, .. } => {
                    self.arithmetic(*syntax, at);
                    self.nested(false, |walk| walk.parts(&expression_word_ast.parts));
                }
                WordPart::Parameter(it) => {
                    it.bourne().into_iter().for_each(|it| self.parameter(it, at.clone()))
                }
                WordPart::ParameterExpansion { reference, operator, operand_word_ast, .. } => {
                    self.operation(reference, operator, operand_word_ast.as_deref(), at);
                }
                WordPart::ArrayAccess(_)
                | WordPart::ArrayLength(_)
                | WordPart::ArrayIndices(_)
                | WordPart::ArraySlice { .. } => self.bashism(Bashism::Element, at),
                WordPart::Substring { .. } => self.bashism(Bashism::Substring, at),
                WordPart::IndirectExpansion { .. } | WordPart::PrefixMatch { .. } => {
                    self.bashism(Bashism::Indirection, at)
                }
                WordPart::Transformation { .. } => self.bashism(Bashism::Transformation, at),
            }
        }
    }

    pub(super) fn substitution(&mut self, body: &ast::StmtSeq, at: Range<usize>) {
        let written = self.written(&at);
        if written.starts_with('`') && written.contains('\\') {
            // The shell takes out backslashes before it parses this, which the parser does not.
            return self.parsed.calls.push(self.source.unread());
        }
        self.check_substitution(body, at.clone());
        let file = written.trim_start_matches(['$', '(', '`', ' ']).strip_prefix('<');
        if file.is_some_and(|it| it.trim_end_matches([')', '`']).split_whitespace().count() == 1) {
            self.bashism(Bashism::FileContent, at);
        }
        self.subshell(body);
    }

    fn arithmetic(&mut self, syntax: ArithmeticExpansionSyntax, at: Range<usize>) {
        let written = self.written(&at);
        let is_name = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
        if syntax == ArithmeticExpansionSyntax::LegacyBracket {
            self.bashism(Bashism::BracketArithmetic, at);
        } else if written.split(|it| !is_name(it) && it != '$').any(|name| name == "RANDOM") {
            self.bashism(Bashism::Variable("RANDOM"), at);
        } else if !written[written.len().min(3)..].contains(['(', '`', '{'])
            && ["**", "++)", "--)", "10#"].iter().any(|it| written.contains(it))
        {
            self.bashism(Bashism::ArithmeticOperator, at);
        }
    }

    pub(super) fn variable(&mut self, name: &str, at: Range<usize>) {
        if name == "HOME" {
            self.note(Syntax::Home, at);
        } else if let Some(name) = OF_BASH.iter().find(|it| **it == name) {
            // Terraform and envsubst may have been meant to fill in `${HOSTNAME}`.
            if !matches!(*name, "HOSTNAME" | "UID") || !self.written(&at).contains('{') {
                self.bashism(Bashism::Variable(name), at);
            }
        }
    }

    pub(super) fn parameter(&mut self, expansion: &Expansion, at: Range<usize>) {
        match expansion {
            Expansion::Access { reference } | Expansion::Length { reference }
                if reference.subscript.is_some() =>
            {
                self.bashism(Bashism::Element, at);
            }
            Expansion::Access { reference } => self.variable(reference.name.as_str(), at),
            Expansion::Length { .. } => {}
            Expansion::Indices { .. } => self.bashism(Bashism::Element, at),
            Expansion::Indirect { .. } | Expansion::PrefixMatch { .. } => {
                self.bashism(Bashism::Indirection, at)
            }
            Expansion::Slice { .. } => self.bashism(Bashism::Substring, at),
            Expansion::Transformation { .. } => self.bashism(Bashism::Transformation, at),
            Expansion::Operation { reference, operator, operand_word_ast, .. } => {
                self.operation(reference, operator, operand_word_ast.as_deref(), at);
            }
        }
    }

    fn operation(
        &mut self,
        variable: &VarRef,
        operator: &ParameterOp,
        operand: Option<&ast::Word>,
        at: Range<usize>,
    ) {
        use ParameterOp::{LowerAll, LowerFirst, ReplaceAll, ReplaceFirst, UpperAll, UpperFirst};
        match operator {
            _ if variable.subscript.is_some() => self.bashism(Bashism::Element, at),
            ReplaceFirst { .. } | ReplaceAll { .. } => self.bashism(Bashism::Replacement, at),
            UpperFirst | UpperAll | LowerFirst | LowerAll => self.bashism(Bashism::LetterCase, at),
            _ => {}
        }
        operand.into_iter().for_each(|word| self.nested(true, |walk| walk.parts(&word.parts)));
    }
}
