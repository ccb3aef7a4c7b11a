//! Paths on the machine.

use bootstrap_document::checked_string;

use crate::InvalidValue;

checked_string! {
    /// A path that starts with `/`, and has no `.`, `..`, doubled or final slash.
    #[cfg_attr(feature = "schemars", derive(schemars::JsonSchema), schemars(extend("pattern" = "^/")))]
    pub struct AbsolutePath: check;
}

checked_string! {
    /// An absolute path in its simplest form, or the empty string for no mount.
    #[cfg_attr(feature = "schemars", derive(schemars::JsonSchema), schemars(extend("pattern" = "^(/|$)")))]
    pub struct MountPath: |text: &str| if text.is_empty() { Ok(()) } else { check(text) };
}

impl From<AbsolutePath> for MountPath {
    fn from(path: AbsolutePath) -> Self {
        Self(path.0)
    }
}

fn check(path: &str) -> Result<(), InvalidValue> {
    let Some(rest) = path.as_bytes().strip_prefix(b"/") else {
        return Err(InvalidValue::new("expected an absolute path, which starts with `/`"));
    };
    let is_name = |part: &[u8]| !matches!(part, b"" | b"." | b"..");
    InvalidValue::unless(
        rest.is_empty() || rest.split(|&byte| byte == b'/').all(is_name),
        "expected a path in its simplest form, without `.`, `..`, `//` or a final `/`",
    )
}
