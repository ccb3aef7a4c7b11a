use cloudinit_types::user_data::{Part, PartKind, UserData};
use cloudinit_types::{Command, Jinja, validate};

use crate::{brief, config, headed};

pub(crate) const EARLIER: &str = "l: [a, {x: 1}, c]\nd: {k: old, l: [a], gone: 1}\ns: old\nn: 1";
pub(crate) const LATER: &str = "l: [b, {y: 2}]\nd: {k: new, l: [b], gone: null}\ns: new\nn: 2";

/// Rules, and what they make of those two.
pub(crate) const TABLE: [(&str, &str); 7] = [
    ("", LATER),
    (
        "list(append)+dict(no_replace,recurse_list)+str()",
        "l: [a, {x: 1}, c, b, {y: 2}]\nd: {k: old, l: [a, b], gone: 1}\ns: old\nn: 1",
    ),
    (
        "list(prepend)+dict(recurse_array,recurse_str,allow_delete)+str(append)",
        "l: [b, {y: 2}, a, {x: 1}, c]\nd: {k: oldnew, l: [b, a]}\ns: oldnew\nn: 1",
    ),
    (
        "list(recurse_dict)+dict(recurse_list,recurse_str)+str()",
        "l: [b, {x: 1, y: 2}, c]\nd: {k: new, l: [b], gone: 1}\ns: new\nn: 1",
    ),
    ("list(append)+dict(replace,recurse_list)", LATER),
    ("List(no-replace)+dict(recurse_list)", EARLIER),
    // Without a rule for mappings nothing is merged at all.
    ("list(append)", EARLIER),
];

#[test]
fn each_rule_gives_what_cloud_init_gives() {
    for (how, expected) in TABLE {
        let later = config(&format!("{LATER}\nmerge_how: '{how}'"));
        assert_eq!(config(EARLIER).merge(&later).unwrap().value, config(expected), "{how}");
    }
}

fn part(body: &str) -> Part {
    Part::new(PartKind::CloudConfig, headed(body))
}

#[test]
fn parts_merge_by_their_own_rules_or_their_headers() {
    let mut by_header = part("runcmd: [b]");
    by_header.headers.insert("Merge-Type".into(), "list(append)+dict(recurse_list)".into());
    let by_list = part(
        "runcmd: [c]\nmerge_how: [{name: list, settings: [prepend]}, {name: dict, settings: [recurse_list]}]",
    );
    let script = Part::new(PartKind::Script, "#!/bin/sh\n");
    let parts = [part("runcmd: [a]"), script, Part::archive(&[by_header, by_list]).unwrap()];
    assert_eq!(
        UserData::new(parts).merged_config().unwrap().value.config,
        config("runcmd: [c, a, b]")
    );
}

#[test]
fn a_replaced_list_is_warned_of() {
    let user_data = UserData::new([part("runcmd: [a]"), part("runcmd: [b]")]);
    let expected = ["warning replaced-key parts.1.runcmd"];
    assert_eq!(brief(&user_data.merged_config().unwrap().warnings), expected);
    assert_eq!(brief(&validate(&user_data.to_bytes().unwrap())), expected);
}

#[test]
fn beside_a_template_ordinary_text_is_escaped() {
    let template =
        Part::new(PartKind::Jinja, "## template: jinja\n#cloud-config\nhostname: {{ a }}\n");
    let merged =
        UserData::new([part("runcmd: ['{{ b }}']"), template]).merged_config().unwrap().value;
    assert_eq!(merged.jinja, Jinja::Live);
    assert_eq!(merged.config.hostname.as_deref(), Some("{{ a }}"));
    assert_eq!(merged.config.runcmd, [Command::from("{{ '{' }}{ b }}")]);
}

#[test]
fn a_config_is_never_left_out_in_silence() {
    let merged = |text: &str| UserData::parse(text.as_bytes()).unwrap().merged_config();
    assert_eq!(brief(&merged("hostname: a").unwrap_err()), ["error missing-header"]);
    let marked = merged("\u{feff}#cloud-config\nhostname: a").unwrap();
    assert_eq!(brief(&marked.warnings), ["warning byte-order-mark"]);
    assert_eq!(marked.value.config, config("hostname: a"));
}
