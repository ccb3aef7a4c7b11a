//! The workloads: one synthetic machine at each of three sizes, as Butane, Ignition and cloud-config.
#![allow(clippy::expect_used, reason = "a broken workload should stop the benchmark")]

use std::fs;
use std::path::Path;

use bootstrap_convert::InvalidValue;
use bootstrap_convert::ignition::Config;
use bootstrap_convert::model::{Dropin, File, Machine, Unit, User};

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
    let config = Config::parse(&text(size, "ign")).expect("a valid config").value;
    from_ignition(&config).expect("values that the model takes")
}

/// Covers the fields that the workloads use.
fn from_ignition(config: &Config) -> Result<Machine, InvalidValue> {
    let mut machine = Machine::new();
    for user in &config.passwd.users {
        let named = User::new(user.name.as_str())?;
        let with_groups =
            user.groups.iter().try_fold(named, |user, group| user.group(group.as_str()))?;
        let mut keys = user.ssh_authorized_keys.iter();
        machine.users.push(keys.try_fold(with_groups, |user, key| user.ssh_key(key.as_str()))?);
    }
    for file in &config.storage.files {
        let content = file.contents.inline_bytes(usize::MAX)?.unwrap_or_default();
        let plain = File::new(file.path.as_str(), content)?;
        machine
            .files
            .push(file.mode.into_iter().try_fold(plain, |file, mode| file.mode(mode.bits()))?);
    }
    for unit in &config.systemd.units {
        let mut converted = Unit::new(unit.name.as_str())?;
        (converted.enabled, converted.masked) = (unit.enabled, unit.mask);
        converted.contents = unit.contents.as_deref().map(str::parse).transpose()?;
        for dropin in &unit.dropins {
            converted.dropins.push(Dropin::new(
                dropin.name.as_str(),
                dropin.contents.as_deref().unwrap_or_default(),
            )?);
        }
        machine.units.push(converted);
    }
    Ok(machine)
}
