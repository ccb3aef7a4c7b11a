//! Files, directories and links as Ignition's `storage` section, and the work that it leaves for the boot.

use std::collections::HashSet;

use bootstrap_document::{Finding, InvalidValue, Path, code, limits, path};
use bootstrap_model::{Account, Content, File, Link, Method, Mode, Mount, Owner, Remote};
use ignition_types::{self as ign, Config, Resource, Source, Version};

use super::accounts::Scripted;
use super::image_dependent;
use crate::render::plan::mounts::is_on;
use crate::render::plan::{Entries, Plan};
use crate::render::script::{DOWNLOADS, FileWork};
use crate::target::paths;
use crate::{Os, Pack};

const SETGID: u16 = 0o2000;

/// Whether Ignition would lose the setuid, setgid or sticky bit.
fn loses_bits(mode: Option<Mode>, spec: Version) -> bool {
    spec < Version::V3_6 && mode.is_some_and(|mode| mode.bits() > 0o777)
}

/// Who writes each of the machine's paths.
pub(super) struct Storage<'m> {
    machine: Entries<'m>,
    os: Option<&'m Os>,
    spec: Version,
    /// The mounts that are not there while Ignition runs.
    late: Vec<&'m Mount>,
    /// The system's own mount points that are not there either.
    unmounted: Vec<&'m str>,
    /// The files with placeholders.
    metadata_files: HashSet<&'m str>,
    /// The paths that only the setup script can get right.
    scripted: HashSet<&'m str>,
    /// The homes that the setup script makes.
    homes: HashSet<String>,
}

impl<'m> Storage<'m> {
    pub(super) fn of(
        plan: &Plan<'m>,
        spec: Version,
        late: Vec<&'m Mount>,
        unmounted: Vec<&'m str>,
        accounts: Scripted,
    ) -> Self {
        let (machine, os) = (plan.machine, plan.target.os.as_ref());
        let metadata_files = machine.files.iter().filter(|file| !file.metadata.is_empty());
        let metadata_files = metadata_files.map(|file| file.path.as_str()).collect();
        let is_scripted = |owner: &Owner| {
            let mut named = owner.user().into_iter().chain(owner.group());
            named.any(
                |account| matches!(account, Account::Name(name) if accounts.names.contains(name)),
            )
        };
        let directories = machine.directories.iter().map(|it| (&it.path, &it.owner));
        let files = machine.files.iter().map(|it| (&it.path, &it.owner));
        let nodes =
            directories.chain(files).chain(machine.links.iter().map(|it| (&it.path, &it.owner)));
        let mut scripted = image_dependent::files(machine, plan.target);
        scripted.extend(
            nodes
                .filter(|(_, owner)| owner.as_ref().is_some_and(is_scripted))
                .map(|(path, _)| path.as_str()),
        );
        Self { machine, os, spec, late, unmounted, metadata_files, scripted, homes: accounts.homes }
    }

    /// Whether what Ignition wrote at `path` would be hidden by a mount, or be wrong.
    fn must_wait(&self, path: &str) -> bool {
        paths::is_volatile(path)
            || self.scripted.contains(path)
            || !self.homes.is_empty() && paths::ancestors(path).any(|it| self.homes.contains(it))
            || self.late.iter().any(|mount| is_on(path, mount, self.os))
            || self.unmounted.iter().any(|point| paths::is_within(path, point))
    }

    fn links_to_metadata_file(&self, link: &Link) -> bool {
        link.hard && self.metadata_files.contains(link.target.as_str())
    }

    fn link_must_wait(&self, link: &Link) -> bool {
        self.must_wait(&link.path)
            || (link.hard && self.must_wait(&link.target))
            || self.links_to_metadata_file(link)
    }

