//! systemd's units, which spec 2 may list twice, and networkd's, which become files.

use std::collections::HashMap;

use bootstrap_document::{Path, checked_string, code, path};
use serde::Deserialize;

use super::{Translation, simplified};
use crate::{AbsolutePath, Dropin, File, InvalidValue, Mode, Secret, Source, UnitName};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Systemd {
    units: Vec<Unit>,
}

#[derive(Deserialize)]
struct Unit {
    name: UnitName,
    enable: Option<bool>,
    enabled: Option<bool>,
    mask: Option<bool>,
    contents: Option<Secret>,
    #[serde(default)]
    dropins: Vec<Dropin>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Networkd {
    units: Vec<NetworkUnit>,
}

#[derive(Deserialize)]
struct NetworkUnit {
    name: NetworkUnitName,
    contents: Option<Secret>,
    #[serde(default)]
    dropins: Vec<Dropin>,
}

checked_string! {
    struct NetworkUnitName: |name: &str| {
        // No file has a longer name, and the path of each drop-in repeats it.
        InvalidValue::unless(name.len() <= 255, "expected a name of at most 255 bytes")?;
        InvalidValue::unless(
            [".network", ".netdev", ".link"].iter().any(|suffix| name.ends_with(suffix)),
            "expected a name that ends in `.network`, `.netdev` or `.link`",
        )
    };
}

impl Translation<'_> {
    /// Entries of one name become one unit, in which the later has the last word.
    pub(super) fn units(&mut self, systemd: Systemd) {
        let mut places = HashMap::new();
        // For a unit's place and a drop-in's name: the drop-in's place, and the last entry that had it.
        let mut dropins = HashMap::new();
        for (index, old) in systemd.units.into_iter().enumerate() {
            let (at, units) = (path!["systemd", "units", index], &mut self.config.systemd.units);
            let place = *places.entry(old.name.clone()).or_insert(units.len());
            let made = path!["systemd", "units", place];
            if place == units.len() {
                units.push(crate::Unit::new(old.name));
                self.origins.add(made.clone(), at.clone());
            }
            for (key, written, is_set) in [
                ("enabled", "enable", old.enable.is_some()),
                ("enabled", "enabled", old.enabled.is_some()),
                ("mask", "mask", old.mask.is_some()),
                ("contents", "contents", old.contents.is_some()),
            ] {
                if is_set {
                    self.origins.add(made.clone().join(key), at.clone().join(written));
                }
            }
            let unit = &mut units[place];
            unit.enabled = old.enabled.or(old.enable).or(unit.enabled);
            unit.mask = old.mask.or(unit.mask);
            unit.contents = old.contents.or(unit.contents.take());
            for (position, dropin) in old.dropins.into_iter().enumerate() {
                let key = (place, dropin.name.clone());
                // A name that one entry has twice stays twice, for the rules to refuse.
                let slot = match dropins.get(&key) {
                    Some(&(slot, entry)) if entry != index => slot,
                    _ => unit.dropins.len(),
                };
                dropins.insert(key, (slot, index));
                match unit.dropins.get_mut(slot) {
                    Some(_) if dropin.contents.is_none() => continue,
                    Some(earlier) => *earlier = dropin,
                    None => unit.dropins.push(dropin),
                }
                let written = at.clone().join("dropins").join(position);
                self.origins.add(made.clone().join("dropins").join(slot), written);
            }
        }
    }

    pub(super) fn network(&mut self, networkd: Networkd) {
        for (index, unit) in networkd.units.into_iter().enumerate() {
            let at = path!["networkd", "units", index];
            if let Some(contents) = &unit.contents {
                self.network_file(at.clone(), &unit.name, contents);
            }
            for (index, dropin) in unit.dropins.into_iter().enumerate() {
                let (at, name) = (
                    at.clone().join("dropins").join(index),
                    format!("{}.d/{}", unit.name, dropin.name),
                );
                self.network_file(at, &name, &dropin.contents.unwrap_or_default());
            }
        }
    }

    fn network_file(&mut self, at: Path, name: &str, contents: &str) {
        let path = match AbsolutePath::new(simplified(&format!("/etc/systemd/network/{name}"))) {
            Ok(path) => path,
            Err(error) => return self.findings.push(error.finding(code::INVALID_VALUE, at)),
        };
        let mut file = File::new(path);
        (file.overwrite, file.mode) = (Some(true), Mode::new(0o644).ok());
        file.contents = Source::percent_encoded(contents.as_bytes()).into();
        let files = &mut self.config.storage.files;
        let made = path!["storage", "files", files.len()];
        self.origins.add(made.clone().join("path"), at.clone().join("name"));
        self.origins.add(made, at);
        files.push(file);
    }
}
