//! A network as it grows: read as a network-config, rendered for each manager, and written as a seed.

use bootstrap_convert::{Delivery, Input, Os, ReadOptions, Seed, Target, render};
use criterion::Criterion;

use crate::time_each;

fn network_config(vlans: usize) -> String {
    let vlan = |id: usize| {
        let (high, low) = (id / 256, id % 256);
        format!("  vlan{id}: {{id: {id}, link: eth0, addresses: [10.{high}.{low}.2/24]}}\n")
    };
    let card =
        "  eth0:\n    addresses: [192.0.2.10/24]\n    routes: [{to: 0.0.0.0/0, via: 192.0.2.1}]\n";
    format!("version: 2\nethernets:\n{card}vlans:\n{}", String::from_iter((1..=vlans).map(vlan)))
}

pub(crate) fn run(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("network");
    for count in [1, 400, 4000] {
        let (text, name) = (network_config(count), count.to_string());
        let read = |text: &String| Input::read(text, &ReadOptions::new()).unwrap().into_machine();
        let machines = [read(&text)];
        time_each(&mut group, ("read", &name), &[text], read);
        for os in [Os::FEDORA_COREOS, Os::FLATCAR, Os::UBUNTU] {
            let (job, target) = (os.name.to_string(), Target::for_os(os));
            time_each(&mut group, (&job, &name), &machines, |it| render(it, &target).unwrap());
        }
        let target = Target::for_os(Os::UBUNTU).delivery(Delivery::NoCloud);
        time_each(&mut group, ("image", &name), &machines, |it| {
            Seed::new(render(it, &target).unwrap().value).image()
        });
    }
}
