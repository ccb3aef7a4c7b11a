//! What the checks of one unit need to know of the whole machine.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap, HashSet};

use super::edits;
use super::files::HereDocument;
use super::systemctl::Request;
use super::unit::{Manager, Unit, template_of};
use crate::check::lint::call::Call;
use crate::check::lint::view::View;

pub(super) struct Context<'c, 'v> {
    pub(super) view: &'v View<'v>,
    pub(super) units: &'c [Unit<'v>],
    pub(super) calls: &'c [Call<'v>],
    pub(super) documents: &'c [HereDocument<'v>],
    /// What the calls ask of the system's units.
    pub(super) requests: Vec<Request<'c, 'v>>,
    /// The place among the units for each alias, and for each service of a quadlet.
    pub(super) second_names: BTreeMap<(Manager<'v>, String), usize>,
    /// Whether a drop-in applies to several units, as those in `service.d` do.
    pub(super) has_shared_dropins: bool,
    /// Whether an instance of a template has a file of its own.
    pub(super) has_instance_files: bool,
    in_scripts: OnceCell<HashSet<&'v str>>,
    file_names: OnceCell<HashMap<&'v str, bool>>,
}

impl<'c, 'v> Context<'c, 'v> {
    pub(super) fn new(
        view: &'v View<'v>,
        units: &'c [Unit<'v>],
        calls: &'c [Call<'v>],
        documents: &'c [HereDocument<'v>],
    ) -> Self {
        let mut second_names = BTreeMap::new();
        for (index, unit) in units.iter().enumerate() {
            let aliases = unit.all("Install", "Alias").flat_map(|it| it.names()).map(String::from);
            let names = aliases.chain(unit.generated_name());
            second_names.extend(names.map(|name| ((unit.manager, name), index)));
        }
        let is_instance = |name: &str| name.contains('@') && !name.contains("@.");
        Self {
            view,
            units,
            calls,
            documents,
            requests: calls.iter().filter_map(Request::of).collect(),
            second_names,
            has_shared_dropins: units.iter().any(Unit::is_shared),
            has_instance_files: units.iter().any(|it| {
                is_instance(it.name) && (it.has_unread || it.fragments().next().is_some())
            }),
            in_scripts: OnceCell::new(),
            file_names: OnceCell::new(),
        }
    }

    /// The place among the units of the one that has this name, or that makes a service of this name.
    pub(super) fn place(&self, manager: Manager<'v>, name: &str) -> Option<usize> {
        let own =
            self.units.binary_search_by(|it| (it.manager, it.name).cmp(&(manager, name))).ok();
        if self.second_names.is_empty() || own.is_some_and(|own| self.units[own].is_written) {
            return own;
        }
        self.second_names.get(&(manager, name.into())).copied().or(own)
    }

    /// The place of the unit whose file the machine has for `name`, which may be a template.
    pub(super) fn written(&self, manager: Manager<'v>, name: &str) -> Option<usize> {
        let written =
            |name: &str| self.place(manager, name).filter(|&it| self.units[it].is_written);
        written(name).or_else(|| written(&template_of(name)?))
    }

    /// Whether a script names a file of the unit or its template, and so may make or change it.
    pub(super) fn is_edited(&self, name: &str) -> bool {
        let names = self.in_scripts.get_or_init(|| edits::names(self));
        names.contains(name) || template_of(name).is_some_and(|it| names.contains(it.as_str()))
    }

    /// If the machine has files or links of this name, whether one is where systemd looks for programs.
    pub(super) fn is_on_path(&self, name: &str) -> Option<bool> {
        let index = || {
            let files = self.view.files.iter().map(|it| it.path);
            let paths = files.chain(self.view.links.iter().map(|it| it.path));
            let mut names = HashMap::new();
            for (directory, name) in paths.filter_map(|path| path.rsplit_once('/')) {
                let above = directory.strip_suffix("/bin").or(directory.strip_suffix("/sbin"));
                let is_searched =
                    matches!(above, Some("" | "/usr" | "/usr/local" | "/var/usrlocal"));
                *names.entry(name).or_default() |= is_searched;
            }
            names
        };
        self.file_names.get_or_init(index).get(name).copied()
    }
}
