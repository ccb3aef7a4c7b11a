//! Who prepares a disk, and what is refused.

use bootstrap_convert::cloud_init::Command;
use bootstrap_convert::kubeadm::{Options, Role};
use bootstrap_convert::model::Machine;
use bootstrap_convert::{
    Engine, Input, Os, Outcome, ReadOptions, Source, Target, cloud_init, render,
};
use serde_json::{Value, json};

use crate::{assert_engines_accept, machine, summary};

fn config(body: &str) -> Value {
    let target = Target::for_os(Os::FEDORA_COREOS);
    serde_json::from_slice(render(&machine(body), &target).unwrap().value.as_bytes()).unwrap()
}

#[test]
fn ignition_is_left_only_what_it_cannot_lose_data_over() {
    let table = [
        ("disks: [{device: /dev/vdb, partitions: [{}]}]", false),
        ("disks: [{device: /dev/vdb, partitions: [{}], wipe: true}]", true),
        ("disks: [{device: /dev/vdb, partitions: [{}], early: true}]", true),
        ("disks: [{device: /dev/vdb, partitions: [{}], wipe: true, table: mbr}]", false),
        ("disks: [{device: /dev/disk/by-id/coreos-boot-disk, partitions: [{label: var}]}]", true),
        ("filesystems: [{device: /dev/vdb, format: xfs}]", false),
        ("filesystems: [{device: /dev/nvme1n1, format: xfs}]", false),
        ("filesystems: [{device: /dev/loop1, format: xfs}]", false),
        ("filesystems: [{device: /dev/disk/azure/scsi1/lun0, format: xfs}]", false),
        ("filesystems: [{device: /dev/vdb, format: xfs, wipe: true}]", true),
        ("filesystems: [{device: /dev/nvme1n1p1, format: xfs}]", true),
        ("filesystems: [{device: PARTLABEL=a, format: xfs}]", true),
        (
            "disks: [{device: /dev/vdb, partitions: [{}]}]\nfilesystems: [{device: /dev/vdb1, format: xfs, wipe: true}]",
            false,
        ),
    ];
    for (body, is_native) in table {
        let config = config(body);
        let storage = &config["storage"];
        assert_eq!(
            storage["disks"].is_array() || storage["filesystems"].is_array(),
            is_native,
            "{body}"
        );
        assert_eq!(config["systemd"].is_null(), is_native, "{body}");
    }
}

#[test]
fn a_wiped_disk_is_ignitions_own_work() {
    let config = config(
        "disks: [{device: /dev/vdb, wipe: true, partitions: [{label: b}, {number: 1, size: {mib: 5}, type: '82'}]}]
filesystems: [{device: /dev/vdb2, format: xfs, label: a b}]
mounts: [{device: LABEL=a b, path: /var/my-%data, options: [nofail]}]",
    );
    let expected = json!({
        "disks": [{"device": "/dev/vdb", "wipeTable": true, "partitions": [
            {"number": 1, "sizeMiB": 5, "typeGuid": "0657FD6D-A4AB-43C4-84E5-0933C84B4F4F"}, {"number": 2, "label": "b"},
        ]}],
        "filesystems": [{"device": "/dev/vdb2", "format": "xfs", "label": "a b", "path": "/var/my-%data", "mountOptions": ["nofail"]}],
    });
    for list in ["disks", "filesystems"] {
        assert_eq!(config["storage"][list], expected[list]);
    }
    let unit = &config["systemd"]["units"][0];
    assert_eq!(unit["name"], r"var-my\x2d\x25data.mount");
    let end = "What=/dev/disk/by-label/a\\x20b\nWhere=/var/my-%%data\nType=xfs\nOptions=nofail\n\n[Install]\nWantedBy=local-fs.target\n";
    assert!(unit["contents"].as_str().unwrap().ends_with(end), "{unit}");
}

