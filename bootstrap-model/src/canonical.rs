//! One spelling for each machine, so that two can be compared.

use std::collections::HashSet;
use std::hash::Hash;

use crate::Machine;
use crate::feature::Feature;
use crate::machine::concepts;

impl Machine {
    /// The same machine in a standard spelling. Two descriptions give the same machine on every system
    /// if their canonical forms are equal, but that among `plain` files the first in a new directory decides its owner.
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
        machine.features_mut().for_each(Feature::canonicalize);
        concepts::canonicalize(&mut machine);
        machine
    }
}

/// Sorts a list whose order does not matter, and drops its repeats.
pub(crate) fn as_set<T: Ord>(items: &mut Vec<T>) {
    items.sort();
    items.dedup();
}

/// Drops the repeats from a list whose order matters.
pub(crate) fn drop_repeats<T: Clone + Eq + Hash>(items: &mut Vec<T>) {
    let mut seen = HashSet::new();
    items.retain(|item| seen.insert(item.clone()));
}
