use bootstrap_convert::model::Machine;
use bootstrap_convert::{Findings, Input, ReadOptions, Source, Values};

use crate::{machine, places};

const HEAD: &str = "\
firstboot: v1
variables:
  name: {default: app}
  version: {default: 1.10}
  port: {type: integer, default: 8080}
  tls: {type: boolean, default: false}
  hosts: {type: list, items: string, default: [a, b]}
  labels: {type: map, default: {B: 2, A: x}}
  people: {type: list, default: [{name: ann, groups: [x, y]}, {name: ben, groups: []}]}
";

fn read(texts: &[&str], values: Values) -> Result<Machine, Findings> {
    let sources: Vec<_> =
        texts.iter().zip(["a", "b"]).map(|(text, name)| Source::new(name, text)).collect();
    Input::read_layers(&sources, &ReadOptions::new().values(values)).map(Input::into_machine)
}

#[test]
fn expressions_conditions_and_loops_make_the_machine() {
    #[rustfmt::skip]
    let cases = [
        ("files: [{path: /etc/<%= name %>, content: v<%= version %> <%= tls %>}]", "files: [{path: /etc/app, content: v1.10 false}]"),
        ("users: [{name: <%= name %>, uid: <%= port + 1 %>, system: <%= not tls %>, gecos: <%= port %>}]", "users: [{name: app, uid: 8081, system: true, gecos: '8080'}]"),
        ("ntp: {servers: <%= hosts %>}", "ntp: {servers: [a, b]}"),
        ("ntp: {servers: [c, {for: host in hosts, value: <%= host %>-<%= loop.index %>}, {when: tls, value: d}]}", "ntp: {servers: [c, a-1, b-2]}"),
        ("ntp: {when: tls, servers: [a]}\nhostname: {when: not tls, value: h}", "hostname: h"),
        ("files: [{path: /a, when: tls}, {path: /b, when: <%= port > 80 %>}, {path: /c, when: true}]", "files: [{path: /b}, {path: /c}]"),
        ("users: [{for: name in people, when: name.groups, name: <%= name.name %>, groups: <%= name.groups %>}, {name: <%= name %>}]", "users: [{name: ann, groups: [x, y]}, {name: app}]"),
        ("files: [{for: 'key, value in labels | items', path: /<%= key %>, content: <%= value %>}]", "files: [{path: /A, content: x}, {path: /B, content: '2'}]"),
        ("files: [{for: host in hosts, value: {for: n in range(2), path: /<%= host %><%= n %>}}]", "files: [{path: /a0}, {path: /a1}, {path: /b0}, {path: /b1}]"),
        ("commands: [{name: a, script: s, environment: <%= labels %>}]", "commands: [{name: a, script: s, environment: {A: x, B: '2'}}]"),
        ("commands: [{name: a, script: s, environment: {when: w, A: {when: tls, value: a}}}]", "commands: [{name: a, script: s, environment: {when: w}}]"),
        ("files:\n- path: /a\n  content: |\n    <% for host in hosts %>\n    server <%= host %>\n    <% endfor %>\n    end\n", "files: [{path: /a, content: \"server a\\nserver b\\nend\\n\"}]"),
        ("commands: [{name: a, script: 'echo <%= \"it''s\" | quote %> ${A} {{ b }} {% c %} {# d #} <%= \"<%\" %>'}]", "commands: [{name: a, script: \"echo 'it'\\\\''s' ${A} {{ b }} {% c %} {# d #} <%\"}]"),
        ("files:\n- path: /a\n  content: |\n    a<% if tls %> b<% endif %>\n      <%# it's gone %>\n    <% raw %>\n     <% if %>\n    <% endraw %>\n", "files: [{path: /a, content: \"a\\n <% if %>\\n\"}]"),
        ("when: tls\nhostname: h", ""),
        ("when: not tls\nhostname: h", "hostname: h"),
    ];
    for (body, expected) in cases {
        assert_eq!(
            read(&[&format!("{HEAD}{body}")], Values::new()),
            Ok(machine(expected)),
            "{body}"
        );
    }
}

#[test]
fn a_file_without_variables_is_never_templated() {
    let body = "files: [{path: /a, content: '<%= x %> <% ${Y}'}]";
    assert_eq!(read(&[&format!("firstboot: v1\n{body}")], Values::new()), Ok(machine(body)));
}

#[test]
fn values_take_their_variables_type() {
    let text = format!(
        "{HEAD}files: [{{path: /a, content: '<%= [name, version, port, tls, hosts, labels] | tojson %>'}}]"
    );
    let file = Source::new("site", "name: 007\nversion: 1.20\nport: 1\nlabels: {v: 2.50}");
    let values = Values::new()
        .read(&file)
        .unwrap()
        .set("port", "443")
        .set("tls", "true")
        .set("hosts", "[1, no]");
    let content = read(&[&text], values).unwrap().files.remove(0).content;
    let found: serde_json::Value = serde_json::from_slice(&content.bytes(0).unwrap()).unwrap();
    assert_eq!(found, serde_json::json!(["007", "1.20", 443, true, ["1", "no"], {"v": "2.50"}]));
}

