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

    /// The same, and each path that starts with the first of a pair once more with the second in its place.
    pub(crate) fn with_synonyms<'s>(
        &self,
        pairs: impl Iterator<Item = (&'s str, &'s str)> + Clone,
    ) -> Self {
        let synonyms = self.0.iter().flat_map(|(path, rule)| {
            let ends = path.match_indices('.').map(|(at, _)| at).chain([path.len()]);
            let pairs = pairs.clone();
            ends.flat_map(move |end| {
                let known = pairs.clone().filter(move |(name, _)| is_alike(name, &path[..end]));
                known.map(move |(_, synonym)| ([synonym, &path[end..]].concat(), *rule))
            })
        });
        Self(self.0.iter().cloned().chain(synonyms).collect())
    }

    /// The same for a machine, whose native sections hold the engines' own keys. Its parts could hold any.
    pub(crate) fn for_machine(&self) -> Self {
        let native = self.0.iter().flat_map(|(path, rule)| {
            ["cloudConfig", "jinjaConfig", "ignition"]
                .map(|it| (format!("native.{it}.{path}"), *rule))
        });
        let parts = (!self.is_empty()).then(|| ("native.parts".into(), Rule::Forbid));
        Self(self.0.iter().cloned().chain(native).chain(parts).collect())
    }

    /// An error for each path that is written so that it could never match.
    pub(crate) fn faults(&self) -> impl Iterator<Item = Finding> {
        let is_malformed = |path: &&String| {
            path.starts_with('/') || path.contains('[') || path.split('.').any(str::is_empty)
        };
        self.0.iter().map(|(path, _)| path).filter(is_malformed).map(|path| {
            let message =
                format!("the key `{}` to forbid or leave out is no path", path.escape_debug());
            Finding::error(code::INVALID_VALUE, Path::root(), message)
                .help("join its steps with dots, as in `users.*.shell`")
        })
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
                let (rule, mut below) = follow(paths, &index.to_string());
                // `users.shell` can only mean that of each user.
                below
                    .extend(paths.iter().filter(|(path, _)| path.starts_with(char::is_alphabetic)));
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
