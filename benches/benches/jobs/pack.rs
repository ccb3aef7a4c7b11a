//! A machine to packed user-data, and one that uses metadata, settings and disks.

use bootstrap_convert::model::Machine;
use bootstrap_convert::{Engine, Os, Pack, Platform, Target, render};
use criterion::{BenchmarkId, Criterion};

const FEATURES: [(&str, &str); 3] = [
    ("metadata", include_str!("../../../convert/tests/convert/boot/machines/metadata.yaml")),
    ("settings", include_str!("../../workloads/settings.yaml")),
    ("disks", include_str!("../../../convert/tests/convert/boot/machines/disks.yaml")),
];

pub(crate) fn run(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("pack");
    let packed = benches::SIZES.map(|size| (size, benches::machine(size), Pack::Always));
    let features =
        FEATURES.map(|(name, text)| (name, Machine::from_yaml(text).unwrap().value, Pack::Auto));
    for (name, machine, pack) in packed.into_iter().chain(features) {
        for engine in [Engine::Ignition, Engine::CloudInit] {
            let id = BenchmarkId::new(engine.to_string(), name);
            let target = Target::new(engine)
                .os(Os::DEBIAN)
                .platform(Platform::AWS)
                .kept_elsewhere()
                .pack(pack);
            group.bench_function(id, |run| run.iter(|| render(&machine, &target).unwrap()));
        }
    }
}
