//! File modes, and the two mistakes that leave a private file readable: a mode without its leading zero,
//! and a misspelt key for one. Every format that has modes judges them alike.

use crate::InvalidValue;
use crate::suggest::distance;

const KIND: &str = "mode";
const EXPECTED: &str = "expected a mode in octal, such as \"0644\" or \"4755\"";

/// Exactly these bits, unless they are above `0o7777`.
pub fn from_bits(bits: u32) -> Result<u16, InvalidValue> {
    let fitting = u16::try_from(bits).ok().filter(|&bits| bits <= 0o7777);
    fitting.ok_or_else(|| InvalidValue::new(EXPECTED).of(KIND))
}

/// The bits that octal text states: `"0640"`, `"640"` or `"0o640"`. Every mode can be given so.
pub fn from_text(text: &str) -> Result<u16, InvalidValue> {
    let digits = text.strip_prefix("0o").unwrap_or(text);
    let bits = u32::from_str_radix(digits, 8).ok().filter(|_| !digits.starts_with('+'));
    from_bits(bits.unwrap_or(u32::MAX))
}

/// The bits of a number in a program, unless it looks like a literal that lacks its `0o`.
///
/// A function cannot tell `400` from `0o620`. So a number is refused if its decimal digits spell a
/// mode that is at least as likely as the one that it is. [`from_text`] takes those rare modes too.
///
/// ```
/// use bootstrap_document::mode::from_number;
///
/// assert_eq!(from_number(0o644), Ok(0o644)); // This is 420, but 0420 is no likely mode.
/// assert!(from_number(644).is_err());
/// assert!(from_number(400).is_err());
/// ```
pub fn from_number(number: u32) -> Result<u16, InvalidValue> {
    let likelihood = |bits| u8::from(owner_has_most(bits)) + u8::from(is_usual(bits));
    let is_slip = |spelt| match number {
        // Both readings are the same, or the digits spell the rarer of two usual modes.
        0..8 | 0o777 | 0o4754 => false,
        // As bits, these are sticky modes that the owner cannot use, or no modes.
        512..=777 | 4096.. => true,
        _ => likelihood(spelt) >= likelihood(number),
    };
    if in_octal(number).is_some_and(is_slip) {
        let reason = "this number looks like an octal mode without its `0o`; \
            write it like `0o640`, or as text like \"0640\", which is always taken as it is";
        return Err(InvalidValue::new(reason).of(KIND));
    }
    from_bits(number)
}

/// Whether people give files this mode: the owner reads, no class has more than the one before it,
/// and none writes without reading.
pub fn is_usual(bits: u32) -> bool {
    let [_, group, other] = classes(bits);
    is_plausible(bits)
        && other & !group == 0
        && [group, other].iter().all(|class| !matches!(class, 2 | 3))
}

/// The mode that the digits of a decimal `number` spell in octal, if that was surely meant.
///
/// ```
/// use bootstrap_document::mode::meant_as_octal;
///
/// assert_eq!(meant_as_octal(644), Some(0o644));
/// assert_eq!(meant_as_octal(420), None); // This is how JSON says 0644.
/// ```
pub fn meant_as_octal(number: u32) -> Option<u32> {
    if number < 400 {
        return None;
    }
    let octal = in_octal(number)?;
    // Where both readings are usual, as 511 is 0777, the decimal one counts. But 0764 is far rarer than 0500.
    (is_plausible(octal) && (!is_usual(number) || number == 500)).then_some(octal)
}

/// Whether a key that a file's entry does not have was meant for its mode, as `mod` and `perms` are.
pub fn is_key(key: &str) -> bool {
    // In `{mode:0600}` the value is part of the key.
    let word = key.split([':', '=', ' ']).next().unwrap_or(key).to_lowercase();
    ["mode", "modes", "chmod", "perm", "perms", "permission", "permissions"]
        .iter()
        .any(|ending| word.ends_with(ending))
        || distance(&word, "mode") <= 1
        || distance(&word, "permissions") <= 3
}

/// The mode that the decimal digits of `number` spell in octal, if they spell one.
fn in_octal(number: u32) -> Option<u32> {
    let digits = [1000, 100, 10, 1].map(|place| number / place % 10);
    (number <= 7777 && digits.iter().all(|&digit| digit < 8))
        .then(|| digits.iter().fold(0, |bits, digit| bits << 3 | digit))
}

/// Whether the owner reads, and may do all that anyone else may.
fn is_plausible(bits: u32) -> bool {
    bits & 0o400 != 0 && owner_has_most(bits)
}

fn owner_has_most(bits: u32) -> bool {
    let [owner, group, other] = classes(bits);
    bits <= 0o7777 && (group | other) & !owner == 0
}

fn classes(bits: u32) -> [u32; 3] {
    [6, 3, 0].map(|shift| bits >> shift & 7)
}
