//! Mounts on the rig, and disks in a virtual machine. A boot there takes a minute, so each has many disks.

use bootstrap_convert::cloud_init::{self as cloud, CloudConfig};
use bootstrap_convert::ignition::Config;
use bootstrap_convert::{Engine, Input, Os, ReadOptions, Target};
use serde_json::json;

use super::Booted;
use super::vm::{Disks, expect_shared};
use crate::machine;

/// The disks that `machines/disks.yaml` finds.
pub(super) const DISKS: [(&str, &str); 5] = [
    ("empty", "empty"),
    ("dos", "empty"),
    ("used", "used"),
    ("wiped", "used"),
    ("parted", "parted"),
];

pub(super) const PROBE: &str = r#"
systemctl --failed --plain --no-legend
for disk in empty wiped dos; do echo $disk $(partx -gro NR,SIZE,NAME /dev/disk/by-id/virtio-$disk); done
for path in my-data new used old bound; do echo $path $(findmnt -no LABEL /srv/$path) $(ls /srv/$path); done
findmnt -no OPTIONS /srv/my-data | grep -o noatime
swapon --noheadings --show=TYPE | sort
cat /srv/my-data/seed /srv/new/seed /srv/used/kept /srv/old/kept /srv/used/command
"#;

/// The user-data for an input of any format, in which `@` stands for the start of a disk's path.
fn rendered(input: &str, engine: Engine) -> Vec<u8> {
    let input = input.replace('@', "/dev/disk/by-id/virtio-");
    let read = Input::read(input.as_bytes(), &ReadOptions::new()).unwrap();
    read.render(&Target::new(engine).os(Os::DEBIAN)).unwrap().value.into_bytes()
}

/// The script that prepares the disks.
fn disk_script(user_data: &[u8], engine: Engine) -> String {
    if engine == Engine::Ignition {
        let files = Config::parse(str::from_utf8(user_data).unwrap()).unwrap().value.storage.files;
        let file = files.iter().find(|file| file.path.ends_with("/disks.sh")).unwrap();
        return String::from_utf8(file.contents.source.as_ref().unwrap().inline_bytes().unwrap())
            .unwrap();
    }
    let config = CloudConfig::from_yaml(str::from_utf8(user_data).unwrap()).unwrap().value;
    let [cloud::Command::Shell(script)] = &config.bootcmd[..] else { panic!("one script") };
    format!("rm -f /var/lib/cloud/instance/firstboot\n{script}")
}

#[test]
#[ignore = "needs the rig"]
fn files_land_on_mounts_that_are_made_in_order() {
    let model = "mounts:
  - {device: /srv/b/inner, path: /srv/a, type: none, options: [bind]}
  - {device: tmpfs, path: /srv/b, type: tmpfs, options: [mode=0755]}
files: [{path: /srv/a/seed, content: seed}]";
    let booted = Booted::new(&machine(model), 1, &[]);
    booted.expect("file:/srv/b/inner/seed", json!({"text": "seed"}));
    booted.assert_same(&[]);
}

#[test]
#[ignore = "needs the rig and qemu"]
fn an_empty_disk_is_prepared_and_a_used_one_keeps_its_data() {
    let expected = "empty 1 20M data 2 42M swap\nwiped 1 30M\ndos 1 15M 2 48M\n\
        my-data data bound lost+found seed\nnew new lost+found seed\nused used command kept lost+found\n\
        old kept lost+found\nbound data\nnoatime\nfile\npartition\nseed\nseed\nprecious\nprecious\ncommand\n";
    expect_shared("disks", expected);
}

