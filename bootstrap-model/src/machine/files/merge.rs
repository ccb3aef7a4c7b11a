//! How the files, directories and links of several layers merge. A later layer can add to a file's content.

use std::borrow::Cow;

use bootstrap_document::{Finding, code};

use crate::layer::{
    Choice, Entry, LayerPart, Merge, Merger, Strategy, merge_by_field, not_overridden,
};
use crate::machine::metadata::merge::check_file;
use crate::{AbsolutePath, Content, Directory, File, InvalidValue, Link, LinkTarget, Method};

merge_by_field! {
    Directory by path { path, mode, owner }
    Link by path { path, target, hard, owner, method }
}

impl Merge for AbsolutePath {}
impl Merge for LinkTarget {}
impl Choice for Method {}

impl Entry for File {
    fn key(&self, _: usize) -> Cow<'_, str> {
        self.path.as_str().into()
    }
}

impl Merge for File {
    fn combine(parts: &[LayerPart<'_, Self>], merger: &mut Merger) -> Option<Self> {
        let path = merger.field("path", parts, |file| &file.path, &Strategy::OF_TYPE);
        // To append must not open what an earlier layer wrote, and a cloud-config implies a mode when it appends.
        let is_whole = |part: &LayerPart<'_, Self>| part.value.is_none_or(|file| !file.append);
        let guarded = Vec::from_iter(parts.iter().map(|part| part.overriding_if(is_whole(part))));
        let mode = merger.field("mode", &guarded, |file| &file.mode, &Strategy::OF_TYPE);
        let owner = merger.field("owner", &guarded, |file| &file.owner, &Strategy::OF_TYPE);
        let metadata = merger.field(
            "metadata",
            not_overridden(parts, gives_whole),
            |file| &file.metadata,
            &Strategy::OF_TYPE,
        );
        let (content, append) = merger.field("content", parts, |file| file, &CONTENT)?;
        let (path, mode, owner, metadata) = (path?, mode?, owner?, metadata?);
        Some(Self { path, content, mode, owner, append, method: method(parts), metadata })
    }
}

/// The method that gives each layer what it asks for, and removes no more from the image than some
/// layer would. A layer that only sets the mode or the owner does not choose the method. But if that
/// mode makes the file private, the method is not `plain`: `write_files` cannot keep a file private.
fn method(parts: &[LayerPart<'_, File>]) -> Method {
    let methods = parts.iter().filter_map(|part| {
        let file = part.value?;
        let method = part.layer.machine.method_of(file);
        let has_a_say = file.content != Content::default()
            || method != Method::Replace && !(method == Method::Create && file.append);
        has_a_say.then_some((method, file.append))
    });
    let joined = methods.reduce(|(earlier, appends), (later, adds)| {
        let method = match (earlier, later) {
            _ if earlier == later => earlier,
            _ if earlier.is_plain() && later.is_plain() => Method::Deferred,
            // The file that is added to may be a package's.
            (Method::Deferred, _) if adds => earlier,
            (_, Method::Deferred) if appends => later,
            (Method::Replace | Method::Overwrite, _) => earlier,
            (_, Method::Replace | Method::Overwrite) if !adds => later,
            (Method::Create, _) if adds => Method::Create,
            _ => Method::ReplaceFile,
        };
        (method, appends)
    });
    let is_private = |part: &LayerPart<'_, File>| {
        part.value.is_some_and(|file| {
            !part.layer.machine.method_of(file).is_plain()
                && file.mode.is_some_and(|mode| mode.bits() & 0o044 != 0o044)
        })
    };
    match joined.map(|(method, _)| method).unwrap_or_default() {
        Method::Plain if parts.iter().any(is_private) => Method::ReplaceFile,
        method => method,
    }
}

/// The content, and whether it is still to be appended to the image's file.
const CONTENT: Strategy<File, (Content, bool)> = Strategy {
    is_set: |file| file.content != Content::default(),
    exists: |(content, _)| *content != Content::default(),
    combine: content,
};

/// Whether a layer gives all of the file's content, even if that is empty.
fn gives_whole(part: &LayerPart<'_, File>, file: &File) -> bool {
    !file.append && (file.content != Content::default() || part.is_written() != Some(false))
}

fn content(parts: &[LayerPart<'_, File>], merger: &mut Merger) -> Option<(Content, bool)> {
    let parts = not_overridden(parts, gives_whole);
    let files = parts.iter().filter_map(|part| Some((part, part.value?)));
    let append = files.clone().any(|(_, file)| file.append);
    let mut given = files.clone().filter(|(part, file)| match file.append {
        true => file.content != Content::default(),
        false => gives_whole(part, file),
    });
    let Some((first, base)) = given.next() else { return Some((Content::default(), append)) };
    merger.set_origin(first);
    if matches!(base.content, Content::Remote(_)) {
        merger.set_alias_origin("source", first);
    }
    let all = given.clone().chain([(first, base)]);
    if given.clone().next().is_some() && all.clone().any(|(_, file)| !file.metadata.is_empty()) {
        let bytes = all
            .clone()
            .map(|(_, file)| decompressed(&file.content, &mut merger.budget).unwrap_or_default());
        let texts: Vec<_> =
            bytes.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).collect();
        check_file(all.zip(&texts).map(|((part, file), text)| (part, file, &**text)), merger);
    }
    let mut content = base.content.clone();
    for (part, file) in given {
        if file.append {
            if let Err(error) = extend(&mut content, &file.content, &mut merger.budget) {
                let message = format!("this cannot be joined to an earlier layer's file: {error}");
                let finding = Finding::error(code::CONFLICT, part.at.clone(), message);
                merger.report(finding.other(first.at.clone()));
            }
        } else if base.append || !is_same(&base.content, &file.content, &mut merger.budget) {
            merger.conflict(first, part);
        }
    }
    if let Content::Bytes(bytes) = content {
        content = bytes.into();
    }
    Some((content, base.append))
}

fn is_same(one: &Content, other: &Content, budget: &mut usize) -> bool {
    one == other
        || matches!((decompressed(one, budget), decompressed(other, budget)), (Ok(one), Ok(other)) if one == other)
}

fn extend(content: &mut Content, more: &Content, budget: &mut usize) -> Result<(), InvalidValue> {
    let more = decompressed(more, budget)?;
    match content {
        Content::Bytes(bytes) => bytes.extend(more),
        other => *other = Content::Bytes([decompressed(other, budget)?, more].concat()),
    }
    Ok(())
}

/// One limit covers all files, so that many small bombs do not add up to a large one.
fn decompressed(content: &Content, budget: &mut usize) -> Result<Vec<u8>, InvalidValue> {
    let bytes = content.bytes(*budget).map(Vec::from);
    if matches!(content, Content::Gzip(_)) {
        *budget = bytes.as_ref().map_or(0, |bytes| budget.saturating_sub(bytes.len()));
    }
    bytes
}
