//! A config that our renderer wrote, as the machine that it was rendered from.

use std::collections::HashSet;
use std::str::FromStr;

use bootstrap_document::path;
use bootstrap_model::{
    self as model, Command, Content, File, Machine, Mode, OnFailure, Unit, User,
};
use cloudinit_types::{self as cloud, CloudConfig, Encoding, Jinja, Source, UserEntry, WriteFile};

use super::scripts::END_OF_BOOT;
use super::{keep_keys, note_native, system};
use crate::import::draft::Draft;
use crate::import::own::{self, Proof, Statement, Written, given, parse};
use crate::render::cloud_init::files::HOST_KEYS;
use crate::render::script::{SETUP, name};
use crate::render::settings::{HOSTNAME, is_read_early};
use crate::render::{EARLY_MARK, is_within};
use crate::{Engine, Target};

/// A draft whose machine renders as this config, with the keys that stay native. What the author gave
/// natively follows what we wrote, in each list. `size` is that of the text.
pub(super) fn read_back(
    config: &CloudConfig,
    jinja: Jinja,
    has_scripts: bool,
    size: usize,
) -> Option<(Draft<'static>, CloudConfig)> {
    let (mut draft, mut rest) = (Draft::reading_back(), config.clone());
    draft.is_template = jinja == Jinja::Live;
    let early = take_early_script(&mut rest).and_then(|it| literal(&it, jinja)).unwrap_or_default();
    let entries = std::mem::take(&mut rest.write_files);
    let files: Vec<_> = entries.iter().map_while(|entry| file(entry, jinja)).collect();
    let setup = files.iter().find(|it| it.path.as_str() == SETUP).and_then(own::text_of);
    let packed = entries.iter().filter(|it| it.encoding == Some(Encoding::GzipBase64));
    let size = size + packed.map(|it| it.decoded().map_or(0, |bytes| bytes.len())).sum::<usize>();
    let (early, late) = (own::statements(&early), own::statements(setup.unwrap_or_default()));
    let scripts = Scripts::of(&early, &late);

    take_users(&scripts, jinja, &mut rest, &mut draft.machine);
    take_switches(&scripts, &mut rest);
    let keys = rest.clone();
    if let Some(keys) = each(&keys.ssh_authorized_keys, jinja) {
        (draft.machine.default_user.ssh_authorized_keys, rest.ssh_authorized_keys) =
            (keys, Vec::new());
    }
    system::convert(&keys, &mut rest, &mut Default::default(), &mut draft);
    let ours = [format!("test -s {EARLY_MARK} || exit"), format!("sh {SETUP} || exit")];
    let is_ours =
        |it: &&cloud::Command| matches!(it, cloud::Command::Shell(it) if ours.contains(it));
    rest.runcmd.drain(..rest.runcmd.iter().take_while(is_ours).count());

    let is_input = |output: &[u8]| {
        let source = str::from_utf8(output).ok().and_then(|text| Source::new(text).ok());
        source
            .is_some_and(|it| it.jinja() == jinja && it.read().is_ok_and(|it| it.value == *config))
    };
    let mut proof = Proof::new(Target::new(Engine::CloudInit), is_input);
    // Among other scripts, `runcmd` runs in the place of its name.
    let command = lone_command(&rest.runcmd, jinja).filter(|_| !has_scripts);
    let commands = command.iter().map(Some).chain([None]);
    let mut guesses = splits(&entries, &files, &scripts)
        .flat_map(|split| commands.clone().map(move |it| (split, it)));
    let (machine, warnings, kept) = guesses.find_map(|((units, end), command)| {
        if !proof.spend(size) {
            return Some(None);
        }
        let (mut flat, mut rest) = (draft.machine.clone(), rest.clone());
        add_files(&files[..end], units, &scripts, &mut flat)?;
        rest.write_files = entries[end..].to_vec();
        rest.runcmd.retain(|_| command.is_none());
        keep_keys(&rest, jinja, &mut flat.native).ok()?;
        let mut guesses = own::restore(flat, &early, Engine::CloudInit);
        guesses.iter_mut().for_each(|it| it.commands.extend(command.cloned()));
        // Of files that a script writes, cloud-init's own way shows only in what is not reloaded.
        if files[..units].iter().all(|file| own::is_file(&file.path)) {
            let mut plain = guesses.clone();
            plain.retain(|it| it.files.iter().any(|file| is_read_early(&file.path)));
            plain.iter_mut().for_each(|it| it.native.plain_write_files = true);
            guesses.append(&mut plain);
        }
        proof.find(guesses, size).map(|(machine, warnings)| Some((machine, warnings, rest)))
    })??;
    draft.machine = machine;
    add_origins(config, &kept, &mut draft);
    draft.findings.extend(warnings.into_iter().map(|it| draft.origins.trace(it)));
    Some((draft, kept))
}

