//! Which unit starts after which, with the dependencies that systemd adds by default.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use super::context::Context;
use super::fragment::Setting;
use super::install::{linked, pulls_in, triggered_by};
use super::known_units;
use super::standard::{self, STANDARD, UNORDERED};
use super::unit::{Manager, Unit, suffix};
use crate::Engine;
use crate::check::lint::view::Runner;
use crate::native::reserved::command_unit;
use crate::target::systemd::CLOUD_INIT_END;

/// From `fstype_is_network` in src/basic/mountpoint-util.c.
#[rustfmt::skip]
const NETWORK_TYPES: [&str; 18] = [
    "afs", "ceph", "cifs", "davfs", "gfs", "gfs2", "glusterfs", "lustre", "ncp", "ncpfs", "nfs", "nfs4", "ocfs2", "orangefs",
    "pvfs2", "smb3", "smbfs", "sshfs",
];

/// `later` starts after `earlier`.
#[derive(Clone, Copy)]
pub(super) struct Edge<'v> {
    pub(super) later: usize,
    pub(super) earlier: usize,
    /// The line that says so, and the name in it. There is none for what systemd or the image adds.
    pub(super) source: Option<(Setting<'v>, &'v str)>,
}

/// The nodes are the machine's units, then the standard ones, and then the services of the machine's commands.
pub(super) struct Order<'a, 'c, 'v> {
    pub(super) context: &'a Context<'c, 'v>,
    /// Sorted by the later node.
    pub(super) edges: Vec<Edge<'v>>,
    /// Pairs of a node and one that it pulls in, sorted.
    pub(super) pulls: Vec<(usize, usize)>,
    /// For each node, whether a boot has a job for it.
    pub(super) at_boot: Vec<bool>,
    /// The node of each command that is a service, by the name of that.
    commands: BTreeMap<String, usize>,
    /// Those names, in the order of their nodes.
    command_names: Vec<String>,
}

impl<'a, 'c, 'v> Order<'a, 'c, 'v> {
    pub(super) fn of(context: &'a Context<'c, 'v>) -> Self {
        let (edges, pulls, at_boot, commands, command_names) = Default::default();
        let mut order = Self { context, edges, pulls, at_boot, commands, command_names };
        let mut roots = order.add_commands();
        if context.units.is_empty() && context.requests.is_empty() && roots.is_empty() {
            return order;
        }
        order.edges.reserve(64);
        order.add_standard(&mut roots);
        let mut wanted = Vec::new();
        let is_enabled = order.enabled();
        for (node, unit) in context.units.iter().enumerate() {
            if unit.manager == Manager::System && unit.is_readable() && !unit.is_masked() {
                order.add_unit(node, unit, is_enabled[node], &mut wanted);
            }
        }
        let links = context.view.links.iter().filter_map(|it| linked(it.path));
        wanted.extend(
            links.filter_map(|(name, by)| Some((order.node(by)?, order.node(name)?, None))),
        );
        order.add_wanted(wanted);
        order.at_boot = order.pulled_in(roots);
        order
    }

    pub(super) fn len(&self) -> usize {
        self.context.units.len() + STANDARD.len() + self.commands.len()
    }

    pub(super) fn node(&self, name: &str) -> Option<usize> {
        let own = |name| self.context.place(Manager::System, name);
        self.commands.get(name).copied().or_else(|| own(name)).or_else(|| {
            let place = standard::place(name)?;
            own(STANDARD[place].0).or(Some(self.context.units.len() + place))
        })
    }

    /// The machine's unit at `node`.
    pub(super) fn unit(&self, node: usize) -> Option<&'c Unit<'v>> {
        self.context.units.get(node)
    }

    pub(super) fn name(&self, node: usize) -> &str {
        let standard = || Some(STANDARD.get(node.checked_sub(self.context.units.len())?)?.0);
        let command =
            || Some(&**self.command_names.get(node - self.context.units.len() - STANDARD.len())?);
        self.unit(node).map(|it| it.name).or_else(standard).or_else(command).unwrap_or_default()
    }

    /// The edges to the nodes that `node` follows.
    pub(super) fn before(&self, node: usize) -> &[Edge<'v>] {
        let start = self.edges.partition_point(|it| it.later < node);
        &self.edges[start..self.edges.partition_point(|it| it.later <= node)]
    }

    /// The nodes that `node` pulls in.
    pub(super) fn pulled_by(&self, node: usize) -> impl Iterator<Item = usize> {
        let start = self.pulls.partition_point(|it| it.0 < node);
        self.pulls[start..].iter().take_while(move |it| it.0 == node).map(|it| it.1)
    }

