//! The tokens of sudoers, cut where `plugins/sudoers/toke.l` of sudo 1.9 cuts them: the longest match wins.

use std::ops::Range;

use super::words::{BLANKS, address, blanks, continuation, digest, id, is_alias, path, run, word};

#[rustfmt::skip]
pub(super) const TAGS: [&str; 16] = [
    "NOPASSWD", "PASSWD", "NOEXEC", "EXEC", "NOSETENV", "SETENV", "NOLOG_INPUT", "LOG_INPUT", "NOLOG_OUTPUT",
    "LOG_OUTPUT", "NOMAIL", "MAIL", "NOFOLLOW", "FOLLOW", "NOINTERCEPT", "INTERCEPT",
];
#[rustfmt::skip]
const OPTIONS: [&str; 10] = [
    "APPARMOR_PROFILE", "CHROOT", "CWD", "LIMITPRIVS", "NOTAFTER", "NOTBEFORE", "PRIVS", "ROLE", "TIMEOUT", "TYPE",
];
pub(super) const ALIAS_KEYWORDS: [&str; 5] =
    ["User_Alias", "Runas_Alias", "Host_Alias", "Cmnd_Alias", "Cmd_Alias"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// The end of an entry: a line break, or a comment.
    End,
    /// One of `( ) , = : !`. `+=` and `-=` are `+`.
    Sign(u8),
    Include,
    /// With the sign that binds it to some users, hosts or commands.
    Defaults(Option<u8>),
    /// The name of a setting in `Defaults`.
    Setting,
    AliasKeyword,
    Alias,
    All,
    Word,
    Group,
    Netgroup,
    Address,
    Tag,
    Option,
    /// `sha256:` or its like, and the digest.
    Digest,
    /// A program with its arguments.
    Command,
    Invalid,
}

pub(super) struct Token {
    pub(super) kind: Kind,
    pub(super) range: Range<usize>,
}

/// What the tokens so far make of the next one.
#[derive(Clone, Copy, PartialEq)]
enum State {
    Plain,
    /// After `Defaults`, up to the first blank.
    Binding,
    Setting,
    Value,
    /// After an option that takes a directory.
    Directory,
    Included,
}

pub(super) struct Tokens<'t> {
    text: &'t str,
    at: usize,
    state: State,
    /// Where the last search for the `$` of a regular expression stopped, and where the `$` ended.
    searched: (usize, Option<usize>),
}

impl<'t> Tokens<'t> {
    pub(super) fn new(text: &'t str) -> Self {
        Self { text, at: 0, state: State::Plain, searched: (0, None) }
    }

    pub(super) fn is_done(&self) -> bool {
        self.at == self.text.len()
    }

    /// The next token. After the text there is always an end.
    pub(super) fn next(&mut self) -> Token {
        let is_first = self.at == 0 || self.text.as_bytes()[self.at - 1] == b'\n';
        let is_continued = self.skip_space();
        let rest = &self.text[self.at..];
        let keyword = if is_first && !is_continued { self.keyword(rest) } else { None };
        let (kind, length) = keyword.unwrap_or_else(|| self.cut(rest));
        if kind == Kind::End {
            self.state = State::Plain;
        }
        let range = self.at..self.at + length;
        self.at = range.end;
        Token { kind, range }
    }

    /// Passes blanks and pairs of `!`, and tells whether a line was continued.
    fn skip_space(&mut self) -> bool {
        let mut is_continued = false;
        loop {
            let rest = &self.text[self.at..];
            let blanks = blanks(rest);
            if self.state == State::Binding && blanks > 0 && !rest[blanks..].starts_with(',') {
                self.state = State::Setting;
            }
            let continued = continuation(rest);
            is_continued |= continued > 0;
            match blanks + continued + if rest.starts_with("!!") { 2 } else { 0 } {
                0 => return is_continued,
                length => self.at += length,
            }
        }
    }

