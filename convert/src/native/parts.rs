//! The parts of cloud-init's user-data in their order, with the commands that cloud-init runs itself.

use std::collections::{HashMap, HashSet};

use bootstrap_document::Findings;
use bootstrap_model::{self as model, Command, Machine, Native, OnFailure, Run};
use cloudinit_types::user_data::{Part, PartKind};

/// The name under which cloud-init saves `runcmd` among the scripts.
pub(crate) const RUNCMD: &str = "runcmd";

/// When cloud-init runs a script of its last stage, earliest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Stage {
    PerOnce,
    PerBoot,
    PerInstance,
    /// Shell scripts and `runcmd`, by name.
    User,
}

impl Stage {
    pub(crate) fn of(kind: &PartKind) -> Option<Self> {
        match kind {
            PartKind::ScriptPerOnce => Some(Self::PerOnce),
            PartKind::ScriptPerBoot => Some(Self::PerBoot),
            PartKind::ScriptPerInstance => Some(Self::PerInstance),
            PartKind::Script => Some(Self::User),
            _ => None,
        }
    }

    pub(crate) fn directory(self) -> &'static str {
        match self {
            Self::PerOnce => "/var/lib/cloud/scripts/per-once",
            Self::PerBoot => "/var/lib/cloud/scripts/per-boot",
            Self::PerInstance => "/var/lib/cloud/scripts/per-instance",
            Self::User => "/var/lib/cloud/instance/scripts",
        }
    }
}

/// The name under which cloud-init saves the part at `index`.
pub(crate) fn saved_name(filename: Option<&str>, index: usize) -> String {
    let mut name = filename.unwrap_or_default().replace('/', "_");
    name.retain(|c| c.is_ascii_alphanumeric() || "_-.()".contains(c));
    if name.is_empty() { format!("part-{:03}", index + 1) } else { name }
}

/// Where cloud-init saves each native script of its last stage, and the script's place in `parts`, in
/// the order in which they run. `offset` other parts come first.
pub(crate) fn native_scripts(native: &Native, offset: usize) -> Vec<((Stage, String), usize)> {
    let parts = super::cloud_init::parts(native, &mut Findings::new());
    let script = |(place, part): (usize, &Part)| {
        let kind = match part.kind().filter(|_| !part.body.is_empty())? {
            PartKind::Jinja if !may_be_config(&PartKind::Jinja, part) => PartKind::Script,
            kind => kind,
        };
        Some(((Stage::of(&kind)?, saved_name(part.filename.as_deref(), offset + place)), place))
    };
    let mut scripts: Vec<_> = parts.iter().enumerate().filter_map(script).collect();
    scripts.sort();
    scripts
}

pub(crate) fn has_runcmd(native: &Native) -> bool {
    [&native.cloud_config, &native.jinja_config].iter().any(|keys| keys.get(RUNCMD).is_some())
}

/// The first commands of a machine, as far as cloud-init would run them in their order and as they ask.
#[derive(Default)]
pub(crate) struct Layout<'m> {
    /// How many they are.
    pub(crate) commands: usize,
    /// Those that go into `runcmd`.
    pub(crate) runcmd: Vec<&'m Command>,
    /// Where cloud-init saves the others and then the native scripts, in the order in which it runs them.
    pub(crate) scripts: Vec<(Stage, String)>,
    /// Whether the native keys add to `runcmd`.
    pub(crate) has_native_runcmd: bool,
    /// The command, unless it is native, and the name of each script, by the place of its part.
    by_part: HashMap<usize, (Option<&'m Command>, String)>,
}

impl<'m> Layout<'m> {
    pub(crate) fn of(machine: &'m Machine) -> Self {
        let Machine { commands, native, units, .. } = machine;
        let (has_native_runcmd, natives) = (has_runcmd(native), native_scripts(native, 0));
        let none = || {
            let scripts = natives.iter().map(|((stage, name), _)| (*stage, name.clone()));
            Self { has_native_runcmd, scripts: scripts.collect(), ..Self::default() }
        };
        if !commands.first().is_some_and(|first| first.plain)
            || units.iter().any(refers_to_commands)
        {
            return none();
        }
        let placeholders =
            native.parts.iter().enumerate().filter(|(_, part)| part.is_placeholder());
        let places: HashMap<_, _> =
            placeholders.filter_map(|(at, part)| Some((part.command.as_ref()?, at))).collect();
        let mut layout = Self { has_native_runcmd, ..Self::default() };
        let mut names = Names::default();
        for command in commands.iter().take_while(|command| command.plain) {
            if let Some(&place) = places.get(&command.name) {
                let part = &native.parts[place];
                let wanted = match part.name.as_deref().filter(|name| !name.is_empty()) {
                    Some(name) => saved_name(Some(name), place),
                    // An earlier layer's parts have the numbers below that of its place.
                    None => saved_name(Some(&command.name), place).max(saved_name(None, place)),
                };
                let stage = stage_of(command, part);
                let Some(script) = stage.and_then(|stage| names.next(stage, wanted)) else {
                    break;
                };
                layout.by_part.insert(place, (Some(command), script.1.clone()));
                layout.scripts.push(script);
            } else if fits_runcmd(command) && names.runcmd() {
                layout.runcmd.push(command);
            } else {
                break;
            }
            layout.commands += 1;
        }
        let is_whole = layout.commands == commands.len();
        // Services are held back only for the scripts that run last, and only at the first boot.
        let can_hold = natives.is_empty()
            && !has_native_runcmd
            && layout.scripts.iter().all(|(stage, _)| *stage == Stage::User);
        // `runcmd` cannot be renamed, and native scripts keep their order around it.
        let has_room = !has_native_runcmd || natives.is_empty() && names.runcmd();
        if !(is_whole || can_hold) || !has_room {
            return none();
        }
        for ((stage, name), place) in natives.iter().cloned() {
            let Some(script) = names.next(stage, name) else { return none() };
            layout.by_part.insert(place, (None, script.1.clone()));
            layout.scripts.push(script);
        }
        layout
    }