    /// For each node, whether starting `roots` gives it a job.
    pub(super) fn pulled_in(&self, mut roots: Vec<usize>) -> Vec<bool> {
        let mut has_job = vec![false; self.len()];
        while let Some(node) = roots.pop() {
            let is_masked = self.unit(node).is_some_and(Unit::is_masked);
            if !is_masked && !std::mem::replace(&mut has_job[node], true) {
                roots.extend(self.pulled_by(node));
            }
        }
        has_job
    }

    fn add(
        &mut self,
        later: Option<usize>,
        earlier: Option<usize>,
        source: Option<(Setting<'v>, &'v str)>,
    ) {
        let pair = later.zip(earlier).filter(|(later, earlier)| later != earlier);
        self.edges.extend(pair.map(|(later, earlier)| Edge { later, earlier, source }));
    }

    fn follow(&mut self, later: &str, earlier: &str) {
        self.add(self.node(later), self.node(earlier), None);
    }

    /// Each follows the network, the one before, and the units that it names.
    fn add_commands(&mut self) -> Vec<usize> {
        let services = self.context.view.scripts.iter().filter(|it| it.runner == Runner::Service);
        let commands = Vec::from_iter(services.filter_map(|it| it.command));
        let mut nodes = Vec::new();
        for command in &commands {
            let next = self.len();
            nodes.push(*self.commands.entry(command_unit(command)).or_insert_with_key(|name| {
                self.command_names.push(name.clone());
                next
            }));
        }
        for (index, (command, &node)) in commands.iter().zip(&nodes).enumerate() {
            self.add(Some(node), index.checked_sub(1).map(|it| nodes[it]), None);
            self.pulls.extend(self.node("network-online.target").map(|it| (node, it)));
            let stated = command.after.iter().map(|it| it.as_str());
            for name in stated.chain(["basic.target", "network-online.target"]) {
                self.add(Some(node), self.node(name), None);
            }
        }
        nodes
    }

    fn add_standard(&mut self, roots: &mut Vec<usize>) {
        let (scope, first) = (self.context.view.scope, self.context.units.len());
        let has_cloud_init = scope.engine != Some(Engine::Ignition);
        // A unit of the machine takes the place of the standard one, and its own file replaces the order too.
        let mut nodes: [_; STANDARD.len()] = std::array::from_fn(|place| (first + place, true));
        let own =
            self.context.units.iter().enumerate().filter(|(_, it)| it.manager == Manager::System);
        let second = self.context.second_names.iter().filter(|(key, _)| key.0 == Manager::System);
        for (node, name) in
            own.map(|(node, it)| (node, it.name)).chain(second.map(|(key, node)| (*node, &*key.1)))
        {
            if let Some(place) = standard::place(name) {
                nodes[place] =
                    (self.node(name).unwrap_or(node), !self.context.units[node].is_written);
            }
        }
        for (((name, is_always, _), earlier), (node, is_kept)) in
            STANDARD.iter().zip(&*standard::EARLIER).zip(nodes)
        {
            let is_of_cloud_init = name.starts_with("cloud-");
            if is_kept && (has_cloud_init || !is_of_cloud_init) {
                roots.extend((*is_always || is_of_cloud_init).then_some(node));
                earlier.iter().for_each(|&place| self.add(Some(node), Some(nodes[place].0), None));
            }
        }
        if scope.os.is_some_and(|os| os.network_manager.as_deref() == Some("NetworkManager")) {
            self.follow("network.target", "basic.target");
        }
        if has_cloud_init {
            roots.extend(
                ["network-online.target", "network-pre.target"]
                    .iter()
                    .filter_map(|it| self.node(it)),
            );
            self.follow("network-online.target", "cloud-init.service");
            self.follow("sshd.service", "cloud-init.service");
            if scope.os.is_some_and(|os| os.has_early_cloud_init) {
                self.follow("sysinit.target", "cloud-init.service");
            }
        }
    }

    /// For each unit, whether its `[Install]` section takes effect.
    fn enabled(&self) -> Vec<bool> {
        let is_on =
            |it: &Unit<'_>| it.is_quadlet || it.entry.is_some_and(|it| it.enabled == Some(true));
        let mut all = Vec::from_iter(self.context.units.iter().map(is_on));
        let named = self.context.requests.iter().filter(|it| it.enables).flat_map(|it| &it.units);
        for place in named.filter_map(|(name, _)| self.context.place(Manager::System, name)) {
            all[place] = true;
        }
        all
    }

