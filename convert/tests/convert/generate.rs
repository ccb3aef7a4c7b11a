//! Valid machines that can boot on the rig, with awkward text wherever the model allows it.

use bootstrap_convert::model::*;
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::KEY;

const USERS: [&str; 3] = ["ann", "ben.b", "cy"];
const PLACES: [&str; 7] = [
    "/etc/generated",
    "/opt/a/b",
    "/srv",
    "/home/ann",
    "/home/ann/.x/y",
    "/run/generated/a",
    "/tmp",
];

/// Text that means something to YAML, Jinja, the shell, systemd or a URL.
fn awkward(extra: &'static [&'static str]) -> impl Strategy<Value = String> {
    let words = [
        "a", "no", "0644", " ", "'", "\"", "\\", "$x", "$(id)", "`", "%n", "%", "{{", "{#", "#",
        " #", "*", "é", "-", ";", "&", "+",
    ];
    vec(select([&words, extra].concat()), 0..6).prop_map(|words| words.concat())
}

fn content() -> impl Strategy<Value = Content> {
    let text = || awkward(&["\n", "\n", "\r\n", "\t", ": ", "\u{85}", "\0", "mime-version:"]);
    prop_oneof![
        4 => text().prop_map(Content::from),
        1 => vec(any::<u8>(), 0..40).prop_map(Content::from),
        1 => text().prop_map(|text| Content::Gzip(bootstrap_convert::document::gzip::compress(text.as_bytes()))),
    ]
}

fn mode() -> impl Strategy<Value = Option<Mode>> {
    let bits = prop_oneof![select(vec![0, 0o600, 0o644, 0o755, 0o4755]), 0..=0o7777u32];
    option::of(bits.prop_map(|bits| Mode::new(bits).unwrap()))
}

fn owner() -> impl Strategy<Value = Option<Owner>> {
    let owners = vec![
        "root",
        "root:root",
        "ann",
        "ann:crew",
        "ben.b:adm",
        ":crew",
        "www-data:adm",
        "4000:4001",
        "cy:4001",
    ];
    option::of(select(owners).prop_map(|owner| owner.parse().unwrap()))
}

/// A place and an awkward name. [`machine`] makes it unique.
fn path() -> impl Strategy<Value = AbsolutePath> {
    (select(PLACES.to_vec()), awkward(&[": "]))
        .prop_map(|(place, name)| format!("{place}/n{name}").parse().unwrap())
}

fn file() -> impl Strategy<Value = File> {
    (path(), content(), mode(), owner(), prop::bool::weighted(0.2)).prop_map(
        |(path, content, mode, owner, append)| {
            let mut file = File::new(path, content).unwrap().append(append);
            (file.mode, file.owner) = (mode, owner);
            file
        },
    )
}

fn directory() -> impl Strategy<Value = Directory> {
    (path(), mode(), owner()).prop_map(|(path, mode, owner)| {
        let mut directory = Directory::new(path).unwrap();
        (directory.mode, directory.owner) = (mode, owner);
        directory
    })
}

fn link() -> impl Strategy<Value = Link> {
    (path(), awkward(&["/", "../"]), owner()).prop_map(|(path, target, owner)| {
        let mut link = Link::new(path, target + "x").unwrap();
        link.owner = owner;
        link
    })
}

fn user(name: &'static str) -> impl Strategy<Value = User> {
    let groups = subsequence(vec!["adm", "crew", "implied", "ann", "cy"], 0..3);
    let passwords = (option::of(select(vec!["$6$a$b", "!$6$a$b", "*"])), any::<Option<bool>>());
    let flags = [0.3, 0.2, 0.5, 0.5, 0.3].map(prop::bool::weighted);
    (option::of(awkward(&[","])), groups, passwords, flags).prop_map(
        move |(gecos, groups, (hash, lock), flags)| {
            let [system, inactive, has_key, has_sudo, has_shell] = flags;
            let mut user = User::new(name).unwrap().system(system).inactive(inactive);
            user.gecos = gecos.map(|gecos| gecos.parse().unwrap());
            user.groups = groups.iter().map(|group| group.parse().unwrap()).collect();
            (user.password_hash, user.lock_password) =
                (hash.map(|hash| hash.parse().unwrap()), lock);
            user.ssh_authorized_keys
                .extend(has_key.then(|| format!("{KEY} it's: {name}").parse().unwrap()));
            user.sudo.extend(has_sudo.then(|| "ALL=(ALL) NOPASSWD: ALL".parse().unwrap()));
            user.shell = has_shell.then(|| "/bin/bash".parse().unwrap());
            user
        },
    )
}

fn unit((index, (enabled, dropin)): (usize, (Option<bool>, Option<String>))) -> Unit {
    let contents = format!(
        "[Service]\nType=oneshot\nExecStart=/bin/sh -c 'echo ran >>/var/lib/unit-{index}'\n[Install]\nWantedBy=multi-user.target\n"
    );
    let mut unit = Unit::new(format!("unit-{index}.service")).unwrap().contents(contents).unwrap();
    unit.enabled = enabled;
    unit.dropins
        .extend(dropin.map(|text| Dropin::new("a.conf", format!("[Unit]\n# {text}.\n")).unwrap()));
    unit
}

type CommandParts = (Run, OnFailure, Option<&'static str>, Option<String>);

fn command((index, (run, on_failure, user, value)): (usize, CommandParts)) -> Command {
    let script = format!("printf %s \"$VALUE\" >>/var/tmp/command-{index}\n");
    let mut command =
        Command::new(format!("command-{index}"), script).unwrap().run(run).on_failure(on_failure);
    command.user = user.map(|user| user.parse().unwrap());
    command
        .environment
        .extend(value.map(|value| ("VALUE".parse().unwrap(), value.parse().unwrap())));
    command
}

pub(crate) fn machine() -> impl Strategy<Value = Machine> {
    let command_parts = (
        select(vec![Run::Once, Run::EveryBoot]),
        select(vec![OnFailure::Stop, OnFailure::Continue]),
        option::of(select(USERS.to_vec())),
        option::of(awkward(&["\n", "\t"])),
    );
    let nodes = (vec(directory(), 0..3), vec(file(), 0..10), vec(link(), 0..3));
    let units = vec((any::<Option<bool>>(), option::of(awkward(&[]))), 0..3);
    let servers = subsequence(vec!["time.example.net", "192.0.2.1", "2001:db8::1"], 0..3);
    (USERS.map(user), nodes, units, vec(command_parts, 0..3), servers).prop_map(
        |(users, nodes, units, commands, servers)| {
            let mut machine = Machine::new().group(Group::new("crew").unwrap());
            machine.users = users.into();
            (machine.directories, machine.files, machine.links) = nodes;
            let paths = machine.directories.iter_mut().map(|it| &mut it.path);
            let paths = paths.chain(machine.files.iter_mut().map(|it| &mut it.path));
            for (index, path) in
                paths.chain(machine.links.iter_mut().map(|it| &mut it.path)).enumerate()
            {
                *path = format!("{path}.{index}").parse().unwrap();
            }
            machine.units = units.into_iter().enumerate().map(unit).collect();
            machine.commands = commands.into_iter().enumerate().map(command).collect();
            machine.ntp.servers = servers.iter().map(|server| server.parse().unwrap()).collect();
            machine
        },
    )
}

/// The same machines on every run.
pub(crate) fn machines(count: usize) -> Vec<Machine> {
    let (mut runner, strategy) = (TestRunner::new(testkit::seeded(1)), machine());
    (0..count).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect()
}
