//! The texts of an output, numbered in their order, and how to find a text of the machine among them.

use std::ops::Range;

use bootstrap_document::walk::Event;

/// A search compares at most this many texts with the same fingerprint, which keeps the time linear.
const MOST_COMPARISONS: usize = 8;
/// Stretches are found by a window of this many bytes, which is noted at every `STRIDE`th byte.
const WINDOW: usize = 16;
const STRIDE: usize = 8;
const ODD_CONSTANT: u64 = 0x9e37_79b9_7f4a_7c15;

/// An output taken apart. Two outputs say the same if these are equal.
pub(super) struct Texts<'o> {
    /// All but the texts: keys, numbers and nesting.
    shape: Vec<u8>,
    copies: Vec<u8>,
    texts: Vec<Text<'o>>,
    /// Whether a pointer names each text as a whole.
    is_pointed_at: Vec<bool>,
    /// The fingerprint and number of each text, sorted when it is first needed.
    by_fingerprint: Vec<(u64, usize)>,
}

enum Text<'o> {
    Borrowed(&'o [u8]),
    Copied(Range<usize>),
}

impl<'o> Texts<'o> {
    pub(super) fn new() -> Self {
        Self {
            shape: Vec::with_capacity(2048),
            copies: Vec::with_capacity(4096),
            texts: Vec::with_capacity(128),
            is_pointed_at: Vec::with_capacity(128),
            by_fingerprint: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, event: Event<'_>) {
        match event {
            Event::Text(text) => self.add(Event::Bytes(text.as_bytes())),
            Event::Bytes(bytes) => {
                let start = self.copies.len();
                self.copies.extend_from_slice(bytes);
                self.push(Text::Copied(start..self.copies.len()));
            }
            Event::Key(key) => {
                // No UTF-8 holds the byte that ends the key.
                self.shape.push(b'k');
                self.shape.extend_from_slice(key.as_bytes());
                self.shape.push(0xff);
            }
            Event::Integer(number) => self.note(b'i', &number.to_le_bytes()),
            Event::Float(number) => self.note(b'f', &number.to_le_bytes()),
            Event::Bool(value) => self.note(b'b', &[value.into()]),
            Event::Map => self.shape.push(b'{'),
            Event::List => self.shape.push(b'['),
            Event::End => self.shape.push(b'.'),
            Event::OtherKey => self.shape.push(b'?'),
            Event::Null => self.shape.push(b'~'),
        }
    }

    /// Adds a text without copying it.
    pub(super) fn add_borrowed(&mut self, text: &'o [u8]) {
        self.push(Text::Borrowed(text));
    }

    fn push(&mut self, text: Text<'o>) {
        self.shape.push(b'"');
        self.texts.push(text);
        self.is_pointed_at.push(false);
    }

    fn note(&mut self, tag: u8, value: &[u8]) {
        self.shape.push(tag);
        self.shape.extend_from_slice(value);
    }

    pub(super) fn get(&self, number: usize) -> Option<&[u8]> {
        Some(match self.texts.get(number)? {
            Text::Borrowed(text) => text,
            Text::Copied(range) => &self.copies[range.clone()],
        })
    }

    fn all(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.texts.len()).filter_map(|number| self.get(number))
    }

    /// The texts that no pointer names as a whole, with their numbers.
    fn rest(&self) -> impl Iterator<Item = (usize, &[u8])> {
        self.all().enumerate().filter(|(number, _)| !self.is_pointed_at[*number])
    }

    /// The text that a pointer names as a whole. The digest leaves it out from now on.
    pub(super) fn point_at(&mut self, number: usize) -> Option<&[u8]> {
        *self.is_pointed_at.get_mut(number)? = true;
        self.get(number)
    }

    /// The number of a text that equals `sought`. The machine and its output have much the same
    /// order, so of several the one that comes soonest after `last` is taken.
    pub(super) fn find(&mut self, sought: &[u8], last: usize) -> Option<usize> {
        if let Some(near) = (last + 1..last + 4).find(|&number| self.get(number) == Some(sought)) {
            return Some(near);
        }
        if self.by_fingerprint.is_empty() {
            self.by_fingerprint = self.all().map(fingerprint).zip(0..).collect();
            self.by_fingerprint.sort_unstable();
        }
        let key = fingerprint(sought);
        let from = self.by_fingerprint.partition_point(|&entry| entry <= (key, last));
        let (before, after) = self.by_fingerprint.split_at(from);
        let is_alike = |entry: &&(u64, usize)| entry.0 == key;
        let later = after.iter().take_while(is_alike).take(MOST_COMPARISONS);
        let earlier = before.iter().rev().take_while(is_alike).take(MOST_COMPARISONS);
        later.chain(earlier).map(|entry| entry.1).find(|&number| self.get(number) == Some(sought))
    }

