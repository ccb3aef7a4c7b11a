//! The tables of docs/targets.md are what rendering gives.

use std::collections::BTreeMap;

use bootstrap_convert::model::Metadata;
use bootstrap_convert::{Engine, Map, Os, Platform, Release, Target, render};

use crate::platforms::{using, with_releases};
use crate::{KEY, machine};

fn assert_documented(heading: Vec<String>, rows: Vec<Vec<String>>) {
    let rule = vec!["---".to_string(); heading.len()];
    let lines =
        [heading, rule].into_iter().chain(rows).map(|cells| format!("| {} |\n", cells.join(" | ")));
    let table = format!("\n\n{}\n", lines.collect::<String>());
    let page = std::fs::read_to_string(testkit::repository("docs/targets.md")).unwrap();
    assert!(page.contains(&table), "docs/targets.md should have:{table}");
}

#[test]
fn features_by_target() {
    let keys = format!("defaultUser: {{sshAuthorizedKeys: [{KEY}]}}");
    let features = [
        (
            "Users, files, units and commands",
            "users: [{name: a}]\nfiles: [{path: /etc/a}]\nunits: [{name: a.service}]\ncommands: [{name: a, script: a}]",
        ),
        ("Host name, time zone and NTP", "hostname: a\ntimezone: UTC\nntp: {servers: [a]}"),
        (
            "CA certificates",
            "caCertificates: ['-----BEGIN CERTIFICATE----- MIIB -----END CERTIFICATE-----']",
        ),
        ("SSH password login", "sshPasswordLogin: true"),
        ("Keys for the default user", &keys),
        ("Metadata", "files: [{path: /etc/a, content: A, metadata: {A: providerId}}]"),
        ("Files from `https`", "files: [{path: /etc/a, source: {url: 'https://a/b'}}]"),
        (
            "Files from `s3`, `gs` and `tftp`",
            "files: [{path: /etc/a, source: {url: 's3://a/b'}}, {path: /etc/b, source: {url: 'gs://a/b'}}, {path: /etc/c, source: {url: 'tftp://a/b'}}]",
        ),
        ("Files in `/usr/local`", "files: [{path: /usr/local/a}]"),
        ("Files elsewhere in `/usr`", "files: [{path: /usr/a}]"),
        ("New directories in `/`", "directories: [{path: /a}]"),
        (
            "Partitions, filesystems, mounts and swap",
            "disks: [{device: /dev/vdb, partitions: [{}]}]\nfilesystems: [{device: /dev/vdb1, format: ext4}]\nmounts: [{device: /dev/vdb1, path: /var/a}]\nswap: [{device: /var/swap, sizeMiB: 1}]",
        ),
        ("Making an XFS filesystem", "filesystems: [{device: /dev/vdb1, format: xfs}]"),
        ("Making a Btrfs filesystem", "filesystems: [{device: /dev/vdb1, format: btrfs}]"),
        ("Resizing a partition", "disks: [{device: /dev/vda, partitions: [{resize: true}]}]"),
        (
            "A filesystem for `/var`",
            "filesystems: [{device: /dev/vdb1, format: ext4}]\nmounts: [{device: /dev/vdb1, path: /var}]",
        ),
        ("Packages", "packages: {install: [{name: a}]}"),
        ("Kernel modules and variables", "kernelModules: [a]\nsysctl: {a.b: 1}"),
        ("Kernel arguments", "kernelArguments: {present: [a]}"),
    ];
    let mut targets: Vec<_> =
        Os::ALL.iter().map(|os| (format!("`{}`", os.name), Target::for_os(os.clone()))).collect();
    targets.push(("`debian` with Ignition".into(), Target::new(Engine::Ignition).os(Os::DEBIAN)));
    let row = |(title, body): (&str, &str)| {
        let machine = machine(body);
        let renders =
            |target: &Target| render(&machine, &target.clone().platform(Platform::AWS)).is_ok();
        let refusing = targets.iter().filter(|(_, target)| !renders(target));
        let mut names: Vec<_> = refusing.map(|(name, _)| name.as_str()).collect();
        for engine in ["Ignition", "cloud-init"] {
            let all = targets.iter().filter(|(_, target)| target.engine.to_string() == engine);
            let all: Vec<_> = all.map(|(name, _)| name.as_str()).collect();
            if all.iter().all(|name| names.contains(name)) {
                names.retain(|name| !all.contains(name));
                names.insert(0, engine);
            }
        }
        vec![title.into(), if names.is_empty() { "None".into() } else { names.join(", ") }]
    };
    assert_documented(
        vec!["Feature".into(), "Targets that refuse it".into()],
        features.map(row).into(),
    );
}

