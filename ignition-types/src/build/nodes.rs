//! Files, directories and links.

use crate::{
    AbsolutePath, Compression, Directory, File, IntoChecked, InvalidValue, Link, Mode, Owner,
    Resource, Source,
};

macro_rules! owner_setters {
    () => {
        /// Sets [`user`](field@Self::user) to a name or an id.
        #[must_use]
        pub fn user(mut self, user: impl Into<Owner>) -> Self {
            self.user = user.into();
            self
        }

        /// Sets [`group`](field@Self::group) to a name or an id.
        #[must_use]
        pub fn group(mut self, group: impl Into<Owner>) -> Self {
            self.group = group.into();
            self
        }
    };
}

impl File {
    /// A file that holds `contents`, and replaces whatever the image has at `path`.
    ///
    /// ```
    /// use ignition_types::File;
    ///
    /// let token = File::inline("/etc/app/token", "s3cret\n")?.mode("0640")?.group("app");
    /// assert_eq!(token.clone().mode(0o640)?, token);
    /// assert!(token.mode(640).is_err());
    /// # Ok::<(), ignition_types::InvalidValue>(())
    /// ```
    pub fn inline(
        path: impl IntoChecked<AbsolutePath>,
        contents: impl AsRef<[u8]>,
    ) -> Result<Self, InvalidValue> {
        Ok(Self::at(path)?.overwrite(true).contents(Resource::inline(contents)))
    }

    /// A file that is downloaded from `url`, and replaces whatever the image has at `path`. For a
    /// hash or headers, give a [`Resource::remote`] to [`contents`](Self::contents()).
    pub fn remote(
        path: impl IntoChecked<AbsolutePath>,
        url: impl IntoChecked<Source>,
    ) -> Result<Self, InvalidValue> {
        Ok(Self::at(path)?.overwrite(true).contents(Resource::remote(url)?))
    }

    /// The file that the image has at `path`, or else an empty one: to append to, or to give a mode
    /// or an owner.
    pub fn at(path: impl IntoChecked<AbsolutePath>) -> Result<Self, InvalidValue> {
        path.into_checked().map(Self::new)
    }

    /// Sets [`contents`](field@Self::contents) as a whole, so that the compression, hash and headers
    /// of earlier contents do not stay. Contents that are not compressed say so, since in a merge
    /// at boot they would otherwise take the parent's compression.
    #[must_use]
    pub fn contents(mut self, mut contents: Resource) -> Self {
        contents.compression.get_or_insert(Compression::Uncompressed);
        self.contents = contents;
        self
    }

    /// Adds a piece to [`append`](field@Self::append).
    #[must_use]
    pub fn append(mut self, piece: Resource) -> Self {
        self.append.push(piece);
        self
    }

    owner_setters!();
    setters! {
        check mode(Mode);
        set overwrite(bool);
    }
}

impl Directory {
    /// A directory at `path`. One that the image has keeps what it holds.
    pub fn at(path: impl IntoChecked<AbsolutePath>) -> Result<Self, InvalidValue> {
        path.into_checked().map(Self::new)
    }

    owner_setters!();
    setters! {
        check mode(Mode);
        set overwrite(bool);
    }
}

impl Link {
    /// A symbolic link to `target`, which replaces whatever the image has at `path`.
    pub fn symbolic(
        path: impl IntoChecked<AbsolutePath>,
        target: impl Into<String>,
    ) -> Result<Self, InvalidValue> {
        let (link, target) = (Self::new(path.into_checked()?), target.into());
        InvalidValue::unless(!target.is_empty(), "expected a path")
            .map_err(|error| error.of("link target"))?;
        Ok(Self { target: Some(target), hard: Some(false), ..link.overwrite(true) })
    }

    /// A hard link to `target`, which replaces whatever the image has at `path`.
    pub fn hard(
        path: impl IntoChecked<AbsolutePath>,
        target: impl IntoChecked<AbsolutePath>,
    ) -> Result<Self, InvalidValue> {
        Ok(Self { hard: Some(true), ..Self::symbolic(path, target.into_checked()?)? })
    }

    owner_setters!();
    setters! {
        set overwrite(bool);
    }
}
