//! From user-data to its parts and their one config.

use bootstrap_document::{Finding, Findings, Node, Outcome, Path, Segment, Severity, Value, path};
use cloudinit_types::user_data::{Part, PartKind, UserData};
use cloudinit_types::{CloudConfig, Jinja};

use super::locate::{Place, Places};
use super::role::{Role, source};
use super::{only_configs, to_machine};
use crate::import::origins::Locator;
use crate::import::skip::Skips;
use crate::import::{Context, Imported, format};
use crate::native;

const BOM: &[u8] = "\u{feff}".as_bytes();

pub(in crate::import) fn import<'a>(
    bytes: &'a [u8],
    context: Context<'_>,
) -> Outcome<Imported<'a>> {
    let user_data = UserData::parse(without_preamble(bytes))?;
    let has_archive = user_data.parts.iter().any(|part| part.kind() == Some(PartKind::Archive));
    let is_lone = !user_data.multipart && !has_archive;
    let parts = if has_archive { user_data.expanded()? } else { user_data.parts };
    let places = Places::new(bytes, context.name.cloned(), is_lone);
    import_parts(parts, places, context.skips, context.is_alone)
}

/// Imports parts of which none is an archive.
pub(in crate::import) fn import_parts<'a>(
    mut parts: Vec<Part>,
    mut places: Places<'a>,
    skips: &Skips<'_>,
    is_alone: bool,
) -> Outcome<Imported<'a>> {
    parts.iter_mut().for_each(tidy);
    if parts.len() > 1 {
        // This holds them together to the limits.
        parts = UserData::new(parts).expanded()?;
    }
    let mut found = Findings::new();
    for (index, part) in parts.iter_mut().enumerate() {
        places.parts.push(skip(part, index, skips));
    }
    let roles: Vec<_> = parts.iter().map(Role::of).collect();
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
    let converted =
        config.map(|(config, jinja)| to_machine(&parts, &roles, &config, jinja, is_alone));
    places.keep(parts, &roles);
    Imported::conclude(converted, found, Locator::new(move |findings| places.locate(findings)))
}

fn tidy(part: &mut Part) {
    part.body.drain(..part.body.len() - without_preamble(&part.body).len());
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

/// Leaves out the part, or what is named inside it. A path without `parts.N` holds for every config.
fn skip(part: &mut Part, index: usize, skips: &Skips<'_>) -> Place {
    let mut place = Place::default();
    if skips.is_empty() {
        return place;
    }
    let name = format!("parts.{index}");
    if skips.has(&name) {
        *part = Part::default();
    } else if Role::of(part) == Role::Config {
        let within = |path: &'_ str| -> Option<usize> {
            match path.strip_prefix(&name).and_then(|rest| rest.strip_prefix('.')) {
                Some(rest) => Some(path.len() - rest.len()),
                None => (!path.starts_with("parts.")).then_some(0),
            }
        };
        let mut skipped = Default::default();
        rewrite(part, &mut place, |root| {
            skipped = skips.apply_as(root, |path| Some(&path[within(path)?..]));
            !skipped.is_empty()
        });
        place.skipped = skipped;
    }
    place
}

/// cloud-init fails on a file whose owner it has yet to create, unless the file is deferred.
fn defer_files(findings: &Findings, parts: &mut [Part], places: &mut Places<'_>) -> Findings {
    let mut files = std::collections::BTreeMap::<usize, Vec<usize>>::new();
    let mut mended = Findings::new();
    for finding in findings.iter().filter(|it| it.code == "needs-defer" && it.is_error()) {
        let &[_, Segment::Index(part), _, Segment::Index(file), ..] = finding.path.segments()
        else {
            continue;
        };
        files.entry(part).or_default().push(file);
        let message =
            "cloud-init would fail here, since this owner is not made yet; the file is deferred";
        mended.push(Finding::new(
            Severity::Warning,
            "differs-from-upstream",
            finding.path.clone(),
            message,
        ));
    }
    for (index, files) in files {
        rewrite(&mut parts[index], &mut places.parts[index], |root| {
            for (_, entries) in
                files_of(root).filter(|(place, _)| files.binary_search(place).is_ok())
            {
                let node = |value| Node::new(value, Default::default());
                entries.retain(|(key, _)| key.as_str() != Some("defer"));
                entries.push((node(Value::String("defer".into())), node(Value::Bool(true))));
            }
            true
        });
    }
    mended
}

/// The keys of each entry of `write_files`, with its place.
fn files_of<'n, 'a>(
    root: &'n mut Node<'a>,
) -> impl Iterator<Item = (usize, &'n mut Vec<(Node<'a>, Node<'a>)>)> {
    let keys = if let Value::Map(keys) = &mut root.value { &mut keys[..] } else { &mut [] };
    let list = keys.iter_mut().find(|(key, _)| key.as_str() == Some("write_files"));
    let files = if let Some((_, Node { value: Value::List(files), .. })) = list {
        &mut files[..]
    } else {
        &mut []
    };
    files.iter_mut().enumerate().filter_map(|(place, file)| match &mut file.value {
        Value::Map(entries) => Some((place, entries)),
        _ => None,
    })
}

/// Writes a config anew, if `change` says that it changed its tree.
fn rewrite(part: &mut Part, place: &mut Place, change: impl FnOnce(&mut Node<'_>) -> bool) {
    let changed = source(part).ok().and_then(|source| {
        let mut document = source.document().ok()?;
        change(document.root_mut()).then_some(())?;
        keep_spellings(document.root_mut());
        native::cloud_init::to_text(document.root().into(), source.jinja()).ok()
    });
    if let Some(text) = changed {
        let written = part.clone();
        part.body = text.into_bytes();
        place.written.get_or_insert(written);
    }
}

/// Written anew, `0644` would be 420 and `1.10` would be 1.1, with nothing left to show the mistake.
fn keep_spellings(node: &mut Node<'_>) {
    let rewritten = match &mut node.value {
        Value::List(items) => return items.iter_mut().for_each(keep_spellings),
        Value::Map(entries) => {
            return entries.iter_mut().for_each(|(_, value)| keep_spellings(value));
        }
        Value::Integer(number) => number.to_string(),
        Value::Float(number) => format!("{number:?}"),
        _ => return,
    };
    if let Some(spelling) = node.bare.filter(|&spelling| spelling != rewritten) {
        node.value = Value::String(spelling.into());
    }
}
