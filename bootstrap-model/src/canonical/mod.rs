//! One spelling for each machine, so that two can be compared.

mod accounts;
mod disks;
mod nodes;
mod services;

use std::collections::HashSet;
use std::hash::Hash;

use crate::{Certificate, Data, Machine, Piece, References, Section};

impl Machine {
    /// The same machine in a standard spelling. Two descriptions give the same machine on every system
    /// if their canonical forms are equal.
    ///
    /// - Gzip contents are decompressed, up to [the limit](bootstrap_document::limits::DECOMPRESSED_BYTES)
    ///   for all files together.
    /// - Defaults are dropped, and so is `native.ignitionSpec`, which only describes the image. So is
    ///   what only keeps the form of imported user-data: placeholders among `native.parts`, and `plain`
    ///   on a group or command. The groups that users name are listed.
    /// - A file that holds the host name, a unit or a drop-in becomes that.
    /// - Placeholders are named after their facts, as in `<zone>`.
    /// - Lists are sorted and lose their repeats, unless their order matters. It does for commands,
    ///   sudo rules, time servers, kernel arguments and options, and for users and groups, whose
    ///   numbers are given out in order.
    ///
    /// Descriptions that are alike only on some systems, such as one that lists a group which Debian has
    /// anyway, stay apart. `bootstrap_convert::canonical_for` compares those for one target.
    ///
    /// ```
    /// use bootstrap_model::{File, Machine};
    ///
    /// let (a, b) = (File::new("/etc/a", "a")?, File::new("/etc/b", "b")?);
    /// let plain = Machine::new().file(a.clone()).file(b.clone());
    /// let spelt_out = Machine::new().file(b.mode(0o644)?).file(a.owner("root:root")?);
    /// assert_eq!(plain.canonical(), spelt_out.canonical());
    /// # Ok::<(), bootstrap_model::InvalidValue>(())
    /// ```
    #[must_use]
    pub fn canonical(&self) -> Self {
        let mut machine = self.with_methods().into_owned();
        settings(&mut machine);
        disks::respell(&mut machine);
        accounts::respell(&mut machine);
        nodes::respell(&mut machine);
        services::respell(&mut machine);
        machine
    }
}

fn settings(machine: &mut Machine) {
    let Machine { ca_certificates, kernel_arguments, ntp, packages, native, .. } = machine;
    let each = ca_certificates.iter().flat_map(Certificate::each);
    *ca_certificates = each.filter_map(|pem| Certificate::new(pem).ok()).collect();
    as_set(ca_certificates);
    drop_repeats(&mut kernel_arguments.present);
    as_set(&mut kernel_arguments.absent);
    ntp.enabled.take_if(|enabled| *enabled);
    drop_repeats(&mut ntp.servers);
    packages.install.sort_by(|a, b| (&a.name, &a.version).cmp(&(&b.name, &b.version)));
    packages.install.dedup();
    native.ignition_spec = None;
    native.parts.retain(|part| !part.is_placeholder());
    // Within cloud-config's keys the order of a mapping can matter, as in `groups`.
    for section in [&mut native.ignition, &mut native.cloud_config, &mut native.jinja_config] {
        let Section(entries) = section;
        entries.sort_by_cached_key(|(key, _): &(Data, Data)| key.key_text());
    }
}

fn as_set<T: Ord>(items: &mut Vec<T>) {
    items.sort();
    items.dedup();
}

/// Keeps the first of each.
fn drop_repeats<T: Clone + Eq + Hash>(items: &mut Vec<T>) {
    let mut seen = HashSet::new();
    items.retain(|item| seen.insert(item.clone()));
}

/// The texts with standard placeholders, which `references` then lists.
fn renamed(texts: &[&str], references: &mut References) -> Vec<String> {
    let pieces: Vec<_> = texts.iter().map(|text| Piece::split(text, references)).collect();
    let joined;
    (joined, *references) = Piece::join(&pieces);
    joined
}
