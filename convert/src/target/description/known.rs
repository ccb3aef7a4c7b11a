//! What a description of a system, and one of a platform, may say.

use bootstrap_document::{Finding, Findings, code, path};
use bootstrap_model::Metadata;

use super::{Described, Rule};
use crate::target::{Os, Platform};

impl Described for Os {
    const NOUN: &str = "system";
    const ALIASES: &[(&str, &str)] = &[("fcos", "fedora-coreos")];
    const WHOLE: &[&str] = &["defaultUsers", "timeDaemons", "variants"];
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
        if !Self::families().contains(&&*self.family) {
            let message = format!("expected one of {}", Self::families().join(", "));
            findings.push(Finding::error(code::INVALID_VALUE, path!["family"], message));
        }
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

impl Described for Platform {
    const NOUN: &str = "platform";
    const ALIASES: &[(&str, &str)] = &[("ec2", "aws"), ("gce", "gcp")];
    const WHOLE: &[&str] = &["defaultUsers", "providerId.parts"];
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
