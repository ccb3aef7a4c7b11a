//! Ignition configs read, validated, merged and written, beside `ignition-config`, which neither
//! validates nor merges.
#![allow(missing_docs, clippy::unwrap_used)]

use bootstrap_convert::ignition::Config;
use criterion::{BatchSize, BenchmarkId, Criterion, criterion_group, criterion_main};

fn ignition(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("ignition");
    for size in benches::SIZES {
        let json = benches::text(size, "ign");
        let config = Config::parse(&json).unwrap().value;
        let peers: ignition_config::v3_4::Config = serde_json::from_str(&json).unwrap();
        let id = |job| BenchmarkId::new(job, size);

        group.bench_function(id("read-and-validate"), |run| {
            run.iter(|| Config::parse(&json).unwrap())
        });
        group.bench_function(id("ignition-config-read"), |run| {
            run.iter(|| ignition_config::Config::parse_str(&json).unwrap())
        });
        group.bench_function(id("validate"), |run| run.iter(|| config.validate()));
        // With itself, so that every entry has to be matched and merged.
        group.bench_function(id("merge"), |run| {
            let sides = || (config.clone(), config.clone());
            run.iter_batched(sides, |(parent, child)| parent.merge(child), BatchSize::LargeInput)
        });
        group.bench_function(id("write"), |run| run.iter(|| config.to_json()));
        group.bench_function(id("ignition-config-write"), |run| {
            run.iter(|| serde_json::to_string(&peers).unwrap())
        });
    }
}

criterion_group!(benchmarks, ignition);
criterion_main!(benchmarks);
