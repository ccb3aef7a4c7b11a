//! Files, directories and links.

use bootstrap_document::limits;

use super::renamed;
use crate::{Account, Content, File, Hostname, Machine, Mode, Owner};

pub(super) fn respell(machine: &mut Machine) {
    let Machine { directories, files, links, hostname, .. } = machine;
    directories.sort_by(|a, b| a.path.cmp(&b.path));
    files.sort_by(|a, b| a.path.cmp(&b.path));
    links.sort_by(|a, b| a.path.cmp(&b.path));
    directories.iter_mut().for_each(|directory| owner(&mut directory.owner, false));
    links.iter_mut().for_each(|link| owner(&mut link.owner, true));
    let mut room = limits::DECOMPRESSED_BYTES;
    for file in files.iter_mut() {
        content(file, &mut room);
        // The kernel takes each write as a whole setting.
        file.append &= !["/proc/", "/sys/"].iter().any(|it| file.path.starts_with(it));
        file.mode.take_if(|mode| *mode == Mode::FILE && !file.append);
        owner(&mut file.owner, !file.append);
    }
    if hostname.is_none() {
        let name = |file: &File| {
            let text = plain_text(file).filter(|_| file.path.as_str() == "/etc/hostname")?;
            Hostname::new(text.strip_suffix('\n')?).ok()
        };
        let found = files.iter().enumerate().find_map(|(at, file)| Some((at, name(file)?)));
        if let Some((at, name)) = found {
            files.remove(at);
            *hostname = Some(name);
        }
    }
}

/// The text of a file that says nothing else.
pub(super) fn plain_text(file: &File) -> Option<&str> {
    let Content::Text(text) = &file.content else { return None };
    (file.mode.is_none() && file.owner.is_none() && !file.append && file.metadata.is_empty())
        .then_some(text)
}

fn content(file: &mut File, room: &mut usize) {
    file.content = match std::mem::take(&mut file.content) {
        Content::Bytes(bytes) => bytes.into(),
        packed @ Content::Gzip(_) => match packed.bytes(*room) {
            Ok(bytes) => {
                *room = room.saturating_sub(bytes.len());
                bytes.into_owned().into()
            }
            Err(_) => {
                // The attempt may have cost all of it.
                *room /= 2;
                packed
            }
        },
        Content::Remote(mut remote) => {
            remote.hash = remote.hash.and_then(|hash| hash.to_ascii_lowercase().parse().ok());
            Content::Remote(remote)
        }
        text => text,
    };
    if let (Content::Text(text), false) = (&mut file.content, file.metadata.is_empty()) {
        *text = renamed(&[text], &mut file.metadata).concat();
    }
}

/// Root is named, and is left out where it is the default. What exists keeps an owner that is not given.
fn owner(owner: &mut Option<Owner>, is_new: bool) {
    let part = |account: Option<&Account>| match account? {
        Account::Id(0) if !is_new => "root".parse().ok(),
        Account::Id(0) => None,
        Account::Name(name) if is_new && name.as_str() == "root" => None,
        other => Some(other.clone()),
    };
    *owner = owner.as_ref().and_then(|it| Owner::new(part(it.user()), part(it.group())));
}
