//! Files, directories and links. `write_files` takes whole files; the scripts do the rest.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use bootstrap_document::{InvalidValue, limits};
use bootstrap_model::{Account, Content, Data, Directory, File, Link, Method, Owner, Unit};
use cloudinit_types::{CloudConfig, Encoding, Permissions, WriteFile};

use super::{Scripts, parents};
use crate::native::reserved::is_own_path;
use crate::render::plan::accounts::Accounts;
use crate::render::plan::{Entries, Plan, Planned};
use crate::render::script::{FileWork, is_private};
use crate::target::paths::{self, HOSTNAME};

const HOST_KEYS: &str = "/etc/ssh/ssh_host_";
/// Files that are symbolic links in some images.
const USUAL_LINKS: &[&str] = &[
    "/etc/default/locale",
    "/etc/localtime",
    "/etc/modules-load.d/modules.conf",
    "/etc/motd",
    "/etc/mtab",
    "/etc/nsswitch.conf",
    "/etc/os-release",
    "/etc/pam.d/password-auth",
    "/etc/pam.d/system-auth",
    "/etc/rc.local",
    "/etc/resolv.conf",
    "/etc/sysconfig/selinux",
    "/etc/sysctl.d/99-sysctl.conf",
    "/etc/vconsole.conf",
];
/// Directories that are full of links.
const WITH_LINKS: &[&str] = &["/bin", "/etc/alternatives", "/sbin", "/usr/bin", "/usr/sbin"];

pub(super) fn add(
    plan: &Plan<'_>,
    written: &HashSet<String>,
    scripts: &mut Scripts,
    config: &mut CloudConfig,
) -> Result<(), InvalidValue> {
    let homes = plan
        .accounts
        .users
        .iter()
        .filter(|user| (user.gets_home() || user.home_dir.is_some()) && !user.absent)
        .map(|user| (user.home(), user.gets_home()));
    let mut unit_paths = unit_files(plan);
    // A unit's file may be a link to `/dev/null`, or an alias, and bootstrap data cannot remove that beforehand.
    let is_late = |(path, _): &mut (String, _)| plan.is_bootstrap_data() && is_in_units(path);
    let late_units = unit_paths.extract_if(.., is_late);
    let late_units =
        late_units.map(|(path, text)| Ok(File::new(path, text)?.method(Method::ReplaceFile)));
    let late_units = late_units.collect::<Result<Vec<_>, InvalidValue>>()?;
    let Accounts { groups, users, .. } = &plan.accounts;
    let accounts =
        groups.iter().map(|it| it.name.as_str()).chain(users.iter().map(|it| it.name.as_str()));
    let closed = plan.machine.directories.iter().filter(|it| is_private(it.mode, 0o011));
    let mut writer = Writer {
        plan,
        roots: OnceCell::new(),
        accounts: accounts.collect(),
        closed: closed.map(|directory| directory.path.as_str()).collect(),
        homes: homes.collect(),
        early: FileWork::default(),
        late: FileWork::default(),
    };

    let is_host_key =
        |file: &File| file.path.starts_with(HOST_KEYS) && file.method != Method::Deferred;
    let host_key = plan.files.iter().find(|file| is_host_key(file));
    let keeps_keys =
        plan.machine.native.cloud_config.get("ssh_deletekeys") == Some(&Data::Bool(false));
    if let Some(file) = host_key.filter(|file| !keeps_keys || !file.method.is_plain()) {
        writer.warn_of_change(file, "path", "cloud-init would delete this host key; it is kept");
        // cloud-init removes the image's host keys after it has written ours, so we do that before.
        config.ssh_deletekeys = Some(false);
        scripts.early.text(&format!("rm -f {HOST_KEYS}*key*\n"));
    }
    plan.machine.directories.iter().for_each(|directory| writer.directory(directory));
    config.write_files.reserve(plan.files.len() + unit_paths.len() + 1);
    let is_due = |file: &File| written.is_empty() || !written.contains(file.path.as_str());
    for file in plan.files.iter().filter(|file| is_due(file)) {
        config.write_files.extend(writer.file(file)?);
    }
    let has_its_owner = |path: &str| writer.is_there(path) || writer.is_for_root(path);
    parents::give_to_owners(&mut config.write_files, has_its_owner, plan.target, scripts);
    for (path, text) in &unit_paths {
        if !plan.is_bootstrap_data() {
            writer.early.remove_existing(path, Method::ReplaceFile);
        }
        config.write_files.push(WriteFile::text(path, *text));
    }
    late_units.iter().for_each(|file| writer.early.write_whole(file));
    plan.machine.links.iter().for_each(|link| writer.link(link));
    writer.early.add_to(scripts.soon(), &plan.variables)?;
    if writer.late.gives_owners() && plan.files.iter().any(|it| declares_accounts(it)) {
        scripts.late.text("systemd-sysusers || true\n");
    }
    writer.late.add_to(&mut scripts.late, &plan.variables)?;

    if plan
        .files
        .iter()
        .any(|file| file.path.as_str() == HOSTNAME && !file.append && !file.method.is_plain())
    {
        // cloud-init would put the platform's name back, and the kernel has the image's by now.
        config.preserve_hostname = Some(true);
        scripts.late.run("hostname --file", [HOSTNAME]);
    }
    Ok(())
}

