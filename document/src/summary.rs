//! Findings as one text of bounded length.

use crate::{Finding, Findings};

const ELLIPSIS: &str = "…";

impl Findings {
    /// As many findings as fit in `max_bytes`, one a line and errors first, and then how many are left
    /// out. This suits the message of a status condition or an event.
    ///
    /// If not even the first finding fits, it is cut short. Without findings the summary is empty.
    ///
    /// ```
    /// use bootstrap_document::{Finding, Findings, code, path};
    ///
    /// let unknown = |key| Finding::error(code::UNKNOWN_KEY, path![key], "unknown key");
    /// let findings = Findings::from_iter(["a", "b", "c"].map(unknown));
    /// assert_eq!(findings.summary(60), "error[unknown-key]: a: unknown key\nand 2 more errors");
    /// ```
    pub fn summary(&self, max_bytes: usize) -> String {
        let (errors, warnings): (Vec<&Finding>, Vec<_>) = self.iter().partition(|it| it.is_error());
        let rest = |shown: usize| {
            let shown_warnings = shown.saturating_sub(errors.len());
            left_out(errors.len().saturating_sub(shown), warnings.len() - shown_warnings)
        };
        // The last lines may be shorter than the count that would stand for them, so each end is tried.
        let (mut text, mut best) = (String::new(), None);
        for (finding, shown) in errors.iter().chain(&warnings).zip(1..) {
            text += &format!("{}{finding}", if shown == 1 { "" } else { "\n" });
            if text.len() > max_bytes {
                break;
            }
            if text.len() + rest(shown).len() <= max_bytes {
                best = Some((text.len(), shown));
            }
        }
        if let Some((end, shown)) = best {
            return [&text[..end], &rest(shown)].concat();
        }
        let Some(first) = errors.first().or(warnings.first()) else { return text };
        // The count is dropped where it would take the room of what it counts.
        let rest = Some(rest(1)).filter(|rest| 2 * rest.len() <= max_bytes).unwrap_or_default();
        cut(first.to_string(), max_bytes - rest.len()) + &rest
    }
}

/// The last line of a summary, with the line break before it.
fn left_out(errors: usize, warnings: usize) -> String {
    let plural = |count| if count == 1 { "" } else { "s" };
    match (errors, warnings) {
        (0, 0) => String::new(),
        (_, 0) => format!("\nand {errors} more error{}", plural(errors)),
        (0, _) => format!("\nand {warnings} more warning{}", plural(warnings)),
        _ => format!("{} and {warnings} warning{}", left_out(errors, 0), plural(warnings)),
    }
}

fn cut(mut text: String, max_bytes: usize) -> String {
    if text.len() <= max_bytes {
        return text;
    }
    let Some(room) = max_bytes.checked_sub(ELLIPSIS.len()) else { return String::new() };
    text.truncate((0..=room).rfind(|&end| text.is_char_boundary(end)).unwrap_or(0));
    text + ELLIPSIS
}
