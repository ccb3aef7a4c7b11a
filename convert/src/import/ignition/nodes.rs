//! Files, directories and links.

use bootstrap_document::{Finding, code, limits};
use bootstrap_model::{
    AbsolutePath, Account, Content, Data, Directory, File, Link, Method, Mode, Owner, Remote,
    Section,
};
use ignition_types::{self as ign, Compression, Resource, Source, Storage};

use super::each;
use crate::import::draft::Draft;
use crate::import::entry::Entry;
use crate::native::ignition::{is_on_any, is_on_the_images_partition};
use crate::native::reserved;
use crate::target::paths::{inherits_group, is_volatile, is_within};

/// What a running system and its cloud-init cannot do without.
const IN_USE: [&str; 15] = [
    "/boot",
    "/etc/pam.d",
    "/etc/ssh",
    "/usr/share",
    "/var/lib/apt",
    "/var/lib/dpkg",
    "/var/lib/rpm",
    "/var/lib/systemd",
    "/etc/cloud",
    "/etc/systemd/system",
    "/usr/bin",
    "/usr/lib",
    "/usr/sbin",
    "/var/lib/cloud",
    "/var/log",
];

pub(super) fn convert(
    storage: &Storage,
    contents: &[Option<Content>],
    rest: &mut Storage,
    draft: &mut Draft,
) {
    let (list, directories) = (["storage", "directories"], &storage.directories);
    rest.directories = each(directories, list, draft, |_, item, mut entry, draft| {
        entry.inexact_if(needs_its_mount(&item.path, storage));
        let directory = directory(item, &mut entry);
        if item.overwrite == Some(true) {
            remove_existing(&item.path, storage, &mut entry, draft);
        }
        (!draft.add(entry, directory, "directories", |it| &mut it.directories))
            .then(|| item.clone())
    });
    let mut room = limits::DECOMPRESSED_BYTES;
    draft.machine.files.reserve(storage.files.len());
    rest.files =
        each(&storage.files, ["storage", "files"], draft, |index, item, mut entry, draft| {
            let given = contents.get(index).and_then(Option::as_ref);
            let pieces = pieces(item, given, &mut room, &mut entry);
            let pieces = pieces.map_err(|damaged| draft.findings.push(damaged)).ok()?;
            entry.inexact_if(needs_its_mount(&item.path, storage));
            let replaces = given.is_some() || item.contents.source.is_some();
            entry.inexact_if(replaces && must_not_replace(&item.path, item.overwrite, storage));
            // The model's file would be root's, and not take the group of a setgid directory.
            entry.inexact_if(replaces && item.group.is_empty() && inherits_group(&item.path));
            let file = file(item, pieces, &mut entry);
            (!draft.add(entry, file, "files", |it| &mut it.files))
                .then(|| with_content(item, given))
        });
    rest.links = each(&storage.links, ["storage", "links"], draft, |_, item, mut entry, draft| {
        entry.inexact_if(needs_its_mount(&item.path, storage));
        entry.inexact_if(must_not_replace(&item.path, item.overwrite, storage));
        let link = link(item, &mut entry);
        (!draft.add(entry, link, "links", |it| &mut it.links)).then(|| item.clone())
    });
}

/// Whether `path` leads to its filesystem only while Ignition has that mounted. A config that was
/// translated from spec 2 mounts its filesystems under `/tmp`.
fn needs_its_mount(path: &str, storage: &Storage) -> bool {
    is_on_the_images_partition(path, storage)
        || is_volatile(path) && is_on_any(path, &storage.filesystems)
}

/// Whether Ignition's stop at something that exists is what protects it: the author says so, or it
/// lies on a filesystem that may hold data. The model would replace it.
fn must_not_replace(path: &str, overwrite: Option<bool>, storage: &Storage) -> bool {
    let reused = storage.filesystems.iter().filter(|it| it.wipe_filesystem != Some(true));
    overwrite.map_or_else(|| is_on_any(path, reused), |overwrite| !overwrite)
}

/// The entry with its content in its source.
fn with_content(item: &ign::File, given: Option<&Content>) -> ign::File {
    let mut item = item.clone();
    if let Some(Ok(bytes)) = given.map(|content| content.bytes(0)) {
        item.contents = Source::from_bytes(&bytes).into();
    }
    item
}

fn node_path(path: &str, entry: &mut Entry) -> Option<AbsolutePath> {
    if !entry.refuse_if_helper(reserved::is_own_path(path)) && is_volatile(path) {
        let how =
            "Ignition would write this where a mount then hides it; it is written at boot instead";
        entry.differs("path", how);
    }
    entry.parse("path", path)
}

fn owner(user: &ign::Owner, group: &ign::Owner, entry: &mut Entry) -> Option<Owner> {
    let mut account = |key, owner: &ign::Owner| match owner.id {
        Some(_) => entry.number(key, owner.id).map(Account::Id),
        None => entry.given(key, owner.name.as_deref()).map(Account::Name),
    };
    Owner::new(account("user", user), account("group", group))
}