    /// The words that mean something only at the start of a line.
    fn keyword(&mut self, rest: &str) -> Option<(Kind, usize)> {
        let is_unindented = self.text[..self.at].ends_with('\n') || self.at == 0;
        for keyword in ["#include", "#includedir"].into_iter().filter(|_| is_unindented) {
            if rest.strip_prefix(keyword).is_some_and(|it| it.starts_with(BLANKS)) {
                self.state = State::Included;
                return Some((Kind::Include, keyword.len()));
            }
        }
        let word = &rest[..word(rest)];
        if ALIAS_KEYWORDS.contains(&word) {
            return Some((Kind::AliasKeyword, word.len()));
        }
        let after = rest.strip_prefix("Defaults")?;
        let sign = after.bytes().next().filter(|sign| b":@>!".contains(sign));
        if sign.is_none() && word != "Defaults" {
            return None;
        }
        self.state = State::Binding;
        let bound = sign.map_or(0, |_| 1 + blanks(&after[1..]));
        Some((Kind::Defaults(sign), "Defaults".len() + bound))
    }

    fn cut(&mut self, rest: &str) -> (Kind, usize) {
        let invalid = (Kind::Invalid, rest.chars().next().map_or(0, char::len_utf8));
        let line = || rest.find('\n').map_or(rest.len(), |end| end + 1);
        match (self.state, rest.as_bytes()) {
            (_, [] | [b'\n', ..] | [b'\r', b'\n', ..] | [b'\r']) => (Kind::End, line()),
            (State::Included, [first, ..]) if *first != b'"' => {
                self.state = State::Plain;
                let bytes = rest.as_bytes();
                let is_end = |&at: &usize| {
                    b"\r\n".contains(&bytes[at])
                        || b" \t".contains(&bytes[at]) && bytes[at - 1] != b'\\'
                };
                (Kind::Word, (1..bytes.len()).find(is_end).unwrap_or(bytes.len()))
            }
            (_, [b'#', ..]) if id(rest) == 0 => (Kind::End, line()),
            (_, [b'!', ..]) => (Kind::Sign(b'!'), 1),
            (State::Setting, _) => {
                self.state = State::Value;
                match rest.bytes().take_while(|it| it.is_ascii_lowercase() || *it == b'_').count() {
                    0 => invalid,
                    length => (Kind::Setting, length),
                }
            }
            (_, [b'"', ..]) => self.quoted(rest),
            (State::Value, [b',', ..]) => {
                self.state = State::Setting;
                (Kind::Sign(b','), 1)
            }
            (State::Value, [b'+' | b'-', b'=', ..]) => (Kind::Sign(b'+'), 2),
            (_, [b'=', ..]) => (Kind::Sign(b'='), 1),
            (State::Value, _) => {
                match run(rest, b"#=, \t\r\n\"", |next| !b"\r\n".contains(&next)) {
                    0 => invalid,
                    length => (Kind::Word, length),
                }
            }
            (State::Binding, [b',', ..]) => (Kind::Sign(b','), 1 + blanks(&rest[1..])),
            (State::Directory, _) => {
                self.state = State::Plain;
                Some((Kind::Word, path(rest).max(word(rest))))
                    .filter(|it| it.1 > 0)
                    .unwrap_or(invalid)
            }
            _ => self.name(rest).unwrap_or(invalid),
        }
    }

