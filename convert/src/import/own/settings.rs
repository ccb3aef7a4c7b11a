//! Settings from the files and units that carry them out.

use std::collections::HashMap;
use std::sync::LazyLock;

use bootstrap_model::{File, Host, Link, Machine, Unit};

use super::{parse, text_of, values};
use crate::render::OWN_PREFIX;
use crate::render::ignition::settings::{LOCALTIME, ZONES, sshd_dropin};
use crate::render::plan::accounts::SUDOERS;
use crate::render::plan::ntp::{configuration, unit_of};
use crate::render::settings::HOSTNAME;
use crate::{Engine, Os, TimeDaemon};

/// By the path of its configuration.
static DAEMONS: LazyLock<Vec<(String, TimeDaemon)>> = LazyLock::new(|| {
    let daemons = Os::ALL.iter().flat_map(|os| os.time_daemons);
    daemons.filter_map(|&it| Some((configuration(it, &[]).ok()?.path.to_string(), it))).collect()
});

pub(in crate::import) fn is_time_server_file(path: &str) -> bool {
    DAEMONS.iter().any(|(known, _)| known == path)
}

pub(super) fn restore(machine: &mut Machine, engine: Engine) -> Option<()> {
    let mut files = std::mem::take(&mut machine.files);
    if let Some(sudoers) = files.extract_if(.., |it| it.path.as_str() == SUDOERS).next() {
        sudo_rules(text_of(&sudoers)?, machine)?;
    }
    machine.ca_certificates.extend(take(&mut files, certificate));
    if let Some(servers) = take(&mut files, time_servers).pop() {
        machine.ntp.servers = servers;
    }
    if engine == Engine::Ignition {
        machine.ssh_password_login = take(&mut files, ssh_password_login).pop();
        machine.hostname = take(&mut files, |file| parse(line_of(file, HOSTNAME)?)).pop();
    }
    machine.files = files;
    Some(())
}

/// Removes the files that `read` makes something of, and gives that.
fn take<T>(files: &mut Vec<File>, read: impl Fn(&File) -> Option<T>) -> Vec<T> {
    let mut found = Vec::new();
    files.retain(|file| read(file).map(|it| found.push(it)).is_none());
    found
}

/// The text of a file at `path` that says nothing else.
fn plain_text<'f>(file: &'f File, path: &str) -> Option<&'f str> {
    let text = text_of(file).filter(|_| file.path.as_str() == path)?;
    (*file == File::new(path, text).ok()?).then_some(text)
}

fn line_of<'f>(file: &'f File, path: &str) -> Option<&'f str> {
    plain_text(file, path)?.strip_suffix('\n')
}

fn sudo_rules(sudoers: &str, machine: &mut Machine) -> Option<()> {
    let mut rules: HashMap<_, _> =
        machine.users.iter_mut().map(|user| (user.name.as_str(), &mut user.sudo)).collect();
    for line in sudoers.lines() {
        let (name, rule) = line.split_once(' ')?;
        rules.get_mut(name.trim_matches('"'))?.push(parse(rule)?);
    }
    Some(())
}

fn certificate(file: &File) -> Option<bootstrap_model::Certificate> {
    let (directory, name) = file.path.rsplit_once('/')?;
    let is_ours =
        name.starts_with(OWN_PREFIX) && Os::ALL.iter().any(|os| os.ca_store.directory == directory);
    parse(text_of(file).filter(|_| is_ours)?)
}

fn time_servers(file: &File) -> Option<Vec<Host>> {
    let (_, daemon) = DAEMONS.iter().find(|(path, _)| path == file.path.as_str())?;
    let text = text_of(file)?;
    let listed = values(text, "NTP=").flat_map(|servers| servers.split(' '));
    let named = values(text, "server ").filter_map(|line| line.split(' ').next());
    let servers: Vec<_> = listed.chain(named).map(String::from).collect();
    let is_ours = !servers.is_empty() && configuration(*daemon, &servers).ok()? == *file;
    is_ours.then(|| servers.iter().map(|server| parse(server)).collect())?
}

fn ssh_password_login(file: &File) -> Option<bool> {
    let mut systems = Os::ALL.iter().filter(|os| file.path.starts_with(os.sshd_dropins));
    let is_for = |os, is_allowed| sshd_dropin(is_allowed, Some(os)).is_ok_and(|it| it == *file);
    systems.find_map(|os| [false, true].into_iter().find(|&is_allowed| is_for(os, is_allowed)))
}

/// Takes the link to a time zone for that setting, and the masks of a system's daemons for NTP that is off.
pub(super) fn time(machine: &mut Machine, engine: Engine) {
    let zone = |link: &Link| {
        let is_plain = Link::new(LOCALTIME, link.target.clone()).ok()? == *link;
        parse(link.target.strip_prefix(ZONES).filter(|_| is_plain && engine == Engine::Ignition)?)
    };
    if let Some(zone) = machine.links.first().and_then(zone) {
        let zone: &str = machine.timezone.insert(zone);
        let mut paths = Os::ALL.iter().filter_map(|os| os.timezone_file);
        if let Some(path) = paths.next() {
            machine.files.retain(|file| line_of(file, path) != Some(zone));
        }
        machine.links.remove(0);
    }
    let is_daemon = |unit: &Unit| DAEMONS.iter().any(|(_, it)| unit_of(*it) == &*unit.name);
    let is_mask =
        |unit: &Unit| Unit::new(unit.name.clone()).is_ok_and(|it| it.masked(true) == *unit);
    let daemons: Vec<_> = machine.units.iter().filter(|unit| is_daemon(unit)).collect();
    // Authors mask timesyncd for the sake of another daemon, and that means something on every system.
    let is_off = daemons.iter().all(|unit| is_mask(unit))
        && daemons.iter().any(|unit| &*unit.name != unit_of(TimeDaemon::Timesyncd));
    if is_off {
        machine.units.retain(|unit| !is_daemon(unit));
        machine.ntp.enabled = Some(false);
    }
}