/// The text that we escaped, unless Jinja has a say in it.
fn literal(text: &str, jinja: Jinja) -> Option<String> {
    if jinja != Jinja::Live {
        return Some(text.into());
    }
    let plain = text.replace(&*cloud::jinja::escape("{"), "{");
    (cloud::jinja::escape(&plain) == text).then_some(plain)
}

fn each<T: FromStr>(texts: &[String], jinja: Jinja) -> Option<Vec<T>> {
    texts.iter().map(|text| parse(&literal(text, jinja)?)).collect()
}

/// What the two scripts mention, which tells our entries from the author's native ones.
struct Scripts<'s> {
    words: HashSet<&'s str>,
    vacated: HashSet<&'s str>,
    users: HashSet<&'s str>,
    removes_user: bool,
    mounts: bool,
}

impl<'s> Scripts<'s> {
    fn of(early: &'s [Statement], late: &'s [Statement]) -> Self {
        let arguments = |program: &'static str, most: usize| {
            let calls =
                early.iter().filter(move |words| words.first().is_some_and(|it| it == program));
            calls.flat_map(move |words| words.iter().skip(1).take(most)).map(String::as_str)
        };
        Self {
            words: early.iter().chain(late).flatten().map(String::as_str).collect(),
            vacated: arguments(name::VACATE, usize::MAX).collect(),
            users: arguments(name::KEEP_PASSWORD, usize::MAX)
                .chain(arguments(name::CHANGE_USER, 1))
                .collect(),
            removes_user: late.iter().any(|words| words.get(6).is_some_and(|it| it == "userdel")),
            mounts: early
                .iter()
                .chain(late)
                .flatten()
                .any(|it| is_within(it, "/mnt") || it.starts_with("mnt") && it.ends_with(".mount")),
        }
    }
}

/// The script that ends `bootcmd`. The author's commands before it are in parentheses.
fn take_early_script(rest: &mut CloudConfig) -> Option<String> {
    let cloud::Command::Shell(script) = rest.bootcmd.pop_if(|it| own::is_boot_script(it))? else {
        return None;
    };
    if rest.bootcmd.pop().is_some() && !rest.bootcmd.is_empty() {
        rest.bootcmd.remove(0);
    }
    Some(script)
}

/// Takes away the keys that only support a script's work.
fn take_switches(scripts: &Scripts<'_>, rest: &mut CloudConfig) {
    if scripts.words.contains(&*format!("{HOST_KEYS}*key*")) {
        rest.ssh_deletekeys = None;
    }
    rest.preserve_hostname.take_if(|on| *on && scripts.words.contains(HOSTNAME));
    rest.no_ssh_fingerprints.take_if(|_| scripts.removes_user);
    if scripts.mounts && rest.mounts.first().is_some_and(|it| it.device == "ephemeral0") {
        rest.mounts.remove(0);
    }
}