#[test]
fn what_cannot_be_mounted_in_time_is_refused() {
    let (coreos, cloud_init) = (Target::for_os(Os::FEDORA_COREOS), Target::new(Engine::CloudInit));
    let var =
        "filesystems: [{device: /dev/vdb, format: xfs}]\nmounts: [{device: /dev/vdb, path: /var}]";
    let table = [
        (var, &coreos, "unsupported mounts.0.path"),
        (var, &cloud_init, "unsupported mounts.0.path"),
        ("mounts: [{device: /dev/vdb, path: /var/home}]", &coreos, "unsupported mounts.0.path"),
        ("mounts: [{device: /dev/vdb, path: /mnt/a}]", &coreos, "unsupported mounts.0.path"),
        ("mounts: [{device: /dev/vdb, path: /data}]", &coreos, "read-only mounts.0.path"),
        ("swap: [{device: /swap, sizeMiB: 1}]", &coreos, "read-only swap.0.device"),
        (
            "mounts: [{device: 'a:/b', path: /var/opt}]\nfiles: [{path: /opt/a}]",
            &coreos,
            "unsupported mounts.0.path",
        ),
        (
            "mounts: [{device: a, path: /a}]\nunits: [{name: a.mount, contents: \"[Mount]\\nWhat=/dev/a\"}]",
            &cloud_init,
            "duplicate mounts.0.path",
        ),
        (
            "mounts: [{device: a, path: /a, options: ['ro,x-systemd.makefs']}]",
            &cloud_init,
            "unsupported mounts.0.options",
        ),
        ("disks: [{device: /dev/vdb, early: true, table: mbr}]", &coreos, "unsupported disks.0"),
        (
            "disks: [{device: /dev/vda, partitions: [{resize: true}]}]",
            &cloud_init,
            "unsupported disks.0.partitions.0.resize",
        ),
    ];
    for (body, target, expected) in table {
        assert_eq!(summary(&render(&machine(body), target).unwrap_err()), [expected], "{body}");
    }
    assert!(render(&machine(&var.replace("xfs", "xfs, early: true")), &coreos).is_ok());
}

#[test]
#[ignore = "needs the rig"]
fn the_engines_accept_the_output() {
    let disks = Machine::from_yaml(include_str!("boot/machines/disks.yaml")).unwrap().value;
    let under_mnt = machine("mounts: [{device: /dev/vdb, path: /mnt/a}]");
    assert_engines_accept(&[("disks".into(), disks), ("under /mnt".into(), under_mnt)]);
}

#[test]
fn the_file_of_a_feature_on_a_late_mount_is_written_once_that_is_mounted() {
    let with_mount = |device: &str| {
        let body = format!(
            "caCertificates: ['-----BEGIN CERTIFICATE----- MIIB -----END CERTIFICATE-----']\n\
             mounts: [{{device: '{device}', path: /usr/local, options: [nofail]}}]"
        );
        render(&machine(&body), &Target::new(Engine::Ignition).os(Os::DEBIAN))
    };
    let output = with_mount("/dev/vdb1").unwrap().value;
    let files = crate::decode::from_ignition(output.as_bytes());
    let certificate = "/usr/local/share/ca-certificates/firstboot-1.crt";
    assert!(files[certificate].bytes.starts_with(b"-----BEGIN CERTIFICATE-----\nMIIB\n"));
    let config: Value = serde_json::from_slice(output.as_bytes()).unwrap();
    assert!(!config["storage"].to_string().contains(&format!("\"{certificate}\"")));
    assert!(config["systemd"].to_string().contains("Requires=usr-local.mount"), "{config}");
    assert_eq!(summary(&with_mount("server:/export").unwrap_err()), ["unsupported mounts.0.path"]);
}

#[test]
fn partitions_that_ignition_would_stop_at_are_refused() {
    for partitions in [
        "{startMiB: 1, size: {mib: 9}}, {startMiB: 5, size: {mib: 9}}",
        "{number: 1, label: a, size: {mib: 9}}, {number: 2, label: a}",
    ] {
        let disks =
            format!("disks: [{{device: /dev/sdb, wipe: true, partitions: [{partitions}]}}]");
        let target = bootstrap_convert::Target::new(bootstrap_convert::Engine::Ignition);
        let refusal = bootstrap_convert::render(&crate::machine(&disks), &target).unwrap_err();
        assert_eq!(crate::summary(&refusal), ["unsupported disks.0.partitions"]);
    }
}

