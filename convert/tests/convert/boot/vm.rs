//! The virtual machine, which has disks and a kernel of its own. A boot takes a minute, so tests share one.

use std::fs;
use std::process::Command;
use std::sync::LazyLock;

use bootstrap_convert::{Engine, Input, Os, ReadOptions, Source, Target};

use super::{disks, kernel};

/// Shell functions that fill an image. Each filesystem holds the file `kept`.
const FILLERS: &str = r#"
mkdir content && echo precious >content/kept
empty() { :; }
used() { mkfs.ext4 -q -L used -d content "$1"; }
table() { echo 'label: gpt' | sfdisk -q "$1"; }
partition() { printf 'label: gpt\nstart=1MiB,size=16MiB,name=old\n' | sfdisk -q "$1"; }
parted() { partition "$1"; mkfs.ext4 -qF -E offset=1048576 -d content "$1" 16M; }
inside() { partition "$1"; dd if=inner of="$1" bs=1M seek=1 conv=notrunc status=none; rm inner; }
swap() { truncate -s 16M inner; mkswap -q inner; inside "$1"; }
nested() { truncate -s 16M inner; echo start=1MiB | sfdisk -q inner; mkfs.ext4 -qF -E offset=1048576 -d content inner 8M; inside "$1"; }
luks() { printf 'LUKS\272\276\0\1' | dd of="$1" conv=notrunc status=none; }
"#;

/// Scratch disks, each `/dev/disk/by-id/virtio-NAME` in the virtual machine.
pub(super) struct Disks {
    folder: tempfile::TempDir,
    names: Vec<&'static str>,
    /// Commands that run before any ordinary service, and print to `/run/early`.
    early: &'static str,
}

impl Disks {
    /// Each disk has a name, and one of the [`FILLERS`].
    pub(super) fn new(disks: &[(&'static str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let make = |(name, filler): &(_, _)| {
            format!(
                "truncate -s 64M {name}.img; {filler} {name}.img; cp {name}.img {name}.before\n"
            )
        };
        let script = FILLERS.to_owned() + &String::from_iter(disks.iter().map(make));
        let status = Command::new("sh").args(["-ec", &script]).current_dir(&folder).status();
        assert!(status.unwrap().success());
        Self { folder, names: disks.iter().map(|(name, _)| *name).collect(), early: "" }
    }

    /// What `probe` prints after each boot.
    pub(super) fn boot(
        &self,
        user_data: &[u8],
        engine: Engine,
        boots: usize,
        probe: &str,
    ) -> String {
        fs::write(self.folder.path().join("input"), user_data).unwrap();
        fs::write(self.folder.path().join("probe"), probe).unwrap();
        let done = Command::new(testkit::repository("tests/rig/vm"))
            .args([&engine.to_string().to_lowercase(), "input", &boots.to_string(), "probe"])
            .args(self.names.iter().map(|name| format!("{name}.img")))
            .env("VM_EARLY", self.early)
            .current_dir(&self.folder)
            .output()
            .unwrap();
        assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
        String::from_utf8(done.stdout).unwrap()
    }

    /// The disks of which any byte has changed.
    pub(super) fn changed(&self) -> Vec<&str> {
        let read = |name, end| fs::read(self.folder.path().join(format!("{name}.{end}"))).unwrap();
        self.names
            .iter()
            .copied()
            .filter(|name| read(*name, "img") != read(*name, "before"))
            .collect()
    }
}

/// What the probes print in two boots under each engine. Each line starts with the name of its probe.
static SHARED: LazyLock<[(Engine, String); 2]> = LazyLock::new(|| {
    let layers = [
        Source::new("disks.yaml", include_str!("machines/disks.yaml")),
        Source::new("kernel.yaml", include_str!("machines/kernel.yaml")),
    ];
    let input = Input::read_layers(&layers, &ReadOptions::new()).unwrap();
    let probes = [("disks", disks::PROBE), ("kernel", kernel::PROBE), ("early", "cat /run/early")];
    let script =
        probes.map(|(name, probe)| format!("{{\n{probe}\n}} 2>&1 | sed 's/^/{name}: /'\n"));
    [Engine::Ignition, Engine::CloudInit].map(|engine| {
        let output = input.render(&Target::new(engine).os(Os::DEBIAN)).unwrap().value;
        let disks = Disks { early: kernel::PROBE, ..Disks::new(&disks::DISKS) };
        (engine, disks.boot(output.as_bytes(), engine, 2, &script.concat()))
    })
});

/// What the probe of this name prints under `engine`, in one shared boot after the other.
pub(super) fn printed(engine: Engine, probe: &str) -> String {
    let (_, report) = SHARED.iter().find(|(booted, _)| *booted == engine).unwrap();
    let prefix = format!("{probe}: ");
    report.split_inclusive('\n').filter_map(|line| line.strip_prefix(&prefix)).collect()
}

/// Under both engines, the probe of this name prints `expected` in each of the shared boots.
#[track_caller]
pub(super) fn expect_shared(probe: &str, expected: &str) {
    for (engine, report) in &*SHARED {
        assert_eq!(printed(*engine, probe), expected.repeat(2), "{engine} gave\n{report}");
    }
}
