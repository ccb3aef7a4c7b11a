//! cloud-init's usual Jinja expressions for instance metadata, as the model's metadata references.

use std::ops::Range;

use bootstrap_document::{Finding, Path, code};
use bootstrap_model::{Metadata, Placeholder, References};
use cloudinit_types::jinja::find_tag;

/// Instance data's keys, with `_` for `-`. cloud-init cuts only the `v1` hostname at its first dot.
const KEYS: [(&str, Metadata); 15] = [
    ("v1.instance_id", Metadata::InstanceId),
    ("v1.availability_zone", Metadata::Zone),
    ("v1.region", Metadata::Region),
    ("v1.local_hostname", Metadata::ShortHostname),
    ("ds.meta_data.instance_id", Metadata::InstanceId),
    ("ds.meta_data.availability_zone", Metadata::Zone),
    ("ds.meta_data.placement.availability_zone", Metadata::Zone),
    ("ds.meta_data.placement.region", Metadata::Region),
    ("ds.meta_data.hostname", Metadata::Hostname),
    ("ds.meta_data.local_hostname", Metadata::Hostname),
    ("ds.meta_data.local_ipv4", Metadata::PrivateIpv4),
    ("ds.meta_data.public_ipv4", Metadata::PublicIpv4),
    ("ds.ec2_metadata.local_ipv4", Metadata::PrivateIpv4),
    ("ds.ec2_metadata.public_ipv4", Metadata::PublicIpv4),
    ("ds.ec2_metadata.placement.availability_zone", Metadata::Zone),
];

const ROOTS: [&str; 4] = ["v1.", "v1[", "ds.", "ds["];

const FIRST_LABEL: [&str; 4] =
    [".split('.')[0]", ".split('.',1)[0]", ".split('.')|first", ".partition('.')[0]"];

/// The Jinja of one text.
#[derive(Default)]
pub(crate) struct Tags<'t> {
    /// The tags that are metadata references. Each is its own placeholder, so the text stays as it is.
    pub(crate) references: References,
    /// Every other expression, statement or comment, with its braces.
    pub(super) others: Vec<&'t str>,
}

/// Tells the metadata references in `text` from its other tags.
pub(crate) fn tags(text: &str) -> Tags<'_> {
    let (mut tags, mut rest) = (Tags::default(), text);
    while let Some(place) = find_tag(rest) {
        let tag = &rest[place.clone()];
        match meaning(tag).zip(Placeholder::new(tag).ok()) {
            Some((metadata, placeholder)) => drop(tags.references.insert(placeholder, metadata)),
            None => tags.others.push(tag),
        }
        rest = &rest[place.end..];
    }
    tags
}

/// Whether a text that nothing marks as a template is meant as one.
pub(crate) fn names_instance_data(text: &str) -> bool {
    instance_data(text).next().is_some()
}

/// The places of the expressions that name instance data, in a text that need not be a template.
pub(super) fn instance_data(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.match_indices("{{").filter_map(|(at, _)| {
        let inside = text[at + 2..].trim_start_matches(['-', ' ']);
        // No usual expression is longer, and a search to the end would take quadratic time.
        let end = text.as_bytes()[at..].windows(2).take(200).position(|pair| pair == b"}}");
        Some(at..at + end? + 2).filter(|tag| {
            ROOTS.iter().any(|root| inside.starts_with(root))
                || meaning(&text[tag.clone()]).is_some()
        })
    })
}

/// The metadata that a tag refers to, if the model has it.
fn meaning(tag: &str) -> Option<Metadata> {
    let words = tag.strip_prefix("{{")?.strip_suffix("}}")?.split_ascii_whitespace();
    let expression = words.collect::<String>().replace('"', "'");
    let cut = FIRST_LABEL.iter().find_map(|end| expression.strip_suffix(end));
    let key = dotted(cut.unwrap_or(&expression))?;
    // The `v1` keys are at the top level too.
    let is_key = |name: &str| name == key || name.strip_prefix("v1.") == Some(&key);
    match KEYS.iter().find(|(name, _)| is_key(name))?.1 {
        metadata if cut.is_none() => Some(metadata),
        Metadata::Hostname | Metadata::ShortHostname => Some(Metadata::ShortHostname),
        _ => None,
    }
}

