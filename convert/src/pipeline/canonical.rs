//! A machine as one target has it, for comparing two descriptions of it.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, HashSet};

use bootstrap_document::{Findings, InvalidValue};
use bootstrap_model::{Content, File, Group, Link, Machine, Metadata, Piece, References, Unit};

use crate::import::carry;
use crate::native::Sections;
use crate::render::cloud_init::uses_runcmd;
use crate::render::features::lower;
use crate::render::features::ntp::unit_of;
use crate::render::features::timezone::{LOCALTIME, ZONES};
use crate::render::ignition::disks::{is_native, is_native_disk};
use crate::render::plan::accounts::Accounts;
use crate::render::plan::accounts::sudo::Rights;
use crate::render::plan::metadata::Variables;
use crate::render::plan::{Entries, Plan, Report};
use crate::{Engine, Target, native};

/// Like [`Machine::canonical`], and without the differences that `target` does not have. Its user-data
/// for a machine reads back as one with the same form.
///
/// - What was kept for the other engine is translated, unless some of it is refused.
/// - Groups that the system has are not created, and its default user gets its name under Ignition.
/// - A right to sudo that the system does not give by a group is a rule.
/// - A time zone is the link to it, NTP that is off is the masks of the system's daemons, and a provider
///   ID is the facts that the platform makes it of.
/// - What only the other engine heeds is dropped: `early` and the name of a lone `runcmd` under
///   cloud-init, and `defaultUser.keep` under Ignition.
///
/// ```
/// use bootstrap_convert::model::{Group, Machine};
/// use bootstrap_convert::{Os, Target, canonical_for};
///
/// let (with, without) = (Machine::new().group(Group::new("docker")?), Machine::new());
/// let [flatcar, ubuntu] = [Os::FLATCAR, Os::UBUNTU].map(Target::for_os);
/// assert_eq!(canonical_for(&with, &flatcar), canonical_for(&without, &flatcar));
/// assert_ne!(canonical_for(&with, &ubuntu), canonical_for(&without, &ubuntu));
/// # Ok::<(), bootstrap_convert::InvalidValue>(())
/// ```
pub fn canonical_for(machine: &Machine, target: &Target) -> Machine {
    let mut machine = carried(&machine.with_methods(), target);
    accounts(&mut machine, target);
    // A system's own names are valid, and if one is not then nothing renders for it.
    let _ = time(&mut machine, target);
    super::methods::canonicalize(&mut machine, target.engine);
    let mut machine = machine.canonical();
    provider_id(&mut machine, target);
    match target.engine {
        Engine::Ignition => for_ignition(&mut machine),
        Engine::CloudInit => for_cloud_init(&mut machine, target),
    }
    machine.canonical()
}

/// The machine with what was kept for the other engine translated, unless some of it is refused.
pub(crate) fn carried(machine: &Machine, target: &Target) -> Machine {
    let mut findings = Findings::new();
    let carried = carry(machine, target, &mut findings).filter(|_| !findings.has_errors());
    let Some((mut machine, _)) = carried else { return machine.clone() };
    let native = &mut machine.native;
    match target.engine {
        Engine::CloudInit => native.ignition = Default::default(),
        Engine::Ignition => {
            (native.cloud_config, native.jinja_config, native.parts) = Default::default();
        }
    }
    machine
}

fn accounts(machine: &mut Machine, target: &Target) {
    if target.engine == Engine::CloudInit {
        // cloud-init's script checks at boot whether a group exists.
        machine.groups.iter_mut().for_each(|group| group.existing = false);
    }
    let findings = Report::default();
    let Accounts { groups, users, rights, .. } =
        Accounts::of(Entries::of(machine), target, &findings);
    if findings.0.borrow().has_errors() {
        return;
    }
    let groups = groups.into_iter().map(Cow::into_owned).collect();
    let users = users.into_iter().map(Cow::into_owned).collect();
    (machine.groups, machine.users) = (groups, users);
    // The image's groups are listed again, and so in an order that says nothing.
    machine.users.iter_mut().for_each(|user| user.groups.sort());
    if target.engine == Engine::Ignition {
        machine.default_user = Default::default();
        // Ignition stops at a group that is neither created nor in the image.
        machine.groups.iter_mut().for_each(|group| group.existing = false);
        let mut known: HashSet<_> = machine.groups.iter().map(|it| it.name.clone()).collect();
        let named = machine.users.iter().flat_map(|it| it.primary_group.iter().chain(&it.groups));
        let of_image = named.filter(|&name| known.insert(name.clone()));
        machine.groups.extend(of_image.map(|name| Group::from(name.clone()).existing(true)));
    }
    sudo(machine, rights);
}

/// Leaves only the rights that the target gets a rule for. Those of its own groups go without saying.
fn sudo(machine: &mut Machine, Rights { groups, users, .. }: Rights) {
    let mut groups: BTreeMap<_, _> = groups.into_iter().collect();
    machine.groups.iter_mut().for_each(|group| group.sudo = groups.remove(&group.name));
    machine.groups.extend(groups.into_iter().map(|(name, sudo)| Group::from(name).sudo(sudo)));
    let users: HashMap<_, _> = users.into_iter().collect();
    for user in &mut machine.users {
        let rule = users.get(&user.name).and_then(|sudo| sudo.rule()?.parse().ok());
        user.sudo.splice(..0, rule);
    }
}

