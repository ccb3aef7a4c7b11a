//! What the checked values share. A value that passes its check is safe to write where it is meant to go.

use crate::InvalidValue;
use crate::layer::Merge;

/// A checked string that also has a JSON Schema. It is inline, so that an editor shows the field's
/// description. That of a mapping's key may have no pattern: Kubernetes refuses `patternProperties`.
macro_rules! checked_string {
    ($($declaration:tt)*) => {
        bootstrap_document::checked_string! {
            #[cfg_attr(feature = "schemars", derive(schemars::JsonSchema), schemars(inline))]
            $($declaration)*
        }
    };
}
pub(crate) use checked_string;

/// Whether `text` is made of ASCII letters, digits and `others`, and is not empty.
pub(crate) fn is_word(text: &str, others: &[u8]) -> bool {
    !text.is_empty()
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || others.contains(&byte))
}

/// Refuses whatever some reader of a line-based file would take for the end of the line.
pub(crate) fn one_line(text: &str) -> Result<(), InvalidValue> {
    let breaks =
        |character: char| character.is_control() || matches!(character, '\u{2028}' | '\u{2029}');
    InvalidValue::unless(
        !text.contains(breaks),
        "expected one line, without tabs or other control characters",
    )
}

checked_string! {
    /// A script or a unit file: any text without a NUL byte.
    pub secret struct Text as "script or unit text": |text: &str| InvalidValue::unless(!text.contains('\0'), "a NUL byte is not allowed here");
}

impl Merge for Text {}

/// Lets a checked text be the argument for another that it often is, such as a file's path for a link's target.
macro_rules! stands_for {
    ($($from:ident => $($to:ident),+;)+) => {
        $($(impl TryFrom<&crate::$from> for crate::$to {
            type Error = InvalidValue;

            fn try_from(text: &crate::$from) -> Result<Self, InvalidValue> {
                text.parse()
            }
        })+)+
    };
}

stands_for! {
    AbsolutePath => LinkTarget, Device, Interpreter, Argument, Text, EnvValue;
    AccountName => EnvValue;
    Device => Argument, EnvValue;
    Host => EnvValue;
    Hostname => Host, EnvValue;
    UnitName => EnvValue;
    Url => EnvValue;
}
