//! The limits on all parts together.

use bootstrap_document::yaml::{self, Dialect};
use bootstrap_document::{Finding, Path, code, limits};

use super::{MAX_PARTS, Part, PartKind};
use crate::header::is_template;
use crate::template::Masked;

/// What the YAML of the parts so far expands to. Each part is within the limits on one input by
/// itself, but aliases let a hundred small ones be a hundred times that.
#[derive(Default)]
pub(super) struct Budget {
    values: usize,
    bytes: usize,
}

impl Budget {
    /// Counts a part, before anything else is done with it.
    pub(super) fn spend(&mut self, part: &Part) -> Result<(), Finding> {
        let is_yaml = match part.kind() {
            None | Some(PartKind::CloudConfig | PartKind::Archive) => true,
            _ => super::combine::is_config_template(part),
        };
        let may_be_large = part.body.len() > limits::VALUES / MAX_PARTS
            || part.body.contains(&b'&') && part.body.contains(&b'*');
        let Some(text) =
            (is_yaml && may_be_large).then(|| str::from_utf8(&part.body).ok()).flatten()
        else {
            return Ok(());
        };
        let masked = is_template(text).then(|| Masked::new(text).ok()).flatten();
        let masked = masked.filter(|_| part.kind() == Some(PartKind::Jinja));
        let text = masked.as_ref().map_or(text, |masked| &masked.text);
        let (values, bytes) = yaml::expanded_size(text, Dialect::CloudInit);
        self.values += values;
        // An archive's text is counted with its entries.
        self.bytes += if part.kind() == Some(PartKind::Archive) { 0 } else { bytes };
        if self.values <= limits::VALUES && self.bytes <= limits::INPUT_BYTES {
            return Ok(());
        }
        let message = "together, the parts are past the limits on one input";
        Err(Finding::error(code::LIMIT_EXCEEDED, Path::root(), message))
    }
}