/// `a['b-c'].d` as `a.b_c.d`. Outside quotes, a `-` would subtract or trim white space.
fn dotted(expression: &str) -> Option<String> {
    let is_plain = |text: &str| !text.contains('-');
    let mut parts = expression.split("['");
    let mut key = parts.next().filter(|start| is_plain(start))?.to_string();
    for part in parts {
        let (name, rest) = part.split_once("']").filter(|(_, rest)| is_plain(rest))?;
        key.extend([".", &name.replace('-', "_"), rest]);
    }
    Some(key)
}

/// The expression of a tag that only names instance data.
pub(super) fn name_in(tag: &str) -> Option<&str> {
    let inside = tag.strip_prefix("{{").and_then(|rest| rest.strip_suffix("}}")).map(str::trim);
    let is_name = |text: &&str| {
        (1..=80).contains(&text.len())
            && ROOTS.iter().any(|root| text.starts_with(root))
            && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-[]\"'".contains(&byte))
    };
    inside.filter(is_name)
}

/// What to call a tag in a finding. Anything but a name of instance data could be part of a secret.
pub(crate) fn describe(tag: &str) -> String {
    match (name_in(tag), tag.get(..2)) {
        (Some(name), _) => format!("the Jinja expression `{name}`"),
        (_, Some("{%")) => "a Jinja statement".into(),
        (_, Some("{#")) => "a Jinja comment".into(),
        _ => "a Jinja expression".into(),
    }
}

/// The refusal of one of [`Tags::others`], for an engine that has no Jinja.
pub(super) fn refusal(tag: &str, at: Path) -> Finding {
    Finding::error(code::UNSUPPORTED, at, format!("only cloud-init can fill in {}", describe(tag))).help(
        "write the value itself, or use the hostname, instance id, zone, region or an IPv4 address",
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_expressions_have_a_meaning_however_they_are_spelt() {
        for (tag, metadata) in [
            ("{{ ds.meta_data.local_hostname }}", Metadata::Hostname),
            ("{{ds['meta_data'][\"local-hostname\"]}}", Metadata::Hostname),
            ("{{ ds.meta_data.local_hostname.split(\".\")[0] }}", Metadata::ShortHostname),
            ("{{ ds.meta_data.hostname.split('.') | first }}", Metadata::ShortHostname),
            ("{{ v1.local_hostname }}", Metadata::ShortHostname),
            ("{{ local_hostname }}", Metadata::ShortHostname),
            ("{{ instance_id }}", Metadata::InstanceId),
            ("{{ ds.ec2_metadata.local_ipv4 }}", Metadata::PrivateIpv4),
        ] {
            let text = format!("a {tag} b {tag}");
            let found = tags(&text);
            assert_eq!(found.references, References::from([(tag.parse().unwrap(), metadata)]));
            assert!(found.others.is_empty());
        }
    }

    #[test]
    fn the_others_are_named_unless_they_could_hold_a_secret() {
        for (tag, name) in [
            ("{{ ds.meta_data.label }}", "the Jinja expression `ds.meta_data.label`"),
            ("{{ v1.local-hostname }}", "the Jinja expression `v1.local-hostname`"),
            ("{{- v1.region }}", "a Jinja expression"),
            ("{{ v1.region.split('.')[0] }}", "a Jinja expression"),
            ("{{ 'hunter2' }}", "a Jinja expression"),
            ("{{ hunter2 }}", "a Jinja expression"),
            ("{% if a %}", "a Jinja statement"),
        ] {
            assert_eq!(tags(tag).others, [tag]);
            assert_eq!(describe(tag), name);
        }
    }
}
