use bootstrap_convert::kubeadm::{Options, Role};
use bootstrap_convert::{Input, ReadOptions, Source, Values, variables};
use testkit::corpus;

use crate::{machine, places};

fn values() -> Values {
    Values::new().set("V", "v1.34.0+a/b").set("EMPTY", "").set("N", 2).set("U", "Éaß")
}

#[test]
fn each_form_gives_what_clusterctl_gives() {
    #[rustfmt::skip]
    let cases = [
        ("${N} ${ N } ${ N} ${N } [${EMPTY}]", "2 2 2 2 []"),
        ("$N $ $$ $${N} $$${N} $${ N } \\\\ \\/ $", "$N $ $ ${N} $2 ${N} \\\\ \\/ $"),
        ("${X=a} ${X:=b} ${EMPTY:-c} ${X:?d} ${X:+e} ${N:+f}", "a b c d e 2"),
        ("${X:=\"\"} ${X:=a${N}b${Y}} ${X:={a}} ${X:=$$}", "\"\" a2b {a} $$"),
        ("${X:=a}${X}", "a"),
        ("${#V} ${#U} ${V:1} ${V:1:4} ${V:${N}:99} ${V:99} ${V:a} ${V: -2}", "11 5 1.34.0+a/b 1.34 .34.0+a/b  v1.34.0+a/b v1.34.0+a/b"),
        ("${V^} ${U^^} ${U,} ${U,,}", "V1.34.0+a/b ÉAß éaß éaß"),
        ("${V#v} ${V#*.} ${V##*.} ${V##*/} ${V#[a-z]?} ${V#[^v]} ${V#[}", "1.34.0+a/b 34.0+a/b 0+a/b b .34.0+a/b v1.34.0+a/b v1.34.0+a/b"),
        ("${V%.*} ${V%%.*} ${V%+*} ${V%[a-z]} [${X#v}]", "v1.34 v1 v1.34.0 v1.34.0+a/b []"),
        ("${V/./_} ${V//./} ${V/\\//$$} ${V/#v/w} ${V/%b/${N}} ${V/#v/} ${V/*/x}", "v1_34.0+a/b v1340+a/b v1.34.0+a$b w1.34.0+a/b v1.34.0+a/2 v1.34.0+a/b v1.34.0+a/b"),
    ];
    for (text, expected) in cases {
        assert_eq!(values().substitute(text).as_deref(), Ok(expected), "{text}");
    }
}

#[test]
fn malformed_forms_and_missing_variables_are_refused() {
    for text in [
        "${V-d}",
        "${V+d}",
        "${V$W}",
        "${}",
        "${V",
        "${V#}",
        "${V/a}",
        "${V::1}",
        "${V#a${N}}",
        "${A[0]}",
    ] {
        assert_eq!(places(&values().substitute(text).unwrap_err())[0], "syntax 1:1", "{text}");
    }
    let findings = values().substitute("${B}\n${A:=} ${B} ${C}${C:=c} ${U:1}").unwrap_err();
    assert_eq!(
        places(&findings),
        [
            "missing-variable 1:1",
            "missing-variable 2:1",
            "missing-variable 2:13",
            "invalid-variable 2:25"
        ]
    );
    let large = Values::new().set("A", "a".repeat(1 << 20));
    assert_eq!(large.substitute(&"${A}".repeat(40)).unwrap_err()[0].code, "limit-exceeded");
}

const MANIFEST: &str = "\
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfig
metadata: {name: a}
spec:
  ntp:
    servers: ${SERVERS}
  files:
    - path: ${DIRECTORY:=/etc}/a
";

#[test]
fn findings_point_at_the_manifest_as_it_was_written() {
    let read = |values: Values| {
        let options = ReadOptions::new().name("m").kubeadm(Options::new(Role::None));
        Input::read(MANIFEST.as_bytes(), &options.values(values))
    };
    let servers = Values::new().set("SERVERS", "\n    - a\n    - b").set("UNUSED", 1);
    let expected = machine("ntp: {servers: [a, b]}\nfiles: [{path: /etc/a, method: replaceFile}]");
    assert_eq!(read(servers.clone()).unwrap().into_machine(), expected);
    assert_eq!(
        places(read(servers.clone().set("DIRECTROY", "/a")).unwrap().warnings()),
        ["unknown-variable", "unknown-variable"]
    );
    assert_eq!(
        places(&read(servers.set("DIRECTORY", "etc")).unwrap_err()),
        ["invalid-value m:8:13", "unknown-variable"]
    );
    assert_eq!(places(&read(Values::new().set("SERVERS", "a: b")).unwrap_err()), ["syntax m:6:14"]);
}

#[test]
fn a_manifests_variables_are_listed_with_their_defaults() {
    let found = variables(&[Source::new("m", MANIFEST)], &ReadOptions::new()).unwrap().value;
    let found: Vec<_> = found.iter().map(|it| (it.name.as_str(), it.default.clone())).collect();
    assert_eq!(found, [("DIRECTORY", Some("/etc".into())), ("SERVERS", None)]);
}

#[test]
#[ignore = "needs the corpus"]
fn real_templates_equal_their_filled_twins() {
    let values =
        Values::new().read(&Source::new("vars", &corpus::bytes("kubeadm/vars.json"))).unwrap();
    for (folder, twins, count) in
        [("/with-vars/", "/", 158), ("/templates/", "/templates-filled/", 22)]
    {
        let files = corpus::files(format!("kubeadm{folder}").trim_end_matches('/'), ".yaml");
        assert_eq!(files.len(), count);
        for file in files {
            let filled =
                values.substitute(&corpus::text(&file)).unwrap_or_else(|it| panic!("{file}: {it}"));
            assert!(filled == corpus::text(&file.replace(folder, twins)), "{file}");
        }
    }
}
