//! systemd units.

pub(super) mod canonical;
#[cfg(feature = "arbitrary")]
pub(super) mod generate;
mod merge;
pub(super) mod rules;
mod values;

use memchr::memchr_iter;
use serde::{Deserialize, Serialize};

pub use self::values::{DropinName, UnitName};
use crate::setter::setters;
use crate::{IntoChecked, InvalidValue, Machine, Metadata, References, Text};

/// A systemd unit, new or of the image. Every change takes effect on the first boot.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Unit {
    /// The name with its type: `app.service`, the template `app@.service`, its instance `app@one.service`.
    pub name: UnitName,
    /// Whether it starts at boot, as its `[Install]` section says. If not given, the image decides.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub enabled: Option<bool>,
    /// Whether nothing may start it. `false` lifts a mask that the image has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub masked: Option<bool>,
    /// The unit file, which takes the place of any that the image has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub contents: Option<Text>,
    /// Placeholders in the `Exec` lines of the contents, and the facts about the instance that replace them at boot.
    #[serde(default, skip_serializing_if = "References::is_empty")]
    pub metadata: References,
    /// Files that add to the unit's settings.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dropins: Vec<Dropin>,
}

/// A file in a unit's `.d` directory.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Dropin {
    /// The file's name. Drop-ins apply in the order of their names.
    pub name: DropinName,
    /// The settings.
    pub contents: Text,
    /// Placeholders in its `Exec` lines, and the facts about the instance that replace them at boot.
    #[serde(default, skip_serializing_if = "References::is_empty")]
    pub metadata: References,
}

impl Dropin {
    /// A drop-in called `name`.
    pub fn new(
        name: impl IntoChecked<DropinName>,
        contents: impl IntoChecked<Text>,
    ) -> Result<Self, InvalidValue> {
        Ok(Self {
            name: name.into_checked()?,
            contents: contents.into_checked().map_err(|error| error.of("drop-in"))?,
            metadata: References::new(),
        })
    }

    setters! {
        refer metadata(Metadata);
    }
}

impl Unit {
    /// The directory that units and their drop-ins are written to.
    pub const DIRECTORY: &str = "/etc/systemd/system";

    /// The unit called `name`, unchanged so far.
    ///
    /// ```
    /// use bootstrap_model::{Dropin, Unit};
    ///
    /// let proxy = Some(Dropin::new("10-proxy.conf", "[Service]\nEnvironmentFile=/etc/proxy\n")?);
    /// let unit = Unit::new("containerd.service")?.enabled(true).dropins(proxy);
    /// assert_eq!(unit.setting("EnvironmentFile").next(), Some("/etc/proxy"));
    /// # Ok::<(), bootstrap_model::InvalidValue>(())
    /// ```
    pub fn new(name: impl IntoChecked<UnitName>) -> Result<Self, InvalidValue> {
        Ok(Self {
            name: name.into_checked()?,
            enabled: None,
            masked: None,
            contents: None,
            metadata: References::new(),
            dropins: Vec::new(),
        })
    }

    setters! {
        set enabled(bool) and maybe_enabled;
        set masked(bool) and maybe_masked;
        check contents(Text) as "unit file";
        refer metadata(Metadata);
        add dropin(Dropin) to dropins;
    }

    /// Where the unit file, or its mask, goes.
    pub fn path(&self) -> String {
        [Self::DIRECTORY, "/", &self.name].concat()
    }

    /// Where one of its drop-ins goes.
    pub fn dropin_path(&self, dropin: &Dropin) -> String {
        [Self::DIRECTORY, "/", &self.name, ".d/", &dropin.name].concat()
    }

    /// The unit whose file is at `path`, and the drop-in if that is what the file is.
    pub fn at_path(path: &str) -> Option<(UnitName, Option<DropinName>)> {
        let place = path.strip_prefix(Self::DIRECTORY)?.strip_prefix('/')?;
        Some(match place.split_once(".d/") {
            Some((unit, dropin)) => (unit.parse().ok()?, Some(dropin.parse().ok()?)),
            None => (place.parse().ok()?, None),
        })
    }

    /// Whether it has nothing but its name, and so stays as the image has it.
    pub fn is_unchanged(&self) -> bool {
        let Self { name: _, enabled, masked, contents, metadata: _, dropins } = self;
        enabled.is_none() && masked.is_none() && contents.is_none() && dropins.is_empty()
    }

    /// The words of every line that sets `key`, in the contents and then the drop-ins.
    pub fn setting<'u>(&'u self, key: &'u str) -> impl Iterator<Item = &'u str> {
        let words =
            self.texts().flat_map(move |text| values(text, key)).flat_map(str::split_whitespace);
        words.map(|word| word.trim_end_matches('\\')).filter(|word| !word.is_empty())
    }

    /// The unit file, if it is given, and then each drop-in.
    #[doc(hidden)]
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        let dropins = self.dropins.iter().map(|dropin| dropin.contents.as_str());
        self.contents.as_deref().into_iter().chain(dropins)
    }

    /// Whether enabling can have an effect, as far as the contents given here tell.
    pub fn can_be_enabled(&self) -> bool {
        let has = |key| self.setting(key).next().is_some();
        let mut wanted_by =
            ["WantedBy", "RequiredBy", "UpheldBy"].into_iter().flat_map(|key| self.setting(key));
        let needs_instance = self.name.is_template() && !has("DefaultInstance");
        self.contents.is_none()
            || wanted_by.any(|by| !needs_instance || by.contains('@'))
            || has("Alias")
            || has("Also")
    }
}

/// What follows `key=` at the start of a line, with the lines that continue it.
fn values<'t>(text: &'t str, key: &'t str) -> impl Iterator<Item = &'t str> {
    const BLANKS: [char; 2] = [' ', '\t'];
    let is_continued = |line: &str| line.strip_suffix('\r').unwrap_or(line).ends_with('\\');
    let mut read_to = 0;
    // Keys start with a capital, and few other words do.
    memchr_iter(key.bytes().next().unwrap_or_default(), text.as_bytes()).filter_map(move |at| {
        let value = text
            .get(at..)
            .filter(|_| at >= read_to)?
            .strip_prefix(key)?
            .trim_start_matches(BLANKS)
            .strip_prefix('=')?;
        let before = text[..at].trim_end_matches(BLANKS);
        let above = if before.is_empty() { "" } else { before.strip_suffix('\n')? };
        let is_comment =
            || above.lines().next_back().is_some_and(|it| it.trim_start().starts_with(['#', ';']));
        if is_continued(above) && !is_comment() {
            return None;
        }
        let end = memchr_iter(b'\n', value.as_bytes()).find(|&end| !is_continued(&value[..end]));
        let end = end.unwrap_or(value.len());
        read_to = text.len() - value.len() + end;
        Some(&value[..end])
    })
}

impl Machine {
    setters! {
        add unit(Unit) to units;
    }
}
