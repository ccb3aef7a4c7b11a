//! From user-data to its parts and their one config.

use bootstrap_document::{Finding, Findings, Outcome, Path, Span, code, path};
use cloudinit_types::user_data::{Part, PartKind, UserData};
use cloudinit_types::{CloudConfig, Jinja};

use super::edit::{defer_files, skip};
use super::locate::Places;
use super::role::{Role, source};
use super::{only_configs, to_machine};
use crate::import::origins::Locator;
use crate::import::{Context, Imported, format};
use crate::native;
use crate::template::skip::Skips;

const BOM: &[u8] = "\u{feff}".as_bytes();

/// User-data that has been cut into its parts, and not yet converted.
pub(crate) struct Parsed<'a> {
    bytes: &'a [u8],
    pub(crate) user_data: UserData,
}

impl<'a> Parsed<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Result<Self, Findings> {
        check_jinja_header(bytes).map_err(|finding| {
            bootstrap_document::locate(str::from_utf8(bytes).unwrap_or_default(), [finding])
        })?;
        Ok(Self { bytes, user_data: UserData::parse(without_preamble(bytes))? })
    }

    /// The way from paths in the parts to their text.
    pub(crate) fn locator(&self, context: Context<'_>) -> Locator<'a> {
        let (mut places, parts) = (self.places(context), self.user_data.parts.clone());
        let roles: Vec<_> = parts.iter().map(Role::of).collect();
        places.parts.resize_with(parts.len(), Default::default);
        places.keep(parts, &roles);
        Locator::new(move |findings| places.locate(findings))
    }

    /// The machine that the parts say, whatever a receipt among them does.
    pub(crate) fn import(self, context: Context<'_>) -> Outcome<Imported<'a>> {
        let places = self.places(context);
        let parts =
            if self.has_archive() { self.user_data.expanded()? } else { self.user_data.parts };
        import_parts(parts, places, context.skips)
    }

    fn has_archive(&self) -> bool {
        self.user_data.parts.iter().any(|part| part.kind() == Some(PartKind::Archive))
    }

    fn places(&self, context: Context<'_>) -> Places<'a> {
        let is_lone = !self.user_data.multipart && !self.has_archive();
        Places::new(self.bytes, context.name.cloned(), is_lone)
    }
}

/// Imports parts of which none is an archive.
pub(crate) fn import_parts<'a>(
    mut parts: Vec<Part>,
    mut places: Places<'a>,
    skips: &Skips<'_>,
) -> Outcome<Imported<'a>> {
    let mut found = Findings::new();
    for (index, part) in parts.iter_mut().enumerate() {
        match check_jinja_header(&part.body) {
            Ok(()) => tidy(part),
            Err(finding) => found.extend(in_part(index, finding.into())),
        }
    }
    if parts.len() > 1 {
        // This holds them together to the limits.
        parts = UserData::new(parts).expanded()?;
    }
    for (index, part) in parts.iter_mut().enumerate() {
        places.parts.push(skip(part, index, skips));
    }
    let roles: Vec<_> = parts.iter().map(Role::of).collect();
    if found.has_errors() {
        places.keep(parts, &roles);
        return Err(places.locate(found.into_iter().collect()));
    }
    for (index, part) in parts.iter().enumerate().filter(|(index, _)| roles[*index] != Role::Config)
    {
        found.extend(in_part(index, check(part, roles[index])));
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
    let converted = config.map(|(config, jinja)| to_machine(&parts, &roles, &config, jinja));
    places.keep(parts, &roles);
    Imported::conclude(converted, found, Locator::new(move |findings| places.locate(findings)))
}

fn tidy(part: &mut Part) {
    part.body.drain(..part.body.len() - without_preamble(&part.body).len());
}

/// Refuses a Jinja header among the comments and `---` that come before `#cloud-config`. cloud-init
/// would not take it for one, and to drop it with them would leave the expressions as they stand.
fn check_jinja_header(text: &[u8]) -> Result<(), Finding> {
    const HEADER: &[u8] = b"## template:";
    let mut start = 0;
    for line in text[..text.len() - without_preamble(text).len()].split_inclusive(|&it| it == b'\n')
    {
        let header = line.trim_ascii_start().get(..HEADER.len());
        if header.is_some_and(|it| it.eq_ignore_ascii_case(HEADER)) {
            let message = "cloud-init takes this for a Jinja header only in the first line, so no expression would be filled";
            let finding = Finding::error(code::MISPLACED_HEADER, Path::root(), message);
            let span = Span::new(start..start + line.trim_ascii_end().len());
            return Err(finding.help("remove what comes before it").at(span));
        }
        start += line.len();
    }
    Ok(())
}

/// Without what people and editors put before the first line, and that would make cloud-init miss it.
fn without_preamble(text: &[u8]) -> &[u8] {
    let text = text.strip_prefix(BOM).unwrap_or(text);
    let trimmed = text.trim_ascii_start();
    let starts_with = |start: &&str| {
        trimmed.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start.as_bytes()))
    };
    match ["#!", "## template:", "content-type:", "mime-version:"].iter().any(starts_with) {
        true => trimmed,
        false if PartKind::of_body(text).is_some() => text,
        false => format::after_comments(text).unwrap_or(text),
    }
}

fn in_part(index: usize, findings: Findings) -> Findings {
    let moved = |mut finding: Finding| {
        finding.path = path!["parts", index].concat(finding.path.segments());
        finding
    };
    findings.into_iter().map(moved).collect()
}

/// cloud-init's rules for a part that is not read as a config.
fn check(part: &Part, role: Role) -> Findings {
    if role == Role::Empty || part.body.starts_with(b"#!") {
        return Findings::new();
    }
    if part.content_type.is_none() || PartKind::of_body(&part.body) == part.kind() {
        return cloudinit_types::validate(&part.body);
    }
    let alone = UserData::new([part.clone()]).to_bytes();
    let found = alone.map_or_else(|found| found, |bytes| cloudinit_types::validate(&bytes));
    let unplaced = |mut finding: Finding| {
        finding.path = Path::root();
        finding
    };
    native::under(&Path::root(), found.into_iter().map(unplaced))
}

fn read_config(parts: &[Part], roles: &[Role]) -> Outcome<(CloudConfig, Jinja)> {
    let configs: Vec<_> = (0..parts.len()).filter(|&index| roles[index] == Role::Config).collect();
    let read_one = |index: usize| {
        let read =
            source(&parts[index]).and_then(|it| Ok(it.read()?.map(|config| (config, it.jinja()))));
        let mut found = Findings::new();
        let config = found.absorb(read);
        let found = in_part(index, found);
        match config {
            Some(config) => found.conclude(config),
            None => Err(found),
        }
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
            Ok(only_configs(parts, roles)
                .merged_config()?
                .map(|merged| (merged.config, merged.jinja)))
        }
    }
}
