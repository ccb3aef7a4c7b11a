//! Settings that a machine can state in several ways. A layer that overrides one takes the place of them all.

use super::Layer;
use crate::machine::concepts;
use crate::{Data, Machine};

/// One setting: as a field, as the file or link that the system reads, and as keys of cloud-config.
struct Spellings {
    field: &'static str,
    has_field: fn(&Machine) -> bool,
    path: &'static str,
    cloud_config: &'static [&'static str],
}

static SETTINGS: [Spellings; 2] = [
    Spellings {
        field: "hostname",
        has_field: |machine| machine.hostname.is_some(),
        path: "/etc/hostname",
        cloud_config: &[
            "hostname",
            "fqdn",
            "prefer_fqdn_over_hostname",
            "preserve_hostname",
            "create_hostname_file",
        ],
    },
    Spellings {
        field: "timezone",
        has_field: |machine| machine.timezone.is_some(),
        path: "/etc/localtime",
        cloud_config: &["timezone"],
    },
];

impl Spellings {
    fn has_entry(&self, machine: &Machine) -> bool {
        machine.files.iter().any(|file| file.path.as_str() == self.path && !file.append)
            || machine.links.iter().any(|link| link.path.as_str() == self.path)
    }

    fn has_key(&self, machine: &Machine) -> bool {
        let sections = [&machine.native.cloud_config, &machine.native.jinja_config];
        // The other keys only say how the name is set.
        let mut names = self.cloud_config.iter().filter(|key| ["fqdn", self.field].contains(key));
        names.any(|key| sections.iter().any(|section| section.get(key).is_some()))
    }
}

/// The steps to each field and entry that states one of the layer's settings in another way than it does.
pub(super) fn overridden_entries(layer: &Layer) -> Vec<Vec<&str>> {
    if !layer.overrides {
        return Vec::new();
    }
    let native = concepts::native_files(&layer.machine.native);
    let mut selectors = Vec::from_iter(native.map(|path| vec!["files", path]));
    for setting in &SETTINGS {
        let machine = &layer.machine;
        let (has_field, has_entry) = ((setting.has_field)(machine), setting.has_entry(machine));
        if has_field || setting.has_key(machine) {
            selectors.extend(["files", "links"].map(|list| vec![list, setting.path]));
        }
        if has_entry || setting.has_key(machine) {
            selectors.push(vec![setting.field]);
        }
    }
    selectors
}

/// The keys of earlier layers' cloud-config that state one of the layer's settings.
pub(crate) fn overridden_keys(layer: &Layer) -> impl Iterator<Item = &str> {
    let is_stated = |setting: &&Spellings| {
        let machine = &layer.machine;
        layer.overrides
            && ((setting.has_field)(machine)
                || setting.has_entry(machine)
                || setting.has_key(machine))
    };
    // A value with Jinja is kept in another section than one without.
    let native = &layer.machine.native;
    let own = native.cloud_config.0.iter().chain(&native.jinja_config.0).filter(|(_, value)| {
        layer.overrides && !matches!(value, Data::Map(_) | Data::List(_) | Data::Null)
    });
    let stated = SETTINGS.iter().filter(is_stated).flat_map(|setting| setting.cloud_config);
    stated.copied().chain(own.filter_map(|(key, _)| key.as_str()))
}
