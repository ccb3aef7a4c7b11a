//! The [`Form`] of a type, which serde tells only by asking for it.
//!
//! For each place, the type reads a document that has nothing but a number there. What it asks for
//! in place of the number is the form of that place.

use serde::de::DeserializeOwned;

use super::deserializer::{Place, Reader};
use super::{Run, UnknownKeys};
use crate::{Form, Node, Path, Segment, Span, Value};

/// These end the probing of a type that holds itself.
const MOST_PROBES: usize = 5_000;
const MOST_LEVELS: usize = 12;

/// What a type asked for, where the document had something else.
#[derive(Clone, Copy)]
pub(super) enum Wanted {
    List,
    Map,
    Record(&'static [&'static str]),
}

impl Form {
    /// The form that `T` reads. A type that takes several kinds of value counts as a scalar.
    pub fn of<T: DeserializeOwned>() -> Self {
        let mut prober = Prober { read: |reader| drop(reader.read::<T>()), probes: 0 };
        prober.form(Path::root())
    }
}

struct Prober {
    read: fn(Reader<'_, '_>),
    probes: usize,
}

impl Prober {
    fn form(&mut self, at: Path) -> Form {
        self.probes += 1;
        if self.probes > MOST_PROBES || at.segments().len() > MOST_LEVELS {
            return Form::Scalar;
        }
        match self.wanted(&at) {
            None => Form::Scalar,
            Some(Wanted::List) => Form::List(self.form(at.join(0)).into()),
            Some(Wanted::Map) => Form::Map(self.form(at.join("key")).into()),
            Some(Wanted::Record(names)) => Form::Record(
                names.iter().map(|&name| (name, self.form(at.clone().join(name)))).collect(),
            ),
        }
    }

    fn wanted(&self, at: &Path) -> Option<Wanted> {
        let node = |value| Node::new(value, Span::default());
        let document = at.segments().iter().rfold(node(Value::Float(0.5)), |inner, step| {
            node(match step {
                Segment::Index(_) => Value::List(vec![inner]),
                Segment::Key(key) => {
                    Value::Map(vec![(node(Value::String((&**key).into())), inner)])
                }
            })
        });
        let run = Run::new(UnknownKeys::Ignore, false);
        (self.read)(Reader { node: &document, place: Place::Base(&Path::root()), run: &run });
        run.wanted.get()
    }
}
