//! Where each fact about the instance comes from at boot. Every one arrives in an environment variable.

use std::collections::{BTreeMap, BTreeSet};

use bootstrap_document::{Finding, Path, code, path};
use bootstrap_model::{Machine, Metadata, Piece, References};

use super::Report;
use crate::render::script::{Helper, Script, Word};
use crate::target::paths::HOSTNAME;
use crate::{Afterburn, Engine, Platform, Target};

/// Under cloud-init, the facts of this instance, in a form that both systemd and a shell read.
pub(crate) const INSTANCE_DATA: &str = "/var/lib/firstboot/metadata";
pub(crate) const AFTER_NETWORK: &str = "Wants=network-online.target\nAfter=network-online.target\n";
/// The host name, where it has to be worked out, and its first label.
pub(crate) const HOSTNAMES: [&str; 2] = ["FIRSTBOOT_HOSTNAME", "FIRSTBOOT_SHORT_HOSTNAME"];

pub(crate) struct Variables<'m> {
    target: &'m Target,
    /// Every fact that the machine refers to.
    used: BTreeSet<Metadata>,
    is_named: bool,
}

/// Whether the machine gives itself a name, which it then has before any unit starts.
pub(crate) fn is_named(machine: &Machine) -> bool {
    machine.hostname.is_some()
        || machine.files.iter().any(|it| it.path.as_str() == HOSTNAME && it.metadata.is_empty())
}

/// What one unit or script needs.
#[derive(Default)]
pub(crate) struct NeededMetadata {
    /// Variables that the platform's metadata has to fill.
    pub(crate) required: BTreeSet<String>,
    /// Whether it uses one of [`HOSTNAMES`].
    pub(crate) hostnames: bool,
}

impl<'m> Variables<'m> {
    /// Refuses each reference that the target has no value for.
    pub(crate) fn of(machine: &'m Machine, target: &'m Target, findings: &Report) -> Self {
        let mut variables = Self { target, used: BTreeSet::new(), is_named: is_named(machine) };
        let mut check = |references: &References, at: &dyn Fn() -> Path| {
            for (placeholder, &fact) in references {
                variables.used.insert(fact);
                if variables.words(fact).is_none() {
                    variables.refuse(
                        fact,
                        at().join("metadata").join(placeholder.to_string()),
                        findings,
                    );
                }
            }
        };
        for (index, file) in machine.files.iter().enumerate() {
            check(&file.metadata, &|| path!["files", index]);
        }
        for (index, unit) in machine.units.iter().enumerate() {
            check(&unit.metadata, &|| path!["units", index]);
            for (place, dropin) in unit.dropins.iter().enumerate() {
                check(&dropin.metadata, &|| path!["units", index, "dropins", place]);
            }
        }
        for (index, command) in machine.commands.iter().enumerate() {
            check(&command.metadata, &|| path!["commands", index]);
        }
        variables
    }

    pub(crate) fn are_unused(&self) -> bool {
        self.used.is_empty()
    }

    fn refuse(&self, fact: Metadata, at: Path, findings: &Report) {
        let Target { engine, os, platform, .. } = self.target;
        let Some(platform) = platform else {
            let message = format!("`{fact}` depends on the platform");
            let finding = Finding::error(code::NEEDS_PLATFORM, at, message);
            return findings.push(finding.help("name it with `--platform`"));
        };
        if *engine == Engine::Ignition && os.is_none() {
            return findings.needs_os(at, format_args!("the name under which `{fact}` arrives"));
        }
        let known = Metadata::ALL.iter().filter(|&&other| self.words(other).is_some());
        let known: Vec<_> = known.map(|other| format!("`{other}`")).collect();
        let message = format!(
            "on {}, a machine that boots with {engine} is not told its `{fact}`",
            platform.name
        );
        findings.unsupported(at, message, format!("it has {}", known.join(", ")));
    }

    fn platform(&self) -> &Platform {
        self.target.platform.as_ref().unwrap_or(const { &Platform::ANY })
    }

    fn afterburn(&self) -> Option<&Afterburn> {
        self.target
            .os
            .as_ref()?
            .afterburn
            .as_ref()
            .filter(|_| self.target.engine == Engine::Ignition)
    }

    /// The platform's own word for a fact.
    pub(crate) fn key(&self, fact: Metadata) -> Option<&str> {
        if fact == Metadata::Hostname && self.target.platform.is_none() && self.is_named {
            return None;
        }
        let keys = match self.target.engine {
            Engine::Ignition => &self.platform().afterburn,
            Engine::CloudInit => &self.platform().instance_data,
        };
        keys.get(&fact).map(|key| &**key)
    }

    /// The variable in which the platform's metadata has a fact.
    fn variable(&self, fact: Metadata) -> Option<String> {
        let key = self.key(fact)?;
        if self.target.engine == Engine::Ignition {
            return Some(self.afterburn()?.variable(key));
        }
        let name = fact.to_string();
        let letters =
            name.chars().flat_map(|c| c.is_uppercase().then_some('_').into_iter().chain([c]));
        Some(format!("METADATA_{}", letters.collect::<String>().to_uppercase()))
    }

