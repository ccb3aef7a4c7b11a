//! Every public job. They share one program, since optimising it takes longer than running it.
#![allow(missing_docs, clippy::unwrap_used)]

mod checks;
mod cloud_config;
mod findings;
mod ignition;
mod import;
mod kubeadm;
mod layers;
mod network;
mod pack;
mod render;
mod review;

use std::hint::black_box;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, BenchmarkId, criterion_group, criterion_main};

/// Times one pass of `work` over all of `inputs`.
fn time_each<I, O>(
    group: &mut BenchmarkGroup<'_, WallTime>,
    (job, workload): (&str, &str),
    inputs: &[I],
    work: impl Fn(&I) -> O,
) {
    group.bench_function(BenchmarkId::new(job, workload), |run| {
        run.iter(|| inputs.iter().for_each(|input| drop(black_box(work(input)))))
    });
}

criterion_group!(
    jobs,
    import::run,
    ignition::run,
    cloud_config::run,
    render::run,
    pack::run,
    layers::run,
    kubeadm::run,
    findings::run,
    checks::run,
    network::run,
    review::workloads,
    review::growth
);
criterion_main!(jobs);
