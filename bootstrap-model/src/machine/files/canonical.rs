//! The canonical form of files, directories and links.

use bootstrap_document::limits;

use crate::machine::metadata::rename_placeholders;
use crate::{Account, Content, File, Machine, Mode, Owner};

pub(crate) fn canonicalize(machine: &mut Machine) {
    let Machine { directories, files, links, .. } = machine;
    directories.sort_by(|a, b| a.path.cmp(&b.path));
    files.sort_by(|a, b| a.path.cmp(&b.path));
    links.sort_by(|a, b| a.path.cmp(&b.path));
    directories.iter_mut().for_each(|directory| owner(&mut directory.owner, false));
    links.iter_mut().for_each(|link| owner(&mut link.owner, true));
    let mut budget = limits::DECOMPRESSED_BYTES;
    for file in files.iter_mut() {
        content(file, &mut budget);
        // The kernel takes each write as a whole setting.
        file.append &= !["/proc/", "/sys/"].iter().any(|it| file.path.starts_with(it));
        file.mode.take_if(|mode| *mode == Mode::FILE && !file.append);
        owner(&mut file.owner, !file.append);
    }
}

fn content(file: &mut File, budget: &mut usize) {
    file.content = match std::mem::take(&mut file.content) {
        Content::Bytes(bytes) => bytes.into(),
        packed @ Content::Gzip(_) => match packed.bytes(*budget) {
            Ok(bytes) => {
                *budget = budget.saturating_sub(bytes.len());
                bytes.into_owned().into()
            }
            Err(_) => {
                // A failed attempt may decompress as much as the whole budget, so the next gets less.
                *budget /= 2;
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
        *text = rename_placeholders(&[text], &mut file.metadata).concat();
    }
}

/// Leaves root out for a new entry, where root is the default. An entry that the image may have keeps
/// its owner unless one is given, so there root stays, spelt by name.
fn owner(owner: &mut Option<Owner>, is_new: bool) {
    let part = |account: Option<&Account>| match account? {
        Account::Id(0) if !is_new => "root".parse().ok(),
        Account::Id(0) => None,
        Account::Name(name) if is_new && name.as_str() == "root" => None,
        other => Some(other.clone()),
    };
    *owner = owner.as_ref().and_then(|it| Owner::new(part(it.user()), part(it.group())));
}