/// Each engine boots what was written for the other. A script stops at its first failure, so the
/// probe then runs that of each further case.
#[test]
#[ignore = "needs the rig and qemu"]
fn a_disk_with_other_data_is_left_as_it_is() {
    let cloud_config = "#cloud-config
disk_setup: {'@used': {layout: true}}
fs_setup: [{device: '@parted', partition: none, filesystem: ext4}, {device: '@luks', filesystem: ext4}]
runcmd: [touch /srv/ran]";
    let butane = "variant: fcos
version: 1.4.0
storage:
  disks: [{device: '@used', partitions: [{number: 1}]}]
  filesystems: [{device: '@parted', format: ext4}]
";
    let cases = [
        "disks: [{device: '@used', partitions: [{}]}]",
        "disks: [{device: '@parted', partitions: [{number: 1, size: {mib: 20}}]}]",
        "filesystems: [{device: '@parted', format: ext4}]",
        "filesystems: [{device: '@used', format: ext4, label: other}]",
        "filesystems: [{device: '@luks', format: ext4}]",
    ];
    let command = "firstboot: v1\ncommands: [{name: a, script: touch /srv/ran}]";
    let butane = butane.replace('@', "/dev/disk/by-id/virtio-");
    let sources =
        [butane.as_str(), command].map(|it| bootstrap_convert::Source::new("input", it.as_bytes()));
    let layers = Input::read_layers(&sources, &ReadOptions::new()).unwrap();
    let for_cloud_init = layers.render(&Target::for_os(Os::DEBIAN)).unwrap().value.into_bytes();
    let boots = [
        (Engine::Ignition, rendered(cloud_config, Engine::Ignition)),
        (Engine::CloudInit, for_cloud_init),
    ];
    for (engine, user_data) in boots {
        let count = "grep -om1 'no wipe was asked for'";
        // A script that has failed is run again, so that its reason does not depend on the journal.
        let again = "! systemctl is-failed -q firstboot-disks || sh /var/lib/firstboot/disks.sh";
        let logs = "cat /var/log/cloud-init-output.log; journalctl";
        let mut probe = format!("{{ {again}; {logs}; }} 2>&1 | {count}; ls /srv\n");
        for case in cases {
            let script = disk_script(&rendered(&format!("firstboot: v1\n{case}"), engine), engine);
            probe += &format!("cat >/case <<'END'\n{script}END\nsh /case 2>&1 | {count}\n");
        }
        let disks = Disks::new(&[("used", "used"), ("parted", "parted"), ("luks", "luks")]);
        let report = disks.boot(&user_data, engine, 1, &probe);
        assert_eq!(report, "no wipe was asked for\n".repeat(1 + cases.len()), "{engine}");
        assert_eq!(disks.changed(), [""; 0], "{engine}");
    }
}

#[test]
#[ignore = "needs the rig and qemu"]
fn cloud_config_formats_only_what_is_empty_or_may_go() {
    let kept = [
        ("wanted", "used"),
        ("label", "used"),
        ("whole", "parted"),
        ("number", "parted"),
        ("dotted", "parted"),
        ("nested", "nested"),
        ("volume", "used"),
        ("luks", "luks"),
        ("command", "used"),
        ("bare", "used"),
        ("retabled", "parted"),
    ];
    let formatted = [
        ("empty", "empty"),
        ("table", "table"),
        ("search", "empty"),
        ("over", "empty"),
        ("replace", "swap"),
        ("overwrite", "used"),
        ("own", "empty"),
    ];
    let disks = Disks::new(&[&kept[..], &formatted].concat());
    let user_data = rendered(include_str!("machines/disks.cloud-config.yaml"), Engine::CloudInit);
    let probe = r#"
for disk in empty table search-part1 over replace-part1 overwrite own; do
  echo $disk $(blkid -p -o value -s LABEL -s TYPE /dev/disk/by-id/virtio-$disk)
done
dumpe2fs -h /dev/disk/by-id/virtio-empty 2>&1 | sed -n 's/^Reserved block count: *//p'
for disk in $(sed -n 's/^Stderr: \(.*\) holds other data.*/\1/p' /var/log/cloud-init.log | sort -u); do
  lsblk -nsro SERIAL $disk | grep . || echo volume
done | sort | xargs
"#;
    let expected = "empty it's 100% $x ext4\ntable table ext4\nsearch-part1 search swap\nover over ext4\n\
        replace-part1 replace ext4\noverwrite overwrite ext4\nown own ext2\n0\n\
        command dotted label luks nested number retabled volume whole\n";
    let report = disks.boot(&user_data, Engine::CloudInit, 1, probe);
    assert_eq!(disks.changed(), formatted.map(|(name, _)| name), "{report}");
    assert_eq!(report, expected);
}
