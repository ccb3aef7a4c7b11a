//! Ignition configs read, validated, merged and written, beside `ignition-config`, which neither
//! validates nor merges.

use benches::Kind;
use bootstrap_convert::ignition::Config;
use criterion::{BatchSize, BenchmarkId, Criterion};
use ignition_config::Config as Peer;

use crate::time_each;

pub(crate) fn run(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("ignition");
    for (name, texts) in benches::workloads(Kind::Ignition) {
        let read = |json: &String| Config::parse(json).unwrap().value;
        time_each(&mut group, ("read-and-validate", name), &texts, read);
        time_each(&mut group, ("ignition-config-read", name), &texts, |json| {
            Peer::parse_str(json).unwrap()
        });

        let configs: Vec<_> = texts.iter().map(read).collect();
        time_each(&mut group, ("write", name), &configs, Config::to_json);
        // With itself, so that every entry has to be matched and merged.
        group.bench_function(BenchmarkId::new("merge", name), |run| {
            let sides = || Vec::from_iter(configs.iter().map(|it| (it.clone(), it.clone())));
            let merge = |(parent, child): (Config, Config)| parent.merge(child);
            let merge_all = |sides: Vec<_>| Vec::from_iter(sides.into_iter().map(merge));
            run.iter_batched(sides, merge_all, BatchSize::LargeInput)
        });
    }
    for size in benches::SIZES {
        let config: ignition_config::v3_4::Config =
            serde_json::from_str(&benches::text(size, Kind::Ignition)).unwrap();
        time_each(&mut group, ("ignition-config-write", size), &[config], serde_json::to_string);
    }
}
