//! Files in which every entry is wrong, read and reported with their lines.

use bootstrap_convert::{ReadOptions, Source, validate};
use criterion::{BenchmarkId, Criterion};

/// A format, the start of a file, a wrong entry, and the end.
const FILES: [(&str, &str, &str, &str); 4] = [
    ("model", "firstboot: v1\nfiles:\n", "- {path: /a, contnet: b}\n", ""),
    ("cloud-config", "#cloud-config\nwrite_files:\n", "- {path: /a, append: 3}\n", ""),
    ("butane", "variant: fcos\nversion: 1.5.0\nstorage:\n  files:\n", "  - path: a\n", ""),
    (
        "ignition",
        r#"{"ignition":{"version":"3.4.0"},"storage":{"files":["#,
        r#"{"path":"a"},"#,
        r#"{"path":"/a"}]}}"#,
    ),
];

pub(crate) fn run(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("findings");
    for (format, start, entry, end) in FILES {
        for count in [100, 1_000] {
            let text = [start, &entry.repeat(count), end].concat();
            let check = || validate(&[Source::new("wrong", &text)], &ReadOptions::new(), None);
            assert!(check().iter().filter(|finding| finding.is_error()).count() >= count);
            group.bench_function(BenchmarkId::new(format, count), |run| run.iter(check));
        }
    }
}
