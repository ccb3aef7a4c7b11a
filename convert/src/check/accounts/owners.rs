//! The accounts that own files and run commands.

use std::cell::OnceCell;
use std::collections::HashSet;

use bootstrap_document::{Finding, Findings, Path, Setting, code, path};
use bootstrap_model::{Account, Method, Owner};

use super::supply::Supply;
use crate::native::{Sections, ignition};
use crate::target::paths::is_volatile;
use crate::target::{CLOUD_USERS, CORE};
use crate::{Engine, Platform, Target};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    User,
    Group,
}

/// When an account has to be there.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Need {
    /// For an entry that is written before any package is installed.
    BeforePackages,
    /// For a deferred entry of cloud-config.
    Deferred,
    /// For any other entry, which waits for its owner.
    AfterPackages,
}

pub(super) fn check(
    sections: &Sections<'_>,
    target: &Target,
    supply: &Supply<'_>,
    findings: &mut Findings,
) {
    let machine = sections.machine;
    let mut checker = Checker { sections, target, supply, declared: OnceCell::new(), findings };
    let later = match target.engine {
        Engine::CloudInit => Need::AfterPackages,
        Engine::Ignition => Need::BeforePackages,
    };
    // What Ignition cannot write itself is left to a script, which runs after `systemd-sysusers`.
    let for_path = |path: &str| if is_volatile(path) { Need::AfterPackages } else { later };
    for (index, file) in machine.files.iter().enumerate() {
        let need = match (target.engine, file.method) {
            (Engine::CloudInit, Method::Plain) => Need::BeforePackages,
            (Engine::CloudInit, Method::Deferred) => Need::Deferred,
            _ if !file.metadata.is_empty() => Need::AfterPackages,
            _ => for_path(&file.path),
        };
        checker.owner(file.owner.as_ref(), need, "files", index);
    }
    for (index, directory) in machine.directories.iter().enumerate() {
        checker.owner(directory.owner.as_ref(), for_path(&directory.path), "directories", index);
    }
    for (index, link) in machine.links.iter().enumerate() {
        checker.owner(link.owner.as_ref(), for_path(&link.path), "links", index);
    }
    // A command's user owns its script, so no earlier command can make that user in time.
    for (index, command) in machine.commands.iter().enumerate() {
        if let Some(name) = &command.user {
            checker.account(Kind::User, name, later, || path!["commands", index, "user"]);
        }
    }
    checker.native_ignition();
    checker.native_cloud_config();
}

struct Checker<'c> {
    sections: &'c Sections<'c>,
    target: &'c Target,
    supply: &'c Supply<'c>,
    /// The accounts that the machine makes or states.
    declared: OnceCell<HashSet<(Kind, &'c str)>>,
    findings: &'c mut Findings,
}

impl<'c> Checker<'c> {
    fn owner(&mut self, owner: Option<&Owner>, need: Need, list: &'static str, index: usize) {
        let Some(owner) = owner else { return };
        let names = [(Kind::User, owner.user()), (Kind::Group, owner.group())];
        // `app:app` is one mistake.
        names.into_iter().all(|(kind, account)| match account {
            Some(Account::Name(name)) => {
                self.account(kind, name, need, || path![list, index, "owner"])
            }
            _ => true,
        });
    }

    fn native_ignition(&mut self) {
        let Some(config) = &self.sections.ignition else { return };
        let storage = &config.storage;
        let files = (0..).zip(&storage.files).map(|(at, it)| ("files", at, &it.user, &it.group));
        let directories = (0..)
            .zip(&storage.directories)
            .map(|(at, it)| ("directories", at, &it.user, &it.group));
        let links = (0..).zip(&storage.links).map(|(at, it)| ("links", at, &it.user, &it.group));
        for (list, index, user, group) in files.chain(directories).chain(links) {
            let entry = |index: usize| ignition::base().join("storage").join(list).join(index);
            for (kind, key, owner) in [(Kind::User, "user", user), (Kind::Group, "group", group)] {
                let name = owner.name.as_deref().unwrap_or_default();
                self.account(kind, name, Need::BeforePackages, || entry(index).join(key));
            }
        }
    }

