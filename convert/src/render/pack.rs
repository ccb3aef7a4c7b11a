//! Typed output to bytes that fit the platform.

use std::borrow::Cow;
use std::cmp::Reverse;

use bootstrap_document::yaml::Writer;
use bootstrap_document::{Finding, Findings, InvalidValue, Path, Setting, code, gzip, limits};
use bootstrap_model::{Machine, SshKey};
use cloudinit_types::CloudConfig;
use cloudinit_types::user_data::{self, Part, PartKind};
use ignition_types::{Compression, Config, Source, Version};

use super::features::certificates;
use super::{UserData, readable};
use crate::native::cloud_init::{JINJA_HEADER, inert_config};
use crate::{Engine, Pack, Target, receipt};

/// The first spec in which the config that replaces another can be compressed.
const PACKED_SPEC: Version = Version::V3_1;

pub(super) fn ignition(
    mut config: Config,
    target: &Target,
    findings: &mut Findings,
) -> Result<UserData, InvalidValue> {
    let user_data = |json: String| UserData::new(Engine::Ignition, json);
    let can_pack = target.spec.is_none_or(|spec| spec >= PACKED_SPEC);
    let plain = (target.pack != Pack::Always).then(|| user_data(config.to_json()));
    match plain {
        Some(plain) if !can_pack || !must_shrink(&plain, target) => {
            findings.extend(readable::check_ignition(plain.bytes.len(), &config));
            return Ok(plain);
        }
        _ => InvalidValue::unless(can_pack, "packing needs spec 3.1.0 or a newer one")?,
    }
    // gzip finds far more to save in text than in its base64.
    let resources = config
        .storage
        .files
        .iter_mut()
        .flat_map(|file| [&mut file.contents].into_iter().chain(&mut file.append));
    for source in resources.filter_map(|resource| resource.source.as_mut()) {
        let bytes = source.starts_with("data:;base64,").then(|| source.inline_bytes()).flatten();
        if let Some(text) = bytes.filter(|bytes| str::from_utf8(bytes).is_ok()) {
            *source = Source::percent_encoded(&text);
        }
    }
    let (spec, json) = (config.version().max(PACKED_SPEC), config.to_json());
    let unreadable = readable::check_ignition(json.len(), &config);
    drop(config);
    let wrapped = |compress: fn(&[u8]) -> Vec<u8>| {
        let mut wrapper = Config::new(spec);
        let replace = &mut wrapper.ignition.config.replace;
        replace.source = Some(Source::base64(&compress(json.as_bytes())));
        replace.compression = Some(Compression::Gzip);
        user_data(wrapper.to_json())
    };
    let quick = Some(wrapped(gzip::compress_quickly)).filter(|it| !is_too_large(it, target));
    let user_data = smaller(plain, quick.unwrap_or_else(|| wrapped(gzip::compress)));
    findings.extend(unreadable.or_else(|| readable::check_size(user_data.bytes.len())));
    Ok(user_data)
}

pub(super) fn cloud_init(
    bytes: Vec<u8>,
    target: &Target,
    findings: &mut Findings,
) -> Result<UserData, InvalidValue> {
    let user_data = |bytes: Vec<u8>| UserData::new(Engine::CloudInit, bytes);
    let plain = user_data(bytes);
    if target.pack != Pack::Always && !must_shrink(&plain, target) {
        return Ok(plain);
    }
    let packed = match target.platform.as_ref().is_none_or(|platform| platform.takes_binary) {
        true => gzip::compress(&plain.bytes),
        false => {
            as_text(&plain.bytes).map_err(|findings| InvalidValue::new(findings.to_string()))?
        }
    };
    if !findings.has_errors() {
        findings.extend(readable::check_size(packed.len()));
    }
    Ok(smaller((target.pack != Pack::Always).then_some(plain), user_data(packed)))
}

/// MIME whose parts are gzip data in base64. cloud-init tells what such a part is by its first line.
fn as_text(plain: &[u8]) -> Result<Vec<u8>, Findings> {
    let mut message = user_data::UserData::parse(plain)?;
    // cloud-init drops the headers of a part that it decompresses.
    let may_lose_headers = |part: &Part| {
        part.headers.keys().all(|name| receipt::is_needless_header(name, &message.parts))
    };
    let chosen: Vec<_> = message.parts.iter().map(may_lose_headers).collect();
    for (part, _) in message.parts.iter_mut().zip(chosen).filter(|(_, is_chosen)| *is_chosen) {
        let is_marked = PartKind::of_body(&part.body).is_some_and(|it| part.kind() == Some(it));
        if let Some(body) = in_ascii(part).filter(|_| is_marked) {
            part.body = gzip::compress(&body);
            part.content_type = Some(PartKind::from_mime_type("application/x-gzip"));
        }
    }
    message.multipart = true;
    message.to_bytes()
}

