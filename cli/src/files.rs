//! Reading inputs and writing results.

use std::fs::{self, File};
use std::io::{self, ErrorKind, IsTerminal, Read, Write};
use std::path::Path;

use bootstrap_convert::document::{gzip, limits};
use tempfile::NamedTempFile;

use crate::Failure;

/// An input, and what findings call it.
pub(crate) struct Source {
    pub(crate) name: String,
    pub(crate) bytes: Vec<u8>,
}

impl Source {
    /// Reads a file, or standard input for `-`.
    pub(crate) fn read(path: &Path) -> Result<Self, Failure> {
        let (name, bytes) = match path == Path::new("-") {
            true => ("<stdin>".into(), within_limit(io::stdin())),
            false => (name_of(path), File::open(path).and_then(within_limit)),
        };
        let bytes =
            bytes.map_err(|error| Failure::Io { what: format!("cannot read {name}"), error })?;
        Ok(Self { name, bytes })
    }

    pub(crate) fn borrowed(&self) -> bootstrap_convert::Source<'_> {
        bootstrap_convert::Source::new(self.name.as_str(), &self.bytes)
    }
}

/// A name that a pattern of the shell found may hold anything, and must not steer the terminal.
fn name_of(path: &Path) -> String {
    path.display().to_string().replace(char::is_control, "?")
}

/// Stops one byte past the limit, which is enough for the library to refuse the input.
pub(crate) fn within_limit(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(limits::INPUT_BYTES as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
}

/// Whether two paths lead to one regular file.
pub(crate) fn is_same(first: &Path, second: &Path) -> bool {
    let real = |path: &Path| {
        fs::canonicalize(path).ok().filter(|it| path != Path::new("-") && it.is_file())
    };
    real(second).is_some_and(|second| real(first) == Some(second))
}

/// Writes a result to `path`, or else to standard output.
pub(crate) fn write(path: Option<&Path>, bytes: &[u8]) -> Result<(), Failure> {
    match path.filter(|path| *path != Path::new("-")) {
        None if io::stdout().is_terminal() && gzip::is_gzip(bytes) => Err(Failure::Usage {
            what: "the output is gzip data, which a terminal cannot show",
            help: "write it with `-o FILE`, or read it with `firstboot inspect`",
        }),
        None if io::stdout().is_terminal() && bytes.contains(&0) => Err(Failure::Usage {
            what: "the output is an image, which a terminal cannot show",
            help: "write it with `-o FILE`",
        }),
        Some(path) => replace(path, bytes).map_err(|error| Failure::Io {
            what: format!("cannot write {}", path.display()),
            error,
        }),
        None => match print(bytes) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                Err(Failure::Io { what: "cannot write the result".into(), error })
            }
            _ => Ok(()),
        },
    }
}

fn print(bytes: &[u8]) -> io::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(bytes)?;
    if out.is_terminal() && !bytes.ends_with(b"\n") {
        writeln!(out)?;
    }
    out.flush()
}

/// Replaces the file in one step with one of mode 0600, since user-data holds secrets.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A device or a pipe, such as /dev/null, is written to and must not be replaced.
    if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
        return fs::write(path, bytes);
    }
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let mut file = NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    file.write_all(bytes)?;
    file.persist(&path).map(drop).map_err(|failed| failed.error)
}
