//! What user-data says, however it is packed, and the place of the receipt in it.
//!
//! cloud-config has the receipt as a comment. An Ignition config has it as a parameter in the data
//! URL of an empty file, and Ignition writes no parameter to the disk. So nothing in a receipt
//! outlives the scripts and environments that the boot removes.

use std::borrow::Cow;
use std::fmt::Write;

use bootstrap_document::walk::{Event, walk};
use bootstrap_document::{Path, Segment};
use cloudinit_types::user_data::{Part, PartKind};
use cloudinit_types::{CloudConfig, Command, Jinja};
use ignition_types::{self as ign, Config, Source};

use super::texts::Texts;
use crate::Engine;
use crate::native::cloud_init::inert_config;

const COMMENT: &str = "\n# firstboot receipt: ";
const FILE: &str = "/var/lib/firstboot/receipt";
const URL_START: &str = "data:;receipt=";
/// Every helper of any release has this in its name or its text.
const HELPER_MARK: &str = "firstboot";

/// User-data without its receipt.
#[derive(Clone)]
#[expect(clippy::large_enum_variant, reason = "there are never more than a few")]
pub(crate) enum Output<'o> {
    Ignition(Cow<'o, Config>),
    CloudInit {
        /// All parts, or none if the config is all there is.
        parts: &'o [Part],
        /// The place among them of the config that has the receipt.
        ours: usize,
        config: Cow<'o, CloudConfig>,
        jinja: Jinja,
    },
}

impl<'o> Output<'o> {
    /// The config as a reader has it, with its inline children merged.
    pub(crate) fn of_ignition(config: &'o Config) -> Option<Self> {
        Some(Self::Ignition(match config.ignition.config.is_empty() {
            true => Cow::Borrowed(config),
            false => Cow::Owned(config.clone().resolve_inline().ok()?.value),
        }))
    }

    /// These parts, if the one at `ours` is a valid config.
    pub(crate) fn of_parts(parts: &'o [Part], ours: usize) -> Option<Self> {
        let text = str::from_utf8(&parts.get(ours)?.body).ok()?;
        let inert = inert_config(text);
        let source = cloudinit_types::Source::new(inert.unwrap_or(text)).ok()?;
        let jinja = if inert.is_some() { Jinja::Inert } else { source.jinja() };
        let config = Cow::Owned(source.read().ok()?.value);
        Some(Self::CloudInit { parts, ours, config, jinja })
    }

    pub(super) fn engine(&self) -> Engine {
        match self {
            Self::Ignition(_) => Engine::Ignition,
            Self::CloudInit { .. } => Engine::CloudInit,
        }
    }

    /// Whether the engine would do the same for both.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        self.texts().is_some_and(|texts| Some(texts) == other.texts())
    }

    /// The output without any entry that may be a helper.
    pub(crate) fn without_helpers(&self) -> Self {
        let is_marked = |text: &str| text.contains(HELPER_MARK);
        let mut output = self.clone();
        match &mut output {
            Self::Ignition(config) => {
                let Config { storage, systemd, .. } = config.to_mut();
                storage.files.retain(|file| !is_marked(&file.path));
                storage.directories.retain(|directory| !is_marked(&directory.path));
                storage.links.retain(|link| !is_marked(&link.path));
                systemd.units.retain_mut(|unit| {
                    unit.dropins.retain(|dropin| !is_marked(&dropin.name));
                    let is_ours =
                        is_marked(&unit.name) || unit.contents.as_deref().is_some_and(is_marked);
                    !is_ours && *unit != ign::Unit::new(unit.name.clone())
                });
            }
            Self::CloudInit { config, .. } => {
                let CloudConfig { write_files, bootcmd, runcmd, .. } = config.to_mut();
                write_files.retain(|file| {
                    let is_unit = file.path.starts_with(bootstrap_model::Unit::DIRECTORY);
                    !(is_marked(&file.path)
                        || is_unit && file.content.as_deref().is_some_and(is_marked))
                });
                for commands in [bootcmd, runcmd] {
                    commands.retain(|it| !matches!(it, Command::Shell(line) if is_marked(line)));
                }
            }
        }
        output
    }

    fn walk(&self, sink: &mut impl FnMut(Event<'_>)) -> Option<()> {
        let (parts, ours, config, jinja) = match self {
            Self::Ignition(config) => return walk(config, sink),
            Self::CloudInit { parts, ours, config, jinja } => (parts, *ours, config, jinja),
        };
        [Event::Map, Event::Key("parts"), Event::List].into_iter().for_each(&mut *sink);
        for index in 0..parts.len().max(1) {
            match index == ours {
                true => walk(config, sink)?,
                false => sink(Event::Bytes(&parts[index].body)),
            }
        }
        sink(Event::End);
        // The labels of the parts are given as keys, so that they take no numbers among the texts.
        [Event::Key("jinja"), Event::Bool(*jinja != Jinja::Off)].into_iter().for_each(&mut *sink);
        for (index, part) in parts.iter().enumerate() {
            let kind = part.kind().filter(|_| index != ours);
            let headers = part.headers.iter().filter(|(name, _)| !is_needless_header(name, parts));
            let labels = kind.iter().map(|kind| ("type", kind.mime_type()));
            let labels = labels.chain(part.filename.as_deref().map(|name| ("name", name)));
            for (name, value) in labels.chain(headers.map(|(name, value)| (&**name, &**value))) {
                sink(Event::Key(&format!("{index} {name}: {value}")));
                sink(Event::Null);
            }
        }
        sink(Event::End);
        Some(())
    }

    pub(super) fn texts(&self) -> Option<Texts<'_>> {
        let files = match self {
            Self::Ignition(_) => &[],
            Self::CloudInit { config, .. } => config.write_files.as_slice(),
        };
        // A serialiser is lent each text only for a moment. Contents are known by their address instead.
        let contents = files.iter().filter_map(|file| file.content.as_deref());
        let mut contents = contents.filter(|text| !text.is_empty()).peekable();
        let (mut texts, mut is_source) = (Texts::new(), false);
        let is_ignition = self.engine() == Engine::Ignition;
        self.walk(&mut |event| {
            let Event::Text(text) = event else {
                is_source = is_ignition && matches!(event, Event::Key("source"));
                return texts.add(event);
            };
            if let Some(content) = contents.next_if(|content| std::ptr::eq(*content, text)) {
                return texts.add_borrowed(content.as_bytes());
            }
            // Packing spells data URLs anew.
            match is_source.then(|| Source::new(text).ok()?.inline_bytes()).flatten() {
                Some(bytes) => {
                    texts.add(Event::Key("data"));
                    texts.add(Event::Bytes(&bytes));
                }
                None => texts.add(event),
            }
        })?;
        Some(texts)
    }

    /// The path of each text.
    pub(super) fn places(&self) -> Option<Vec<Option<Path>>> {
        let (mut places, mut at) = (Vec::new(), Vec::<Segment>::new());
        self.walk(&mut |event| {
            match event {
                Event::Map => return at.push("".into()),
                Event::List => return at.push(0.into()),
                Event::Key(key) => {
                    return at.last_mut().into_iter().for_each(|it| *it = key.to_owned().into());
                }
                Event::End => _ = at.pop(),
                Event::Text(_) | Event::Bytes(_) => {
                    places.push(is_worth_locating(&at).then(|| Path::root().concat(&at)));
                }
                _ => {}
            }
            if let Some(Segment::Index(index)) = at.last_mut() {
                *index += 1;
            }
        })?;
        Some(places)
    }
}

