//! The patterns of `${NAME#PATTERN}`: Go's, except that `*` also matches `/`.

use std::iter::Peekable;
use std::ops::RangeInclusive;
use std::str::Chars;

enum Token {
    Star,
    /// One character that is in one of the ranges or, if negated, in none.
    One {
        is_negated: bool,
        ranges: Vec<RangeInclusive<char>>,
    },
}

/// The length of each start of `text` that matches, shortest first, without the empty one.
/// A malformed pattern matches nothing.
pub(super) fn matching_starts(pattern: &str, text: &str) -> Vec<usize> {
    let Some(tokens) = tokens(pattern) else { return Vec::new() };
    // `reached[n]` tells whether the first `n` tokens match what has been read.
    let stars = tokens.iter().take_while(|token| matches!(token, Token::Star)).count();
    let mut reached: Vec<_> = (0..=tokens.len()).map(|count| count <= stars).collect();
    let ends = text.char_indices().filter_map(|(at, next)| {
        let mut before = std::mem::take(&mut reached[0]);
        for (index, token) in tokens.iter().enumerate() {
            let now = match token {
                Token::Star => reached[index] || reached[index + 1],
                Token::One { is_negated, ranges } => {
                    before && ranges.iter().any(|it| it.contains(&next)) != *is_negated
                }
            };
            before = std::mem::replace(&mut reached[index + 1], now);
        }
        reached[tokens.len()].then_some(at + next.len_utf8())
    });
    ends.collect()
}

fn tokens(pattern: &str) -> Option<Vec<Token>> {
    let (mut rest, mut tokens) = (pattern.chars().peekable(), Vec::new());
    let exactly = |wanted| Token::One { is_negated: false, ranges: vec![wanted..=wanted] };
    while let Some(next) = rest.next() {
        tokens.push(match next {
            '*' => Token::Star,
            '?' => Token::One { is_negated: true, ranges: Vec::new() },
            '[' => class(&mut rest)?,
            '\\' => exactly(rest.next()?),
            other => exactly(other),
        });
    }
    Some(tokens)
}

fn class(rest: &mut Peekable<Chars<'_>>) -> Option<Token> {
    let member = |rest: &mut Peekable<Chars<'_>>| match rest.next()? {
        '-' | ']' => None,
        '\\' => rest.next(),
        other => Some(other),
    };
    let (is_negated, mut ranges) = (rest.next_if_eq(&'^').is_some(), Vec::new());
    while ranges.is_empty() || rest.next_if_eq(&']').is_none() {
        let low = member(rest)?;
        ranges.push(low..=if rest.next_if_eq(&'-').is_some() { member(rest)? } else { low });
    }
    Some(Token::One { is_negated, ranges })
}
