//! Targets from a fuzzer's bytes.

use arbitrary::{Arbitrary, Result, Unstructured};
use ignition_types::Version;

use super::{Engine, Os, Pack, Platform, Provider, Target};

/// Any bytes give a target for which the empty machine renders: a known system or none, with an engine
/// and a spec that it has. No bytes give any image with Ignition.
///
/// ```
/// use arbitrary::{Arbitrary, Unstructured};
/// use bootstrap_convert::model::Machine;
/// use bootstrap_convert::{Target, render};
///
/// let target = Target::arbitrary(&mut Unstructured::new(b"bytes from a fuzzer"))?;
/// assert!(render(&Machine::new(), &target).is_ok());
/// # Ok::<(), arbitrary::Error>(())
/// ```
impl<'a> Arbitrary<'a> for Target {
    fn arbitrary(bytes: &mut Unstructured<'a>) -> Result<Self> {
        let mut target = Self::new(*bytes.choose(&Engine::ALL)?);
        target.os = maybe(bytes, Os::ALL.iter().filter(|os| os.has_engine(target.engine)))?;
        target.platform = maybe(bytes, Platform::ALL)?;
        target.pack = *bytes.choose(&[Pack::Auto, Pack::Auto, Pack::Always, Pack::Never])?;
        // Most user-data is no bootstrap data, and leaves the spec to the renderer.
        if bytes.choose_index(4)? == 3 {
            target.provider = maybe(bytes, Provider::ALL)?;
        }
        if target.engine == Engine::Ignition && bytes.choose_index(4)? == 3 {
            let newest = target.os.as_ref().and_then(Os::newest_spec);
            let is_read = |spec: &&Version| newest.is_none_or(|newest| **spec <= newest);
            let can_pack = |spec: &&Version| target.pack != Pack::Always || **spec > Version::V3_0;
            target.spec = maybe(bytes, Version::ALL.iter().filter(is_read).filter(can_pack))?;
        }
        Ok(target)
    }
}

/// One of the choices, or none of them.
fn maybe<'c, T: Clone + 'c>(
    bytes: &mut Unstructured<'_>,
    choices: impl IntoIterator<Item = &'c T>,
) -> Result<Option<T>> {
    let choices = Vec::from_iter([None].into_iter().chain(choices.into_iter().map(Some)));
    Ok(bytes.choose(&choices)?.cloned())
}
