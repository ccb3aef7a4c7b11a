//! `inspect` and `diff` on the workloads, and at three sizes each. Equal throughput shows linear time.

use benches::Kind;
use bootstrap_convert::model::{File, Machine};
use bootstrap_convert::{Diff, ReadOptions, Source, diff, inspect};
use criterion::{BenchmarkId, Criterion, Throughput};

fn inspected(text: &str) -> String {
    inspect(&[Source::new("a", text)], &ReadOptions::new(), None).unwrap().value.to_string()
}

fn compared(before: &str, after: &str) -> String {
    let (before, after) = (Source::new("a", before), Source::new("b", after));
    diff(&before, &after, &ReadOptions::new(), None).unwrap().value.to_string()
}

pub(crate) fn workloads(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("review");
    for size in benches::SIZES {
        let (ignition, butane) =
            (benches::text(size, Kind::Ignition), benches::text(size, Kind::Butane));
        let cloud_config = benches::text(size, Kind::CloudConfig);
        group.throughput(Throughput::Bytes(ignition.len() as u64));
        group.bench_function(BenchmarkId::new("inspect", size), |run| {
            run.iter(|| inspected(&ignition))
        });
        group.bench_function(BenchmarkId::new("diff-same", size), |run| {
            run.iter(|| compared(&butane, &ignition))
        });
        group.bench_function(BenchmarkId::new("diff-across", size), |run| {
            run.iter(|| compared(&cloud_config, &ignition))
        });
    }
}

fn with_files(count: usize, content: &str) -> Machine {
    let file = |number| File::new(format!("/etc/app/{number}"), content).unwrap();
    (0..count).map(file).fold(Machine::new(), Machine::file)
}

/// Lines of which none is unique, in an order that `step` decides. That is the hardest for a diff.
fn scrambled(lines: u64, step: u64) -> String {
    (0..lines).map(|line| format!("{}\n", line * line * step % 7_919 % 50)).collect()
}

pub(crate) fn growth(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("review-growth");
    group.sample_size(10);
    for count in [2_500, 10_000, 40_000] {
        group.throughput(Throughput::Elements(count as u64));
        let [before, after] = ["a\n", "b\n"].map(|content| with_files(count, content).to_yaml());
        group.bench_function(BenchmarkId::new("inspect-files", count), |run| {
            run.iter(|| inspected(&before))
        });
        group.bench_function(BenchmarkId::new("diff-files", count), |run| {
            run.iter(|| compared(&before, &after))
        });
        let [before, after] = [31, 37].map(|step| with_files(1, &scrambled(count as u64, step)));
        group.bench_function(BenchmarkId::new("diff-lines", count), |run| {
            run.iter(|| Diff::between(&before, &after).to_string())
        });
    }
}
