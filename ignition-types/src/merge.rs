//! Ignition's merge of a child config into its parent.

use crate::keyed::{Index, Key, Keyed, keys};
use crate::{
    AbsolutePath, Cex, Children, Clevis, ClevisCustom, Config, Directory, Disk, Dropin, DropinName,
    File, Filesystem, Group, HeaderName, HttpHeader, HttpUrl, Ignition, KernelArguments, Link,
    Luks, LuksName, Owner, Partition, Passwd, Proxy, Raid, RaidLevel, Resource, Security, Storage,
    Systemd, Tang, Timeouts, Tls, Unit, UnitName, User, Verification, Version,
};

impl Config {
    /// Lays `child` over this config by the rules of Ignition, and keeps this config's spec unless
    /// the child has something that needs a later one.
    ///
    /// What the child sets wins, and the rest is kept. Entries of a list are matched by path, name,
    /// device, URL, or partition number or label, and merged in place; new ones go to the end. A
    /// file, directory or link displaces one of another kind at its path, and a kernel argument
    /// leaves the opposite list. `append`, `options` and `mountOptions` are joined. A header
    /// without a value removes the parent's.
    ///
    /// Where Ignition would mix two values into one that cannot work, the child's counts as a whole:
    /// an owner, and a source with its compression, hash and headers. Only a URL over a URL keeps some
    /// that it does not set: the headers on the same server, and the rest for a file of the same name.
    /// [`Self::merge_as_ignition`] makes no such exception.
    ///
    /// Two valid configs can give an invalid one, so [validate](Self::validate) the result.
    ///
    /// ```
    /// use ignition_types::{Config, User, Version};
    ///
    /// let core = |key: &str| User::new("core").ssh_authorized_keys(key);
    /// let parent = Config::new(Version::V3_3).user(core("ssh-ed25519 AAAA")?);
    /// let merged = parent.merge(Config::default().user(core("ssh-ed25519 BBBB")?));
    /// assert_eq!(merged.passwd.users[0].ssh_authorized_keys.len(), 2);
    /// assert_eq!(merged.version(), Version::V3_3);
    /// # Ok::<(), ignition_types::InvalidValue>(())
    /// ```
    #[must_use]
    pub fn merge(mut self, child: Self) -> Self {
        let is_newer = child.version() > self.version();
        let needed = if is_newer { child.lowest_version() } else { child.version() };
        let version = self.version().max(needed);
        clear_replaced(&mut self, &child);
        self.merge_under(version, child)
    }

    /// Exactly what Ignition makes of this config and `child` at boot, under the later of their
    /// specs. Plain contents over a compressed file stay marked as compressed, and fail the boot.
    #[must_use]
    pub fn merge_as_ignition(self, child: Self) -> Self {
        let version = self.version().max(child.version());
        self.merge_under(version, child)
    }

    fn merge_under(mut self, version: Version, mut child: Self) -> Self {
        self.relabel(version);
        child.relabel(version);
        self.take_in(child);
        self
    }
}

/// Takes out of the parent each owner that the child gives anew, and what describes each such source.
pub(crate) fn clear_replaced(parent: &mut Config, child: &Config) {
    clear_resource(&mut parent.ignition.config.replace, &child.ignition.config.replace);
    let (parent, child) = (&mut parent.storage, &child.storage);
    for_pairs(&mut parent.luks, &child.luks, |old, new| {
        clear_resource(&mut old.key_file, &new.key_file);
    });
    for_pairs(&mut parent.files, &child.files, |old, new| {
        clear_resource(&mut old.contents, &new.contents);
        clear_owners([(&mut old.user, &new.user), (&mut old.group, &new.group)]);
    });
    for_pairs(&mut parent.directories, &child.directories, |old, new| {
        clear_owners([(&mut old.user, &new.user), (&mut old.group, &new.group)]);
    });
    for_pairs(&mut parent.links, &child.links, |old, new| {
        clear_owners([(&mut old.user, &new.user), (&mut old.group, &new.group)]);
    });
}

fn clear_resource(old: &mut Resource, new: &Resource) {
    let (Some(before), Some(after)) = (&old.source, &new.source) else { return };
    if before == after {
        return;
    }
    let are_remote = before.is_remote() && after.is_remote();
    let is_mirror = are_remote && before.rsplit('/').next() == after.rsplit('/').next();
    let is_same_origin = are_remote && before.split('/').take(3).eq(after.split('/').take(3));
    if !is_mirror {
        (old.compression, old.verification) = Default::default();
    }
    if !is_same_origin {
        old.http_headers.clear();
    }
}

fn clear_owners(pairs: [(&mut Owner, &Owner); 2]) {
    for (old, _) in pairs.into_iter().filter(|(_, new)| !new.is_empty()) {
        *old = Owner::default();
    }
}

/// Visits each of the child's entries that the parent has too.
fn for_pairs<T: Keyed>(parent: &mut [T], child: &[T], mut visit: impl FnMut(&mut T, &T)) {
    if !parent.is_empty() && !child.is_empty() {
        for (new, place) in child.iter().zip(places_in(parent, child)) {
            place.into_iter().for_each(|place| visit(&mut parent[place], new));
        }
    }
}

