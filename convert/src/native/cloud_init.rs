//! `native.cloudConfig`, `native.jinjaConfig` and `native.parts`.

use std::borrow::Cow;

use bootstrap_document::walk::{Event, walk};
use bootstrap_document::{
    Document, Finding, Findings, InvalidValue, Outcome, Path, code, limits, path,
};
use bootstrap_model::{self as model, Data, Machine, Native, Section};
use cloudinit_types::user_data::{Part, PartKind, UserData};
use cloudinit_types::{CloudConfig, Jinja, Source, User, UserEntry, jinja};
use serde::Serialize;

use super::parts::may_be_config;
use super::{Sections, contradiction, devices, disks, modules, under};

/// Our lists are added to those of earlier parts, and no value of theirs is replaced.
const APPENDING_MERGE: &str = "list(append)+dict(no_replace,recurse_list)+str()";

pub(crate) const JINJA_HEADER: &str = "## template: jinja\n";

fn unwritable(error: impl ToString) -> InvalidValue {
    InvalidValue::new(error.to_string())
}

fn to_section(config: &CloudConfig) -> Result<Section, InvalidValue> {
    Section::of(config).map_err(|finding| InvalidValue::new(finding.message.to_string()))
}

/// Makes all text Jinja source that renders as itself.
fn escape(data: &mut Data) {
    match data {
        Data::Text(text) => *text = jinja::escape(text).into_owned(),
        Data::List(items) => items.iter_mut().for_each(escape),
        Data::Map(section) => escape_all(section),
        _ => {}
    }
}

fn escape_all(section: &mut Section) {
    section.0.iter_mut().flat_map(|(key, value)| [key, value]).for_each(escape);
}

/// Whether Jinja would change any text in `value`.
pub(crate) fn has_tags(value: &impl Serialize) -> bool {
    let mut has_tag = false;
    walk(value, &mut |event| {
        if let Event::Key(text) | Event::Text(text) = event {
            has_tag = has_tag || jinja::find_tag(text).is_some();
        }
    });
    has_tag
}

/// `text` in single quotes for the shell, after `escape` has changed it. In a template, the tags
/// stay as they are, since Jinja replaces them before the shell sees the word.
pub(crate) fn quoted(text: &str, is_template: bool, escape: fn(&str) -> Cow<'_, str>) -> String {
    let inside = |text| escape(text).replace('\'', r"'\''");
    let (mut word, mut rest) = ("'".to_owned(), text);
    while let Some(tag) = jinja::find_tag(rest).filter(|_| is_template) {
        word.extend([&inside(&rest[..tag.start]), &rest[tag.clone()]]);
        rest = &rest[tag.end..];
    }
    word + &inside(rest) + "'"
}

/// One entry of `bootcmd` or `runcmd` as cloud-init writes it into its script.
pub(crate) fn shell_line(command: &cloudinit_types::Command, is_template: bool) -> String {
    let words = match command {
        cloudinit_types::Command::Shell(line) => return line.clone(),
        cloudinit_types::Command::Args(words) => words,
    };
    let quote = |word: &String| quoted(word, is_template, |text| text.into());
    words.iter().map(quote).collect::<Vec<_>>().join(" ")
}

/// A hash as it ends up: cloud-init unlocks the password of each user that it does not lock.
pub(crate) fn unlocked(hash: &str, is_locked: Option<bool>) -> &str {
    hash.strip_prefix('!')
        .filter(|it| it.starts_with('$') && is_locked != Some(true))
        .unwrap_or(hash)
}

/// The config in a template that has no tag, and so renders as itself.
pub(crate) fn inert_config(template: &str) -> Option<&str> {
    template.strip_prefix(JINJA_HEADER).filter(|config| jinja::find_tag(config).is_none())
}

/// Whether the machine has any of cloud-init's three sections.
pub(crate) fn has_sections(machine: &Machine) -> bool {
    let native = &machine.native;
    !(native.cloud_config.is_empty() && native.jinja_config.is_empty() && native.parts.is_empty())
}

/// The two sections of keys that are not empty, each with its path.
pub(crate) fn sections(native: &Native) -> impl Iterator<Item = (Path, &Section, Jinja)> {
    let both = [
        ("cloudConfig", &native.cloud_config, Jinja::Off),
        ("jinjaConfig", &native.jinja_config, Jinja::Live),
    ];
    let given = both.into_iter().filter(|(_, section, _)| !section.is_empty());
    given.map(|(key, section, jinja)| (path!["native", key], section, jinja))
}