fn mode(mode: Option<ign::Mode>, entry: &mut Entry) -> Option<Mode> {
    entry.check("mode", Mode::new(mode?.bits()))
}

fn directory(item: &ign::Directory, entry: &mut Entry) -> Option<Directory> {
    let mut directory = Directory::new(node_path(&item.path, entry)?).ok()?;
    directory.mode = mode(item.mode, entry);
    directory.owner = owner(&item.user, &item.group, entry);
    Some(directory)
}

/// A directory that replaces what is there. cloud-init removes that before it does anything else.
fn remove_existing(path: &str, storage: &Storage, entry: &mut Entry, draft: &mut Draft) {
    entry.inexact_if(true);
    let comes_later = is_on_any(path, &storage.filesystems)
        || ["/home", "/root"].iter().any(|home| is_within(path, home));
    let is_in_use = IN_USE.iter().any(|it| is_within(it, path.trim_end_matches('/')));
    let why = "only Ignition can empty this directory at the right time";
    entry.refuse_if(comes_later || is_in_use || is_volatile(path), "overwrite", why, "");
    if !draft.is_import && draft.takes(entry) {
        let index = entry.at.segments().last().map(ToString::to_string).unwrap_or_default();
        let name = format!("firstboot-empty-{index}");
        let words = ["cloud-init-per", "instance", &name, "rm", "-rf", "--", path];
        let command = Data::List(words.map(|word| Data::Text(word.into())).into());
        let keys = Section::with("bootcmd", Data::List(vec![command]));
        draft.machine.native.cloud_config.merge(keys);
    }
}

fn method(overwrite: Option<bool>) -> Method {
    if overwrite == Some(true) { Method::Overwrite } else { Method::Create }
}

fn link(item: &ign::Link, entry: &mut Entry) -> Option<Link> {
    let target: Option<bootstrap_model::LinkTarget> =
        entry.parse("target", item.target.as_deref().unwrap_or_default());
    let mut link = Link::new(node_path(&item.path, entry)?, target?).ok()?;
    link.hard = item.hard == Some(true);
    link.method = method(item.overwrite);
    link.owner = owner(&item.user, &item.group, entry).filter(|_| !link.hard);
    Some(link)
}

fn file(item: &ign::File, mut pieces: Vec<Content>, entry: &mut Entry) -> Option<File> {
    let content = match pieces.len() {
        0 | 1 => pieces.pop().unwrap_or_default(),
        _ => {
            let bytes: Result<Vec<_>, _> = pieces.iter().map(|piece| piece.bytes(0)).collect();
            let why = "only Ignition joins a download to other content";
            entry.refuse_if(bytes.is_err(), "append", why, "put the pieces in one download");
            bytes.ok()?.concat().into()
        }
    };
    let mut file = File::new(node_path(&item.path, entry)?, content).ok()?;
    // Without contents, the image's file stays and is added to.
    file.append = item.contents.source.is_none();
    file.method = if file.append { Method::Create } else { method(item.overwrite) };
    file.mode = mode(item.mode, entry);
    file.owner = owner(&item.user, &item.group, entry);
    Some(file)
}

/// The contents and then what is appended. Damaged data would stop Ignition, and so stops us.
fn pieces(
    item: &ign::File,
    given: Option<&Content>,
    room: &mut usize,
    entry: &mut Entry,
) -> Result<Vec<Content>, Finding> {
    let mut pieces = Vec::from_iter(given.cloned());
    let contents = given.is_none().then_some((None, &item.contents));
    let appended = item.append.iter().enumerate().map(|(index, it)| (Some(index), it));
    for (index, resource) in contents.into_iter().chain(appended) {
        match resource.inline_bytes(*room) {
            Ok(Some(bytes)) => {
                *room -= bytes.len();
                pieces.push(bytes.into());
            }
            Ok(None) => {
                let key = if index.is_some() { "append" } else { "contents" };
                pieces.extend(remote(resource, key, entry).map(Content::from));
            }
            Err(error) => {
                // What a failed attempt cost is not known, so each may use half of what is left.
                *room = (*room / 2).max((*room).min(1 << 16));
                let at = index
                    .map_or_else(|| entry.path("contents"), |it| entry.path("append").join(it));
                return Err(error.finding(code::INVALID_VALUE, at));
            }
        }
    }
    Ok(pieces)
}

fn remote(resource: &Resource, key: &'static str, entry: &mut Entry) -> Option<Remote> {
    let mut remote = entry.check(key, Remote::new(resource.source.as_deref()?))?;
    remote.hash = entry.given(key, resource.verification.hash.as_deref());
    remote.gzip = resource.compression == Some(Compression::Gzip);
    for header in &resource.http_headers {
        let (name, value) =
            (entry.parse(key, &header.name), entry.given(key, header.value.as_deref()));
        remote.headers.extend(name.zip(value));
    }
    Some(remote)
}
