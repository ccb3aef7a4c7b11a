//! Where units come from: entries, files, and the here-documents of scripts.

use std::collections::BTreeMap;

use super::fragment::Fragment;
use super::lines::lines;
use super::unit::{Manager, QUADLETS, Unit, is_name, section_of, suffix};
use crate::check::lint::call::Call;
use crate::check::lint::text::Text;
use crate::check::lint::view::{File, View};
use crate::target::paths::base_name;

/// The directories of systemd.unit(5) and podman-systemd.unit(5) that hold `systemd` or `containers`.
const ROOTS: [&str; 6] = ["/etc", "/run", "/usr/local/lib", "/usr/lib", "/lib", "/usr/share"];

/// A file in a directory of units that a script writes with `cat` or `tee`.
pub(super) struct HereDocument<'v> {
    /// It is a part of the script's text.
    pub(super) path: &'v str,
    /// Unless the shell changes it.
    body: Option<&'v str>,
    text: &'v Text<'v>,
    appends: bool,
}

impl<'v> HereDocument<'v> {
    pub(super) fn of(call: &Call<'v>) -> Option<Self> {
        let input = call.written_text().filter(|_| call.name() != Some("echo"))?;
        let file = call.arguments().last().or(call.outputs().last())?;
        let appends = call.appends();
        let path = call.spelling(file).trim_matches(['"', '\'']);
        let body = Some(call.spelling(input))
            .filter(|it| input.as_str().map(str::trim) == Some(it.trim()));
        (file.as_str() == Some(path) && place(path).is_some()).then_some(Self {
            path,
            body,
            text: call.text,
            appends,
        })
    }
}

/// For a path in a directory of units: who reads it, whether that is by way of Podman, and the rest of the path.
pub(super) fn place(path: &str) -> Option<(Manager<'_>, bool, &str)> {
    let (above, rest) = path.split_once("/systemd/")?;
    let (root, is_quadlet) =
        above.strip_suffix("/containers").map_or((above, false), |it| (it, true));
    let home = root.strip_suffix("/.config").or_else(|| root.strip_suffix("/.local/share"));
    if home.is_none() && !ROOTS.contains(&root) {
        return None;
    }
    let user = Manager::User(home.unwrap_or_default());
    match rest.split_once('/') {
        _ if is_quadlet && (home.is_some() || rest.starts_with("users/")) => {
            Some((user, true, rest))
        }
        _ if is_quadlet => Some((Manager::System, true, rest)),
        Some(("system", rest)) if home.is_none() => Some((Manager::System, false, rest)),
        Some(("user", rest)) => Some((user, false, rest)),
        _ => None,
    }
}

/// Whether Podman would make a unit of the file at `path`.
pub(in crate::check::lint) fn is_quadlet(path: &str) -> bool {
    owner(path).is_some_and(|(unit, _)| unit.is_quadlet)
}

/// The unit that the file at `path` belongs to, and the file's name if it is a drop-in.
fn owner(path: &str) -> Option<(Unit<'_>, Option<&str>)> {
    let (manager, is_quadlet, rest) = place(path)?;
    let mut names = rest.rsplit('/');
    let (last, directory) = (names.next()?, names.next());
    let (name, dropin) = match directory.and_then(|it| it.strip_suffix(".d")) {
        Some(unit) if last.ends_with(".conf") && !last.starts_with('.') => (unit, Some(last)),
        None if last.contains('.') && (is_quadlet || directory.is_none()) => (last, None),
        _ => return None,
    };
    let is_unit = match is_quadlet {
        true => QUADLETS.contains(&suffix(name)),
        false => section_of(name).is_some() && names.next().is_none(),
    };
    is_unit.then(|| (Unit::new(name, manager, is_quadlet), dropin))
}

/// The name of a unit that lies elsewhere, and that is to be linked, copied or enabled by its path.
pub(super) fn stray<'v>(file: &File<'v>) -> Option<&'v str> {
    let name = Some(base_name(file.path)).filter(|name| is_name(name))?;
    let header = lines(&file.text()?.body).next()?.strip_prefix('[')?.strip_suffix(']')?;
    // Files of Avahi and D-Bus end in `.service` too.
    let is_unit = ["Unit", section_of(name)?].iter().any(|it| it.eq_ignore_ascii_case(header));
    (is_unit && place(file.path).is_none()).then_some(name)
}

/// The units of the machine, in the order of their managers and names.
pub(super) fn units<'v>(view: &'v View<'v>, documents: &[HereDocument<'v>]) -> Vec<Unit<'v>> {
    let mut all = BTreeMap::new();
    let of_system = |name| Unit::new(name, Manager::System, false);
    for entry in &view.units {
        let unit =
            all.entry((Manager::System, entry.name)).or_insert_with(|| of_system(entry.name));
        unit.has_unread |= unit.entry.replace(entry).is_some();
        if let Some(text) = &entry.contents {
            unit.add(None, Some(Fragment::read(text, false)));
        }
        for (name, text) in &entry.dropins {
            unit.add(Some(name), Some(Fragment::read(text, false)));
        }
    }
    let read = |file: &'v File<'v>| file.text().map(|text| Fragment::read(text, file.appends));
    for file in &view.files {
        let Some((new, dropin)) = owner(file.path) else { continue };
        let unit = all.entry((new.manager, new.name)).or_insert(new);
        unit.file.get_or_insert(file);
        unit.add(dropin, read(file));
    }
    for it in documents {
        let Some((new, dropin)) = owner(it.path) else { continue };
        let fragment = it.body.map(|body| Fragment::read_part(body, it.text, it.appends));
        all.entry((new.manager, new.name)).or_insert(new).add(dropin, fragment);
    }
    for (file, name) in view.files.iter().filter_map(|file| Some((file, stray(file)?))) {
        let unit = all.entry((Manager::System, name)).or_insert_with(|| of_system(name));
        if !unit.is_written {
            unit.file = Some(file);
            unit.add(None, read(file));
        }
    }
    all.into_values().map(Unit::finish).collect()
}
