//! What the texts of a changed system or platform may be.
//!
//! Facts are written into shell, units, paths and Jinja as they stand. So a text has to be a plain
//! name, unless its field has another rule, or a known system or platform has that very text there.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::sync::OnceLock;

use bootstrap_document::{Finding, Findings, Form, InvalidValue, Path, code};
use bootstrap_model::{AbsolutePath, AccountName, Data, Section, UnitName};

use super::{AllFacts, Described, tree};

/// Facts are searched one by one for each file and account of a machine, which this keeps quick.
const MOST_TEXTS: usize = 5_000;
const MOST_BYTES: usize = 1_024;

/// What a text has to be.
#[derive(Clone, Copy)]
pub(crate) enum Rule {
    /// Such as that of a program or package.
    Name,
    Path,
    /// A path from some directory downwards.
    RelativePath,
    /// A name, or else a path.
    Shell,
    Unit,
    Account,
    /// The name of an environment variable, or a part of one.
    Variable,
    /// The start of a URL.
    Scheme,
    /// A program and its arguments, none of which needs quotes.
    Command,
    /// The keys that lead to a value of cloud-init's instance data.
    Lookup,
    /// Words for a finding.
    Sentence,
}

impl Rule {
    fn check(self, text: &str) -> Result<(), InvalidValue> {
        InvalidValue::unless(text.len() <= MOST_BYTES, "expected at most 1,024 bytes")?;
        let (holds, expected) = match self {
            Self::Name => (
                is_word(text, "_.-+@") && !text.starts_with(['-', '.']),
                "expected a name of letters, digits and `_.-+@`, without a directory",
            ),
            Self::Path => {
                AbsolutePath::new(text)?;
                let expected = "expected a path below `/`, of letters, digits and `_.-+@`";
                (is_word(text, "_.-+@/") && text != "/", expected)
            }
            Self::RelativePath => (
                Self::Path.check(&format!("/{text}")).is_ok() && !text.starts_with('-'),
                "expected a relative path without `..`, of letters, digits and `_.-+@`",
            ),
            Self::Shell if text.starts_with('/') => return Self::Path.check(text),
            Self::Shell => return Self::Name.check(text),
            Self::Unit => {
                let is_template = UnitName::new(text)?.is_template();
                (
                    !is_template && !text.contains('\\'),
                    "expected a unit that is no template, without `\\`",
                )
            }
            Self::Account => return AccountName::new(text).map(drop),
            Self::Variable => {
                (is_identifier(text), "expected a variable's name, of letters, digits and `_`")
            }
            Self::Scheme => (
                text.is_empty() || is_word(text, "_.-+:/"),
                "expected letters, digits and `_.-+:/`",
            ),
            Self::Command => (
                text.split(' ').all(|word| is_word(word, "_.-+@/=:,")) && !text.starts_with('-'),
                "expected a program and its arguments, of letters, digits and `_.-+@/=:,`",
            ),
            Self::Lookup => (
                is_lookup(text),
                "expected keys such as `ds.meta_data.networks[0][\"local-ipv4\"]`",
            ),
            Self::Sentence => (!text.contains(char::is_control), "expected one line"),
        };
        InvalidValue::unless(holds, expected)
    }
}

fn is_word(text: &str, others: &str) -> bool {
    !text.is_empty() && text.chars().all(|it| it.is_ascii_alphanumeric() || others.contains(it))
}

fn is_identifier(text: &str) -> bool {
    is_word(text, "_") && !text.starts_with(|first: char| first.is_ascii_digit())
}

/// Whether `text` is names with dots between them, each followed by any indices or quoted keys in brackets.
fn is_lookup(text: &str) -> bool {
    let is_subscript = |inside: &str| {
        let key = ['"', '\''].iter().find_map(|&it| inside.strip_prefix(it)?.strip_suffix(it));
        key.map_or(inside.parse::<u16>().is_ok(), |key| is_word(key, "_-:/"))
    };
    // Python's own attributes lead out of the data.
    !text.contains("__")
        && text.split('.').all(|step| {
            let mut parts = step.split('[');
            parts.next().is_some_and(is_identifier)
                && parts.all(|part| part.strip_suffix(']').is_some_and(is_subscript))
        })
}

/// The shape of the facts, and the texts that the known systems or platforms have in each field.
pub(crate) struct KnownTexts {
    pub(super) form: Form,
    /// Gathered only once a text is neither allowed by its rule nor inherited.
    of_all: OnceLock<Texts>,
}

/// Texts, each with its field.
type Texts = HashSet<(String, String)>;

impl KnownTexts {
    pub(crate) fn of<T: Described>() -> Self {
        Self { form: Form::of::<AllFacts<T>>(), of_all: OnceLock::new() }
    }

    fn gather(&self, facts: impl IntoIterator<Item = Section>) -> Texts {
        let mut texts = Texts::new();
        for facts in facts {
            visit(&Data::Map(facts), &self.form, "", &Path::root, &mut |field, _, text| {
                texts.insert((field.into(), text.into()));
            });
        }
        texts
    }
}

/// Everything that is wrong with the facts that `value` has changed, each with its path among them.
pub(super) fn check<T: Described>(value: &T) -> Findings {
    let (base, known) = (value.original(), T::known_texts());
    let changed = match value.fields_unlike(base) {
        Ok(changed) => Data::Map(changed),
        Err(past_limit) => return past_limit.into(),
    };
    let inherited = LazyCell::new(|| known.gather(base.fields_unlike(value)));
    let of_all = || known.of_all.get_or_init(|| known.gather(T::KNOWN.iter().flat_map(tree)));
    let (mut findings, mut count) = (Findings::new(), 0);
    visit(&changed, &known.form, "", &Path::root, &mut |field, at, text| {
        count += 1;
        let rule = T::RULES.iter().find(|(it, _)| *it == field).map_or(Rule::Name, |(_, it)| *it);
        let Err(why) = rule.check(text) else { return };
        let text = (field.into(), text.into());
        if !inherited.contains(&text) && !of_all().contains(&text) {
            findings.push(why.finding(code::INVALID_VALUE, at()));
        }
    });
    if count > MOST_TEXTS {
        let message = format!("the changed facts of a {} have at most {MOST_TEXTS} texts", T::NOUN);
        findings.push(Finding::error(code::LIMIT_EXCEEDED, Path::root(), message));
    }
    value.check_across(base, &mut findings);
    findings
}

type LazyPath<'p> = &'p dyn Fn() -> Path;

/// Hands each text to `found`, with its field and its path. The keys of the mapping `links` are in
/// the field `links`, and its values in `links.*`.
fn visit(
    data: &Data,
    form: &Form,
    field: &str,
    at: LazyPath<'_>,
    found: &mut dyn FnMut(&str, LazyPath<'_>, &str),
) {
    if let Some(text) = data.as_str() {
        found(field, at, text);
    }
    for (index, item) in data.items().iter().enumerate() {
        let form = if let Form::List(inner) = form { inner } else { form };
        visit(item, form, field, &|| at().join(index), found);
    }
    for (key, value) in data.as_section().into_iter().flat_map(|section| section.named()) {
        let at = || at().join(key.to_owned());
        let (step, form) = match form {
            Form::Map(inner) => {
                found(field, &at, key);
                ("*", &**inner)
            }
            Form::Record(fields) => {
                (key, fields.iter().find(|(name, _)| *name == key).map_or(form, |(_, it)| it))
            }
            _ => (key, form),
        };
        let field = if field.is_empty() { step.into() } else { format!("{field}.{step}") };
        visit(value, form, &field, &at, found);
    }
}
