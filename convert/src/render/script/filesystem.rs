//! Files, directories and links by script.

use std::collections::{BTreeSet, HashSet};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use bootstrap_document::{InvalidValue, limits};
use bootstrap_model::{Content, Directory, File, Link, Method, Mode, Owner, Remote};

use super::download::download;
use super::{Helper, Script};
use crate::native::reserved::is_own_path;
use crate::render::plan::lossy_text;
use crate::render::plan::metadata::{NeededMetadata, Variables};
use crate::target::paths;

/// Where remote content waits, under its own path, for a script to put it in place.
pub(crate) const DOWNLOADS: &str = "/var/lib/firstboot/downloads";

/// What one script is to do to the file system. The order of the fields is the order of the work.
#[derive(Default)]
pub(crate) struct FileWork<'p> {
    fetched: Vec<(&'p str, &'p Remote)>,
    replaced: Vec<&'p str>,
    unlinked: Vec<&'p str>,
    parents: BTreeSet<&'p str>,
    directories: Vec<&'p Directory>,
    private: Vec<&'p str>,
    files: Vec<&'p File>,
    links: Vec<&'p Link>,
    owners: Vec<(&'p str, &'p Owner)>,
    /// Modes are set after owners, because a change of owner clears setuid and setgid.
    modes: Vec<(&'p str, String)>,
}

impl<'p> FileWork<'p> {
    /// Removes a symbolic link at `path` and, if the method replaces anything, a directory.
    pub(crate) fn remove_existing(&mut self, path: &'p str, method: Method) {
        match method {
            _ if is_own_path(path) => {}
            Method::Replace | Method::Overwrite => self.replaced.push(path),
            _ => self.unlinked.push(path),
        }
    }

    /// Makes sure that only root can read the file at `path`, before something else writes it.
    pub(crate) fn make_private(&mut self, path: &'p str) {
        self.private.push(path);
    }

    pub(crate) fn make_parent(&mut self, path: &'p str) {
        self.parents.extend(paths::parent(path));
    }

    /// Creates what is missing of the directory at `path`, for root.
    pub(crate) fn make_path(&mut self, path: &'p str) {
        self.parents.insert(path);
    }

    /// Creates the directory, without its owner. If its mode is to close it, it is closed at once.
    pub(crate) fn make_directory(&mut self, directory: &'p Directory) {
        self.directories.push(directory);
    }

    /// Downloads a file's remote content to [`DOWNLOADS`].
    pub(crate) fn fetch(&mut self, file: &'p File) {
        if let Content::Remote(remote) = &file.content {
            self.fetched.push((&file.path, remote));
        }
    }

    /// Writes or appends to the file, with its owner and mode.
    pub(crate) fn write_whole(&mut self, file: &'p File) {
        let is_private_so_far = !file.append && !paths::is_kernel(&file.path);
        self.write(file);
        self.set_owner(&file.path, file.owner.as_ref());
        self.set_file_mode(&file.path, file.mode.or(is_private_so_far.then_some(Mode::FILE)));
    }

