//! Files that a layer keeps in cloud-config's `write_files`, such as those with Jinja, against those of other layers.

use std::collections::HashMap;

use bootstrap_document::{Finding, Path, code, path};

use crate::layer::{LayerPart, Merger};
use crate::{Content, Data, Layer, Native};

/// An entry that gives all of a file's content.
pub(crate) struct Whole<'l> {
    pub(crate) path: &'l str,
    /// Its place in its layer.
    at: Path,
    is_native: bool,
}

/// The entries of `write_files` that do not append.
pub(crate) fn native_files(native: &Native) -> impl Iterator<Item = Whole<'_>> {
    let sections = [("cloudConfig", &native.cloud_config), ("jinjaConfig", &native.jinja_config)];
    sections.into_iter().flat_map(|(name, section)| {
        let entries = section.records("write_files");
        let whole =
            entries.filter(|(_, it)| matches!(it.get("append"), None | Some(Data::Bool(false))));
        whole.filter_map(move |(index, entry)| {
            let at = path!["native", name, "write_files", index];
            Some(Whole { path: entry.text("path")?, at, is_native: true })
        })
    })
}

fn whole_files(layer: &Layer) -> impl Iterator<Item = Whole<'_>> {
    let files = layer.machine.files.iter().enumerate();
    let whole = files.filter(|(_, file)| !file.append && file.content != Content::default());
    let own = whole.map(|(index, file)| Whole {
        path: &file.path,
        at: path!["files", index],
        is_native: false,
    });
    own.chain(native_files(&layer.machine.native))
}

/// Whichever of two such entries is written last would win in silence. So they are a conflict, unless the later
/// layer overrides or replaces the file; the native entry that loses is then noted in `merger`.
pub(super) fn settle(parts: &[LayerPart<'_, Native>], merger: &mut Merger) {
    if parts.iter().all(|part| native_files(&part.layer.machine.native).next().is_none()) {
        return;
    }
    let mut earlier: HashMap<&str, Vec<(Path, bool)>> = HashMap::new();
    for LayerPart { layer, at, .. } in parts {
        let in_layer =
            |inner: &Path| Path::root().concat(&at.segments()[..1]).concat(inner.segments());
        let mut drop_earlier = |path: &str| {
            merger.overridden.extend(earlier.remove(path).into_iter().flatten().map(|(at, _)| at));
        };
        for steps in layer.replace.iter().chain(&layer.remove).map(|selector| selector.steps()) {
            if let ["files", path] | ["files", path, "content"] =
                Vec::from_iter(steps.iter().map(String::as_str))[..]
            {
                drop_earlier(path);
            }
        }
        whole_files(layer).filter(|_| layer.overrides).for_each(|file| drop_earlier(file.path));
        for file in whole_files(layer) {
            // Two files of the model merge field by field.
            let last = earlier.get(file.path).and_then(|entries| entries.last());
            if let Some((other, _)) = last.filter(|(_, is_native)| *is_native || file.is_native) {
                let message = format!("an earlier layer writes `{}` too", file.path.escape_debug());
                let finding = Finding::error(code::CONFLICT, in_layer(&file.at), message);
                merger.report(finding.other(other.clone()).help("keep one of the two"));
            }
        }
        for file in whole_files(layer) {
            earlier.entry(file.path).or_default().push((in_layer(&file.at), file.is_native));
        }
    }
}
