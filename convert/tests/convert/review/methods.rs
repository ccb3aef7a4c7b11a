//! How a file or a command is put in place counts only where it changes the machine.

use super::{cloud_config, difference, inspection, model};

#[test]
fn each_format_writes_the_same_file_to_the_same_machine() {
    let inputs = [
        model("files: [{path: /etc/motd, content: hi}]"),
        cloud_config("write_files: [{path: /etc/motd, content: hi}]"),
        cloud_config("write_files: [{path: /etc/motd, content: hi, defer: true}]"),
        "variant: fcos\nversion: 1.5.0\nstorage: {files: [{path: /etc/motd, contents: {inline: hi}}]}".into(),
    ];
    for (before, after) in inputs.iter().flat_map(|a| inputs.iter().map(move |b| (a, b))) {
        assert_eq!(difference(before, after).to_string(), "", "{before}\n{after}");
    }
}

#[test]
fn a_method_differs_where_a_setting_waits_for_the_next_boot_or_shapes_the_users() {
    const USERS: &str = "users: [{name: a}]";
    // The methods of one group give the same machine.
    let table: [(&str, &str, &[&str]); 6] = [
        ("/etc/motd", USERS, &["replace create plain deferred"]),
        ("/etc/motd", "packages: {install: [{name: a}]}", &["replace create plain", "deferred"]),
        ("/etc/sysctl.d/a.conf", "", &["replace create", "plain deferred"]),
        ("/etc/skel/.vimrc", USERS, &["replace create deferred", "plain"]),
        ("/etc/login.defs", USERS, &["replace create deferred", "plain"]),
        ("/etc/skel/.vimrc", "", &["replace create plain deferred"]),
    ];
    for (path, users, groups) in table {
        let machine =
            |method| model(&format!("files: [{{path: {path}, method: {method}}}]\n{users}"));
        let methods =
            || groups.iter().flat_map(|group| group.split(' ').map(move |it| (group, it)));
        for ((group, old), (other, new)) in methods().flat_map(|a| methods().map(move |b| (a, b))) {
            let said = |method| if method == "replace" { "(not set)" } else { method };
            let expected = match group == other {
                true => String::new(),
                false => format!("changed files[{path}].method: {} -> {}\n", said(old), said(new)),
            };
            assert_eq!(difference(machine(old), machine(new)).to_string(), expected);
        }
    }
}

#[test]
fn a_choice_that_may_delete_a_directory_or_pass_over_an_account_is_a_difference() {
    let link = |overwrite| {
        let link = format!("{{path: /var/lib/a, target: /b{overwrite}}}");
        format!("variant: fcos\nversion: 1.5.0\nstorage: {{links: [{link}]}}")
    };
    let file = |method| model(&format!("files: [{{path: /a, method: {method}}}]"));
    for (before, after, place) in [
        (link(""), link(", overwrite: true"), "links[/var/lib/a].method"),
        (file("replaceFile"), file("replace"), "files[/a].method"),
        (
            cloud_config("users: [default, {name: backup, shell: /bin/sh}]"),
            model("users: [{name: backup, shell: /bin/sh, lockPassword: true}]"),
            "users[backup].plain",
        ),
    ] {
        let found = difference(before, after).to_string();
        assert!(found.contains(place), "{found}");
    }
}

#[test]
fn write_files_shapes_the_users_unless_it_is_deferred() {
    let config = |defer| {
        let file = format!("{{path: /etc/default/useradd, content: a, defer: {defer}}}");
        cloud_config(&format!("users: [default, {{name: a}}]\nwrite_files: [{file}]"))
    };
    let expected = "changed files[/etc/default/useradd].method: plain -> deferred\n";
    assert_eq!(difference(config(false), config(true)).to_string(), expected);
}

const MARKED: &str = "
groups: [{name: g, plain: true}]
users: [{name: a, plain: true}]
links: [{path: /a, target: b, method: create}]
commands: [{name: c, script: d, plain: true}]
native: {parts: [{command: c}, {type: text/cloud-config}]}";

#[test]
fn plain_and_the_markers_of_places_are_no_difference() {
    let bare = "
groups: [{name: g}]
users: [{name: a}]
links: [{path: /a, target: b}]
commands: [{name: c, script: d}]";
    assert_eq!(difference(model(MARKED), model(bare)).to_string(), "");
}

#[test]
fn inspect_tells_each_method_once() {
    let files = "\nfiles: [{path: /d, method: deferred}, {path: /e, method: plain}, {path: /f}, {path: /g, method: plain}]";
    let expected = "
Groups
  g

Users
  a

Files, written before the users, through links and with nothing reloaded
  0644  root  0 bytes  /e
  0644  root  0 bytes  /g

Files
  0644  root  0 bytes  /f

Files, written after the packages, through links and with nothing reloaded
  0644  root  0 bytes  /d

Links, which replace only the system's own files
  /a: target b

Commands, in order
  1. c: once, as root, stops at a failure, script 1 byte
";
    let report = inspection(model(MARKED) + files, None).to_string();
    assert!(report.ends_with(expected), "{report}");
}