    fn add_unit(
        &mut self,
        node: usize,
        unit: &Unit<'v>,
        is_enabled: bool,
        wanted: &mut Vec<Wanted<'v>>,
    ) {
        for setting in unit.settings() {
            let names = setting.names().map(|name| (name, Some((setting, name))));
            match (setting.section, setting.key) {
                ("Unit", "After") => names.for_each(|(name, source)| {
                    self.add(Some(node), self.node(name), source);
                    // The renderer gives such a unit a drop-in.
                    if unit.entry.is_some() && CLOUD_INIT_END.contains(&name) {
                        self.add(Some(node), self.node("multi-user.target"), None);
                    }
                }),
                ("Unit", "Before") => {
                    names.for_each(|(name, source)| self.add(self.node(name), Some(node), source))
                }
                ("Unit", key) if pulls_in(key) => {
                    wanted.extend(
                        names.filter_map(|(name, source)| Some((node, self.node(name)?, source))),
                    );
                }
                ("Install", "WantedBy" | "RequiredBy")
                    if is_enabled && !unit.name.contains("@.") =>
                {
                    wanted.extend(
                        names.filter_map(|(name, source)| Some((self.node(name)?, node, source))),
                    );
                }
                _ => {}
            }
        }
        if let Some(name) = triggered_by(unit).filter(|_| unit.is_written) {
            self.add(self.node(&name), Some(node), None);
        }
        if !self.has_defaults(node) {
            return;
        }
        let (earlier, later) = match unit.section() {
            "Service" => ("basic.target", ""),
            "Socket" => ("sysinit.target", "sockets.target"),
            "Timer" => ("sysinit.target", "timers.target"),
            "Path" => ("sysinit.target", "paths.target"),
            "Automount" => ("local-fs-pre.target", "local-fs.target"),
            "Mount" => mount_defaults(unit),
            _ => return,
        };
        self.add(Some(node), self.node(earlier), None);
        self.add(self.node(later), Some(node), None);
    }

    /// Whether the unit surely has `DefaultDependencies=yes`.
    pub(super) fn has_defaults(&self, node: usize) -> bool {
        let stated = self.unit(node).and_then(|it| it.last("Unit", "DefaultDependencies"));
        let is_known = match self.unit(node) {
            Some(unit) if unit.is_written => unit.is_whole(),
            Some(unit) if !unit.name.ends_with(".target") => known_units::is_ordinary(unit.name),
            _ => {
                let name = self.name(node);
                (name.ends_with(".target") && !UNORDERED.contains(&name))
                    || known_units::is_ordinary(name)
            }
        };
        is_known && stated.is_none_or(|it| it.boolean() == Some(true))
    }

    /// A target follows what it pulls in, as in `unit_add_default_target_dependency`, unless the reverse is stated.
    fn add_wanted(&mut self, wanted: Vec<Wanted<'v>>) {
        self.edges.sort_by_key(|it| (it.later, it.earlier));
        let has_defaults = Vec::from_iter((0..self.len()).map(|_| OnceCell::new()));
        let stated = self.edges.len();
        for (by, node, source) in wanted {
            self.pulls.push((by, node));
            let has = |node: usize| *has_defaults[node].get_or_init(|| self.has_defaults(node));
            let name = self.name(by);
            if suffix(name) != "target" || !has(by) || !has(node) {
                continue;
            }
            let follows = |earlier: Option<usize>| {
                self.edges[..stated]
                    .binary_search_by_key(&(node, earlier), |it| (it.later, Some(it.earlier)))
                    .is_ok()
            };
            // A service follows `sysinit.target` directly too.
            if !(follows(Some(by))
                || name == "sysinit.target" && follows(self.node("basic.target")))
            {
                self.add(Some(by), Some(node), source);
            }
        }
        self.edges.sort_by_key(|it| it.later);
        self.pulls.sort_unstable();
    }
}

/// A node, one that it pulls in, and the line that says so.
type Wanted<'v> = (usize, usize, Option<(Setting<'v>, &'v str)>);

/// What a mount follows and precedes, as in `mount_add_default_dependencies`.
fn mount_defaults(unit: &Unit<'_>) -> (&'static str, &'static str) {
    let value = |key| unit.last("Mount", key).map_or("", |it| it.value);
    let has = |option: &str| value("Options").split(',').any(|it| it.starts_with(option));
    let is_extrinsic = ["-.", "usr.", "etc.", "dev-", "sys-", "proc-", "run-"]
        .iter()
        .any(|it| unit.name.starts_with(it));
    let is_unknown = ["Type", "Options"]
        .iter()
        .any(|key| unit.last("Mount", key).is_some_and(|it| it.has_hole()));
    let is_remote =
        has("_netdev") || NETWORK_TYPES.contains(&value("Type").trim_start_matches("fuse."));
    match is_remote {
        _ if is_extrinsic || is_unknown || has("x-initrd.mount") => ("", ""),
        true => ("network-online.target", if has("nofail") { "" } else { "remote-fs.target" }),
        false => ("local-fs-pre.target", if has("nofail") { "" } else { "local-fs.target" }),
    }
}
