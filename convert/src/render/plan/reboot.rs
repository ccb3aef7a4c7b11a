//! Scripts that ask for a reboot and then wait for it. They never end by themselves, so being stopped
//! is their success. Any other script that is stopped was interrupted, and is tried again.

use std::collections::HashSet;

use bootstrap_model::{Command, Content};

use super::Entries;
use crate::target::paths::base_name;

const REBOOTS: [&str; 7] =
    ["reboot", "--reboot", "shutdown", "poweroff", "halt", "kexec", "soft-reboot"];
const WAITS: [&str; 6] = ["sleep", "time.sleep", "wait", "read", "tail", "signal.pause"];
const LEADS: [&str; 9] = ["systemctl", "sudo", "exec", "nohup", "then", "else", "do", "{", "!"];
const SEPARATORS: [char; 11] = ['\'', '"', '`', ';', '&', '|', '(', ')', '[', ']', ','];
/// How many lines of code after the request may hold the wait, as in `while true`, `do`, `sleep 1`.
const REACH: usize = 3;

/// The machine's files that are such scripts.
pub(super) struct Rebooting<'m>(HashSet<&'m str>);

impl<'m> Rebooting<'m> {
    pub(super) fn among(machine: Entries<'m>) -> Self {
        let files = machine.files.iter().filter(|file| match &file.content {
            Content::Text(text) => {
                (text.starts_with("#!") || file.path.ends_with(".sh"))
                    && waits_after_request(text, "")
            }
            _ => false,
        });
        Self(files.map(|file| file.path.as_str()).collect())
    }

    /// Whether the command is one or runs one. To stop its own `unit` is such a request too.
    pub(super) fn has(&self, command: &Command, unit: &str) -> bool {
        waits_after_request(&command.script, unit)
            || !self.0.is_empty()
                && code(&command.script).flat_map(words).any(|word| self.0.contains(word))
    }
}

fn waits_after_request(script: &str, unit: &str) -> bool {
    if !REBOOTS.iter().chain([&unit]).any(|word| !word.is_empty() && script.contains(word)) {
        return false;
    }
    let mut lines_left = 0_usize;
    code(script).any(|line| {
        lines_left = lines_left.saturating_sub(1);
        let programs: Vec<_> = line.split(SEPARATORS).filter_map(program).collect();
        let is_request = |word: &str| {
            word == unit
                || word == "--reboot"
                || REBOOTS.contains(&word) && programs.contains(&word)
        };
        let mut words = words(line).map(base_name).peekable();
        // What a script only prints is no request.
        let prints = words.peek().is_some_and(|first| ["echo", "printf", "logger"].contains(first))
            && !line.contains([';', '&']);
        words.filter(|_| !prints).any(|word| {
            if is_request(word) {
                lines_left = REACH + 1;
            }
            lines_left > 0 && WAITS.contains(&word)
        })
    })
}

/// The first word of a command that does not just run or introduce the rest.
fn program(command: &str) -> Option<&str> {
    command.split_whitespace().map(base_name).find(|it| !it.starts_with('-') && !LEADS.contains(it))
}

fn code(script: &str) -> impl Iterator<Item = &str> {
    script.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'))
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| c.is_whitespace() || SEPARATORS.contains(&c))
        .filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_wait_that_follows_a_request_counts() {
        for (script, expected) in [
            ("apt upgrade\nsystemctl reboot\nsleep 60", true),
            ("/sbin/reboot && sleep infinity", true),
            ("rpm-ostree install --reboot a\n# Until then.\nwhile true\ndo\nsleep 1\ndone", true),
            ("os.system('shutdown -r now')\ntime.sleep(60)", true),
            ("systemctl stop a.service\nsleep 60", true),
            ("if a; then sudo systemctl --no-block reboot; fi\nsleep 60", true),
            ("mysqladmin shutdown\nsleep 5\nmigrate", false),
            ("sleep 5\nreboot", false),
            ("# reboot\nsleep 5", false),
            ("echo no reboot is needed\nsleep 5", false),
            ("[ -e /run/reboot-required ]\nsleep 5", false),
            ("systemctl stop b.service\nsleep 60", false),
            ("reboot\na\nb\nc\nsleep 5", false),
        ] {
            assert_eq!(waits_after_request(script, "a.service"), expected, "{script}");
        }
    }
}
