//! Ignition's specs 2.0 to 2.4 as input.

use bootstrap_convert::ignition::Config;
use bootstrap_convert::{Input, Os, ReadOptions, Source, Target, validate};

use super::meaning::of_ignition;
use super::{convert, convert_with, places, refusals};

/// In the form in which Cluster API's kubeadm provider writes a worker's data.
const BOOTSTRAP_DATA: &str = r#"{"ignition":{"config":{},"security":{"tls":{}},"timeouts":{},"version":"2.3.0"},
"networkd":{},"passwd":{"users":[{"name":"ops","groups":["sudo"]}]},
"storage":{"files":[{"filesystem":"root","path":"/etc/kubeadm.sh","contents":{"source":"data:,%23!%2Fbin%2Fbash%0Akubeadm%20join%0A","verification":{}},"mode":448}]},
"systemd":{"units":[{"contents":"[Service]\nType=oneshot\nExecStart=/etc/kubeadm.sh\n[Install]\nWantedBy=multi-user.target\n","enabled":true,"name":"kubeadm.service"},
{"dropins":[{"contents":"[Unit]\nAfter=containerd.service\n","name":"10-flatcar.conf"}],"enabled":true,"name":"kubeadm.service"}]}}"#;

const ON_A_DISK: &str = r#"{"ignition": {"version": "2.2.0"}, "storage": {
    "filesystems": [
        {"name": "root", "mount": {"device": "/dev/disk/by-label/ROOT", "format": "ext4"}},
        {"name": "data", "mount": {"device": "/dev/sdb", "format": "ext4", "wipeFilesystem": true}}],
    "files": [{"filesystem": "data", "path": "/seed", "contents": {"source": "data:,a"}}]}}"#;

#[test]
fn a_layer_joins_the_kubeadm_providers_data() {
    let sources = [
        Source::new("value", BOOTSTRAP_DATA),
        Source::new("node.yaml", "firstboot: v1\nfiles: [{path: /etc/node, content: a}]"),
    ];
    let input = Input::read_layers(&sources, &ReadOptions::new()).unwrap();
    let rendered = input.render(&Target::for_os(Os::FLATCAR)).unwrap();
    assert_eq!(places(&rendered.warnings), [""; 0]);
    let config = Config::parse_bytes(rendered.value.as_bytes()).unwrap().value;
    for path in ["/etc/kubeadm.sh", "/etc/node"] {
        assert!(config.storage.files.iter().any(|file| file.path.as_str() == path), "{path}");
    }
    let unit =
        config.systemd.units.iter().find(|it| it.name.as_str() == "kubeadm.service").unwrap();
    assert!(unit.contents.is_some() && unit.dropins.len() == 1);
}

#[test]
fn ignition_gets_the_translation_with_files_on_their_filesystem() {
    for text in [BOOTSTRAP_DATA, ON_A_DISK] {
        let translated = Config::parse_compatible(text).unwrap().value.to_json();
        let rendered = convert(text, Os::FLATCAR).unwrap().value;
        assert_eq!(of_ignition(&rendered), of_ignition(&translated));
    }
}

#[test]
fn later_findings_have_the_keys_and_lines_of_spec_2() {
    assert_eq!(refusals(ON_A_DISK, Os::UBUNTU), ["4 unsupported storage.filesystems.1.name"]);

    let text = r#"{"ignition": {"version": "2.3.0"}, "storage": {"files": [
        {"filesystem": "unknown", "path": "/a"},
        {"filesystem": "root", "path": "/b", "append": true,
         "contents": {"source": "data:,a", "compression": "gzip"}}]}}"#;
    assert_eq!(refusals(text, Os::FLATCAR), ["2 not-there storage.files.0.filesystem"]);
    let options = ReadOptions::new().skip("storage.files.0");
    let found = convert_with(text, &options, &Target::for_os(Os::FLATCAR)).unwrap_err();
    assert_eq!(places(&found), ["4 invalid-value storage.files.1.contents"]);
}

#[test]
fn a_kernel_setting_may_state_the_mode_that_it_has() {
    let config = |mode: u32| {
        let file = serde_json::json!({"filesystem": "root", "path": "/proc/sys/kernel/panic", "mode": mode, "contents": {"source": "data:,10"}});
        let text =
            serde_json::json!({"ignition": {"version": "2.3.0"}, "storage": {"files": [file]}})
                .to_string();
        Input::read(&text, &ReadOptions::new())?.render(&Target::for_os(Os::FLATCAR))
    };
    config(0o644).unwrap();
    assert!(config(0o600).unwrap_err().to_string().contains("leave out its mode"));
}

#[test]
fn validate_gives_the_verdict_of_the_engine_that_would_get_the_file() {
    let sources = [Source::new("value", BOOTSTRAP_DATA)];
    for target in [None, Some(Target::for_os(Os::FEDORA_COREOS))] {
        let found = validate(&sources, &ReadOptions::new(), target.as_ref());
        let errors = found.into_iter().filter(|it| it.is_error()).collect();
        assert_eq!(places(&errors), ["1 unsupported-version ignition.version"]);
    }
    let on_flatcar = validate(&sources, &ReadOptions::new(), Some(&Target::for_os(Os::FLATCAR)));
    assert!(!on_flatcar.has_errors(), "{on_flatcar}");
}
