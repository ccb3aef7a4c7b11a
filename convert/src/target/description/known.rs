//! What a description of a system, and one of a platform, may say.

use std::collections::HashSet;

use bootstrap_document::{Finding, Findings, Path, code, did_you_mean, path};
use bootstrap_model::Metadata;

use super::{Described, Rule};
use crate::target::{Os, Platform};

impl Described for Os {
    const NOUN: &str = "system";
    const ALIASES: &[(&str, &str)] = &[("fcos", "fedora-coreos")];
    const WHOLE: &[&str] = &["defaultUsers", "timeDaemons", "variants"];
    const KIND: &str = "system";
    const RULES: &[(&str, Rule)] = &[
        ("defaultUsers", Rule::Account),
        ("defaultUserGroups", Rule::Account),
        ("users.name", Rule::Account),
        ("groups", Rule::Account),
        ("fixedGroups", Rule::Account),
        ("sudoGroups", Rule::Account),
        ("variants.defaultUsers", Rule::Account),
        ("users.home", Rule::Path),
        ("users.shell", Rule::Path),
        ("timeDaemons.config", Rule::Path),
        ("variants.timeDaemons.config", Rule::Path),
        ("caStore.directory", Rule::Path),
        ("sshdDropins", Rule::Path),
        ("timezoneFile", Rule::Path),
        ("readOnly", Rule::Path),
        ("writable", Rule::Path),
        ("files", Rule::Path),
        ("links", Rule::Path),
        ("links.*", Rule::Path),
        ("programDirectory", Rule::Path),
        ("ignitionSetup.bootDisk", Rule::Path),
        ("ignitionSetup.subvolumes.device", Rule::Path),
        ("ignitionSetup.subvolumes.mounts", Rule::Path),
        ("ignitionSetup.subvolumes.mounts.*", Rule::Path),
        ("afterburn.file", Rule::Path),
        ("timeDaemons.unit", Rule::Unit),
        ("variants.timeDaemons.unit", Rule::Unit),
        ("unitAliases", Rule::Unit),
        ("unitAliases.*", Rule::Unit),
        ("beforeRestart", Rule::Unit),
        ("afterburn.unit", Rule::Unit),
        ("ignitionSetup.keysFile", Rule::RelativePath),
        ("shells", Rule::Shell),
        ("caStore.refresh", Rule::Command),
        ("beforeRestart.*", Rule::Command),
        ("afterburn.prefix", Rule::Variable),
        ("afterburn.renames", Rule::Variable),
        ("afterburn.renames.*", Rule::Variable),
        ("afterburn.providers", Rule::Variable),
        ("insteadOfPackages", Rule::Sentence),
    ];

    fn check_across(&self, base: &Self, findings: &mut Findings) {
        check_choices(self, findings);
        check_inventories(self, base, findings);
        check_variants(self, findings);
        let changed = [
            ("defaultUsers", self.default_users != base.default_users),
            ("timeDaemons", self.time_daemons != base.time_daemons),
        ];
        let has_inherited = !self.variants.is_empty() && self.variants == base.variants;
        for (field, _) in changed.into_iter().filter(|(_, is_changed)| *is_changed && has_inherited)
        {
            let message =
                format!("on some platforms, the `variants` of {base} would override this");
            let finding = Finding::error(code::CONTRADICTION, path![field], message);
            findings.push(finding.help("list `variants` under `remove`, or give your own"));
        }
    }
}

/// Refuses what is not among the few values that a fact can have.
fn check_choices(os: &Os, findings: &mut Findings) {
    let mut check = |at: Path, text: &str, choices: &[&str]| {
        if !choices.contains(&text) {
            let message = format!("expected one of {}", choices.join(", "));
            let mut finding = Finding::error(code::INVALID_VALUE, at, message);
            finding.help = did_you_mean(text, choices.iter().copied()).map(Into::into);
            findings.push(finding);
        }
    };
    check(path!["family"], &os.family, &Os::families());
    if let Some(manager) = &os.network_manager {
        check(path!["networkManager"], manager, Os::NETWORK_MANAGERS);
    }
    for (at, list, choices) in [
        (path!["containerRuntimes"], &os.container_runtimes, Os::CONTAINER_RUNTIMES),
        (path!["filesystems", "present"], &os.filesystems.present, Os::FILESYSTEMS),
        (path!["filesystems", "absent"], &os.filesystems.absent, Os::FILESYSTEMS),
    ] {
        for (index, text) in list.texts().enumerate() {
            check(at.clone().join(index), text, choices);
        }
    }
}

