//! What the caller allows and declares for one input's parts.

use bootstrap_document::{Finding, Findings, Node, Path, code};
use cloudinit_types::user_data::{Part, PartKind, UserData};
use cloudinit_types::{Jinja, jinja};

use super::edit::rewrite;
use super::locate::{Place, RENAMED};
use super::role::{Role, source};
use crate::Source;
use crate::import::jinja::{name_in, tags};
use crate::template::restrictions::{Restrictions, unchecked};

/// What cloud-init still takes into `apt`.
const OLDER_APT: [&str; 12] = [
    "add_apt_repo_match",
    "apt_custom_sources_list",
    "apt_ftp_proxy",
    "apt_http_proxy",
    "apt_https_proxy",
    "apt_mirror",
    "apt_mirror_search",
    "apt_mirror_search_dns",
    "apt_preserve_sources_list",
    "apt_proxy",
    "apt_sources",
    "debconf_selections",
];

#[derive(Default)]
pub(crate) struct Policy {
    restrictions: Restrictions,
    /// The kinds of part that other programs read.
    declared: Vec<PartKind>,
    /// Whether a later layer has commands.
    pub(super) is_followed: bool,
}

/// An input's restrictions, which hold for a key under its older name too, and for the default user as for `users`.
pub(crate) fn restrictions(source: &Source<'_>) -> Restrictions {
    let renamed = RENAMED.into_iter().flat_map(|(new, old)| [(new, old), (old, new)]);
    let users = ["user", "system_info.default_user"]
        .into_iter()
        .flat_map(|it| [("users", it), ("users.*", it)]);
    source.restrictions.with_synonyms(renamed.chain(users).chain(OLDER_APT.map(|old| ("apt", old))))
}

impl Policy {
    pub(super) fn of(source: &Source<'_>) -> Self {
        let declared = source.part_types.iter().map(|it| PartKind::from_mime_type(it)).collect();
        Self { restrictions: restrictions(source), declared, is_followed: source.is_followed }
    }

    pub(super) fn is_declared(&self, part: &Part) -> bool {
        let is_other = |kind: &&PartKind| matches!(kind, PartKind::Other(_));
        self.declared.iter().filter(is_other).any(|kind| part.content_type.as_ref() == Some(kind))
    }

    pub(super) fn allows(&self, part: &Part) -> bool {
        self.restrictions.is_empty()
            || part.kind() != Some(PartKind::Archive)
                && self.restrict(&mut part.clone(), &mut Place::default()).is_empty()
    }

    /// Takes the restricted keys out of a config, and refuses a part that could give them unseen.
    pub(super) fn restrict(&self, part: &mut Part, place: &mut Place) -> Findings {
        let mut found = Findings::new();
        if self.restrictions.is_empty() {
            return found;
        }
        match Role::of(part) {
            Role::Opaque(..) => {
                found.push(unchecked(Path::root(), "what only cloud-init can read"))
            }
            Role::Config => {
                let is_template = source(part).is_ok_and(|it| it.jinja() == Jinja::Live);
                let mut is_restricted = false;
                let is_written = rewrite(part, place, |root| {
                    found = self.restrictions.apply(root).map(Finding::unplaced);
                    is_restricted = !found.is_empty();
                    if is_template {
                        refuse_logic(root, Path::root(), &mut found);
                    }
                    is_restricted
                });
                if is_restricted && !is_written {
                    found = found.map(|it| it.with_severity(bootstrap_document::Severity::Error));
                }
            }
            _ => {}
        }
        found
    }
}

/// cloud-init fills a template in before it parses the YAML, so a key may be an expression, and an
/// expression that computes its value may add lines.
fn refuse_logic(node: &Node<'_>, at: Path, found: &mut Findings) {
    let is_brace = |tag: &str| tag == jinja::escape("{");
    let computes = |text| tags(text).others.iter().any(|it| !is_brace(it) && name_in(it).is_none());
    if node.as_str().is_some_and(computes) {
        found.push(unchecked(at.clone(), "Jinja that does more than name instance data"));
    }
    for (index, item) in node.items().iter().enumerate() {
        refuse_logic(item, at.clone().join(index), found);
    }
    for (key, value) in node.entries() {
        let key = key.key_text();
        let in_key = tags(&key);
        if !in_key.references.is_empty() || !in_key.others.iter().all(|tag| is_brace(tag)) {
            found.push(unchecked(at.clone(), "Jinja in a key"));
        }
        refuse_logic(value, at.clone().join(key.into_owned()), found);
    }
}

/// Refuses user-data that is anything but one cloud-config.
pub(super) fn only_cloud_config(user_data: &UserData) -> Result<(), Finding> {
    let what = match &user_data.parts[..] {
        _ if user_data.multipart => "MIME",
        _ if user_data.gzip => "gzip",
        [only] => match only.rendered_kind() {
            // The reader of a config says what is wrong with its header.
            Some(PartKind::CloudConfig) | None => return Ok(()),
            Some(PartKind::Script) => "a script",
            Some(_) => "another kind of user-data",
        },
        _ => "another kind of user-data",
    };
    let message = format!("this is {what}, and has to be a cloud-config");
    Err(Finding::error(code::UNSUPPORTED_FORMAT, Path::root(), message))
}
