//! Random valid configs. Names come from small pools, so that two configs have entries in common.

use ignition_types::{Config, Source};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use serde_json::{Value, json};

type Values = BoxedStrategy<Value>;

fn one_of<T: Into<Value> + Clone>(values: &[T]) -> Values {
    select(values.iter().cloned().map(Into::into).collect::<Vec<_>>()).boxed()
}

fn flag() -> Values {
    one_of(&[true, false])
}

fn text() -> Values {
    "(?s).{0,12}".prop_map(Value::from).boxed()
}

fn texts() -> Values {
    subsequence(vec!["a", "b", "c"], 0..3).prop_map(Value::from).boxed()
}

/// `base`, and each of `fields` one time in three.
fn object(base: Value, fields: Vec<(&'static str, Values)>) -> Values {
    let maybe =
        |(key, value): (&'static str, Values)| (Just(key), prop::option::weighted(0.33, value));
    let add = move |fields: Vec<(&str, Option<Value>)>| {
        let mut object = base.clone();
        for (key, value) in fields.into_iter().filter_map(|(key, value)| Some((key, value?))) {
            object[key] = value;
        }
        object
    };
    fields.into_iter().map(maybe).collect::<Vec<_>>().prop_map(add).boxed()
}

/// Up to two items, whose `key` is `pattern` with a number for its `#`.
fn list(key: &'static str, pattern: &'static str, item: Values) -> Values {
    let named = move |(number, mut item): (usize, Value)| {
        item[key] = pattern.replace('#', &number.to_string()).into();
        item
    };
    prop::collection::btree_map(0..3usize, item, 0..3)
        .prop_map(move |items| items.into_iter().map(named).collect())
        .boxed()
}

fn resource() -> Values {
    let inline = any::<Vec<u8>>().prop_map(|bytes| json!({"source": Source::from_bytes(&bytes)}));
    let remote = one_of(&["s3://a/b", "gs://a/b", "arn:aws:s3:::a/b", "tftp://a/b"])
        .prop_map(|source| json!({"source": source}));
    let hash = |name: &str, digits| json!({"hash": format!("{name}-{}", "0".repeat(digits))});
    let http = object(
        json!({"source": "https://example.com/a"}),
        vec![
            ("compression", one_of(&["", "gzip"])),
            (
                "httpHeaders",
                list("name", "X-#", object(json!({}), vec![("value", one_of(&["a", "b"]))])),
            ),
            ("verification", one_of(&[hash("sha256", 64), hash("sha512", 128)])),
        ],
    );
    prop_oneof![6 => inline, 1 => remote, 2 => http].boxed()
}

fn storage() -> Values {
    let owner = || one_of(&[json!({"id": 7}), json!({"name": "core"})]);
    let mode = || one_of(&[0, 0o600, 0o644, 0o755, 0o4755]);
    let partition = object(json!({}), vec![("sizeMiB", one_of(&[0, 64])), ("resize", flag())]);
    let tang = object(json!({"thumbprint": "a"}), vec![("advertisement", one_of(&["{}"]))]);
    let custom = |pin: &str| json!({"custom": {"pin": pin, "config": "{}"}});
    let clevis = prop_oneof![
        object(
            json!({}),
            vec![
                ("tpm2", flag()),
                ("tang", list("url", "http://tang#", tang)),
                ("custom", one_of(&[json!({"needsNetwork": false})]))
            ]
        ),
        one_of(&[custom("sss"), custom("pkcs11")]),
    ];
    object(
        json!({}),
        vec![
            (
                "disks",
                list(
                    "device",
                    "/dev/disk#",
                    object(
                        json!({}),
                        vec![("wipeTable", flag()), ("partitions", list("label", "p#", partition))],
                    ),
                ),
            ),
            (
                "raid",
                list(
                    "name",
                    "md#",
                    object(
                        json!({"level": "mirror", "devices": ["/dev/a"]}),
                        vec![("options", texts())],
                    ),
                ),
            ),
            (
                "luks",
                list(
                    "name",
                    "crypt#",
                    object(
                        json!({"device": "/dev/a"}),
                        vec![
                            ("keyFile", resource()),
                            ("clevis", clevis.boxed()),
                            ("discard", flag()),
                            ("openOptions", texts()),
                            ("cex", one_of(&[json!({"enabled": false})])),
                        ],
                    ),
                ),
            ),
            (
                "filesystems",
                list(
                    "device",
                    "/dev/part#",
                    object(
                        json!({"format": "ext4"}),
                        vec![
                            ("format", one_of(&["xfs", "swap", "none"])),
                            ("path", one_of(&["", "/var"])),
                            ("mountOptions", texts()),
                        ],
                    ),
                ),
            ),
            (
                "directories",
                list(
                    "path",
                    "/directory#",
                    object(json!({}), vec![("mode", mode()), ("group", owner())]),
                ),
            ),
            (
                "files",
                list(
                    "path",
                    "/file#",
                    object(
                        json!({}),
                        vec![
                            ("mode", mode()),
                            ("user", owner()),
                            ("contents", resource()),
                            ("append", resource().prop_map(|piece| json!([piece])).boxed()),
                        ],
                    ),
                ),
            ),
            (
                "links",
                list(
                    "path",
                    "/link#",
                    object(
                        json!({"target": "/file0"}),
                        vec![("hard", flag()), ("overwrite", flag())],
                    ),
                ),
            ),
        ],
    )
}

/// A valid config of the latest spec.
pub(crate) fn config() -> impl Strategy<Value = Config> {
    let unit_text =
        || one_of(&["[Service]\nExecStart=/bin/echo \\\n \"é\"\n[Install]\nWantedBy=a.target\n"]);
    let dropins = list("name", "#.conf", object(json!({}), vec![("contents", unit_text())]));
    let unit = object(
        json!({}),
        vec![("enabled", flag()), ("contents", unit_text()), ("dropins", dropins)],
    );
    let user = object(
        json!({}),
        vec![
            ("gecos", text()),
            ("passwordHash", text()),
            ("groups", texts()),
            ("shouldExist", flag()),
        ],
    );
    let ignition = object(
        json!({"version": "3.6.0"}),
        vec![
            (
                "config",
                object(
                    json!({}),
                    vec![
                        ("replace", resource()),
                        ("merge", resource().prop_map(|child| json!([child])).boxed()),
                    ],
                ),
            ),
            ("proxy", object(json!({}), vec![("noProxy", texts())])),
            (
                "timeouts",
                object(json!({}), vec![("httpTotal", any::<i64>().prop_map(Value::from).boxed())]),
            ),
        ],
    );
    let sections = object(
        json!({}),
        vec![
            ("kernelArguments", object(json!({}), vec![("shouldExist", texts())])),
            (
                "passwd",
                list("name", "user#", user).prop_map(|users| json!({"users": users})).boxed(),
            ),
            (
                "systemd",
                list("name", "unit#.service", unit)
                    .prop_map(|units| json!({"units": units}))
                    .boxed(),
            ),
        ],
    );
    (sections, ignition, storage()).prop_map(|(mut config, ignition, storage)| {
        (config["ignition"], config["storage"]) = (ignition, storage);
        serde_json::from_value(config).unwrap()
    })
}
