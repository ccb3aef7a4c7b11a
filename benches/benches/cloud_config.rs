//! Reading, validating and writing cloud-config, beside `serde_yaml`, which checks nothing.
#![allow(missing_docs, clippy::unwrap_used)]

use bootstrap_convert::cloud_init::{CloudConfig, validate};
use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};

fn cloud_config(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("cloud-config");
    for size in benches::SIZES {
        let text = benches::text(size, "cloud-config.yaml");
        let config = CloudConfig::from_yaml(&text).unwrap().value;
        let id = |job| BenchmarkId::new(job, size);
        group.bench_function(id("read-and-validate"), |run| {
            run.iter(|| CloudConfig::from_yaml(&text).unwrap())
        });
        group
            .bench_function(id("validate-user-data"), |run| run.iter(|| validate(text.as_bytes())));
        group.bench_function(id("rules-only"), |run| run.iter(|| config.validate()));
        group.bench_function(id("write"), |run| run.iter(|| config.to_yaml().unwrap()));
        group.bench_function(id("serde_yaml-read"), |run| {
            run.iter(|| serde_yaml::from_str::<CloudConfig>(&text).unwrap())
        });
        group.bench_function(id("serde_yaml-write"), |run| {
            run.iter(|| serde_yaml::to_string(&config).unwrap())
        });
    }
}

criterion_group!(benchmarks, cloud_config);
criterion_main!(benchmarks);
