//! Specs 2.0 to 2.4.

use ignition_types::{Config, Findings, Resource, Source};
use serde_json::{Value, json};

use crate::{findings_of, read, summary, written};

fn old(minor: usize, mut config: Value) -> String {
    config["ignition"]["version"] = format!("2.{minor}.0").into();
    serde_json::to_string_pretty(&config).unwrap()
}

fn findings(json: &str) -> Findings {
    Config::parse_compatible(json).map_or_else(|errors| errors, |read| read.warnings)
}

fn files(files: Value) -> Value {
    json!({"storage": {"files": files}})
}

fn filesystems(filesystems: Value) -> Value {
    json!({"storage": {"filesystems": filesystems}})
}

fn partitions(partitions: Value) -> Value {
    json!({"storage": {"disks": [{"device": "/dev/sdb", "partitions": partitions}]}})
}

fn units(units: Value) -> Value {
    json!({"systemd": {"units": units}})
}

fn users(users: Value) -> Value {
    json!({"passwd": {"users": users}})
}

fn inline(json: &str) -> Value {
    json!({"source": Source::from_bytes(json.as_bytes())})
}

#[test]
fn each_part_becomes_its_form_in_spec_3() {
    let empty = json!({"source": "data:,"});
    #[rustfmt::skip]
    let cases = [
        // A file replaces what is there, unless it says otherwise or appends.
        (3, files(json!([{"filesystem": "root", "path": "/a//b/../c/"}])),
            files(json!([{"path": "/a/c", "overwrite": true, "contents": empty}]))),
        (2, files(json!([{"filesystem": "root", "path": "/a", "overwrite": false, "user": {}, "contents": {"compression": "", "verification": {}}}])),
            files(json!([{"path": "/a", "overwrite": false, "contents": empty}]))),
        (2, files(json!([{"filesystem": "root", "path": "/a", "append": true, "contents": {"source": "data:,b"}}])),
            files(json!([{"path": "/a", "overwrite": false, "append": [{"source": "data:,b"}]}]))),
        (0, files(json!([{"filesystem": "root", "path": "/a", "mode": 420, "user": {"id": 5}}])),
            files(json!([{"path": "/a", "overwrite": true, "mode": 420, "user": {"id": 5}, "group": {"id": 0}, "contents": empty}]))),
        // Only a filesystem that is written to is mounted.
        (3, json!({"storage": {
                "filesystems": [
                    {"name": "idle", "mount": {"device": "/dev/a", "format": "xfs", "create": {"force": true, "options": ["-K"]}}},
                    {"name": "/srv/data", "mount": {"device": "/dev/b", "format": "ext4", "wipeFilesystem": false}}],
                "directories": [{"filesystem": "/srv/data", "path": "/../d"}],
                "links": [{"filesystem": "/srv/data", "path": "/l", "target": "/t", "hard": true}, {"filesystem": "/srv/data", "path": "/s", "target": "/t"}]}}),
            json!({"storage": {
                "filesystems": [
                    {"device": "/dev/a", "format": "xfs", "wipeFilesystem": true, "options": ["-K"]},
                    {"device": "/dev/b", "format": "ext4", "path": "/tmp/srv-data-ign2"}],
                "directories": [{"path": "/tmp/srv-data-ign2/d"}],
                "links": [{"path": "/tmp/srv-data-ign2/l", "target": "/tmp/srv-data-ign2/t", "hard": true}, {"path": "/tmp/srv-data-ign2/s", "target": "/t"}]}})),
        (3, json!({"storage": {
                "filesystems": [{"name": "oem", "mount": {"device": "/dev/disk/by-label/OEM", "format": "ext4"}}],
                "directories": [{"filesystem": "oem", "path": "/bin"}]}}),
            json!({"storage": {
                "filesystems": [{"device": "/dev/disk/by-label/OEM", "format": "btrfs", "path": "/usr/share/oem"}],
                "directories": [{"path": "/usr/share/oem/bin"}]}})),
        (1, partitions(json!([{"label": "a", "start": 0, "size": 0}])),
            partitions(json!([{"label": "a", "startMiB": 0, "sizeMiB": 0}]))),
        (0, users(json!([{"name": "a", "passwordHash": "", "create": {"uid": 0, "groups": ["b"], "system": false}}])),
            users(json!([{"name": "a", "uid": 0, "groups": ["b"]}]))),
        (1, users(json!([{"name": "a", "passwordHash": "", "shell": "", "gecos": null}])),
            users(json!([{"name": "a", "passwordHash": ""}]))),
        (3, units(json!([{"name": "a.service", "enable": true, "mask": false}, {"name": "b.service", "enable": true, "enabled": false}, {"name": "c.service", "enable": false}])),
            units(json!([{"name": "a.service", "enabled": true}, {"name": "b.service", "enabled": false}, {"name": "c.service"}]))),
        (3, units(json!([
                {"name": "a.service", "mask": true, "contents": "#1", "dropins": [{"name": "a.conf", "contents": "#1"}, {"name": "b.conf", "contents": "#1"}]},
                {"name": "b.service"},
                {"name": "a.service", "contents": "#2", "dropins": [{"name": "c.conf"}, {"name": "b.conf", "contents": "#2"}, {"name": "a.conf"}]}])),
            units(json!([
                {"name": "a.service", "mask": true, "contents": "#2", "dropins": [{"name": "a.conf", "contents": "#1"}, {"name": "b.conf", "contents": "#2"}, {"name": "c.conf"}]},
                {"name": "b.service"}]))),
        (2, json!({"networkd": {"units": [{"name": "a.network", "contents": "[A]\n"}, {"name": "b.link", "dropins": [{"name": "c.conf"}]}]}}),
            files(json!([
                {"path": "/etc/systemd/network/a.network", "overwrite": true, "mode": 420, "contents": {"source": "data:,%5BA%5D%0A"}},
                {"path": "/etc/systemd/network/b.link.d/c.conf", "overwrite": true, "mode": 420, "contents": empty}]))),
        (4, json!({"ignition": {"proxy": {"httpProxy": "", "noProxy": ["a"]}, "timeouts": {"httpTotal": 0}}}),
            json!({"ignition": {"proxy": {"noProxy": ["a"]}, "timeouts": {"httpTotal": 0}}})),
    ];
    for (minor, input, mut expected) in cases {
        let input = old(minor, input);
        let translated = Config::parse_compatible(&input).unwrap();
        expected["ignition"]["version"] = "3.1.0".into();
        assert_eq!(written(&translated.value), expected, "{input}");
        assert_eq!(summary(&translated.warnings), "", "{input}");
        assert_eq!(read(&translated.value.to_json()), translated.value);
    }
}

