//! What in a machine may give it a program that its image lacks.
//!
//! This reads words and not calls, so that what no parser here can follow counts too. Nothing is gathered before a
//! program is in doubt.

use std::cell::OnceCell;
use std::collections::HashSet;

use bootstrap_model::Data;

use super::origin::{self, Way, is_package_manager};
use super::runs::{Starter, script_of};
use super::texts::{code, statements, words};
use crate::Os;
use crate::check::lint::call::Call;
use crate::check::lint::view::{File, Runner, View};
use crate::target::paths::base_name;

/// The modules of cloud-init that hand the machine to a tool which may install anything.
const CONFIGURERS: [&str; 5] = ["ansible", "autoinstall", "chef", "puppet", "salt_minion"];
/// What only the user-data of a node of Cluster API or kops has.
const NODE_MARKS: [&str; 4] = ["/run/cluster-api", "/run/kubeadm", "/etc/kubeadm.", "NODEUP_URL"];
/// What installs programs, and no packages of the system.
const OTHER_MANAGERS: [&str; 9] =
    ["brew", "conda", "gem", "nix-env", "npm", "pip", "pip3", "pipx", "snap"];
/// The words by which a script chooses among several ways, or asks what the system is.
const CHOICES: [&str; 3] = ["case", "elif", "uname"];
/// What a test has that only asks whether root runs the script.
const OF_ROOT_TESTS: [&str; 4] = ["UID", "USER", "id -u", "whoami"];
/// Parts of the paths and programs that only some families of systems have.
const OF_FAMILIES: [&str; 10] =
    ["apk", "apt", "debian", "dnf", "dpkg", "flatcar", "ostree", "rpm", "yum", "zypper"];
/// Flatcar's list of its own system extensions.
pub(super) const EXTENSIONS: &str = "/etc/flatcar/enabled-sysext.conf";

pub(super) struct Supply<'v> {
    pub(super) os: &'v Os,
    view: &'v View<'v>,
    calls: &'v [Call<'v>],
    is_node: OnceCell<bool>,
    whole: OnceCell<Gathered>,
    early: OnceCell<Gathered>,
}

#[derive(Default)]
struct Gathered {
    /// The names of the files that are written, copied or tested for, of functions, and of packages.
    names: HashSet<String>,
    /// The words in the names of packages, system extensions and downloads, in lower case.
    words: HashSet<String>,
    /// Whether packages of the system are installed, which bring others along.
    has_packages: bool,
    /// Whether something that cannot be read here is run or unpacked.
    has_installer: bool,
    /// Whether `PATH` is set, and so may lead to programs anywhere.
    has_own_path: bool,
    /// Whether the engine reads further config.
    is_partial: bool,
    /// Whether a script chooses between ways, and so may find out which system it is on.
    is_adaptive: bool,
}

