//! Ignition's merge of a child config into its parent.

use crate::keyed::{Index, Key, Keyed, keys};
use crate::{
    AbsolutePath, Cex, Children, Clevis, ClevisCustom, Config, Directory, Disk, Dropin, DropinName,
    File, Filesystem, Group, HeaderName, HttpHeader, HttpUrl, Ignition, KernelArguments, Link,
    Luks, LuksName, Owner, Partition, Passwd, Proxy, Raid, RaidLevel, Resource, Security, Storage,
    Systemd, Tang, Timeouts, Tls, Unit, UnitName, User, Verification, Version,
};

impl Config {
    /// Lays `child` over this config as Ignition does, under the later of their two specs.
    ///
    /// What the child sets wins, and the rest is kept. Entries of a list are matched by path, name,
    /// device, URL, or partition number or label, and merged in place; new ones go to the end. A
    /// file, directory or link displaces one of another kind at its path, and a kernel argument
    /// leaves the opposite list. `append`, `options` and `mountOptions` are joined. A header
    /// without a value removes the parent's.
    ///
    /// Two valid configs can give an invalid one, so [validate](Self::validate) the result.
    ///
    /// ```
    /// use ignition_types::{Config, User};
    ///
    /// let with_key = |key: &str| {
    ///     let mut user = User::new("core");
    ///     user.ssh_authorized_keys.push(key.into());
    ///     let mut config = Config::default();
    ///     config.passwd.users.push(user);
    ///     config
    /// };
    /// let merged = with_key("ssh-ed25519 AAAA").merge(with_key("ssh-ed25519 BBBB"));
    /// assert_eq!(merged.passwd.users[0].ssh_authorized_keys.len(), 2);
    /// ```
    #[must_use]
    pub fn merge(mut self, mut child: Self) -> Self {
        let version = self.version().max(child.version());
        self.relabel(version);
        child.relabel(version);
        self.take_in(child);
        self
    }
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
            let places: Vec<_> = {
                let parent = Index::new(keys(self));
                keys(&child).map(|key| parent.find(key)).collect()
            };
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
