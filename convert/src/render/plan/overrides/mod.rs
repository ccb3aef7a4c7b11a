//! Files and units of the author's that would override the means by which we set something up, such
//! as a `sudoers` that reads no other file. Each is amended, put off or refused.
//!
//! A file that was written for the target's own engine does there what its author knows it to do,
//! and is never amended.

mod cloud_init;
pub(crate) mod first_boot;
pub(crate) mod sshd;

use bootstrap_document::{Finding, Findings, Path, code, limits, path};
use bootstrap_model::{File, Machine, Method};

use super::Plan;
use crate::Engine;

const SUDOERS: &str = "/etc/sudoers";

pub(super) fn resolve(plan: &mut Plan<'_>, findings: &mut Findings) {
    sshd::resolve(plan, findings);
    include_sudoers(plan, findings);
    check_account_files(plan, findings);
    if plan.target.engine == Engine::CloudInit {
        cloud_init::resolve(plan, findings);
    }
}

/// Whether a file or link of this method was written for `engine`.
pub(crate) fn is_for(engine: Engine, method: Method) -> bool {
    match engine {
        Engine::CloudInit => method.is_plain(),
        Engine::Ignition => matches!(method, Method::Create | Method::Overwrite),
    }
}

/// A file or link of the machine's that takes the place of the image's.
struct Replacement {
    at: Path,
    /// Its place among the files, unless it is a link.
    index: Option<usize>,
    method: Method,
    /// Its text, unless only the machine will know that.
    text: Option<String>,
}

impl Replacement {
    fn find(machine: &Machine, path: &str) -> Option<Self> {
        let file = machine.files.iter().position(|it| it.path.as_str() == path && !it.append);
        file.map(|index| Self::of_file(machine, index)).or_else(|| {
            let index = machine.links.iter().position(|link| link.path.as_str() == path)?;
            let method = machine.links[index].method;
            Some(Self { at: path!["links", index], index: None, method, text: None })
        })
    }

    fn of_file(machine: &Machine, index: usize) -> Self {
        let file = &machine.files[index];
        let method = machine.method_of(file);
        Self { at: path!["files", index], index: Some(index), method, text: text_of(file) }
    }

    /// Gives the file the text `amended`, or else refuses it: it `lacks` something.
    fn amend(
        &self,
        amended: Option<String>,
        lacks: &str,
        plan: &mut Plan<'_>,
        findings: &mut Findings,
    ) {
        let is_free = |&index: &usize| {
            plan.files[index].metadata.is_empty() && !is_for(plan.target.engine, self.method)
        };
        if let Some((index, text)) = self.index.filter(is_free).zip(amended) {
            let file = plan.files[index].to_mut();
            (file.content, file.method) = (text.into(), self.method);
        } else {
            let message = format!("this file is not known to have {lacks}, and cannot be amended");
            let finding = Finding::error(code::UNSUPPORTED, self.at.clone(), message);
            findings.push(finding.help("give its content in place, with that in it"));
        }
    }
}

fn text_of(file: &File) -> Option<String> {
    String::from_utf8(file.content.bytes(limits::DECOMPRESSED_BYTES).ok()?.into_owned()).ok()
}

/// `text` with `lines` after its last line.
fn followed_by(text: &str, lines: &str) -> String {
    [text, if text.is_empty() || text.ends_with('\n') { "" } else { "\n" }, lines].concat()
}

/// Users' rules are in `/etc/sudoers.d`. cloud-init adds the line that reads them by itself.
fn include_sudoers(plan: &mut Plan<'_>, findings: &mut Findings) {
    if plan.accounts.users.iter().all(|user| user.sudo.is_empty()) {
        return;
    }
    let Some(sudoers) = Replacement::find(plan.machine, SUDOERS) else { return };
    let is_include = |line: &str| {
        let mut words = line.split_whitespace();
        matches!(words.next(), Some("#includedir" | "@includedir"))
            && words.next().is_some_and(|it| it.trim_end_matches('/') == "/etc/sudoers.d")
    };
    let is_left_to_cloud_init =
        plan.target.engine == Engine::CloudInit && sudoers.method.is_plain();
    if !is_left_to_cloud_init && !sudoers.text.as_ref().is_some_and(|it| it.lines().any(is_include))
    {
        let amended =
            sudoers.text.as_ref().map(|it| followed_by(it, "#includedir /etc/sudoers.d\n"));
        sudoers.amend(
            amended,
            "`@includedir /etc/sudoers.d`, which users' `sudo` needs",
            plan,
            findings,
        );
    }
}

/// These files are written once the accounts are made, and would undo that.
fn check_account_files(plan: &Plan<'_>, findings: &mut Findings) {
    let has_users = !plan.accounts.users.is_empty();
    let has_groups = has_users || !plan.accounts.groups.is_empty();
    let files = [
        ("/etc/passwd", has_users),
        ("/etc/shadow", has_users),
        ("/etc/group", has_groups),
        ("/etc/gshadow", has_groups),
    ];
    for (path, _) in files.into_iter().filter(|(_, is_changed)| *is_changed) {
        let found = Replacement::find(plan.machine, path);
        if let Some(file) = found.filter(|file| !is_for(plan.target.engine, file.method)) {
            let message = format!("a new `{path}` would undo the machine's own users and groups");
            let finding = Finding::error(code::CONTRADICTION, file.at, message);
            findings.push(
                finding.help("describe its accounts in `users` and `groups`, or append to it"),
            );
        }
    }
}
