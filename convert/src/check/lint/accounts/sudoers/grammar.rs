//! The grammar of sudoers, after `plugins/sudoers/gram.y` of sudo 1.9. It takes what any release of 1.9 takes.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;

use bootstrap_document::did_you_mean;

use super::settings::{self, Given};
use super::tokens::{ALIAS_KEYWORDS, Kind, TAGS, Token, Tokens};

pub(super) const FORM: &str =
    "a rule has the form `USER HOST=(RUNAS) TAG: COMMAND`, as in `ops ALL=(ALL) NOPASSWD: ALL`";
const ESCAPE: &str = "in a command's arguments, put a backslash before each `,`, `:`, `=` and `\\`";

const USERS: &[Kind] = &[Kind::Word, Kind::Alias, Kind::All, Kind::Group, Kind::Netgroup];
const GROUPS: &[Kind] = &[Kind::Word, Kind::Alias, Kind::All];
const HOSTS: &[Kind] = &[Kind::Word, Kind::Alias, Kind::All, Kind::Address, Kind::Netgroup];

/// Why sudo does not take an entry.
pub(super) struct Fault {
    pub(super) range: Range<usize>,
    /// The whole entry, with its continued lines.
    pub(super) entry: Range<usize>,
    pub(super) message: Cow<'static, str>,
    pub(super) help: Cow<'static, str>,
}

type Parsed<T = ()> = Result<T, Fault>;

/// Gives the first fault of each entry.
pub(super) struct Parser<'t> {
    text: &'t str,
    tokens: Tokens<'t>,
    token: Token,
    /// The aliases so far, each behind the first letter of its keyword.
    aliases: HashSet<(&'t str, &'t str)>,
    /// The last command of this entry. A slip after it is often one in it.
    command: Option<Token>,
    takes_any_setting: bool,
}

impl Iterator for Parser<'_> {
    type Item = Fault;

    fn next(&mut self) -> Option<Fault> {
        while !self.tokens.is_done() {
            self.advance();
            self.command = None;
            let start = self.token.range.start;
            let Err(fault) = self.entry() else { continue };
            while self.token.kind != Kind::End {
                self.advance();
            }
            return Some(Fault { entry: start..self.token.range.end, ..fault });
        }
        None
    }
}

impl<'t> Parser<'t> {
    pub(super) fn new(text: &'t str) -> Self {
        Self {
            text,
            tokens: Tokens::new(text),
            token: Token { kind: Kind::End, range: 0..0 },
            aliases: HashSet::new(),
            command: None,
            takes_any_setting: text.contains("ignore_unknown_defaults"),
        }
    }

    /// Moves on, and gives the token that was passed.
    fn advance(&mut self) -> Token {
        std::mem::replace(&mut self.token, self.tokens.next())
    }

    fn take(&mut self, kind: Kind) -> Option<Token> {
        (self.token.kind == kind).then(|| self.advance())
    }

    fn takes(&mut self, sign: u8) -> bool {
        self.take(Kind::Sign(sign)).is_some()
    }

    fn need(&mut self, kind: Kind, what: &str) -> Parsed<Token> {
        self.take(kind).ok_or_else(|| self.expected(what))
    }