#[test]
fn all_missing_mistyped_and_unknown_variables_come_in_one_run_without_their_values() {
    let first = "firstboot: v1\nvariables:\n  size: {choices: [small, large]}\n  token: {}\n  port: {type: integer}\n";
    let second =
        "firstboot: v1\nvariables:\n  token: {}\n  zone: {}\n  ids: {type: list, items: integer}\n";
    let file = Source::new("site", "ids: [1, s3cret]\nzome: s3cret\n");
    let values = Values::new()
        .read(&file)
        .unwrap()
        .set("size", "s3cret")
        .set("port", "s3cret")
        .set("other", 1);
    assert!(!format!("{values:?}").contains("s3cret"));
    let findings = read(&[first, second], values).unwrap_err();
    let expected = [
        "invalid-variable a:3:3",
        "missing-variable a:4:3",
        "invalid-variable a:5:3",
        "invalid-variable site:1:1",
        "missing-variable b:4:3",
        "unknown-variable",
        "unknown-variable site:2:1",
    ];
    assert_eq!(places(&findings), expected, "{findings}");
    assert!(
        findings.to_string().contains("did you mean `zone`?")
            && !findings.to_string().contains("s3cret")
    );
}

#[test]
fn layers_share_their_variables() {
    let layer = |declaration: &str, path: &str| {
        format!(
            "firstboot: v1\nvariables: {{v: {declaration}}}\nfiles: [{{path: /{path}<%= v %>}}]"
        )
    };
    let (one, two, none) =
        (layer("{default: 1}", "a"), layer("{default: 2}", "b"), layer("{}", "c"));
    assert_eq!(
        read(&[&none, &one], Values::new()),
        Ok(machine("files: [{path: /c1}, {path: /a1}]"))
    );
    assert_eq!(places(&read(&[&one, &two], Values::new()).unwrap_err()), ["conflict b:2:13"]);
    assert_eq!(
        read(&[&one, &two], Values::new().set("v", 3)),
        Ok(machine("files: [{path: /a3}, {path: /b3}]"))
    );
}

#[test]
fn a_layer_that_is_off_needs_none_of_its_other_variables() {
    let text = "firstboot: v1\nvariables: {gpu: {type: boolean, default: false}, driver: {}}\nwhen: gpu\nhostname: <%= driver %>";
    assert_eq!(read(&[text], Values::new()), Ok(Machine::new()));
    assert_eq!(
        places(&read(&[text], Values::new().set("gpu", true)).unwrap_err()),
        ["missing-variable a:2:51"]
    );
}

#[test]
fn faults_point_at_what_the_author_wrote() {
    #[rustfmt::skip]
    let cases = [
        ("files:\n- when: tls\n  path: /<%= nmae %>", "unknown-variable a:12:10"),
        ("files:\n- path: /a\n  content: |\n    <%= name %>\n    x <%= labels.C %>\n", "template a:14:7"),
        ("files:\n- path: /a\n  content: |\n    <%= name %>\n    <%= name + %>\n", "template a:14:5"),
        ("files:\n- for: host in hosts\n  path: <%= host %>", "invalid-value a:12:9, invalid-value a:12:9"),
        ("files:\n- for: host in hosts\n  path: /a", "duplicate a:12:9"),
        ("files: [{for: host in name, path: /a}]", "template a:10:15"),
        ("files: [{for: hosts, path: /a}]", "template a:10:15"),
        ("files: [{for: 'a, b in labels', path: /a}]", "template a:10:15"),
        ("files: [{when: labels.C, path: /a}]", "template a:10:16"),
        ("ntp: {for: a in hosts}", "template a:10:12"),
        ("hostname: a<%= hosts %>", "template a:10:12"),
        ("users: <%= people %>", "template a:10:8"),
        ("users: ['<%= people[0] %>']", "template a:10:9"),
        ("  loop: {}\n  a: {type: integer, default: x}\n  b: {choices: [x], default: y}", "invalid-value a:10:3, invalid-value a:11:31, invalid-value a:12:30"),
        ("  a: {typ: string}", "unknown-key a:10:7"),
        ("hostname: <%= 'x' * 99999999 ~ 'x' * 99999999 %>", "limit-exceeded a:10:11"),
        ("files: [{for: n in range(99), path: /a, content: <%= 'x' * 999999 %>}]", "limit-exceeded a:10:50"),
    ];
    for (body, expected) in cases {
        let findings = read(&[&format!("{HEAD}{body}")], Values::new()).unwrap_err();
        assert_eq!(places(&findings).join(", "), expected, "{body}\n{findings}");
    }
}

