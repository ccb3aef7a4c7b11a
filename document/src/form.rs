//! The outline of a schema, from which a finding shows how to write a value and where a key belongs.

use crate::suggest::distance;
use crate::{Finding, Segment, code};

/// An example names this many keys of a record.
const SHOWN_KEYS: usize = 3;
/// An example shows the keys of this many records within each other.
const SHOWN_LEVELS: usize = 2;
/// A key that belongs in more places than this is too common for them to tell anything.
const SHOWN_PLACES: usize = 3;

/// How a value is written.
///
/// ```
/// use bootstrap_document::{Finding, Form, path};
///
/// #[derive(serde::Deserialize)]
/// struct Config { packages: Packages }
/// #[derive(serde::Deserialize)]
/// struct Packages { install: Vec<String> }
///
/// let finding = Finding::error("wrong-type", path!["packages"], "expected a mapping");
/// let help = Form::of::<Config>().explain(finding).help.clone();
/// assert_eq!(help.as_deref(), Some("write it as `{install: [...]}`"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Form {
    /// Text, a number, a boolean, or anything else that has no known parts.
    Scalar,
    /// A list of these.
    List(Box<Self>),
    /// A mapping from any keys to these.
    Map(Box<Self>),
    /// A mapping with these keys.
    Record(Vec<(&'static str, Self)>),
}

impl Form {
    /// Gives a `wrong-type` finding an example of the form that is wanted, and an `unknown-key`
    /// finding the place where that key belongs. Any other finding stays as it is.
    #[must_use]
    pub fn explain(&self, finding: Finding) -> Finding {
        self.explain_below(0, finding)
    }

    /// Likewise, where this is the form of the value that the first `depth` steps of the path lead to.
    pub(crate) fn explain_below(&self, depth: usize, mut finding: Finding) -> Finding {
        let (base, steps) = finding.path.segments().split_at(depth);
        let help = match (finding.code, steps) {
            (code::WRONG_TYPE, _) if finding.help.is_none() && depth + steps.len() > 0 => self
                .at(steps)
                .filter(|form| **form != Self::Scalar)
                .map(|form| format!("write it as `{}`", form.example(SHOWN_LEVELS))),
            (code::UNKNOWN_KEY, [above @ .., Segment::Key(key)]) => {
                self.misplaced(base, above, key)
            }
            _ => None,
        };
        finding.help = help.map(Into::into).or_else(|| finding.help.take());
        finding
    }

    /// An index leaves a form that is no list as it is, since many lists also take one bare item.
    fn at(&self, steps: &[Segment]) -> Option<&Self> {
        steps.iter().try_fold(self, |form, step| match (form, step) {
            (Self::List(item), Segment::Index(_)) | (Self::Map(item), Segment::Key(_)) => {
                Some(&**item)
            }
            (_, Segment::Index(_)) => Some(form),
            (_, Segment::Key(key)) => form.field(key),
        })
    }

    /// The keys of a record, or of each record in a list.
    fn fields(&self) -> &[(&'static str, Self)] {
        match self {
            Self::Record(fields) => fields,
            Self::List(item) => item.fields(),
            Self::Scalar | Self::Map(_) => &[],
        }
    }

    fn field(&self, key: &str) -> Option<&Self> {
        self.fields().iter().find(|(name, _)| *name == key).map(|(_, form)| form)
    }

    fn has_anywhere(&self, key: &str) -> bool {
        self.fields().iter().any(|(name, form)| *name == key || form.has_anywhere(key))
    }

    fn example(&self, levels: usize) -> String {
        match self {
            Self::Scalar => "...".into(),
            Self::List(item) => format!("[{}]", item.example(levels)),
            Self::Map(value) => format!("{{key: {}}}", value.example(levels)),
            Self::Record(_) if levels == 0 => "{...}".into(),
            Self::Record(fields) => {
                let entry =
                    |(name, form): &(_, Self)| format!("{name}: {}", form.example(levels - 1));
                let mut entries: Vec<_> = fields.iter().take(SHOWN_KEYS).map(entry).collect();
                entries.extend((fields.len() > SHOWN_KEYS).then(|| "...".into()));
                format!("{{{}}}", entries.join(", "))
            }
        }
    }

    /// The remedy for `key` in the mapping at `above`, if another mapping has that key.
    fn misplaced(&self, base: &[Segment], above: &[Segment], key: &str) -> Option<String> {
        let here = self.at(above).filter(|_| self.has_anywhere(key))?;
        let alike = here.fields().iter().map(|(name, _)| (distance(key, name), *name)).min();
        if alike.is_some_and(|(distance, _)| distance == 0) {
            return None;
        }
        let names = |steps: &[Segment]| {
            let keys = base.iter().chain(steps).filter(|step| matches!(step, Segment::Key(_)));
            keys.map(Segment::to_string).collect::<Vec<_>>()
        };
        let outer = (0..above.len()).rev().find_map(|length| {
            let form = self.at(&above[..length]).filter(|form| form.field(key).is_some())?;
            let is_item = matches!(above[..length].last(), Some(Segment::Index(_)));
            Some(vec![place(&names(&above[..length]), is_item || form.is_list())])
        });
        // Entries of lists share common keys such as `user`, so there a namesake elsewhere tells nothing.
        let is_in_entry = above.iter().any(|step| matches!(step, Segment::Index(_)));
        let places = (outer.or_else(|| here.nearest_within(key, names(above))))
            .or_else(|| self.nearest_within(key, names(&[])).filter(|_| !is_in_entry))?
            .join(" or ");
        Some(match alike {
            Some((1, name)) => format!("did you mean `{name}`? `{key}` belongs {places}"),
            _ => format!("`{key}` belongs {places}"),
        })
    }

    /// The least deep places inside this record that have `key`. It lies at `names` itself.
    fn nearest_within(&self, key: &str, names: Vec<String>) -> Option<Vec<String>> {
        let mut level = vec![(names, self)];
        while !level.is_empty() {
            let mut inner = Vec::new();
            for (names, form) in level {
                let records = form.fields().iter().filter(|(_, form)| !form.fields().is_empty());
                for (name, form) in records {
                    inner.push(([&names[..], &[(*name).into()]].concat(), form));
                }
            }
            let holders = inner.iter().filter(|(_, form)| form.field(key).is_some());
            let places: Vec<_> =
                holders.map(|(names, form)| place(names, form.is_list())).collect();
            if !places.is_empty() {
                return (places.len() <= SHOWN_PLACES).then_some(places);
            }
            level = inner;
        }
        None
    }

    fn is_list(&self) -> bool {
        matches!(self, Self::List(_))
    }
}

fn place(names: &[String], is_list: bool) -> String {
    match names {
        [] => "at the top level".into(),
        _ if is_list => format!("in an entry of `{}`", names.join(".")),
        _ => format!("under `{}`", names.join(".")),
    }
}