fn take_users(scripts: &Scripts<'_>, jinja: Jinja, rest: &mut CloudConfig, machine: &mut Machine) {
    let Some(list) = &mut rest.users else { return };
    let keeps_default = list.first() == Some(&UserEntry::Default);
    let mut taken = usize::from(keeps_default);
    while let Some(UserEntry::User(entry)) = list.get(taken) {
        let name = entry.name.as_deref().unwrap_or_default();
        if scripts.users.contains(name) || needs_no_script(entry) {
            let Some(user) = user(entry, jinja) else { break };
            machine.users.push(user);
        } else if entry.primary_group.as_deref() != Some(name) || !scripts.words.contains(name) {
            // Otherwise it only puts the default user into a group that we create.
            break;
        }
        taken += 1;
    }
    if taken > usize::from(keeps_default) {
        list.drain(..taken);
    }
    if !keeps_default && !list.contains(&UserEntry::Default) {
        machine.default_user.keep = Some(false);
    }
    rest.users.take_if(|list| list.is_empty());
}

fn needs_no_script(entry: &cloud::User) -> bool {
    let mut plain = cloud::User::default();
    (plain.name, plain.hashed_passwd) = (entry.name.clone(), entry.hashed_passwd.clone());
    (plain.sudo, plain.ssh_authorized_keys) =
        (entry.sudo.clone(), entry.ssh_authorized_keys.clone());
    (plain.system, plain.no_create_home) = (entry.system, entry.no_create_home);
    plain.lock_passwd = entry.lock_passwd;
    entry.hashed_passwd.is_some() && entry.lock_passwd.is_some() && plain == *entry
}

/// The scripts tell the rest.
fn user(entry: &cloud::User, jinja: Jinja) -> Option<User> {
    let text = |text: &Option<String>| literal(text.as_deref().unwrap_or_default(), jinja);
    let mut user = User::new(entry.name.as_deref()?).ok()?;
    (user.uid, user.inactive) = (entry.uid, entry.expiredate.is_some());
    (user.gecos, user.shell) = (given(&text(&entry.gecos)?)?, given(&text(&entry.shell)?)?);
    user.home_dir = given(&text(&entry.homedir)?)?;
    user.primary_group = given(&text(&entry.primary_group)?)?;
    user.password_hash = given(&text(&entry.hashed_passwd)?)?;
    let is_locked_anyway = text(&entry.hashed_passwd)?.starts_with('!');
    user.lock_password = entry.lock_passwd.filter(|&locks| locks && !is_locked_anyway);
    user.system = entry.system == Some(true);
    user.create_home = entry.no_create_home.map(|_| false);
    (user.groups, user.sudo) = (each(&entry.groups, jinja)?, each(&entry.sudo, jinja)?);
    user.ssh_authorized_keys = each(&entry.ssh_authorized_keys, jinja)?;
    Some(user)
}

/// The file of an entry that we may have written.
fn file(entry: &WriteFile, jinja: Jinja) -> Option<File> {
    let (text, is_live) = (entry.content.as_deref()?, jinja == Jinja::Live);
    let content = match entry.encoding {
        _ if entry.append.is_some() || entry.source.is_some() => return None,
        None => literal(text, jinja)?.into(),
        // In a template, text is in base64 to keep it from Jinja.
        Some(Encoding::Base64) if is_live => entry.decoded().ok()?.into_owned().into(),
        Some(Encoding::Base64) => Content::Bytes(entry.decoded().ok()?.into_owned()),
        Some(_) => Content::from(text).decode(model::Encoding::GzipBase64).ok()?,
    };
    let mut file = File::new(literal(&entry.path, jinja)?, content).ok()?;
    file.owner = given(entry.owner.as_deref().unwrap_or_default())?;
    file.mode = entry.permissions.and_then(|mode| Mode::new(mode.bits()).ok());
    Some(file)
}

