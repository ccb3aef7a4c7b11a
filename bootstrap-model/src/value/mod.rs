//! Values that check themselves. Whatever passes is safe to write where it is meant to go.

mod account;
mod command;
mod disk;
mod host;
mod mode;
mod owner;
mod path;
mod remote;
mod ssh_key;
mod system;
mod unit;

pub use account::{AccountName, Gecos, PasswordHash, SudoRule};
pub use command::{CommandName, EnvName, EnvValue, Interpreter, Text};
pub use disk::{Argument, Device, Guid, Label, MountOption, PartitionType};
pub use host::Host;
pub use mode::Mode;
pub use owner::{Account, Owner};
pub use path::{AbsolutePath, LinkTarget, is_within};
pub use remote::{Hash, HeaderName, HeaderValue, Url};
pub use ssh_key::SshKey;
pub use system::{Certificate, Hostname, KernelArgument, PackageWord, Placeholder, Timezone};
pub use unit::{DropinName, UnitName};

use crate::InvalidValue;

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
fn is_word(text: &str, others: &[u8]) -> bool {
    !text.is_empty()
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || others.contains(&byte))
}

/// Refuses whatever some reader of a line-based file would take for the end of the line.
fn one_line(text: &str) -> Result<(), InvalidValue> {
    let breaks =
        |character: char| character.is_control() || matches!(character, '\u{2028}' | '\u{2029}');
    InvalidValue::unless(
        !text.contains(breaks),
        "expected one line, without tabs or other control characters",
    )
}
