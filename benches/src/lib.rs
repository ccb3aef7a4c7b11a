//! The workloads: one synthetic machine at each of three sizes, as Butane, Ignition and cloud-config.
#![allow(clippy::expect_used, reason = "a broken workload should stop the benchmark")]

use std::collections::BTreeSet;
use std::path::Path;
use std::{env, fs};

use bootstrap_convert::model::Machine;
use bootstrap_convert::{Input, ReadOptions};

/// 3 files; a control-plane node of about 20 KB; 1,000 files of about 6 MB.
pub const SIZES: [&str; 3] = ["small", "node", "large"];

/// The formats that each workload comes in.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    /// A Butane config.
    Butane,
    /// What Butane makes of that.
    Ignition,
    /// The same files, users and units as cloud-config.
    CloudConfig,
}

/// Each size with its one text and, if `FIRSTBOOT_CORPUS` is set, `corpus` with all of that kind.
pub fn workloads(kind: Kind) -> Vec<(&'static str, Vec<String>)> {
    let (folder, suffix) = match kind {
        Kind::Butane => ("butane", ".bu"),
        Kind::Ignition => ("butane", ".ign"),
        Kind::CloudConfig => ("cloud-config", ".yaml"),
    };
    let corpus = env::var_os("FIRSTBOOT_CORPUS").map(|root| {
        let entries = fs::read_dir(Path::new(&root).join(folder)).expect("a corpus folder");
        let paths: BTreeSet<_> = entries.map(|entry| entry.expect("an entry").path()).collect();
        let paths = paths.iter().filter(|path| path.to_string_lossy().ends_with(suffix));
        ("corpus", paths.map(|path| fs::read_to_string(path).expect("text")).collect())
    });
    SIZES.into_iter().map(|size| (size, vec![text(size, kind)])).chain(corpus).collect()
}

/// The text of a workload.
pub fn text(size: &str, kind: Kind) -> String {
    let extension = match kind {
        Kind::Butane => "bu",
        Kind::Ignition => "ign",
        Kind::CloudConfig => "cloud-config.yaml",
    };
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("workloads/{size}.{extension}"));
    if size != "large" {
        return fs::read_to_string(path).expect("a workload");
    }
    let packed = fs::read(format!("{}.xz", path.display())).expect("a workload");
    let mut plain = Vec::new();
    lzma_rs::xz_decompress(&mut packed.as_slice(), &mut plain).expect("xz");
    String::from_utf8(plain).expect("UTF-8")
}

/// The machine of a workload.
pub fn machine(size: &str) -> Machine {
    let text = text(size, Kind::Ignition);
    Input::read(text.as_bytes(), &ReadOptions::new()).expect("a valid config").into_machine()
}
