//! The rules across fields. One walk applies them, and learns which spec the config needs.

mod disks;
mod edits;
mod luks;
mod modes;
mod nodes;
mod resources;
mod storage;
mod systemd;
mod unit_file;

use std::borrow::Cow;

use bootstrap_document::code;

pub(crate) use self::nodes::resolve_path;
use crate::added::{self, AddedValue};
use crate::keyed::{Keyed, find_repeats, keys};
use crate::place::Place;
use crate::{Config, Finding, Findings, KernelArguments, Passwd, Severity, Version};

impl Config {
    /// Every error and warning that Ignition has for this config under its version, by path.
    ///
    /// A field that the version lacks is an error here, since Ignition would ignore it.
    /// [`Config::parse`] has already applied these rules, but for one: this also warns of inline
    /// data that is not what its `compression` or its hash says, as after a change of `source` alone.
    pub fn validate(&self) -> Findings {
        let mut findings = self.ignitions_findings();
        self.stale_resources(&mut findings);
        findings
    }

    /// The rules that reading applies.
    pub(crate) fn ignitions_findings(&self) -> Findings {
        Walk::over(self, self.version()).findings
    }
}

pub(crate) struct Walk {
    /// The spec that gives the config its meaning.
    written_for: Version,
    /// The spec whose rules apply.
    target: Version,
    /// The oldest spec that has everything seen so far.
    pub(crate) lowest: Version,
    pub(crate) findings: Findings,
}

impl Walk {
    pub(crate) fn over(config: &Config, target: Version) -> Self {
        let mut walk = Self::without_units(config, target);
        walk.units(Place::Root.key("systemd").key("units"), &config.systemd.units);
        config.beside_replace(&mut walk.findings);
        walk
    }

    /// Units are the same in every spec, and take the longest to check.
    pub(crate) fn without_units(config: &Config, target: Version) -> Self {
        let (written_for, findings) = (config.version(), Findings::new());
        let mut walk = Self { written_for, target, lowest: Version::V3_0, findings };
        let root = Place::Root;
        walk.ignition(root.key("ignition"), &config.ignition);
        walk.field(root, "kernelArguments", !config.kernel_arguments.is_empty());
        walk.kernel_arguments(root.key("kernelArguments"), &config.kernel_arguments);
        walk.passwd(root.key("passwd"), &config.passwd);
        walk.storage(root.key("storage"), &config.storage, &config.systemd.units);
        walk
    }

    fn kernel_arguments(&mut self, at: Place<'_>, arguments: &KernelArguments) {
        let KernelArguments { should_exist, should_not_exist } = arguments;
        find_repeats(keys(should_exist).chain(keys(should_not_exist)), |index| {
            let (list, index) = match index.checked_sub(should_exist.len()) {
                None => ("shouldExist", index),
                Some(index) => ("shouldNotExist", index),
            };
            self.duplicate(at.key(list).item(index), "text");
        });
    }

    fn passwd(&mut self, at: Place<'_>, passwd: &Passwd) {
        self.unique(at.key("users"), &passwd.users, "name");
        for (at, user) in at.key("users").each(&passwd.users) {
            self.named(at, &user.name);
            self.unique(at.key("sshAuthorizedKeys"), &user.ssh_authorized_keys, "text");
            self.unique(at.key("groups"), &user.groups, "name");
            self.field(at, "shouldExist", user.should_exist.is_some());
        }
        self.unique(at.key("groups"), &passwd.groups, "name");
        for (at, group) in at.key("groups").each(&passwd.groups) {
            self.named(at, &group.name);
            self.field(at, "shouldExist", group.should_exist.is_some());
        }
    }

    /// Ignition's validator lets a nameless entry pass, but its tools do not.
    fn named(&mut self, at: Place<'_>, name: &str) {
        if name.is_empty() {
            let message = "without a name this cannot be made, and the boot fails";
            self.warn(code::NAME_MISSING, at.key("name"), message, "give it a name");
        }
    }

    #[inline]
    fn unique<T: Keyed>(&mut self, at: Place<'_>, items: &[T], key: &str) {
        if items.len() > 1 {
            find_repeats(keys(items), |index| self.duplicate(at.item(index), key));
        }
    }

    #[cold]
    fn duplicate(&mut self, at: Place<'_>, key: &str) {
        let message = format!("another entry has the same {key}");
        self.error(code::DUPLICATE_ENTRY, at, message, "keep one of them, or join them");
    }

    /// Notes the use of a field that may be newer than 3.0.
    #[inline]
    fn field(&mut self, within: Place<'_>, key: &'static str, is_set: bool) {
        if is_set && let Some(since) = added::field_since(within.name(), key) {
            self.needs(within.key(key), AddedValue { what: "this field", since });
        }
    }

    fn needs(&mut self, at: Place<'_>, AddedValue { what, since }: AddedValue) {
        self.lowest = self.lowest.max(since);
        if since > self.target {
            let message = format!("{what} needs spec {since}, and {} lacks it", self.target);
            self.error(
                code::NEEDS_NEWER_SPEC,
                at,
                message,
                "use that spec or a later one, or do without",
            );
        }
    }

    #[cold]
    fn error(
        &mut self,
        code: &'static str,
        at: Place<'_>,
        message: impl Into<Cow<'static, str>>,
        help: &'static str,
    ) {
        if self.findings.has_room_for(Severity::Error) {
            self.findings.push(Finding::error(code, at.path(), message).help(help));
        }
    }

    #[cold]
    fn warn(
        &mut self,
        code: &'static str,
        at: Place<'_>,
        message: &'static str,
        help: &'static str,
    ) {
        if self.findings.has_room_for(Severity::Warning) {
            self.findings.push(Finding::warning(code, at.path(), message).help(help));
        }
    }
}

/// Ignition mostly treats an empty string as an absent one.
fn is_given(text: Option<&str>) -> bool {
    text.is_some_and(|text| !text.is_empty())
}
