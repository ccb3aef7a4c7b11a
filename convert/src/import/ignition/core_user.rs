//! `core`, which a config takes to be the default user without saying so.

use bootstrap_document::{Path, path};
use ignition_types::{Config, Owner};

use crate::import::draft::Draft;
use crate::import::mentions::{self, Mention};
use crate::target::{CLOUD_USERS, CORE};

/// If the config has anything for `core`, makes that the name of the default user on every system.
pub(super) fn convert(config: &Config, draft: &mut Draft) {
    let entry = config.passwd.users.iter().position(|user| user.name == CORE);
    // Such a user is an ordinary one here, and would become the default user of some other system.
    let namesake = || {
        let is_namesake = |name: &str| CLOUD_USERS.contains(&name) || name == "admin";
        config.passwd.users.iter().position(|user| is_namesake(&user.name))
    };
    let in_file = || {
        let mut files = draft.machine.files.iter().filter(|it| mentions::is_about_accounts(it));
        files.any(|it| mentions::in_file(it, CORE) == Mention::Account).then(|| path!["storage"])
    };
    let at = entry.or_else(namesake).map(|index| path!["passwd", "users", index]);
    let at = at.or_else(|| first_use(config)).or_else(in_file);
    let Some(at) = at else { return };
    let default = &mut draft.machine.default_user;
    if entry.is_some_and(|index| config.passwd.users[index].should_exist == Some(false)) {
        default.keep.get_or_insert(false);
        draft.note_origin(path!["defaultUser", "keep"], at);
    } else if default.name.is_none() {
        default.name = CORE.parse().ok();
        draft.note_origin(path!["defaultUser", "name"], at);
    }
}

fn first_use(config: &Config) -> Option<Path> {
    let is_for_core = |path: &str, owners: [&Owner; 2]| {
        let path = path.strip_prefix("/var").unwrap_or(path);
        owners.iter().any(|owner| owner.name.as_deref() == Some(CORE))
            || bootstrap_model::is_within(path, "/home/core")
            || path == "/lib/systemd/linger/core"
    };
    let storage = &config.storage;
    let mut files = storage.files.iter().map(|it| is_for_core(&it.path, [&it.user, &it.group]));
    let mut directories =
        storage.directories.iter().map(|it| is_for_core(&it.path, [&it.user, &it.group]));
    let mut links = storage.links.iter().map(|it| is_for_core(&it.path, [&it.user, &it.group]));
    let mut units = config.systemd.units.iter().map(|unit| {
        let texts = unit.dropins.iter().map(|it| &it.contents).chain([&unit.contents]);
        texts.flatten().any(|text| mentions::in_text(text, CORE) == Mention::Account)
    });
    let first = |section, list, uses: &mut dyn Iterator<Item = bool>| {
        uses.enumerate().find(|(_, uses)| *uses).map(|(index, _)| path![section, list, index])
    };
    first("storage", "files", &mut files)
        .or_else(|| first("storage", "directories", &mut directories))
        .or_else(|| first("storage", "links", &mut links))
        .or_else(|| first("systemd", "units", &mut units))
}