/// Those sections as configs, as far as they are valid. An importer has given their warnings.
pub(crate) fn configs(native: &Native, findings: &mut Findings) -> Vec<(Path, CloudConfig, Jinja)> {
    let valid = |(at, section, jinja)| match read(section, jinja) {
        Ok(config) => Some((at, config.value, jinja)),
        Err(found) => {
            findings.extend(under(&at, found.into_iter().filter(Finding::is_error)));
            None
        }
    };
    sections(native).filter_map(valid).collect()
}

fn read(section: &Section, jinja: Jinja) -> Outcome<CloudConfig> {
    if jinja == Jinja::Off {
        return CloudConfig::from_document(&Document::of(section)?);
    }
    // Jinja works on the whole text, where a block may span several values.
    let template = jinja.write(section).map_err(unwritable);
    Source::new(&template.map_err(|it| it.finding(code::INVALID_VALUE, Path::root()))?)?.read()
}

pub(crate) fn to_model_part(part: &Part) -> Result<model::Part, InvalidValue> {
    let mut kept = model::Part::new(part.body.as_slice());
    kept.kind = part.content_type.as_ref().map(|kind| kind.mime_type().into());
    kept.name.clone_from(&part.filename);
    for (name, value) in part.headers.iter().filter(|(_, value)| !value.is_empty()) {
        kept.headers.insert(name.parse()?, value.parse()?);
    }
    Ok(kept)
}

/// The parts. One that cannot be decoded is reported, and is empty.
pub(crate) fn parts(native: &Native, findings: &mut Findings) -> Vec<Part> {
    let mut room = limits::DECOMPRESSED_BYTES;
    let mut decode = |kept: &model::Part| -> Result<Part, InvalidValue> {
        let content =
            kept.encoding.into_iter().try_fold(kept.content.clone(), model::Content::decode)?;
        let mut part = Part::default();
        let budget = std::mem::take(&mut room);
        part.body = content.bytes(budget)?.into_owned();
        room = budget.saturating_sub(part.body.len());
        part.content_type = kept.kind.as_deref().map(PartKind::from_mime_type);
        part.filename.clone_from(&kept.name);
        let headers = kept.headers.iter();
        part.headers = headers.map(|(name, it)| (name.to_string(), it.as_str().into())).collect();
        Ok(part)
    };
    let decoded = native.parts.iter().enumerate().map(|(index, kept)| {
        decode(kept).unwrap_or_else(|error| {
            let at = path!["native", "parts", index, "content"];
            findings.push(error.finding(code::INVALID_VALUE, at));
            Part::default()
        })
    });
    decoded.collect()
}

/// The user-data of the rendered config together with the native sections. With `is_template`, a lone config
/// has Jinja's header even if it has no tag.
pub(crate) fn join(
    rendered: &CloudConfig,
    read: &Sections<'_>,
    is_template: bool,
    findings: &mut Findings,
) -> Result<Vec<u8>, InvalidValue> {
    let (native, layout) = (&read.machine.native, &read.layout);
    for (at, config, _) in &read.configs {
        findings.extend(under(at, modules::check(rendered, layout, config)));
        findings.extend(under(at, devices::in_cloud_config(config, read.machine)));
    }
    // A Jinja statement keeps us from reading a section, but not cloud-init.
    let is_statement = |finding: &Finding| finding.code == code::TEMPLATE_LOGIC;
    let has_keys = !read.configs.is_empty() || read.faults.iter().any(is_statement);
    findings.extend(read.faults.iter().filter(|it| !is_statement(it)).cloned());
    let jinja = if has_keys && !native.jinja_config.is_empty() { Jinja::Live } else { Jinja::Off };
    let has_runcmd = !rendered.runcmd.is_empty() || layout.has_native_runcmd;
    let (mut parts, place) = layout.parts(native, &read.parts, has_runcmd);
    let is_inert = is_template && jinja == Jinja::Off && parts.is_empty();
    let written = if is_inert { Jinja::Inert } else { jinja };
    let text = match has_keys {
        true => written.write(&with_keys(rendered, native, jinja, findings)?),
        false => rendered.to_yaml_with(written),
    };
    let text = text.map_err(unwritable)?;
    if parts.is_empty() {
        return Ok(text.into_bytes());
    }
    let is_typed = parts.iter().any(|part| part.content_type.is_some());
    let kind = if jinja == Jinja::Live { PartKind::Jinja } else { PartKind::CloudConfig };
    if !findings.has_errors() {
        findings.extend(faults_of(&parts));
    }
    if let Some(place) = place {
        (parts[place].content_type, parts[place].body) = (Some(kind), text.into_bytes());
    } else if has_keys || *rendered != CloudConfig::default() {
        findings.extend(outranked(rendered, &read.parts)?);
        let mut ours = Part::new(kind, text);
        ours.headers.insert("Merge-Type".into(), APPENDING_MERGE.into());
        parts.push(ours);
    }
    let mut user_data = UserData::new(parts);
    // Some readers, such as those of EKS, take only MIME.
    user_data.multipart = is_typed;
    user_data.to_bytes().map_err(unwritable)
}

