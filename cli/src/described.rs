//! The value of `--os` or `--platform`: the name of a known one, or a file that describes another.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use bootstrap_convert::{Os, Outcome, Platform, document};
use clap::builder::{PossibleValue, PossibleValuesParser, StyledStr, TypedValueParser};
use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Arg, Command};

use crate::files::Source;
use crate::{Failure, report};

/// A system or a platform.
pub(crate) trait Kind: FromStr + Clone + Send + Sync + 'static {
    fn names() -> impl Iterator<Item = &'static str>;
    fn read(text: &str) -> Outcome<Self>;
}

impl Kind for Os {
    fn names() -> impl Iterator<Item = &'static str> {
        Self::ALL.iter().map(|os| &*os.name)
    }

    fn read(text: &str) -> Outcome<Self> {
        Self::from_yaml(text)
    }
}

impl Kind for Platform {
    fn names() -> impl Iterator<Item = &'static str> {
        Self::ALL.iter().map(|platform| &*platform.name)
    }

    fn read(text: &str) -> Outcome<Self> {
        Self::from_yaml(text)
    }
}

#[derive(Clone, Debug)]
pub(crate) enum NameOrFile<T> {
    Known(T),
    File(PathBuf),
}

impl<T: Kind> NameOrFile<T> {
    pub(crate) fn parser() -> impl TypedValueParser<Value = Self> {
        Parser(std::marker::PhantomData)
    }

    pub(crate) fn file(&self) -> Option<&PathBuf> {
        match self {
            Self::Known(_) => None,
            Self::File(path) => Some(path),
        }
    }

    /// Reads any file, and reports its findings.
    pub(crate) fn load(&self) -> Result<T, Failure> {
        let source = match self {
            Self::Known(known) => return Ok(known.clone()),
            Self::File(path) => Source::read(path)?,
        };
        let read = document::map_findings(document::text(&source.bytes).and_then(T::read), |all| {
            all.map(|mut finding| {
                finding.file = Some(source.name.as_str().into());
                finding
            })
        });
        report::outcome(read, std::slice::from_ref(&source)).map_err(|_| Failure::Usage {
            what: "the description of the target was refused",
            help: "`firstboot facts` prints that of a known system or platform",
        })
    }
}

/// Tells clap the known names, for help, completions and a guess at a mistyped one.
#[derive(Clone)]
struct Parser<T>(std::marker::PhantomData<T>);

impl<T: Kind> TypedValueParser for Parser<T> {
    type Value = NameOrFile<T>;

    fn parse_ref(
        &self,
        command: &Command,
        option: Option<&Arg>,
        given: &OsStr,
    ) -> Result<Self::Value, clap::Error> {
        if let Some(known) = given.to_str().and_then(|name| name.parse().ok()) {
            return Ok(NameOrFile::Known(known));
        }
        // What a word means does not depend on the files that happen to be there: `ubuntu-24.04` is a wrong name.
        let path = Path::new(given);
        let ending = path.extension().map(OsStr::to_ascii_lowercase).unwrap_or_default();
        if path.components().count() > 1 || ["yaml", "yml", "json"].iter().any(|it| ending == *it) {
            return Ok(NameOrFile::File(path.into()));
        }
        let refusal = PossibleValuesParser::new(T::names()).parse_ref(command, option, given).err();
        let mut refusal = refusal.unwrap_or_else(|| clap::Error::new(ErrorKind::InvalidValue));
        let tip =
            StyledStr::from("a file needs a `/` in its path, or the ending .yaml, .yml or .json");
        refusal.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip]));
        Err(refusal)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(T::names().map(PossibleValue::new)))
    }
}
