//! From user-data to its parts and their one config.

use bootstrap_document::{
    Document, Finding, Findings, Outcome, Path, code, map_findings, path, without_bom,
};
use cloudinit_types::user_data::{Part, PartKind, UserData};
use cloudinit_types::{CloudConfig, Jinja};

use super::edit::{defer, defer_files, deferral, skip};
use super::locate::{Places, tree_locator};
use super::policy::{Policy, only_cloud_config};
use super::preamble::{after_jinja_header, check_jinja_header, without_preamble};
use super::role::{Role, source};
use super::{only_configs, to_machine};
use crate::Engine;
use crate::import::{Imported, Locator};
use crate::native::cloud_init::JINJA_HEADER;
use crate::template::skip::Skips;
use crate::{Format, Source, native};

/// User-data that has been cut into its parts, and not yet converted.
pub(crate) struct Parsed<'a> {
    places: Places<'a>,
    pub(crate) user_data: UserData,
    policy: Policy,
}

impl<'a> Parsed<'a> {
    pub(crate) fn new(input: &Source<'a>) -> Result<Self, Findings> {
        check_jinja_header(input.bytes).map_err(|finding| {
            bootstrap_document::locate(str::from_utf8(input.bytes).unwrap_or_default(), [finding])
        })?;
        let user_data = UserData::parse(without_preamble(input.bytes))?;
        if input.format == Some(Format::CloudConfig) {
            only_cloud_config(&user_data)?;
        }
        let is_lone = !user_data.multipart && !has_archive(&user_data);
        let places = Places::new(input.bytes, input.name.clone(), is_lone);
        Ok(Self { places, user_data, policy: Policy::of(input) })
    }

    /// Whether the restrictions take nothing out. Otherwise a receipt would bring that back.
    pub(crate) fn is_allowed_whole(&self) -> bool {
        self.user_data.parts.iter().all(|part| self.policy.allows(part))
    }

    /// The way from paths in the parts to their text.
    pub(crate) fn into_locator(self) -> Locator<'a> {
        let roles: Vec<_> = self.user_data.parts.iter().map(Role::of).collect();
        self.places.into_locator(self.user_data.parts, &roles)
    }

    /// The machine that the parts say, whatever a receipt among them does.
    pub(crate) fn import(self, skips: &Skips<'_>) -> Outcome<Imported<'a>> {
        let Self { places, user_data, policy } = self;
        let parts = if has_archive(&user_data) { user_data.expanded()? } else { user_data.parts };
        import_parts(parts, places, skips, &policy)
    }
}

fn has_archive(user_data: &UserData) -> bool {
    user_data.parts.iter().any(|part| part.kind() == Some(PartKind::Archive))
}

/// Imports parts of which none is an archive.
pub(crate) fn import_parts<'a>(
    mut parts: Vec<Part>,
    mut places: Places<'a>,
    skips: &Skips<'_>,
    policy: &Policy,
) -> Outcome<Imported<'a>> {
    let mut found = Findings::new();
    for (index, part) in parts.iter_mut().enumerate() {
        match check_jinja_header(&part.body) {
            Ok(()) => _ = part.body.drain(..part.body.len() - without_preamble(&part.body).len()),
            Err(finding) => found.extend(in_part(index, finding.into())),
        }
    }
    if parts.len() > 1 {
        // Expanding checks that the parts together are within the limits.
        parts = UserData::new(parts).expanded()?;
    }
    for (index, part) in parts.iter_mut().enumerate() {
        places.parts.push(skip(part, index, skips));
    }
    let is_unreadable = found.has_errors();
    for (index, (part, place)) in parts.iter_mut().zip(&mut places.parts).enumerate() {
        found.extend(in_part(index, policy.restrict(part, place)));
    }
    let roles: Vec<_> = parts.iter().map(Role::of).collect();
    if is_unreadable {
        return Err(places.into_locator(parts, &roles).locate(found));
    }
    for (index, part) in parts.iter().enumerate().filter(|(index, _)| roles[*index] != Role::Config)
    {
        if !policy.is_declared(part) {
            found.extend(in_part(index, check(part, roles[index])));
        }
    }
    let is_checked =
        |role: Role| cfg!(feature = "checks") && matches!(role, Role::Config | Role::Script(_));
    for (index, part) in parts.iter().enumerate().filter(|(index, _)| is_checked(roles[*index])) {
        found.extend(in_part(index, super::unrendered::check(part).into_iter().collect()));
    }
    let mut read = read_config(&parts, &roles);
    if let Err(findings) = &read {
        let mended = defer_files(findings, &mut parts, &mut places);
        if !mended.is_empty() {
            found.extend(mended);
            read = read_config(&parts, &roles);
        }
    }
    let config = found.absorb(read).filter(|_| !found.has_errors());
    let converted = config
        .map(|(config, jinja)| to_machine(&parts, &roles, &config, jinja, policy.is_followed));
    Imported::conclude(
        converted,
        found,
        places.into_locator(parts, &roles),
        Engine::CloudInit.into(),
    )
}

