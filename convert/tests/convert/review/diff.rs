use std::fs;

use bootstrap_convert::model::{Data, File, Layer, Machine, Method, Section, User};
use bootstrap_convert::{ChangeKind, Diff, Os, ReadOptions, Source, Target, Values, diff, render};
use serde_json::Value;
use testkit::repository;

use super::{cloud_config, difference, ignition, model};
use crate::{KEY, summary};

#[test]
fn encoding_and_order_that_does_not_matter_make_no_difference() {
    let luks = |first, second| ignition(&format!(r#""storage": {{"luks": [{first}, {second}]}}"#));
    let volume = |source| {
        format!(r#"{{"name": "a", "device": "/dev/a", "keyFile": {{"source": "{source}"}}}}"#)
    };
    let other = || r#"{"name": "b", "device": "/dev/b"}"#.to_owned();
    let table = [
        (
            model("files: [{path: /a, content: hi}, {path: /b}]"),
            model(
                "files: [{path: /b, mode: '0644', owner: root}, {path: /a, encoding: base64, content: aGk=}]",
            ),
        ),
        (
            model("files: [{path: /etc/a, content: hi}]"),
            cloud_config("write_files: [{path: /etc/a, content: hi}]"),
        ),
        (
            cloud_config("write_files: [{path: /etc/a, encoding: b64, content: aGk=}]"),
            ignition(
                r#""storage": {"files": [{"path": "/etc/a", "contents": {"source": "data:,hi"}}]}"#,
            ),
        ),
        (
            cloud_config(
                "snap: {commands: [a], assertions: [b]}\nwrite_files: [{path: /a, defer: true, content: hi}, {path: /b, defer: true}]",
            ),
            cloud_config(
                "write_files: [{path: /b, defer: true}, {path: /a, defer: true, encoding: b64, content: aGk=}]\nsnap: {assertions: [b], commands: [a]}",
            ),
        ),
        (luks(volume("data:,hi"), other()), luks(other(), volume("data:;base64,aGk="))),
    ];
    for (before, after) in table {
        assert_eq!(difference(&before, &after).to_string(), "", "{before}");
    }
}

#[test]
fn each_kind_of_change_is_told_at_its_place() {
    let commands = |names: &str| {
        let each: Vec<_> =
            names.chars().map(|name| format!("{{name: {name}, script: x}}")).collect();
        format!("commands: [{}]", each.join(", "))
    };
    let table: [(&str, &str, &str); 11] = [
        (
            "native: {cloudConfig: {groups: {a: [], b: []}}}",
            "native: {cloudConfig: {groups: {b: [], a: []}}}",
            "reordered native.cloudConfig.groups: a, b -> b, a",
        ),
        ("hostname: a", "hostname: b", "changed hostname: a -> b"),
        ("", "timezone: UTC", "changed timezone: (not set) -> UTC"),
        (
            "",
            "files: [{path: /a, mode: '0600', content: hi}]",
            "added files[/a]: mode 0600, content 2 bytes",
        ),
        ("users: [{name: a}]", "", "removed users[a]"),
        ("users: [{name: a, groups: [adm]}]", "users: [{name: a}]", "removed users[a].groups: adm"),
        (&commands("ab"), &commands("ba"), "reordered commands: a, b -> b, a"),
        (&commands("ac"), &commands("abc"), "added commands[b] before c: script 2 bytes"),
        (
            "kernelArguments: {present: [console=a, console=b]}",
            "kernelArguments: {present: [console=b, console=a]}",
            "changed kernelArguments.present: console=a, console=b -> console=b, console=a",
        ),
        (
            "",
            "native: {cloudConfig: {ntp: {}}}",
            "changed native.cloudConfig.ntp: (not set) -> (empty)",
        ),
        (
            "files: [{path: /a, encoding: base64, content: /w==}]",
            "files: [{path: /a, encoding: base64, content: /v4=}]",
            "changed files[/a].content: 1 byte, binary -> 2 bytes, binary",
        ),
    ];
    for (before, after, expected) in table {
        assert_eq!(difference(model(before), model(after)).to_string(), format!("{expected}\n"));
    }
    let found =
        difference(model("files: [{path: /a}]"), model("files: [{path: /a, mode: '0600'}]"));
    let changes: Vec<_> = found.changes().iter().map(|it| (it.kind(), it.place())).collect();
    assert_eq!(changes, [(ChangeKind::Changed, "files[/a].mode")]);
}

/// The value without one of its parts, for each part at any depth.
fn each_without_one(value: &Value) -> Vec<Value> {
    let mut all = Vec::new();
    for (key, inner) in value.as_object().into_iter().flatten() {
        let mut less = value.clone();
        less.as_object_mut().unwrap().remove(key);
        all.push(less);
        all.extend(each_without_one(inner).into_iter().map(|inner| replaced(value, key, inner)));
    }
    for (index, inner) in value.as_array().into_iter().flatten().enumerate() {
        let mut less = value.clone();
        less.as_array_mut().unwrap().remove(index);
        all.push(less);
        all.extend(each_without_one(inner).into_iter().map(|inner| replaced(value, index, inner)));
    }
    all
}

fn replaced(whole: &Value, at: impl serde_json::value::Index, part: Value) -> Value {
    let mut whole = whole.clone();
    whole[at] = part;
    whole
}

/// Methods have tests of their own.
fn without_methods(mut machine: Machine) -> Machine {
    machine.native.plain_write_files = false;
    machine.files.iter_mut().for_each(|it| it.method = Method::Replace);
    machine.links.iter_mut().for_each(|it| it.method = Method::Replace);
    machine.users.iter_mut().for_each(|it| it.plain = false);
    machine
}

#[test]
fn no_field_is_missed() {
    let mut differing = 0;
    let paths = ["accounts", "commands", "metadata"]
        .map(|name| format!("convert/tests/convert/boot/machines/{name}.yaml"));
    for path in paths.iter().map(String::as_str).chain(["tests/every-field.yaml"]).map(repository) {
        // As a layer, since no valid machine has every field.
        let whole = Layer::from_yaml(&fs::read_to_string(path).unwrap()).unwrap().value.machine;
        let tree = serde_json::to_value(without_methods(whole)).unwrap();
        let whole: Machine = serde_json::from_value(tree.clone()).unwrap();
        for less in each_without_one(&tree) {
            let Ok(less) = serde_json::from_value::<Machine>(less) else { continue };
            let [first, second] = [&whole, &less].map(|it| it.canonical());
            let is_same = first == second;
            assert_eq!(Diff::between(&whole, &less).is_empty(), is_same, "{}", less.to_yaml());
            differing += usize::from(!is_same);
        }
    }
    assert!(differing > 150, "{differing}");
}

#[test]
fn a_change_in_a_hidden_part_is_one_line_that_says_so() {
    let user = |options: &str| {
        model(&format!("users: [{{name: a, sshAuthorizedKeys: ['{options}{KEY}']}}]"))
    };
    let lines = |report: String| -> Vec<String> {
        // The verb, and what follows the key.
        let ends = |line: &str| {
            Some([line.split_once(' ')?.0, line.find(" (").map_or("", |at| &line[at..])].concat())
        };
        report.lines().filter_map(ends).collect()
    };
    let moved = difference(user(r#"from="10.0.0.1" "#), user(r#"from="10.0.0.2" "#));
    assert_eq!(lines(moved.to_string()), ["changed (from=…) (differs in a hidden part)"]);
    assert_eq!(
        lines(moved.with_content().to_string()),
        [r#"removed (from="10.0.0.1")"#, r#"added (from="10.0.0.2")"#]
    );
    let widened = difference(user("restrict "), user("restrict,pty "));
    assert_eq!(lines(widened.to_string()), ["removed (restrict)", "added (restrict,pty)"]);

    let table = [
        (
            "#include\nhttps://example.net/@".into(),
            "changed native.parts[#1].urls: https://example.net/… (differs in a hidden part)\n",
        ),
        (
            model("files: [{path: /a, source: {url: 'https://example.net/@'}}]"),
            "changed files[/a].source.url: https://example.net/… (differs in a hidden part)\n",
        ),
    ];
    for (input, expected) in table {
        assert_eq!(
            difference(input.replace('@', "1"), input.replace('@', "2")).to_string(),
            expected
        );
    }
}

fn of_contents(before: &str, after: &str) -> String {
    let machine = |content| Machine::new().file(File::new("/a", content).unwrap());
    Diff::between(&machine(before), &machine(after)).with_content().to_string()
}

#[test]
fn line_ends_and_control_characters_are_visible() {
    let expected = "changed files[/a].content\n@@ -1,2 +1,2 @@\n-a\n-b\n+a\\r\n\
        +\\u{1b}[2J\\u{202e}b\n\\ No newline at end of file\n";
    assert_eq!(of_contents("a\nb\n", "a\r\n\x1b[2J\u{202e}b"), expected);
}

#[test]
fn a_text_of_very_many_lines_is_only_said_to_differ() {
    assert_eq!(
        of_contents(&"a\n".repeat(50_001), "b\n"),
        "changed files[/a].content: 100,002 bytes -> 2 bytes (too many lines to show)\n"
    );
}

#[test]
fn a_value_or_a_skip_is_for_the_input_that_has_it_and_an_error_if_neither_does() {
    let (template, plain) =
        (model("variables: {name: {type: string}}\nhostname: <%= name %>"), model("hostname: a"));
    let (template, plain) = (Source::new("a", &template), Source::new("b", &plain));
    let values = Values::new().set("name", "a");
    for (before, after) in [(&template, &plain), (&plain, &template)] {
        let compare = |options: ReadOptions| diff(before, after, &options, None);
        assert!(compare(ReadOptions::new().values(values.clone())).unwrap().value.is_empty());
        let typo = compare(ReadOptions::new().values(values.clone().set("nmae", "a")));
        assert_eq!(summary(&typo.unwrap_err()), ["unknown-variable nmae"]);
        let skip = compare(ReadOptions::new().values(values.clone()).skip("packages"));
        assert_eq!(summary(&skip.unwrap_err()), ["not-there "]);
    }
}

#[test]
fn the_faults_of_both_inputs_come_in_one_run() {
    let (before, after) = (Source::new("a", "firstboot: v1\nfile: []"), Source::new("b", "x: y"));
    let found = diff(&before, &after, &ReadOptions::new(), None).unwrap_err();
    assert_eq!(crate::places(&found), ["unknown-key a:2:1", "unknown-format b"]);
}

#[test]
fn a_group_that_ignition_creates_differs_from_one_that_it_expects() {
    let config = |groups| {
        let users = r#"[{"name": "a", "groups": ["builders"]}]"#;
        format!(
            r#"{{"ignition": {{"version": "3.2.0"}}, "passwd": {{"users": {users}, "groups": {groups}}}}}"#
        )
    };
    let [expects, creates] = ["[]", r#"[{"name": "builders"}]"#].map(config);
    for target in [None, Some(&Target::for_os(Os::FLATCAR))] {
        let found = diff(
            &Source::new("a", &expects),
            &Source::new("b", &creates),
            &ReadOptions::new(),
            target,
        );
        assert!(found.unwrap().value.to_string().contains("groups[builders].existing"));
    }
}

#[test]
fn a_list_as_a_key_is_compared_and_refused_without_a_panic() {
    let odd = Section(vec![(Data::List(vec![Data::Null]), Data::Integer(1))]);
    let base = Machine::new().user(User::new("a").unwrap());
    let places: [fn(&mut Machine) -> &mut Section; 4] = [
        |it| &mut it.native.cloud_config,
        |it| &mut it.native.jinja_config,
        |it| &mut it.native.ignition,
        |it| &mut it.users[0].cloud_config,
    ];
    for place in places {
        let mut machine = base.clone();
        *place(&mut machine) = odd.clone();
        assert_eq!(Diff::between(&base, &machine).changes().len(), 1);
        for os in [Os::FLATCAR, Os::UBUNTU] {
            let refusal = render(&machine, &Target::for_os(os)).unwrap_err().to_string();
            assert!(refusal.contains("cannot be a key"), "{refusal}");
        }
    }
}

#[test]
fn a_variable_that_only_a_patch_of_the_second_input_uses_gets_its_value() {
    let (before, after) = (model("hostname: a"), model(""));
    let patch = Source::new("patch", "- {op: add, path: /hostname, valueFrom: {variable: name}}");
    let (before, after) = (Source::new("a", &before), Source::new("b", &after).patch(patch));
    let options = ReadOptions::new().values(Values::new().set("name", "b"));
    let found = diff(&before, &after, &options, None).unwrap().value;
    assert_eq!(found.to_string(), "changed hostname: a -> b\n");
}
