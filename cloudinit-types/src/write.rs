//! A config as the text that cloud-init reads.

use bootstrap_document::yaml::{WriteError, Writer};
use serde::Serialize;

use crate::header::{HEADER, MIME_MARK, passes_for_mime};
use crate::{CloudConfig, jinja};

/// Whether a config is a Jinja template, which cloud-init renders before it parses the YAML.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Jinja {
    /// There is no Jinja header, and all text arrives as it is.
    #[default]
    Off,
    /// There is a Jinja header, but Jinja finds no tag, so all text still arrives as it is.
    Inert,
    /// There is a Jinja header, and every string is Jinja source whose tags are written verbatim.
    /// Put ordinary text through [`jinja::escape`].
    Live,
}

impl Jinja {
    /// Any mapping as the text of a config, as [`CloudConfig::to_yaml_with`] writes one.
    #[doc(hidden)]
    pub fn write(self, keys: &impl Serialize) -> Result<String, WriteError> {
        headed(HEADER, keys, self, 2048)
    }
}

impl CloudConfig {
    /// The config as user-data: `#cloud-config`, then YAML that cloud-init reads back unchanged.
    /// Fails only if a key in an `extra` mapping is itself a list or mapping.
    pub fn to_yaml(&self) -> Result<String, WriteError> {
        self.to_yaml_with(Jinja::Off)
    }

    /// As [`Self::to_yaml`], with or without the Jinja header.
    pub fn to_yaml_with(&self, jinja: Jinja) -> Result<String, WriteError> {
        let contents =
            self.write_files.iter().map(|file| file.content.as_ref().map_or(0, String::len));
        headed(
            HEADER,
            self,
            jinja,
            contents.map(|size| size + size / 4 + 128).sum::<usize>() + 2048,
        )
    }
}

/// Writes `value` under its header, in a buffer that starts with `capacity` bytes.
pub(crate) fn headed(
    header: &str,
    value: &impl Serialize,
    jinja: Jinja,
    capacity: usize,
) -> Result<String, WriteError> {
    let mut text = String::with_capacity(capacity);
    if jinja != Jinja::Off {
        text.extend([jinja::HEADER, "\n"]);
    }
    text.extend([header, "\n"]);
    let body = text.len();
    let (writer, hidden): (_, &[_]) = match jinja {
        Jinja::Off => (Writer::new(), &[]),
        Jinja::Inert => (Writer::new(), &jinja::OPENERS),
        Jinja::Live => (Writer::new().keeping_tags(jinja::find_tag), &[]),
    };
    writer.hiding(hidden).append(&mut text, value)?;
    if passes_for_mime(text.as_bytes()) {
        text.truncate(body);
        // Without the colon, since a key gets its colon from the writer.
        writer.hiding(&[hidden, &[MIME_MARK]].concat()).append(&mut text, value)?;
    }
    Ok(text)
}