    fn native_cloud_config(&mut self) {
        for (base, config, _) in &self.sections.configs {
            for (index, file) in config.write_files.iter().enumerate() {
                // Jinja may make any name of it.
                let Some(owner) = file.owner.as_deref().filter(|it| !it.contains('{')) else {
                    continue;
                };
                let need =
                    if file.defer == Some(true) { Need::Deferred } else { Need::BeforePackages };
                let at = || base.clone().join("write_files").join(index).join("owner");
                let mut names = [Kind::User, Kind::Group].into_iter().zip(owner.split(':'));
                names.all(|(kind, name)| self.account(kind, name.trim(), need, at));
            }
        }
    }

    /// Whether the account is there in time, as far as is known. If not, that is reported.
    fn account(&mut self, kind: Kind, name: &str, need: Need, at: impl Fn() -> Path) -> bool {
        let (target, supply) = (self.target, self.supply);
        let is_default_elsewhere = match target.engine {
            Engine::Ignition => CLOUD_USERS.contains(&name),
            Engine::CloudInit => name == CORE && need == Need::AfterPackages,
        };
        // An image of unknown system may have any other account.
        if name.is_empty() || name == "root" || target.os.is_none() && !is_default_elsewhere {
            return true;
        }
        let is_in_image = target.os.as_ref().is_some_and(|os| match kind {
            Kind::User => os.user(name).is_some(),
            Kind::Group => os.has_group(name),
        });
        if is_in_image
            || self.declared.get_or_init(|| declared(self.sections)).contains(&(kind, name))
            || supply.has_before_files(name)
            || need != Need::BeforePackages && supply.has_after_packages(name)
        {
            return true;
        }
        let default = &self.sections.machine.default_user;
        let is_default = target.has_default_user(name, default);
        // The platform may have given the default user any name, such as `azureuser`.
        let may_be_default = default.keep != Some(false) && need != Need::BeforePackages;
        let finding = match target.renaming_platform(default) {
            Some(platform) if is_default || may_be_default => {
                default_name_warning(name, platform, at())
            }
            None if is_default => return true,
            _ => self.refusal(kind, name, need, at()),
        };
        self.findings.push(finding);
        false
    }

    fn refusal(&self, kind: Kind, name: &str, need: Need, at: Path) -> Finding {
        let Some(os) = &self.target.os else {
            let message = format!("whom `{name}` stands for depends on the system");
            return Finding::error(code::NEEDS_OS, at, message)
                .help("name the system")
                .setting(Setting::Os);
        };
        let (noun, list) = if kind == Kind::User { ("user", "users") } else { ("group", "groups") };
        let message = format!("neither the machine nor {} has a {noun} `{name}`", os.name);
        let is_cloud_init = self.target.engine == Engine::CloudInit;
        let is_default = name == CORE || CLOUD_USERS.contains(&name);
        let help = if is_cloud_init
            && need == Need::BeforePackages
            && self.supply.has_after_packages(name)
        {
            "its package comes later, so give the file `defer: true`".into()
        } else if is_cloud_init && is_default && self.sections.machine.default_user.keep.is_none() {
            format!(
                "add it to `users`, or give the default user that name with `defaultUser: {{name: {name}}}` in a model file"
            )
        } else {
            format!(
                "add it to `{list}`; if the image or a package supplies it, say so in a model file with `{list}: [{{name: {name}, existing: true}}]`"
            )
        };
        self.supply.refusal(need == Need::Deferred, at, message).help(help)
    }
}

/// Only a warning, since the creators of instances often choose the system's usual name.
fn default_name_warning(name: &str, platform: &Platform, at: Path) -> Finding {
    let message =
        format!("on {}, the default user may have another name than `{name}`", platform.name);
    let help = format!("make sure of it with `defaultUser: {{name: {name}}}` in a model file");
    Finding::warning(code::NOT_ON_SYSTEM, at, message).help(help)
}

fn declared<'m>(sections: &Sections<'m>) -> HashSet<(Kind, &'m str)> {
    let machine = sections.machine;
    let mut names: HashSet<_> = machine.groups.iter().map(|it| (Kind::Group, &*it.name)).collect();
    for user in &machine.users {
        let primary = user.primary_group.as_ref().unwrap_or(&user.name);
        names.insert((Kind::User, &user.name));
        names.extend(user.groups.iter().chain([primary]).map(|name| (Kind::Group, name.as_str())));
    }
    names
}
