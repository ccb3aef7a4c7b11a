//! The tables of docs/targets.md are what rendering gives.

use bootstrap_convert::model::Metadata;
use bootstrap_convert::{Engine, Os, Platform, Target, render};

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
            "disks: [{device: /dev/vdb, partitions: [{}]}]\nfilesystems: [{device: /dev/vdb1, format: xfs}]\nmounts: [{device: /dev/vdb1, path: /var/a}]\nswap: [{device: /var/swap, sizeMiB: 1}]",
        ),
        ("Resizing a partition", "disks: [{device: /dev/vda, partitions: [{resize: true}]}]"),
        (
            "A filesystem for `/var`",
            "filesystems: [{device: /dev/vdb1, format: xfs}]\nmounts: [{device: /dev/vdb1, path: /var}]",
        ),
        ("Packages", "packages: {install: [{name: a}]}"),
        ("Kernel modules and variables", "kernelModules: [a]\nsysctl: {a.b: 1}"),
        ("Kernel arguments", "kernelArguments: {present: [a]}"),
    ];
    let mut targets: Vec<_> =
        Os::ALL.iter().map(|os| (format!("`{}`", os.name), Target::for_os(os.clone()))).collect();
    targets.push(("`debian` with Ignition".into(), Target::new(Engine::Ignition).os(Os::DEBIAN)));
    let row = |title: &str, cell: &dyn Fn(&Target) -> String| {
        [title.to_string()]
            .into_iter()
            .chain(targets.iter().map(|(_, target)| cell(target)))
            .collect()
    };
    let mut rows =
        vec![row("Engine, and its spec", &|target| match target.os.as_ref().unwrap().ignition {
            Some(spec) if target.engine == Engine::Ignition => {
                format!("Ignition {}", &spec.as_str()[..3])
            }
            _ => target.engine.to_string(),
        })];
    for (title, body) in features {
        let renders = |target: &Target| {
            render(&machine(body), &target.clone().platform(Platform::AWS)).is_ok()
        };
        rows.push(row(title, &|target| if renders(target) { "yes" } else { "no" }.into()));
    }
    assert_documented(
        ["Feature".into()]
            .into_iter()
            .chain(targets.iter().map(|(name, _)| name.clone()))
            .collect(),
        rows,
    );
}

#[test]
fn metadata_and_limits_by_platform() {
    let row = |platform: &Platform| {
        let cells = Metadata::ALL.iter().map(|fact| {
            let machine =
                machine(&format!("files: [{{path: /etc/a, content: A, metadata: {{A: {fact}}}}}]"));
            match [Os::FLATCAR, Os::UBUNTU]
                .map(|os| render(&machine, &Target::for_os(os).platform(platform.clone())).is_ok())
            {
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