/// Whether `path` is the file of a unit that the image may have too.
fn is_in_units(path: &str) -> bool {
    paths::parent(path) == Some(Unit::DIRECTORY) && !is_own_path(path)
}

/// Whether the setup script writes a file of bootstrap data, because `write_files` would get it wrong without
/// an early script: it could follow a link, or come before the directory or link that holds it.
pub(super) fn is_left_to_setup(file: &File, plan: &Plan<'_>) -> bool {
    if !plan.is_bootstrap_data() || file.method.is_plain() {
        return false;
    }
    let path = file.path.as_str();
    file.append
        || USUAL_LINKS.contains(&path)
        || paths::parent(path)
            .is_some_and(|it| WITH_LINKS.contains(&it) || it.ends_with("-enabled"))
        || file.method != Method::ReplaceFile && is_in_units(path)
        || paths::inherits_group(path)
        || paths::ancestors(path).skip(1).any(|parent| plan.enclosures.contains(parent))
}

/// Whether a compressed file is written unpacked if no platform is named. Cluster API's Docker provider, which
/// has none, takes off only the base64 of `gzip+base64`.
pub(super) fn may_unpack(plan: &Plan<'_>) -> bool {
    plan.is_bootstrap_data() && plan.files.iter().any(|it| matches!(it.content, Content::Gzip(_)))
}

/// Whether systemd makes accounts of this file, which under Ignition then exist for the setup script.
fn declares_accounts(file: &File) -> bool {
    !file.method.is_plain()
        && paths::parent(&file.path).is_some_and(|it| it.ends_with("/sysusers.d"))
}

/// The listed directories, and those above each entry that is not written in cloud-init's way.
fn root_directories<'p>(plan: &'p Plan<'_>) -> HashSet<&'p str> {
    let Entries { directories, files, links, .. } = plan.machine;
    let files = files.iter().filter(|file| !file.method.is_plain()).map(|file| &file.path);
    let paths =
        files.chain(links.iter().map(|it| &it.path)).chain(directories.iter().map(|it| &it.path));
    paths.flat_map(|path| paths::ancestors(path)).collect()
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
    /// The names of the machine's users and groups.
    accounts: HashSet<&'p str>,
    /// The machine's directories that not everyone may enter.
    closed: HashSet<&'p str>,
    /// The directories that have to stay root's.
    roots: OnceCell<HashSet<&'p str>>,
    /// The homes of the machine's users, and whether each is created with its user.
    homes: HashMap<String, bool>,
    early: FileWork<'p>,
    late: FileWork<'p>,
}

impl<'p> Writer<'p> {
    /// Whether nothing may be put at `path` until the users exist and the system is up. A home that
    /// is there before its user stays root's, and empty.
    fn must_wait(&self, path: &str) -> bool {
        let has_users = !self.plan.accounts.users.is_empty();
        // Nothing empties `/run` during the boot, and providers look for kubeadm's file among the first.
        let is_lasting = self.plan.is_bootstrap_data() && path.starts_with("/run/");
        (paths::is_volatile(path) && !is_lasting)
            || path.starts_with("/home/")
            || (has_users && paths::ancestors(path).any(|it| self.homes.contains_key(it)))
            || paths::shapes_accounts(path)
    }

