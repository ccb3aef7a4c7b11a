//! The receipt, by which our output reads back as its machine without anyone parsing a helper.
//!
//! It is one JSON object: the [`target`], the machine with [`pointers`] in place of the texts that the
//! [`output`] holds anyway, and a digest of the rest of the output. Nothing here knows a field of
//! the model. Anyone can write a receipt, so the reader has to render what it says before believing it.

mod output;
mod pointers;
mod target;
mod texts;

use std::borrow::Cow;

use bootstrap_document::{Document, Finding, Findings, UnknownKeys, path};
use bootstrap_model::Machine;
use cloudinit_types::user_data::{Part, UserData};
use cloudinit_types::{CloudConfig, Jinja};
use ignition_types::Config;

pub(crate) use self::output::{
    Output, append_comment, comment_in, is_config, is_needless_header, take_file,
};
pub(crate) use self::pointers::Pointer;
use crate::native::{self, Sections};
use crate::{Engine, Target};

/// What comes before the digest, which ends the receipt.
const DIGEST: &str = ",\"digest\":\"";

/// Adds the receipt to the config that `machine` was rendered as.
pub(crate) fn add_to_ignition(config: &mut Config, machine: &Machine, target: &Target) {
    let receipt = Output::of_ignition(config).and_then(|output| write(&output, machine, target));
    config.storage.files.extend(receipt.as_deref().and_then(output::file));
}

/// Adds the receipt to the user-data that the machine of `sections` was rendered as, as the last line
/// of our config. `rendered` is that config without the native sections.
pub(crate) fn add_to_cloud_init(
    mut user_data: Vec<u8>,
    rendered: &CloudConfig,
    sections: &Sections<'_>,
    target: &Target,
) -> Vec<u8> {
    let Sections { machine, parts: given, .. } = sections;
    if !native::cloud_init::has_sections(machine) {
        let config = Cow::Borrowed(rendered);
        let jinja = if target.provider.is_some() { Jinja::Inert } else { Jinja::Off };
        let output = Output::CloudInit { parts: &[], ours: 0, config, jinja };
        write(&output, machine, target).iter().for_each(|it| append_comment(&mut user_data, it));
        return user_data;
    }
    let with_receipt = || {
        let mut message = UserData::parse(&user_data).ok()?;
        let is_ours = |part: &Part| is_config(part) && given.iter().all(|it| it.body != part.body);
        let ours = message.parts.iter().rposition(is_ours)?;
        let json = write(&Output::of_parts(&message.parts, ours)?, machine, target)?;
        append_comment(&mut message.parts[ours].body, &json);
        message.to_bytes().ok()
    };
    with_receipt().unwrap_or(user_data)
}

/// The receipt, unless a native section holds what JSON cannot, such as a number as a key.
fn write(output: &Output<'_>, machine: &Machine, target: &Target) -> Option<String> {
    let mut texts = output.texts()?;
    let mut json = String::with_capacity(2048);
    json.push('{');
    target::write(target, &mut json)?;
    json.push_str("\"machine\":");
    pointers::write(&without_other_engine(machine, target.engine), &mut texts, &mut json)?;
    let digest = texts.digest(&json);
    json.extend([DIGEST, &digest, "\"}"]);
    Some(json)
}

/// The machine without the other engine's native sections. What they say has been carried into the
/// rest of it by now.
fn without_other_engine(machine: &Machine, engine: Engine) -> Cow<'_, Machine> {
    let mut machine = Cow::Borrowed(machine);
    if engine == Engine::CloudInit && !machine.native.ignition.is_empty() {
        machine.to_mut().native.ignition = Default::default();
    } else if engine == Engine::Ignition && native::cloud_init::has_sections(&machine) {
        let native = &mut machine.to_mut().native;
        (native.cloud_config, native.jinja_config, native.parts) = Default::default();
    }
    machine
}

/// What a receipt says, with its pointers followed.
pub(crate) struct Receipt<'r> {
    pub(crate) target: Target,
    /// The facts in which the target is not a known system or platform, nor the one that was named.
    pub(crate) custom: Vec<String>,
    /// The receipt's tree, with the machine under [`Self::MACHINE`].
    pub(crate) document: Document<'r>,
    pub(crate) pointers: Vec<Pointer>,
    /// Whether the digest holds, so that nothing but whole texts of the machine has been edited.
    pub(crate) is_intact: bool,
}

impl<'r> Receipt<'r> {
    pub(crate) const MACHINE: &'static str = "machine";

    /// Reads the receipt that came with `output`, unless it is malformed.
    pub(crate) fn read(json: &'r str, output: &Output<'_>, named: Option<&Target>) -> Option<Self> {
        let mut document = Document::json(json).ok()?;
        let (target, custom) = target::read(document.root(), output.engine(), named)?;
        let (mut texts, places) = (output.texts()?, output.places()?);
        let machine = document.root_mut().get_mut(Self::MACHINE)?;
        let pointers = pointers::follow(machine, &mut texts, &places)?;
        let (before, digest) = json.trim_end().rsplit_once(DIGEST)?;
        let is_intact = digest.strip_suffix("\"}") == Some(&texts.digest(before));
        Some(Self { target, custom, document, pointers, is_intact })
    }

    /// The machine, which has not passed its rules yet.
    pub(crate) fn machine(&self) -> Result<Machine, Findings> {
        let read = self.document.read_at(&path![Self::MACHINE], UnknownKeys::Refuse).finish();
        let in_machine = |finding: Finding| {
            let path = finding.path.segments().iter().skip(1).cloned().collect();
            finding.with_path(path).unplaced()
        };
        read.map(|it| it.value).map_err(|errors| errors.map(in_machine))
    }
}