#[test]
fn engines_by_system() {
    let row = |os: &Os| {
        let or_none = |text: Option<String>| text.unwrap_or("no".into());
        let spec = os.ignition.map(|spec| spec.as_str()[..3].to_owned());
        let cloud_init = os.oldest.cloud_init.map(|release| release.to_string());
        vec![format!("`{}`", os.name), or_none(spec), or_none(cloud_init)]
    };
    let heading = ["System", "Ignition spec", "Oldest cloud-init"].map(String::from);
    let page = std::fs::read_to_string(testkit::repository("docs/targets.md")).unwrap();
    // Each row ends with the releases that it stands for, in words.
    for cells in [heading.to_vec()].into_iter().chain(Os::ALL.iter().map(row)) {
        let start = format!("\n| {} | ", cells.join(" | "));
        assert!(page.contains(&start), "docs/targets.md should have:{start}");
    }
}

/// Whether an image with the newest programs is told `fact`.
fn is_told(fact: Metadata, engine: Engine, platform: &Platform) -> bool {
    let os = if engine == Engine::Ignition { Os::FLATCAR } else { Os::UBUNTU };
    let target = Target::for_os(with_releases(os, "26.2", "5.10")).platform(platform.clone());
    render(&using(fact), &target).is_ok()
}

#[test]
fn metadata_that_known_systems_lack() {
    let has_source = |os: &Os, engine| {
        os.has_engine(engine) && (engine == Engine::CloudInit || os.afterburn.is_some())
    };
    let mut rows = Vec::new();
    for platform in Platform::ALL {
        let mut systems_by_values = BTreeMap::<_, Vec<_>>::new();
        for engine in [Engine::Ignition, Engine::CloudInit] {
            let told: Vec<_> =
                Metadata::ALL.iter().filter(|&&it| is_told(it, engine, platform)).collect();
            for os in Os::ALL.iter().filter(|os| has_source(os, engine)) {
                let target = Target::new(engine).os(os.clone()).platform(platform.clone());
                let refused = told.iter().filter(|&&&it| render(&using(it), &target).is_err());
                let refused: Vec<_> = refused.map(|fact| format!("`{fact}`")).collect();
                let values =
                    if refused.len() == told.len() { "All".into() } else { refused.join(", ") };
                let suffix = if engine == os.engine { "" } else { " with Ignition" };
                systems_by_values.entry(values).or_default().push(format!("`{}`{suffix}", os.name));
            }
        }
        systems_by_values.remove("");
        let row = |(values, systems): (_, Vec<_>)| {
            vec![format!("`{}`", platform.name), values, systems.join(", ")]
        };
        rows.extend(systems_by_values.into_iter().map(row));
    }
    assert_documented(
        ["Platform", "Values", "Systems that refuse them"].map(String::from).into(),
        rows,
    );
}

#[test]
fn metadata_and_limits_by_platform() {
    let row = |platform: &Platform| {
        let cells = Metadata::ALL.iter().map(|fact| {
            match [Engine::Ignition, Engine::CloudInit].map(|it| is_told(*fact, it, platform)) {
                [true, true] => "both",
                [true, false] => "Ignition",
                [false, true] => "cloud-init",
                [false, false] => "no",
            }
        });
        let limit = platform.limit.map_or("none".into(), |limit| limit.to_string());
        [format!("`{}`", platform.name), limit].into_iter().chain(cells.map(String::from)).collect()
    };
    let heading = ["Platform".into(), "Bytes".into()]
        .into_iter()
        .chain(Metadata::ALL.iter().map(|fact| format!("`{fact}`")));
    assert_documented(heading.collect(), Platform::ALL.iter().map(row).collect());
}

#[test]
fn first_releases_by_platform() {
    let cell = |since: &Map<Metadata, Release>, keys: &Map<Metadata>| {
        let facts: Vec<_> = since.iter().map(|(fact, _)| format!("`{fact}`")).collect();
        match since.iter().map(|(_, release)| release).max() {
            None => "any".to_string(),
            Some(release) if facts.len() == keys.iter().count() => release.to_string(),
            Some(release) => format!("{release} for {}", facts.join(", ")),
        }
    };
    let row = |it: &Platform| {
        let cells = [
            it.ignition_since.map_or("any".into(), |release| release.to_string()),
            cell(&it.afterburn_since, &it.afterburn),
            cell(&it.instance_data_since, &it.instance_data),
        ];
        let is_listed = cells.iter().any(|cell| cell != "any");
        is_listed.then(|| [format!("`{}`", it.name)].into_iter().chain(cells).collect())
    };
    let heading = ["Platform", "Ignition", "Afterburn", "cloud-init"].map(String::from);
    assert_documented(heading.into(), Platform::ALL.iter().filter_map(row).collect());
}
