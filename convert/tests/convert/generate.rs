//! The model's generated machines, for proptest and for the rig.

use arbitrary::Unstructured;
use bootstrap_convert::model::{Content, Machine};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

/// Any valid machine, which a target may refuse.
pub(crate) fn any_machine() -> impl Strategy<Value = Machine> {
    proptest::collection::vec(any::<u8>(), 900..1000)
        .prop_map(|bytes| Unstructured::new(&bytes).arbitrary().unwrap())
}

/// Machines that render for both engines and can boot on the rig.
pub(crate) fn machine() -> impl Strategy<Value = Machine> {
    any_machine().prop_map(for_the_rig)
}

/// Leaves out what needs a disk, a server, a platform or one engine, and makes scripts harmless.
fn for_the_rig(any: Machine) -> Machine {
    let mut machine = Machine::new();
    (machine.groups, machine.users) = (any.groups, any.users);
    (machine.directories, machine.files, machine.links) = (any.directories, any.files, any.links);
    (machine.units, machine.commands) = (any.units, any.commands);
    machine.ntp.servers = any.ntp.servers;
    for group in &mut machine.groups {
        (group.existing, group.gid) = (false, group.gid.filter(|_| group.name.as_str() != "adm"));
    }
    // The rig itself runs as root.
    machine.users.retain(|user| user.name.as_str() != "root");
    machine.files.retain(|it| it.metadata.is_empty() && !matches!(it.content, Content::Remote(_)));
    machine.links.retain(|link| !link.hard);
    machine.units.retain(|unit| unit.metadata.is_empty() && unit.name.ends_with(".service"));
    for unit in &mut machine.units {
        unit.dropins.retain(|dropin| dropin.metadata.is_empty());
    }
    for command in &mut machine.commands {
        let script = format!("printf %s \"$VALUE\" >>/var/tmp/{}\n", command.name);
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