    /// A check against accidents, of the rest of the output and of the receipt up to its digest.
    /// Whoever edits either can compute it too.
    pub(super) fn digest(&self, receipt: &str) -> String {
        let rest = self.rest().map(|(_, text)| text);
        let both = rest.fold(hash(0, &self.shape), hash) ^ hash(0, receipt.as_bytes());
        format!("{:08x}", both >> 32)
    }
}

impl PartialEq for Texts<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.shape == other.shape && self.all().eq(other.all())
    }
}

fn hash(seed: u64, bytes: &[u8]) -> u64 {
    let mix = |state: u64, word: u64| (state.rotate_left(23) ^ word).wrapping_mul(ODD_CONSTANT);
    let (words, tail) = bytes.as_chunks::<8>();
    let tail = tail.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
    let state = mix(seed, bytes.len() as u64);
    mix(words.iter().map(|word| u64::from_le_bytes(*word)).fold(state, mix), tail)
}

/// A hash of a text's length, middle and end, which takes the same time for any text.
fn fingerprint(text: &[u8]) -> u64 {
    let window = |start: usize| &text[start..text.len().min(start + WINDOW)];
    let end = hash(text.len() as u64, window(text.len().saturating_sub(WINDOW)));
    if text.len() > WINDOW { hash(end, window((text.len() - WINDOW) / 2)) } else { end }
}

/// A stretch that a text of the machine shares with one of the output.
pub(super) struct Stretch {
    /// Where it lies in the machine's text.
    pub(super) range: Range<usize>,
    /// The number of the output's text, and where it starts there.
    pub(super) source: (usize, usize),
}

/// An index of the texts that no pointer names, which are mostly helpers. A helper quotes what it
/// holds of the machine, so only the stretches between quotes and placeholders are found again.
pub(super) struct Stretches<'t> {
    texts: &'t Texts<'t>,
    /// By the hash of a window, the text and offset at which it was first seen.
    windows: Vec<Option<(u32, u32)>>,
}

impl<'t> Stretches<'t> {
    pub(super) fn of(texts: &'t Texts<'t>) -> Self {
        let size: usize = texts.rest().map(|(_, text)| text.len()).sum();
        let mut index = Self { texts, windows: vec![None; size / STRIDE * 2 + 1] };
        for (number, text) in texts.rest() {
            for (offset, window) in text.windows(WINDOW).enumerate().step_by(STRIDE) {
                let slot = index.slot(window);
                let place = number.try_into().ok().zip(offset.try_into().ok());
                index.windows[slot] = index.windows[slot].or(place);
            }
        }
        index
    }

    fn slot(&self, window: &[u8]) -> usize {
        (((hash(0, window) >> 32) * self.windows.len() as u64) >> 32) as usize
    }

    /// The stretches of `sought`, in order, each of whole characters.
    pub(super) fn find(&self, sought: &str) -> Vec<Stretch> {
        let (bytes, mut found, mut done, mut at) = (sought.as_bytes(), Vec::new(), 0, 0);
        while let Some(window) = bytes.get(at..at + WINDOW) {
            let Some((number, text, offset)) = self.holder(window) else {
                at += 1;
                continue;
            };
            let before = common(bytes[done..at].iter().rev(), text[..offset].iter().rev());
            let after = common(bytes[at..].iter(), text[offset..].iter());
            let (mut start, mut end) = (at - before, at + after);
            while !sought.is_char_boundary(start) {
                start += 1;
            }
            while !sought.is_char_boundary(end) {
                end -= 1;
            }
            found.push(Stretch { range: start..end, source: (number, offset + start - at) });
            (done, at) = (end, end);
        }
        found
    }

    fn holder(&self, window: &[u8]) -> Option<(usize, &'t [u8], usize)> {
        let (number, offset) = self.windows[self.slot(window)]?;
        let (number, offset) = (number as usize, offset as usize);
        let text = self.texts.get(number)?;
        text[offset..].starts_with(window).then_some((number, text, offset))
    }
}

fn common<'a>(one: impl Iterator<Item = &'a u8>, other: impl Iterator<Item = &'a u8>) -> usize {
    one.zip(other).take_while(|(one, other)| one == other).count()
}