/// Whether a path is short enough to keep one for each text. Only native sections have longer ones.
pub(super) fn is_worth_locating(steps: &[Segment]) -> bool {
    steps.len() <= 8 && steps.iter().all(|it| !matches!(it, Segment::Key(key) if key.len() > 64))
}

/// Whether a header can be lost without harm, as it is by packing: a lone config has nothing to merge with.
pub(crate) fn is_needless_header(name: &str, parts: &[Part]) -> bool {
    let is_script =
        |part: &&Part| part.body.starts_with(b"#!") || part.kind() == Some(PartKind::Boothook);
    name.eq_ignore_ascii_case("Merge-Type") && parts.iter().filter(|it| !is_script(it)).count() < 2
}

/// Whether the part is a cloud-config, or a template for one.
pub(crate) fn is_config(part: &Part) -> bool {
    part.rendered_kind() == Some(PartKind::CloudConfig)
}

/// Appends the receipt to a config, which ends in a newline.
pub(crate) fn append_comment(config: &mut Vec<u8>, json: &str) {
    config.reserve_exact(COMMENT.len() + json.len());
    [&COMMENT[1..], json, "\n"].iter().for_each(|it| config.extend_from_slice(it.as_bytes()));
}

/// The receipt in a part, if that is a config with one.
pub(crate) fn comment_in(part: &Part) -> Option<&str> {
    let text = str::from_utf8(&part.body).ok().filter(|_| is_config(part))?;
    // This search is the quicker one, and most input has no receipt.
    text.contains(COMMENT).then(|| text.rsplit_once(COMMENT)?.1.lines().next())?
}

/// The entry that holds a receipt.
pub(super) fn file(json: &str) -> Option<ign::File> {
    let mut url = String::from(URL_START);
    for byte in json.bytes() {
        match byte.is_ascii_alphanumeric() || b"*-._".contains(&byte) {
            true => url.push(byte.into()),
            false => _ = write!(url, "%{byte:02X}"),
        }
    }
    let mut file = ign::File::new(ign::AbsolutePath::new(FILE).ok()?);
    (file.contents, file.overwrite) = (Source::new(url + ",").ok()?.into(), Some(true));
    Some(file)
}

/// Takes the receipt out of a config, and gives its place among the files too. An entry that does
/// more than hold one stays.
pub(crate) fn take_file(config: &mut Config) -> Option<(usize, String)> {
    let files = &mut config.storage.files;
    let place = files.iter().rposition(|file| file.path.as_str() == FILE)?;
    let source = files[place].contents.source.as_ref()?;
    let escaped = source.strip_prefix(URL_START)?.strip_suffix(',')?;
    let json = Source::new(format!("data:,{escaped}")).ok()?.inline_bytes()?;
    let json = String::from_utf8(json).ok()?;
    (file(&json)? == files[place]).then(|| files.remove(place))?;
    Some((place, json))
}
