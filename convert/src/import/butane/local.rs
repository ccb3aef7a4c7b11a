//! The local files that a Butane config names, which the caller provides.

use std::collections::BTreeMap;
use std::{fmt, io};

use bootstrap_document::{Finding, InvalidValue, Setting, limits};

use crate::import::normalize_path;

/// A folder of files for Butane's `local`, `contents_local`, `ssh_authorized_keys_local` and `trees`.
///
/// A path is relative to the folder, has `/` between its names, and has no `.` or `..`; the folder
/// itself is `""`. An implementation that follows symbolic links must keep them inside the folder.
pub trait LocalFiles: Send + Sync {
    /// The content of a file.
    ///
    /// # Errors
    ///
    /// If there is no such file, or it cannot be read. The error's text becomes part of a finding.
    fn read(&self, path: &str) -> io::Result<Vec<u8>>;

    /// What a directory holds, by name.
    ///
    /// # Errors
    ///
    /// As for [`Self::read`].
    fn list(&self, path: &str) -> io::Result<BTreeMap<String, LocalEntry>>;
}

/// Something in a directory of [`LocalFiles`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LocalEntry {
    /// A file that no one may execute.
    File,
    /// A file that someone may execute.
    Executable,
    /// A directory.
    Directory,
    /// A symbolic link, and what it points at.
    Link(String),
}

impl fmt::Debug for dyn LocalFiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("LocalFiles")
    }
}

/// Files in memory, by path.
impl LocalFiles for BTreeMap<String, Vec<u8>> {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.get(path).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn list(&self, path: &str) -> io::Result<BTreeMap<String, LocalEntry>> {
        let start = if path.is_empty() { String::new() } else { format!("{path}/") };
        let inside = self.range(start.clone()..).map_while(|(path, _)| path.strip_prefix(&start));
        let entry = |rest: &str| match rest.split_once('/') {
            Some((name, _)) => (name.into(), LocalEntry::Directory),
            None => (rest.into(), LocalEntry::File),
        };
        let entries: BTreeMap<_, _> = inside.map(entry).collect();
        if entries.is_empty() { Err(io::ErrorKind::NotFound.into()) } else { Ok(entries) }
    }
}

/// The caller's files, confined to their folder and together no larger than one input.
pub(super) struct Folder<'o> {
    files: Option<&'o dyn LocalFiles>,
    bytes: usize,
    entries: usize,
}

/// Far more than fits any platform's user-data.
const MOST_ENTRIES: usize = 100_000;

const NO_FOLDER: &str = "this is a local file, and there is no folder to read it from";

/// The finding with its remedy, if it is about a local file that has no folder.
pub(super) fn with_remedy(finding: Finding) -> Finding {
    match finding.message == NO_FOLDER {
        true => finding.help("give the folder").setting(Setting::Files),
        false => finding,
    }
}

impl<'o> Folder<'o> {
    pub(super) fn new(files: Option<&'o dyn LocalFiles>) -> Self {
        Self { files, bytes: 0, entries: 0 }
    }

    pub(super) fn read(&mut self, path: &str) -> Result<Vec<u8>, InvalidValue> {
        let bytes = self.open(path, |files, path| files.read(path))?;
        self.bytes += bytes.len();
        self.check_limits().map(|()| bytes)
    }

    pub(super) fn list(
        &mut self,
        path: &str,
    ) -> Result<BTreeMap<String, LocalEntry>, InvalidValue> {
        let entries = self.open(path, |files, path| files.list(path))?;
        self.entries += entries.len();
        self.check_limits().map(|()| entries)
    }

    fn open<T>(
        &self,
        path: &str,
        get: impl Fn(&dyn LocalFiles, &str) -> io::Result<T>,
    ) -> Result<T, InvalidValue> {
        self.check_limits()?;
        let files = self.files.ok_or(InvalidValue::new(NO_FOLDER))?;
        let path = normalize_path(path)
            .ok_or(InvalidValue::new("this leads out of the folder of local files"))?;
        get(files, &path).map_err(|error| {
            InvalidValue::new(format!("cannot read `{}`: {error}", path.escape_debug()))
        })
    }

    fn check_limits(&self) -> Result<(), InvalidValue> {
        InvalidValue::unless(
            self.bytes <= limits::INPUT_BYTES && self.entries <= MOST_ENTRIES,
            "the local files are more than the limit of 32 MiB or 100,000 entries",
        )
    }
}
