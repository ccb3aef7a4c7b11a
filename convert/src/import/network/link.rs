//! One link in the making, for either version.

use std::collections::HashSet;
use std::str::FromStr;

use bootstrap_document::{Finding, Findings, InvalidValue, Path, code, path};
use bootstrap_model::ipnet::IpNet;
use bootstrap_model::{Destination, Interface, InterfaceName, Ip, Route};
use cloudinit_types::{Mapping, Value};

use crate::native::unsupported;

/// A key, and the spellings of the value with which it changes nothing. Without any, no value does.
pub(super) type Inert = (&'static str, &'static [&'static str]);

pub(super) const FALSE: &[&str] = &["false", "no", "off", "n"];

/// Findings with paths within the config.
#[derive(Default)]
pub(super) struct Report {
    /// What keeps the config out of the model.
    pub(super) faults: Findings,
    /// What to say if it goes into the model.
    pub(super) warnings: Findings,
}

impl Report {
    pub(super) fn refuse(&mut self, at: Path, why: &'static str, advice: &str) {
        self.faults.push(unsupported(at, why, advice));
    }

    /// Refuses a key that the model has no field for.
    pub(super) fn lacks(&mut self, at: Path) {
        self.refuse(
            at,
            "the model's network has no such setting, so only cloud-init can apply it",
            "",
        );
    }

    /// Refuses each untyped key that has an effect.
    pub(super) fn rest(&mut self, extra: &Mapping, inert: &[Inert], at: &Path) {
        for (key, value) in extra {
            self.unless_inert(
                &key.key_text(),
                value,
                inert,
                at.clone().join(key.key_text().into_owned()),
            );
        }
    }

    pub(super) fn unless_inert(&mut self, key: &str, value: &Value, inert: &[Inert], at: Path) {
        let is_inert = match value {
            Value::List(items) => items.is_empty(),
            Value::Mapping(entries) => entries.is_empty(),
            _ => inert.iter().any(|(name, defaults)| {
                *name == key
                    && (defaults.is_empty()
                        || defaults.contains(&&*value.key_text().to_lowercase()))
            }),
        };
        if !is_inert {
            self.lacks(at);
        }
    }

    /// A value that cloud-init may well take, though the model does not.
    pub(super) fn parse<T: FromStr<Err = InvalidValue>>(
        &mut self,
        text: &str,
        at: &Path,
    ) -> Option<T> {
        let refuse = |why| {
            let why =
                format!("only cloud-init can apply this, since the model does not take it: {why}");
            self.faults.push(unsupported(at.clone(), why, ""));
        };
        text.parse().map_err(refuse).ok()
    }

    /// A route's destination. Every manager drops the bits beyond its prefix.
    pub(super) fn destination(&mut self, text: &str, at: &Path) -> Option<Route> {
        let network = text
            .parse::<IpNet>()
            .ok()
            .filter(|it| *it != it.trunc())
            .map(|it| it.trunc().to_string());
        Route::new(self.parse::<Destination>(network.as_deref().unwrap_or(text), at)?).ok()
    }

    pub(super) fn ip(&mut self, text: &str, at: &Path) -> Option<Ip> {
        let report = |why: InvalidValue| {
            self.faults.push(Finding::error(code::INVALID_VALUE, at.clone(), why.to_string()))
        };
        text.parse().map_err(report).ok()
    }

    pub(super) fn narrow<T: TryFrom<u32>>(&mut self, number: u32, at: &Path) -> Option<T> {
        T::try_from(number)
            .map_err(|_| self.refuse(at.clone(), "the model takes no number this large here", ""))
            .ok()
    }
}

pub(super) struct Link {
    pub(super) interface: Interface,
    /// Paths within the interface, each with the path in the config that it came from.
    places: Vec<(Path, Path)>,
    /// The routes so far, as text, since one that is given twice is still one route.
    routes: HashSet<String>,
}

impl Link {
    /// The link written at `at`. With a name that is refused it gets another, so that its other keys are judged too.
    pub(super) fn new(name: &str, named_at: Path, at: Path, report: &mut Report) -> Option<Self> {
        let name = report.parse::<InterfaceName>(name, &named_at);
        let interface = name.map_or_else(|| Interface::new("refused"), Interface::new).ok()?;
        Some(Self {
            interface,
            places: vec![(Path::root(), at), (path!["name"], named_at)],
            routes: HashSet::new(),
        })
    }

    pub(super) fn note(&mut self, ours: Path, theirs: Path) {
        self.places.push((ours, theirs));
    }

    /// Paths in a machine that has this link at `index`, each with its path in the config.
    pub(super) fn origins(&self, index: usize) -> impl Iterator<Item = (Path, Path)> {
        let base = path!["network", "interfaces", index];
        self.places.iter().map(move |(ours, theirs)| (base.concat(ours.segments()), theirs.clone()))
    }

    pub(super) fn address(&mut self, text: &str, at: Path, report: &mut Report) {
        let Some(address) = report.parse(text, &at) else { return };
        self.note(path!["addresses", self.interface.addresses.len()], at);
        self.interface.addresses.push(address);
    }

    /// Adds a route whose destination was written at `to`, and its gateway at `via`.
    pub(super) fn route(&mut self, route: Route, at: Path, to: Path, via: Path) {
        let gateway = route.via.as_ref().map(Ip::addr);
        if self.routes.insert(format!(
            "{:?}",
            (route.network(), gateway, route.metric, route.table, route.on_link)
        )) {
            let ours = path!["routes", self.interface.routes.len()];
            self.note(ours.clone().join("to"), to);
            self.note(ours.clone().join("via"), via);
            self.note(ours, at);
            self.interface.routes.push(route);
        }
    }

    /// Adds the default route that a single key gives.
    pub(super) fn gateway(
        &mut self,
        text: &str,
        at: Path,
        complete: impl FnOnce(&mut Route),
        report: &mut Report,
    ) {
        let Some((via, mut route)) = report.ip(text, &at).zip(Route::new("default").ok()) else {
            return;
        };
        route.via = Some(via);
        complete(&mut route);
        self.route(route, at.clone(), at.clone(), at);
    }

    pub(super) fn servers(&mut self, servers: &[String], at: Path, report: &mut Report) {
        for (index, text) in servers.iter().enumerate() {
            let at = at.clone().join(index);
            let Some(server) = report.ip(text, &at) else { continue };
            self.note(path!["dns", "servers", self.interface.dns.servers.len()], at);
            self.interface.dns.servers.push(server);
        }
        self.places.extend((!servers.is_empty()).then(|| (path!["dns"], at)));
    }

    pub(super) fn search(&mut self, domains: &[String], at: Path, report: &mut Report) {
        for (index, text) in domains.iter().enumerate() {
            let at = at.clone().join(index);
            // A final dot only says that the name is whole.
            let Some(domain) = report.parse(text.strip_suffix('.').unwrap_or(text), &at) else {
                continue;
            };
            self.note(path!["dns", "search", self.interface.dns.search.len()], at);
            self.interface.dns.search.push(domain);
        }
        self.places.extend((!domains.is_empty()).then(|| (path!["dns"], at)));
    }

    /// Sets the MAC address that a VLAN, a bond or a bridge is given.
    pub(super) fn set_mac(&mut self, text: &str, at: Path, report: &mut Report) {
        self.interface.set_mac = report.parse(text, &at);
        self.note(path!["setMac"], at);
    }
}
