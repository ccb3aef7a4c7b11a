//! The parts of cloud-init's user-data in their order, with the commands that cloud-init runs itself.

use std::collections::{HashMap, HashSet};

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

/// Where cloud-init saves each native script of its last stage, and the script's place in `parts`, in
/// the order in which they run. `offset` other parts come first.
pub(crate) fn native_scripts(parts: &[Part], offset: usize) -> Vec<((Stage, String), usize)> {
    let script = |(place, part): (usize, &Part)| {
        let stage = Stage::of(&part.rendered_kind().filter(|_| !part.body.is_empty())?)?;
        Some(((stage, Part::saved_name(part.filename.as_deref(), offset + place)), place))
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
    /// How many commands cloud-init runs itself.
    pub(crate) commands: usize,
    /// The commands that go into `runcmd`.
    pub(crate) runcmd: Vec<&'m Command>,
    /// Where cloud-init saves the other commands and then the native scripts, in the order in which it runs them.
    pub(crate) scripts: Vec<(Stage, String)>,
    /// Whether the native keys add to `runcmd`.
    pub(crate) has_native_runcmd: bool,
    /// The command, unless it is native, and the name of each script, by the place of its part.
    by_part: HashMap<usize, (Option<&'m Command>, String)>,
}

impl<'m> Layout<'m> {
    /// `parts` are the machine's native parts, decoded.
    pub(crate) fn of(machine: &'m Machine, parts: &[Part]) -> Self {
        let Machine { commands, native, units, .. } = machine;
        let (has_native_runcmd, natives) = (has_runcmd(native), native_scripts(parts, 0));
        let without_commands = || {
            let scripts = natives.iter().map(|((stage, name), _)| (*stage, name.clone()));
            Self { has_native_runcmd, scripts: scripts.collect(), ..Self::default() }
        };
        if !commands.first().is_some_and(|first| first.plain)
            || units.iter().any(refers_to_commands)
        {
            return without_commands();
        }
        let placeholders =
            native.parts.iter().enumerate().filter(|(_, part)| part.is_placeholder());
        let places: HashMap<_, _> =
            placeholders.filter_map(|(at, part)| Some((part.command.as_ref()?, at))).collect();
        let mut layout = Self { has_native_runcmd, ..Self::default() };
        let mut names = ScriptNames::default();
        for command in commands.iter().take_while(|command| command.plain) {
            if let Some(&place) = places.get(&command.name) {
                let part = &native.parts[place];
                let wanted = match part.name.as_deref().filter(|name| !name.is_empty()) {
                    Some(name) => Part::saved_name(Some(name), place),
                    // An earlier layer's parts have the numbers below that of its place.
                    None => Part::saved_name(Some(&command.name), place)
                        .max(Part::saved_name(None, place)),
                };
                let stage = stage_of(command, part);
                let Some(script) = stage.and_then(|stage| names.next(stage, wanted)) else {
                    break;
                };
                layout.by_part.insert(place, (Some(command), script.1.clone()));
                layout.scripts.push(script);
            } else if fits_runcmd(command) && names.place_runcmd() {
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
        let keeps_order = !has_native_runcmd || natives.is_empty() && names.place_runcmd();
        if !(is_whole || can_hold) || !keeps_order {
            return without_commands();
        }
        for ((stage, name), place) in natives.iter().cloned() {
            let Some(script) = names.next(stage, name) else { return without_commands() };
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
        native: &Native,
        decoded: &[Part],
        has_runcmd: bool,
    ) -> (Vec<Part>, Option<usize>) {
        // Any other config is to be added to, so ours has to follow it.
        let has_others = decoded.iter().any(may_be_config);
        let (mut parts, mut config) = (Vec::new(), None);
        let mut taken: HashSet<_> =
            decoded.iter().filter_map(|part| part.filename.clone()).collect();
        for (place, (mut part, kept)) in decoded.iter().cloned().zip(&native.parts).enumerate() {
            if let Some((command, name)) = self.by_part.get(&place) {
                if let Some(command) = command {
                    part.body = command.script.as_bytes().to_vec();
                }
                if Part::saved_name(part.filename.as_deref(), parts.len()) != *name {
                    part.filename = Some(name.clone());
                }
            } else if kept.is_placeholder() {
                if kept.command.is_some() || has_others || config.is_some() {
                    continue;
                }
                config = Some(parts.len());
            } else if has_runcmd
                && Part::saved_name(part.filename.as_deref(), parts.len()) == RUNCMD
            {
                let mut free = (1_usize..).map(|number| format!("{RUNCMD}.{number}"));
                part.filename = free.find(|name| taken.insert(name.clone()));
            }
            parts.push(part);
        }
        (parts, config)
    }
}

/// Whether the part may add to cloud-init's config, as an include or a part of no known kind may.
pub(crate) fn may_be_config(part: &Part) -> bool {
    let is_script = part.rendered_kind().is_some_and(|kind| Stage::of(&kind).is_some());
    let is_other = matches!(part.kind(), Some(PartKind::Boothook | PartKind::Other(_)));
    !(part.body.is_empty() || is_script || is_other)
}

/// Gives each script a name that sorts after the last, as those of a later layer may not.
#[derive(Default)]
pub(crate) struct ScriptNames {
    last: Option<(Stage, String)>,
    /// The last name that was left as it is, and how many have been made from it.
    stem: (String, usize),
}

impl ScriptNames {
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

    /// Puts `runcmd` next, unless a script already sorts after it. Tells whether it could.
    pub(crate) fn place_runcmd(&mut self) -> bool {
        let place = Some((Stage::User, RUNCMD.to_owned()));
        let is_to_come = self.last <= place;
        if is_to_come {
            (self.last, self.stem) = (place, (RUNCMD.into(), 0));
        }
        is_to_come
    }
}

fn refers_to_commands(unit: &model::Unit) -> bool {
    unit.name.contains("firstboot-command")
        || unit.texts().any(|text| text.contains("firstboot-command"))
}

/// Whether the command asks for no more than cloud-init gives a script.
fn needs_no_service(command: &Command, run: Run) -> bool {
    const REACHED: [&str; 2] = ["multi-user.target", "network-online.target"];
    (command.run, command.on_failure) == (run, OnFailure::Continue)
        && command.unit.is_none()
        && command.metadata.is_empty()
        && command.user.is_none()
        && command.environment.is_empty()
        && command.after.iter().all(|unit| REACHED.contains(&unit.as_str()))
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
