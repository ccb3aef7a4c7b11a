//! Conflicts between layers, told to the author who can settle them.

use bootstrap_document::{Finding, Segment};
use bootstrap_model::Layer;

use super::layers::Text;

/// A conflict with a value in code is placed in the text. An author who cannot add a model file gets
/// another remedy than `replace`. The finding's paths start with the number of a layer.
pub(super) fn for_its_author(mut finding: Finding, texts: &[Text<'_>]) -> Finding {
    let text_of = |finding: &Finding| match finding.path.segments() {
        [Segment::Index(layer), ..] => texts.get(*layer),
        _ => None,
    };
    let Some((later, earlier)) = text_of(&finding).zip(finding.other.as_ref().and_then(text_of))
    else {
        return finding;
    };
    let Some(selector) = Layer::selector_in(&finding).filter(|_| !later.can_replace()) else {
        return finding;
    };
    finding.help =
        Some(format!("give `{selector}` the same value in both, or leave it out").into());
    let details = &mut *finding;
    if let Some(other) = details.other.as_mut().filter(|_| later.is_value() && !earlier.is_value())
    {
        std::mem::swap(&mut details.path, &mut other.path);
        details.message = "a later layer sets this differently".into();
    }
    finding
}
