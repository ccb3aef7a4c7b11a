//! Keys that the caller does not let one input have.

use bootstrap_document::{Finding, Findings, Node, Path, Segment, Value, code};

use super::skip::is_alike;

/// What becomes of a key. Where two rules meet, the greater one holds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rule {
    LeaveOut,
    Forbid,
}

/// Paths whose steps are joined by dots, each with its rule.
#[derive(Clone, Default)]
pub(crate) struct Restrictions(Vec<(String, Rule)>);

impl Restrictions {
    pub(super) fn add(&mut self, keys: impl IntoIterator<Item: AsRef<str>>, rule: Rule) {
        self.0.extend(keys.into_iter().map(|key| (key.as_ref().into(), rule)));
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The same, for a format in which the two top-level keys of each pair mean one thing.
    pub(crate) fn with_synonyms(&self, pairs: &[(&str, &str)]) -> Self {
        let both_ways = || pairs.iter().flat_map(|&(one, other)| [(one, other), (other, one)]);
        let synonyms = self.0.iter().flat_map(|(path, rule)| {
            let (key, rest) = path.split_at(path.find('.').unwrap_or(path.len()));
            let known = both_ways().filter(move |(name, _)| is_alike(name, key));
            known.map(move |(_, synonym)| ([synonym, rest].concat(), *rule))
        });
        Self(self.0.iter().cloned().chain(synonyms).collect())
    }

    /// Takes the keys out of a tree, and gives a finding at each.
    pub(crate) fn apply(&self, root: &mut Node<'_>) -> Findings {
        let paths = Vec::from_iter(self.0.iter().map(|(path, rule)| (path.as_str(), *rule)));
        let mut found = Findings::new();
        restrict(root, &paths, &mut Vec::new(), &mut found);
        found
    }
}

/// The refusal of something that could hold a key which its input may not have.
pub(crate) fn unchecked(at: Path, what: &str) -> Finding {
    let message = format!("some keys are not allowed in this input, and {what} could hide them");
    Finding::error(code::FORBIDDEN, at, message).help("write the settings themselves")
}

fn restrict(
    node: &mut Node<'_>,
    paths: &[(&str, Rule)],
    at: &mut Vec<Segment>,
    found: &mut Findings,
) {
    if paths.is_empty() {
        return;
    }
    match &mut node.value {
        Value::List(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                let (rule, below) = follow(paths, &index.to_string());
                at.push(index.into());
                // To take an item out would change the paths of those after it.
                found.extend(rule.map(|_| finding(Rule::Forbid, Path::root().concat(at))));
                restrict(item, &below, at, found);
                at.pop();
            }
        }
        Value::Map(entries) => entries.retain_mut(|(key, value)| {
            let (rule, below) = follow(paths, &key.key_text());
            at.push(key.key_text().into_owned().into());
            match rule {
                Some(rule) => found.push(finding(rule, Path::root().concat(at)).at(key.span)),
                None => restrict(value, &below, at, found),
            }
            at.pop();
            rule.is_none()
        }),
        _ => {}
    }
}

/// The rule of the paths that end at `key`, and the rest of those that lead through it. A key may
/// itself hold dots, as a kernel variable does.
fn follow<'p>(paths: &[(&'p str, Rule)], key: &str) -> (Option<Rule>, Vec<(&'p str, Rule)>) {
    let (mut strictest, mut below) = (None, Vec::new());
    for &(path, rule) in paths {
        let ends = path.match_indices('.').map(|(at, _)| at).chain([path.len()]);
        for end in ends.filter(|&end| &path[..end] == "*" || is_alike(&path[..end], key)) {
            match path.get(end + 1..) {
                None | Some("*") => strictest = strictest.max(Some(rule)),
                Some(rest) => below.push((rest, rule)),
            }
        }
    }
    (strictest, below)
}

fn finding(rule: Rule, at: Path) -> Finding {
    match rule {
        Rule::Forbid => Finding::error(code::FORBIDDEN, at, "this key is not allowed here"),
        Rule::LeaveOut => Finding::warning(code::NO_EFFECT, at, "this key is left out here"),
    }
    .help("take it out")
}
