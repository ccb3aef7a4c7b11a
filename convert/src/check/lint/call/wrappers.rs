//! Programs that run the program in their arguments. The options are those of each one's manual page.

use super::Word;

/// How to find the wrapped program among a wrapper's arguments.
struct Wrapper {
    /// The short options that take a value.
    valued: &'static str,
    /// The short options with which it runs nothing, or something that is not simply its operands.
    idle: &'static str,
    /// How many operands come before the program.
    operands: usize,
}

fn wrapper(name: &str) -> Option<Wrapper> {
    let (valued, idle, operands) = match name {
        "sudo" => ("CDTUghprtu", "KRVelv", 0),
        "env" => ("Cau", "S", 0),
        "command" => ("", "Vv", 0),
        "exec" => ("a", "", 0),
        "builtin" | "nohup" | "setsid" => ("", "", 0),
        "time" => ("fo", "", 0),
        "timeout" => ("ks", "", 1),
        "nice" => ("n", "", 0),
        "ionice" => ("cn", "Ppu", 0),
        "stdbuf" => ("eio", "", 0),
        "flock" => ("Ew", "c", 1),
        "runuser" => ("Ggu", "cls", 0),
        "systemd-cat" => ("pt", "", 0),
        "cloud-init-per" => ("", "", 2),
        _ => return None,
    };
    Some(Wrapper { valued, idle, operands })
}

/// The command that `words` run, if their program is a wrapper.
pub(super) fn wrapped<'w, 'v>(words: &'w [Word<'v>]) -> Option<&'w [Word<'v>]> {
    let (first, mut rest) = words.split_first()?;
    let name = first.file_name()?;
    let Wrapper { valued, idle, operands } = wrapper(name)?;
    // Without `-u`, runuser takes a user and arguments for that user's shell.
    if name == "runuser" && !matches!(rest.first()?.as_str()?, "-u" | "--user") {
        return None;
    }
    while let Some(option) = rest.first()?.as_str().and_then(|it| it.strip_prefix('-')) {
        let takes_value = match option.strip_prefix('-') {
            Some("user" | "group" | "unset" | "chdir" | "signal" | "kill-after" | "timeout") => {
                true
            }
            Some("" | "login" | "preserve-env" | "set-home" | "foreground" | "nonblock") => false,
            Some(long) if long.contains('=') && !long.starts_with("chroot") => false,
            Some(_) => return None,
            None => {
                let value = option.find(|letter| valued.contains(letter));
                if option[..value.unwrap_or(option.len())].contains(|letter| idle.contains(letter))
                {
                    return None;
                }
                value.is_some_and(|at| at + 1 == option.len())
            }
        };
        rest = rest.get(1 + usize::from(takes_value)..)?;
    }
    rest = rest.get(operands..)?;
    while matches!(name, "env" | "sudo")
        && rest.first()?.as_str().is_some_and(|it| it.contains('='))
    {
        rest = &rest[1..];
    }
    (!rest.first()?.as_str().is_some_and(|it| it.starts_with('-'))).then_some(rest)
}
