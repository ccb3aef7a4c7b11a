//! clusterctl's substitution of `${NAME}`, which acts on the text of manifests before it is parsed.

mod evaluate;
mod glob;
mod parse;

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use bootstrap_document::yaml::Dialect;
use bootstrap_document::{Document, Finding, Findings, Path, Span, code, limits, locate, path};
use serde_json::Value as Json;

use self::evaluate::{Evaluator, Refusal};
use self::parse::{Piece, Use, Word, pieces};
use super::variables::{Names, missing};
use crate::{Source, Values, Variable, VariableType};

impl Values {
    /// Fills in the variables of a cluster template, as `clusterctl generate yaml` does.
    ///
    /// ```
    /// use bootstrap_convert::Values;
    ///
    /// let values = Values::new().set("VERSION", "v1.34.0");
    /// assert_eq!(values.substitute("${VERSION#v} ${ZONE:=a} $HOME $${PATH}")?, "1.34.0 a $HOME ${PATH}");
    /// # Ok::<(), bootstrap_convert::Findings>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Every missing variable and every malformed `${`, each with its line and column.
    pub fn substitute(&self, text: &str) -> Result<String, Findings> {
        Ok(Filled::new(text, &mut Names::new(Some(self)))?.text)
    }
}

/// The documents of a text, filled in if there are values. Their spans are those of `text`.
pub(crate) fn documents<'a>(
    text: &'a str,
    names: &mut Names<'_>,
) -> Result<Vec<Document<'a>>, Findings> {
    names.has_manifests = true;
    if names.values.is_none() || !text.contains('$') {
        return Document::yaml_stream(text, Dialect::Kubernetes);
    }
    let filled = Filled::new(text, names)?;
    let as_written = |span: Span| filled.as_written(span);
    match Document::yaml_stream(&filled.text, Dialect::Kubernetes) {
        Ok(documents) => Ok(documents.into_iter().map(|it| it.rebase(text, as_written)).collect()),
        Err(findings) => {
            let moved = findings.into_iter().map(|mut finding| {
                (finding.span, finding.position) = (finding.span.map(as_written), None);
                finding
            });
            Err(locate(text, moved))
        }
    }
}

/// The variables of an input and its patches. The first use of each tells its default.
pub(crate) fn variables(source: &Source<'_>) -> Result<Vec<Variable>, Findings> {
    let mut defaults = BTreeMap::new();
    for source in [source].into_iter().chain(&source.patches) {
        let text = bootstrap_document::text(source.bytes).map_err(|it| source.claim(it))?;
        for piece in pieces(text) {
            let piece = piece.map_err(|place| source.claim(locate(text, [malformed(place)])))?;
            if let Word::Use(found) = piece.word {
                defaults.entry(found.name).or_insert_with(|| default_of(&found));
            }
        }
    }
    let variable = |(name, default): (&str, Option<String>)| Variable {
        name: name.into(),
        kind: VariableType::String,
        items: None,
        choices: Vec::new(),
        default: default.map(Json::from),
        description: None,
        file: None,
    };
    Ok(defaults.into_iter().map(variable).collect())
}

/// To clusterctl any argument makes a variable optional, even the pattern of `${NAME#v}`.
fn default_of(found: &Use<'_>) -> Option<String> {
    let spelled = found.arguments.iter().map(|argument| match argument {
        Word::Text(text) => text.to_string(),
        Word::Use(inner) => format!("${{{}}}", inner.name),
    });
    let is_default = matches!(found.operator, "=" | ":=" | ":-" | ":?" | ":+");
    (!found.arguments.is_empty()).then(|| spelled.filter(|_| is_default).collect())
}

fn malformed(place: Range<usize>) -> Finding {
    Finding::error(code::SYNTAX, Path::root(), "clusterctl knows no such form of `${...}`")
        .help("if this is for the shell, write `$${`")
        .at(Span::new(place))
}

/// A text with its variables filled in.
struct Filled {
    text: String,
    /// For each piece, where it starts in `text` and where it stands in the text as it was written.
    pieces: Vec<(usize, Range<usize>)>,
}

impl Filled {
    fn new(text: &str, names: &mut Names<'_>) -> Result<Self, Findings> {
        limits::check_size(text.as_bytes())?;
        let mut filled = Self { text: String::with_capacity(text.len()), pieces: Vec::new() };
        let (mut findings, mut seen) = (Findings::new(), HashSet::new());
        let mut evaluator = Evaluator::new(names);
        for piece in pieces(text) {
            let Ok(Piece { place, word }) = piece.map_err(|place| findings.push(malformed(place)))
            else {
                continue;
            };
            let span = Span::new(place.clone());
            filled.pieces.push((filled.text.len(), place));
            let found = match word {
                Word::Text(text) => {
                    filled.text.push_str(&text);
                    continue;
                }
                Word::Use(found) => found,
            };
            let is_given = evaluator.names.ask(found.name).is_some();
            if seen.insert(found.name) && !is_given && found.arguments.is_empty() {
                findings.push(missing(found.name, Path::root()).at(span));
            }
            match evaluator.value(&found) {
                Ok(value) if filled.text.len() + value.len() <= limits::INPUT_BYTES => {
                    filled.text.push_str(&value)
                }
                Err(Refusal::BadSubstring) => {
                    let message =
                        "this part of the value ends before it starts, or splits a character";
                    let at = path![found.name.to_owned()];
                    findings.push(Finding::error(code::INVALID_VARIABLE, at, message).at(span));
                }
                _ => {
                    let most = limits::INPUT_BYTES >> 20;
                    let message = format!("the variables make more than the limit of {most} MiB");
                    let finding = Finding::error(code::LIMIT_EXCEEDED, Path::root(), message);
                    findings.push(finding.at(span));
                    break;
                }
            }
        }
        if findings.has_errors() { Err(locate(text, findings)) } else { Ok(filled) }
    }

    /// The span in the written text for one in the filled text. Within a value, it is the whole `${...}`.
    fn as_written(&self, span: Span) -> Span {
        let place = |offset: usize| {
            let index =
                self.pieces.partition_point(|(start, _)| *start <= offset).saturating_sub(1);
            let Some((start, written)) = self.pieces.get(index) else { return 0..0 };
            let end = self.pieces.get(index + 1).map_or(self.text.len(), |(next, _)| *next);
            let copied = written.start + offset - start;
            if end - start == written.len() { copied..copied + 1 } else { written.clone() }
        };
        let Range { start, end } = span.range();
        let first = place(start).start;
        Span::new(first..if end > start { place(end - 1).end } else { first })
    }
}
