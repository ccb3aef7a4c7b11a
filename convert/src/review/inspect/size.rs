//! The size of user-data, against a platform's limit.

use std::fmt;

use bootstrap_document::{Finding, Findings, code};

use super::{Envelope, Packing};
use crate::review::outline::words::size;
use crate::{Engine, Input, Pack, Platform, Target};

/// How large the user-data is that a platform gets.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Size {
    /// The number of bytes, before any base64 that the platform's API asks for.
    pub bytes: usize,
    /// The engine that reads them.
    pub engine: Engine,
    /// Whether they are what rendering gives, rather than the input itself.
    pub is_rendered: bool,
    /// The target's platform, which has the limit.
    pub platform: Option<Platform>,
}

impl Size {
    /// Whether the platform takes this much. Without a platform there is no limit.
    pub fn fits(&self) -> bool {
        self.platform.as_ref().is_none_or(|platform| self.fits_on(platform))
    }

    fn fits_on(&self, platform: &Platform) -> bool {
        platform.limit.is_none_or(|limit| self.bytes <= limit)
    }

    /// The size of an input, if it needs no rendering for the target.
    pub(super) fn of_input(input: &Envelope, target: Option<&Target>) -> Option<Self> {
        let engine = input.format.engine()?;
        let is_packed = input.packing.iter().any(|packing| {
            matches!(packing, Packing::Gzip { .. } | Packing::Child { gzip: true, .. })
        });
        let is_ready = target.is_none_or(|target| {
            let is_packed_as_asked = match target.pack {
                Pack::Always => false,
                Pack::Never => !is_packed,
                _ => true,
            };
            let names_spec = engine == Engine::Ignition && target.spec.is_some();
            target.engine == engine && is_packed_as_asked && !names_spec
        });
        let platform = target.and_then(|target| target.platform.clone());
        is_ready.then_some(Self { bytes: input.bytes, engine, is_rendered: false, platform })
    }

    /// The size of the output, even if it is too large, and all that rendering finds.
    pub(super) fn rendered(input: &Input<'_>, target: &Target) -> (Option<Self>, Findings) {
        let is_only_large = |found: &Finding| !found.is_error() || found.code == code::TOO_LARGE;
        let (user_data, findings) = match input.render(target) {
            Ok(rendered) => (Some(rendered.value), rendered.warnings),
            Err(findings) if findings.iter().all(is_only_large) => {
                let unlimited = target.clone().kept_elsewhere();
                let forms = [Pack::Never, Pack::Always].into_iter();
                let allowed = forms.filter(|&it| target.pack == Pack::Auto || target.pack == it);
                let outputs =
                    allowed.filter_map(|it| input.render(&unlimited.clone().pack(it)).ok());
                (outputs.map(|it| it.value).min_by_key(|it| it.as_bytes().len()), findings)
            }
            Err(findings) => (None, findings),
        };
        let (engine, platform) = (target.engine, target.platform.clone());
        let bytes = user_data.map(|user_data| user_data.as_bytes().len());
        (bytes.map(|bytes| Self { bytes, engine, is_rendered: true, platform }), findings)
    }
}

/// One line, which names the platforms that it is too large for if the target has none.
impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let how = if self.is_rendered { "when rendered" } else { "as it is" };
        write!(f, "{} {how} for {}: ", size(self.bytes), self.engine)?;
        let Some(Platform { name, limit, .. }) = &self.platform else {
            let too_small = Platform::ALL.iter().filter(|it| !self.fits_on(it)).map(|it| &*it.name);
            return match too_small.collect::<Vec<_>>().join(", ") {
                names if names.is_empty() => f.write_str("within every known platform's limit"),
                names => write!(f, "too large for {names}"),
            };
        };
        match limit.map(|limit| (size(limit), limit.abs_diff(self.bytes))) {
            None => write!(f, "{name} has no known limit"),
            Some((limit, left)) if self.fits() => {
                write!(f, "{name} takes {limit}, which leaves {}", size(left))
            }
            Some((limit, over)) => {
                write!(f, "too large by {}, as {name} takes {limit}", size(over))
            }
        }
    }
}
