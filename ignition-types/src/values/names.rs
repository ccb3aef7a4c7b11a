//! Names and labels.

use bootstrap_document::checked_string;

use crate::InvalidValue;
use crate::declare::not_one_of;

const UNIT_TYPES: &[&str] = &[
    ".service",
    ".socket",
    ".device",
    ".mount",
    ".automount",
    ".swap",
    ".target",
    ".path",
    ".timer",
    ".snapshot",
    ".slice",
    ".scope",
];
const PLAIN_LEVELS: &[&str] = &["linear", "raid0", "0", "stripe"];
const REDUNDANT_LEVELS: &[&str] =
    &["raid1", "1", "mirror", "raid4", "4", "raid5", "5", "raid6", "6", "raid10", "10"];

checked_string! {
    /// The name of a systemd unit, which ends in its type: `.service`, `.timer` and so on.
    #[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
    #[cfg_attr(feature = "schemars", schemars(extend("pattern" = format!("(\\{})$", UNIT_TYPES.join("|\\")))))]
    pub struct UnitName: |name: &str| InvalidValue::unless(
        UNIT_TYPES.iter().any(|suffix| name.ends_with(suffix)),
        "expected a name that ends in the unit's type, such as `.service`, `.timer` or `.mount`",
    );
}

checked_string! {
    /// The name of a drop-in, which ends in `.conf`.
    #[cfg_attr(feature = "schemars", derive(schemars::JsonSchema), schemars(extend("pattern" = "\\.conf$")))]
    pub struct DropinName: |name: &str| {
        InvalidValue::unless(name.ends_with(".conf"), "expected a name that ends in `.conf`")
    };
}

checked_string! {
    /// A GUID such as `0fc63daf-8483-4772-8e79-3d69d8477de4`, or the empty string for the default.
    #[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
    #[cfg_attr(feature = "schemars", schemars(extend("pattern" = "^([0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12})?$")))]
    pub struct Guid: |guid: &str| InvalidValue::unless(
        guid.is_empty()
            || guid.split('-').map(str::len).eq([8, 4, 4, 4, 12])
                && guid.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit()),
        "expected a GUID: groups of 8, 4, 4, 4 and 12 hexadecimal digits, joined by `-`",
    );
}

checked_string! {
    /// The name of a partition: at most 36 bytes, and no colon.
    #[cfg_attr(feature = "schemars", derive(schemars::JsonSchema), schemars(extend("pattern" = "^[^:]{0,36}$")))]
    pub struct PartitionLabel: |label: &str| {
        InvalidValue::unless(label.len() <= 36, "expected a label of at most 36 bytes")?;
        InvalidValue::unless(!label.contains(':'), "expected a label without `:`")
    };
}

checked_string! {
    /// The name of an encrypted volume, without a slash.
    #[derive(Default)]
    #[cfg_attr(feature = "schemars", derive(schemars::JsonSchema), schemars(extend("pattern" = "^[^/]*$")))]
    pub struct LuksName: |name: &str| {
        InvalidValue::unless(!name.contains('/'), "expected a name without `/`")
    };
}

checked_string! {
    /// The label of an encrypted volume: at most 47 bytes.
    #[cfg_attr(feature = "schemars", derive(schemars::JsonSchema), schemars(extend("maxLength" = 47)))]
    pub struct LuksLabel: |label: &str| {
        InvalidValue::unless(label.len() <= 47, "expected a label of at most 47 bytes")
    };
}

checked_string! {
    /// A RAID level in any of `mdadm`'s spellings, such as `raid1`, `1` or `mirror`.
    #[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
    #[cfg_attr(feature = "schemars", schemars(extend("enum" = [PLAIN_LEVELS, REDUNDANT_LEVELS].concat())))]
    pub struct RaidLevel: |level: &str| {
        if PLAIN_LEVELS.contains(&level) || REDUNDANT_LEVELS.contains(&level) {
            Ok(())
        } else {
            Err(not_one_of(&[PLAIN_LEVELS, REDUNDANT_LEVELS].concat()))
        }
    };
}

impl RaidLevel {
    /// Whether the array outlives the loss of a device, and so has a use for spares.
    pub(crate) fn is_redundant(&self) -> bool {
        REDUNDANT_LEVELS.contains(&self.as_str())
    }
}

checked_string! {
    /// The name of an HTTP header, which is not empty.
    #[cfg_attr(feature = "schemars", derive(schemars::JsonSchema), schemars(extend("minLength" = 1)))]
    pub struct HeaderName: |name: &str| {
        InvalidValue::unless(!name.is_empty(), "expected a header name that is not empty")
    };
}

checked_string! {
    /// The value of an HTTP header, which is not empty.
    #[cfg_attr(feature = "schemars", derive(schemars::JsonSchema), schemars(extend("minLength" = 1)))]
    pub secret struct HeaderValue: |value: &str| {
        InvalidValue::unless(!value.is_empty(), "expected a header value that is not empty")
    };
}
