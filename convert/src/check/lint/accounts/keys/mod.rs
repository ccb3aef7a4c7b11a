//! Files of authorized keys that sshd will not read.

mod access;
mod content;

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use bootstrap_document::{Finding, Findings, Path, code, did_you_mean};

use self::access::Node;
use super::Accounts;
use super::people::Person;
use crate::Engine;
use crate::check::lint::daemons::is_companion;
use crate::check::lint::later::plain;
use crate::check::lint::text::is_template;
use crate::check::lint::view::File;

const NAME: &str = "authorized_keys";

struct Keys<'c, 'v> {
    accounts: Accounts<'c, 'v>,
    by_home: OnceCell<HashMap<&'v str, &'v str>>,
    links: OnceCell<HashSet<&'v str>>,
    is_strict: OnceCell<bool>,
    has_usual_places: OnceCell<bool>,
}

pub(super) fn check(accounts: Accounts<'_, '_>, findings: &mut Findings) {
    let Accounts { view, people, .. } = accounts;
    let (by_home, links, is_strict, has_usual_places) = Default::default();
    let keys = Keys { accounts, by_home, links, is_strict, has_usual_places };
    let mut with_file = HashSet::new();
    let files =
        view.files.iter().filter(|it| it.path.contains("uth") || it.path.contains("/.ssh/"));
    for file in files.filter(|it| !is_template(it.path) && !it.path.contains('$')) {
        findings.extend(keys.check_file(file, &mut with_file));
    }
    for mut node in Node::directories(view) {
        let path = plain(node.path);
        let home = path.strip_suffix("/.ssh").or(path.strip_suffix("/.ssh/authorized_keys.d"));
        let Some(user) = keys.user_of(home.unwrap_or(path)) else { continue };
        let has_keys = people.get(user).map(Person::has_keys);
        // The engine has made the home, and the directory for an entry's keys. Any other is new, and root's.
        if home.is_some()
            && has_keys == Some(false)
            && view.scope.os.is_none_or(|os| os.user(user).is_none())
        {
            node.user.get_or_insert("root".into());
            node.group.get_or_insert("root".into());
        }
        if has_keys == Some(true) || people.may_be_default(user) || with_file.contains(user) {
            findings.extend(keys.check_access(&node, user));
        }
    }
}

fn unread(
    at: &Path,
    message: impl Into<Cow<'static, str>>,
    help: impl Into<Cow<'static, str>>,
) -> Option<Finding> {
    Some(Finding::warning(code::UNREAD_KEYS, at.clone().join("path"), message).help(help))
}

impl<'v> Keys<'_, 'v> {
    /// The user whose home this is, or would be by its name.
    fn user_of(&self, home: &'v str) -> Option<&'v str> {
        let people = self.accounts.people.all.iter();
        let homes = || people.filter_map(|it| Some((plain(it.home?), it.name))).collect();
        let by_name = match home {
            "/root" | "/var/roothome" => Some("root"),
            _ => home.strip_prefix("/home/").filter(|it| !it.contains('/')),
        };
        self.by_home.get_or_init(homes).get(home).copied().or(by_name)
    }

    fn check_file(&self, file: &File<'v>, with_file: &mut HashSet<&'v str>) -> Option<Finding> {
        let Accounts { view, later, .. } = self.accounts;
        let (directory, name) = plain(file.path).rsplit_once('/')?;
        let of_fragment = directory.strip_suffix("/.ssh/authorized_keys.d");
        let of_file =
            directory.strip_suffix("/.ssh").filter(|_| name.trim_end_matches('2') == NAME);
        let (message, help) = match of_fragment.or(of_file) {
            None if !self.is_near_miss(directory, name) => return None,
            None => (
                "sshd does not look for keys at this path",
                "use `.ssh/authorized_keys` in the user's home".into(),
            ),
            Some(_) if of_fragment.is_some() && view.scope.engine == Some(Engine::CloudInit) => (
                "only systems that are made for Ignition read `authorized_keys.d`",
                "give the keys in the user's entry".into(),
            ),
            Some(home) => match self.right_home(file, home) {
                Some(help) => ("this is in no user's home, so sshd does not read it", help),
                None => {
                    let user = self.user_of(home);
                    with_file.extend(user);
                    let by_content =
                        || content::check(file.text()?).filter(|_| !later.edits(file.path));
                    return user
                        .and_then(|it| self.check_access(&Node::of(file), it))
                        .or_else(by_content);
                }
            },
        };
        unread(&file.at, message, help)
            .filter(|_| self.has_usual_places() && !later.names(file.path))
    }

    /// Whether nothing makes sshd look elsewhere than usual.
    fn has_usual_places(&self) -> bool {
        let Accounts { view, sshd, .. } = self.accounts;
        let is_usual =
            |it: &str| it.trim_start_matches("%h/").trim_end_matches('2') == ".ssh/authorized_keys";
        *self.has_usual_places.get_or_init(|| {
            !view.is_partial()
                && !sshd.may_change("AuthorizedKeysFile", |it| it.split_whitespace().all(is_usual))
                && !sshd.may_change("AuthorizedKeysCommand", |it| it == "none")
        })
    }

    /// Whether a file that is not at a place for keys was meant to be.
    fn is_near_miss(&self, directory: &'v str, name: &str) -> bool {
        let stem = name.strip_suffix(".pub").or(name.strip_suffix(".txt")).unwrap_or(name);
        let beside = ["/ssh", "/.shh"].iter().find_map(|it| directory.strip_suffix(it));
        let is_close = directory.ends_with("/.ssh")
            || directory == "/etc/ssh"
            || self.user_of(beside.unwrap_or(directory)).is_some();
        is_close
            && stem.len() <= NAME.len() + 1
            && did_you_mean(stem, [NAME]).is_some()
            && !is_companion(stem.trim_start_matches('.'))
    }

    /// Where the file belongs, if `home` is surely nobody's.
    fn right_home(&self, file: &File<'_>, home: &'v str) -> Option<Cow<'static, str>> {
        let Accounts { view, people, later, .. } = self.accounts;
        let help = match self.user_of(home) {
            None if matches!(home, "" | "/home") => "put it into the user's home".into(),
            Some("root") if home == "/home/root" => "root's home is `/root`".into(),
            None | Some("root") => return None,
            Some(name) => match people.get(name).map(|it| it.home.map(plain)) {
                Some(Some(real)) if real != home => {
                    format!("the home of that user is `{real}`").into()
                }
                None if !self.may_exist(name, file) => {
                    "name the home of one of the machine's users, or add the user".into()
                }
                _ => return None,
            },
        };
        let links = self.links.get_or_init(|| view.links.iter().map(|it| plain(it.path)).collect());
        (!later.says(home) && !links.contains(home)).then_some(help)
    }

    /// Whether there may be a user that the machine has no entry for. An owner that does not exist has its own finding.
    fn may_exist(&self, name: &str, file: &File<'_>) -> bool {
        let Accounts { view, people, later, .. } = self.accounts;
        let is_its = |owner: &str| owner == name || owner.parse::<u32>().is_ok_and(|id| id != 0);
        view.scope.os.map_or(people.all.is_empty(), |os| os.user(name).is_some())
            || people.may_be_default(name)
            || file.user.as_deref().is_some_and(is_its)
            || later.says(name)
    }
}
