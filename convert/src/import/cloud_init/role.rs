//! What a part of user-data means for the machine.

use bootstrap_document::Findings;
use cloudinit_types::user_data::{Part, PartKind};
use cloudinit_types::{Jinja, Source};

use crate::native::parts;

/// When cloud-init runs a script, earliest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    Boothook,
    Bootcmd,
    Hostname,
    Last(parts::Stage),
}

impl Stage {
    pub(super) const RUNCMD: Self = Self::Last(parts::Stage::User);

    /// Whether it follows everything else, as the model's commands do.
    pub(super) fn is_late(self) -> bool {
        matches!(self, Self::Last(_))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Empty,
    /// A config that can be read without the machine's data.
    Config,
    Script(Stage),
    /// A part that only cloud-init understands and that may change what all others mean: why, and what to do.
    Opaque(&'static str, &'static str),
    /// Likewise, but it leaves the other parts alone.
    Foreign(&'static str, &'static str),
}

impl Role {
    pub(super) fn of(part: &Part) -> Self {
        let kind = match part.kind() {
            _ if part.body.trim_ascii().is_empty() => return Self::Empty,
            _ if part.headers.keys().any(|name| name.eq_ignore_ascii_case("Launch-Index")) => {
                return Self::Opaque(
                    "only cloud-init chooses parts by launch index",
                    "render each machine by itself",
                );
            }
            Some(PartKind::Jinja) => match part.rendered_kind() {
                Some(PartKind::CloudConfig) if needs_the_machine(part) => {
                    let why = "only cloud-init can render Jinja that decides a config's shape";
                    return Self::Opaque(why, "use the variables of a model file");
                }
                kind => kind,
            },
            kind => kind,
        };
        if let Some(stage) = kind.as_ref().and_then(parts::Stage::of) {
            return Self::Script(Stage::Last(stage));
        }
        match kind {
            // Without a first line that tells, it is most likely a config that lacks one.
            Some(PartKind::CloudConfig) | None => Self::Config,
            Some(PartKind::Boothook) => Self::Script(Stage::Boothook),
            Some(PartKind::Include | PartKind::IncludeOnce) => Self::Opaque(
                "only cloud-init fetches further user-data",
                "give what it names as one more input",
            ),
            Some(PartKind::CloudConfigPatch) => Self::Opaque(
                "only cloud-init applies this patch",
                "give it as a patch of the input",
            ),
            Some(PartKind::Other(_)) => Self::Foreign(
                "Ignition has nothing that reads a part of this type",
                "write it as a file",
            ),
            Some(_) => Self::Opaque("only cloud-init can handle this kind of part", ""),
        }
    }
}

/// The text of a part whose role is [`Role::Config`].
pub(super) fn source(part: &Part) -> Result<Source<'_>, Findings> {
    let text = bootstrap_document::text(&part.body)?;
    if part.kind() == Some(PartKind::CloudConfig) { Source::plain(text) } else { Source::new(text) }
}

/// Whether a template is sound, and yet cannot be read before it is rendered.
fn needs_the_machine(part: &Part) -> bool {
    source(part).is_ok_and(|source| source.jinja() == Jinja::Live && source.read().is_err())
        && !cloudinit_types::validate(&part.body).has_errors()
}