#[test]
fn no_expression_exhausts_the_stack() {
    let outcome = |content: String| {
        let text = format!("{HEAD}files: [{{path: /a, content: {}}}]", serde_json::json!(content));
        read(&[&text], Values::new()).map(drop).map_err(|findings| findings[0].code)
    };
    let shapes: [(&str, &str, &str, usize); 6] = [
        ("<%= port", " + port", " %>", 95),
        ("<%= name", " ~ '%>'", " %>", 95),
        ("<%= ", "not ", "tls %>", 190),
        ("<%= name", " | upper", " %>", 95),
        ("<% if tls %>", "<% elif tls %>", "<% endif %>", 100),
        ("", "<% set hosts = [[[[[[[[hosts]]]]]]]] %>", "<%= hosts | tojson %>", 50),
    ];
    for (start, link, end, allowed) in shapes {
        assert_eq!(outcome([start, &link.repeat(allowed), end].concat()), Ok(()), "{link}");
        assert_eq!(
            outcome([start, &link.repeat(20_000), end].concat()),
            Err("limit-exceeded"),
            "{link}"
        );
    }
    assert_eq!(
        outcome("<% for n in range(50000) %><% set hosts = [hosts] %><% endfor %>".into()),
        Ok(())
    );
    assert_eq!(outcome("<% set all = namespace() %>".into()), Err("unknown-variable"));
}

#[test]
fn no_filter_passes_an_undefined_value_or_null() {
    let content = |expression: &str| {
        let text = format!("{HEAD}files:\n- path: /a\n  content: |-\n    =<%= {expression} %>");
        read(&[&text], Values::new().set("labels", "{a: null}")).map_err(|found| found[0].code)
    };
    for expression in [
        "people | map(attribute='typo') | join",
        "people | selectattr('typo') | length",
        "people | join(',', attribute='typo')",
        "{'a': labels.nope} | tojson",
        "labels.a ~ 'x'",
        "labels.a | trim",
    ] {
        assert_eq!(content(expression), Err("template"), "{expression}");
    }
    for expression in [
        "people | selectattr('groups') | map(attribute='name') | sort | join(',')",
        "people | selectattr('typo', 'defined') | join ~ labels.a | default('ann')",
    ] {
        assert_eq!(content(expression), Ok(machine("files: [{path: /a, content: =ann}]")));
    }
}

#[test]
fn text_that_spells_a_boolean_is_no_condition() {
    let text = format!("{HEAD}files: [{{path: /a, when: labels.on}}]");
    let with = |value| read(&[&text], Values::new().set("labels", format!("{{on: {value}}}")));
    for value in ["no", "'false'"] {
        assert_eq!(with(value).unwrap_err()[0].code, "template", "{value}");
    }
    assert_eq!([with("false"), with("False")], [Ok(Machine::new()), Ok(Machine::new())]);
}

#[test]
fn nor_is_such_text_tested_within_an_expression() {
    let with = |body: &str, value: &str| {
        let text = format!("{HEAD}files:\n- path: /a\n  content: |-\n    <%= port %>\n    {body}");
        read(&[&text], Values::new().set("name", value))
    };
    let content =
        |text: &str| Ok(machine(&format!("files: [{{path: /a, content: \"8080\\n{text}\"}}]")));
    for (body, for_other_text) in [
        ("<%= not name %>", "false"),
        ("<%=- not (tls or name | lower) -%> .", ""),
        ("<%= name and port == 8080 %>", "true"),
        ("<%= 'a' if port != 1 and name else 'b' %>", "a"),
        ("<%- if tls %>a<% elif not [name][0] -%>b<% endif %>", ""),
        ("<% if name %>a<% endif %>", "a"),
        ("<% for it in [name] if it %>a<% endfor %>", "a"),
        ("<% set off = not name %><%= off %>", "false"),
        ("<%= name | bool %>", "true"),
        ("<%= [name] | select | join %>", "x"),
        ("<%= [{'on': name}] | rejectattr('on') | length %>", "0"),
    ] {
        let refusal = with(body, "no").unwrap_err();
        assert!(refusal[0].message.contains("spells a boolean"), "{body}: {refusal}");
        assert_eq!(refusal[0].position.unwrap().line, 14, "{body}");
        if body.contains('-') {
            with(body, "x").unwrap();
        } else {
            assert_eq!(with(body, "x"), content(for_other_text), "{body}");
        }
    }
    for (body, expected) in [
        ("<%= name == 'no' and name in ['no'] and not name is number %>", "true"),
        ("<%= name if not tls else 'b' %> <%= '' or name %>", "no no"),
        (
            "<% raw %><% if name %><% endraw %> <%= '<% if a %>' %> <%# if %>",
            "<% if name %> <% if a %> ",
        ),
    ] {
        assert_eq!(with(body, "no"), content(expected), "{body}");
    }
    let text = format!("{HEAD}when: not name\nhostname: a");
    assert_eq!(read(&[&text], Values::new().set("name", "no")).unwrap_err()[0].code, "template");
}
