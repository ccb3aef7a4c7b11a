//! The spec's own files.

use bootstrap_document::{InvalidValue, Path, code, path};
use bootstrap_model::{AbsolutePath, Content, Data, File, Method, Section};

use super::templated::{Tags, as_template};
use super::{Converter, simplified};
use crate::cluster_api::api::{self, ContentFormat};
use crate::cluster_api::go_template;
use crate::import::jinja::names_instance_data;

impl Converter<'_> {
    pub(super) fn files(&mut self) {
        for (index, file) in self.spec.files.iter().enumerate() {
            self.file(file, path!["files", index]);
        }
    }

    fn file(&mut self, file: &api::File, entry: Path) {
        let mode = self.field(&file.permissions, &entry, "permissions");
        let owner = self.field(&file.owner, &entry, "owner");
        let mut tags = Tags::default();
        let content = self.content(file, &entry, &mut tags).unwrap_or_default();
        let at = || entry.clone().join("path");
        if matches!(file.path.as_bytes(), [_, b':', b'/' | b'\\', ..]) {
            return self.error(code::UNSUPPORTED, at(), "Windows is not supported");
        }
        let Some(path) = self.parse::<AbsolutePath>(&simplified(&file.path), at) else { return };
        let Ok(mut converted) = File::new(path, content) else { return };
        (converted.mode, converted.owner, converted.append) = (mode, owner, file.append);
        self.add_file(converted, tags, entry);
    }

    fn content(&mut self, file: &api::File, entry: &Path, tags: &mut Tags) -> Option<Content> {
        let key = if file.content_from.is_some() { "contentFrom" } else { "content" };
        let at = || entry.clone().join(key);
        let mut content = match &file.content_from {
            Some(source) => self.secret(source, at())?.into(),
            None => file.content.clone(),
        };
        if file.content_format == ContentFormat::Template {
            let filled = match &content {
                Content::Text(text) => {
                    go_template::render(text, self.facts.control_plane_version.as_ref())
                }
                _ => Err(InvalidValue::new("a template must be text")),
            };
            content = self.checked(filled, at)?.into();
        }
        match (content, file.encoding) {
            (content, Some(encoding)) => self.checked(content.decode(encoding), at),
            (Content::Text(text), None) => {
                // A password may hold any braces.
                if file.content_from.is_none() || names_instance_data(&text) {
                    self.scan(&text, at, tags);
                }
                Some(as_block_scalar(text).into())
            }
            (bytes, None) => Some(bytes),
        }
    }

    pub(super) fn add_file(&mut self, file: File, tags: Tags, origin: Path) {
        if let (Some(field), Content::Text(text)) = (tags.field(), &file.content) {
            let entry = self.add_native("write_files", write_file(&file, text), true);
            tags.trace(&entry, &mut self.origins);
            self.origins.add(entry.clone().join("content"), field.clone());
            self.origins.add_joined(entry.clone().join("content"), tags.lines(text));
            return self.origins.add(entry, origin);
        }
        self.origins.add(path!["files", self.machine.files.len()], origin);
        // Cluster API's cloud-config removes no directory, and its Ignition config any.
        let method = if self.is_for_ignition() { Method::Replace } else { Method::ReplaceFile };
        self.machine.files.push(file.method(method));
    }
}

/// The entry of `write_files` that Cluster API would write.
fn write_file(file: &File, text: &str) -> Data {
    let fields = [
        ("path", Some(Data::Text(file.path.to_string()))),
        ("owner", file.owner.as_ref().map(|owner| Data::Text(owner.to_string()))),
        ("permissions", file.mode.map(|mode| Data::Text(mode.to_string()))),
        ("append", file.append.then_some(Data::Bool(true))),
        ("content", Some(Data::Text(as_template(text)))),
    ];
    let given =
        fields.into_iter().filter_map(|(key, value)| Some((Data::Text(key.into()), value?)));
    Data::Map(Section(given.collect()))
}

/// Cluster API writes text as a YAML block, which ends in exactly one line break unless it is empty.
pub(super) fn as_block_scalar(mut text: String) -> String {
    text.truncate(text.trim_end_matches('\n').len());
    if !text.is_empty() {
        text.push('\n');
    }
    text
}
