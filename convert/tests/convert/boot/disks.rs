//! Mounts on the rig, and disks in a virtual machine. Those take minutes: `cargo test -p bootstrap-convert -- --ignored slow_`.

use std::fs;
use std::path::Path;
use std::process::Command;

use bootstrap_convert::Engine;
use bootstrap_convert::model::Machine;
use serde_json::json;

use super::Booted;
use crate::{for_debian, machine};

/// Makes the scratch disks. `used` and `wiped` hold a filesystem with a file, and `parted` a partition with one.
const MAKE_DISKS: &str = "
truncate -s 64M empty.img dos.img used.img wiped.img parted.img
mkdir content && echo precious >content/kept
mkfs.ext4 -q -L used -d content used.img
mkfs.ext4 -q -d content wiped.img
printf 'label: gpt\\nstart=1MiB,size=16MiB,name=old\\n' | sfdisk -q parted.img
mkfs.ext4 -qF -E offset=1048576 -d content parted.img 16M";

const PROBE: &str = r#"
systemctl --failed --plain --no-legend
for disk in empty wiped dos; do echo $disk $(partx -gro NR,SIZE,NAME /dev/disk/by-id/virtio-$disk); done
for path in my-data new used old bound; do echo $path $(findmnt -no LABEL /srv/$path) $(ls /srv/$path); done
findmnt -no OPTIONS /srv/my-data | grep -o noatime
swapon --noheadings --show=TYPE | sort
cat /srv/my-data/seed /srv/new/seed /srv/used/kept /srv/old/kept /srv/used/command
"#;

fn scratch() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    assert!(
        Command::new("sh")
            .args(["-ec", MAKE_DISKS])
            .current_dir(&folder)
            .status()
            .unwrap()
            .success()
    );
    folder
}

/// What `probe` prints after each boot.
fn boot(machine: &Machine, engine: Engine, boots: usize, probe: &str, folder: &Path) -> String {
    fs::write(folder.join("input"), for_debian(machine, engine)).unwrap();
    fs::write(folder.join("probe"), probe).unwrap();
    let done = Command::new(testkit::repository("tests/rig/vm"))
        .args([&engine.to_string().to_lowercase(), "input", &boots.to_string(), "probe"])
        .args(["empty.img", "dos.img", "used.img", "wiped.img", "parted.img"])
        .current_dir(folder)
        .output()
        .unwrap();
    assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
    String::from_utf8(done.stdout).unwrap()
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
#[ignore = "slow: needs the rig and qemu"]
fn slow_an_empty_disk_is_prepared_and_a_used_one_keeps_its_data() {
    let machine = Machine::from_yaml(include_str!("machines/disks.yaml")).unwrap().value;
    let expected = "empty 1 20M data 2 42M swap\nwiped 1 30M\ndos 1 15M 2 48M\n\
        my-data data bound lost+found seed\nnew new lost+found seed\nused used command kept lost+found\n\
        old kept lost+found\nbound data\nnoatime\nfile\npartition\nseed\nseed\nprecious\nprecious\ncommand\n";
    let reports = [Engine::Ignition, Engine::CloudInit]
        .map(|engine| boot(&machine, engine, 2, PROBE, scratch().path()));
    assert_eq!(reports, [expected.repeat(2), expected.repeat(2)]);
}

#[test]
#[ignore = "slow: needs the rig and qemu"]
fn slow_a_disk_with_other_data_is_left_as_it_is() {
    let table = [
        ("used.img", "disks: [{device: /dev/disk/by-id/virtio-used, partitions: [{}]}]"),
        ("parted.img", "filesystems: [{device: /dev/disk/by-id/virtio-parted, format: ext4}]"),
    ];
    let probe = "journalctl | cat - /var/log/cloud-init-output.log 2>&1 | grep -om1 'no wipe was asked for'; ls /srv";
    for (image, body) in table {
        for engine in [Engine::Ignition, Engine::CloudInit] {
            let folder = scratch();
            let before = fs::read(folder.path().join(image)).unwrap();
            let machine =
                machine(&format!("{body}\ncommands: [{{name: a, script: touch /srv/ran}}]"));
            assert_eq!(
                boot(&machine, engine, 1, probe, folder.path()),
                "no wipe was asked for\n",
                "{engine}: {body}"
            );
            assert!(fs::read(folder.path().join(image)).unwrap() == before, "{engine}: {body}");
        }
    }
}
