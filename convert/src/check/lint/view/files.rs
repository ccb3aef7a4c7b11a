//! Files and links.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use bootstrap_document::{Path, limits, path};
use bootstrap_model::{Account, Content, Method};
use cloudinit_types::WriteFile;
use ignition_types::Resource;

use super::LONGEST_TEXT;
use crate::check::lint::text::{Holes, Text};
use crate::native::{Sections, ignition, reserved};

const USUAL_MODE: u32 = 0o644;

/// One entry that writes a file, or adds to one.
pub(crate) struct File<'m> {
    pub(crate) path: &'m str,
    /// The entry. Every format has the key `path` below it, but each has its own for the mode and the owner.
    pub(crate) at: Path,
    /// Unknown if the entry leaves an existing file's.
    pub(crate) mode: Option<u32>,
    /// The owner's name, or number as text. Unknown if the entry leaves an existing file's.
    pub(crate) user: Option<Cow<'m, str>>,
    /// Likewise.
    pub(crate) group: Option<Cow<'m, str>>,
    /// Whether the text is only a part of the file.
    pub(crate) appends: bool,
    /// Whether cloud-init writes it only after the users and packages.
    pub(crate) is_deferred: bool,
    content: Encoded<'m>,
    holes: Holes<'m>,
    text: OnceCell<Option<Text<'m>>>,
    /// How many more bytes all files together may be decoded to.
    room: Rc<Cell<usize>>,
}

#[derive(Clone, Copy)]
enum Encoded<'m> {
    Model(&'m Content),
    Ignition(&'m Resource),
    CloudConfig(&'m WriteFile),
}

/// A symbolic or hard link.
pub(crate) struct Link<'m> {
    pub(crate) path: &'m str,
    pub(crate) target: &'m str,
    pub(crate) at: Path,
}

impl<'m> File<'m> {
    /// The content, unless it is remote, binary or too long. It is decoded when it is first asked for.
    pub(crate) fn text(&self) -> Option<&Text<'m>> {
        let read = || Some(Text::new(self.decoded()?, self.at.clone().join("content"), self.holes));
        self.text.get_or_init(read).as_ref()
    }

    pub(crate) fn is_executable(&self) -> bool {
        self.mode.is_some_and(|mode| mode & 0o111 != 0)
    }

    fn decoded(&self) -> Option<Cow<'m, str>> {
        let limit = self.room.get().min(LONGEST_TEXT);
        let bytes = match self.content {
            Encoded::Model(Content::Text(text)) => {
                return (text.len() <= LONGEST_TEXT && !text.contains('\0')).then(|| text.into());
            }
            Encoded::Model(Content::Remote(_)) => return None,
            Encoded::CloudConfig(file) if file.source.is_some() => return None,
            Encoded::Model(content) => content.bytes(limit).ok(),
            Encoded::Ignition(resource) => {
                resource.inline_bytes(limit).transpose()?.ok().map(Cow::from)
            }
            Encoded::CloudConfig(file) => file.decoded_within(limit).ok(),
        };
        self.room.set(self.room.get().saturating_sub(bytes.as_ref().map_or(limit, |it| it.len())));
        let bytes = bytes.filter(|bytes| bytes.len() <= limit && !bytes.contains(&0))?;
        Some(String::from_utf8_lossy(&bytes).into_owned().into())
    }
}

pub(super) fn all<'m>(sections: &'m Sections<'m>) -> Vec<File<'m>> {
    let room = Rc::new(Cell::new(limits::DECOMPRESSED_BYTES));
    // An entry that appends leaves the mode and the owner that it does not name.
    let new = |path, at, content, holes, appends: bool| File {
        path,
        at,
        mode: (!appends).then_some(USUAL_MODE),
        user: (!appends).then(|| "root".into()),
        group: (!appends).then(|| "root".into()),
        appends,
        is_deferred: false,
        content,
        holes,
        text: OnceCell::new(),
        room: room.clone(),
    };
    let machine = sections.machine;
    let mut all = Vec::with_capacity(machine.files.len());
    for (index, it) in machine.files.iter().enumerate() {
        let content = Encoded::Model(&it.content);
        let file = new(&it.path, path!["files", index], content, (&it.metadata).into(), it.append);
        let name = |account: &'m Account| match account {
            Account::Name(name) => Cow::from(name.as_str()),
            other => other.to_string().into(),
        };
        all.push(File {
            mode: it.mode.map(|mode| mode.bits().into()).or(file.mode),
            user: it.owner.as_ref().and_then(|it| it.user()).map(name).or(file.user),
            group: it.owner.as_ref().and_then(|it| it.group()).map(name).or(file.group),
            is_deferred: machine.method_of(it) == Method::Deferred,
            ..file
        });
    }
    for (index, it) in sections.ignition.iter().flat_map(|it| it.storage.files.iter().enumerate()) {
        let at = ignition::base().concat(path!["storage", "files", index].segments());
        let resource = match (&it.contents.source, &it.append[..]) {
            (None, [first, ..]) => first,
            _ => &it.contents,
        };
        let appends = it.contents.source.is_none() || !it.append.is_empty();
        let file = new(&it.path, at, Encoded::Ignition(resource), Holes::None, appends);
        all.push(File {
            mode: it.mode.map(|mode| mode.bits()).or(file.mode),
            user: name_of(&it.user).or(file.user),
            group: name_of(&it.group).or(file.group),
            ..file
        });
    }
    for (base, config, jinja) in &sections.configs {
        for (index, it) in config.write_files.iter().enumerate() {
            let at = base.clone().join("write_files").join(index);
            let is_encoded = it.encoding.is_some_and(|it| it != cloudinit_types::Encoding::Plain);
            let holes = if is_encoded { Holes::None } else { (*jinja).into() };
            // cloud-init sets the mode and the owner even when it appends.
            let file = new(&it.path, at, Encoded::CloudConfig(it), holes, false);
            let mut names = it.owner.iter().flat_map(|it| it.splitn(2, ':')).map(str::trim);
            let mut name = || names.next().filter(|name| !name.is_empty()).map(Cow::from);
            all.push(File {
                mode: it.permissions.map(|mode| mode.bits()).or(file.mode),
                user: name().or(file.user),
                group: name().or(file.group),
                appends: it.append == Some(true),
                is_deferred: it.defer == Some(true),
                ..file
            });
        }
    }
    all.retain(|file| !reserved::is_own_path(file.path));
    all
}

pub(super) fn links<'m>(sections: &'m Sections<'m>) -> Vec<Link<'m>> {
    let own = sections.machine.links.iter().enumerate();
    let own = own.map(|(index, it)| Link {
        path: &it.path,
        target: &it.target,
        at: path!["links", index],
    });
    let native = sections.ignition.iter().flat_map(|it| it.storage.links.iter().enumerate());
    let native = native.map(|(index, it)| Link {
        path: &it.path,
        target: it.target.as_deref().unwrap_or_default(),
        at: ignition::base().concat(path!["storage", "links", index].segments()),
    });
    own.chain(native).collect()
}

/// Whether an owner or group is root, by name or by number.
pub(crate) fn is_root(account: &str) -> bool {
    matches!(account, "root" | "0")
}

/// The name of a native owner, or its number as text.
pub(crate) fn name_of(owner: &ignition_types::Owner) -> Option<Cow<'_, str>> {
    owner.name.as_deref().map(Cow::from).or(owner.id.map(|id| id.to_string().into()))
}
