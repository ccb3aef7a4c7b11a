//! The checks alone: on the workloads, and on a script and a chain of units as they grow.

use benches::Kind;
use bootstrap_convert::{Input, ReadOptions};
use criterion::Criterion;

use crate::time_each;

fn read(text: &str) -> Option<Input<'_>> {
    Input::read(text, &ReadOptions::new()).ok()
}

fn script(count: usize) -> String {
    let line = |number| format!("- mkdir -p /srv/{number} && chown ops /srv/{number}\n");
    format!("#cloud-config\nruncmd:\n{}", String::from_iter((0..count).map(line)))
}

fn units(count: usize) -> String {
    let unit = |number: usize| {
        let order = format!("[Unit]\\nAfter=step-{}.service", number + 1);
        let contents = format!("{order}\\n[Service]\\nExecStart=/bin/echo {number}\\n");
        format!("- {{name: step-{number}.service, contents: \"{contents}\"}}\n")
    };
    format!("firstboot: v1\nunits:\n{}", String::from_iter((0..count).map(unit)))
}

pub(crate) fn run(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("checks");
    for (job, kind) in [("butane", Kind::Butane), ("cloud-config", Kind::CloudConfig)] {
        for (name, texts) in benches::workloads(kind) {
            let inputs = Vec::from_iter(texts.iter().filter_map(|text| read(text)));
            time_each(&mut group, (job, name), &inputs, Input::check);
        }
    }
    for count in [100, 1_000, 10_000] {
        for (job, text) in [("script", script(count)), ("units", units(count))] {
            time_each(&mut group, (job, &count.to_string()), &[read(&text).unwrap()], Input::check);
        }
    }
}
