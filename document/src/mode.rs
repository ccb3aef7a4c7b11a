//! The two mistakes that leave a private file readable: a mode without its leading zero, and a misspelt
//! key for one. Every format that has modes judges them alike.

use crate::suggest::distance;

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
    if !(400..=7777).contains(&number) {
        return None;
    }
    let octal = u32::from_str_radix(&number.to_string(), 8).ok()?;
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

/// Whether the owner reads, and may do all that anyone else may.
fn is_plausible(bits: u32) -> bool {
    let [owner, group, other] = classes(bits);
    bits <= 0o7777 && owner >= 4 && (group | other) & !owner == 0
}

fn classes(bits: u32) -> [u32; 3] {
    [6, 3, 0].map(|shift| bits >> shift & 7)
}