/// For each of the child's entries, the place of the parent's with the same key.
fn places_in<T: Keyed>(parent: &[T], child: &[T]) -> Vec<Option<usize>> {
    if let [only] = child {
        return vec![keys(parent).position(|key| key == only.key())];
    }
    let parent = Index::new(keys(parent));
    keys(child).map(|key| parent.find(key)).collect()
}

trait Merge {
    fn take_in(&mut self, child: Self);
}

impl<T> Merge for Option<T> {
    fn take_in(&mut self, child: Self) {
        if child.is_some() {
            *self = child;
        }
    }
}

impl<T: Keyed + Merge> Merge for Vec<T> {
    fn take_in(&mut self, child: Self) {
        if self.is_empty() {
            *self = child;
        } else if !child.is_empty() {
            let places = places_in(self, &child);
            self.reserve(places.iter().filter(|place| place.is_none()).count());
            for (item, place) in child.into_iter().zip(places) {
                match place {
                    Some(place) => self[place].take_in(item),
                    None => self.push(item),
                }
            }
        }
    }
}

macro_rules! child_wins {
    ($($type:ty),*) => {$(
        impl Merge for $type {
            fn take_in(&mut self, child: Self) {
                *self = child;
            }
        }
    )*};
}

child_wins!(
    AbsolutePath,
    DropinName,
    HeaderName,
    HttpUrl,
    LuksName,
    RaidLevel,
    String,
    UnitName,
    Version,
    i64
);

/// Merges records field by field, after any step named with `first`. The lists after a `+` are
/// joined. A field that is not named here does not compile.
macro_rules! by_field {
    ($($type:ident { $($field:ident)* $(+ $joined:ident)* } $(first $step:ident)?;)*) => {$(
        impl Merge for $type {
            #[allow(unused_mut, reason = "only some steps change the child")]
            fn take_in(&mut self, mut child: Self) {
                $($step(self, &mut child);)?
                let Self { $($field,)* $($joined,)* } = child;
                $(self.$field.take_in($field);)*
                $(self.$joined.extend($joined);)*
            }
        }
    )*};
}

by_field! {
    Config { ignition kernel_arguments passwd storage systemd };
    Ignition { version config proxy security timeouts };
    Children { merge replace };
    Proxy { http_proxy https_proxy no_proxy };
    Security { tls };
    Tls { certificate_authorities };
    Timeouts { http_response_headers http_total };
    KernelArguments { should_exist should_not_exist } first displace_arguments;
    Resource { source compression http_headers verification } first remove_headers;
    HttpHeader { name value };
    Verification { hash };
    Passwd { users groups };
    User {
        name uid password_hash ssh_authorized_keys gecos home_dir no_create_home primary_group
        groups no_user_group no_log_init shell system should_exist
    };
    Group { name gid password_hash system should_exist };
    Storage { disks raid luks filesystems directories files links } first displace_nodes;
    Disk { device wipe_table partitions };
    Partition {
        number label start_mib size_mib type_guid guid wipe_partition_entry should_exist resize
    };
    Raid { name level devices spares + options };
    Luks { name device key_file label uuid wipe_volume clevis discard open_options cex + options };
    Clevis { tpm2 tang threshold custom };
    ClevisCustom { pin config needs_network };
    Tang { url thumbprint advertisement };
    Cex { enabled };
    Filesystem { device format path label uuid wipe_filesystem + options + mount_options };
    Directory { path overwrite user group mode };
    File { path overwrite user group mode contents + append };
    Link { path overwrite user group target hard };
    Owner { id name };
    Systemd { units };
    Unit { name enabled mask contents dropins };
    Dropin { name contents };
}

fn displace_nodes(parent: &mut Storage, child: &mut Storage) {
    remove(&mut parent.directories, keys(&child.files).chain(keys(&child.links)));
    remove(&mut parent.files, keys(&child.directories).chain(keys(&child.links)));
    remove(&mut parent.links, keys(&child.directories).chain(keys(&child.files)));
}

fn displace_arguments(parent: &mut KernelArguments, child: &mut KernelArguments) {
    remove(&mut parent.should_exist, keys(&child.should_not_exist));
    remove(&mut parent.should_not_exist, keys(&child.should_exist));
}

/// A header without a value takes the parent's away, and goes with it. With none to take, it stays.
fn remove_headers(parent: &mut Resource, child: &mut Resource) {
    if parent.http_headers.is_empty() {
        return;
    }
    let inherited = Index::new(keys(&parent.http_headers));
    let removes =
        |header: &HttpHeader| header.value.is_none() && inherited.find(header.key()).is_some();
    let removals: Vec<_> = child.http_headers.iter().filter(|it| removes(it)).cloned().collect();
    drop(inherited);
    remove(&mut parent.http_headers, keys(&removals));
    remove(&mut child.http_headers, keys(&removals));
}

fn remove<'a, T: Keyed>(items: &mut Vec<T>, unwanted: impl Iterator<Item = Key<'a>> + Clone) {
    if !items.is_empty() {
        let unwanted = Index::new(unwanted);
        items.retain(|item| unwanted.find(item.key()).is_none());
    }
}