    fn spelt(&self, token: &Token) -> &'t str {
        &self.text[token.range.clone()]
    }

    fn is_before_colon(&self, token: &Token) -> bool {
        self.text[token.range.end..].trim_start_matches(' ').starts_with(':')
    }

    fn entry(&mut self) -> Parsed {
        let first = self.spelt(&self.token);
        match self.token.kind {
            Kind::End => return Ok(()),
            Kind::Include => {
                self.advance();
                self.need(Kind::Word, "a path")?;
            }
            Kind::Defaults(sign) => self.defaults(sign)?,
            Kind::AliasKeyword => self.aliases(&first[..1])?,
            _ => {
                let start = self.token.range.clone();
                let whole = self.rule().and_then(|()| self.end());
                return whole.map_err(|fault| misread_start(first, start).unwrap_or(fault));
            }
        }
        self.end()
    }

    fn end(&self) -> Parsed {
        let Token { kind, range } = &self.token;
        match kind {
            // The last line break is no token if a backslash has taken it.
            Kind::End if range.is_empty() && self.text.ends_with('\n') => {
                Err(fault(range.clone(), "this backslash continues the last line", "remove it"))
            }
            Kind::End => Ok(()),
            _ => Err(self.expected("the end of the line")),
        }
    }

    fn list(&mut self, kinds: &[Kind], what: &str) -> Parsed {
        loop {
            self.takes(b'!');
            if !kinds.contains(&self.token.kind) {
                return Err(self.expected(what));
            }
            self.advance();
            if !self.takes(b',') {
                return Ok(());
            }
        }
    }

    fn rule(&mut self) -> Parsed {
        self.list(USERS, "a user")?;
        loop {
            self.list(HOSTS, "a host, such as `ALL`")?;
            self.need(Kind::Sign(b'='), "`=`")?;
            self.commands(true)?;
            if !self.takes(b':') {
                return Ok(());
            }
        }
    }

    fn commands(&mut self, has_terms: bool) -> Parsed {
        loop {
            if has_terms {
                self.terms()?;
            }
            self.command()?;
            if !self.takes(b',') {
                return Ok(());
            }
        }
    }

    /// What stands before a command of a rule: whom it runs as, its options and its tags.
    fn terms(&mut self) -> Parsed {
        if self.takes(b'(') {
            self.command = None;
            if !matches!(self.token.kind, Kind::Sign(b':' | b')')) {
                self.list(USERS, "a user to run as")?;
                if self.takes(b':') {
                    self.list(GROUPS, "a group, without `%`,")?;
                }
            } else if self.takes(b':') && self.token.kind != Kind::Sign(b')') {
                self.list(GROUPS, "a group, without `%`,")?;
            }
            self.need(Kind::Sign(b')'), "`)`")?;
        }
        while let Some(option) = self.take(Kind::Option) {
            self.need(Kind::Sign(b'='), "`=`")?;
            let value = self.need(Kind::Word, "a value")?;
            if let Some(help) =
                option_remedy(self.spelt(&option), self.spelt(&value).trim_matches('"'))
            {
                return Err(fault(value.range, "sudo does not take this value", help));
            }
        }
        while self.take(Kind::Tag).is_some() {
            self.command = None;
        }
        Ok(())
    }

    fn command(&mut self) -> Parsed {
        let mut has_digest = false;
        while self.take(Kind::Digest).is_some() {
            has_digest = true;
            if !self.takes(b',') {
                break;
            }
            if self.token.kind != Kind::Digest {
                return Err(self.expected("a digest"));
            }
        }
        self.takes(b'!');
        let (name, range) = (self.spelt(&self.token), self.token.range.clone());
        let is_tag = self.is_before_colon(&self.token);
        match self.token.kind {
            Kind::Command | Kind::All => {}
            // This would be an alias that nobody has defined, and so allow nothing.
            Kind::Alias
                if !is_tag && is_like_nopasswd(name) && !self.aliases.contains(&("C", name)) =>
            {
                let message = "sudo takes this for the name of a command alias, and not for a tag";
                return Err(fault(range, message, "write `NOPASSWD:` and then the commands"));
            }
            Kind::Alias if !has_digest => {}
            Kind::Word if name.trim_matches('"') == "list" => {}
            Kind::Word => {
                let known = if is_tag { &TAGS[..] } else { &["ALL", "NOPASSWD:"] };
                let follows_comma =
                    self.command.as_ref().is_some_and(|it| self.spelt(it).contains(' '));
                let help = did_you_mean(name, known.iter().copied()).unwrap_or_else(|| {
                    let help = "give the program's whole path, without quotes";
                    if follows_comma { format!("{help}; {ESCAPE}") } else { help.into() }
                });
                let message =
                    "this is neither a tag nor a command, which has to be an absolute path";
                return Err(fault(range, message, help));
            }
            _ => return Err(self.expected("a command")),
        }
        self.command = Some(self.advance());
        Ok(())
    }

    fn aliases(&mut self, letter: &'t str) -> Parsed {
        self.advance();
        loop {
            let Some(name) = self.take(Kind::Alias) else {
                let help = "use capital letters, digits and `_`, and no word of sudo's own";
                let fault =
                    fault(self.token.range.clone(), "this cannot be the name of an alias", help);
                return Err(if self.command.is_some() { self.expected("an alias") } else { fault });
            };
            self.need(Kind::Sign(b'='), "`=`")?;
            match letter {
                "C" => self.commands(false)?,
                "H" => self.list(HOSTS, "a host")?,
                _ => self.list(USERS, "a user")?,
            }
            if !self.aliases.insert((letter, self.spelt(&name))) {
                return Err(fault(name.range, "this alias is defined already", "join the two"));
            }
            if !self.takes(b':') {
                return Ok(());
            }
        }
    }

    fn defaults(&mut self, binding: Option<u8>) -> Parsed {
        let keyword = self.advance();
        match binding {
            None => {}
            Some(b'!') => self.commands(false).map_err(|_| {
                let help = "put a space before `!` to turn a setting off";
                fault(keyword.range, "`Defaults!` has to be followed by commands", help)
            })?,
            Some(b'@') => self.list(HOSTS, "a host")?,
            Some(_) => self.list(USERS, "a user")?,
        }
        self.command = None;
        loop {
            self.setting()?;
            if !self.takes(b',') {
                break;
            }
        }
        self.end().map_err(remedied(
            "put a comma between settings, and a value with spaces in double quotes",
        ))
    }

    fn setting(&mut self) -> Parsed {
        let is_negated = self.takes(b'!');
        let help =
            "write `Defaults SETTING`, or `Defaults:USER SETTING` with no space before the colon";
        let token = self.need(Kind::Setting, "the name of a setting").map_err(remedied(help))?;
        let given = match self.token.kind {
            _ if is_negated => Given::Negated,
            Kind::Sign(b'=' | b'+') => {
                self.advance();
                let value = self.need(Kind::Word, "a value");
                let value = value.map_err(remedied("give one, and close its quotes"))?;
                Given::Value(self.spelt(&value).trim_matches('"'))
            }
            _ => Given::Bare,
        };
        let name = self.spelt(&token);
        if settings::is_known(name) {
            let message = || format!("sudo does not take `{name}` in this form");
            return settings::remedy(name, given)
                .map_or(Ok(()), |help| Err(fault(token.range, message(), help)));
        }
        if self.takes_any_setting {
            return Ok(());
        }
        let help = settings::nearest(name).unwrap_or("see sudoers(5) for the settings".into());
        Err(fault(token.range, "sudo has no such setting", help))
    }

    fn expected(&self, what: &str) -> Fault {
        let message = format!("sudo cannot parse this, and expects {what} here");
        let Some(command) = &self.command else {
            return fault(self.token.range.clone(), message, FORM);
        };

        match (command.kind, did_you_mean(self.spelt(command), TAGS)) {
            (Kind::Alias, tag) if self.is_before_colon(command) => {
                let help = tag.unwrap_or("the usual ones are `NOPASSWD:` and `SETENV:`".into());
                fault(command.range.clone(), "sudo has no such tag", help)
            }
            (Kind::Alias, Some(_)) => {
                fault(command.range.clone(), "this tag lacks its colon", "add `:`")
            }
            (Kind::Command, _) if self.text[command.range.end..].starts_with([':', '=', '\\']) => {
                let end = command.range.end;
                fault(end..end + 1, "this sign ends the command", ESCAPE)
            }
            _ => fault(self.token.range.clone(), message, FORM),
        }
    }
}

