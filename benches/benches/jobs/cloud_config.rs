//! Reading, validating and writing cloud-config, beside `serde_yaml`, which checks nothing.

use benches::Kind;
use bootstrap_convert::cloud_init::{CloudConfig, validate};
use criterion::Criterion;

use crate::time_each;

pub(crate) fn run(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("cloud-config");
    for (name, texts) in benches::workloads(Kind::CloudConfig) {
        let read = |text: &String| CloudConfig::from_yaml(text).ok().map(|read| read.value);
        time_each(&mut group, ("read-and-validate", name), &texts, read);
        time_each(&mut group, ("validate-user-data", name), &texts, |it| validate(it.as_bytes()));
        time_each(&mut group, ("serde_yaml-read", name), &texts, |text| {
            serde_yaml::from_str::<CloudConfig>(text)
        });
        let configs: Vec<_> = texts.iter().filter_map(read).collect();
        time_each(&mut group, ("write", name), &configs, CloudConfig::to_yaml);
        time_each(&mut group, ("serde_yaml-write", name), &configs, serde_yaml::to_string);
    }
}