fn layers(texts: &[&str]) -> Result<Machine, Vec<String>> {
    let sources = Vec::from_iter(texts.iter().map(|text| Source::new("input", *text)));
    let read = Input::read_layers(&sources, &ReadOptions::new());
    read.map(Input::into_machine)
        .map_err(|found| found.iter().map(|it| it.code.to_string()).collect())
}

fn for_ubuntu(text: &str) -> Outcome<String> {
    let rendered =
        Input::read(text.as_bytes(), &ReadOptions::new().kubeadm(Options::new(Role::None)))?
            .render(&Target::for_os(Os::UBUNTU))?;
    Ok(rendered.map(|user_data| String::from_utf8(user_data.into_bytes()).unwrap()))
}

/// The last line of each entry's `cmd` if that starts with a guard, and where the warnings about those point.
fn guards(text: &str) -> (Vec<Option<String>>, Vec<String>) {
    let rendered = for_ubuntu(text).unwrap();
    let config = cloud_init::Source::new(&rendered.value).unwrap().read().unwrap().value;
    let guards = config.fs_setup.iter().map(|entry| match &entry.cmd {
        Some(Command::Shell(script)) if script.contains("wipefs") => {
            script.lines().last().map(Into::into)
        }
        _ => None,
    });
    let warnings = rendered.warnings.iter().filter(|it| it.message.contains("`cmd` that checks"));
    (guards.collect(), warnings.map(|it| format!("{} {}", it.code, it.path)).collect())
}

