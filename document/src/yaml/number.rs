//! The spellings of numbers and dates in each dialect.

use crate::Value;

type Number = Option<Value<'static>>;

/// JSON's numbers.
pub(super) fn json(text: &str) -> Number {
    let number: serde_json::Number = text.parse().ok()?;
    number.as_i128().map(Value::Integer).or_else(|| number.as_f64().map(Value::Float))
}

/// The numbers of Go's YAML libraries.
pub(super) fn go(text: &str) -> Number {
    let digits = text.replace('_', "");
    let (sign, body) = signed(&digits);
    let (radix, rest) = match body.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &body[2..]),
        [b'0', b'o' | b'O', ..] => (8, &body[2..]),
        [b'0', b'b' | b'B', ..] => (2, &body[2..]),
        [b'0', ..] => (8, body),
        _ => (10, body),
    };
    let is_decimal = body.bytes().all(|byte| byte.is_ascii_digit() || b".eE+-".contains(&byte));
    whole(rest, radix)
        .map(|value| Value::Integer(sign * value))
        .or_else(|| not_finite(text))
        .or_else(|| {
            digits
                .parse()
                .ok()
                .filter(|value: &f64| is_decimal && value.is_finite())
                .map(Value::Float)
        })
}

/// YAML 1.1's numbers, as PyYAML matches them.
pub(super) fn python(text: &str) -> Number {
    let (sign, body) = signed(text);
    let integer = match body.as_bytes() {
        [b'0', b'x', ..] => whole(&body[2..], 16),
        [b'0', b'b', ..] => whole(&body[2..], 2),
        [b'0', ..] => whole(body, 8),
        _ => base_60(body),
    };
    integer.map(|value| Value::Integer(sign * value)).or_else(|| not_finite(text)).or_else(|| {
        let (before, after) = body.split_once('.')?;
        let (fraction, exponent) =
            after.split_once(['e', 'E']).map_or((after, None), |(a, b)| (a, Some(b)));
        let well_formed = fraction.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_')
            && exponent
                .is_none_or(|exponent| exponent.strip_prefix(['+', '-']).is_some_and(all_digits));
        let value: f64 = match before {
            _ if !well_formed => None,
            "" if body.len() < text.len() || !starts_with_digit(fraction) => None,
            "" => body.replace('_', "").parse().ok(),
            _ if before.contains(':') && exponent.is_none() => Some(
                base_60(before)? as f64
                    + format!("0.{}", fraction.replace('_', "")).parse::<f64>().ok()?,
            ),
            _ if starts_with_digit(before) => body.replace('_', "").parse().ok(),
            _ => None,
        }?;
        Some(Value::Float(sign as f64 * value))
    })
}

/// Whether YAML 1.1 takes this for a date, or a date and time.
pub fn is_timestamp(text: &str) -> bool {
    let is_date = text.len() == 10 && fields(text, '-', &[(4, 4), (2, 2), (2, 2)]) == Some("");
    is_date || after_time(text).is_some_and(is_zone)
}

fn after_time(text: &str) -> Option<&str> {
    let rest = fields(text, '-', &[(4, 4), (1, 2), (1, 2)])?;
    let time = rest
        .strip_prefix(['T', 't'])
        .or_else(|| Some(rest.strip_prefix(BLANKS)?.trim_start_matches(BLANKS)))?;
    let rest = fields(time, ':', &[(1, 2), (2, 2), (2, 2)])?;
    Some(
        rest.strip_prefix('.')
            .map_or(rest, |fraction| fraction.trim_start_matches(|c: char| c.is_ascii_digit())),
    )
}

const BLANKS: [char; 2] = [' ', '\t'];

fn is_zone(text: &str) -> bool {
    let zone = text.trim_start_matches(BLANKS);
    let is_offset = |offset| {
        [&[(1, 2)][..], &[(1, 2), (2, 2)]].iter().any(|form| fields(offset, ':', form) == Some(""))
    };
    text.is_empty() || zone == "Z" || zone.strip_prefix(['+', '-']).is_some_and(is_offset)
}

/// What follows runs of digits of the given shortest and longest lengths, joined by `separator`.
fn fields<'t>(mut text: &'t str, separator: char, lengths: &[(usize, usize)]) -> Option<&'t str> {
    for (index, &(shortest, longest)) in lengths.iter().enumerate() {
        if index > 0 {
            text = text.strip_prefix(separator)?;
        }
        let digits = text.bytes().take_while(u8::is_ascii_digit).count();
        text = (shortest..=longest).contains(&digits).then(|| &text[digits..])?;
    }
    Some(text)
}

fn signed(text: &str) -> (i128, &str) {
    (if text.starts_with('-') { -1 } else { 1 }, text.strip_prefix(['+', '-']).unwrap_or(text))
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_digit())
}

fn all_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn whole(digits: &str, radix: u32) -> Option<i128> {
    let mut digits = digits
        .chars()
        .filter(|&digit| digit != '_')
        .map(|digit| digit.to_digit(radix).map(i128::from));
    let first = digits.next()??;
    digits.try_fold(first, |value, digit| value.checked_mul(radix.into())?.checked_add(digit?))
}

/// A decimal number, then any count of `:NN` places.
fn base_60(text: &str) -> Option<i128> {
    let mut places = text.split(':');
    let first = whole(places.next().filter(|first| starts_with_digit(first))?, 10)?;
    places.try_fold(first, |value, place| {
        let place = whole(place, 10)
            .filter(|&digit| digit < 60 && place.len() <= 2 && all_digits(place))?;
        value.checked_mul(60)?.checked_add(place)
    })
}

fn not_finite(text: &str) -> Number {
    match signed(text) {
        (sign, ".inf" | ".Inf" | ".INF") => Some(Value::Float(sign as f64 * f64::INFINITY)),
        _ => matches!(text, ".nan" | ".NaN" | ".NAN").then_some(Value::Float(f64::NAN)),
    }
}
