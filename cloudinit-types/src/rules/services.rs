//! Rules on packages and on the services that modules set up.

use bootstrap_document::{Findings, Path, path};

use super::{conflict, ignored, invalid, missing, off_schema};
use crate::{
    AptPipelining, AptSource, CloudConfig, Mapping, Package, PackageEntry, Reporter, ReporterKind,
    Value,
};

pub(super) fn check(config: &CloudConfig, findings: &mut Findings) {
    check_packages(config, findings);
    if let Some(ntp) = &config.ntp {
        for (key, hosts) in
            [("servers", &ntp.servers), ("pools", &ntp.pools), ("peers", &ntp.peers)]
        {
            let odd =
                hosts.iter().enumerate().filter(|(_, host)| host.contains(char::is_whitespace));
            findings.extend(odd.map(|(index, _)| {
                off_schema(path!["ntp", key, index], "expected one host name or address")
            }));
        }
    }
    if config.resolv_conf.is_some() && config.manage_resolv_conf != Some(true) {
        let finding = ignored(path!["resolv_conf"], "this is not applied");
        findings.push(finding.help("add `manage_resolv_conf: true`"));
    }
    if let Some(lxd) = config.lxd.as_ref().filter(|lxd| lxd.preseed.is_some())
        && (lxd.init.is_some() || lxd.bridge.is_some())
    {
        findings.push(conflict(path!["lxd"], "`preseed` cannot go with `init` or `bridge`"));
    }
    for (index, pull) in config.ansible.iter().flat_map(|ansible| &ansible.pull).enumerate() {
        if pull.playbook_names.is_empty() {
            findings.push(missing(path!["ansible", "pull", index], "`playbook_names` is required"));
        }
    }
    for conf in config.mcollective.iter().flat_map(|module| &module.conf) {
        check_settings(&conf.extra, &|| path!["mcollective", "conf"], findings);
    }
    for (name, reporter) in &config.reporting {
        let path = || path!["reporting", name.clone()];
        reporter.iter().for_each(|reporter| check_reporter(reporter, &path, findings));
    }
}

fn check_packages(config: &CloudConfig, findings: &mut Findings) {
    const NOT_A_PAIR: &str = "expected a name and a version";
    for (index, entry) in config.packages.iter().enumerate() {
        match entry {
            PackageEntry::Versioned(pair) if pair.len() != 2 => {
                findings.push(invalid(path!["packages", index], NOT_A_PAIR));
            }
            PackageEntry::ByManager(lists) => {
                for (manager, packages) in [("apt", &lists.apt), ("snap", &lists.snap)] {
                    for (place, package) in packages.iter().enumerate() {
                        if matches!(package, Package::Versioned(pair) if pair.len() != 2) {
                            findings.push(invalid(
                                path!["packages", index, manager, place],
                                NOT_A_PAIR,
                            ));
                        }
                    }
                }
            }
            _ => {}
        }
    }
    if matches!(config.apt_pipelining, Some(AptPipelining::Depth(6..))) {
        findings.push(invalid(path!["apt_pipelining"], "cloud-init skips a depth above 5"));
    }
    for (id, repo) in &config.yum_repos {
        let path = || path!["yum_repos", id.clone()];
        if repo.baseurl.is_none() && repo.metalink.is_none() && repo.mirrorlist.is_none() {
            findings.push(missing(path(), "`baseurl`, `metalink` or `mirrorlist` is required"));
        }
        check_settings(&repo.extra, &path, findings);
    }
    for (name, source) in config.apt.iter().flat_map(|apt| &apt.sources) {
        if *source == AptSource::default() {
            findings.push(ignored(path!["apt", "sources", name.clone()], "this source is empty"));
        }
    }
}

/// Settings that are written to another program's file, one a line.
fn check_settings(settings: &Mapping, path: &dyn Fn() -> Path, findings: &mut Findings) {
    for (key, value) in settings {
        if !matches!(value, Value::Text(_) | Value::Integer(_) | Value::Bool(_)) {
            let path = path().join(key.as_str().unwrap_or_default().to_owned());
            findings.push(off_schema(path, "expected text, a whole number or a boolean"));
        }
    }
}

fn check_reporter(reporter: &Reporter, path: &dyn Fn() -> Path, findings: &mut Findings) {
    let Reporter { endpoint, consumer_key, consumer_secret, token_key, token_secret, .. } =
        reporter;
    let for_webhook = [endpoint, consumer_key, consumer_secret, token_key, token_secret];
    let uses_keys_of = [
        (ReporterKind::Log, reporter.level.is_some()),
        (ReporterKind::Webhook, for_webhook.iter().any(|value| value.is_some())),
        (ReporterKind::Webhook, reporter.timeout.is_some() || reporter.retries.is_some()),
        (
            ReporterKind::HyperV,
            reporter.kvp_file_path.is_some() || !reporter.event_types.is_empty(),
        ),
    ];
    if uses_keys_of.iter().any(|&(kind, is_used)| is_used && kind != reporter.kind) {
        findings.push(conflict(path(), "this has a key of another `type` of receiver"));
    } else if reporter.kind == ReporterKind::Webhook && endpoint.is_none() {
        findings.push(missing(path(), "`endpoint` is required"));
    }
}
