//! Spans of time and calendar events, as systemd.time(7) has them.

#[rustfmt::skip]
const UNITS: [&str; 30] = [
    "", "usec", "us", "\u{b5}s", "\u{3bc}s", "msec", "ms", "seconds", "second", "sec", "s", "minutes", "minute", "min", "m",
    "hours", "hour", "hr", "h", "days", "day", "d", "weeks", "week", "w", "months", "month", "M", "years", "year",
];
#[rustfmt::skip]
const SHORTHANDS: [&str; 13] = [
    "minutely", "hourly", "daily", "weekly", "monthly", "quarterly", "yearly", "annually", "anually", "biannually",
    "bi-annually", "semiannually", "semi-annually",
];
const DAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

/// Whether `parse_sec` in src/basic/time-util.c may take `text`.
pub(super) fn is_span(text: &str) -> bool {
    let mut units = text.split(|it: char| it.is_ascii_digit() || matches!(it, '.' | '+'));
    text == "infinity"
        || (units.next() == Some("")
            && units.all(|it| it.trim() == "y" || UNITS.contains(&it.trim())))
}

/// Whether `text` has the outline of a calendar event: days of the week, a date, a time and a zone, each if any.
pub(super) fn is_event(text: &str) -> bool {
    let mut words = text.split_ascii_whitespace().peekable();
    let is_name = |word: &&str| word.starts_with(|it: char| it.is_ascii_alphabetic());
    let is_shorthand = |word: &&str| SHORTHANDS.iter().any(|it| it.eq_ignore_ascii_case(word));
    let is_day = |name: &str| {
        let is = |day: &&str| [day, &day[..3]].iter().any(|it| it.eq_ignore_ascii_case(name));
        name.is_empty() || DAYS.iter().any(is)
    };
    let is_time = |word: &&str| {
        let is_within = |(field, limit): (&str, u32)| {
            !field.starts_with("*/") && field.parse::<u32>().ok().is_none_or(|it| it < limit)
        };
        word.contains(':') && !is_name(word) && word.split(':').zip([24, 60]).all(is_within)
    };
    let is_number = |word: &&str| !word.contains(|it: char| it.is_ascii_alphabetic());
    let has_moment = words.next_if(is_shorthand).is_some()
        || (words.next_if(|word| word.split([',', '.', '-']).all(is_day)).is_some()
            | words.next_if(|word| word.contains(['-', '~']) && is_number(word)).is_some()
            | words.next_if(|word| is_time(word) && is_number(word)).is_some());
    words.next_if(is_name);
    text.starts_with('@') || (has_moment && words.next().is_none())
}
