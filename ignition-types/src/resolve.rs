//! Inline children, taken into the config that holds them.

use bootstrap_document::{Path, code, limits, path};

use crate::read::tree_of_spec_2;
use crate::{Config, Finding, Findings, Outcome, Resource, Severity, spec2};

/// Levels of configs inside configs that [`Config::resolve_inline`] follows.
pub const NESTED_DEPTH: usize = 16;
/// Configs that one call of [`Config::resolve_inline`] unpacks.
pub const NESTED_CONFIGS: usize = 256;

/// Values that all merges together go through. Each goes through all that has been merged before it.
const MERGED_VALUES: usize = 4 * limits::VALUES;

impl Config {
    /// The one config that Ignition would make of this and the children that it holds in data
    /// URLs under `ignition.config`, and of theirs. Each child is validated, and so is the result.
    ///
    /// Nothing is fetched. A remote child stays in `ignition.config`, and so do a merged child that
    /// has one and all merged after it, since their order matters. The meaning is the same either
    /// way, and `ignition.config.is_empty()` tells whether anything is left.
    ///
    /// A child of spec 2 is translated, with a warning, since only Flatcar would read it.
    ///
    /// A finding about a child has the path of its source and then the path within it. The
    /// children together may be as large as one input, within [`NESTED_DEPTH`] and
    /// [`NESTED_CONFIGS`].
    ///
    /// ```
    /// use ignition_types::{Config, Resource, User};
    ///
    /// let mut inner = Config::default();
    /// inner.passwd.users.push(User::new("core"));
    /// let mut outer = Config::default();
    /// outer.ignition.config.replace = Resource::gzipped(inner.to_json().as_bytes());
    /// assert_eq!(outer.resolve_inline()?.value, inner);
    /// # Ok::<(), ignition_types::Findings>(())
    /// ```
    pub fn resolve_inline(self) -> Outcome<Self> {
        Resolver::default().finish(self)
    }
}

/// [`Config::resolve_inline`] for a config that was of spec 2, whose children are expected to be so too.
pub(crate) fn in_translation(config: Config) -> Outcome<Config> {
    Resolver { expects_spec_2: true, ..Resolver::default() }.finish(config)
}

#[derive(Default)]
struct Resolver {
    expects_spec_2: bool,
    configs: usize,
    bytes: usize,
    values: usize,
    merged_values: usize,
    /// Whether a limit or damaged data has ended the work.
    stopped: bool,
    findings: Findings,
}

impl Resolver {
    fn finish(mut self, config: Config) -> Outcome<Config> {
        let resolved = self.resolve(config, &Path::root(), 0);
        if !self.findings.has_errors() {
            // Each part's warnings have been given at its own path.
            let found = resolved.ignitions_findings();
            self.findings.extend(found.into_iter().filter(Finding::is_error));
        }
        self.findings.conclude(resolved)
    }

    fn resolve(&mut self, mut config: Config, base: &Path, depth: usize) -> Config {
        let children = base.concat(path!["ignition", "config"].segments());
        if config.ignition.config.replace.source.is_some() {
            let at = children.join("replace");
            return self.child(&config.ignition.config.replace, at, depth).unwrap_or(config);
        }
        // Without a source, it means nothing.
        config.ignition.config.replace = Resource::default();
        let (mut left, references) =
            (Vec::new(), std::mem::take(&mut config.ignition.config.merge));
        let own = if references.len() > 4 { values_in(config.to_json().as_bytes()) } else { 0 };
        let before = self.values;
        for (index, reference) in references.into_iter().enumerate() {
            match self.child(&reference, children.clone().join("merge").join(index), depth) {
                Some(child) if left.is_empty() && child.ignition.config.is_empty() => {
                    self.merged_values += own + self.values - before;
                    config = config.merge_as_ignition(child)
                }
                _ => left.push(reference),
            }
        }
        config.ignition.config.merge = left;
        config
    }

    /// The child, resolved in turn, unless it is remote or at fault.
    fn child(&mut self, reference: &Resource, at: Path, depth: usize) -> Option<Config> {
        if self.stopped {
            return None;
        }
        let at = at.join("source");
        let json = self.unpack(reference, &at, depth).unwrap_or_else(|finding| {
            self.findings.push(finding);
            self.stopped = true;
            None
        })?;
        let mut found = Findings::new();
        let child = found.absorb(self.read(&json));
        drop(json);
        // Merging drops the special bits of an older spec, and with them the sign of a misread mode.
        found.extend(child.iter().flat_map(Config::misread_modes));
        self.findings.extend(found.map(|finding| finding.under(&at).unplaced()));
        Some(self.resolve(child?, &at, depth + 1))
    }

    fn read(&self, json: &[u8]) -> Outcome<Config> {
        Config::parse_bytes(json).or_else(|refusal| {
            let Some((document, spec)) = tree_of_spec_2(json, &refusal) else {
                return Err(refusal);
            };
            let mut read = spec2::translate(document, spec)?.map(|(config, _)| config);
            if !self.expects_spec_2 {
                read.warnings.extend(refusal.map(|it| it.with_severity(Severity::Warning)));
            }
            Ok(read)
        })
    }

    fn unpack(
        &mut self,
        reference: &Resource,
        at: &Path,
        depth: usize,
    ) -> Result<Option<Vec<u8>>, Finding> {
        let json = reference
            .inline_bytes(limits::DECOMPRESSED_BYTES - self.bytes)
            .map_err(|error| error.finding(code::UNREADABLE_CONFIG, at.clone()))?;
        let Some(json) = json else { return Ok(None) };
        self.configs += 1;
        self.bytes += json.len();
        self.values += values_in(&json);
        let message = if depth >= NESTED_DEPTH {
            format!("configs are nested deeper than the limit of {NESTED_DEPTH} levels")
        } else if self.configs > NESTED_CONFIGS {
            format!("there are more nested configs than the limit of {NESTED_CONFIGS}")
        } else if self.values > limits::VALUES {
            format!("the nested configs hold more than the limit of {} values", limits::VALUES)
        } else if self.merged_values > MERGED_VALUES {
            format!("merging the nested configs takes more than the limit of {MERGED_VALUES} steps")
        } else {
            return Ok(Some(json));
        };
        Err(Finding::error(code::LIMIT_EXCEEDED, at.clone(), message))
    }
}

/// Only mappings and strings take up room in a config.
fn values_in(json: &[u8]) -> usize {
    let count = |byte| memchr::memchr_iter(byte, json).count();
    count(b'{') + count(b'"') / 2
}