impl<'v> Supply<'v> {
    pub(super) fn of(view: &'v View<'v>, os: &'v Os, calls: &'v [Call<'v>]) -> Self {
        Self {
            os,
            view,
            calls,
            is_node: OnceCell::new(),
            whole: OnceCell::new(),
            early: OnceCell::new(),
        }
    }

    /// Whether the machine may install `program`, or tests for it.
    pub(super) fn may_have(&self, program: &str) -> bool {
        self.is_of_node(program) || self.is_in(self.whole(), program)
    }

    /// Likewise for the time before cloud-init writes files and installs packages.
    pub(super) fn may_have_early(&self, program: &str) -> bool {
        let early = self.early.get_or_init(|| {
            let mut all = Gathered::default();
            let scripts = self.view.scripts.iter().filter(|it| it.runner == Runner::CloudInitEarly);
            scripts.flat_map(|it| statements(&it.text.body)).for_each(|it| all.add_statement(it));
            all
        });
        self.is_of_node(program) || self.is_in(early, program)
    }

    /// Whether an installer may put `program` into a directory that stays writable, which is unlikely but no reason to refuse.
    pub(super) fn may_unpack(&self, program: &str) -> bool {
        // What downloads or unpacks the installer cannot come with it.
        self.whole().has_installer
            && origin::of(program).way == Way::Dependency
            && !matches!(program, "git" | "unzip" | "wget")
    }

    /// Whether a call that depends on a condition may depend on which system this is.
    pub(super) fn is_adaptive(&self) -> bool {
        self.whole().is_adaptive
    }

    /// Whether this is a node of Kubernetes, whose image may have been built with `program`.
    fn is_of_node(&self, program: &str) -> bool {
        let is_node = || {
            let View { files, sections, .. } = self.view;
            let has_mark = |text: &str| NODE_MARKS.iter().any(|mark| text.contains(mark));
            files.iter().any(|file| NODE_MARKS.iter().any(|mark| file.path.starts_with(mark)))
                || sections.machine.commands.iter().any(|it| it.name.as_str() == "kubeadm")
                || code(self.view).any(|text| has_mark(&text.body))
        };
        let can_be_added = match origin::of(program).way {
            Way::OfFamily => false,
            Way::Service => self.os.read_only.is_empty(),
            Way::Tool | Way::Dependency => true,
        };
        can_be_added && *self.is_node.get_or_init(is_node)
    }

    fn is_in(&self, all: &Gathered, program: &str) -> bool {
        let origin = origin::of(program);
        let mut packages = origin.packages.iter().chain([&origin.suite]);
        // Where `/usr` cannot be written to, an installer brings only its own programs.
        let may_install = all.has_installer && (self.os.read_only.is_empty() || all.has_own_path);
        let has_packages = all.has_packages && self.os.package_manager.is_some();
        self.whole().is_partial
            || all.names.contains(program)
            || match origin.way {
                Way::OfFamily => packages.any(|it| all.names.contains(*it)),
                _ if packages.any(|it| all.words.contains(*it)) => true,
                Way::Service => may_install,
                Way::Tool => all.has_installer,
                Way::Dependency => may_install || has_packages,
            }
    }

    fn whole(&self) -> &Gathered {
        self.whole.get_or_init(|| gather(self.view, self.calls))
    }
}

fn gather<'v>(view: &'v View<'v>, calls: &'v [Call<'v>]) -> Gathered {
    let (machine, mut all) = (view.sections.machine, Gathered::default());
    all.is_partial = view.is_partial();
    machine.packages.install.iter().for_each(|package| all.add_package(&package.name));
    for section in [&machine.native.cloud_config, &machine.native.jinja_config] {
        all.has_installer |= CONFIGURERS.iter().any(|key| section.get(key).is_some());
        for packages in ["packages", "snap"].iter().filter_map(|key| section.get(key)) {
            all.add_packages(packages);
        }
    }
    view.files.iter().for_each(|file| all.add_file(file));
    for link in view.links.iter().filter(|link| link.target != "/dev/null") {
        all.add_node(link.path);
    }
    for text in code(view) {
        statements(&text.body).for_each(|statement| all.add_statement(statement));
    }
    all.has_installer |= calls.iter().any(|call| runs_unseen_script(call, view));
    all
}

/// Whether `call` runs a script that neither the machine nor the image is known to have.
fn runs_unseen_script<'v>(call: &'v Call<'v>, view: &View<'_>) -> bool {
    script_of(call).is_some_and(|(word, by)| match word.as_str() {
        None => by == Starter::Interpreter,
        Some(path) if path.starts_with("/etc/") || path.starts_with('-') => false,
        Some(path) => {
            (by == Starter::Interpreter || path.starts_with("./") || is_installer(base_name(path)))
                && view.file(path).is_none_or(|file| file.text().is_none())
        }
    })
}

impl Gathered {
    fn add_words(&mut self, name: &str) {
        for word in name.split(|it: char| !it.is_ascii_alphanumeric()) {
            let word = word.to_ascii_lowercase();
            self.words.insert(word.trim_end_matches(|it: char| it.is_ascii_digit()).into());
            self.words.insert(word);
        }
    }

    fn add_package(&mut self, name: &str) {
        self.has_packages = true;
        // A variable, a group or a file may stand for any package.
        self.has_installer |= name.contains(['$', '@', '{', '*', '^']) || is_package_file(name);
        self.names.insert(name.into());
        self.add_words(name);
    }

    fn add_packages(&mut self, data: &Data) {
        data.as_str().into_iter().flat_map(words).for_each(|name| self.add_package(name));
        let values = data.as_section().into_iter().flat_map(|it| it.0.iter().map(|(_, it)| it));
        data.items().iter().chain(values).for_each(|it| self.add_packages(it));
    }

    /// Adds a file or link that may be a program or a system extension.
    fn add_node(&mut self, path: &str) {
        let name = base_name(path);
        if name.ends_with(".raw") || path.contains("/extensions/") {
            self.add_words(name);
            self.has_installer = true;
        } else if path.contains("bin/") {
            self.names.insert(name.into());
        }
    }

    fn add_file(&mut self, file: &File<'_>) {
        let name = base_name(file.path);
        self.add_node(file.path);
        if file.is_executable() && !file.path.starts_with("/etc/") {
            self.names.insert(name.into());
        }
        match file.text() {
            Some(text) if file.path == EXTENSIONS => {
                statements(&text.body).for_each(|name| self.add_words(name));
            }
            Some(_) => {}
            None => self.has_installer |= is_installer(name) || file.path == EXTENSIONS,
        }
    }

