//! Where each fact about the instance comes from at boot. Every one arrives in an environment variable.

use std::collections::{BTreeMap, BTreeSet};

use bootstrap_document::{Finding, Path, Setting, code, path};
use bootstrap_model::{Machine, Metadata, Piece, References};

use super::Report;
use super::metadata_keys::{self, Missing};
use crate::render::script::{Helper, Script, Word};
use crate::target::paths::HOSTNAME;
use crate::{Afterburn, Engine, ProviderId, Target};

/// Under cloud-init, the facts of this instance, in a form that both systemd and a shell read.
pub(crate) const INSTANCE_DATA: &str = "/var/lib/firstboot/metadata";
pub(crate) const AFTER_NETWORK: &str = "Wants=network-online.target\nAfter=network-online.target\n";
/// The host name, where it has to be worked out, and its first label.
pub(crate) const HOSTNAMES: [&str; 2] = ["FIRSTBOOT_HOSTNAME", "FIRSTBOOT_SHORT_HOSTNAME"];
/// The name that the instance's creator gave cloud-init, or else the one that the machine has. An image
/// that nobody has named may be called after its distribution. Some datasources have no `meta_data`.
const GIVEN_HOSTNAME: &str = "(ds.meta_data or {})[\"local-hostname\"] \
    or v1.local_hostname != v1.distro and v1.local_hostname";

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
                if let Err(missing) = variables.words(fact) {
                    variables.refuse(
                        fact,
                        missing,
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

    fn refuse(&self, fact: Metadata, missing: Missing, at: Path, findings: &Report) {
        if self.target.platform.is_none() {
            let message = format!("`{fact}` depends on the platform");
            let finding = Finding::error(code::NEEDS_PLATFORM, at, message);
            return findings.push(finding.help("name the platform").setting(Setting::Platform));
        }
        if self.target.engine == Engine::Ignition && self.target.os.is_none() {
            return findings.needs_os(at, format_args!("the name under which `{fact}` arrives"));
        }
        let told = Metadata::ALL.iter().filter(|&&other| self.words(other).is_ok());
        let told: Vec<_> = told.map(|other| format!("`{other}`")).collect();
        let told = if told.is_empty() { "no metadata".into() } else { told.join(", ") };
        let (message, mut help) = missing.explain(fact, self.target, &told);
        if matches!(fact, Metadata::Hostname | Metadata::ShortHostname) {
            help.insert_str(0, "set the machine's `hostname`, or, ");
        }
        findings.unsupported(at, message, help);
    }

    fn provider_id(&self) -> Option<&ProviderId> {
        self.target.platform.as_ref()?.provider_id.as_ref()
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
        self.find_key(fact).ok()
    }

    fn find_key(&self, fact: Metadata) -> Result<&str, Missing> {
        match (metadata_keys::key(self.target, fact), fact, self.target.engine) {
            (Err(Missing::NotTold), Metadata::Hostname, Engine::CloudInit) if !self.is_named => {
                Ok(GIVEN_HOSTNAME)
            }
            // The machine's own name serves, as it does where the platform tells none.
            (Err(Missing::NoAfterburn | Missing::TooOld { .. }), Metadata::Hostname, _)
                if self.is_named =>
            {
                Err(Missing::NotTold)
            }
            (key, ..) => key,
        }
    }

    /// The variable in which the platform's metadata has a fact.
    fn variable(&self, fact: Metadata) -> Result<String, Missing> {
        let key = self.find_key(fact)?;
        if let Some(afterburn) = self.afterburn() {
            return Ok(afterburn.variable(key));
        }
        let name = fact.to_string();
        let letters =
            name.chars().flat_map(|c| c.is_uppercase().then_some('_').into_iter().chain([c]));
        Ok(format!("METADATA_{}", letters.collect::<String>().to_uppercase()))
    }

    /// Whether the host name is to be read from VMware's guestinfo, if no variable has it.
    fn reads_guestinfo(&self) -> bool {
        !self.is_named && self.target.platform.as_ref().is_some_and(|it| it.has_guestinfo)
    }

    /// A fact as text and variables.
    fn words(&self, fact: Metadata) -> Result<Vec<Word<'static>>, Missing> {
        let alone = |name: String| Ok(vec![Word::Variable(name)]);
        match (fact, self.variable(fact)) {
            (Metadata::ShortHostname, _) => {
                self.words(Metadata::Hostname).and_then(|_| alone(HOSTNAMES[1].into()))
            }
            (Metadata::Hostname, Err(Missing::NotTold)) => {
                let has_tool = self.target.os.as_ref().is_some_and(|os| os.has_vmtoolsd);
                match self.reads_guestinfo() && !has_tool {
                    true => Err(Missing::NoVmtoolsd),
                    false => alone(HOSTNAMES[0].into()),
                }
            }
            (Metadata::ProviderId, Err(Missing::NotTold)) => {
                let id = self.provider_id().ok_or(Missing::NotTold)?;
                let mut words = Vec::new();
                for &part in &id.parts {
                    let before = if words.is_empty() { id.prefix.clone() } else { "/".into() };
                    words.extend([Word::Text(before), Word::Variable(self.variable(part)?)]);
                }
                Ok(words)
            }
            (_, variable) => alone(variable?),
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
                    let value = spelt.entry(fact).or_insert_with(|| self.words(fact).ok());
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
        let is_own_name = needs.hostnames && self.key(Metadata::Hostname).is_none();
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
        let [full, short] = HOSTNAMES;
        if needs.hostnames {
            script.text(full).text("=");
            match self.variable(Metadata::Hostname) {
                Ok(variable) => script.text("$").text(&variable),
                Err(_) if self.reads_guestinfo() => {
                    script.text("$(").helper(Helper::GUESTINFO_HOSTNAME).text(" || uname -n)")
                }
                Err(_) => script.text("$(uname -n)"),
            };
            script.text(&format!("\n{short}=${{{full}%%.*}}\n"));
            script.call(Helper::NEED, [short]);
        }
        if let Some(variable) = self.told_hostname(needs).or(needs.hostnames.then_some(full)) {
            script.text(&refuse_localhost(&format!("${variable}"))).text("\n");
        }
    }

    /// The one of the required variables that holds the host name.
    pub(crate) fn told_hostname<'n>(&self, needs: &'n NeededMetadata) -> Option<&'n str> {
        needs.required.get(&self.variable(Metadata::Hostname).ok()?).map(String::as_str)
    }

    /// Adds the lines that copy what the machine uses of cloud-init's instance data to [`INSTANCE_DATA`].
    pub(crate) fn save_instance_data(&self, script: &mut Script) {
        let parts = self.provider_id().map_or(&[][..], |id| &id.parts);
        let sources = self.used.iter().flat_map(|fact| match fact {
            Metadata::ShortHostname => &[Metadata::Hostname],
            Metadata::ProviderId if self.key(*fact).is_none() => parts,
            _ => std::slice::from_ref(fact),
        });
        let sources: BTreeSet<_> =
            sources.filter_map(|&it| Some((self.variable(it).ok()?, self.key(it)?))).collect();
        if !sources.is_empty() {
            script.run("install -D -m 0600 /dev/null", [INSTANCE_DATA]);
        }
        for (variable, key) in sources {
            script.helper(Helper::QUERY).word(&variable).word(key).run(" >>", [INSTANCE_DATA]);
        }
    }
}

/// Shell that fails if `name`, an expansion, is what a machine is called that nobody has named.
pub(crate) fn refuse_localhost(name: &str) -> String {
    format!(
        "case {name}. in localhost.*|localhost[46].*|ip6-localhost.|\"(none)\".) \
         echo the instance has no host name >&2; exit 1;; esac"
    )
}
