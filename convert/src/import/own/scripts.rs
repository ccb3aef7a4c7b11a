//! What the scripts do to files, accounts and units.

use std::collections::{BTreeMap, HashMap};

use bootstrap_model::{
    Content, Directory, File, Group, Link, Machine, Mode, Owner, Remote, Unit, User,
};

use super::order::Order;
use super::shell::{self, Statement};
use super::{disks, facts, parse, text_of};
use crate::render::plan::STATE;
use crate::render::script::{DOWNLOADS, name};

/// What the scripts tell beyond the machine's entries.
#[derive(Default)]
pub(super) struct Scripts {
    pub(super) disks: disks::Scripted,
    /// By the path at which each waits.
    downloads: HashMap<String, Remote>,
    owners: HashMap<String, Owner>,
    modes: HashMap<String, Mode>,
    /// The places in the machine's lists, by name.
    users: HashMap<String, usize>,
    units: HashMap<String, usize>,
    order: Order,
}

impl Scripts {
    /// Adds to the machine what the `early` script does, and those among our `own` files.
    pub(super) fn apply(machine: &mut Machine, early: &[Statement], own: &[File]) -> Option<Self> {
        let mut scripts = Self::of(machine);
        for file in own {
            if let Content::Remote(remote) = &file.content {
                scripts.downloads.insert(file.path.to_string(), (**remote).clone());
            }
        }
        scripts.run(early, machine)?;
        let is_script = |file: &&File| file.path.rsplit_once('/').is_some_and(|it| it.0 == STATE);
        for file in own.iter().filter(is_script) {
            scripts.run(&shell::statements(text_of(file)?), machine)?;
        }
        scripts.finish(machine);
        Some(scripts)
    }

    fn of(machine: &Machine) -> Self {
        let Machine { directories, files, links, users, units, .. } = machine;
        let mut order = Order::default();
        order.note(directories.iter().map(|it| it.path.as_str()));
        order.note(files.iter().map(|it| it.path.as_str()));
        order.note(links.iter().map(|it| it.path.as_str()));
        order.note(units.iter().map(|it| it.name.as_str()));
        Self {
            users: users.iter().map(|it| it.name.to_string()).zip(0..).collect(),
            units: units.iter().map(|it| it.name.to_string()).zip(0..).collect(),
            order,
            ..Self::default()
        }
    }

    fn run(&mut self, statements: &[Statement], machine: &mut Machine) -> Option<()> {
        // What one kind of statement works on comes in the machine's order.
        let mut kinds = BTreeMap::<_, Vec<_>>::new();
        for statement in statements {
            let words = shell::words(statement);
            let words = match &words[..] {
                ["!", "getent", _, _, _, "||", rest @ ..]
                | ["getent", _, _, _, "||", rest @ ..]
                | ["[", "!", "-e", _, "]", "||", rest @ ..]
                | rest => rest,
            };
            self.account(words, machine)?;
            self.disks.read(words, machine)?;
            self.unit(words, machine)?;
            if let ["systemctl", "unmask", .., unit] = *words {
                kinds.entry("unmask").or_default().push(unit);
            }
            if let Some((kind, path)) = self.node(words, machine)? {
                kinds.entry(kind).or_default().push(path);
            }
        }
        kinds.into_values().for_each(|paths| self.order.note(paths));
        Some(())
    }

    /// Gives the kind of statement and its path, if it is about one.
    fn node<'w>(
        &mut self,
        words: &[&'w str],
        machine: &mut Machine,
    ) -> Option<Option<(&'static str, &'w str)>> {
        Some(match *words {
            [name::VACATE, ref paths @ ..] => {
                self.order.note(paths.iter().copied());
                None
            }
            [name::REFUSE_LINKS, ref paths @ ..] => {
                self.order.note(paths.iter().copied());
                for &path in paths {
                    machine.directories.push(Directory::new(path).ok()?);
                }
                None
            }
            ["ln", option, "--", target, path] => {
                let is_hard = !option.contains('s');
                machine.links.push(Link::new(path, target).ok()?.hard(is_hard));
                None
            }
            ["chown", "-h", owner, path] => {
                self.owners.insert(path.into(), parse(owner)?);
                Some(("owner", path))
            }
            ["chmod", mode, path] => {
                self.modes.insert(path.into(), parse(mode)?);
                Some(("mode", path))
            }
            ["printf", r"%s\n", url, ref rest @ ..] => {
                let (headers, call) = rest.split_at(rest.iter().position(|it| *it == "|")?);
                let mut remote = Remote::new(url).ok()?.gzip(call.len() > 3);
                for header in headers {
                    let (name, value) = header.split_once(": ")?;
                    remote = remote.header(name, value).ok()?;
                }
                self.downloads.insert((*call.get(2)?).into(), remote);
                None
            }
            [name::VERIFY, path, function, digest] => {
                self.downloads.get_mut(path)?.hash = Some(parse(&format!("{function}-{digest}"))?);
                None
            }
            ["printf" | "cat", ..] => {
                let (source, path, append) = match *words {
                    [ref source @ .., "|", name::APPEND, path] => (source, path, true),
                    [ref source @ .., "|", "install", "-m", _, _, path]
                    | [ref source @ .., ">", path] => (source, path, false),
                    _ => return None,
                };
                machine.files.push(self.file(source, path)?.append(append));
                Some(("write", path))
            }
            _ => None,
        })
    }

