//! kubeadm's configuration, which Cluster API puts at one path for cloud-config and at another for Ignition.

use std::collections::HashSet;

use bootstrap_document::{Finding, Findings, code, limits};

use super::order::written;
use crate::check::lint::call::{Call, Word};
use crate::check::lint::later::Later;
use crate::check::lint::view::{File, View};
use crate::target::paths::{KUBEADM_IGNITION, KUBEADM_INIT, KUBEADM_JOIN};

const PATHS: [&str; 3] = [KUBEADM_IGNITION, KUBEADM_INIT, KUBEADM_JOIN];

pub(super) fn check<'v>(
    view: &'v View<'v>,
    calls: &'v [Call<'v>],
    later: &Later<'_>,
    findings: &mut Findings,
) {
    let Some(own) = own_path(view) else { return };
    let is_for_ignition = own == KUBEADM_IGNITION;
    let is_other = |path: &str| {
        let path = path.strip_prefix("/var").unwrap_or(path);
        let is_pattern =
            || path.starts_with("/run/kubeadm/") && path.contains('*') && path.ends_with("aml");
        match is_for_ignition {
            true => path == KUBEADM_INIT || path == KUBEADM_JOIN || is_pattern(),
            false => path == KUBEADM_IGNITION,
        }
    };
    let message = || {
        let format = if is_for_ignition { "ignition" } else { "cloud-config" };
        format!("with `format: {format}` kubeadm's configuration is not at this path")
    };
    let help = || format!("use `{own}`");
    let mut at_other = view.files.iter().filter(|file| is_other(file.path)).peekable();
    if at_other.peek().is_some() || view.links.iter().any(|link| is_other(link.path)) {
        let finding = |file: &File<'_>| {
            Finding::warning(code::KUBEADM_PATH, file.at.clone().join("path"), message())
                .help(help())
        };
        return findings
            .extend(at_other.filter(|file| file.appends || !later.says(file.path)).map(finding));
    }
    let (mut found, mut testing) = (Vec::new(), HashSet::new());
    for call in calls {
        let path = |word: &Word<'_>| {
            let spelling = call.spelling(word).trim_end_matches(['"', '\'']);
            spelling.ends_with("ml").then(|| spelling.rsplit(['=', '"', '\'']).next())?
        };
        let targets = call.redirects.iter().map(|it| &it.target);
        let all = call.words.iter().chain(targets).chain(call.assignments.iter().map(|it| &it.1));
        let mut paths = all.filter_map(|word| Some((word, path(word)?))).peekable();
        if paths.peek().is_none() {
            continue;
        }
        let is_test = matches!(call.name(), Some("[" | "[[" | "test" | "ls" | "stat" | "rm"));
        let names_own = paths.clone().any(|(_, path)| path == own);
        if is_test && names_own {
            testing.insert(std::ptr::from_ref(call.text));
        }
        let Some((word, _)) = paths.find(|(_, path)| is_other(path)) else { continue };
        // These serve both formats, or give the file its other path too.
        let is_copy = matches!(call.name(), Some("cp" | "install" | "ln"))
            && written(call).any(|it| it.range == word.range);
        if is_test || names_own && is_copy {
            return;
        }
        if !(call.is_optional && (names_own || testing.contains(&std::ptr::from_ref(call.text)))) {
            found.push((call, word));
        }
    }
    // The author may run kubeadm with a file of their own.
    let is_made =
        found.first().is_some_and(|(call, word)| written(call).any(|it| it.range == word.range));
    if !(is_made && found.iter().any(|(call, _)| call.name() == Some("kubeadm"))) {
        findings.extend(found.into_iter().take(limits::FINDINGS).map(|(call, word)| {
            call.text.warning(code::KUBEADM_PATH, word.range.clone(), message()).help(help())
        }));
    }
}

/// Where the machine has the configuration, if it is a node of Cluster API.
fn own_path<'v>(view: &View<'v>) -> Option<&'v str> {
    let own = view.files.iter().rfind(|file| !file.appends && PATHS.contains(&file.path))?;
    view.scripts
        .iter()
        .map(|it| &it.text)
        .chain(view.file("/etc/kubeadm.sh").and_then(File::text))
        .any(|text| text.body.contains("/run/cluster-api"))
        .then_some(own.path)
}
