//! A script, and where its bytes are in the text that the author wrote.

use std::borrow::Cow;
use std::ops::Range;

use super::holes::EXPANSION;
use crate::check::lint::call::{Call, Callee, Caller, Word};
use crate::check::lint::text::Text;
use crate::check::lint::units::Argument;

/// How many bytes of quotes, escapes or variables may lie between two bytes of a script in a word.
const LONGEST_GAP: usize = 64;

/// A whole text, or the script in one word of it.
pub(super) struct Source<'v> {
    pub(super) script: Cow<'v, str>,
    pub(super) text: &'v Text<'v>,
    pub(super) caller: Caller<'v>,
    /// Whether the call that holds the script is optional.
    pub(super) is_optional: bool,
    offsets: Offsets,
}

enum Offsets {
    /// The script stands in the text as it is, from here on.
    From(usize),
    /// The offset in the text of each byte of the script, and of its end.
    Each(Vec<usize>),
}

impl<'v> Source<'v> {
    pub(super) fn whole(text: &'v Text<'v>, caller: Caller<'v>) -> Self {
        Self {
            script: Cow::Borrowed(&text.body),
            text,
            caller,
            is_optional: false,
            offsets: Offsets::From(0),
        }
    }

    /// The `script` that is left of `word` once its quotes are gone.
    pub(super) fn in_word(call: &Call<'v>, word: &Word<'v>, script: &str) -> Self {
        let (written, start) = (call.spelling(word), word.range.start);
        let (script, offsets) = match written.find(script) {
            Some(at) => (written[at..at + script.len()].into(), Offsets::From(start + at)),
            None => {
                let mut at = 0;
                let each = script.bytes().map(|byte| {
                    let mut next = written.bytes().skip(at).take(LONGEST_GAP);
                    let gap = next.position(|it| it == byte && byte != EXPANSION as u8);
                    let found = at + gap.unwrap_or(0);
                    at = found + usize::from(gap.is_some());
                    start + found
                });
                (script.to_owned().into(), Offsets::Each(each.chain([word.range.end]).collect()))
            }
        };
        let caller = match call.caller {
            Caller::Unit(name) => Caller::ShellOfUnit(name),
            other => other,
        };
        Self { script, text: call.text, caller, is_optional: call.is_optional, offsets }
    }

    /// The script that systemd makes of `word`, which is one of the words of a unit's `call`.
    pub(super) fn in_unit(call: &Call<'v>, word: &Word<'v>) -> Option<Self> {
        let index = call.words.iter().position(|it| it.range == word.range)?;
        let Argument { text, mut offsets, .. } = Argument::of(call, index)?;
        offsets.push(word.range.end);
        let place = Self::in_word(call, word, "");
        Some(Self { script: text.into(), offsets: Offsets::Each(offsets), ..place })
    }

    pub(super) fn is_whole(&self) -> bool {
        matches!(self.offsets, Offsets::From(0))
    }

    /// Where the bytes `range` of the script are in the text.
    pub(super) fn place(&self, range: Range<usize>) -> Range<usize> {
        let place = |offset: usize| {
            let offset = offset.min(self.script.len());
            self.text.body.floor_char_boundary(match &self.offsets {
                Offsets::From(start) => start + offset,
                Offsets::Each(all) => all[offset],
            })
        };
        place(range.start)..place(range.end.max(range.start))
    }

    /// `value`, borrowed from the script if it stands in the bytes `range`, alone or between quotes.
    pub(super) fn keep(&self, value: &str, range: &Range<usize>) -> Cow<'v, str> {
        let start = range.start + usize::from(range.len() > value.len());
        match self.script {
            Cow::Borrowed(script) => {
                script.get(start..start + value.len()).filter(|it| *it == value)
            }
            Cow::Owned(_) => None,
        }
        .map_or_else(|| value.to_owned().into(), Cow::Borrowed)
    }

    /// The call that stands for what could not be read of the script.
    pub(super) fn unread(&self) -> Call<'v> {
        let word = Word { value: None, range: self.place(0..self.script.len()) };
        Call { callee: Callee::Unread, ..Call::new(vec![word], self.text, self.caller, true) }
    }
}
