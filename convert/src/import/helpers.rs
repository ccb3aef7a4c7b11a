//! Our own helpers in an input that has no valid receipt. They return to their engine as they are.

use bootstrap_document::{Finding, Path, code};

pub(super) use crate::render::helpers::{in_cloud_config as is_cloud_config, is_boot_script};
pub(super) use crate::render::plan::{is_own_path as is_file, is_own_unit as is_unit};

pub(super) fn refusal(at: Path) -> Finding {
    let message = "this is a helper for the other engine, and the input has no valid receipt that says what it is for";
    Finding::error(code::UNSUPPORTED, at, message)
        .help("render the file that this one was rendered from, and make any change there")
}
