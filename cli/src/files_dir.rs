//! The folder of `--files-dir`, out of which no path or symbolic link leads.

use std::collections::BTreeMap;
use std::fs::{self, DirEntry, File};
use std::io::{self, Error};
use std::path::{Path, PathBuf};

use bootstrap_convert::{LocalEntry, LocalFiles};

use crate::Failure;
use crate::files::within_limit;

pub(crate) struct FilesDir(PathBuf);

impl FilesDir {
    pub(crate) fn open(path: &Path) -> Result<Self, Failure> {
        let folder = fs::read_dir(path).and_then(|_| fs::canonicalize(path));
        let what = format!("cannot read {}", path.display());
        folder.map(Self).map_err(|error| Failure::Io { what, error })
    }

    fn resolve(&self, path: &str) -> io::Result<PathBuf> {
        let real = fs::canonicalize(self.0.join(path))?;
        match real.starts_with(&self.0) {
            true => Ok(real),
            false => Err(Error::other("a symbolic link leads out of `--files-dir`")),
        }
    }
}

impl LocalFiles for FilesDir {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let path = self.resolve(path)?;
        // Opening a pipe would wait for ever.
        if !path.is_file() {
            return Err(Error::other("it is not a regular file"));
        }
        within_limit(File::open(path)?)
    }

    fn list(&self, path: &str) -> io::Result<BTreeMap<String, LocalEntry>> {
        fs::read_dir(self.resolve(path)?)?.map(|found| entry(&found?)).collect()
    }
}

fn entry(found: &DirEntry) -> io::Result<(String, LocalEntry)> {
    let text = |name: std::ffi::OsString| {
        name.into_string().map_err(|_| Error::other("a name in it is not UTF-8"))
    };
    let metadata = found.metadata()?;
    let kind = if metadata.is_symlink() {
        LocalEntry::Link(text(fs::read_link(found.path())?.into())?)
    } else if metadata.is_dir() {
        LocalEntry::Directory
    } else if is_executable(&metadata) {
        LocalEntry::Executable
    } else {
        LocalEntry::File
    };
    Ok((text(found.file_name())?, kind))
}

#[cfg(unix)]
fn is_executable(metadata: &fs::Metadata) -> bool {
    std::os::unix::fs::MetadataExt::mode(metadata) & 0o111 != 0
}

#[cfg(not(unix))]
fn is_executable(_: &fs::Metadata) -> bool {
    false
}