#[test]
fn only_a_request_to_destroy_data_returns_to_cloud_init_unguarded() {
    let disks = "device_aliases: {gone: /dev/sdc}\ndisk_setup: {gone: {layout: true, overwrite: true}, /dev/sdd: {overwrite: true}}";
    let table = [
        (
            "device: /dev/sdb, filesystem: ext4, partition: none, overwrite: false",
            Some(r#"mkfs.ext4 -F "$d""#),
        ),
        (
            "device: ephemeral0.1, filesystem: swap, label: \"5% 'a'\"",
            Some(r#"mkswap -L '5%% '\''a'\''' -f "$d""#),
        ),
        (
            "device: /dev/md0, filesystem: ext4, extra_opts: [-F, -m, '0']",
            Some(r#"mkfs.ext4 -F -m 0 "$d""#),
        ),
        ("device: /dev/sdb, cmd: 'mkfs %(device)s'", Some("mkfs %(device)s")),
        ("device: /dev/sdb, filesystem: xfs, overwrite: true", None),
        ("device: /dev/sdc1, filesystem: xfs", None),
        ("device: gone.1, filesystem: xfs", None),
        ("device: gone.1, filesystem: xfs, overwrite: false", Some(r#"mkfs.xfs -f "$d""#)),
        ("device: /dev/sdd, filesystem: xfs, partition: none", Some(r#"mkfs.xfs -f "$d""#)),
    ];
    for (entry, mkfs) in table {
        let text = format!("#cloud-config\n{disks}\nfs_setup: [{{{entry}}}]");
        let warnings = Vec::from_iter(mkfs.map(|_| "differs-from-upstream fs_setup.0".to_owned()));
        assert_eq!(guards(&text), (vec![mkfs.map(Into::into)], warnings), "{entry}");
        let once = for_ubuntu(&text).unwrap().value;
        assert_eq!(for_ubuntu(&once).unwrap().value, once, "{entry}");
    }
}

#[test]
fn templates_stored_models_and_kubeadm_are_guarded_too() {
    let template = "## template: jinja\n#cloud-config\nfs_setup:\n- device: /dev/sdb\n  filesystem: xfs\n  label: a{{ v1['region'] }}";
    let rendered = for_ubuntu(template).unwrap().value;
    assert!(rendered.contains(r#"mkfs.xfs -L 'a{{ v1['region'] }}' -f "$d""#), "{rendered}");

    let mkfs = Some(r#"mkfs.ext4 -F "$d""#.to_owned());
    let stored =
        "firstboot: v1\nnative: {cloudConfig: {fs_setup: [{device: /dev/sdb, filesystem: ext4}]}}";
    let warning = "differs-from-upstream native.cloudConfig.fs_setup.0";
    assert_eq!(guards(stored), (vec![mkfs.clone()], vec![warning.into()]));

    let kubeadm = "apiVersion: bootstrap.cluster.x-k8s.io/v1beta1\nkind: KubeadmConfig\nmetadata: {name: a}\n\
        spec: {diskSetup: {filesystems: [{device: ephemeral0.1, filesystem: ext4, replaceFS: ntfs}]}}";
    let warning = "differs-from-upstream spec.diskSetup.filesystems.0";
    assert_eq!(guards(kubeadm), (vec![mkfs], vec![warning.into()]));
}

#[test]
fn a_part_that_stays_as_written_may_not_format_unasked() {
    let entry = "fs_setup: [{device: /dev/sdb, filesystem: ext4}]";
    let table = [
        (format!("#cloud-config\n{entry}"), true),
        (format!("#cloud-config-archive\n- {{type: text/cloud-config, content: '{entry}'}}"), true),
        (format!("## template: jinja\n#cloud-config\n{{% if a %}}\n{entry}\n{{% endif %}}"), true),
        (format!("#cloud-config\n{}", entry.replace("ext4", "ext4, overwrite: true")), false),
        (
            format!(
                "## template: jinja\n#cloud-config\n{}",
                entry.replace("/dev/sdb", "{{ ds.meta_data.a }}")
            ),
            true,
        ),
        ("## template: jinja\n#cloud-config\nfs_setup: {{ ds.meta_data.a }}".into(), true),
        (format!("#cloud-config\n# {entry}\nhostname: a"), false),
        (format!("#!/bin/sh\necho '{entry}'"), false),
    ];
    for (part, is_refused) in table {
        let model = machine(&format!("native: {{parts: [{{content: {}}}]}}", json!(part)));
        let refusal = render(&model, &Target::for_os(Os::UBUNTU)).err();
        let expected = is_refused.then(|| vec!["unsupported native.parts.0".to_owned()]);
        assert_eq!(refusal.as_ref().map(summary), expected, "{part}");
    }
}

#[test]
fn a_wipe_is_seen_through_labels_and_uuids() {
    const ID: &str = "0FC63DAF-8483-4772-8E79-3D69D8477DE4";
    let model = |body: &str| {
        format!("firstboot: v1\n{body}").replace("{ID}", ID).replace("{id}", &ID.to_lowercase())
    };
    let wipers = [
        model(
            "disks: [{device: /dev/sdb, wipe: true, partitions: [{label: p, guid: {ID}}]}]\n\
            filesystems: [{device: PARTLABEL=p, format: xfs, label: a.1, uuid: {ID}}]",
        ),
        format!(
            "variant: fcos\nversion: 1.4.0\nstorage:\n  disks: [{{device: /dev/sdb, wipe_table: true, partitions: [{{label: p, guid: {ID}}}]}}]\n  \
             filesystems: [{{device: /dev/disk/by-partlabel/p, format: xfs, label: a.1, uuid: {ID}}}]"
        ),
    ];
    for wiper in &wipers {
        for device in
            ["LABEL=a.1", "UUID={id}", "PARTUUID={id}", "PARTLABEL=p", "/dev/disk/by-label/a.1"]
        {
            let line = model(&format!("native: {{cloudConfig: {{mounts: [['{device}', /srv]]}}}}"));
            let mount = model(&format!("mounts: [{{device: '{device}', path: /srv}}]"));
            for user in
                [&mount, &line].into_iter().take(if device.starts_with('/') { 1 } else { 2 })
            {
                assert_eq!(layers(&[user, wiper]).unwrap_err(), ["conflict"], "{user}");
                assert!(layers(&[wiper, user]).is_ok(), "{user}");
            }
        }
        assert!(layers(&[&model("mounts: [{device: LABEL=b, path: /srv}]"), wiper]).is_ok());
    }

    let keeps = model("filesystems: [{device: /dev/sdb1, format: xfs, label: a}]");
    let wipes = model("filesystems: [{device: LABEL=a, format: xfs, wipe: true}]");
    for pair in [[&*keeps, &wipes], [&wipes, &keeps]] {
        assert_eq!(layers(&pair).unwrap_err(), ["conflict"]);
    }
}