    /// A word of any kind, or else a sign.
    fn name(&mut self, rest: &str) -> Option<(Kind, usize)> {
        let length = word(rest);
        let (text, after) = rest.split_at(length);
        let colon = after[blanks(after)..].starts_with(':').then(|| length + blanks(after) + 1);
        let program = match text {
            "sudoedit" => length,
            _ => path(rest).max(self.expression(self.at)),
        };
        Some(match (text, colon) {
            _ if address(rest) > length => (Kind::Address, address(rest)),
            _ if program > 0 && program >= length => {
                let is_bare = self.state == State::Binding || rest[..program].ends_with('/');
                (
                    Kind::Command,
                    if is_bare { program } else { self.arguments(self.at + program) - self.at },
                )
            }
            ("sha224" | "sha256" | "sha384" | "sha512", Some(end)) => digest(rest, end),
            (_, Some(end)) if TAGS.contains(&text) => (Kind::Tag, end),
            ("ALL", _) => (Kind::All, length),
            ("@include" | "@includedir", _) => {
                self.state = State::Included;
                (Kind::Include, length)
            }
            _ if OPTIONS.contains(&text) && self.state == State::Plain => {
                self.state =
                    if matches!(text, "CWD" | "CHROOT") { State::Directory } else { self.state };
                (Kind::Option, length)
            }
            ("%", _) => {
                let name = after.strip_prefix(':').unwrap_or(after);
                let length = Some(word(name).max(id(name))).filter(|&it| it > 0)?;
                (Kind::Group, rest.len() - name.len() + length)
            }
            ("+", _) => return None,
            ("", _) if id(rest) > 0 => (Kind::Word, id(rest)),
            ("", _) => (Kind::Sign(rest.bytes().next().filter(|it| b"(),:".contains(it))?), 1),
            _ if text.starts_with('%') => (Kind::Group, length),
            _ if text.starts_with('+') => (Kind::Netgroup, length),
            _ if is_alias(text) => (Kind::Alias, length),
            _ => (Kind::Word, length),
        })
    }

    fn quoted(&mut self, rest: &str) -> (Kind, usize) {
        let (bytes, mut end) = (rest.as_bytes(), 1);
        loop {
            end += match bytes[end..] {
                [b'"', ..] => break,
                [] | [b'\r' | b'\n', ..] => return (Kind::Invalid, 1),
                [b'\\', b'"', ..] => 2,
                [b'\\', ..] => continuation(&rest[end..]).max(1),
                _ => 1,
            };
        }
        let is_name = self.state != State::Value;
        if matches!(self.state, State::Directory | State::Included) {
            self.state = State::Plain;
        }
        let kind = match &rest[1..end] {
            "" => Kind::Invalid,
            "%" | "%:" | "+" if is_name => Kind::Invalid,
            name if is_name && name.starts_with('%') => Kind::Group,
            name if is_name && name.starts_with('+') => Kind::Netgroup,
            _ => Kind::Word,
        };
        (kind, end + 1)
    }

    /// The length of the regular expression at `start`, from `^` to `$`, or 0.
    fn expression(&mut self, start: usize) -> usize {
        let rest = &self.text[start..];
        if !rest.starts_with('^') {
            return 0;
        }
        if start >= self.searched.0 {
            let (bytes, mut end, mut found) = (rest.as_bytes(), 1, None);
            while let Some(&byte) = bytes.get(end).filter(|it| !b"\r\n".contains(it)) {
                end += if byte == b'\\' { continuation(&rest[end..]).max(1) } else { 1 };
                found = if byte == b'$' { Some(start + end) } else { found };
                if b"#$".contains(&byte) && bytes[end - 2] != b'\\' {
                    break;
                }
            }
            self.searched = (start + end, found);
        }
        self.searched.1.map_or(0, |end| end.saturating_sub(start))
    }

    /// Where the arguments end that start at `end`.
    fn arguments(&mut self, mut end: usize) -> usize {
        let mut is_first = true;
        loop {
            let rest = &self.text[end..];
            let space = blanks(rest) + continuation(rest);
            // Before 1.9.10 a `^` is an ordinary character, so an expression may also be left open or be followed by more.
            let expression = if is_first { self.expression(end) } else { 0 };
            let plain = rest.bytes().take_while(|it| !b"#\\:, \t\r\n".contains(it)).count();
            end += match rest.as_bytes() {
                _ if space > 0 => space,
                [b'\\', next, ..] if b"*?[]!^:\\,= \t#".contains(next) => 2,
                _ if expression > 0 => expression,
                _ if plain == 0 || &rest[..plain] == "=" => return end,
                _ => plain,
            };
            is_first &= space > 0;
        }
    }
}
