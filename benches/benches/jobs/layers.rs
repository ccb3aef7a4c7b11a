//! Merging, templates and substitution at three sizes each. Equal throughput shows linear time.

use bootstrap_convert::model::{Layer, Machine};
use bootstrap_convert::{Format, Input, Os, ReadOptions, Source, Target, Values, fingerprint};
use criterion::{BenchmarkId, Criterion, Throughput};

/// Adds a file and a first command, and to a file, a user and a unit that all layers share.
fn layer(number: usize) -> String {
    format!(
        "firstboot: v1
files:
  - {{path: /etc/feature/{number}.conf, content: \"on\\n\"}}
  - {{path: /etc/features, append: true, content: \"{number}\\n\"}}
users: [{{name: ops, groups: [feature-{number}]}}]
units: [{{name: app.service, dropins: [{{name: {number}.conf, contents: \"[Unit]\\n\"}}]}}]
commands: [{{name: start-{number}, position: first, script: start {number}}}]
"
    )
}

const LOOP: &str = "firstboot: v1
variables: {names: {type: list, items: string}}
files:
  - for: name in names
    when: name != 'none'
    path: /etc/hosts.d/<%= name %>
    content: |
      <%= loop.index %> <%= name | upper %>
";

const SNIPPET: &str =
    "packages: []\nwrite_files: [{path: /etc/motd, content: Welcome}]\nruncmd: [prepare]\n";

/// A provider's reconcile step: its own machine of so many layers, and a tenant's snippet.
fn provider(criterion: &mut Criterion) {
    let (mut group, target) = (criterion.benchmark_group("provider"), Target::for_os(Os::FLATCAR));
    for count in [5, 500] {
        group.throughput(Throughput::Elements(count as u64));
        let layers = (0..count).map(|number| Layer::from_yaml(&layer(number)).unwrap().value);
        let machine = Machine::merge(layers).unwrap().value;
        group.bench_function(BenchmarkId::new("join-and-render", count), |run| {
            run.iter(|| {
                let snippet = Source::new("tenant", SNIPPET).format(Format::CloudConfig);
                let sources = [snippet.leave_out(["packages"]), Source::machine("ours", &machine)];
                let input = Input::read_for(&sources, &ReadOptions::new(), &target).unwrap();
                input.render(&target).unwrap()
            })
        });
        group.bench_function(BenchmarkId::new("fingerprint", count), |run| {
            run.iter(|| fingerprint(&machine, &target))
        });
    }
}

pub(crate) fn run(criterion: &mut Criterion) {
    provider(criterion);
    let mut group = criterion.benchmark_group("layers");
    for count in [250, 1_000, 4_000] {
        group.throughput(Throughput::Elements(count as u64));
        let texts: Vec<_> = (0..count).map(layer).collect();
        let read: Vec<_> = texts.iter().map(|text| Layer::from_yaml(text).unwrap().value).collect();
        group.bench_function(BenchmarkId::new("merge", count), |run| {
            let merge = |layers: Vec<Layer>| Machine::merge(layers).unwrap();
            run.iter_batched(|| read.clone(), merge, criterion::BatchSize::LargeInput)
        });
        let sources: Vec<_> = texts.iter().map(|text| Source::new("layer", text)).collect();
        group.bench_function(BenchmarkId::new("read-and-merge", count), |run| {
            run.iter(|| Input::read_layers(&sources, &ReadOptions::new()).unwrap())
        });
    }
    for count in [2_500, 10_000, 40_000] {
        group.throughput(Throughput::Elements(count as u64));
        let names: Vec<_> = (0..count).map(|number| format!("host-{number}")).collect();
        let options = ReadOptions::new().values(Values::new().set("names", names));
        group.bench_function(BenchmarkId::new("loop", count), |run| {
            run.iter(|| Input::read(LOOP.as_bytes(), &options).unwrap())
        });
        let (text, values) =
            ("name: ${NAME}-${ZONE:=a}\n".repeat(count), Values::new().set("NAME", "demo"));
        group.bench_function(BenchmarkId::new("substitute", count), |run| {
            run.iter(|| values.substitute(&text).unwrap())
        });
    }
}
