//! A machine to user-data, checks included, beside `serde_yaml` only writing the same document.
#![allow(missing_docs, clippy::unwrap_used)]

use bootstrap_convert::{Input, Os, ReadOptions, Target, render};
use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};

fn rendering(criterion: &mut Criterion) {
    let (coreos, ubuntu) = (Target::for_os(Os::FEDORA_COREOS), Target::for_os(Os::UBUNTU));
    let mut group = criterion.benchmark_group("render");
    for size in benches::SIZES {
        let machine = benches::machine(size);
        let id = |job| BenchmarkId::new(job, size);
        group.bench_function(id("ignition"), |run| run.iter(|| render(&machine, &coreos).unwrap()));
        group.bench_function(id("cloud-config"), |run| {
            run.iter(|| render(&machine, &ubuntu).unwrap())
        });

        let document: serde_yaml::Value =
            serde_yaml::from_slice(render(&machine, &ubuntu).unwrap().value.as_bytes()).unwrap();
        group.bench_function(id("serde_yaml-write"), |run| {
            run.iter(|| serde_yaml::to_string(&document).unwrap())
        });

        let (text, options) = (machine.to_yaml(), ReadOptions::new());
        group.bench_function(id("read-model"), |run| {
            run.iter(|| Input::read(text.as_bytes(), &options).unwrap())
        });
    }
}

criterion_group!(benchmarks, rendering);
criterion_main!(benchmarks);