/// Where in `write_files` the units may start, each with where our entries end; the likeliest first.
fn splits<'f>(
    entries: &[WriteFile],
    files: &'f [File],
    scripts: &'f Scripts<'_>,
) -> impl Iterator<Item = (usize, usize)> + use<'f> {
    let is_mentioned = |file: &File| {
        let parent = file.path.rsplit_once('/').map(|it| it.0).filter(|_| file.owner.is_some());
        own::has_our_name(&file.path)
            || parent.into_iter().chain([file.path.as_str()]).any(|it| scripts.words.contains(it))
    };
    let mentioned = files.iter().rposition(is_mentioned).map_or(0, |last| last + 1);
    let setup = files.iter().position(|file| file.path.as_str() == SETUP);
    let end = setup.map_or(mentioned, |setup| setup + 1);
    let is_unit = |&at: &usize| {
        let (file, path) = (&files[at], files[at].path.as_str());
        Unit::at_path(path).is_some()
            && (scripts.vacated.contains(path) || own::is_file(path))
            && (file.mode, &file.owner, entries[at].defer) == (None, &None, None)
            && own::text_of(file).is_some()
    };
    // Units come after the files and before the setup script.
    let last = setup.unwrap_or(end);
    let first = (0..last).rev().take_while(is_unit).last().unwrap_or(last);
    // cloud-init's own way with files needs no script, so more entries may be ours than are mentioned.
    let all =
        (setup.is_none() && scripts.vacated.is_empty() && files.len() > end).then_some(files.len());
    all.map(|all| (all, all)).into_iter().chain((first..=last).map(move |units| (units, end)))
}

/// Adds the files, and as units those from the place `units` on.
fn add_files(
    files: &[File],
    units: usize,
    scripts: &Scripts<'_>,
    flat: &mut Machine,
) -> Option<()> {
    let is_plain =
        |file: &File| !own::is_file(&file.path) && !scripts.vacated.contains(&*file.path);
    flat.native.plain_write_files = files[..units].iter().any(is_plain);
    flat.files = files[..units].to_vec();
    for file in &files[units..] {
        let Some((name, _)) = Unit::at_path(&file.path) else {
            flat.files.push(file.clone());
            continue;
        };
        if flat.units.last().is_none_or(|unit| unit.name != name) {
            flat.units.push(Unit::new(name).ok()?);
        }
        own::add_to_unit(flat.units.last_mut()?, &file.path, own::text_of(file)?)?;
    }
    Some(())
}

/// The command that `runcmd` is, if it has one entry. Its name was not written.
fn lone_command(runcmd: &[cloud::Command], jinja: Jinja) -> Option<Command> {
    let [cloud::Command::Shell(script)] = runcmd else { return None };
    let command = Command::new("runcmd", literal(script, jinja)?).ok()?;
    command.on_failure(OnFailure::Continue).after(END_OF_BOOT).ok()?.invoked_as("/bin/sh")
}

/// `kept` is what stays native of `config`.
fn add_origins(config: &CloudConfig, kept: &CloudConfig, draft: &mut Draft<'_>) {
    let mut written = Written::default();
    let files = config.write_files.iter().enumerate();
    written.paths = files.map(|(at, it)| (it.path.clone(), path!["write_files", at])).collect();
    for (at, entry) in config.users.iter().flatten().enumerate() {
        if let UserEntry::User(user) = entry {
            written.users.extend(user.name.clone().map(|name| (name, path!["users", at])));
        }
    }
    written.rest = match config.bootcmd.len().checked_sub(1) {
        Some(last) => path!["bootcmd", last],
        None => path!["write_files"],
    };
    written.add_origins(&draft.machine, &mut draft.origins);
    for list in ["disks", "filesystems", "swap", "groups"] {
        draft.origins.add(path![list], written.rest.clone());
    }
    draft.origins.add(path!["defaultUser", "keep"], path!["users"]);
    draft.origins.add(path!["defaultUser", "sshAuthorizedKeys"], path!["ssh_authorized_keys"]);
    let users = |config: &CloudConfig| config.users.as_ref().map_or(0, Vec::len);
    for (list, all, kept) in [
        ("write_files", config.write_files.len(), kept.write_files.len()),
        ("users", users(config), users(kept)),
        ("runcmd", config.runcmd.len(), kept.runcmd.len()),
        ("mounts", config.mounts.len(), kept.mounts.len()),
        // Ours and a parenthesis follow.
        (
            "bootcmd",
            config.bootcmd.len().saturating_sub(2).max(kept.bootcmd.len()),
            kept.bootcmd.len(),
        ),
    ] {
        (0..kept).for_each(|at| note_native(path![list, at], path![list, all - kept + at], draft));
    }
}
