use ignition_types::{Config, Version};

use crate::{json, read, summary, written};

#[test]
fn each_addition_sets_the_lowest_version_and_stands_in_the_way_below_it() {
    let file = |fields: &str| format!(r#""storage":{{"files":[{{"path":"/a",{fields}}}]}}"#);
    let luks =
        |fields: &str| format!(r#""storage":{{"luks":[{{"name":"a","device":"/d",{fields}}}]}}"#);
    let sha256 = format!(
        r#""contents":{{"source":"http://a","verification":{{"hash":"sha256-{:064}"}}}}"#,
        0
    );
    #[rustfmt::skip]
    let cases = [
        (1, r#""ignition":{"proxy":{"noProxy":["a"]}}"#.into(), "ignition.proxy"),
        (1, r#""ignition":{"config":{"replace":{"compression":"gzip"}}}"#.into(), "ignition.config.replace.compression"),
        (1, file(&sha256), "storage.files.0.contents.verification.hash"),
        (1, file(r#""contents":{"source":"http://a","httpHeaders":[{"name":"a"}]}"#), "storage.files.0.contents.httpHeaders"),
        (1, r#""storage":{"filesystems":[{"device":"/d","format":"xfs","mountOptions":["ro"]}]}"#.into(), "storage.filesystems.0.mountOptions"),
        (2, file(r#""append":[{"source":"gs://a/b"}]"#), "storage.files.0.append.0.source"),
        (2, luks(r#""label":"a""#), "storage.luks"),
        (2, r#""storage":{"disks":[{"device":"/d","partitions":[{"number":1,"resize":true}]}]}"#.into(), "storage.disks.0.partitions.0.resize"),
        (2, r#""passwd":{"groups":[{"name":"a","shouldExist":false}]}"#.into(), "passwd.groups.0.shouldExist"),
        (3, r#""kernelArguments":{"shouldNotExist":["a"]}"#.into(), "kernelArguments"),
        (3, r#""storage":{"filesystems":[{"device":"/d","format":"none"}]}"#.into(), "storage.filesystems.0.format"),
        (4, file(r#""contents":{"source":"arn:aws:s3:::a/b"}"#), "storage.files.0.contents.source"),
        (4, luks(r#""discard":true"#), "storage.luks.0.discard"),
        (4, luks(r#""openOptions":["a"]"#), "storage.luks.0.openOptions"),
        (4, luks(r#""clevis":{"tang":[{"url":"http://a","thumbprint":"b","advertisement":"{}"}]}"#), "storage.luks.0.clevis.tang.0.advertisement"),
        (5, luks(r#""cex":{"enabled":true}"#), "storage.luks.0.cex"),
        (6, luks(r#""clevis":{"custom":{"pin":"pkcs11","config":"{}"}}"#), "storage.luks.0.clevis.custom.pin"),
        (6, file(r#""mode":2541"#), "storage.files.0.mode"),
    ];
    for (minor, sections, path) in cases {
        let config = read(&json(6, &sections));
        assert_eq!(config.lowest_version(), Version::ALL[minor], "{sections}");
        let lowered = config.clone().retarget(Version::ALL[minor]).unwrap().value;
        assert_eq!(lowered, read(&json(minor, &sections)));
        assert_eq!(lowered.retarget(Version::V3_6).unwrap().value, config);
        let refusal = config.retarget(Version::ALL[minor - 1]).unwrap_err();
        assert_eq!(summary(&refusal), format!("E needs-newer-spec {path}"));
    }
}

#[test]
fn special_bits_do_not_come_alive_on_the_way_up() {
    let nodes = |mode: u32| {
        format!(
            r#""storage":{{"directories":[{{"path":"/a","mode":{mode}}}],"files":[{{"path":"/b","mode":{mode}}}]}}"#
        )
    };
    let (old, harmless) = (read(&json(5, &nodes(0o7755))), read(&json(6, &nodes(0o755))));
    assert_eq!(old.lowest_version(), Version::V3_0);
    let upgraded = old.clone().retarget(Version::V3_6).unwrap();
    assert_eq!((upgraded.value, upgraded.warnings.len()), (harmless.clone(), 2));
    assert_eq!(old.clone().into_latest(), harmless);
    assert_eq!(old.clone().merge_as_ignition(Config::new(Version::V3_6)), harmless);
    assert_eq!(Config::new(Version::V3_6).merge(old), harmless);
}

#[test]
fn an_upgrade_names_what_the_newer_spec_refuses() {
    let config = read(&json(2, r#""storage":{"links":[{"path":"/a"}]}"#));
    assert_eq!(written(&config.clone().into_latest())["storage"]["links"][0]["target"], "");
    let refusal = config.retarget(Version::V3_3).unwrap_err();
    assert_eq!(summary(&refusal), "E target-required storage.links.0.target");
}

#[test]
fn a_config_built_in_code_may_not_hold_what_its_spec_would_ignore() {
    let mut config = Config::new(Version::V3_2);
    config.kernel_arguments.should_exist.push("quiet".into());
    assert_eq!(summary(&config.validate()), "E needs-newer-spec kernelArguments");
}