    /// Whether a script runs before `runcmd` would, or there are scripts and no `runcmd`.
    pub(crate) fn scripts_precede_runcmd(&self) -> bool {
        self.scripts.first().is_some_and(|(stage, name)| {
            self.runcmd.is_empty() || (*stage, name.as_str()) < (Stage::User, RUNCMD)
        })
    }

    /// The parts, and the place among them that is kept for the machine's own config.
    pub(super) fn parts(
        &self,
        machine: &Machine,
        has_runcmd: bool,
        findings: &mut Findings,
    ) -> (Vec<Part>, Option<usize>) {
        let decoded = super::cloud_init::parts(&machine.native, findings);
        // Any other config is to be added to, so ours has to follow it.
        let is_config = |part: &Part| {
            !part.body.is_empty() && part.kind().is_none_or(|kind| may_be_config(&kind, part))
        };
        let (mut parts, mut config, has_others) = (Vec::new(), None, decoded.iter().any(is_config));
        let mut taken: HashSet<_> =
            decoded.iter().filter_map(|part| part.filename.clone()).collect();
        for (place, (mut part, kept)) in decoded.into_iter().zip(&machine.native.parts).enumerate()
        {
            if let Some((command, name)) = self.by_part.get(&place) {
                if let Some(command) = command {
                    part.body = command.script.as_bytes().to_vec();
                }
                if saved_name(part.filename.as_deref(), parts.len()) != *name {
                    part.filename = Some(name.clone());
                }
            } else if kept.is_placeholder() {
                if kept.command.is_some() || has_others || config.is_some() {
                    continue;
                }
                config = Some(parts.len());
            } else if has_runcmd && saved_name(part.filename.as_deref(), parts.len()) == RUNCMD {
                let mut free = (1_usize..).map(|number| format!("{RUNCMD}.{number}"));
                part.filename = free.find(|name| taken.insert(name.clone()));
            }
            parts.push(part);
        }
        (parts, config)
    }
}

fn may_be_config(kind: &PartKind, part: &Part) -> bool {
    match kind {
        PartKind::Jinja => !part
            .body
            .split(|&byte| byte == b'\n')
            .nth(1)
            .is_some_and(|line| line.starts_with(b"#!")),
        PartKind::Boothook | PartKind::Other(_) => false,
        _ => Stage::of(kind).is_none(),
    }
}

/// Gives each script a name that sorts after the last, as those of a later layer may not.
#[derive(Default)]
pub(crate) struct Names {
    last: Option<(Stage, String)>,
    /// The last name that was left as it is, and how many have been made from it.
    stem: (String, usize),
}

impl Names {
    pub(crate) fn next(&mut self, stage: Stage, wanted: String) -> Option<(Stage, String)> {
        // `runcmd` may be needed for the setup script, and cloud-init would save it over this one.
        let wanted = if wanted == RUNCMD { format!("{RUNCMD}.0") } else { wanted };
        let name = match &self.last {
            Some((last, _)) if *last > stage => return None,
            Some((last, name)) if *last == stage && *name >= wanted => {
                self.stem.1 += 1;
                format!("{}.{:05}", self.stem.0, self.stem.1)
            }
            _ => {
                self.stem = (wanted.clone(), 0);
                wanted
            }
        };
        self.last = Some((stage, name));
        self.last.clone()
    }

    /// Whether `runcmd` is still to come.
    pub(crate) fn runcmd(&mut self) -> bool {
        let place = Some((Stage::User, RUNCMD.to_owned()));
        let is_to_come = self.last <= place;
        if is_to_come {
            (self.last, self.stem) = (place, (RUNCMD.into(), 0));
        }
        is_to_come
    }
}

fn refers_to_commands(unit: &model::Unit) -> bool {
    let texts = unit.contents.iter().chain(unit.dropins.iter().map(|dropin| &dropin.contents));
    texts
        .map(|text| text.as_str())
        .chain([unit.name.as_str()])
        .any(|text| text.contains("firstboot-command"))
}

/// Whether the command asks for no more than cloud-init gives a script.
fn needs_no_service(command: &Command, run: Run) -> bool {
    (command.run, command.on_failure) == (run, OnFailure::Continue)
        && command.unit.is_none()
        && command.metadata.is_empty()
        && command.user.is_none()
        && command.environment.is_empty()
        && command
            .after
            .iter()
            .all(|unit| matches!(unit.as_str(), "multi-user.target" | "network-online.target"))
}

pub(crate) fn fits_runcmd(command: &Command) -> bool {
    needs_no_service(command, Run::Once) && matches!(command.program(), "sh" | "/bin/sh")
}

/// When cloud-init runs the command as this part, unless it would run it in another way.
fn stage_of(command: &Command, part: &model::Part) -> Option<Stage> {
    let mut start = Part::default();
    start.content_type = part.kind.as_deref().map(PartKind::from_mime_type);
    // The first words may tell another type.
    start.body = command.script.bytes().take(64).collect();
    let stage = Stage::of(&start.kind()?)?;
    let run = if stage == Stage::PerBoot { Run::EveryBoot } else { Run::Once };
    (command.interpreter.is_none() && needs_no_service(command, run)).then_some(stage)
}
