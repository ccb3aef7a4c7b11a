//! The most that a reader accepts. Each limit is far above real use, and keeps time and memory
//! bounded on input that someone else wrote.

use crate::{Finding, Path, code};

/// Bytes in one input, and bytes of text once its YAML aliases are expanded.
pub const INPUT_BYTES: usize = 32 << 20;
/// Bytes that gzip data may decompress to.
pub const DECOMPRESSED_BYTES: usize = 32 << 20;
/// Levels of nested lists and mappings.
pub const DEPTH: usize = 64;
/// Bytes in one key. Each finding below a key holds a copy of it.
pub const KEY_BYTES: usize = 1024;
/// Keys and values in one input, each expansion of a YAML alias included.
pub const VALUES: usize = 1_000_000;
/// Items in one list, and keys in one mapping. Each may become a record many times its size.
pub const ITEMS: usize = 100_000;
/// Errors reported in one run, and likewise warnings.
pub const FINDINGS: usize = 1_000;

/// Refuses an input of more than [`INPUT_BYTES`].
pub fn check_size(input: &[u8]) -> Result<(), Finding> {
    check_length(input.len())
}

pub(crate) fn check_length(bytes: usize) -> Result<(), Finding> {
    if bytes <= INPUT_BYTES {
        return Ok(());
    }
    Err(exceeded(format!("the input is larger than the limit of {} MiB", INPUT_BYTES >> 20)))
}

pub(crate) fn exceeded(message: String) -> Finding {
    Finding::error(code::LIMIT_EXCEEDED, Path::root(), message)
}
