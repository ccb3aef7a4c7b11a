//! Where Python, and PyYAML with it, is stricter or looser than the specifications.

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use crate::Value;

/// Decodes base64 as Python does: it skips ASCII that is no digit, and stops after the padding.
pub fn python_base64(text: &str) -> Option<Vec<u8>> {
    const LOOSE: GeneralPurpose = GeneralPurpose::new(
        &base64::alphabet::STANDARD,
        GeneralPurposeConfig::new()
            .with_decode_allow_trailing_bits(true)
            .with_decode_padding_mode(DecodePaddingMode::RequireNone),
    );
    let (mut digits, mut padding) = (Vec::with_capacity(text.len()), 0);
    for byte in text.bytes() {
        if byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/') {
            digits.push(byte);
            padding = 0;
        } else if byte == b'=' && digits.len() % 4 >= 2 {
            padding += 1;
            if (digits.len() + padding).is_multiple_of(4) {
                break;
            }
        }
    }
    let is_whole = text.is_ascii() && (digits.len() + padding).is_multiple_of(4);
    LOOSE.decode(digits).ok().filter(|_| is_whole)
}

/// A reason why PyYAML would not read a text as the parser did, and the byte at fault.
pub(super) type Objection = (&'static str, usize);

/// The first character that PyYAML forbids, or takes for a line break though editors do not.
pub(super) fn bad_character(text: &str) -> Option<Objection> {
    // Without an early exit this loop is vectorised, and most text ends here.
    let is_unusual = |byte: u8| {
        ((byte < b' ') & (byte != b'\n') & (byte != b'\t') & (byte != b'\r')) | (byte > b'~')
    };
    if !text.bytes().fold(false, |found, byte| found | is_unusual(byte)) {
        return None;
    }
    text.char_indices().find_map(|(at, character)| match character {
        '\t' | '\n' | '\r' => None,
        '\u{85}' | '\u{2028}' | '\u{2029}' => Some((LINE_BREAK, at)),
        '\u{fffe}' | '\u{ffff}' => Some((CONTROL, at)),
        _ => character.is_control().then_some((CONTROL, at)),
    })
}

const LINE_BREAK: &str =
    "cloud-init takes this character for a line break; write it as an escape in double quotes";
const CONTROL: &str = "YAML does not allow this character; write it as an escape in double quotes";
const TAB: &str = "cloud-init takes a tab only in quotes, a block of text or a comment";

/// A tab outside a comment, in text that holds no scalar.
pub(super) fn stray_tab(between: &str) -> Option<Objection> {
    let mut start = 0;
    between.split_inclusive(['\n', '\r']).find_map(|line| {
        let at = line.find(['\t', '#']).filter(|&at| line[at..].starts_with('\t'));
        start += line.len();
        at.map(|at| (TAB, start - line.len() + at))
    })
}

/// What PyYAML refuses in a scalar without quotes, which is spelt as `written`.
pub(super) fn bad_plain(written: &str, value: &Value<'_>, in_flow: bool) -> Option<Objection> {
    let question = || in_flow.then(|| written.find('?'))?;
    match value {
        Value::Timestamp(date) if !is_real_date(date) => {
            Some(("YAML takes this for a date, and there is no such date; put it in quotes", 0))
        }
        _ if written == "=" => Some(("cloud-init cannot read a lone `=`; put it in quotes", 0)),
        _ if in_flow && written.starts_with(':') => {
            Some(("inside brackets, text that starts with `:` must be in quotes", 0))
        }
        _ => written.find('\t').map(|at| (TAB, at)).or_else(|| {
            question().map(|at| ("inside brackets, text with `?` must be in quotes", at))
        }),
    }
}

fn is_real_date(timestamp: &str) -> bool {
    let mut numbers = timestamp.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty());
    let [year, month, day, hour, minute, second]: [u32; 6] =
        std::array::from_fn(|_| numbers.next().and_then(|run| run.parse().ok()).unwrap_or(0));
    let is_leap = year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
    let days = match month {
        2 => 28 + u32::from(is_leap),
        4 | 6 | 9 | 11 => 30,
        1..=12 => 31,
        _ => 0,
    };
    year > 0 && (1..=days).contains(&day) && hour < 24 && minute < 60 && second < 60
}
