//! Model files, the one format that can say how it joins earlier layers.

use bootstrap_document::yaml::Dialect;
use bootstrap_document::{Document, Outcome};
use bootstrap_model::{Layer, Machine};

use super::Context;
use super::layers::{Read, Text};
use super::origins::Origins;

pub(super) fn read<'a>(bytes: &'a [u8], context: Context<'_>) -> Outcome<Read<'a>> {
    let mut document = Document::yaml(bootstrap_document::text(bytes)?, Dialect::Firstboot)?;
    let is_checked = context.is_alone && !Layer::is_needed_for(&document);
    let layer = match is_checked {
        true => Machine::from_document(&mut document)?.map(Layer::new),
        false => Layer::from_document(&mut document)?,
    };
    let text = Text::new(context, Origins::default(), document.into());
    Ok(layer.map(|layer| Read { layer, text, has_own_names: true, is_checked }))
}
