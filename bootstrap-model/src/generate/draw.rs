//! Choices made by bytes. Once those run out, every choice is the first or the empty one.

use std::str::FromStr;

use arbitrary::Unstructured;

#[rustfmt::skip]
const AWKWARD: &[&str] = &[
    "a", "no", "0644", "1:30", "null", " ", "'", "\"", "\\", "$x", "${x}", "$(id)", "`", "%n", "%", "{{", "{#", "{%", "#",
    " #", ": ", "*", "é", "🦀", "-", ";", "&", "+", ",", "=", "..", "~", "!", "|", "<%=",
];
#[rustfmt::skip]
const BREAKS: &[&str] = &[
    "\n", "\n", "\n", "\n\n", "\n ", "\r\n", "\t", "\u{85}", "\u{2028}", "\u{feff}", "\0", "\n---\n", "mime-version:",
];

pub(crate) struct Draw<'u, 'a>(pub(crate) &'u mut Unstructured<'a>);

impl Draw<'_, '_> {
    pub(crate) fn up_to(&mut self, most: u32) -> u32 {
        self.0.int_in_range(0..=most).unwrap_or(0)
    }

    pub(crate) fn one_in(&mut self, times: u32) -> bool {
        self.up_to(times - 1) == times - 1
    }

    pub(crate) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.choose_index(choices.len()).unwrap_or(0)]
    }

    /// One of these texts, as a checked value.
    pub(crate) fn one_of<T: FromStr>(&mut self, texts: &[&str]) -> Option<T> {
        self.pick(texts).parse().ok()
    }

    pub(crate) fn sometimes<T>(
        &mut self,
        one_in: u32,
        make: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        self.one_in(one_in).then(|| make(self)).flatten()
    }

    pub(crate) fn maybe_one_of<T: FromStr>(&mut self, one_in: u32, texts: &[&str]) -> Option<T> {
        self.sometimes(one_in, |draw| draw.one_of(texts))
    }

    pub(crate) fn maybe_flag(&mut self, one_in: u32) -> Option<bool> {
        self.sometimes(one_in, |draw| Some(draw.one_in(2)))
    }

    /// Up to `most` values, without those that `make` gives up on.
    pub(crate) fn many<T, C: FromIterator<T>>(
        &mut self,
        most: u32,
        mut make: impl FnMut(&mut Self) -> Option<T>,
    ) -> C {
        (0..self.up_to(most)).filter_map(|_| make(self)).collect()
    }

    /// Up to `most` of these texts, each once, as checked values.
    pub(crate) fn some_of<T: FromStr>(&mut self, most: u32, texts: &[&str]) -> Vec<T> {
        let mut left = texts.to_vec();
        self.many(most, |draw| {
            let index = draw.0.choose_index(left.len()).ok()?;
            left.remove(index).parse().ok()
        })
    }

    pub(crate) fn bytes(&mut self, most: u32) -> Vec<u8> {
        self.many(most, |draw| draw.0.arbitrary().ok())
    }

    /// Awkward text on one line.
    pub(crate) fn line(&mut self) -> String {
        self.words(5, |draw| draw.pick(AWKWARD))
    }

    /// Awkward text with line breaks and control characters of every kind.
    pub(crate) fn text(&mut self) -> String {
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
    pub(crate) fn around<T: FromStr>(&mut self, before: &str, after: &str) -> Option<T> {
        [before, &self.line(), after].concat().parse().ok()
    }
}
