//! The spelling of keys.

use std::borrow::Cow;

/// A snake_case name as Ignition and the model spell it: `size_mib` is `sizeMiB`.
pub fn camel_case(name: &str) -> Cow<'_, str> {
    let Some((first, rest)) = name.split_once('_') else { return name.into() };
    let mut spelt = String::from(first);
    for word in rest.split('_') {
        let mut letters = if word == "mib" { "miB" } else { word }.chars();
        spelt.extend(letters.next().map(|first| first.to_ascii_uppercase()));
        spelt.push_str(letters.as_str());
    }
    spelt.into()
}