    fn add_statement(&mut self, statement: &str) {
        let (mut fetches, mut may_run, mut unpacks) = (false, false, false);
        for command in statement.split([';', '&', '|']) {
            // What the words that follow in the command are taken for.
            let (mut installs, mut downloads, mut names) = (false, false, false);
            let mut is_unnamed = false;
            let (mut previous, mut has_manager, mut is_of_system) = ("", false, false);
            for word in words(command) {
                let name = base_name(word);
                if installs && !word.starts_with('-') {
                    is_unnamed = false;
                    if is_of_system { self.add_package(word) } else { self.add_words(word) }
                } else if downloads {
                    self.add_words(word);
                }
                if names && !word.contains("://") && !word.starts_with("/etc/") {
                    self.names.insert(name.into());
                }
                may_run |= is_installer(name) && previous != "-c";
                self.is_adaptive |= CHOICES.contains(&name)
                    || name.ends_with("release")
                    || name.ends_with("_version");
                match name {
                    "install" | "--install" | "in" | "add" | "-i" | "-S" if has_manager => {
                        (installs, is_unnamed) = (true, true);
                    }
                    "groupinstall" | "localinstall" | "rebase" | "switch" | "group"
                        if has_manager =>
                    {
                        self.has_installer = true;
                    }
                    "ansible-playbook" | "ansible-pull" | "chef-client" | "puppet"
                    | "salt-call" | "tasksel" => self.has_installer = true,
                    "curl" | "wget" | "clone" | "s3" | "gsutil" => {
                        (downloads, names, fetches) = (true, true, true);
                        may_run |= name == "clone";
                    }
                    "sh" | "bash" | "tar" | "unzip" | "chmod" if fetches => may_run = true,
                    "--version" => self.names.extend([previous.into()]),
                    "activate" | "ensurepip" | "venv" => self.add_words("python"),
                    "tar" | "unzip" => unpacks = true,
                    "if" | "elif" | "alias" | "command" | "cp" | "function" | "hash"
                    | "install" | "ln" | "mv" | "tee" | "test" | "type" | "which" | "[" | "[["
                    | "chmod" | "for" => names = true,
                    _ => {
                        is_of_system |= is_package_manager(name);
                        has_manager |= is_of_system || OTHER_MANAGERS.contains(&name);
                        names |= name.starts_with("Condition") || name == "ExecCondition";
                    }
                }
                previous = name;
            }
            // As in `xargs apt-get install`.
            self.has_installer |= is_unnamed;
        }
        let asks = ["if ", "[", "test ", "command -v", "hash ", "type ", "which "];
        // What stands after `then` or `&&` is what the test guards.
        let test =
            statement.split(';').next().and_then(|it| it.split("&&").next()).unwrap_or(statement);
        let has = |all: &[&str]| all.iter().any(|it| test.contains(it));
        let tells_systems =
            || test.contains(['=', '$']) && !has(&OF_ROOT_TESTS) || has(&OF_FAMILIES);
        self.is_adaptive |= asks.iter().any(|it| test.starts_with(it)) && tells_systems()
            || statement.contains("{%");
        self.has_own_path |= statement.contains("PATH=") && words(statement).any(|it| it == "PATH");
        // A container may put its programs into a directory of the host.
        self.has_installer |= statement.contains("bin:/") && statement.contains(" run ");
        let is_substituted = ["$(curl", "<(curl", "$(wget", "<(wget"].iter().any(|it| {
            statement.split_once(it).is_some_and(|(before, _)| words(before).any(is_shell))
        });
        self.has_installer |= fetches && may_run || is_substituted;
        self.has_installer |= unpacks && (statement.contains("bin") || statement.contains("/usr"));
        if let Some((function, _)) = statement.split_once("()") {
            self.names.insert(function.trim().into());
        }
    }
}

fn is_shell(word: &str) -> bool {
    matches!(base_name(word), "sh" | "bash" | "eval" | "source" | ".")
}

fn is_package_file(name: &str) -> bool {
    name.ends_with(".deb") || name.ends_with(".rpm")
}

/// Whether a download of this name may be a script, a package or an archive of programs.
fn is_installer(name: &str) -> bool {
    let endings =
        [".sh", ".bash", ".py", ".run", ".raw", ".tar", ".tgz", ".gz", ".xz", ".zst", ".zip"];
    endings.iter().any(|ending| name.ends_with(ending))
        || is_package_file(name)
        || ["install", "setup", "bootstrap"].iter().any(|it| name.contains(it) && name != "install")
}
