//! The model's generated machines, for proptest and for the rig.

use arbitrary::Unstructured;
use bootstrap_convert::model::{Content, File, Machine, Method};
use bootstrap_convert::{Os, Target, render};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::ENGINES;

/// Any valid machine, which a target may refuse.
pub(crate) fn any_machine() -> impl Strategy<Value = Machine> {
    proptest::collection::vec(any::<u8>(), 1300..1400)
        .prop_map(|bytes| Unstructured::new(&bytes).arbitrary().unwrap())
}

/// Machines that render for both engines and can boot on the rig.
pub(crate) fn machine() -> impl Strategy<Value = Machine> {
    for_the_rig().prop_filter("refused", |machine| refusal(machine).is_none())
}

/// Machines that can boot on the rig, unless they are refused.
pub(crate) fn for_the_rig() -> impl Strategy<Value = Machine> {
    any_machine().prop_map(bootable)
}

/// Why one of the engines cannot have the machine on the rig's system.
pub(crate) fn refusal(machine: &Machine) -> Option<String> {
    let for_engine = |engine| render(machine, &Target::new(engine).os(Os::DEBIAN)).err();
    ENGINES.into_iter().find_map(|(engine, _)| for_engine(engine)).map(|error| error.to_string())
}

/// Whether the file has one of the generator's names that mean nothing to the system.
pub(crate) fn is_inert(file: &File) -> bool {
    let is_in = |directory| file.path.starts_with(directory);
    is_in("/etc/generated/") || !["/etc/", "/usr/", "/var/lib/"].into_iter().any(is_in)
}

/// Leaves out what needs a disk, a server, a platform or one engine, and makes scripts harmless.
fn bootable(any: Machine) -> Machine {
    let mut machine = Machine::new();
    (machine.groups, machine.users) = (any.groups, any.users);
    (machine.directories, machine.files, machine.links) = (any.directories, any.files, any.links);
    (machine.units, machine.commands) = (any.units, any.commands);
    machine.ntp.servers = any.ntp.servers;
    for group in &mut machine.groups {
        (group.existing, group.gid) = (false, group.gid.filter(|_| group.name.as_str() != "adm"));
    }
    // cloud-init itself warns when its own key asks for a group that exists.
    machine.groups.iter_mut().for_each(|group| group.plain &= group.name.as_str() != "adm");
    // The rig itself runs as root.
    machine.users.retain(|user| user.name.as_str() != "root");
    // cloud-init itself warns when it is asked to unlock a user who has no password.
    for user in machine.users.iter_mut().filter(|it| it.plain && it.password_hash.is_none()) {
        user.lock_password = Some(true);
    }
    machine.files.retain(|it| it.metadata.is_empty() && !matches!(it.content, Content::Remote(_)));
    // Other methods keep an engine's own way with the system's files, which differs by design.
    machine.files.iter_mut().filter(|it| !is_inert(it)).for_each(|it| it.method = Method::Replace);
    machine.links.retain(|link| !link.hard);
    machine.units.retain(|unit| unit.metadata.is_empty());
    for unit in &mut machine.units {
        unit.dropins.retain(|dropin| dropin.metadata.is_empty());
    }
    for command in &mut machine.commands {
        let values: String = command.environment.keys().flat_map(|it| [" \"$", it, "\""]).collect();
        let script = format!("printf %s ''{values} >>/var/tmp/{}\n", command.name);
        (command.script, command.interpreter) = (script.parse().unwrap(), None);
        command.metadata.clear();
    }
    machine
}

/// The same values on every run.
pub(crate) fn sample<T>(strategy: impl Strategy<Value = T>, count: usize) -> Vec<T> {
    let mut runner = TestRunner::new(testkit::seeded(1));
    (0..count).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect()
}

/// The same of [`machine`] on every run.
pub(crate) fn machines(count: usize) -> Vec<Machine> {
    sample(machine(), count)
}