fn time(machine: &mut Machine, target: &Target) -> Result<(), InvalidValue> {
    let Some(os) = &target.os else { return Ok(()) };
    if machine.ntp.enabled.take() == Some(false) {
        for daemon in os.time_daemons_on(target.platform.as_ref()) {
            match machine.units.iter_mut().find(|unit| unit.name.as_str() == unit_of(daemon)) {
                Some(unit) => unit.masked = Some(true),
                None => machine.units.push(Unit::new(unit_of(daemon))?.masked(true)),
            }
        }
    }
    if let Some(zone) = machine.timezone.take_if(|_| target.engine == Engine::Ignition) {
        machine.links.push(Link::new(LOCALTIME, format!("{ZONES}{zone}"))?);
        if let Some(path) = os.timezone_file.as_deref() {
            machine.files.push(File::new(path, format!("{zone}\n"))?);
        }
    }
    Ok(())
}

/// In a canonical machine, where texts are decompressed and no placeholder overlaps other text.
fn provider_id(machine: &mut Machine, target: &Target) {
    let is_told = Variables::of(&Machine::new(), target, &Report::default())
        .key(Metadata::ProviderId)
        .is_some();
    let made = target.platform.as_ref().and_then(|it| it.provider_id.as_ref()).filter(|_| !is_told);
    let Some(made) = made else { return };
    let (start, parts) = (&*made.prefix, &made.parts);
    let mut id = Vec::new();
    for &part in parts {
        id.extend([Piece::Text(if id.is_empty() { start } else { "/" }), Piece::Value(part)]);
    }
    let spelt_out = |texts: &[&str], references: &mut References| {
        let spell = |piece| match piece {
            Piece::Value(Metadata::ProviderId) => id.clone(),
            other => vec![other],
        };
        let pieces = texts.iter().map(|text| Piece::split(text, references));
        let pieces: Vec<_> = pieces.map(|it| it.into_iter().flat_map(spell).collect()).collect();
        let joined;
        (joined, *references) = Piece::join(&pieces);
        joined
    };
    for file in machine.files.iter_mut().filter(|it| !it.metadata.is_empty()) {
        if let Content::Text(text) = &mut file.content {
            *text = spelt_out(&[text], &mut file.metadata).concat();
        }
    }
    for Unit { contents, metadata, dropins, .. } in &mut machine.units {
        let dropins = dropins.iter_mut().map(|it| (&mut it.contents, &mut it.metadata));
        let texts = contents.as_mut().map(|text| (text, metadata)).into_iter().chain(dropins);
        for (text, references) in texts.filter(|(_, references)| !references.is_empty()) {
            replace(text, spelt_out(&[text], references).pop());
        }
    }
    for command in machine.commands.iter_mut().filter(|it| !it.metadata.is_empty()) {
        let values = command.environment.values().map(|value| value.as_str());
        let texts: Vec<_> = [command.script.as_str()].into_iter().chain(values).collect();
        let mut texts = spelt_out(&texts, &mut command.metadata).into_iter();
        replace(&mut command.script, texts.next());
        command.environment.values_mut().for_each(|value| replace(value, texts.next()));
    }
}

fn replace<T: TryFrom<String>>(value: &mut T, text: Option<String>) {
    if let Some(Ok(new)) = text.map(T::try_from) {
        *value = new;
    }
}

fn for_ignition(machine: &mut Machine) {
    machine.packages.update.take_if(|on| !*on);
    machine.packages.upgrade.take_if(|on| !*on);
    let early: Vec<_> =
        machine.filesystems.iter().map(|it| is_native(it, Entries::of(machine))).collect();
    machine.filesystems.iter_mut().zip(early).for_each(|(it, early)| it.early = early);
    machine.disks.iter_mut().for_each(|disk| disk.early = is_native_disk(disk));
}

fn for_cloud_init(machine: &mut Machine, target: &Target) {
    machine.filesystems.iter_mut().for_each(|it| it.early = false);
    machine.disks.iter_mut().for_each(|it| it.early = false);
    // To wipe a disk that one filesystem is to fill is to wipe that filesystem.
    let emptied = machine.disks.iter().filter(|it| it.wipe && it.partitions.is_empty());
    let mut emptied: HashSet<_> = emptied.map(|it| it.device.clone()).collect();
    machine.filesystems.iter_mut().for_each(|it| it.wipe |= emptied.remove(&it.device));
    machine.disks.retain(|it| !it.partitions.is_empty() || emptied.contains(&it.device));
    // MIME states the type that a part's first line tells.
    let parts = native::cloud_init::parts(&machine.native, &mut Findings::new());
    for (kept, part) in machine.native.parts.iter_mut().zip(parts) {
        kept.kind = part.kind().map(|kind| kind.mime_type().into()).or(kept.kind.take());
    }
    // cloud-init creates its default user from the image's settings.
    if machine.default_user.keep != Some(false) {
        for user in machine
            .users
            .iter_mut()
            .filter(|it| target.may_be_default(&it.name, &machine.default_user))
        {
            let gets_home = user.gets_home();
            (user.system, user.create_home) = (user.system && !gets_home, Some(gets_home));
        }
    }
    let is_in_runcmd = machine.commands.len() == 1 && {
        let sections = Sections::read(machine, target.engine);
        let mut plan = Plan::new(machine, &sections, target, Findings::new());
        lower(machine, &mut plan).is_ok() && uses_runcmd(&plan)
    };
    if is_in_runcmd {
        for command in &mut machine.commands {
            replace(&mut command.name, Some("runcmd".into()));
            command.after.clear();
        }
    }
}