#[test]
fn findings_have_the_authors_key_and_line() {
    let file = json!({"filesystem": "root", "path": "/a", "mode": 420});
    let with = |key: &str, value: Value| {
        let mut file = file.clone();
        file[key] = value;
        files(json!([file]))
    };
    let mount = |key: &str, value: Value| {
        let mut mount = json!({"device": "/dev/a", "format": "vfat"});
        mount[key] = value;
        json!({"name": "a", "mount": mount})
    };
    let root = json!({"name": "root", "mount": {"device": "/dev/r", "format": "xfs"}});
    #[rustfmt::skip]
    let cases = [
        (3, with("filesystem", json!("data")), "E not-there storage.files.0.filesystem", r#""filesystem""#),
        (3, with("path", json!("a")), "E invalid-value storage.files.0.path", r#""path""#),
        (3, with("append", json!([])), "E wrong-type storage.files.0.append", r#""append""#),
        (3, with("contents", json!({"source": "oem:///a"})), "E invalid-value storage.files.0.contents.source", "oem:"),
        (1, with("append", json!(true)), "W ignored-field storage.files.0.append", r#""append""#),
        (1, with("mode", Value::Null), "W missing-key storage.files.0.mode", "{"),
        (3, files(json!([{"path": "/a"}])), "E missing-key storage.files.0", "{"),
        (3, files(json!([file, file])), "E duplicate-entry storage.files.1", "{"),
        (3, files(json!([{"filesystem": "root", "path": "/a", "append": true, "overwrite": true}])), "E conflicting-fields storage.files.0.append", r#""append""#),
        (4, files(json!([{"filesystem": "root", "path": "/a", "append": true, "contents": {"httpHeaders": [{"name": "a", "value": "b"}]}}])),
            "E headers-without-http storage.files.0.contents.httpHeaders", "httpHeaders"),
        (3, filesystems(json!([root, mount("label", json!("longer than vfat's"))])), "W no-effect storage.filesystems.0, E label-too-long storage.filesystems.1.mount.label", "longer"),
        (3, filesystems(json!([mount("create", json!({}))])), "E unsupported storage.filesystems.0.mount.create", "create"),
        (3, filesystems(json!([{"name": "a", "path": "/sysroot"}])), "E unsupported storage.filesystems.0.path", "sysroot"),
        (3, filesystems(json!([{"name": "root", "mount": {"device": "/dev/r", "format": "xfs", "wipeFilesystem": true}}])), "E unsupported storage.filesystems.0.name", "root"),
        (3, filesystems(json!([{"name": "a"}])), "E missing-key storage.filesystems.0", "{"),
        (2, partitions(json!([{"number": 1, "size": 4096}])), "E unsupported storage.disks.0.partitions.0.size", "4096"),
        (3, users(json!([{"name": "a", "uid": 1, "create": {}}])), "E conflicting-fields passwd.users.0.create", "create"),
        (3, users(json!([{"name": "a", "create": {"groups": ["b", "b"]}}])), "E duplicate-entry passwd.users.0.create.groups.1", r#""b""#),
        (3, users(json!([{"name": "a"}, {"name": "a"}])), "E duplicate-entry passwd.users.1", "{"),
        (3, units(json!([{"name": "a.service"}, {"name": "a.service", "contents": "[Unit"}])), "E unit-syntax systemd.units.1.contents", "[Unit"),
        (3, units(json!([{"name": "a.service"}, {"name": "a.service", "dropins": [{"name": "a.conf"}, {"name": "a.conf"}]}])), "E duplicate-entry systemd.units.1.dropins.1", "{"),
        (0, units(json!([{"name": "a.service", "enabled": true}])), "W ignored-field systemd.units.0.enabled", "enabled"),
        (3, json!({"networkd": {"units": [{"name": "a.service"}]}}), "E invalid-value networkd.units.0.name", "a.service"),
        (3, json!({"networkd": {"units": [{"name": "a.link", "contents": "#"}, {"name": "a.link", "contents": "#"}]}}), "E duplicate-entry networkd.units.1", "{"),
        (3, json!({"networkd": {"units": [{"name": "a".repeat(251) + ".link"}]}}), "E invalid-value networkd.units.0.name", "a.link"),
        (3, json!({"Networkd": {}}), "W key-case Networkd", "Networkd"),
        (3, json!({"kernelArguments": {}}), "W unknown-key kernelArguments", "kernelArguments"),
        (3, json!({"ignition": {"config": {"append": [{}]}}}), "E source-required ignition.config.append.0", "{}"),
        (3, json!({"ignition": {"config": {"append": [{"source": "https://example.com"}]}}}), "W unsupported-version ignition.config", "config"),
    ];
    for (minor, input, expected, on_line) in cases {
        let input = old(minor, input);
        let found = findings(&input);
        assert_eq!(summary(&found), expected, "{input}");
        let line = found.last().unwrap().position.unwrap().to_string();
        let line: usize = line.split(':').next().unwrap().parse().unwrap();
        assert!(input.lines().nth(line - 1).unwrap().contains(on_line), "{found}\n{input}");
    }
}

#[test]
fn the_remedy_for_sectors_has_the_size_in_mebibytes() {
    let found = findings(&old(3, partitions(json!([{"number": 1, "size": 2_097_152}]))));
    assert!(found[0].help.as_ref().unwrap().contains(r#""sizeMiB": 1024"#), "{found}");
}

#[test]
fn parse_keeps_ignitions_verdict_and_other_versions_stay_refused() {
    assert_eq!(summary(&findings_of(&old(3, json!({})))), "E unsupported-version ignition.version");
    for version in ["1.0.0", "2.5.0", "2.3.1", "2.3.0-experimental"] {
        let json = json!({"ignition": {"version": version}}).to_string();
        assert_eq!(summary(&findings(&json)), "E unsupported-version ignition.version");
    }
    let current = r#"{"ignition": {"version": "3.3.0"}, "networkd": {}}"#;
    assert_eq!(Config::parse_compatible(current), Config::parse(current));
}

#[test]
fn inline_children_are_translated_too() {
    let child = old(2, units(json!([{"name": "a.service", "enable": true}])));
    let parent = old(3, json!({"ignition": {"config": {"append": [inline(&child)]}}}));
    let whole = Config::parse_compatible(parent).unwrap();
    assert_eq!(whole, Config::parse_compatible(&child).unwrap());

    let mut current = read(r#"{"ignition": {"version": "3.1.0"}}"#);
    current.ignition.config.merge.push(Resource::from_bytes(child.as_bytes()));
    let resolved = current.resolve_inline().unwrap();
    assert_eq!(resolved.value, whole.value);
    let expected = "W unsupported-version ignition.config.merge.0.source.ignition.version";
    assert_eq!(summary(&resolved.warnings), expected);

    let faulty = old(2, files(json!([{"filesystem": "a", "path": "/a"}])));
    let parent = old(3, json!({"ignition": {"config": {"append": [inline(&faulty)]}}}));
    let expected = "E not-there ignition.config.append.0.source.storage.files.0.filesystem";
    assert_eq!(summary(&findings(&parent)), expected);
}

#[test]
#[ignore = "needs the corpus"]
fn the_published_configs_are_translated() {
    let cases = testkit::corpus::records("ignition/verdicts.jsonl");
    let configs = cases.iter().map(|case| case["config"].as_str().unwrap());
    let old: Vec<_> = configs.filter(|json| json.contains(r#""version": "2."#)).collect();
    assert_eq!(old.len(), 10);
    let mut refusals = Vec::new();
    for json in old {
        match Config::parse_compatible(json) {
            Ok(config) => assert_eq!(read(&config.value.to_json()), config.value),
            Err(findings) => refusals.push(summary(&findings)),
        }
    }
    // Flatcar too refuses the one that appends to a file twice.
    assert_eq!(refusals, ["E duplicate-entry storage.files.1"]);
}
