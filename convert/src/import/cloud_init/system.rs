//! The host name, the time, trust, SSH passwords and packages.

use bootstrap_document::path;
use bootstrap_model::{Command, Hostname, OnFailure, Package, References};
use cloudinit_types::{CloudConfig, PackageEntry};

use super::role::Stage;
use super::scripts::{Script, Scripts};
use crate::import::draft::Draft;

/// Takes out of `config` what fits the draft.
pub(super) fn convert(config: &mut CloudConfig, scripts: &mut Scripts, draft: &mut Draft) {
    hostname(config, scripts, draft);
    timezone(config, draft);
    ntp(config, draft);
    certificates(config, draft);
    packages(config, draft);
    if let Some(allowed) = config.ssh_pwauth.take() {
        let entry = draft.entry(path!["ssh_pwauth"]);
        draft.set(entry, Some(allowed), "sshPasswordLogin", |it| &mut it.ssh_password_login);
    }
}

fn hostname(config: &mut CloudConfig, scripts: &mut Scripts, draft: &mut Draft) {
    let (short, long) = (config.hostname.as_deref(), config.fqdn.as_deref());
    // The RHEL family prefers the long name unless told otherwise, and no system with Ignition does.
    let is_long = config.prefer_fqdn_over_hostname == Some(true);
    let (key, name, is_cut) = match (short, long) {
        _ if config.preserve_hostname == Some(true) => return,
        (Some(short), Some(_)) if !is_long => ("hostname", short, false),
        (_, Some(long)) => ("fqdn", long, !is_long),
        (Some(short), None) => ("hostname", short, !is_long),
        (None, None) => return,
    };
    let mut entry = draft.entry(path![key]);
    if entry.is_template && cloudinit_types::jinja::find_tag(name).is_some() {
        let mut references = References::new();
        let value = entry.with_references("", name, &mut references);
        let word = if is_cut { "${NAME%%.*}" } else { "$NAME" };
        let command = Command::new("hostname", format!("hostnamectl set-hostname \"{word}\"\n"));
        let command = entry.check("", command.and_then(|it| it.env("NAME", value)));
        let mut command = command.map(|it| it.on_failure(OnFailure::Continue));
        command.iter_mut().for_each(|it| it.metadata.clone_from(&references));
        return scripts.add(
            Stage::Hostname,
            String::new(),
            Script { command, entry, part: None, lines: Default::default() },
        );
    }
    let has_domain = long.is_some() || name.contains('.');
    entry.inexact_if(has_domain != is_long || config.create_hostname_file == Some(false));
    entry.inexact_if(config.write_files.iter().any(|file| file.path == "/etc/hostname"));
    // With both names, the short one may be used in /etc/hosts.
    entry.inexact_if(short.is_some() && long.is_some() && config.manage_etc_hosts.is_some());
    let name = entry
        .parse::<Hostname>("", if is_cut { name.split('.').next().unwrap_or(name) } else { name });
    if draft.set(entry, name, "hostname", |machine| &mut machine.hostname) {
        (config.hostname, config.fqdn) = (None, None);
        (config.prefer_fqdn_over_hostname, config.preserve_hostname) = (None, None);
    }
}

fn timezone(config: &mut CloudConfig, draft: &mut Draft) {
    let Some(name) = &config.timezone else { return };
    let mut entry = draft.entry(path!["timezone"]);
    let zone = entry.given("", Some(name));
    if draft.set(entry, zone, "timezone", |machine| &mut machine.timezone) {
        config.timezone = None;
    }
}

fn ntp(config: &mut CloudConfig, draft: &mut Draft) {
    // To cloud-init, `enabled: false` means only that the image's daemon is left as it is.
    let Some(ntp) = config.ntp.as_ref().filter(|ntp| ntp.enabled != Some(false)) else { return };
    let mut entry = draft.entry(path!["ntp"]);
    let mut servers = entry.each("servers", &ntp.servers);
    servers.extend(entry.each("pools", &ntp.pools));
    entry.inexact_if(ntp.servers.is_empty() || !ntp.pools.is_empty() || !ntp.extra.is_empty());
    if !ntp.pools.is_empty() {
        entry.differs("pools", "under Ignition each pool is asked as one server");
    }
    let has_client = ntp.ntp_client.as_ref().is_some_and(|client| client != "auto");
    let why = "only cloud-init installs a time daemon of your choice";
    entry.refuse_if(has_client, "ntp_client", why, "let the image's serve");
    let (why, advice) =
        ("only servers are set under Ignition", "write the daemon's file in `write_files`");
    entry.refuse_if(!ntp.peers.is_empty(), "peers", why, advice);
    entry.refuse_if(!ntp.allow.is_empty(), "allow", why, advice);
    entry.refuse_if(ntp.config.is_some(), "config", why, advice);
    let at = entry.path("");
    if draft.accept(entry) {
        draft.machine.ntp.servers.extend(servers);
        draft.origins.add(path!["ntp"], at);
        config.ntp = None;
    }
}

fn certificates(config: &mut CloudConfig, draft: &mut Draft) {
    let Some(module) = &config.ca_certs else { return };
    let mut entry = draft.entry(path!["ca_certs"]);
    let why = "only cloud-init stops trusting the system's own authorities";
    entry.refuse_if(module.remove_defaults == Some(true), "remove_defaults", why, "");
    entry.inexact_if(!module.extra.is_empty());
    let (trusted, at) = (entry.each("trusted", &module.trusted), entry.path("trusted"));
    if draft.accept(entry) {
        draft.machine.ca_certificates.extend(trusted);
        draft.origins.add(path!["caCertificates"], at);
        config.ca_certs = None;
    }
}

fn packages(config: &mut CloudConfig, draft: &mut Draft) {
    for (is_set, ours, theirs) in [
        (config.package_update == Some(true), "update", "package_update"),
        (config.package_upgrade == Some(true), "upgrade", "package_upgrade"),
        (!config.packages.is_empty(), "install", "packages"),
    ] {
        if is_set {
            draft.note_origin(path!["packages", ours], path![theirs]);
        }
    }
    let packages = &mut draft.machine.packages;
    packages.update = config.package_update.take().or(packages.update);
    packages.upgrade = config.package_upgrade.take().or(packages.upgrade);
    let mut entry = draft.entry(path!["packages"]);
    let install: Option<Vec<_>> = config.packages.iter().map(package).collect();
    let why = "Ignition installs no packages";
    entry.refuse_if(install.is_none(), "", why, "build them into the image");
    if draft.accept(entry) {
        draft.machine.packages.install.extend(install.into_iter().flatten());
        config.packages.clear();
    }
}

/// The package of an entry, unless the entry is for one package manager alone.
fn package(entry: &PackageEntry) -> Option<Package> {
    match entry {
        PackageEntry::Name(name) => Package::new(name.as_str()).ok(),
        PackageEntry::Versioned(words) => match words.as_slice() {
            [name] => Package::new(name.as_str()).ok(),
            [name, version] => Package::new(name.as_str()).ok()?.version(version.as_str()).ok(),
            _ => None,
        },
        _ => None,
    }
}
