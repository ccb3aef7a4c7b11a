//! What is done to a text's tags before minijinja sees them.

use super::engine::OPEN;

pub(super) const CLOSE: &str = "%>";
const MOST_BYTES: usize = 4_096;
/// Words, strings and signs in one tag.
const MOST_TOKENS: usize = 200;
/// Tokens in all the tags of one text that build on each other, by binding a name or as an `elif`.
const MOST_CHAINED_TOKENS: usize = 1_000;

/// minijinja recurses once for each link of a chain such as `a + b + c`, and for each level of a
/// value, so either could exhaust the stack. This gives the place and the fault of such a tag.
pub(super) fn check(source: &str) -> Result<(), (usize, String)> {
    let mut chained = 0;
    // Tags within comments and strings count too, so that this scan need not recognise those.
    for (start, _) in source.match_indices(OPEN) {
        let inside = &source[start + OPEN.len()..];
        if inside.starts_with('#') {
            continue;
        }
        let too_long = || {
            format!(
                "this tag has more than the limit of {MOST_TOKENS} words and signs, or of {MOST_BYTES} bytes"
            )
        };
        let tokens = tokens(inside.as_bytes()).ok_or_else(|| (start, too_long()))?;
        match tokens.iter().find(|token| !matches!(**token, b"-" | b"+")).copied() {
            Some(b"for") if tokens.contains(&&b"recursive"[..]) => {
                return Err((start, "a loop cannot be recursive".into()));
            }
            Some(b"set" | b"with" | b"for") => chained += tokens.len(),
            // A branch takes as much stack as several operators.
            Some(b"elif") => chained += tokens.len().max(10),
            _ => {}
        }
        if chained > MOST_CHAINED_TOKENS {
            let message = format!(
                "the `set`, `with`, `for` and `elif` of one text have more than the limit of {MOST_CHAINED_TOKENS} words and signs"
            );
            return Err((start, message));
        }
    }
    Ok(())
}

/// The tokens up to the end of a tag, unless they are too many or too long.
pub(super) fn tokens(inside: &[u8]) -> Option<Vec<&[u8]>> {
    let (mut rest, mut tokens) = (&inside[..inside.len().min(MOST_BYTES)], Vec::new());
    while let Some(&first) = rest.first() {
        if rest.starts_with(CLOSE.as_bytes()) {
            return Some(tokens);
        }
        let length = if matches!(first, b'"' | b'\'') {
            let mut is_escaped = false;
            let end = rest[1..].iter().position(|&byte| {
                let is_end = byte == first && !is_escaped;
                is_escaped = byte == b'\\' && !is_escaped;
                is_end
            });
            end.map_or(rest.len(), |end| end + 2)
        } else {
            rest.iter()
                .take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_')
                .count()
                .max(1)
        };
        tokens.extend(Some(&rest[..length]).filter(|_| !first.is_ascii_whitespace()));
        rest = rest.get(length..).filter(|_| tokens.len() <= MOST_TOKENS)?;
    }
    // A tag that the text never closes is a fault of syntax.
    (inside.len() <= MOST_BYTES).then_some(tokens)
}

/// Makes each line that is only one statement or comment vanish, by moving its white space into the
/// tag, so that offsets stay the same. Jinja's `trim_blocks` would also join a line that merely ends
/// in a tag to the next.
pub(super) fn without_tag_lines(source: &str) -> String {
    let (mut out, mut is_raw) = (String::with_capacity(source.len()), false);
    for line in source.split_inclusive('\n') {
        let tag = line.trim();
        let open = if tag.starts_with("<%#") { "<%#" } else { OPEN };
        let inside = tag.strip_prefix(open).and_then(|rest| rest.strip_suffix(CLOSE));
        let inside = inside.filter(|it| {
            !it.starts_with(['=', '-', '+']) && !it.ends_with(['-', '+']) && !it.contains(CLOSE)
        });
        match inside.filter(|inside| !is_raw || inside.trim() == "endraw") {
            Some(inside) => {
                is_raw = inside.trim() == "raw" && open == OPEN;
                let (before, after) = (line.len() - line.trim_start().len(), line.trim_end().len());
                out.extend([open, &line[..before], inside, &line[after..], CLOSE]);
            }
            None => out.push_str(line),
        }
    }
    out
}