    /// A fact as text and variables, unless the target cannot tell it.
    fn words(&self, fact: Metadata) -> Option<Vec<Word<'static>>> {
        let derived = |name: &str| Some(vec![Word::Variable(name.into())]);
        match (fact, self.variable(fact)) {
            (Metadata::Hostname | Metadata::ShortHostname, _)
                if self.key(Metadata::Hostname).is_some()
                    && self.variable(Metadata::Hostname).is_none() =>
            {
                None
            }
            (Metadata::ShortHostname, _) => derived(HOSTNAMES[1]),
            (_, Some(variable)) => Some(vec![Word::Variable(variable)]),
            (Metadata::Hostname, None) => derived(HOSTNAMES[0]),
            (Metadata::ProviderId, None) => {
                let id = self.platform().provider_id.as_ref()?;
                let mut words = Vec::new();
                for &part in &id.parts {
                    let before = if words.is_empty() { id.prefix.clone() } else { "/".into() };
                    words.extend([Word::Text(before), Word::Variable(self.variable(part)?)]);
                }
                Some(words)
            }
            _ => None,
        }
    }

    /// `text` with variables in place of its placeholders, which are added to `needs`.
    pub(crate) fn resolve<'t>(
        &self,
        text: &'t str,
        references: &References,
        needs: &mut NeededMetadata,
    ) -> Vec<Word<'t>> {
        let (mut words, mut spelt) = (Vec::new(), BTreeMap::new());
        for piece in Piece::split(text, references) {
            match piece {
                Piece::Text(text) => words.push(Word::Text(text.into())),
                Piece::Value(fact) => {
                    let value = spelt.entry(fact).or_insert_with(|| self.words(fact));
                    words.extend(value.iter().flatten().map(|word| match word {
                        Word::Text(text) => Word::Text(text.clone()),
                        Word::Variable(name) => Word::Variable(name.clone()),
                    }));
                }
            }
        }
        for variable in spelt.values().flatten().flatten().filter_map(Word::variable) {
            if HOSTNAMES.contains(&variable) {
                needs.hostnames = true;
                needs.required.extend(self.variable(Metadata::Hostname));
            } else {
                needs.required.insert(variable.into());
            }
        }
        words
    }

    /// The lines of `[Unit]` and of `[Service]` that bring a service what it needs.
    pub(crate) fn wiring(&self, needs: &NeededMetadata) -> (String, String) {
        let is_own_name = needs.hostnames && self.variable(Metadata::Hostname).is_none();
        // Until the network is online, DHCP may still change the host name.
        let mut unit = String::from(match is_own_name && !self.is_named {
            true => AFTER_NETWORK,
            false => "",
        });
        if needs.required.is_empty() {
            return (unit, String::new());
        }
        let afterburn = self.afterburn();
        unit.extend(afterburn.map(|it| format!("Requires={0}\nAfter={0}\n", it.unit)));
        (unit, format!("EnvironmentFile={}\n", afterburn.map_or(INSTANCE_DATA, |it| &it.file)))
    }

    /// Adds the lines that stop a script unless it has every value.
    pub(crate) fn check(&self, needs: &NeededMetadata, script: &mut Script) {
        if self.target.engine == Engine::CloudInit && !needs.required.is_empty() {
            script.run(".", [INSTANCE_DATA]);
        }
        script.call(Helper::NEED, &needs.required);
        if needs.hostnames {
            let [full, short] = HOSTNAMES;
            let source = self
                .variable(Metadata::Hostname)
                .map_or("$(uname -n)".into(), |it| format!("${it}"));
            script.text(&format!("{full}={source}\n{short}=${{{full}%%.*}}\n"));
            script.call(Helper::NEED, [short]);
        }
    }

    /// Adds the lines that copy what the machine uses of cloud-init's instance data to [`INSTANCE_DATA`].
    pub(crate) fn save_instance_data(&self, script: &mut Script) {
        let parts = self.platform().provider_id.as_ref().map_or(&[][..], |id| &id.parts);
        let sources = self.used.iter().flat_map(|fact| match fact {
            Metadata::ShortHostname => &[Metadata::Hostname],
            Metadata::ProviderId if self.key(*fact).is_none() => parts,
            _ => std::slice::from_ref(fact),
        });
        let sources: BTreeSet<_> =
            sources.filter_map(|&it| Some((self.variable(it)?, self.key(it)?))).collect();
        if !sources.is_empty() {
            script.run("install -D -m 0600 /dev/null", [INSTANCE_DATA]);
        }
        for (variable, key) in sources {
            // Without a platform, the name that cloud-init gave the machine serves if there is no other.
            let is_optional = self.target.platform.is_none() && key.ends_with("local_hostname");
            let expression = [key, if is_optional { " or v1.local_hostname" } else { "" }].concat();
            script
                .helper(Helper::QUERY)
                .word(&variable)
                .word(&expression)
                .run(" >>", [INSTANCE_DATA]);
        }
    }
}
