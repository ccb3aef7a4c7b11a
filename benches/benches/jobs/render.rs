//! A machine to user-data, checks included, beside `serde_yaml` only writing the same document.

use benches::Kind;
use bootstrap_convert::model::Machine;
use bootstrap_convert::{Input, Os, ReadOptions, Target, render};
use criterion::Criterion;

use crate::time_each;

pub(crate) fn run(criterion: &mut Criterion) {
    let (coreos, ubuntu) = (Target::for_os(Os::FEDORA_COREOS), Target::for_os(Os::UBUNTU));
    let options = ReadOptions::new();
    let mut group = criterion.benchmark_group("render");
    for (name, texts) in benches::workloads(Kind::Ignition) {
        // Only what both engines can do, and the model says without its native section.
        let both_ways = |text: &String| {
            let machine = Input::read(text.as_bytes(), &options).ok()?.into_machine();
            render(&machine, &coreos).ok().filter(|_| machine.native.ignition.is_empty())?;
            let written = render(&machine, &ubuntu).ok()?.value;
            Some((machine, serde_yaml::from_slice(written.as_bytes()).unwrap()))
        };
        let (machines, documents): (Vec<_>, Vec<serde_yaml::Value>) =
            texts.iter().filter_map(both_ways).unzip();
        assert!(!machines.is_empty());
        time_each(&mut group, ("ignition", name), &machines, |it| render(it, &coreos));
        time_each(&mut group, ("cloud-config", name), &machines, |it| render(it, &ubuntu));
        time_each(&mut group, ("serde_yaml-write", name), &documents, serde_yaml::to_string);

        let files: Vec<_> = machines.iter().map(Machine::to_yaml).collect();
        time_each(&mut group, ("read-model", name), &files, |text| {
            Input::read(text.as_bytes(), &options).unwrap().into_machine()
        });
    }
}