/// Imports a cloud-config with Jinja that lacks `#cloud-config`, and perhaps `## template: jinja` too.
pub(crate) fn import_template<'a>(source: &Source<'a>, skips: &Skips<'_>) -> Outcome<Imported<'a>> {
    if !source.patches.is_empty() {
        return Err(unpatchable().into());
    }
    let text = without_bom(bootstrap_document::text(source.bytes)?);
    let body = after_jinja_header(text).unwrap_or(text);
    let mut part = Part::default();
    part.body = [JINJA_HEADER, "#cloud-config\n", body].concat().into_bytes();
    let skipped_lines = text[..text.len() - body.len()].matches('\n').count();
    // The part is not among the input's bytes, so its findings have lines in the part and no span.
    let in_text = move |mut finding: Finding| {
        finding
            .position
            .iter_mut()
            .for_each(|at| at.line = (at.line + skipped_lines).saturating_sub(2).max(1));
        finding
    };
    let imported =
        import_parts(vec![part], Places::new(&[], None, true), skips, &Policy::of(source));
    let imported = map_findings(imported, |found| found.map(in_text))?;
    Ok(imported.map(|it| Imported {
        locator: Locator::new(move |found| it.locator.locate(found).map(in_text)),
        ..it
    }))
}

/// Imports the tree of a lone `#cloud-config`, such as one that was patched.
pub(crate) fn import_tree<'a>(mut tree: Document<'a>, skips: &Skips<'_>) -> Outcome<Imported<'a>> {
    let written = tree.outline();
    let skipped = skips.apply_as(tree.root_mut(), |it| it.strip_prefix("parts.0.").or(Some(it)));
    let (mut read, mut found) = (CloudConfig::from_document(&tree), Findings::new());
    for (file, warning) in read.as_ref().err().into_iter().flatten().filter_map(deferral) {
        found.extend(defer(tree.root_mut(), file).map(|()| warning));
    }
    if !found.is_empty() {
        read = CloudConfig::from_document(&tree);
    }
    let convert =
        |config| to_machine(&[Part::default()], &[Role::Config], &config, Jinja::Off, false);
    let converted = found.absorb(read).map(convert);
    Imported::conclude(converted, found, tree_locator(written, skipped), Engine::CloudInit.into())
}

/// The refusal of a patch for user-data that is no plain cloud-config.
pub(crate) fn unpatchable() -> Finding {
    let message = "only a plain `#cloud-config` can be patched, without MIME, gzip or Jinja";
    Finding::error(code::UNSUPPORTED, Path::root(), message)
        .help("give the change as a further layer")
}

fn in_part(index: usize, findings: Findings) -> Findings {
    findings.map(|finding| finding.under(&path!["parts", index]))
}

/// cloud-init's rules for a part that is not read as a config.
fn check(part: &Part, role: Role) -> Findings {
    if role == Role::Empty || part.body.starts_with(b"#!") {
        return Findings::new();
    }
    if part.content_type.is_none() || PartKind::of_body(&part.body) == part.kind() {
        return cloudinit_types::validate(&part.body);
    }
    let found = native::cloud_init::validate(&UserData::new([part.clone()]));
    found.map(|finding| finding.with_path(Path::root()).unplaced())
}

/// The one config that cloud-init makes of all the parts that are configs.
fn read_config(parts: &[Part], roles: &[Role]) -> Outcome<(CloudConfig, Jinja)> {
    let configs: Vec<_> = (0..parts.len()).filter(|&index| roles[index] == Role::Config).collect();
    let read_one = |index: usize| {
        let read =
            source(&parts[index]).and_then(|it| Ok(it.read()?.map(|config| (config, it.jinja()))));
        map_findings(read, |found| in_part(index, found))
    };
    // A merge passes over a part without a header, so that is read by itself, and refused.
    let is_unmarked = |index: &&usize| {
        !source(&parts[**index]).is_ok_and(|it| it.jinja() == Jinja::Live)
            && parts[**index].kind() != Some(PartKind::CloudConfig)
    };
    match configs[..] {
        [] => Findings::new().conclude((CloudConfig::default(), Jinja::Off)),
        [only] => read_one(only),
        _ => {
            configs.iter().filter(is_unmarked).try_for_each(|&index| read_one(index).map(drop))?;
            let merged = only_configs(parts, roles).merged_config()?;
            Ok(merged.map(|merged| (merged.config, merged.jinja)))
        }
    }
}
