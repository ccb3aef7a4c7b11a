use std::net::IpAddr;

use super::{checked_string, is_word};
use crate::InvalidValue;

checked_string! {
    /// A host's name or IP address, without a port.
    pub struct Host: check;
}

fn check(text: &str) -> Result<(), InvalidValue> {
    let is_label =
        |label: &str| label.len() <= 63 && is_word(label, b"-_") && !label.starts_with('-');
    let is_name =
        text.len() <= 254 && text.strip_suffix('.').unwrap_or(text).split('.').all(is_label);
    InvalidValue::unless(
        is_name || text.parse::<IpAddr>().is_ok(),
        "expected a host name or an IP address",
    )
}
