//! Paths, and the targets of links.

use crate::InvalidValue;
use crate::value::{checked_string, one_line};

const LONGEST_PATH: usize = 4095;
const LONGEST_NAME: usize = 255;

checked_string! {
    /// A path from the root, in its simplest form: without `.`, `..`, `//` or a final `/`.
    #[cfg_attr(feature = "schemars", schemars(extend("pattern" = "^/")))]
    pub struct AbsolutePath as "path": absolute;
}

checked_string! {
    /// What a link points at: any path, absolute or relative.
    pub struct LinkTarget: any_path;
}

/// Whether `path` is `directory` or lies below it. Both are in their simplest form, and the
/// directory is not the root.
pub fn is_within(path: &str, directory: &str) -> bool {
    path.strip_prefix(directory).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

fn any_path(path: &str) -> Result<(), InvalidValue> {
    InvalidValue::unless(!path.is_empty(), "expected a path")?;
    let fits = path.len() <= LONGEST_NAME
        || (path.len() <= LONGEST_PATH && path.split('/').all(|name| name.len() <= LONGEST_NAME));
    InvalidValue::unless(fits, "Linux allows 4,095 bytes in a path, and 255 in each of its names")?;
    one_line(path)
}

fn absolute(path: &str) -> Result<(), InvalidValue> {
    let names =
        path.strip_prefix('/').ok_or(InvalidValue::new("expected a path that starts with `/`"))?;
    let is_simplest =
        names.is_empty() || names.split('/').all(|name| !matches!(name, "" | "." | ".."));
    InvalidValue::unless(is_simplest, "write the path without `.`, `..`, `//` or a final `/`")?;
    any_path(path)
}
