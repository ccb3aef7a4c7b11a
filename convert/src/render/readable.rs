//! Refusing output that would pass the limits on input, so that all of ours can be read again.

use bootstrap_document::walk::passed_limit;
use bootstrap_document::yaml::Dialect;
use bootstrap_document::{Document, Finding, Path, code, limits};
use bootstrap_model::Machine;
use cloudinit_types::CloudConfig;
use cloudinit_types::user_data::UserData;
use ignition_types::Config;

use crate::receipt;

/// Fewer bytes cannot hold as many entries or values as the limits allow.
const SURELY_WITHIN: usize = 2 * limits::ITEMS;

pub(super) fn check_size(bytes: usize) -> Option<Finding> {
    (bytes > limits::INPUT_BYTES).then(|| refusal(&format!("{} MiB", limits::INPUT_BYTES >> 20)))
}

/// `bytes` is the size of the config's JSON.
pub(super) fn check_ignition(bytes: usize, config: &Config) -> Option<Finding> {
    check_size(bytes)
        .or_else(|| Some(refusal(&(bytes > SURELY_WITHIN).then(|| passed_limit(config))??)))
}

/// `rendered` is the machine's config without its native sections.
pub(super) fn check_cloud_init(
    user_data: &[u8],
    rendered: &CloudConfig,
    machine: &Machine,
) -> Option<Finding> {
    check_size(user_data.len()).or_else(|| {
        if !crate::native::cloud_init::has_sections(machine) {
            return Some(refusal(
                &(user_data.len() > SURELY_WITHIN).then(|| passed_limit(rendered))??,
            ));
        }
        if user_data.len() <= SURELY_WITHIN && machine.native.parts.is_empty() {
            return None;
        }
        // Only the text has the lists as they are once joined, and the number of parts.
        let found = UserData::parse(user_data).map_or_else(Some, |message| {
            let large = message.parts.iter().filter(|it| it.body.len() > SURELY_WITHIN);
            let texts = large.filter(|it| receipt::is_config(it));
            texts
                .filter_map(|it| str::from_utf8(&it.body).ok())
                .find_map(|text| Document::yaml(text, Dialect::CloudInit).err())
        });
        let passed = found?.into_iter().find(|finding| finding.code == code::LIMIT_EXCEEDED)?;
        let message = format!("the user-data could not be read again: {}", passed.message);
        Some(Finding::error(code::LIMIT_EXCEEDED, Path::root(), message).help(ADVICE))
    })
}

const ADVICE: &str = "let the machine fetch large or many files with `source`";

fn refusal(limit: &str) -> Finding {
    let message = format!("the user-data would hold more than the limit of {limit}");
    Finding::error(code::LIMIT_EXCEEDED, Path::root(), message).help(ADVICE)
}
