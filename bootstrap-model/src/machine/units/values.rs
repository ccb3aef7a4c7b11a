//! The names of units and drop-ins.

use crate::InvalidValue;
use crate::value::{checked_string, is_word, one_line};

const TYPES: [&str; 11] = [
    "service",
    "socket",
    "timer",
    "path",
    "target",
    "mount",
    "automount",
    "swap",
    "device",
    "slice",
    "scope",
];

checked_string! {
    /// The full name of a systemd unit, such as `app.service` or `app@one.service`.
    #[cfg_attr(feature = "schemars", schemars(extend("pattern" = format!(r"\.({})$", TYPES.join("|")))))]
    pub struct UnitName: unit_name;
}

checked_string! {
    /// The name of a drop-in file, such as `10-limits.conf`.
    #[cfg_attr(feature = "schemars", schemars(extend("pattern" = r"\.conf$")))]
    pub struct DropinName as "drop-in name": dropin_name;
}

impl UnitName {
    /// Whether this is a template such as `app@.service`, which runs only as its instances.
    pub fn is_template(&self) -> bool {
        self.rsplit_once('.').is_some_and(|(stem, _)| stem.find('@') == Some(stem.len() - 1))
    }
}

fn unit_name(text: &str) -> Result<(), InvalidValue> {
    let (stem, _) =
        text.rsplit_once('.').filter(|(_, kind)| TYPES.contains(kind)).ok_or(InvalidValue::new(
            "expected a unit's name with its type, such as `app.service` or `app.timer`",
        ))?;
    InvalidValue::unless(
        !stem.starts_with('-') || matches!(text, "-.mount" | "-.slice"),
        "`systemctl` would take a name that starts with `-` for an option",
    )?;
    let is_valid = text.len() <= 255 && is_word(stem, b":-_.\\@") && !stem.starts_with(['@', '.']);
    InvalidValue::unless(
        is_valid,
        "a unit's name has letters, digits and `:-_.\\@`; `systemd-escape` spells the rest",
    )
}

fn dropin_name(text: &str) -> Result<(), InvalidValue> {
    let is_valid = text.len() <= 255
        && text.ends_with(".conf")
        && !text.starts_with('.')
        && !text.contains('/');
    InvalidValue::unless(
        is_valid,
        "expected a file name that ends in `.conf`, since systemd reads no others",
    )?;
    one_line(text)
}