    /// What has to wait for the boot: places that are not mounted yet, and special mode bits; and
    /// then what has to wait for the instance's metadata.
    pub(super) fn work_at_boot<'p>(&self, plan: &'p Plan<'m>) -> (FileWork<'p>, FileWork<'m>) {
        let (mut work, mut with_metadata) = (FileWork::default(), FileWork::default());
        for directory in self.machine.directories {
            let must_wait = self.must_wait(&directory.path);
            if must_wait {
                work.make_directory(directory);
                work.set_owner(&directory.path, directory.owner.as_ref());
            }
            if must_wait || loses_bits(directory.mode, self.spec) {
                work.set_directory_mode(directory);
            }
        }
        // The first file in a new directory decides whose that is.
        let mut files: Vec<&File> = plan.files.iter().map(|file| &**file).collect();
        files.sort_by_key(|file| file.method == Method::Deferred);
        let mut late: Vec<_> =
            self.machine.files.iter().filter(|it| !it.metadata.is_empty()).collect();
        late.sort_by_key(|file| file.method == Method::Deferred);
        late.into_iter().for_each(|file| with_metadata.write_whole(file));
        for file in files.into_iter().filter(|file| file.metadata.is_empty()) {
            if self.must_wait(&file.path) {
                work.write_whole(file);
            } else if loses_bits(file.mode, self.spec) {
                work.set_file_mode(&file.path, file.mode);
            }
        }
        for link in self.machine.links.iter().filter(|link| self.link_must_wait(link)) {
            match self.links_to_metadata_file(link) {
                true => with_metadata.link_with_owner(link),
                false => work.link_with_owner(link),
            }
        }
        (work, with_metadata)
    }

    pub(super) fn add(&self, plan: &Plan<'_>, config: &mut Config) -> Result<(), InvalidValue> {
        let (machine, spec) = (self.machine, self.spec);
        let mode = |mode: Option<Mode>| {
            let bits =
                mode.map(|it| if loses_bits(mode, spec) { it.bits() & 0o777 } else { it.bits() });
            bits.map(|bits| ign::Mode::new(bits.into())).transpose()
        };
        for directory in
            machine.directories.iter().filter(|directory| !self.must_wait(&directory.path))
        {
            let mut entry = ign::Directory::new(ign::AbsolutePath::new(directory.path.as_str())?);
            (entry.user, entry.group) = owner(directory.owner.as_ref());
            entry.mode = mode(directory.mode)?;
            config.storage.directories.push(entry);
        }
        let setgid: HashSet<_> = machine
            .directories
            .iter()
            .filter(|directory| {
                spec >= Version::V3_6
                    && directory.mode.is_some_and(|mode| mode.bits() & SETGID != 0)
            })
            .map(|directory| directory.path.as_str())
            .collect();
        let inherits_group = |path: &str| {
            paths::inherits_group(path)
                || (!setgid.is_empty() && paths::ancestors(path).any(|it| setgid.contains(it)))
        };
        config.storage.files.reserve(plan.files.len());
        for file in plan.files.iter().filter(|file| file.metadata.is_empty()) {
            if self.must_wait(&file.path) {
                if let Content::Remote(_) = file.content {
                    let staged = File::new([DOWNLOADS, &file.path].concat(), file.content.clone())?;
                    let mut entry = file_entry(&staged, plan)?;
                    entry.mode = Some(ign::Mode::new(0o400)?);
                    config.storage.files.push(entry);
                }
                continue;
            }
            let mut entry = file_entry(file, plan)?;
            entry.mode = mode(file.mode)?;
            if file.method == Method::Create && !file.append {
                let at = || file.origin.path().join("path");
                entry.overwrite = overwrites_stock_file(&file.path, plan, at);
            }
            if !file.append && entry.group.is_empty() && inherits_group(&file.path) {
                entry.group = ign::Owner::with_id(0);
            }
            config.storage.files.push(entry);
        }
        for (index, link) in
            machine.links.iter().enumerate().filter(|(_, it)| !self.link_must_wait(it))
        {
            let mut entry = ign::Link::new(ign::AbsolutePath::new(link.path.as_str())?);
            (entry.user, entry.group) = owner(link.owner.as_ref());
            entry.target = Some(link.target.to_string());
            entry.hard = link.hard.then_some(true);
            entry.overwrite = match link.method {
                Method::Create => {
                    overwrites_stock_file(&link.path, plan, || path!["links", index, "path"])
                }
                _ => Some(true),
            };
            config.storage.links.push(entry);
        }
        Ok(())
    }
}

/// The `overwrite` of an entry whose author gave none.
fn overwrites_stock_file(path: &str, plan: &Plan<'_>, at: impl Fn() -> Path) -> Option<bool> {
    plan.target.systems().all(|os| os.files.has(path)).then(|| {
        let message = "Ignition would stop at the image's file here; it is replaced";
        plan.findings.push(
            Finding::warning(code::DIFFERS_FROM_UPSTREAM, at(), message)
                .help("add `overwrite: true`"),
        );
        true
    })
}

/// The entry for a file, without its mode.
pub(super) fn file_entry(file: &File, plan: &Plan<'_>) -> Result<ign::File, InvalidValue> {
    let mut entry = ign::File::new(ign::AbsolutePath::new(file.path.as_str())?);
    (entry.user, entry.group) = owner(file.owner.as_ref());
    let content = match &file.content {
        Content::Remote(remote) => resource(remote)?,
        // Packing would spell it so anyway.
        Content::Text(text) if plan.target.pack == Pack::Always => {
            Source::percent_encoded(text.as_bytes()).into()
        }
        inline => Source::from_bytes(&inline.bytes(limits::DECOMPRESSED_BYTES)?).into(),
    };
    if file.append {
        entry.append.push(content);
    } else {
        (entry.contents, entry.overwrite) = (content, Some(true));
    }
    Ok(entry)
}

fn resource(remote: &Remote) -> Result<Resource, InvalidValue> {
    let mut resource = Resource::from(Source::new(remote.url.as_str())?);
    resource.compression = remote.gzip.then_some(ign::Compression::Gzip);
    resource.verification.hash =
        remote.hash.as_ref().map(|hash| hash.to_ascii_lowercase().parse()).transpose()?;
    for (name, value) in &remote.headers {
        let mut header = ign::HttpHeader::new(ign::HeaderName::new(name.as_str())?);
        header.value = Some(value.parse()?);
        resource.http_headers.push(header);
    }
    Ok(resource)
}

fn owner(owner: Option<&Owner>) -> (ign::Owner, ign::Owner) {
    let part = |account: Option<&Account>| match account {
        Some(Account::Name(name)) => ign::Owner::named(name.as_str()),
        Some(Account::Id(id)) => ign::Owner::with_id(*id),
        None => ign::Owner::default(),
    };
    (part(owner.and_then(Owner::user)), part(owner.and_then(Owner::group)))
}
