//! The commands, with the shell and the handling of failure that they were written for.

use bootstrap_document::{InvalidValue, JoinedText, Path, path};
use bootstrap_model::{Command, Data, OnFailure, Run};

use super::Converter;
use super::templated::{Tags, as_template};
use crate::cluster_api::Role;
use crate::cluster_api::api::Sensitive;
use crate::target::paths::KUBEADM_IGNITION;

const SUCCESS: &str = "echo success > /run/cluster-api/bootstrap-success.complete";
const UNIT: &str = "kubeadm.service";
const SCRIPT: &str = "/etc/kubeadm.sh";
const HEADING: &str = "#!/bin/bash\nset -e\n";
/// Where the used configuration goes. Cluster API leaves it, token and all, in `/tmp`.
const USED_CONFIG: &str = "/run/kubeadm/kubeadm.yml";

/// Runs [`SCRIPT`] until kubeadm has once succeeded. A command that rewrites the configuration
/// makes it anew with mode 0644, and may then fail.
const STARTER: &str = r#"[ -e /etc/kubeadm.yml ] || exit 0
trap 'for copy in /etc/kubeadm.yml*; do [ ! -f "$copy" ] || chmod go= "$copy"; done' EXIT
/bin/bash /etc/kubeadm.sh
"#;

impl Converter<'_> {
    pub(super) fn commands(&mut self) {
        self.boot_commands();
        let (spec, mut tags) = (self.spec, Tags::default());
        let before = self.script("preKubeadmCommands", &spec.pre_kubeadm_commands, &mut tags);
        let after = self.script("postKubeadmCommands", &spec.post_kubeadm_commands, &mut tags);
        let origin = match (before.is_empty(), after.is_empty()) {
            (false, _) => path!["preKubeadmCommands"],
            (true, false) => path!["postKubeadmCommands"],
            (true, true) if self.role == Role::None => return,
            (true, true) => Path::root(),
        };
        let kubeadm = self.kubeadm(&after);
        let asks_cloud_init = |lines: &String| {
            ["cloud-init query", "cloud-init-per"].iter().any(|it| lines.contains(it))
        };
        let needs_cloud_init = tags.field().is_some()
            || !self.is_for_ignition() && [&before, &after].into_iter().any(asks_cloud_init);
        // Only a command of the model has a place among those of other layers.
        if needs_cloud_init && !(self.purpose.is_layer && tags.are_all_references()) {
            self.add_lines("runcmd", "preKubeadmCommands", &spec.pre_kubeadm_commands, true);
            if !kubeadm.is_empty() {
                let entry = self.add_native("runcmd", Data::Text(kubeadm.trim_end().into()), true);
                self.origins.add(entry, Path::root());
            }
            self.add_lines("runcmd", "postKubeadmCommands", &spec.post_kubeadm_commands, true);
            let in_machine = path!["native", "jinjaConfig", "runcmd"];
            tags.trace(&in_machine, &mut self.origins);
            return self.origins.add(in_machine, origin);
        }
        let script = [&*before, &kubeadm, &after].concat();
        if self.is_for_ignition() {
            return self.add_as_unit(script, &kubeadm, origin);
        }
        self.note_lines(self.next_script(), "", &kubeadm);
        let command = Command::new("kubeadm", script).and_then(|command| {
            command
                .on_failure(OnFailure::Continue)
                .interpreter("/bin/sh")?
                .after("multi-user.target")
        });
        self.add_command(command, tags, origin);
    }

    fn script(&mut self, key: &'static str, lines: &[Sensitive], tags: &mut Tags) -> String {
        for (index, line) in lines.iter().enumerate() {
            self.scan(line, || path![key, index], tags);
        }
        lines.iter().flat_map(|line| [line, "\n"]).collect()
    }

    /// Where the script of the next command will be.
    fn next_script(&self) -> Path {
        path!["commands", self.machine.commands.len(), "script"]
    }

    /// Notes the origin of each line of the script at `at`, which has our `heading` and our lines for `kubeadm`.
    fn note_lines(&mut self, at: Path, heading: &str, kubeadm: &str) {
        let mut lines = JoinedText::default();
        for (ours, key, commands) in [
            (heading, "preKubeadmCommands", &self.spec.pre_kubeadm_commands),
            (kubeadm, "postKubeadmCommands", &self.spec.post_kubeadm_commands),
        ] {
            if !ours.is_empty() {
                lines.add(ours, Path::root());
            }
            add_entries(&mut lines, key, commands);
        }
        self.origins.add_joined(at, lines);
    }

    /// The lines that run kubeadm and report its success.
    fn kubeadm(&self, later_commands: &str) -> String {
        let verb = match self.role {
            Role::None => return String::new(),
            Role::Init => "init",
            Role::ControlPlane | Role::Worker => "join",
        };
        let verbosity =
            self.spec.verbosity.map(|level| format!(" --v {level}")).unwrap_or_default();
        let run = format!("kubeadm {verb} --config {}{verbosity}", self.config_path());
        if !self.is_for_ignition() {
            return format!("{run} && {SUCCESS}\n");
        }
        // With `|| exit`, an earlier `set +e` cannot turn a failure into a success.
        let mut lines = format!(
            "chmod 0600 {KUBEADM_IGNITION}\n{run} || exit\n\
             mkdir -p /run/cluster-api /run/kubeadm && {SUCCESS}\nmv {KUBEADM_IGNITION} {USED_CONFIG}\n"
        );
        if later_commands.contains("/tmp/kubeadm.yml") {
            lines += &format!("ln -sfn {USED_CONFIG} /tmp/kubeadm.yml\n");
        }
        lines
    }

    fn add_as_unit(&mut self, script: String, kubeadm: &str, origin: Path) {
        let unit = self.machine.units.iter_mut().find(|unit| unit.name.as_str() == UNIT);
        let (is_mentioned, mut is_replaced) = (unit.is_some(), false);
        if let Some(unit) = unit.filter(|unit| unit.contents.is_some()) {
            unit.enabled.get_or_insert(true);
            is_replaced = true;
        }
        let command = if self.role == Role::None && !is_mentioned {
            self.note_lines(self.next_script(), "", kubeadm);
            Command::new("kubeadm", script)
        } else {
            let text = [HEADING, &script].concat();
            self.note_lines(path!["files", self.machine.files.len(), "content"], HEADING, kubeadm);
            self.add_own(SCRIPT, 0o700, text.into(), Tags::default(), origin.clone());
            let starter =
                if self.role == Role::None { "/bin/bash /etc/kubeadm.sh\n" } else { STARTER };
            Command::new("kubeadm", starter).and_then(|command| command.unit(UNIT))
        };
        if !is_replaced {
            let command = command.and_then(|command| command.interpreter("/bin/bash"));
            self.add_command(command, Tags::default(), origin);
        }
    }

    /// Only cloud-init can run `bootCommands` before anything else, so it gets them as its `bootcmd`.
    fn boot_commands(&mut self) {
        let (spec, mut tags) = (self.spec, Tags::default());
        let script = self.script("bootCommands", &spec.boot_commands, &mut tags);
        if script.is_empty() {
            return;
        }
        if self.is_for_ignition() {
            let command = Command::new("boot", script).and_then(|command| {
                command.run(Run::EveryBoot).on_failure(OnFailure::Continue).interpreter("/bin/sh")
            });
            let mut lines = JoinedText::default();
            add_entries(&mut lines, "bootCommands", &spec.boot_commands);
            self.origins.add_joined(self.next_script(), lines);
            return self.add_command(command, tags, path!["bootCommands"]);
        }
        self.add_lines("bootcmd", "bootCommands", &spec.boot_commands, tags.field().is_some());
        for section in ["cloudConfig", "jinjaConfig"] {
            let in_machine = path!["native", section, "bootcmd"];
            tags.trace(&in_machine, &mut self.origins);
            self.origins.add(in_machine, path!["bootCommands"]);
        }
    }

    /// Adds the lines of the spec's `field` to cloud-config's `key`.
    fn add_lines(
        &mut self,
        key: &'static str,
        field: &'static str,
        lines: &[Sensitive],
        is_jinja: bool,
    ) {
        for (index, line) in lines.iter().enumerate() {
            let line = if is_jinja { as_template(line) } else { line.to_string() };
            let entry = self.add_native(key, Data::Text(line), is_jinja);
            self.origins.add(entry, path![field, index]);
        }
    }

    fn add_command(&mut self, command: Result<Command, InvalidValue>, tags: Tags, origin: Path) {
        let Some(mut command) = self.checked(command, || origin.clone()) else { return };
        let in_machine = path!["commands", self.machine.commands.len()];
        tags.trace(&in_machine, &mut self.origins);
        command.metadata = tags.into_references();
        self.origins.add(in_machine, origin);
        self.machine.commands.push(command);
    }
}

fn add_entries(lines: &mut JoinedText, key: &'static str, commands: &[Sensitive]) {
    for (index, command) in commands.iter().enumerate() {
        lines.add(&[command, "\n"].concat(), path![key, index]);
    }
}
