//! Adding to a config. An entry that is there already is [merged](Config::merge) with the new one.

use crate::merge::clear_replaced;
use crate::{Compression, Config, Directory, File, Group, Link, Resource, Unit, User};

impl Config {
    /// Adds a file. If the config has one at that path, new contents take the place of its contents
    /// and of what it appends, and its mode and owner stay unless the new file sets them.
    ///
    /// Like the other adders, this keeps the config's spec and validates nothing.
    ///
    /// ```
    /// use ignition_types::{Config, File, User, Version};
    ///
    /// let config = Config::new(Version::V3_3)
    ///     .file(File::inline("/etc/hostname", "node-1\n")?)
    ///     .user(User::new("core").ssh_authorized_keys("ssh-ed25519 AAAA")?)
    ///     .users([User::new("core").ssh_authorized_keys("ssh-ed25519 BBBB")?]);
    /// assert!(config.validate().is_empty());
    /// assert_eq!(config.passwd.users[0].ssh_authorized_keys.len(), 2);
    /// # Ok::<(), ignition_types::InvalidValue>(())
    /// ```
    #[must_use]
    pub fn file(mut self, file: File) -> Self {
        let mut earlier = self.storage.files.iter_mut().filter(|it| it.path == file.path);
        if let (Some(earlier), Some(_)) = (earlier.next(), &file.contents.source) {
            (earlier.contents, earlier.append) = Default::default();
        }
        self.add(|child| child.storage.files.push(file))
    }

    /// Like [`Self::file`], for all of a list or what an `Option` holds.
    #[must_use]
    pub fn files(self, files: impl IntoIterator<Item = File>) -> Self {
        files.into_iter().fold(self, Self::file)
    }

    /// Adds a directory, in place of any file or link at its path.
    #[must_use]
    pub fn directory(self, directory: Directory) -> Self {
        self.add(|child| child.storage.directories.push(directory))
    }

    /// Adds a link, in place of any file or directory at its path.
    #[must_use]
    pub fn link(self, link: Link) -> Self {
        self.add(|child| child.storage.links.push(link))
    }

    /// Adds a unit. One of the same name keeps its drop-ins, and whatever else the new one leaves unset.
    #[must_use]
    pub fn unit(self, unit: Unit) -> Self {
        self.add(|child| child.systemd.units.push(unit))
    }

    /// Like [`Self::unit`], for all of a list or what an `Option` holds.
    #[must_use]
    pub fn units(self, units: impl IntoIterator<Item = Unit>) -> Self {
        units.into_iter().fold(self, Self::unit)
    }

    /// Adds a user. One of the same name keeps its keys and groups, and whatever else the new one
    /// leaves unset.
    #[must_use]
    pub fn user(self, user: User) -> Self {
        self.add(|child| child.passwd.users.push(user))
    }

    /// Like [`Self::user`], for all of a list or what an `Option` holds.
    #[must_use]
    pub fn users(self, users: impl IntoIterator<Item = User>) -> Self {
        users.into_iter().fold(self, Self::user)
    }

    /// Adds a group. One of the same name keeps whatever the new one leaves unset.
    #[must_use]
    pub fn group(self, group: Group) -> Self {
        self.add(|child| child.passwd.groups.push(group))
    }

    /// Adds a PEM bundle for Ignition's own downloads to trust.
    #[must_use]
    pub fn certificate_authority(self, bundle: Resource) -> Self {
        self.add(|child| child.ignition.security.tls.certificate_authorities.push(bundle))
    }

    /// Holds `child` in a data URL, for Ignition to merge at boot under the child's own spec. What
    /// the child replaces counts as a whole there, as it does in [`Self::merge`].
    #[must_use]
    pub fn child(mut self, mut child: Self) -> Self {
        if child.ignition.config.replace.source.is_none() {
            clear_replaced(&mut self, &child);
        }
        // Ignition would otherwise unpack plain contents if an earlier child's file is compressed.
        let contents = child.storage.files.iter_mut().map(|file| &mut file.contents);
        for contents in contents.filter(|contents| contents.source.is_some()) {
            contents.compression.get_or_insert(Compression::Uncompressed);
        }
        self.add(|addition| addition.ignition.config.merge.push(Resource::inline(child.to_json())))
    }

    fn add(self, fill: impl FnOnce(&mut Self)) -> Self {
        let mut child = Self::new(self.version());
        fill(&mut child);
        self.merge(child)
    }
}
