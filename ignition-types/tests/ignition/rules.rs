//! Each rule, as a table of spec, sections and findings.

use crate::{findings_of, json, summary};

#[rustfmt::skip]
const CASES: &[(usize, &str, &str)] = &[
    // Ignition's own settings.
    (1, r#""ignition":{"config":{"merge":[{}]}}"#, "E source-required ignition.config.merge.0"),
    (0, r#""ignition":{"config":{"merge":[{}]}}"#, ""),
    (1, r#""ignition":{"config":{"merge":[{"source":"data:,a"},{"source":"data:,a"}]}}"#, "E duplicate-entry ignition.config.merge.1"),
    (1, r#""ignition":{"config":{"merge":[{"source":"ftp://a"}]}}"#, "E source-required ignition.config.merge.0, E invalid-value ignition.config.merge.0.source"),
    (0, r#""ignition":{"config":{"replace":{"source":"data:,a","compression":"gzip"}}}"#, "W ignored-field ignition.config.replace.compression"),
    (0, r#""ignition":{"security":{"tls":{"certificateAuthorities":[{}]}}}"#, "E source-required ignition.security.tls.certificateAuthorities.0.source"),
    (1, r#""ignition":{"proxy":{"httpProxy":"http://a","httpsProxy":"http://a"}}"#, "W insecure-proxy ignition.proxy.httpsProxy"),
    (1, r#""ignition":{"proxy":{"httpProxy":"a:3128"}}"#, "E invalid-value ignition.proxy.httpProxy"),
    (3, r#""kernelArguments":{"shouldExist":["a"],"shouldNotExist":["b","a"]}"#, "E duplicate-entry kernelArguments.shouldNotExist.1"),
    (2, r#""kernelArguments":{}"#, "W ignored-field kernelArguments"),
    (2, r#""kernelArguments":7"#, "W ignored-field kernelArguments"),
    // Accounts.
    (3, r#""passwd":{"users":[{"name":"a","groups":["g","g"]},{"name":"a"}]}"#, "E duplicate-entry passwd.users.0.groups.1, E duplicate-entry passwd.users.1"),
    (3, r#""passwd":{"groups":[{"gid":1}]}"#, "W name-missing passwd.groups.0.name"),
    (1, r#""passwd":{"users":[{"name":"a","shouldExist":false}]}"#, "W ignored-field passwd.users.0.shouldExist"),
    // Files, directories and links.
    (3, r#""storage":{"files":[{"path":"/a/../b"},{}]}"#, "E invalid-value storage.files.0.path, E missing-key storage.files.1.path"),
    (3, r#""storage":{"directories":[{"path":"/a"}],"files":[{"path":"/a"}],"links":[{"path":"/a","target":"b"}]}"#, "E duplicate-entry storage.files.0, E duplicate-entry storage.links.0"),
    (3, r#""storage":{"files":[{"path":"/a/c/d"},{"path":"/a.b"},{"path":"/ab/c"}],"links":[{"path":"/a","target":"x"},{"path":"/a/b","target":"x"}]}"#, "E path-through-link storage.files.0, E path-through-link storage.links.1"),
    (3, r#""storage":{"files":[{"path":"/a","overwrite":true}]}"#, "E source-required storage.files.0.overwrite"),
    (3, r#""storage":{"files":[{"path":"/a","overwrite":true,"contents":{"source":"data:,a b"}}]}"#, "E invalid-value storage.files.0.contents.source"),
    (3, r#""storage":{"files":[{"path":"/a","user":{"id":0,"name":"root"}}]}"#, "E conflicting-fields storage.files.0.user"),
    (3, r#""storage":{"files":[{"path":"/a","mode":4096}]}"#, "E invalid-value storage.files.0.mode"),
    (5, r#""storage":{"files":[{"path":"/a","mode":644}]}"#, "W special-bits-ignored storage.files.0.mode"),
    (6, r#""storage":{"files":[{"path":"/a","mode":2541}]}"#, ""),
    (3, r#""storage":{"files":[{"path":"/a","append":[{"source":"data:,","httpHeaders":[{"name":"a"}]}]}]}"#, "E headers-without-http storage.files.0.append.0.httpHeaders"),
    (1, r#""storage":{"files":[{"path":"/a","contents":{"source":"gs://a/b"}}]}"#, "E needs-newer-spec storage.files.0.contents.source"),
    (3, r#""storage":{"links":[{"path":"/a"}]}"#, "E target-required storage.links.0.target"),
    (2, r#""storage":{"links":[{"path":"/a"}]}"#, ""),
    (3, r#""storage":{"directories":[{"path":"/d"}],"links":[{"path":"/a","target":"../d/","hard":true}]}"#, "E hard-link-to-directory storage.links.0"),
    (3, r#""storage":{"links":[{"path":"/a","target":"/b","hard":true,"group":{"id":1}}]}"#, "W hard-link-owner storage.links.0.group.id"),
    (3, r#""storage":{"files":[{"path":"/etc/systemd/system/a.path"},{"path":"/etc/systemd/system/a.path.d/b.conf"}]},"systemd":{"units":[{"name":"a.path","dropins":[{"name":"b.conf","contents":"[A]"}]}]}"#, "E path-of-unit storage.files.1.path"),
    // Block devices.
    (3, r#""storage":{"disks":[{"device":"/d","partitions":[{},{"number":1,"label":"a"},{"number":1},{"label":"a"}]}]}"#, "E partition-unidentified storage.disks.0.partitions.0, E duplicate-entry storage.disks.0.partitions.2, E duplicate-entry storage.disks.0.partitions.3"),
    (3, r#""storage":{"disks":[{"device":"/d","partitions":[{"number":1,"startMiB":1,"sizeMiB":9},{"number":2,"startMiB":10,"sizeMiB":5},{"number":3,"startMiB":14,"sizeMiB":0}]}]}"#, "E partitions-overlap storage.disks.0.partitions.1, E partitions-overlap storage.disks.0.partitions.2"),
    (3, r#""storage":{"disks":[{"device":"/d","partitions":[{"number":1,"shouldExist":false,"sizeMiB":1}]}]}"#, "E conflicting-fields storage.disks.0.partitions.0"),
    (3, r#""storage":{"disks":[{"device":"/d","partitions":[{"label":"a:b","typeGuid":"8300"}]}]}"#, "E invalid-value storage.disks.0.partitions.0.label, E invalid-value storage.disks.0.partitions.0.typeGuid"),
    (3, r#""storage":{"filesystems":[{"device":"/d","label":"a"}]}"#, "E format-required storage.filesystems.0.format, E format-required storage.filesystems.0.label"),
    (3, r#""storage":{"filesystems":[{"device":"/d","format":"zfs","label":"a"}]}"#, "E invalid-value storage.filesystems.0.format"),
    (3, r#""storage":{"filesystems":[{"device":"/d","format":"vfat","label":"123456789012"}]}"#, "E label-too-long storage.filesystems.0.label"),
    (2, r#""storage":{"filesystems":[{"device":"/d","format":"none"}]}"#, "E needs-newer-spec storage.filesystems.0.format"),
    (3, r#""storage":{"disks":[{"device":"/d","wipeTable":true}],"filesystems":[{"device":"/d"}]}"#, "W implicit-wipe storage.filesystems.0.device"),
    (3, r#""storage":{"disks":[{"device":"/d","partitions":[{"number":1}]}],"filesystems":[{"device":"/d"}]}"#, "W partitions-overwritten storage.filesystems.0.device"),
    (3, r#""storage":{"raid":[{"name":"a","level":"stripe","spares":1}]}"#, "E devices-required storage.raid.0.devices, E spares-unsupported storage.raid.0.level"),
    (3, r#""storage":{"raid":[{"name":"a","level":1,"devices":["sda"]}]}"#, "E wrong-type storage.raid.0.level, E invalid-value storage.raid.0.devices.0"),
    (3, r#""storage":{"luks":[{"name":"a","device":"/d","clevis":{"tpm2":true,"custom":{"pin":"sss"}}}]}"#, "E conflicting-fields storage.luks.0.clevis, E custom-pin-incomplete storage.luks.0.clevis.custom.config"),
    (2, r#""storage":{"luks":[{"name":"a","device":"/d","clevis":{"tpm2":true,"custom":{}}}]}"#, "E needs-newer-spec storage.luks.0.clevis"),
    (5, r#""storage":{"luks":[{"name":"a","device":"/d","clevis":{"custom":{"pin":"pkcs11","config":"{}"}}}]}"#, "E needs-newer-spec storage.luks.0.clevis.custom.pin"),
    (4, r#""storage":{"luks":[{"name":"a","device":"/d","clevis":{"tang":[{"url":"http://a","thumbprint":"","advertisement":"{"}]}}]}"#, "E invalid-value storage.luks.0.clevis.tang.0.thumbprint, E invalid-value storage.luks.0.clevis.tang.0.advertisement"),
    (5, r#""storage":{"luks":[{"name":"a","device":"/d","cex":{"enabled":true},"keyFile":{"source":"data:,a"}}]}"#, "E conflicting-fields storage.luks.0.cex"),
    // Units.
    (3, r#""systemd":{"units":[{"name":"a","contents":"[A]\nb\n"}]}"#, "E invalid-value systemd.units.0.name, E unit-syntax systemd.units.0.contents"),
    (3, r#""systemd":{"units":[{"name":"a.timer","dropins":[{"name":"b","contents":"[A] b"}]}]}"#, "E invalid-value systemd.units.0.dropins.0.name, E unit-syntax systemd.units.0.dropins.0.contents"),
    (3, r#""systemd":{"units":[{"name":"a.service","enabled":true,"contents":"[Install]\n"}]}"#, "W no-install-section systemd.units.0.contents"),
    (3, r#""systemd":{"units":[{"name":"a@b.service","enabled":true},{"name":"a@.service","contents":"[A]\nb=c"}]}"#, "W no-install-section systemd.units.0.contents"),
    // What serde_json would take and Ignition does not, and the other way round.
    (3, r#""storage":[]"#, "E wrong-type storage"),
    (3, r#""storage":{"files":[["/a"]]}"#, "E wrong-type storage.files.0"),
    (3, r#""storage":{"files":[{"path":"/a","contents":{"compression":{"gzip":null}}}]}"#, "E wrong-type storage.files.0.contents.compression"),
    (3, r#""storage":{"disks":[{"device":"/d","partitions":[{"number":null,"label":"a"}]}],"files":null}"#, ""),
    (3, r#""passwd":{"users":[{"name":"a","groups":[null]}]},"storage":null"#, "W null-value passwd.users.0.groups.0, W null-value storage"),
    (3, r#""storage":{"files":[{"path":"/a"}],"files":[{"mode":420}]}"#, "W duplicate-key storage.files"),
    (3, r#""Storage":{"files":[{"PATH":"a"}]}"#, "W key-case Storage, W key-case storage.files.0.PATH, E invalid-value storage.files.0.path"),
];

#[test]
fn each_rule_gives_its_findings_and_no_others() {
    for (minor, sections, expected) in CASES {
        assert_eq!(summary(&findings_of(&json(*minor, sections))), *expected, "{sections}");
    }
}

#[test]
fn duplicates_are_found_in_long_lists_too() {
    let files: Vec<_> = (0..100).map(|n| format!(r#"{{"path":"/{}"}}"#, n % 99)).collect();
    let config = json(3, &format!(r#""storage":{{"files":[{}]}}"#, files.join(",")));
    assert_eq!(summary(&findings_of(&config)), "E duplicate-entry storage.files.99");
}

#[test]
fn a_digest_that_nothing_can_match_is_warned_of() {
    let resource =
        format!(r#"{{"source":"data:,","verification":{{"hash":"sha256-{}"}}}}"#, "z".repeat(64));
    let config = json(1, &format!(r#""ignition":{{"config":{{"replace":{resource}}}}}"#));
    assert_eq!(
        summary(&findings_of(&config)),
        "W hash-not-hexadecimal ignition.config.replace.verification.hash"
    );
}
