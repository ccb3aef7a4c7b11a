//! Values that systemd rejects. Each key's kind is that of its parser in src/core/load-fragment-gperf.gperf.in.

use std::borrow::Cow;

use bootstrap_document::{Finding, Findings, Severity, code, did_you_mean};

use super::exec::is_variable;
use super::fragment::{Setting, has_hole, is_filled, warning};
use super::unit::{QUADLETS, Unit, is_name, suffix};
use super::words::words;
use super::{known_keys, lines, time};

/// The keys whose values are the names of units.
#[rustfmt::skip]
pub(super) fn takes_names(setting: &Setting<'_>) -> bool {
    matches!(
        (setting.section, setting.key),
        ("Unit", "After" | "Before" | "Wants" | "Requires" | "Requisite" | "BindsTo" | "PartOf" | "Upholds" | "Conflicts"
            | "OnFailure" | "OnSuccess")
            | ("Install", "WantedBy" | "RequiredBy" | "UpheldBy" | "Also")
            | ("Timer" | "Path", "Unit")
            | ("Socket", "Service")
    )
}

#[derive(Clone, Copy)]
enum Kind {
    /// One of these words, or else a boolean if that is allowed.
    Choice(&'static [&'static str], bool),
    Output,
    /// A boolean, or the names of cgroup controllers.
    Controllers,
    Span,
    Event,
    Count,
    Size,
    Limit,
    Percent,
    /// An absolute path, after any of these marks.
    Path(&'static [char]),
    Account,
    /// Text in which a ` # ` is surely meant as a comment.
    Plain,
}

#[rustfmt::skip]
const OUTPUTS: &[&str] = &[
    "journal", "journal+console", "inherit", "null", "tty", "kmsg", "kmsg+console", "socket", "fd", "syslog", "syslog+console",
];

#[rustfmt::skip]
fn kind(section: &str, key: &str) -> Option<Kind> {
    Some(match key {
        "Type" if section == "Service" => {
            Kind::Choice(&["simple", "exec", "forking", "oneshot", "dbus", "notify", "notify-reload", "idle"], false)
        }
        "Restart" => {
            Kind::Choice(&["no", "always", "on-failure", "on-success", "on-abnormal", "on-abort", "on-watchdog"], false)
        }
        "KillMode" => Kind::Choice(&["control-group", "mixed", "process", "none"], false),
        "NotifyAccess" => Kind::Choice(&["none", "main", "exec", "all"], false),
        "ProtectSystem" => Kind::Choice(&["full", "strict"], true),
        "ProtectHome" => Kind::Choice(&["read-only", "tmpfs"], true),
        "PrivateTmp" => Kind::Choice(&["connected", "disconnected"], true),
        "RemainAfterExit" | "DefaultDependencies" | "Persistent" | "NoNewPrivileges" | "DynamicUser" | "PrivateDevices"
        | "PrivateNetwork" | "StopWhenUnneeded" | "RefuseManualStart" | "RefuseManualStop" | "AllowIsolate" | "Accept"
        | "IgnoreOnIsolate" | "PermissionsStartOnly" | "GuessMainPID" | "SendSIGKILL" | "WakeSystem" | "MakeDirectory"
        | "RemainAfterElapse" | "ProtectKernelTunables" | "ProtectKernelModules" | "LazyUnmount" => Kind::Choice(&[], true),
        "StandardOutput" | "StandardError" => Kind::Output,
        "TimerSlackNSec" => return None,
        _ if key.ends_with("Sec") || key == "StartLimitInterval" => Kind::Span,
        "Delegate" => Kind::Controllers,
        "OnCalendar" => Kind::Event,
        "StartLimitBurst" | "UMask" | "Nice" | "OOMScoreAdjust" => Kind::Count,
        "MemoryMax" | "MemoryHigh" | "MemoryLow" | "MemoryMin" | "MemorySwapMax" | "MemoryLimit" => Kind::Size,
        "LimitNOFILE" | "LimitNPROC" | "LimitCORE" | "LimitMEMLOCK" | "LimitSTACK" | "TasksMax" => Kind::Limit,
        "CPUQuota" => Kind::Percent,
        "WorkingDirectory" | "EnvironmentFile" => Kind::Path(&['-']),
        "Where" | "PathExists" | "PathExistsGlob" | "PathChanged" | "PathModified" | "DirectoryNotEmpty" => Kind::Path(&[]),
        "User" | "Group" => Kind::Account,
        "What" | "Options" | "Type" | "PIDFile" | "ListenStream" | "ConditionFirstBoot" => Kind::Plain,
        _ => {
            let test = key.strip_prefix("Condition").or_else(|| key.strip_prefix("Assert"))?;
            let is_of_path = ["Path", "File", "Directory"].iter().any(|it| test.starts_with(it));
            is_of_path.then_some(Kind::Path(&['|', '!']))?
        }
    })
}

