//! Bounds on the parser, whose own limits do not reach all of its loops and recursions.

use std::cell::Cell;
use std::panic::catch_unwind;

use shuck_parser::parser::{ParseResult, Parser};
use shuck_parser::{ShellDialect, ShellProfile};

/// How deeply commands and words may nest.
const DEEPEST: usize = 20;

/// How many brackets may be open at once, counting those in quotes and comments too.
const MOST_OPEN: usize = 24;

/// How often a script may have the words `time` and `coproc`.
const MOST_PREFIXES: usize = 12;

/// How many bytes all scripts together may have the parser look through, beyond [`FREE_PASSES`].
const LOOKAHEAD: usize = 100_000_000;

/// How many passes over any script cost nothing.
const FREE_PASSES: usize = 32;

/// What is left of [`LOOKAHEAD`].
///
/// From an opening bracket, a quote or a `<<`, the parser may look through all the rest of a script. Charging each
/// script for that worst case keeps the time linear, and leaves room for hand-written scripts of some 80 KiB.
pub(in crate::check::lint::shell) struct Budget(Cell<usize>);

impl Budget {
    pub(in crate::check::lint::shell) fn new() -> Self {
        Self(Cell::new(LOOKAHEAD))
    }

    /// The tree of `text`, unless that is beyond the bounds.
    pub(super) fn parse(&self, text: &str) -> Option<ParseResult> {
        let (mut passes, mut open, mut most_open) = (0usize, 0usize, 0);
        for byte in text.bytes() {
            match byte {
                b'(' | b'{' | b'[' => {
                    (passes, open) = (passes + 2, open + 1);
                    most_open = most_open.max(open);
                }
                b')' | b'}' | b']' => open = open.saturating_sub(1),
                b'<' | b'`' | b'"' | b'\'' | b'$' | b'#' | b'\\' => passes += 1,
                _ => {}
            }
        }
        let cost = (passes / 4).saturating_sub(FREE_PASSES).saturating_mul(text.len());
        if most_open > MOST_OPEN || may_recurse_unchecked(text) {
            return None;
        }
        self.0.set(self.0.get().checked_sub(cost)?);
        let (fuel, profile) = (1000 + 8 * text.len(), ShellProfile::native(ShellDialect::Bash));
        catch_unwind(|| Parser::with_limits_and_profile(text, DEEPEST, fuel, profile).parse()).ok()
    }
}

/// Whether `text` may lead the parser down through `time time …`, which it does not count, or have it expand aliases.
fn may_recurse_unchecked(text: &str) -> bool {
    let is_quoting = |byte: &u8| matches!(byte, b'"' | b'\'' | b'\\' | b'$');
    // What looks like a comment may lie between quotes or continue a line, but runs nothing without one of these signs.
    let is_code = |line: &&str| {
        !line.trim_start().starts_with('#')
            || line.contains(['"', '\'', '`', '(', ';', '&', '|', '\\'])
    };
    let joined = String::from_iter(
        text.split_inclusive('\n').filter(is_code).map(|it| it.strip_suffix("\\\n").unwrap_or(it)),
    );
    let words = joined
        .as_bytes()
        .split(|byte| !byte.is_ascii_alphabetic() && *byte != b'_' && !is_quoting(byte));
    let mut prefixes = 0;
    for word in words {
        let spells = |name: &[u8]| {
            word.len() >= name.len() && word.iter().filter(|it| !is_quoting(it)).eq(name)
        };
        prefixes += usize::from(spells(b"time") || spells(b"coproc"));
        if prefixes > MOST_PREFIXES || spells(b"expand_aliases") {
            return true;
        }
    }
    // In `$'…'`, these can stand for any letter.
    text.contains("$'")
        && ["\\x5", "\\x6", "\\x7", "\\1", "\\u", "\\U"].iter().any(|it| text.contains(it))
}
