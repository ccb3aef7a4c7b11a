//! Each importer from text to a machine, and Butane text to packed Ignition.

use benches::Kind;
use bootstrap_convert::kops::{self, AdditionalUserData};
use bootstrap_convert::{Input, Os, Pack, ReadOptions, Target};
use criterion::{BenchmarkId, Criterion};

use crate::time_each;

pub(crate) fn run(criterion: &mut Criterion) {
    let options = ReadOptions::new();
    let packed = |os| Target::for_os(os).pack(Pack::Always);
    let mut group = criterion.benchmark_group("import");
    for (job, kind) in [
        ("butane", Kind::Butane),
        ("ignition", Kind::Ignition),
        ("cloud-config", Kind::CloudConfig),
    ] {
        for (name, texts) in benches::workloads(kind) {
            let read = |text: &String| Input::read(text.as_bytes(), &options).is_ok();
            time_each(&mut group, (job, name), &texts, read);
        }
    }
    for (name, texts) in benches::workloads(Kind::Butane) {
        let convert = |(text, target): &(String, Target)| {
            Input::read(text.as_bytes(), &options)?.render(target)
        };
        let with_target = |text: String| {
            let os =
                if text.contains("variant: flatcar") { Os::FLATCAR } else { Os::FEDORA_COREOS };
            (text, packed(os))
        };
        let inputs: Vec<_> =
            texts.into_iter().map(with_target).filter(|it| convert(it).is_ok()).collect();
        time_each(&mut group, ("butane-to-packed-ignition", name), &inputs, convert);
        let plain = inputs.into_iter().map(|(text, target)| (text, target.pack(Pack::Never)));
        time_each(&mut group, ("butane-to-plain-ignition", name), &Vec::from_iter(plain), convert);
    }
    let nodeup =
        format!("#!/bin/bash\n{}", "echo one of the lines of nodeup's script\n".repeat(125));
    for size in benches::SIZES {
        let config = benches::text(size, Kind::CloudConfig);
        let additional = [AdditionalUserData::new("site.yaml", "text/cloud-config", config)];
        let target = packed(Os::FEDORA_COREOS);
        group.bench_function(BenchmarkId::new("kops-to-packed-ignition", size), |run| {
            run.iter(|| kops::user_data(Some(&nodeup), &additional, &target).unwrap())
        });
    }
}
