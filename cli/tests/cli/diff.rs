use crate::firstboot;

const WEB: &str = "examples/web.yaml";

fn edited() -> String {
    let text = std::fs::read_to_string(testkit::repository(WEB)).unwrap();
    let edits = [
        ("GREETING=Hello", "GREETING=Goodbye"),
        ("User=web", "User=ops"),
        ("    system: true\n", "    system: true\n    shell: /bin/false\n"),
        ("time.example.net", "time.example.org"),
        ("grep Hello", "grep Goodbye"),
        (
            "commands:\n",
            "links: [{path: /etc/web/current, target: settings.env}]\ncommands:\n  - {name: warm, script: sync}\n",
        ),
    ];
    edits.iter().fold(text, |text, (old, new)| text.replace(old, new))
}

#[test]
fn changes() {
    let done = firstboot(&["diff", WEB, "-"], &edited());
    assert_eq!((done.status, done.stderr.as_str()), (1, ""));
    insta::assert_snapshot!(done.stdout);
}

#[test]
fn changes_with_content() {
    let done = firstboot(&["diff", "--show-content", WEB, "-"], &edited());
    assert_eq!((done.status, done.stderr.as_str()), (1, ""));
    insta::assert_snapshot!(done.stdout);
}

#[test]
fn secrets_are_shown_when_asked_for() {
    let done = firstboot(&["diff", "--show-secrets", WEB, "-"], &edited());
    for lines in ["-GREETING=Hello\n+GREETING=Goodbye\n", "+grep Goodbye index.html\n"] {
        assert!(done.stdout.contains(lines), "{done:?}");
    }
}

#[test]
fn the_same_machine_exits_0_in_silence() {
    for os in ["flatcar", "ubuntu"] {
        let output = firstboot(&["render", "--os", os, WEB], "").stdout;
        let done = firstboot(&["diff", "--os", os, WEB, "-"], &output);
        assert_eq!((done.status, done.stdout.as_str(), done.stderr.as_str()), (0, "", ""));
    }
}

#[test]
fn trouble_of_any_kind_exits_2() {
    let table: [(&[&str], &str); 5] = [
        (&[WEB, "-"], "error[unknown-key]"),
        (&[WEB, "no-such-file"], "cannot read no-such-file"),
        (&[WEB], "<B>"),
        (&["-", "-"], "only once"),
        (&[WEB, WEB, "--skip", "typo"], "error[not-there]"),
    ];
    for (arguments, message) in table {
        let done = firstboot(&[&["diff"], arguments].concat(), "firstboot: v1\nfile: []");
        assert!(
            done.status == 2 && done.stdout.is_empty() && done.stderr.contains(message),
            "{done:?}"
        );
    }
}

#[test]
fn a_patch_is_for_the_first_input() {
    let patch = "[{op: add, path: /hostname, value: a}]";
    let done = firstboot(&["diff", WEB, WEB, "--patch", "-"], patch);
    assert_eq!(done.stdout, "changed hostname: a -> (not set)\n");
}