/// Our config is added to those among the parts, and replaces no value of theirs. So this refuses each part
/// that sets one of our single values too.
fn outranked(rendered: &CloudConfig, parts: &[Part]) -> Result<Vec<Finding>, InvalidValue> {
    let Section(ours) = to_section(rendered)?;
    let singles = ours.iter().filter(|(_, value)| !matches!(value, Data::List(_) | Data::Map(_)));
    let keys = Vec::from_iter(singles.filter_map(|(key, _)| key.as_str()));
    let configs = parts.iter().enumerate().filter(|(_, part)| may_be_config(part));
    let refusals = configs.filter_map(|(index, part)| {
        let text = String::from_utf8_lossy(&part.body);
        let mut theirs = text.lines().filter_map(|line| Some(line.split_once(':')?.0));
        let key = theirs.find(|key| keys.contains(key))?;
        let message = format!("this sets `{key}` too, and cloud-init would keep its value");
        let finding = Finding::error(code::CONTRADICTION, path!["native", "parts", index], message);
        Some(finding.help("keep one of the two"))
    });
    Ok(refusals.collect())
}

/// What cloud-init would fail on or lose, such as the first of two scripts with one name.
fn faults_of(parts: &[Part]) -> Findings {
    let mut alone = UserData::new(parts.to_vec());
    alone.multipart = true;
    // The place of the machine's own config is still empty.
    for part in alone.parts.iter_mut().filter(|part| part.body.is_empty()) {
        if part.kind() == Some(PartKind::CloudConfig) {
            part.body = b"{}".into();
        }
    }
    under(&path!["native"], validate(&alone).into_iter().filter(Finding::is_error))
}

/// cloud-init's verdict on the bytes of `user_data`. Some of its faults lie in the MIME itself.
pub(crate) fn validate(user_data: &UserData) -> Findings {
    user_data.to_bytes().map_or_else(|errors| errors, |bytes| cloudinit_types::validate(&bytes))
}

/// The rendered config and the native keys as one mapping.
fn with_keys(
    rendered: &CloudConfig,
    native: &Native,
    jinja: Jinja,
    findings: &mut Findings,
) -> Result<Section, InvalidValue> {
    let mut rendered = rendered.clone();
    let boot_script = std::mem::take(&mut rendered.bootcmd);
    // Jinja passes over base64, so such a file is the same whether or not the template is rendered.
    for file in
        rendered.write_files.iter_mut().filter(|it| jinja == Jinja::Live && it.encoding.is_none())
    {
        if let Some(text) = file.content.as_ref().filter(|text| jinja::find_tag(text).is_some()) {
            let encoded = cloudinit_types::WriteFile::binary("", text.as_bytes());
            (file.encoding, file.content) = (encoded.encoding, encoded.content);
        }
    }
    let mut joined = to_section(&rendered)?;
    let as_source = |section: &mut Section, own: Jinja| {
        if own != jinja {
            escape_all(section);
        }
    };
    as_source(&mut joined, Jinja::Off);
    for (at, section, own) in sections(native) {
        let mut section = section.clone();
        as_source(&mut section, own);
        let conflicts = joined.merge(section).into_iter();
        findings.extend(conflicts.map(|inner| contradiction(at.concat(inner.segments()))));
    }
    if !boot_script.is_empty() {
        // The author's commands come before any file, and their `exit`, `cd` or `umask` must not reach ours.
        if let Some(Data::List(commands)) = joined.get_mut("bootcmd") {
            commands.insert(0, Data::Text("( :".into()));
            commands.push(Data::Text(")".into()));
        }
        let mut ours = CloudConfig::default();
        ours.bootcmd = boot_script;
        let mut ours = to_section(&ours)?;
        as_source(&mut ours, Jinja::Off);
        joined.merge(ours);
    }
    disks::protect(&mut joined, jinja);
    Ok(joined)
}

/// Each user that an item of `users` names.
pub(crate) fn named_users(item: &UserEntry) -> Vec<User> {
    match item {
        UserEntry::User(user) => vec![(**user).clone()],
        UserEntry::Name(names) => {
            let names = names.split(',').map(str::trim).filter(|name| !name.is_empty());
            names.map(User::new).collect()
        }
        UserEntry::Names(names) => names.iter().map(User::new).collect(),
        _ => vec![User::new("default")],
    }
}
