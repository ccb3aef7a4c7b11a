//! The workloads: one synthetic machine at each of three sizes, as Butane, Ignition and cloud-config.
#![allow(clippy::expect_used, reason = "a broken workload should stop the benchmark")]

use std::fs;
use std::path::Path;

use bootstrap_convert::model::Machine;
use bootstrap_convert::{Input, ReadOptions};

/// 3 files; a control-plane node of about 20 KB; 1,000 files of about 6 MB.
pub const SIZES: [&str; 3] = ["small", "node", "large"];

/// The text of a workload. `extension` is `bu`, `ign` or `cloud-config.yaml`.
pub fn text(size: &str, extension: &str) -> String {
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
    let text = text(size, "ign");
    Input::read(text.as_bytes(), &ReadOptions::new()).expect("a valid config").into_machine()
}
