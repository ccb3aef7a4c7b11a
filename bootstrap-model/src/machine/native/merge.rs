//! How the native sections of several layers merge: mappings by key, while lists add up.

use std::collections::HashMap;

use bootstrap_document::{Finding, Path, Setting, code, path};

use crate::layer::{LayerPart, Merge, Merger, Strategy, spellings};
use crate::{Data, Native, Part, Section, SpecVersion};

impl Merge for Native {
    fn is_set(&self) -> bool {
        *self != Self::default()
    }

    fn combine(parts: &[LayerPart<'_, Self>], merger: &mut Merger) -> Option<Self> {
        super::files::settle(parts, merger);
        Some(Self {
            ignition_spec: merger.field("ignition_spec", parts, |it| &it.ignition_spec, &NEWEST)?,
            ignition: merger.field("ignition", parts, |it| &it.ignition, &Strategy::OF_TYPE)?,
            cloud_config: merger.field(
                "cloud_config",
                parts,
                |it| &it.cloud_config,
                &Strategy::OF_TYPE,
            )?,
            jinja_config: merger.field(
                "jinja_config",
                parts,
                |it| &it.jinja_config,
                &Strategy::OF_TYPE,
            )?,
            network_config: merger.field(
                "network_config",
                parts,
                |it| &it.network_config,
                &Strategy::OF_TYPE,
            )?,
            parts: merger.field("parts", parts, |it| &it.parts, &Strategy::OF_TYPE)?,
            // Merging the files has given each the method that this flag implies.
            plain_write_files: false,
        })
    }
}

/// An image that reads one spec reads the older ones too.
const NEWEST: Strategy<Option<SpecVersion>, Option<SpecVersion>> = Strategy {
    combine: |parts, _| Some(parts.iter().filter_map(|part| part.value?.clone()).max()),
    ..Strategy::OF_TYPE
};

impl Merge for Vec<Part> {
    fn is_set(&self) -> bool {
        !self.is_empty()
    }

    fn combine(lists: &[LayerPart<'_, Self>], merger: &mut Merger) -> Option<Self> {
        let mut all = Vec::new();
        for list in lists {
            for (index, part) in list.value.into_iter().flatten().enumerate() {
                merger.set_inner_origin(&path![all.len()], list.at.clone().join(index));
                all.push(part.clone());
            }
        }
        Some(all)
    }
}

impl Merge for Section {
    fn is_set(&self) -> bool {
        !self.is_empty()
    }

    fn combine(parts: &[LayerPart<'_, Self>], merger: &mut Merger) -> Option<Self> {
        let mut sections = Sections::default();
        for (part, section) in parts.iter().filter_map(|part| Some((part, part.value?))) {
            // Only the top level of cloud-config has such keys.
            if part.at.segments().get(1).is_some_and(|field| *field == "native".into()) {
                spellings::overridden_keys(part.layer).for_each(|key| sections.remove(key));
            }
            sections.add(section, &part.at, &Path::root(), part.layer.overrides, merger);
        }
        Some(sections.into_section())
    }
}

/// Sections that are being merged, with their keys indexed so that many layers take linear time.
#[derive(Default)]
struct Sections {
    places: HashMap<Data, usize>,
    entries: Vec<(Data, Slot, Path)>,
}

enum Slot {
    Map(Sections),
    List(Vec<Data>),
    Other(Data),
}

impl Slot {
    /// A slot that [takes](Self::takes) `value`.
    fn for_value(value: &Data) -> Self {
        match value {
            Data::Map(_) => Self::Map(Sections::default()),
            Data::List(_) => Self::List(Vec::new()),
            other => Self::Other(other.clone()),
        }
    }

    fn takes(&self, value: &Data) -> bool {
        match (self, value) {
            (Self::Map(_), Data::Map(_)) | (Self::List(_), Data::List(_)) => true,
            (Self::Other(earlier), _) => earlier == value,
            _ => false,
        }
    }
}

impl Sections {
    /// `from` is the section's path among the layers, and `to` its path within the result.
    fn add(
        &mut self,
        section: &Section,
        from: &Path,
        to: &Path,
        overrides: bool,
        merger: &mut Merger,
    ) {
        for (key, value) in &section.0 {
            let (from, to) = (from.clone().join(key.key_text()), to.clone().join(key.key_text()));
            let place = *self.places.entry(key.clone()).or_insert_with(|| {
                merger.set_inner_origin(&to, from.clone());
                self.entries.push((key.clone(), Slot::for_value(value), from.clone()));
                self.entries.len() - 1
            });
            let (_, slot, first) = &mut self.entries[place];
            if overrides && !slot.takes(value) {
                // A key whose contents are commented out says nothing.
                if *value == Data::Null {
                    continue;
                }
                merger.set_inner_origin(&to, from.clone());
                (*slot, *first) = (Slot::for_value(value), from.clone());
            }
            match (slot, value) {
                (Slot::Map(inner), Data::Map(more)) => {
                    inner.add(more, &from, &to, overrides, merger)
                }
                (Slot::List(items), Data::List(more)) => {
                    for (index, item) in more.iter().enumerate() {
                        if !merger.overridden.is_empty()
                            && merger.overridden.contains(&from.clone().join(index))
                        {
                            continue;
                        }
                        merger.set_inner_origin(
                            &to.clone().join(items.len()),
                            from.clone().join(index),
                        );
                        items.push(item.clone());
                    }
                }
                (Slot::Other(earlier), _) if earlier == value => {}
                _ => {
                    let finding = Finding::error(
                        code::CONFLICT,
                        from,
                        "an earlier layer sets this differently",
                    );
                    let finding = finding.other(first.clone()).help("leave one out");
                    merger.report(finding.setting(Setting::Skip));
                }
            }
        }
    }

    fn remove(&mut self, key: &str) {
        self.places.remove(&Data::Text(key.into()));
    }

    fn into_section(self) -> Section {
        let value = |slot| match slot {
            Slot::Map(inner) => Data::Map(Self::into_section(inner)),
            Slot::List(items) => Data::List(items),
            Slot::Other(value) => value,
        };
        let kept = (0..)
            .zip(self.entries)
            .filter(|(place, (key, ..))| self.places.get(key) == Some(place));
        Section(kept.map(|(_, (key, slot, _))| (key, value(slot))).collect())
    }
}
