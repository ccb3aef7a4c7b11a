//! The settings of `Defaults`, with the names and types of `plugins/sudoers/def_data.in` in sudo 1.9.17 and later.

use bootstrap_document::did_you_mean;

#[rustfmt::skip]
const FLAGS: &[&str] = &[
    "always_query_group_plugin", "always_set_home", "authenticate", "case_insensitive_group", "case_insensitive_user",
    "closefrom_override", "compress_io", "env_editor", "env_reset", "exec_background", "fast_glob", "fqdn",
    "ignore_audit_errors", "ignore_dot", "ignore_iolog_errors", "ignore_local_sudoers", "ignore_logfile_errors",
    "ignore_unknown_defaults", "insults", "intercept", "intercept_allow_setid", "intercept_authenticate",
    "intercept_verify", "iolog_flush", "log_allowed", "log_denied", "log_exit_status", "log_host", "log_input",
    "log_output", "log_passwords", "log_server_keepalive", "log_server_verify", "log_stderr", "log_stdin",
    "log_stdout", "log_subcmds", "log_ttyin", "log_ttyout", "log_year", "long_otp_prompt", "mail_all_cmnds",
    "mail_always", "mail_badpass", "mail_no_host", "mail_no_perms", "mail_no_user", "match_group_by_gid",
    "netgroup_tuple", "noexec", "noninteractive_auth", "pam_acct_mgmt", "pam_rhost", "pam_ruser", "pam_session",
    "pam_setcred", "pam_silent", "passprompt_override", "path_info", "preserve_groups", "pwfeedback", "requiretty",
    "root_sudo", "rootpw", "runas_allow_unknown_id", "runas_check_shell", "runaspw", "selinux", "set_home",
    "set_logname", "set_utmp", "setenv", "shell_noargs", "stay_setuid", "sudoedit_checkdir", "sudoedit_follow",
    "syslog_pid", "targetpw", "tty_tickets", "umask_override", "use_loginclass", "use_netgroups", "use_pty",
    "user_command_timeouts", "utmp_runas", "visiblepw",
];
#[rustfmt::skip]
const LISTS: &[&str] = &[
    "env_check", "env_delete", "env_keep", "log_servers", "passprompt_regex",
];
#[rustfmt::skip]
const NUMBERS: &[&str] = &[
    "closefrom", "iolog_mode", "loglinelen", "passwd_timeout", "passwd_tries", "syslog_maxlen", "timestamp_timeout",
    "umask",
];
#[rustfmt::skip]
const PATHS: &[&str] = &[
    "editor", "env_file", "iolog_dir", "lecture_file", "lecture_status_dir", "log_server_cabundle",
    "log_server_peer_cert", "log_server_peer_key", "logfile", "mailerpath", "restricted_env_file", "timestampdir",
];
#[rustfmt::skip]
const TEXTS: &[&str] = &[
    "admin_flag", "apparmor_profile", "authfail_message", "badpass_message", "cmddenial_message", "command_timeout",
    "exempt_group", "group_plugin", "iolog_file", "iolog_group", "iolog_user", "limitprivs", "log_server_timeout",
    "mailerflags", "mailfrom", "mailsub", "mailto", "maxseq", "pam_askpass_service", "pam_login_service",
    "pam_service", "passprompt", "privs", "rlimit_as", "rlimit_core", "rlimit_cpu", "rlimit_data", "rlimit_fsize",
    "rlimit_locks", "rlimit_memlock", "rlimit_nofile", "rlimit_nproc", "rlimit_rss", "rlimit_stack", "role",
    "runas_default", "runchroot", "runcwd", "secure_path", "sudoers_locale", "syslog_badpri", "syslog_goodpri",
    "timestampowner", "type",
];
const CHOICES: &[(&str, &[&str])] = &[
    ("fdexec", &["never", "digest_only", "always"]),
    ("intercept_type", &["dso", "trace"]),
    ("lecture", &["never", "once", "always"]),
    ("listpw", &["never", "any", "all", "always"]),
    ("log_format", &["sudo", "json", "json_compact", "json_pretty"]),
    ("timestamp_type", &["global", "ppid", "tty", "kernel"]),
    ("verifypw", &["never", "any", "all", "always"]),
];
/// It takes a text, and has one to fall back on.
const SYSLOG: &str = "syslog";

/// How a setting is written.
#[derive(Clone, Copy)]
pub(super) enum Given<'t> {
    Bare,
    Negated,
    /// With `=`, `+=` or `-=`. Before 1.9.8 the three are alike for all but lists.
    Value(&'t str),
}

fn names() -> impl Iterator<Item = &'static str> {
    let plain = [FLAGS, LISTS, NUMBERS, PATHS, TEXTS, &[SYSLOG]].into_iter().flatten().copied();
    plain.chain(CHOICES.iter().map(|(name, _)| *name))
}

pub(super) fn is_known(name: &str) -> bool {
    names().any(|known| known == name)
}

pub(super) fn nearest(name: &str) -> Option<String> {
    did_you_mean(name, names())
}

/// How to write the known setting `name`, if sudo does not take it as it is `given`.
pub(super) fn remedy(name: &str, given: Given<'_>) -> Option<String> {
    let choices = CHOICES.iter().find(|(known, _)| *known == name).map(|(_, choices)| *choices);
    let is_number = |text: &str| {
        text.trim_start_matches(['+', '-']).bytes().all(|it| it.is_ascii_digit() || it == b'.')
    };
    Some(match (given, choices) {
        (Given::Value(_), _) if FLAGS.contains(&name) => {
            format!("write `{name}` or `!{name}`, without a value")
        }
        (Given::Bare, None) if !FLAGS.contains(&name) && name != SYSLOG => {
            "give it a value with `=`".into()
        }
        (Given::Value(value), Some(choices)) if !choices.contains(&value) => {
            format!("give one of `{}`", choices.join("`, `"))
        }
        (Given::Value(value), _) if NUMBERS.contains(&name) && !is_number(value) => {
            "give a plain number".into()
        }
        (Given::Value(value), _) if PATHS.contains(&name) && !value.starts_with('/') => {
            "give an absolute path".into()
        }
        _ => return None,
    })
}
