//! What systemd does on every system.

/// Units that start only once everything else has, and that wait for our scripts.
pub(crate) const CLOUD_INIT_END: [&str; 2] = ["cloud-final.service", "cloud-init.target"];

/// A path as `systemd-escape --path` spells it.
pub(crate) fn escape_path(path: &str) -> String {
    let spell = |(at, byte): (usize, u8)| match byte {
        b'/' => "-".into(),
        b'.' if at > 0 => ".".into(),
        b':' | b'_' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' => char::from(byte).to_string(),
        _ => format!("\\x{byte:02x}"),
    };
    let names = path.strip_prefix('/').filter(|names| !names.is_empty()).unwrap_or("/");
    names.bytes().enumerate().map(spell).collect()
}
