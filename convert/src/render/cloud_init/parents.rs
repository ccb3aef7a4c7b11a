//! The directories that `write_files` creates for a file. From 23.1 on cloud-init gives them to the file's
//! owner, and for an older one the setup script does.

use std::collections::HashSet;

use cloudinit_types::WriteFile;

use super::Scripts;
use crate::render::script::Helper;
use crate::target::paths;
use crate::{Release, Target};

const GIVES_PARENTS: Release = Release::new(23, 1);

/// An empty file that comes first in each of cloud-init's two rounds, by whether that is the deferred one. What is
/// younger was created in that round, and not by a package or another module.
const MARKS: [(bool, &str); 2] =
    [(false, "/var/lib/firstboot/files"), (true, "/var/lib/firstboot/deferred")];

/// Has the scripts give away the new parents of `files`, short of a directory that `has_its_owner`.
pub(super) fn give_to_owners(
    files: &mut Vec<WriteFile>,
    has_its_owner: impl Fn(&str) -> bool,
    target: &Target,
    Scripts { early, late, .. }: &mut Scripts,
) {
    // Such files come from cloud-config, which keeps its form unless a named system needs otherwise.
    // Bootstrap data always keeps it.
    if target.os.is_none()
        || target.provider.is_some()
        || !files.iter().any(|file| other_owner(file).is_some())
        || !target.may_have_cloud_init_before(GIVES_PARENTS)
    {
        return;
    }
    for (is_deferred, mark) in MARKS {
        // A directory goes to the owner of the first file that needs it.
        let (mut earlier, mut needs_mark) = (HashSet::new(), false);
        for file in files.iter().filter(|file| file.defer.unwrap_or(false) == is_deferred) {
            let parents = paths::ancestors(&file.path).skip(1);
            if let Some(owner) = other_owner(file) {
                let end = parents.clone().find(|it| earlier.contains(it) || has_its_owner(it));
                if end != paths::parent(&file.path) {
                    early.call(Helper::NOTE_PARENTS, [&file.path]);
                    late.call(Helper::OWN_PARENTS, [mark, owner, &file.path, end.unwrap_or("")]);
                    needs_mark = true;
                }
            }
            earlier.extend(parents);
        }
        if needs_mark {
            let mut mark = WriteFile::text(mark, "");
            mark.defer = is_deferred.then_some(true);
            files.insert(0, mark);
        }
    }
}

fn other_owner(file: &WriteFile) -> Option<&str> {
    file.owner.as_deref().filter(|owner| !["root", "root:root"].contains(owner))
}
