//! Each importer from text to a machine, and Butane text to packed Ignition.
#![allow(missing_docs, clippy::unwrap_used)]

use bootstrap_convert::kops::{self, AdditionalUserData};
use bootstrap_convert::{Input, Os, Pack, ReadOptions, Target};
use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};

fn importing(criterion: &mut Criterion) {
    let (options, packed) =
        (ReadOptions::new(), Target::for_os(Os::FEDORA_COREOS).pack(Pack::Always));
    let read = |text: &str| Input::read(text.as_bytes(), &options).unwrap().into_machine();
    let mut group = criterion.benchmark_group("import");
    for size in benches::SIZES {
        let id = |job| BenchmarkId::new(job, size);
        for (job, extension) in
            [("butane", "bu"), ("ignition", "ign"), ("cloud-config", "cloud-config.yaml")]
        {
            let text = benches::text(size, extension);
            group.bench_function(id(job), |run| run.iter(|| read(&text)));
        }
        let text = benches::text(size, "bu");
        group.bench_function(id("butane-to-packed-ignition"), |run| {
            run.iter(|| Input::read(text.as_bytes(), &options).unwrap().render(&packed).unwrap())
        });

        let config = benches::text(size, "cloud-config.yaml");
        let additional = [AdditionalUserData::new("site.yaml", "text/cloud-config", config)];
        let nodeup =
            format!("#!/bin/bash\n{}", "echo one of the lines of nodeup's script\n".repeat(125));
        group.bench_function(id("kops-to-packed-ignition"), |run| {
            run.iter(|| kops::user_data(Some(&nodeup), &additional, &packed).unwrap())
        });
    }
}

criterion_group!(benchmarks, importing);
criterion_main!(benchmarks);