fn fault(
    range: Range<usize>,
    message: impl Into<Cow<'static, str>>,
    help: impl Into<Cow<'static, str>>,
) -> Fault {
    Fault { range, entry: 0..0, message: message.into(), help: help.into() }
}

fn remedied(help: &'static str) -> impl Fn(Fault) -> Fault {
    move |fault| Fault { help: help.into(), ..fault }
}

fn is_like_nopasswd(alias: &str) -> bool {
    did_you_mean(alias, ["NOPASSWD"]).is_some()
}

/// The fault of an entry that was not meant as a rule, going by its first word.
fn misread_start(first: &str, range: Range<usize>) -> Option<Fault> {
    if first.starts_with('#') {
        let message = "sudo takes `#` before a digit for a user's number, and not for a comment";
        return Some(fault(range, message, "put a space after `#`"));
    }
    let keywords = ["Defaults", "@include", "@includedir"].into_iter().chain(ALIAS_KEYWORDS);
    Some(fault(range, "sudo has no such keyword", did_you_mean(first, keywords)?))
}

fn option_remedy(option: &str, value: &str) -> Option<&'static str> {
    let is_duration = || value.bytes().all(|it| it.is_ascii_digit() || b"dhmsDHMS+ ".contains(&it));
    match option {
        "CWD" | "CHROOT" if !value.starts_with(['/', '~']) && value != "*" => {
            Some("start it with `/` or `~`, or give `*`")
        }
        "NOTBEFORE" | "NOTAFTER" if value.bytes().take_while(u8::is_ascii_digit).count() < 10 => {
            Some("give a time such as `20300131120000Z`")
        }
        "TIMEOUT" if !is_duration() => Some("give a duration such as `1h30m`"),
        _ => None,
    }
}
