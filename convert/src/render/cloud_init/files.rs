//! Files, directories and links. `write_files` takes whole files; the scripts do the rest.

use std::collections::HashMap;

use bootstrap_document::{InvalidValue, limits};
use bootstrap_model::{Account, Content, Directory, File, Link, Owner};
use cloudinit_types::{CloudConfig, Encoding, Permissions, WriteFile};

use super::Scripts;
use crate::render::plan::Plan;
use crate::render::script::FileWork;
use crate::render::settings::HOSTNAME;
use crate::render::zone;

/// Under Ignition these are written after the users exist, and so have no say in how they are made.
const SHAPES_ACCOUNTS: [&str; 8] = [
    "/etc/skel",
    "/etc/login.defs",
    "/etc/default/useradd",
    "/etc/passwd",
    "/etc/group",
    "/etc/shadow",
    "/etc/subuid",
    "/etc/subgid",
];
pub(crate) const HOST_KEYS: &str = "/etc/ssh/ssh_host_";

pub(super) fn add(
    plan: &Plan<'_>,
    scripts: &mut Scripts,
    config: &mut CloudConfig,
) -> Result<(), InvalidValue> {
    let homes = plan
        .accounts
        .users
        .iter()
        .filter(|user| (user.gets_home() || user.home_dir.is_some()) && !user.absent)
        .map(|user| (user.home(), user.gets_home()));
    let unit_paths = unit_files(plan);
    let mut writer = Writer {
        plan,
        homes: homes.collect(),
        early: FileWork::default(),
        late: FileWork::default(),
    };

    if plan.files.iter().any(|file| file.path.starts_with(HOST_KEYS)) {
        // cloud-init removes the image's host keys after it has written ours, so we do that before.
        config.ssh_deletekeys = Some(false);
        scripts.early.text(&format!("rm -f {HOST_KEYS}*key*\n"));
    }
    plan.machine.directories.iter().for_each(|directory| writer.directory(directory));
    config.write_files.reserve(plan.files.len() + unit_paths.len() + 1);
    for file in &plan.files {
        config.write_files.extend(writer.file(file)?);
    }
    for (path, text) in &unit_paths {
        writer.early.vacate(path);
        config.write_files.push(WriteFile::text(path, *text));
    }
    plan.machine.links.iter().for_each(|link| writer.link(link));
    writer.early.add_to(&mut scripts.early, &plan.values)?;
    writer.late.add_to(&mut scripts.late, &plan.values)?;

    if plan.files.iter().any(|file| file.path.as_str() == HOSTNAME && !file.append) {
        // cloud-init would put the platform's name back, and the kernel has the image's by now.
        config.preserve_hostname = Some(true);
        scripts.late.run("hostname --file", [HOSTNAME]);
    }
    Ok(())
}

fn unit_files<'p>(plan: &'p Plan<'_>) -> Vec<(String, &'p str)> {
    let files = plan.units.iter().flat_map(|unit| {
        let dropins =
            unit.dropins.iter().map(|dropin| (unit.dropin_path(dropin), dropin.contents.as_str()));
        unit.contents.iter().map(|contents| (unit.path(), contents.as_str())).chain(dropins)
    });
    files.collect()
}

struct Writer<'p> {
    plan: &'p Plan<'p>,
    /// Those of the machine's users, and whether each is created with its user.
    homes: HashMap<String, bool>,
    early: FileWork<'p>,
    late: FileWork<'p>,
}

impl<'p> Writer<'p> {
    /// Whether nothing may be put at `path` until the users exist and the system is up. A home that
    /// is there before its user stays root's, and empty.
    fn must_wait(&self, path: &str) -> bool {
        let has_users = !self.plan.accounts.users.is_empty();
        zone::is_volatile(path)
            || path.starts_with("/home/")
            || (has_users && zone::ancestors(path).any(|it| self.homes.contains_key(it)))
            || (has_users && SHAPES_ACCOUNTS.iter().any(|place| zone::is_within(path, place)))
    }

    /// Whether `owner` can be given before the users exist.
    fn is_known_early(&self, owner: Option<&Owner>) -> bool {
        let systems = self.plan.target.systems();
        let is_known = |account: Option<&Account>, names: fn(&crate::Os) -> &[&str]| match account {
            Some(Account::Name(name)) => {
                systems.clone().all(|os| names(os).contains(&name.as_str()))
            }
            _ => true,
        };
        owner.is_none_or(|owner| {
            is_known(owner.user(), |os| os.users) && is_known(owner.group(), |os| os.groups)
        })
    }

