//! kops' own envelope, byte for byte, so that a port of kops replaces no node.

use crate::render::{UserData, too_large};
use crate::{Engine, Pack, Target};

const BOUNDARY: &str = "MIMEBOUNDARY";

/// The MIME of these parts, each a name, a type and a content. There is none if it would have to be
/// packed, or if cloud-init would not get the parts as they are: kops encodes and escapes nothing.
pub(crate) fn multipart(parts: &[[&str; 3]], target: &Target) -> Option<UserData> {
    let mut text =
        format!("Content-Type: multipart/mixed; boundary=\"{BOUNDARY}\"\r\nMIME-Version: 1.0\r\n");
    for [name, kind, content] in parts {
        let is_plain = |byte: u8| matches!(byte, b' '..=b'~') && !b"\"\\".contains(&byte);
        if !name.bytes().chain(kind.bytes()).all(is_plain)
            || !content.is_ascii()
            || content.contains(BOUNDARY)
        {
            return None;
        }
        text += &format!(
            "\r\n--{BOUNDARY}\r\nContent-Disposition: attachment; filename=\"{name}\"\r\n\
             Content-Transfer-Encoding: 7bit\r\nContent-Type: {kind}\r\nMime-Version: 1.0\r\n\r\n{content}"
        );
    }
    text += &format!("\r\n--{BOUNDARY}--\r\n");
    let fits = target.pack != Pack::Always && too_large(text.len(), target).is_none();
    fits.then(|| UserData::new(Engine::CloudInit, text))
}