/// cloud-init damages any other character of a part that it decompresses.
fn in_ascii(part: &Part) -> Option<Cow<'_, [u8]>> {
    if part.body.is_ascii() {
        return Some(part.body.as_slice().into());
    }
    let text = str::from_utf8(&part.body).ok()?;
    let (header, text, hidden): (_, _, &[_]) = match part.kind()? {
        PartKind::CloudConfig => ("", text, &[]),
        PartKind::Jinja => (JINJA_HEADER, inert_config(text)?, &["{{", "{%", "{#"]),
        _ => return None,
    };
    let mut escaped = [header, "#cloud-config\n"].concat();
    Writer::new()
        .hiding(hidden)
        .in_ascii()
        .append(&mut escaped, &CloudConfig::from_yaml(text).ok()?.value)
        .ok()?;
    let mut escaped = escaped.into_bytes();
    receipt::comment_in(part)
        .into_iter()
        .for_each(|json| receipt::append_comment(&mut escaped, json));
    Some(escaped.into())
}

fn is_too_large(user_data: &UserData, target: &Target) -> bool {
    too_large(user_data.bytes.len(), target).is_some()
}

fn must_shrink(plain: &UserData, target: &Target) -> bool {
    target.pack == Pack::Auto && is_too_large(plain, target)
}

fn smaller(plain: Option<UserData>, packed: UserData) -> UserData {
    plain.filter(|plain| plain.bytes.len() <= packed.bytes.len()).unwrap_or(packed)
}

/// The refusal of so many bytes, if the platform would not take them.
pub(crate) fn too_large(size: usize, target: &Target) -> Option<Finding> {
    let platform = target.platform.as_ref()?;
    let limit = platform.limit.filter(|&limit| size > limit)?;
    let message = format!("the user-data is {size} bytes, and {} takes {limit}", platform.name);
    Some(Finding::error(code::TOO_LARGE, Path::root(), message))
}

/// The refusal of user-data that the platform would not take, with its largest items and the remedy.
pub(super) fn check_size(
    user_data: &UserData,
    machine: &Machine,
    target: &Target,
) -> Option<Finding> {
    let mut finding = too_large(user_data.bytes.len(), target)?;
    let largest = largest(machine, target.pack != Pack::Never);
    if !largest.is_empty() {
        *finding.message.to_mut() += &format!("; the largest items are {}", largest.join(", "));
    }
    Some(match (target.pack, target.engine, target.spec) {
        (Pack::Never, ..) => finding.help("allow packing").setting(Setting::Pack),
        (_, Engine::Ignition, Some(Version::V3_0)) => {
            finding.help("so that it can be packed, raise the spec to 3.1").setting(Setting::Spec)
        }
        _ => finding.help(
            "let the machine fetch large files with `source`, or keep the user-data elsewhere and point to it",
        ),
    })
}

/// The three items that take the most room, in the form in which they are sent.
fn largest(machine: &Machine, is_packed: bool) -> Vec<String> {
    let mut items = Vec::new();
    let mut add = |kind: &str, name: &str, bytes: &[u8]| {
        // Compressing each of very many small items would take long, and they are not the largest.
        let weight =
            if is_packed && bytes.len() > 1024 { gzip::compress(bytes).len() } else { bytes.len() };
        items.extend(
            (weight > 0).then(|| (weight, format!("{kind} `{name}` ({} bytes)", bytes.len()))),
        );
    };
    for file in &machine.files {
        add(
            "the file",
            &file.path,
            &file.content.bytes(limits::DECOMPRESSED_BYTES).unwrap_or_default(),
        );
    }
    for unit in &machine.units {
        add("the unit", &unit.name, unit.texts().collect::<String>().as_bytes());
    }
    for command in &machine.commands {
        add("the command", &command.name, command.script.as_bytes());
    }
    for user in &machine.users {
        add(
            "the keys of",
            &user.name,
            user.ssh_authorized_keys.iter().map(SshKey::line).collect::<String>().as_bytes(),
        );
    }
    add(
        "the list",
        "caCertificates",
        certificates::each(&machine.ca_certificates).concat().as_bytes(),
    );
    items.sort_by_key(|(weight, _)| Reverse(*weight));
    items.into_iter().take(3).map(|(_, item)| item).collect()
}