pub(super) fn check(unit: &Unit<'_>, found: &mut Findings) {
    let sections = ["Unit", unit.section(), "Install"];
    for it in unit.settings().filter(|it| !it.value.is_empty()) {
        let finding = match it.key {
            "Environment" => environment(it),
            // Podman resolves this one itself.
            "WorkingDirectory" if unit.is_quadlet => None,
            _ if takes_names(&it) => names(it, unit.is_quadlet),
            _ => kind(it.section, it.key).and_then(|kind| single(it, kind)),
        };
        let is_read = || sections.contains(&it.section) && known_keys::has(it.section, it.key);
        found.extend(finding.filter(|_| is_read()));
        if !found.has_room_for(Severity::Warning) {
            return;
        }
    }
}

/// The finding for `part`, which starts with `#`.
pub(super) fn comment(setting: Setting<'_>, part: &str) -> Finding {
    let message = format!("systemd takes this comment for a part of `{}=`", setting.key);
    warning(setting.text, code::UNIT_VALUE, part, message).help("put it on a line of its own")
}

fn single(setting: Setting<'_>, kind: Kind) -> Option<Finding> {
    if let Some(start) = setting.names().skip(1).find(|word| word.starts_with('#')) {
        return Some(comment(setting, start)).filter(|_| !is_filled(setting.value, setting.text));
    }
    let value = &*lines::joined(setting.value);
    let digits =
        |text: &str| text.bytes().all(|byte| byte.is_ascii_digit() || b"+-.:".contains(&byte));
    let help: Cow<'static, str> = match kind {
        Kind::Choice(all, is_boolean) => {
            if all.contains(&value) || (is_boolean && setting.boolean().is_some()) {
                return None;
            }
            let all = ["yes", "no"].iter().filter(|_| is_boolean).chain(all).copied();
            let listed =
                || format!("expected one of `{}`", Vec::from_iter(all.clone()).join("`, `"));
            did_you_mean(value, all.clone()).unwrap_or_else(listed).into()
        }
        Kind::Output => match value.split_once(':') {
            _ if OUTPUTS.contains(&value) => return None,
            Some(("fd", _)) => return None,
            Some(("file" | "append" | "truncate", path)) if path.starts_with(['/', '%']) => {
                return None;
            }
            _ => "expected `journal`, `journal+console`, `null` or `append:` with an absolute path"
                .into(),
        },
        Kind::Controllers if setting.boolean().is_none() && !setting.names().all(is_controller) => {
            "expected `yes`, `no` or controllers such as `cpu memory`".into()
        }
        Kind::Span if !time::is_span(value) => {
            "expected a time such as `30s`, `5min` or `infinity`".into()
        }
        Kind::Event if !time::is_event(value) => {
            "expected an event such as `daily`, `Mon 03:00` or `*:0/15`, and not a line of cron"
                .into()
        }
        Kind::Count if !digits(value) && !value.starts_with('0') => "expected a number".into(),
        Kind::Size if value != "infinity" && !is_size(value) => {
            "expected a size such as `512M` or `2G`".into()
        }
        Kind::Limit if value.contains("unlimited") => "write `infinity`".into(),
        Kind::Percent if digits(value) => "expected a percentage, such as `50%`".into(),
        Kind::Path(marks) => {
            let path = value.trim_start_matches(marks);
            if path.starts_with(['/', '%']) || (path == "~" && setting.key == "WorkingDirectory") {
                return None;
            }
            "expected an absolute path, without quotes, `~` or variables".into()
        }
        Kind::Account if value.contains(':') || value == "$USER" => {
            "expected one name; the group has the key `Group=`".into()
        }
        _ => return None,
    };
    // No template has these two, which come from a shell.
    let is_of_shell = value.starts_with("$HOME") || value == "$USER";
    let has_specifier = matches!(kind, Kind::Span | Kind::Event) && value.contains('%');
    let message = format!("systemd rejects this value of `{}=`", setting.key);
    (is_of_shell || !(setting.has_hole() || has_specifier))
        .then(|| setting.warning(code::UNIT_VALUE, message).help(help))
}

