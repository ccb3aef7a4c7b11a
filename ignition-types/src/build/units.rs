//! Units and drop-ins.

use crate::{Dropin, DropinName, IntoChecked, InvalidValue, Secret, Unit, UnitName};

impl Unit {
    /// A unit whose file holds `contents`.
    ///
    /// ```
    /// use ignition_types::{Dropin, Unit};
    ///
    /// let text = "[Service]\nExecStart=/opt/bin/app\n[Install]\nWantedBy=multi-user.target\n";
    /// let app = Unit::inline("app.service", text)?.enabled(true);
    /// let limits = Dropin::inline("10-limits.conf", "[Service]\nLimitNOFILE=65536\n")?;
    /// let containerd = Unit::named("containerd.service")?.dropin(limits);
    /// assert!(app.contents.is_some() && containerd.contents.is_none());
    /// # Ok::<(), ignition_types::InvalidValue>(())
    /// ```
    pub fn inline(
        name: impl IntoChecked<UnitName>,
        contents: impl Into<Secret>,
    ) -> Result<Self, InvalidValue> {
        Ok(Self { contents: Some(contents.into()), ..Self::named(name)? })
    }

    /// A unit of the image or of another config: to enable, to mask, or to give a drop-in.
    pub fn named(name: impl IntoChecked<UnitName>) -> Result<Self, InvalidValue> {
        name.into_checked().map(Self::new)
    }

    /// Adds to [`dropins`](field@Self::dropins), in place of any drop-in of this name.
    #[must_use]
    pub fn dropin(mut self, dropin: Dropin) -> Self {
        self.dropins.retain(|earlier| earlier.name != dropin.name);
        self.dropins.push(dropin);
        self
    }

    /// Like [`Self::dropin`], for all of a list or what an `Option` holds.
    #[must_use]
    pub fn dropins(self, dropins: impl IntoIterator<Item = Dropin>) -> Self {
        dropins.into_iter().fold(self, Self::dropin)
    }

    setters! {
        check contents(Secret);
        set enabled(bool);
        set mask(bool);
    }
}

impl Dropin {
    /// A drop-in whose file holds `contents`.
    pub fn inline(
        name: impl IntoChecked<DropinName>,
        contents: impl Into<Secret>,
    ) -> Result<Self, InvalidValue> {
        Ok(Self { name: name.into_checked()?, contents: Some(contents.into()) })
    }
}