/// Refuses a new entry of `absent` that would have no effect.
fn check_inventories(os: &Os, base: &Os, findings: &mut Findings) {
    for (field, own, base) in [
        ("programs", &os.programs, &base.programs),
        ("packages", &os.packages, &base.packages),
        ("filesystems", &os.filesystems, &base.filesystems),
    ] {
        let present: HashSet<_> = own.present.texts().collect();
        for (index, name) in own.absent.texts().enumerate() {
            if present.contains(name) && !base.absent.has(name) {
                let at = path![field, "absent", index];
                let finding = Finding::error(code::CONTRADICTION, at, "`present` has this too");
                findings.push(finding.help("take it out of one of the two"));
            }
        }
    }
}

/// A variant may be for a platform of one's own, so only a name that is close to a known one is doubted.
fn check_variants(os: &Os, findings: &mut Findings) {
    let known = || Platform::ALL.iter().map(|platform| &*platform.name);
    for (index, variant) in os.variants.iter().enumerate() {
        let names = variant.platforms.texts().enumerate();
        for (place, name) in names.filter(|(_, name)| known().all(|it| it != *name)) {
            let meant = Platform::named(name).map_or(name, |platform| &platform.name);
            findings.extend(did_you_mean(meant, known()).map(|guess| {
                let message = "this counts only for a platform of your own that has this name";
                let at = path!["variants", index, "platforms", place];
                Finding::warning(code::NO_EFFECT, at, message).help(guess)
            }));
        }
    }
}

impl Described for Platform {
    const NOUN: &str = "platform";
    const ALIASES: &[(&str, &str)] = &[("ec2", "aws"), ("gce", "gcp")];
    const WHOLE: &[&str] = &["defaultUsers", "providerId.parts"];
    const KIND: &str = "platform";
    const RULES: &[(&str, Rule)] = &[
        ("defaultUsers", Rule::Account),
        ("afterburn.*", Rule::Variable),
        ("instanceData.*", Rule::Lookup),
        ("providerId.prefix", Rule::Scheme),
    ];

    fn check_across(&self, base: &Self, findings: &mut Findings) {
        self.check_provider_id(base, findings);
        let sources = [
            ("afterburn", &self.afterburn, &self.afterburn_since, &base.afterburn_since),
            (
                "instanceData",
                &self.instance_data,
                &self.instance_data_since,
                &base.instance_data_since,
            ),
        ];
        for (field, keys, since, inherited) in sources {
            if keys.get(&Metadata::ShortHostname).is_some() {
                let message = "this is always the first label of `hostname`";
                let finding =
                    Finding::error(code::INVALID_VALUE, path![field, "shortHostname"], message);
                findings.push(finding.help("give `hostname` instead"));
            }
            let given = since.iter().filter(|(fact, release)| inherited.get(fact) != Some(release));
            for (fact, _) in given.filter(|(fact, _)| keys.get(fact).is_none()) {
                let at = path![format!("{field}Since"), fact.to_string()];
                findings.push(Finding::error(
                    code::CONTRADICTION,
                    at,
                    format!("`{field}` has no `{fact}`"),
                ));
            }
        }
    }
}

impl Platform {
    fn check_provider_id(&self, base: &Self, findings: &mut Findings) {
        let Some(id) = &self.provider_id else { return };
        let mut refuse_parts = |message| {
            findings.push(Finding::error(
                code::INVALID_VALUE,
                path!["providerId", "parts"],
                message,
            ));
        };
        if id.parts.is_empty() {
            refuse_parts("without parts, every instance would have the same ID");
        } else if id.parts.contains(&Metadata::ProviderId) {
            refuse_parts("the ID cannot be a part of itself");
        }
        // Where an engine is told the whole ID, it is not made of parts.
        let Some(told) = self.instance_data.get(&Metadata::ProviderId) else { return };
        let is_inherited = base.instance_data.get(&Metadata::ProviderId) == Some(told);
        let is_never_made = self.afterburn.get(&Metadata::ProviderId).is_some();
        if self.provider_id != base.provider_id && (is_inherited || is_never_made) {
            let message = "`instanceData` has a `providerId`, which would override this";
            let finding = Finding::error(code::CONTRADICTION, path!["providerId"], message);
            findings.push(finding.help("list `instanceData[providerId]` under `remove`"));
        }
    }
}