    /// The paths of the files to write.
    pub(crate) fn written(&self) -> impl Iterator<Item = &'p str> {
        self.files.iter().map(|file| file.path.as_str())
    }

    /// Writes or appends to the file, without its owner or mode. One that is replaced, or is to be
    /// private, is private until then.
    pub(crate) fn write(&mut self, file: &'p File) {
        if !paths::is_kernel(&file.path) {
            if !file.method.is_plain() {
                self.make_parent(&file.path);
            }
            if !file.append {
                self.remove_existing(&file.path, file.method);
            }
        }
        self.files.push(file);
    }

    /// Creates the link, without its owner.
    pub(crate) fn link(&mut self, link: &'p Link) {
        self.make_parent(&link.path);
        self.remove_existing(&link.path, link.method);
        self.links.push(link);
    }

    pub(crate) fn link_with_owner(&mut self, link: &'p Link) {
        self.link(link);
        self.set_owner(&link.path, link.owner.as_ref());
    }

    pub(crate) fn gives_owners(&self) -> bool {
        !self.owners.is_empty()
    }

    pub(crate) fn set_owner(&mut self, path: &'p str, owner: Option<&'p Owner>) {
        self.owners.extend(owner.map(|owner| (path, owner)));
    }

    pub(crate) fn set_file_mode(&mut self, path: &'p str, mode: Option<Mode>) {
        self.modes.extend(mode.map(|mode| (path, mode.to_string())));
    }

    pub(crate) fn set_directory_mode(&mut self, directory: &'p Directory) {
        // With fewer than five digits, chmod keeps a directory's setgid bit.
        self.modes.extend(directory.mode.map(|mode| (directory.path.as_str(), format!("0{mode}"))));
    }

    /// Adds the work to `script`, and tells what that needs of the instance's metadata.
    pub(crate) fn add_to(
        mut self,
        script: &mut Script,
        variables: &Variables<'_>,
    ) -> Result<NeededMetadata, InvalidValue> {
        // Nothing is touched until every value and every download is there.
        let mut needs = NeededMetadata::default();
        for file in self.files.iter().filter(|file| !file.metadata.is_empty()) {
            variables.resolve(&lossy_text(file)?, &file.metadata, &mut needs);
        }
        variables.check(&needs, script);
        if !self.fetched.is_empty() {
            script.run("install -d -m 0700", [DOWNLOADS]);
        }
        self.fetched.iter().for_each(|(path, remote)| download(script, path, remote));
        let has_downloads =
            self.files.iter().any(|file| matches!(file.content, Content::Remote(_)));

        let through_links = self.files.iter().filter(|file| file.append && file.method.is_plain());
        let through_links: HashSet<_> = through_links.map(|file| file.path.as_str()).collect();

        script.call(Helper::VACATE, self.replaced);
        script.call(Helper::REMOVE_LINKS, self.unlinked);
        let directories = self.directories.iter().map(|directory| directory.path.as_str());
        let appended = self
            .files
            .iter()
            .filter(|file| file.append && !file.method.is_plain() && !paths::is_kernel(&file.path));
        let appended = appended.map(|file| file.path.as_str());
        script.call(Helper::REFUSE_LINKS, directories.clone().chain(appended));
        self.parents.extend(directories);
        for parent in self.parents {
            script.run("mkdir -pZ", [parent]);
        }
        for directory in self.directories.iter().filter(|it| is_private(it.mode, 0o011)) {
            script.run("chmod go=", [directory.path.as_str()]);
        }
        script.call(Helper::MAKE_PRIVATE, self.private);
        let mut unlabelled = Vec::new();
        for file in self.files {
            let is_kernel = paths::is_kernel(&file.path);
            if file.method.is_plain() && !is_kernel {
                let owner = file.owner.as_ref().map_or("0".into(), ToString::to_string);
                script.call(Helper::MAKE_PARENTS, [owner.as_str(), &file.path]);
            }
            if file.append && is_private(file.mode, 0o044) {
                script.call(Helper::MAKE_PRIVATE, [file.path.as_str()]);
            }
            if !file.append && !is_kernel {
                script.run("install -Tm 0600 /dev/null", [file.path.as_str()]);
            }
            if let Content::Remote(_) = file.content {
                script.text("cat").word(&[DOWNLOADS, &file.path].concat());
            } else if file.metadata.is_empty() {
                print(script, &file.content.bytes(limits::DECOMPRESSED_BYTES)?);
            } else {
                script.print(&variables.resolve(&lossy_text(file)?, &file.metadata, &mut needs));
            }
            if file.append && !is_kernel {
                script.text(" | ").call(Helper::APPEND, [&addition_id(file), file.path.as_str()]);
                unlabelled.push(file.path.as_str());
            } else {
                script.run(" >", [file.path.as_str()]);
            }
        }
        if has_downloads {
            script.run("rm -r", [DOWNLOADS]);
        }
        // A hard link's target may lie behind a symbolic one.
        self.links.sort_by_key(|link| link.hard);
        for link in self.links {
            script.run(
                if link.hard { "ln -fT --" } else { "ln -sfT --" },
                [&*link.target, &*link.path],
            );
            unlabelled.extend((!link.hard).then_some(link.path.as_str()));
        }
        script.call(Helper::RELABEL, unlabelled);
        for (path, owner) in self.owners {
            let chown = if through_links.contains(path) { "chown" } else { "chown -h" };
            script.run(chown, [&owner.to_string(), path]);
        }
        for (path, mode) in self.modes {
            script.run("chmod", [&mode, path]);
        }
        Ok(needs)
    }
}

/// Whether the mode denies the group or others one of these rights.
pub(crate) fn is_private(mode: Option<Mode>, rights: u16) -> bool {
    mode.is_some_and(|mode| mode.bits() & rights != rights)
}

/// An ID for one addition to a file, by FNV-1a. Placeholders count as they are written, so every
/// instance has the same ID.
fn addition_id(file: &File) -> String {
    let content = match &file.content {
        Content::Text(text) => text.as_bytes(),
        Content::Bytes(bytes) | Content::Gzip(bytes) => bytes,
        Content::Remote(remote) => remote.url.as_bytes(),
        _ => &[],
    };
    let bytes = file.path.bytes().chain(content.iter().copied());
    let hash = bytes
        .fold(0x811c_9dc5, |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    format!("{hash:08x}")
}

/// Starts a command that prints `bytes`. `printf` is built into the shell, so no process shows them.
fn print(script: &mut Script, bytes: &[u8]) {
    script.text("printf %s");
    match str::from_utf8(bytes) {
        Ok(text) if !text.contains(|c: char| c.is_control() && !matches!(c, '\n' | '\t')) => {
            script.word(text)
        }
        _ => script.word(&STANDARD.encode(bytes)).text(" | base64 -d"),
    };
}
