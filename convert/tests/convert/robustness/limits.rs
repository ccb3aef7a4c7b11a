//! One hostile input for each limit of `docs/findings.md`.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use bootstrap_convert::document::{gzip, limits};
use bootstrap_convert::kubeadm::{Options, Role};
use bootstrap_convert::{Findings, Input, ReadOptions, Source, Values};

const MODEL: &str = "firstboot: v1\n";
const TEMPLATE: &str = "firstboot: v1\nvariables: {v: {default: a}}\n";

/// Gzip of so many MiB.
fn bomb(mib: usize) -> Vec<u8> {
    gzip::compress(&vec![b' '; 1 << 20]).repeat(mib)
}

fn numbered(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

/// Aliases that expand to `times` times 111,111 values.
fn aliases(times: usize) -> String {
    let level = |n: usize| format!("a{}: &a{0} [{}]\n", n + 1, format!("*a{n}, ").repeat(10));
    format!("a0: &a0 x\n{}b: [{}]\n", numbered(5, level), "*a5, ".repeat(times))
}

fn mime(parts: &str) -> String {
    format!("MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=b\n\n{parts}--b--\n")
}

fn gzipped_part(data: &[u8]) -> String {
    let data = STANDARD.encode(data);
    format!("--b\nContent-Type: application/gzip\nContent-Transfer-Encoding: base64\n\n{data}\n")
}

fn ignition(key: &str, children: &[String]) -> String {
    let children = children.join(",");
    let children = if key == "merge" { format!("[{children}]") } else { children };
    format!(r#"{{"ignition": {{"version": "3.4.0", "config": {{"{key}": {children}}}}}}}"#)
}

fn child(gzipped: &[u8]) -> String {
    format!(r#"{{"compression": "gzip", "source": "data:;base64,{}"}}"#, STANDARD.encode(gzipped))
}

fn content(text: &str) -> String {
    format!("{TEMPLATE}files:\n- path: /a\n  content: |\n    {text}\n")
}

fn refusal(input: &[u8], patch: Option<&str>) -> Findings {
    let mut options = ReadOptions::new().kubeadm(Options::new(Role::None));
    options.values = input.starts_with(b"api").then(|| Values::new().set("V", "v".repeat(1 << 20)));
    let source = Source::new("a", input);
    let source = patch.iter().fold(source, |source, patch| source.patch(Source::new("b", *patch)));
    Input::read_layers(&[source], &options).map(drop).unwrap_err()
}

#[track_caller]
fn assert_refused(table: &[(&str, &[u8], Option<&str>)]) {
    let unclear = table.iter().filter_map(|&(words, input, patch)| {
        let findings = refusal(input, patch);
        let is_clear =
            findings.iter().any(|it| it.code == "limit-exceeded" && it.message.contains(words));
        (!is_clear).then(|| format!("expected `{words}`, found {}", findings[0]))
    });
    assert_eq!(unclear.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn documents() {
    let many = |list: &str, count, item: &str| {
        format!(
            "{MODEL}{list}:\n{}",
            numbered(count, |n| format!("- {item}\n").replace('N', &n.to_string()))
        )
    };
    let references = numbered(65, |n| format!("a{n}: zone, "));
    assert_refused(&[
        ("32 MiB", &vec![b' '; limits::INPUT_BYTES + 1], None),
        ("64 levels", format!("{MODEL}a: {}{}", "[".repeat(100), "]".repeat(100)).as_bytes(), None),
        ("64 levels", format!("{{\"ignition\": {}", "[".repeat(100_000)).as_bytes(), None),
        ("64 levels", format!("{MODEL}a: {}", "[".repeat(100_000)).as_bytes(), None),
        ("1024 bytes", format!("{MODEL}? {}\n: 1", "k".repeat(1025)).as_bytes(), None),
        ("1000000 values", format!("{MODEL}{}", aliases(9)).as_bytes(), None),
        (
            "aliases expand",
            format!("{MODEL}a: &a {}\nb: [{}]", "x".repeat(1 << 16), "*a,".repeat(513)).as_bytes(),
            None,
        ),
        ("100000 entries", many("files", 100_001, "a").as_bytes(), None),
("100000 entries", format!("{MODEL}{}", numbered(100_000, |n| format!("k{n}:\n"))).as_bytes(), None),
("100000 entries", format!(r#"{{"ignition": {{"version": "3.4.0"}}, "kernelArguments": {{"shouldExist": [{}"a"]}}}}"#, numbered(100_000, |n| format!(r#""{n}","#))).as_bytes(), None),
("50000 users", many("users", 50_001, "{name: uN}").as_bytes(), None),
        ("256 partitions", many("mounts", 257, "{device: tmpfs, path: /N}").as_bytes(), None),
        (
            "64 placeholders",
            many("files", 1, &format!("{{path: /a, metadata: {{{references}}}}}")).as_bytes(),
            None,
        ),
    ]);
    let findings = refusal(many("files", 5_000, "{path: N}").as_bytes(), None);
    assert_eq!((findings.len(), findings[1_000].code), (1_001, "too-many-findings"));
}

#[test]
fn occurrences_of_placeholders_are_counted_across_texts_and_layers() {
    let layer = |name: &str, count: usize| {
        let file = format!(
            "path: /{name}, metadata: {{'@': hostname}}, content: '<%= \"@\" * {count} %>'"
        );
        format!("{TEMPLATE}files: [{{{file}}}]")
    };
    assert_refused(&[("100000 times", layer("a", 20_000_000).as_bytes(), None)]);
    let merge = |count| {
        let (first, second) = (layer("a", 50_000), layer("b", count));
        let sources = [Source::new("a", &first), Source::new("b", &second)];
        Input::read_layers(&sources, &ReadOptions::new()).map(drop).map_err(|it| it[0].code)
    };
    assert_eq!((merge(50_000), merge(50_001)), (Ok(()), Err("limit-exceeded")));
}

#[test]
fn accounts_that_are_named_in_one_text() {
    let config = |count| format!("#cloud-config\ngroups: {}\n", "a,".repeat(count));
    assert_refused(&[
        ("100000 commas", config(100_001).as_bytes(), None),
        ("100000 commas", mime(&format!("--b\n\n{}", config(50_001)).repeat(2)).as_bytes(), None),
    ]);
}

#[test]
fn decompression() {
    let half = STANDARD.encode(bomb(17));
    let two = |head: &str, file: &str| {
        format!(
            "{head}{}",
            numbered(2, |n| format!("- {{path: /{n}, {}}}\n", file.replace('@', &half)))
        )
    };
    assert_refused(&[
        ("decompress", &bomb(1000), None),
        ("decompress", mime(&gzipped_part(&bomb(17)).repeat(2)).as_bytes(), None),
        (
            "decompress",
            two("firstboot: v1\nfiles:\n", "encoding: gzip+base64, content: @").as_bytes(),
            None,
        ),
        (
            "decompress",
            two("#cloud-config\nwrite_files:\n", "encoding: gz+b64, content: @").as_bytes(),
            None,
        ),
        (
            "decompress",
            two(
                "variant: fcos\nversion: 1.5.0\nstorage:\n files:\n",
                "contents: {compression: gzip, source: 'data:;base64,@'}",
            )
            .replace("\n-", "\n -")
            .as_bytes(),
            None,
        ),
        ("decompress", ignition("replace", &[child(&bomb(1000))]).as_bytes(), None),
    ]);
    // cloud-init takes off one layer of gzip, and so do we.
    assert!(refusal(&gzip::compress(&bomb(1000)), None).has_errors());
}

#[test]
fn nested_configs_and_parts() {
    let empty = ignition("merge", &[]);
    let packed = |config: String| child(&gzip::compress(config.as_bytes()));
    let deep = (0..17).fold(empty.clone(), |inner, _| ignition("replace", &[packed(inner)]));
    let wide = numbered(257, |n| packed(format!("{empty}{}", " ".repeat(n))) + ",");
    // Quotation marks count as values, and cost no time.
    let large = format!(
        r#"{}, "passwd": {{"users": [{{"name": "a", "gecos": "{}"}}]}}}}"#,
        &empty[..empty.len() - 1],
        r#"\""#.repeat(200_000)
    );
    let small = (0..50).map(|n| packed(format!("{empty}{}", " ".repeat(n))));
    let costly = ignition("merge", &[packed(large)].into_iter().chain(small).collect::<Vec<_>>());
    let part = |body: &str| format!("--b\nContent-Type: text/plain\n\n{body}\n");
    let archive = |count| format!("#cloud-config-archive\n{}", "- '#!/bin/sh'\n".repeat(count));
    let nested = numbered(5_000, |n| {
        format!("--b{n}.\nContent-Type: multipart/mixed; boundary=b{}.\n\n", n + 1)
    });
    assert_refused(&[
        (
            "together",
            mime(&part(&format!("#cloud-config\n{}c: {{", aliases(4))).repeat(50)).as_bytes(),
            None,
        ),
        (
            "together",
            format!("#cloud-config-archive\n- &a {:?}\n{}", aliases(4), "- *a\n".repeat(50))
                .as_bytes(),
            None,
        ),
        ("4000000 steps", costly.as_bytes(), None),
        ("16 levels", deep.as_bytes(), None),
        ("limit of 256", ignition("merge", &[wide.trim_end_matches(',').into()]).as_bytes(), None),
        ("100 parts", mime(&part("#!/bin/sh").repeat(101)).as_bytes(), None),
        ("100 parts", archive(101).as_bytes(), None),
        ("100 parts", mime(&part(&archive(60)).repeat(2)).as_bytes(), None),
        ("100000 may start", mime(&"--\n".repeat(100_001)).as_bytes(), None),
        ("nested", mime(&nested).replacen("boundary=b", "boundary=b0.", 1).as_bytes(), None),
        (
            "together",
            mime(&part(&format!("#cloud-config\n{}", aliases(4))).repeat(50)).as_bytes(),
            None,
        ),
    ]);
}

#[test]
fn templates_patches_and_substitution() {
    let loops = format!(
        "{TEMPLATE}files: [{}{{}}{}]",
        "{for: a in range(1), value: ".repeat(9),
        "}".repeat(9)
    );
    let manifest = format!("apiVersion: v1\nkind: ConfigMap\ndata: {}", "${V}".repeat(33));
    let files =
        numbered(33, |n| format!("{{path: /{n}, contentFrom: {{secret: {{name: s, key: k}}}}}}, "));
    let secret = crate::kubeadm::config(&format!("{{files: [{files}]}}"))
        + "---\napiVersion: v1\nkind: Secret\nmetadata: {name: s}\nstringData: {k: '${V}'}";
    let test = "- {op: test, path: /firstboot, value: v1}\n";
    let doubling = numbered(30, |_| "- {op: copy, from: /a, path: /a/-}\n".into());
    assert_refused(&[
        (
            "4000000 steps",
            content("<%= v * 1000000000 %>")
                .replace("1000000000", "90000000 ~ v * 90000000 ~ v * 90000000")
                .as_bytes(),
            None,
        ),
        ("32 MiB", content("<%= v * 40000000 %>").as_bytes(), None),
        ("200 words", content(&format!("<%= {}v %>", "v ~ ".repeat(100))).as_bytes(), None),
        ("1000 words", content(&"<% set a = v %>".repeat(251)).as_bytes(), None),
        ("4000000 steps", content("<%= [[1]] | tojson(indent=900000000) %>").as_bytes(), None),
        ("100000 tags", content(&"<%= v %>".repeat(100_001)).as_bytes(), None),
        ("from Secrets", secret.as_bytes(), None),
        ("limit of 8", loops.as_bytes(), None),
        ("32 MiB", manifest.as_bytes(), None),
        ("1000 operations", MODEL.as_bytes(), Some(&test.repeat(1_001))),
        ("limit", format!("{MODEL}a: [{}]", "x".repeat(1 << 16)).as_bytes(), Some(&doubling)),
    ]);
}
