//! Choices made by bytes. Once those run out, every choice is the first or the empty one.

use std::str::FromStr;

use arbitrary::Unstructured;

use crate::{Metadata, References};

#[rustfmt::skip]
const AWKWARD: &[&str] = &[
    "a", "no", "0644", "1:30", "null", " ", "'", "\"", "\\", "$x", "${x}", "$(id)", "`", "%n", "%", "{{", "{#", "{%", "#",
    " #", ": ", "*", "é", "🦀", "-", ";", "&", "+", ",", "=", "..", "~", "!", "|", "<%=",
];
#[rustfmt::skip]
const BREAKS: &[&str] = &[
    "\n", "\n", "\n", "\n\n", "\n ", "\r\n", "\t", "\u{85}", "\u{2028}", "\u{feff}", "\0", "\n---\n", "mime-version:",
];

pub(super) struct Draw<'u, 'a>(pub(super) &'u mut Unstructured<'a>);

impl Draw<'_, '_> {
    pub(super) fn up_to(&mut self, most: u32) -> u32 {
        self.0.int_in_range(0..=most).unwrap_or(0)
    }

    pub(super) fn one_in(&mut self, times: u32) -> bool {
        self.up_to(times - 1) == times - 1
    }

    pub(super) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.choose_index(choices.len()).unwrap_or(0)]
    }

    /// One of these texts, as a checked value.
    pub(super) fn one_of<T: FromStr>(&mut self, texts: &[&str]) -> Option<T> {
        self.pick(texts).parse().ok()
    }

    pub(super) fn sometimes<T>(
        &mut self,
        one_in: u32,
        make: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        self.one_in(one_in).then(|| make(self)).flatten()
    }

    pub(super) fn maybe_one_of<T: FromStr>(&mut self, one_in: u32, texts: &[&str]) -> Option<T> {
        self.sometimes(one_in, |draw| draw.one_of(texts))
    }

    pub(super) fn maybe_flag(&mut self, one_in: u32) -> Option<bool> {
        self.sometimes(one_in, |draw| Some(draw.one_in(2)))
    }

    /// Up to `most` values, without those that `make` gives up on.
    pub(super) fn many<T, C: FromIterator<T>>(
        &mut self,
        most: u32,
        mut make: impl FnMut(&mut Self) -> Option<T>,
    ) -> C {
        (0..self.up_to(most)).filter_map(|_| make(self)).collect()
    }

    /// Up to `most` of these texts, each once, as checked values.
    pub(super) fn some_of<T: FromStr>(&mut self, most: u32, texts: &[&str]) -> Vec<T> {
        let mut left = texts.to_vec();
        self.many(most, |draw| {
            let index = draw.0.choose_index(left.len()).ok()?;
            left.remove(index).parse().ok()
        })
    }

    pub(super) fn bytes(&mut self, most: u32) -> Vec<u8> {
        self.many(most, |draw| draw.0.arbitrary().ok())
    }

    /// Awkward text on one line.
    pub(super) fn line(&mut self) -> String {
        self.words(5, |draw| draw.pick(AWKWARD))
    }

    /// Awkward text with line breaks and control characters of every kind.
    pub(super) fn text(&mut self) -> String {
        self.words(9, |draw| match draw.one_in(3) {
            true => draw.pick(BREAKS),
            false => draw.pick(AWKWARD),
        })
    }

    fn words(&mut self, most: u32, word: fn(&mut Self) -> &'static str) -> String {
        self.many(most, |draw| match draw.one_in(16) {
            // What the lists lack, a fuzzer can find.
            true => {
                char::from_u32(draw.up_to(0x2ff)).filter(|it| !it.is_control()).map(String::from)
            }
            false => Some(word(draw).into()),
        })
    }

    /// An awkward line between `before` and `after`, if the type takes that.
    pub(super) fn around<T: FromStr>(&mut self, before: &str, after: &str) -> Option<T> {
        [before, &self.line(), after].concat().parse().ok()
    }

    /// Now and then, placeholders and a text that uses them.
    pub(super) fn references(&mut self) -> (References, String) {
        let most = if self.one_in(12) { 2 } else { 0 };
        let references: References = self.many(most, |draw| {
            Some((
                draw.one_of(&["@A@", "@A@B@", "{{ v1.zone }}", "${A}"])?,
                draw.pick(Metadata::ALL),
            ))
        });
        let uses = references.keys().flat_map(|name| [" ", name.as_str()]).collect();
        (references, uses)
    }
}