    /// Whether `owner` can be given before the users exist.
    fn is_known_early(&self, owner: Option<&Owner>) -> bool {
        let systems = self.plan.target.systems();
        let is_known = |account: Option<&Account>, has: fn(&crate::Os, &str) -> bool| match account
        {
            Some(Account::Name(name)) => {
                systems.clone().all(|os| has(os, name)) && !self.plan.accounts.replaces(name)
            }
            _ => true,
        };
        owner.is_none_or(|owner| {
            is_known(owner.user(), |os, name| os.user(name).is_some())
                && is_known(owner.group(), |os, name| os.groups.has(name))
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
    fn file(&mut self, file: &'p Planned<'p, File>) -> Result<Option<WriteFile>, InvalidValue> {
        let (path, owner) = (file.path.as_str(), file.owner.as_ref());
        // cloud-init's own download checks no hash, and its Jinja does not keep a value text.
        if matches!(file.content, Content::Remote(_)) || !file.metadata.is_empty() {
            if matches!(&file.content, Content::Remote(remote) if !remote.url.is_http()) {
                let at = file.origin.path().join("source").join("url");
                let help = "use `https`, with a signed URL if the object is private";
                self.plan.findings.unsupported(at, "only Ignition fetches this kind of URL", help);
            }
            self.late.fetch(file);
            self.late.write_whole(file);
            return Ok(None);
        }
        // Bootstrap data closes a directory only in the setup script.
        let is_exposed = self.plan.is_bootstrap_data()
            && paths::ancestors(path).any(|it| self.closed.contains(it));
        if file.method.is_plain() && fits_write_files(file) && !is_exposed {
            match self.shared_parent(file) {
                // The parent cannot be made early, so the setup script makes it and then writes the file.
                Some(parent) if self.must_wait(parent) || self.plan.is_bootstrap_data() => {}
                parent => {
                    parent.into_iter().for_each(|parent| self.early.make_path(parent));
                    return self.plain(file).map(Some);
                }
            }
        }
        let is_private = is_private(file.mode, 0o044);
        // `append: true` would reset the mode and owner, and the kernel's files take neither.
        if file.append || paths::is_kernel(path) {
            let work = if file.method.is_plain() { &mut self.late } else { self.work(path, None) };
            work.write(file);
            let work = if file.method.is_plain() { &mut self.late } else { self.work(path, owner) };
            work.set_owner(path, owner);
            work.set_file_mode(path, file.mode);
            return Ok(None);
        }
        let must_wait = self.must_wait(path);
        // cloud-init sets a mode only after it has written the file, and these cannot be closed before.
        let is_enclosed = || paths::ancestors(path).any(|it| self.closed.contains(it));
        if file.method.is_plain()
            || must_wait && (is_private || is_enclosed())
            || is_left_to_setup(file, self.plan)
        {
            self.late.write_whole(file);
            return Ok(None);
        }
        let mut entry = with_content(file, self.plan)?;
        entry.defer = must_wait.then_some(true);
        if self.plan.is_bootstrap_data() {
            // cloud-init would give new parents to the owner.
            match owner.and_then(by_name).filter(|_| self.can_own_at_once(file)) {
                Some(names) => entry.owner = Some(names),
                None => self.late.set_owner(path, owner.filter(|owner| !owner.is_root())),
            }
            self.set_mode(file, &mut entry)?;
            return Ok(Some(entry));
        }
        self.early.remove_existing(path, file.method);
        if is_private {
            self.early.make_private(path);
        }

        // cloud-init gives the parents that it creates to the file's owner, and takes no numbers.
        let has_parent = !must_wait
            || paths::parent(path).is_some_and(|parent| self.homes.get(parent) == Some(&true));
        match owner.map(by_name) {
            Some(Some(names)) if names == "root:root" => {}
            Some(Some(names)) if has_parent && (!is_private || self.is_known_early(owner)) => {
                entry.owner = Some(names);
                entry.defer = (must_wait || !self.is_known_early(owner)).then_some(true);
            }
            _ => self.late.set_owner(path, owner),
        }
        if !must_wait && (entry.owner.is_some() || paths::inherits_group(path)) {
            self.early.make_parent(path);
        }

        self.set_mode(file, &mut entry)?;
        Ok(Some(entry))
    }

    /// Whether `write_files` can give the file its owner with no work before it.
    fn can_own_at_once(&self, file: &File) -> bool {
        let owner = file.owner.as_ref();
        owner.is_none_or(Owner::is_root)
            || self.is_known_early(owner)
                && paths::parent(&file.path).is_none_or(paths::is_usual_directory)
    }

    /// A directory that cloud-init might give to the file's owner, though another entry needs it to be root's.
    fn shared_parent(&self, file: &'p File) -> Option<&'p str> {
        file.owner.as_ref().filter(|owner| !owner.is_root())?;
        let parents = paths::ancestors(&file.path).skip(1);
        parents.take_while(|parent| !self.is_there(parent)).find(|parent| self.is_for_root(parent))
    }

    /// Whether the image has this directory, or gets it with a user.
    fn is_there(&self, path: &str) -> bool {
        paths::is_usual_directory(path)
            || self.homes.get(path) == Some(&true)
            || self.is_default_home(path)
    }

    fn is_for_root(&self, directory: &str) -> bool {
        self.roots.get_or_init(|| root_directories(self.plan)).contains(directory)
    }

    fn is_default_user(&self, name: &str) -> bool {
        self.plan.target.has_default_user(name, self.plan.machine.default_user)
    }

    fn is_default_home(&self, path: &str) -> bool {
        path.strip_prefix("/home/").is_some_and(|name| self.is_default_user(name))
    }

    /// The entry as its author wrote it, but for what cloud-init would get wrong.
    fn plain(&mut self, file: &'p Planned<'p, File>) -> Result<WriteFile, InvalidValue> {
        let mut entry = with_content(file, self.plan)?;
        entry.owner = file.owner.as_ref().map(ToString::to_string);
        entry.append = file.append.then_some(true);
        entry.defer = (file.method == Method::Deferred).then_some(true);
        if let Some(field) = self.needs_accounts(file).filter(|_| entry.defer.is_none()) {
            self.warn_of_change(
                file,
                field,
                "cloud-init would write this before it has made the account; the file is deferred",
            );
            entry.defer = Some(true);
        }
        let needs_script = self.set_mode(file, &mut entry)?;
        // The model states what cloud-init gives an appended file by itself.
        entry.permissions.take_if(|mode| file.append && mode.bits() == 0o644);
        entry.owner.take_if(|owner| file.append && owner == "root:root");
        if needs_script {
            self.warn_of_change(
                file,
                "mode",
                "cloud-init would lose a part of this mode; a script sets it",
            );
        }
        Ok(entry)
    }

    /// The field of a file that names an account which cloud-init has yet to make, or its home.
    fn needs_accounts(&self, file: &File) -> Option<&'static str> {
        let is_new = |account: &Account| match account {
            Account::Name(name) => {
                self.accounts.contains(name.as_str()) || self.is_default_user(name)
            }
            Account::Id(_) => false,
        };
        let owner = file.owner.as_ref().filter(|owner| !self.is_known_early(Some(owner)));
        if owner.is_some_and(|owner| owner.user().into_iter().chain(owner.group()).any(is_new)) {
            return Some("owner");
        }
        let is_new_home = |path: &str| {
            path != "/root" && self.homes.get(path) == Some(&true) || self.is_default_home(path)
        };
        paths::ancestors(&file.path).skip(1).any(is_new_home).then_some("path")
    }

    /// Sets the mode, and returns whether a script has to finish that: cloud-init takes 0000 for no mode at all, and
    /// its chown clears setuid and setgid.
    fn set_mode(&mut self, file: &'p File, entry: &mut WriteFile) -> Result<bool, InvalidValue> {
        let Some(mode) = file.mode else { return Ok(false) };
        let kept = if mode.bits() & 0o777 == 0 { 0o400 } else { mode.bits() & 0o1777 };
        entry.permissions = Some(Permissions::new(kept.into())?);
        self.late.set_file_mode(&file.path, file.mode.filter(|_| kept != mode.bits()));
        Ok(kept != mode.bits())
    }

    /// Warns that a file which came from cloud-config does not get what cloud-init alone would do.
    fn warn_of_change(
        &mut self,
        file: &Planned<'_, File>,
        field: &'static str,
        message: &'static str,
    ) {
        if file.method.is_plain() {
            let at = file.origin.path().join(field);
            self.plan.findings.differs_from_upstream(at, message);
        }
    }
}

/// Whether an entry of `write_files` can say it all. One that appends also sets the mode and owner.
fn fits_write_files(file: &File) -> bool {
    let owner = file.owner.as_ref();
    let is_number = |account: &Account| matches!(account, Account::Id(_));
    let is_named = |owner: &Owner| {
        by_name(owner).is_some() && !owner.user().into_iter().chain(owner.group()).any(is_number)
    };
    owner.is_none_or(is_named) && (!file.append || file.mode.is_some() && owner.is_some())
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

fn with_content(file: &File, plan: &Plan<'_>) -> Result<WriteFile, InvalidValue> {
    let path = file.path.as_str();
    Ok(match &file.content {
        Content::Text(text) => WriteFile::text(path, text),
        Content::Gzip(data) if !plan.is_bootstrap_data() || plan.target.platform.is_some() => {
            let mut entry = WriteFile::binary(path, data);
            entry.encoding = Some(Encoding::GzipBase64);
            entry
        }
        other => WriteFile::binary(path, &other.bytes(limits::DECOMPRESSED_BYTES)?),
    })
}