    fn file(&mut self, source: &[&str], path: &str) -> Option<File> {
        if let ["cat", _] = source {
            return File::new(path, self.downloads.remove(&[DOWNLOADS, path].concat())?).ok();
        }
        let mut file = File::new(path, shell::printed(source)?).ok()?;
        if let Content::Text(text) = &mut file.content
            && text.contains(shell::VARIABLE)
        {
            let texts;
            (texts, file.metadata) = facts::in_script(&[&text]);
            *text = texts.concat();
        }
        Some(file)
    }

    fn account(&mut self, words: &[&str], machine: &mut Machine) -> Option<()> {
        match *words {
            [name::ADD_GROUP, name, ref options @ ..] => {
                let mut group = Group::new(name).ok()?.system(options.contains(&"--system"));
                if let ["--gid", gid, ..] = options {
                    group.gid = Some(parse(gid)?);
                }
                machine.groups.push(group);
            }
            ["userdel", .., name] if !self.users.contains_key(name) => {
                self.users.insert(name.into(), machine.users.len());
                machine.users.push(User::new(name).ok()?.absent(true));
            }
            ["usermod", name, "--expiredate", _] => self.user(name, machine)?.inactive = true,
            ["useradd", "--system", "--create-home", name, ..] => {
                let user = self.user(name, machine)?;
                user.system = true;
                user.create_home = (!user.gets_home()).then_some(true);
            }
            [name::CHANGE_USER, name, ref options @ ..] => {
                let user = self.user(name, machine)?;
                let is_locked = options.chunks(2).any(|it| it == ["--password", User::NO_PASSWORD]);
                if is_locked && user.password_hash.is_none() {
                    user.lock_password = Some(true);
                }
            }
            _ => {}
        }
        Some(())
    }

    fn user<'m>(&self, name: &str, machine: &'m mut Machine) -> Option<&'m mut User> {
        machine.users.get_mut(*self.users.get(name)?)
    }

    fn unit(&mut self, words: &[&str], machine: &mut Machine) -> Option<()> {
        let (names, change): (_, fn(&mut Unit)) = match words {
            [name::ENABLE_UNITS, names @ ..] => (names, |it| it.enabled = Some(true)),
            [name::DISABLE_UNITS, names @ ..] => (names, |it| it.enabled = Some(false)),
            [name::MASK_UNITS, names @ ..] => (names, |it| it.masked = Some(true)),
            ["systemctl", "unmask", _, _, names @ ..] => (names, |it| it.masked = Some(false)),
            _ => return Some(()),
        };
        self.order.note(names.iter().copied());
        for &name in names {
            let place = *self.units.entry(name.into()).or_insert(machine.units.len());
            if place == machine.units.len() {
                machine.units.push(Unit::new(name).ok()?);
            }
            change(&mut machine.units[place]);
        }
        Some(())
    }

    fn finish(&mut self, machine: &mut Machine) {
        let Machine { directories, files, links, units, .. } = machine;
        let nodes = directories.iter_mut().map(|it| (&it.path, &mut it.owner, Some(&mut it.mode)));
        let nodes = nodes
            .chain(files.iter_mut().map(|it| (&it.path, &mut it.owner, Some(&mut it.mode))))
            .chain(links.iter_mut().map(|it| (&it.path, &mut it.owner, None)));
        for (path, owner, mode) in nodes {
            *owner = self.owners.remove(path.as_str()).or(owner.take());
            if let Some(mode) = mode {
                *mode = self.modes.remove(path.as_str()).or(*mode);
            }
        }
        self.order.sort(directories, |it| &it.path);
        self.order.sort(files, |it| &it.path);
        self.order.sort(links, |it| &it.path);
        self.order.sort(units, |it| &it.name);
    }
}
