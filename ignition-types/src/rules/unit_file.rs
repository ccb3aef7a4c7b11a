//! The syntax of a unit file, as Ignition checks it. systemd itself would skip a bad line, but
//! Ignition refuses the whole config.

use memchr::{memchr, memchr_iter, memchr2};

/// Ignition refuses a line of this many bytes, if that many of them are in its read buffer.
const LONG_LINE: usize = 2048;
const BUFFER: usize = 4096;

pub(super) struct Summary {
    /// Whether an `[Install]` section has any setting.
    pub(super) has_install: bool,
}

pub(super) struct Fault {
    pub(super) what: &'static str,
    pub(super) help: &'static str,
}

const UNCLOSED: Fault =
    Fault { what: "opens a section name that never closes", help: "add the `]`" };
const AFTER_SECTION: Fault =
    Fault { what: "goes on after a section name", help: "put `[Name]` on a line of its own" };
const NOT_A_SETTING: Fault = Fault {
    what: "is not `Name=value`",
    help: "to continue a value, end the line before with `\\` and a bare line feed, not CRLF",
};
const TOO_LONG: Fault =
    Fault { what: "has 2048 bytes or more", help: "break it with `\\`, or move it into a script" };

/// Reads a unit file, or gives the number of the line at fault.
pub(super) fn read(text: &str) -> Result<Summary, (usize, Fault)> {
    let mut reader = Reader { text, at: 0, step: 0, buffered_to: 0, next_break: 0 };
    reader
        .summary()
        .map_err(|fault| (1 + memchr_iter(b'\n', &text.as_bytes()[..reader.step]).count(), fault))
}

struct Reader<'a> {
    text: &'a str,
    at: usize,
    /// Where the current step began.
    step: usize,
    /// The end of what Ignition would have in its buffer.
    buffered_to: usize,
    next_break: usize,
}

impl<'a> Reader<'a> {
    fn summary(&mut self) -> Result<Summary, Fault> {
        let (mut section, mut has_install) = (None, false);
        loop {
            self.begin_step()?;
            let start = self.at;
            match self.character() {
                None => return Ok(Summary { has_install }),
                Some('[') => section = Some(self.section_name()?),
                Some('#' | ';') => self.comment()?,
                Some(other) if section.is_none() || other.is_whitespace() => {}
                Some(_) => {
                    self.at = start;
                    self.setting()?;
                    has_install |= section == Some("Install");
                }
            }
        }
    }

    fn section_name(&mut self) -> Result<&'a str, Fault> {
        self.begin_step()?;
        let name = self.through(b']').strip_suffix(']').ok_or(UNCLOSED)?;
        self.begin_step()?;
        if self.line().trim().is_empty() { Ok(name) } else { Err(AFTER_SECTION) }
    }

    fn comment(&mut self) -> Result<(), Fault> {
        self.begin_step()?;
        loop {
            let line = self.line();
            if !line.strip_suffix(' ').unwrap_or(line).ends_with('\\') {
                return Ok(());
            }
        }
    }

    fn setting(&mut self) -> Result<(), Fault> {
        self.begin_step()?;
        let end = self.rest().iter().position(|byte| matches!(byte, b'=' | b'\n' | b'\r'));
        self.at += end.filter(|&end| self.rest()[end] == b'=').ok_or(NOT_A_SETTING)? + 1;
        while self.buffered_to < self.at {
            self.buffered_to += BUFFER;
        }
        loop {
            self.begin_step()?;
            if !self.line().ends_with('\\') {
                return Ok(());
            }
        }
    }

    /// Ignition looks for a long line before each step of its reading.
    #[inline]
    fn begin_step(&mut self) -> Result<(), Fault> {
        self.step = self.at;
        if self.buffered_to.min(self.text.len()) < self.at + LONG_LINE {
            return Ok(());
        }
        if self.next_break < self.at {
            self.next_break =
                self.at + memchr2(b'\n', b'\r', self.rest()).unwrap_or(self.rest().len());
        }
        if self.next_break < self.at + LONG_LINE { Ok(()) } else { Err(TOO_LONG) }
    }

    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    fn character(&mut self) -> Option<char> {
        let character = self.text[self.at..].chars().next()?;
        if self.buffered_to < self.at + character.len_utf8() {
            self.buffered_to = self.at + BUFFER;
        }
        self.at += character.len_utf8();
        Some(character)
    }

    /// The text up to and with the next `end`, or all that is left.
    fn through(&mut self, end: u8) -> &'a str {
        let start = self.at;
        self.at += memchr(end, self.rest()).map_or(self.rest().len(), |found| found + 1);
        if self.buffered_to < self.at {
            self.buffered_to = start + (self.at - start).next_multiple_of(BUFFER);
        }
        &self.text[start..self.at]
    }

    /// The rest of the line. As in Ignition, it keeps the carriage return of a CRLF.
    fn line(&mut self) -> &'a str {
        let line = self.through(b'\n');
        line.strip_suffix(['\n', '\r']).unwrap_or(line)
    }
}

impl crate::Unit {
    /// Whether Ignition takes `text` as the contents of a unit or drop-in. It refuses some that
    /// systemd reads, such as a line of 2,048 bytes.
    pub fn accepts_contents(text: &str) -> bool {
        read(text).is_ok()
    }
}
