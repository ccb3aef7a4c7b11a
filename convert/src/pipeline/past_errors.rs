//! What a target refuses in an input that also has errors of its own.

use bootstrap_document::{Finding, Findings, Path, code};

use crate::{Input, ReadOptions, Source, Target};

/// Leaving out the value that one of these points at does not make the input readable.
const FATAL: [&str; 3] = [code::SYNTAX, code::LIMIT_EXCEEDED, code::TOO_MANY_FINDINGS];

impl<'a> Input<'a> {
    /// Like [`Self::read_layers`], for a caller that will render for `target`.
    ///
    /// ```
    /// use bootstrap_convert::{Input, Os, ReadOptions, Source, Target};
    ///
    /// let source = Source::new("node.yaml", "firstboot: v1\nhostnme: a\nfiles: [{path: /usr/a}]\n");
    /// let target = Target::for_os(Os::FLATCAR);
    /// let errors = Input::read_for(&[source], &ReadOptions::new(), &target).unwrap_err();
    /// assert_eq!([errors[0].code, errors[1].code], ["unknown-key", "read-only"]);
    /// ```
    ///
    /// # Errors
    ///
    /// Those of reading. If there is one input, and it can be read without the values at fault, also
    /// what `target` refuses in the rest.
    pub fn read_for(
        sources: &[Source<'a>],
        options: &ReadOptions,
        target: &Target,
    ) -> Result<Self, Findings> {
        Self::read_layers(sources, options).map_err(|found| {
            let refusals = in_the_rest(&found, sources, options, target).unwrap_or_default();
            found.into_iter().chain(refusals).collect()
        })
    }
}

fn in_the_rest(
    found: &Findings,
    sources: &[Source<'_>],
    options: &ReadOptions,
    target: &Target,
) -> Option<Vec<Finding>> {
    let errors: Vec<_> = found.iter().filter(|finding| finding.is_error()).collect();
    let is_fatal = |error: &&Finding| error.path == Path::root() || FATAL.contains(&error.code);
    // A path to skip holds for every layer, and would take sound values out of the others.
    if sources.len() != 1 || errors.iter().any(is_fatal) {
        return None;
    }
    let mut options = options.clone();
    options.skip.extend(errors.iter().map(|error| error.path.to_string()));
    let refusals = Input::read_layers(sources, &options).ok()?.render(target).err()?;
    // A value that has lost a part may be refused for that alone.
    let is_new = |refusal: &Finding| {
        !errors.iter().any(|error| error.path.segments().starts_with(refusal.path.segments()))
    };
    Some(refusals.into_iter().filter(|refusal| refusal.is_error() && is_new(refusal)).collect())
}
