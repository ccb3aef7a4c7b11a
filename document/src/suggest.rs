//! Guesses what a misspelt name was meant to be.

/// No schema has a longer name, and comparing takes time in proportion to length.
const LONGEST_NAME: usize = 64;

/// "did you mean `x`?" for the known name closest to `written`, if any is close.
pub fn did_you_mean<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    if written.len() > LONGEST_NAME {
        return None;
    }
    let limit = fold(written).len().div_ceil(4);
    known
        .into_iter()
        .map(|name| (distance(written, name), name))
        .filter(|(distance, _)| *distance <= limit)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, name)| format!("did you mean `{name}`?"))
}

/// The number of typos between two names, whatever their case, `_` and `-`.
pub(crate) fn distance(written: &str, known: &str) -> usize {
    if written.len() > LONGEST_NAME {
        return usize::MAX;
    }
    strsim::osa_distance(&fold(written), &fold(known))
}

fn fold(name: &str) -> String {
    name.replace(['_', '-'], "").to_lowercase()
}

/// "expected `a`, `b` or `c`".
pub(crate) fn expected_one_of(names: &[&str]) -> String {
    match names {
        [] => "expected nothing here".into(),
        [only] => format!("expected `{only}`"),
        [rest @ .., last] => format!("expected `{}` or `{last}`", rest.join("`, `")),
    }
}