fn is_controller(name: &str) -> bool {
    let all = ["blkio", "cpu", "cpuacct", "cpuset", "devices", "io", "memory", "pids"];
    all.contains(&name.trim_matches(['"', '\''])) || name.starts_with("bpf-")
}

/// `parse_size` takes capitals only, and no `B` after another suffix.
fn is_size(value: &str) -> bool {
    let is_doubled = value.strip_suffix('B').is_some_and(|it| it.ends_with(char::is_alphabetic));
    !is_doubled && !value.contains(|it: char| it.is_ascii_lowercase())
}

fn names(setting: Setting<'_>, is_quadlet: bool) -> Option<Finding> {
    let is_taken = |word: &str| {
        // Only `[Install]` takes quotes. Podman translates the names of its own files.
        let word = if setting.section == "Install" { word.trim_matches(['"', '\'']) } else { word };
        is_name(word) || word.contains('%') || (is_quadlet && QUADLETS.contains(&suffix(word)))
    };
    let word = setting.names().find(|word| !is_taken(word)).filter(|_| !setting.has_hole())?;
    let help = match word {
        _ if word.starts_with('#') => return Some(comment(setting, word)),
        _ if word.contains([',', ';', '"', '\'']) => "divide names by spaces alone, without quotes",
        _ if QUADLETS.contains(&suffix(word)) => "name the `.service` that Podman makes of it",
        _ => "give the whole name of a unit, with its type, such as `.service` or `.target`",
    };
    let message = format!("this is no name of a unit, so `{}=` drops it", setting.key);
    Some(warning(setting.text, code::UNIT_VALUE, word, message).help(help))
}

fn environment(setting: Setting<'_>) -> Option<Finding> {
    const QUOTE: &str =
        "put each whole assignment in quotes, as in `Environment=\"NAME=two words\"`";
    let text = setting.text;
    if setting.value.contains("{{") || setting.value.contains("%{") || setting.value.contains("{%")
    {
        return None;
    }
    // A template's expression or a command may have spaces, after which nothing is sure.
    let is_closed = |raw: &str| !raw.contains("${") || raw.contains('}');
    words(setting.value, false).take_while(|it| is_closed(it.raw)).find_map(|word| {
        let plain = word.plain();
        let (name, value) = plain.split_once('=').unwrap_or_default();
        let finding = |code, message: &'static str| warning(text, code, word.raw, message);
        Some(match name {
            _ if word.raw.starts_with('#') => comment(setting, word.raw),
            _ if word.is_unclosed => {
                finding(code::UNIT_VALUE, "this quote never closes, so the variable is not set").help(QUOTE)
            }
            "PATH" if value.contains("$PATH") || value.contains("${PATH}") => {
                finding(code::NEEDS_SHELL, "`Environment=` expands no variables, so this `PATH` loses the system's directories")
                    .help("name every directory, such as `/usr/local/bin:/usr/bin`")
            }
            _ if is_variable(name) || name.contains('%') || has_hole(&plain, text) => return None,
            _ if word.raw == "export" => {
                finding(code::UNIT_VALUE, "`Environment=` takes no `export`").help("leave the word out")
            }
            _ => finding(code::UNIT_VALUE, "this word is no assignment, so systemd drops it").help(QUOTE),
        })
    })
}