    /// The first script that can work on `path` and knows `owner`.
    fn work(&mut self, path: &str, owner: Option<&Owner>) -> &mut FileWork<'p> {
        if self.must_wait(path) || !self.is_known_early(owner) {
            &mut self.late
        } else {
            &mut self.early
        }
    }

    fn directory(&mut self, directory: &'p Directory) {
        let (path, owner) = (directory.path.as_str(), directory.owner.as_ref());
        self.work(path, None).make_directory(directory);
        self.work(path, owner).set_owner(path, owner);
        // Special bits come last, so that nothing inherits a group that it would not under Ignition.
        match directory.mode.is_some_and(|mode| mode.bits() > 0o777) {
            true => self.late.set_directory_mode(directory),
            false => self.work(path, None).set_directory_mode(directory),
        }
    }

    fn link(&mut self, link: &'p Link) {
        let (path, owner) = (link.path.as_str(), link.owner.as_ref());
        if link.hard {
            return self.late.link(link);
        }
        self.work(path, None).link(link);
        self.work(path, owner).set_owner(path, owner);
    }

    /// The entry for a file, unless a script writes it.
    fn file(&mut self, file: &'p File) -> Result<Option<WriteFile>, InvalidValue> {
        let (path, owner) = (file.path.as_str(), file.owner.as_ref());
        // cloud-init's own download checks no hash, and its Jinja does not keep a value text.
        if matches!(file.content, Content::Remote(_)) || !file.metadata.is_empty() {
            self.late.fetch(file);
            self.late.write_whole(file);
            return Ok(None);
        }
        // `append: true` would reset the mode and owner, and the kernel's files take neither.
        if file.append || zone::is_kernel(path) {
            self.work(path, None).write(file);
            self.work(path, owner).set_owner(path, owner);
            self.work(path, owner).set_file_mode(path, file.mode);
            if file.mode.is_some_and(|mode| mode.bits() & 0o004 == 0) && !self.is_known_early(owner)
            {
                self.work(path, None).set_file_mode(path, file.mode);
            }
            return Ok(None);
        }
        let mut entry = with_content(file)?;
        let must_wait = self.must_wait(path);
        if !self.plan.machine.native.plain_write_files {
            self.early.vacate(path);
        }
        entry.defer = must_wait.then_some(true);

        // cloud-init gives the parents that it creates to the file's owner, and takes no numbers.
        let has_parent = !must_wait
            || zone::parent(path).is_some_and(|parent| self.homes.get(parent) == Some(&true));
        match owner.map(by_name) {
            Some(Some(names)) if names == "root:root" => {}
            Some(Some(names)) if has_parent => {
                entry.owner = Some(names);
                entry.defer = (must_wait || !self.is_known_early(owner)).then_some(true);
            }
            _ => self.late.set_owner(path, owner),
        }
        if !must_wait && (entry.owner.is_some() || zone::inherits_group(path)) {
            self.early.make_parent(path);
        }

        // cloud-init takes 0000 for no mode at all, and its chown clears setuid and setgid.
        if let Some(mode) = file.mode {
            let plain = if mode.bits() & 0o777 == 0 { 0o400 } else { mode.bits() & 0o777 };
            entry.permissions = Some(Permissions::new(plain.into())?);
            self.late.set_file_mode(path, file.mode.filter(|_| plain != mode.bits()));
        }
        Ok(Some(entry))
    }
}

/// `user:group`, unless one is a number. Both are named, since an existing file would keep the other.
fn by_name(owner: &Owner) -> Option<String> {
    fn name(account: Option<&Account>) -> Option<&str> {
        match account {
            Some(Account::Name(name)) if name.eq_ignore_ascii_case("none") => None,
            Some(Account::Name(name)) => Some(name),
            Some(Account::Id(0)) | None => Some("root"),
            Some(Account::Id(_)) => None,
        }
    }
    Some([name(owner.user())?, ":", name(owner.group())?].concat())
}

fn with_content(file: &File) -> Result<WriteFile, InvalidValue> {
    let path = file.path.as_str();
    Ok(match &file.content {
        Content::Text(text) => WriteFile::text(path, text),
        Content::Gzip(data) => {
            let mut entry = WriteFile::binary(path, data);
            entry.encoding = Some(Encoding::GzipBase64);
            entry
        }
        other => WriteFile::binary(path, &other.bytes(limits::DECOMPRESSED_BYTES)?),
    })
}
