//! A machine's serialized form, with all content decoded and decompressed.

use std::mem::take;

use bootstrap_document::limits;
use bootstrap_document::yaml::Dialect;
use bootstrap_document::{Document, gzip};
use bootstrap_model::{Content, Data, Encoding, Machine, Mode, Section};
use cloudinit_types::user_data::PartKind;
use ignition_types::Source;

/// Lists of either engine whose order changes nothing, unless two entries are for one thing.
#[rustfmt::skip]
const UNORDERED: [&str; 14] = [
    "directories", "disks", "dropins", "files", "filesystems", "links", "luks", "packages", "raid",
    "shouldNotExist", "sshAuthorizedKeys", "ssh_authorized_keys", "units", "write_files",
];

pub(super) fn decoded(mut machine: Machine) -> Section {
    let mut decoder = Decoder { room: limits::DECOMPRESSED_BYTES };
    // Content and native sections are taken out and put back afterwards, since each is decoded on
    // the way, and copying long texts is slow.
    let is_inline = |content: &Content| !matches!(content, Content::Remote(_));
    let contents: Vec<_> = (machine.files.iter_mut())
        .map(|file| is_inline(&file.content).then(|| decoder.content(take(&mut file.content))))
        .collect();
    let user_keys: Vec<_> = machine.users.iter_mut().map(|it| take(&mut it.cloud_config)).collect();
    let parts = crate::native::cloud_init::parts(&machine.native, &mut crate::Findings::new());
    let native = &mut machine.native;
    for part in &mut native.parts {
        (part.content, part.encoding) = Default::default();
    }
    let sections = [
        ("ignition", take(&mut native.ignition)),
        ("cloudConfig", take(&mut native.cloud_config)),
        ("jinjaConfig", take(&mut native.jinja_config)),
    ];

    let mut root = Section::of_machine(&machine);
    for (file, content) in records(&mut root, "files").zip(contents) {
        content.into_iter().for_each(|content| set(file, "content", content));
    }
    for (user, keys) in records(&mut root, "users").zip(user_keys).filter(|(_, it)| !it.is_empty())
    {
        set(user, "cloudConfig", Data::Map(keys));
    }
    let mut native = match root.remove("native") {
        Some(Data::Map(native)) => native,
        _ => Section::default(),
    };
    for (record, part) in records(&mut native, "parts").zip(parts) {
        if let Some(kind) = part.kind() {
            set(record, "type", Data::Text(kind.mime_type().into()));
        }
        let urls: Vec<_> =
            part.included_urls().into_iter().map(|it| Data::Text(it.into())).collect();
        let is_config = matches!(part.kind(), Some(PartKind::CloudConfig));
        match is_config.then(|| decoder.config(&part.body)).flatten() {
            Some(config) => set(record, "config", Data::Map(config)),
            None if urls.is_empty() => set(record, "content", text_or_bytes(part.body)),
            None => set(record, "urls", Data::List(urls)),
        }
    }
    for (key, mut section) in sections.into_iter().filter(|(_, section)| !section.is_empty()) {
        decoder.normalize(&mut section);
        set(&mut native, key, Data::Map(section));
    }
    if !native.is_empty() {
        set(&mut root, "native", Data::Map(native));
    }
    root
}

struct Decoder {
    /// How much more may be decompressed. What does not fit stays as it is.
    room: usize,
}

impl Decoder {
    fn decompress(&mut self, data: &[u8]) -> Option<Vec<u8>> {
        // A failure may have cost all the room, so it leaves none.
        let room = take(&mut self.room);
        let bytes = gzip::decompress(data, room).ok()?;
        self.room = room.saturating_sub(bytes.len());
        Some(bytes)
    }

    fn content(&mut self, content: Content) -> Data {
        match content {
            Content::Text(text) => Data::Text(text),
            Content::Bytes(bytes) => text_or_bytes(bytes),
            Content::Gzip(data) => text_or_bytes(self.decompress(&data).unwrap_or(data)),
            _ => Data::Null,
        }
    }

    fn config(&mut self, body: &[u8]) -> Option<Section> {
        let document = Document::yaml(str::from_utf8(body).ok()?, Dialect::CloudInit).ok()?;
        let mut config = Some(Section::from(document.root())).filter(|it| !it.is_empty())?;
        self.normalize(&mut config);
        Some(config)
    }

    /// Decodes each file of an engine's own section, spells each mode alike, and sorts what has no order.
    fn normalize(&mut self, record: &mut Section) {
        if let Some(content) = self.written_file(record) {
            record.remove("encoding");
            set(record, "content", content);
        }
        let has_path = record.get("path").is_some();
        for (key, data) in &mut record.0 {
            let is_mode = has_path && matches!(key.as_str(), Some("mode" | "permissions"));
            match mode(data).filter(|_| is_mode) {
                Some(mode) => *data = Data::Text(mode.to_string()),
                None => self.value(data),
            }
            if let (Data::List(items), Some(name)) = (data, key.as_str())
                && UNORDERED.contains(&name)
            {
                sort(items);
            }
        }
    }

    fn value(&mut self, data: &mut Data) {
        match data {
            Data::List(items) => items.iter_mut().for_each(|item| self.value(item)),
            Data::Map(record) => match self.resource(record) {
                Some(content) => *data = content,
                None => self.normalize(record),
            },
            _ => {}
        }
    }

    /// The content of an entry of `write_files` that has an encoding.
    fn written_file(&mut self, record: &Section) -> Option<Data> {
        let encoding = match record.text("encoding")? {
            "b64" | "base64" => Encoding::Base64,
            "gz" | "gzip" => Encoding::Gzip,
            "gz+b64" | "gz+base64" | "gzip+b64" | "gzip+base64" => Encoding::GzipBase64,
            "text/plain" => return record.get("content").cloned(),
            _ => return None,
        };
        let encoded = match record.get("content")? {
            Data::Text(text) => Content::from(text.as_str()),
            Data::Bytes(bytes) => Content::from(bytes.as_slice()),
            _ => return None,
        };
        Some(self.content(encoded.decode(encoding).ok()?))
    }

    /// What one of Ignition's resources holds in a data URL.
    fn resource(&mut self, record: &Section) -> Option<Data> {
        let is_known = |(key, _): &(Data, Data)| {
            matches!(key.as_str(), Some("source" | "compression" | "verification"))
        };
        let url = record.text("source").filter(|_| record.0.iter().all(is_known))?;
        let bytes = Source::new(url).ok()?.inline_bytes()?;
        match record.text("compression") {
            Some("gzip") => self.decompress(&bytes).map(text_or_bytes),
            _ => Some(text_or_bytes(bytes)),
        }
    }
}

/// Sorts records by their identities, or texts. Any other list keeps its order.
fn sort(items: &mut [Data]) {
    if super::identities(items).is_some() {
        items.sort_by_cached_key(|item| super::identity(item).map(|(_, key)| key));
    } else if items.iter().all(|item| item.as_str().is_some()) {
        items.sort_by(|a, b| a.as_str().cmp(&b.as_str()));
    }
}

/// A mode in octal text, or as the number that both engines take it for.
pub(super) fn mode(data: &Data) -> Option<Mode> {
    match data {
        Data::Text(text) => text.parse().ok(),
        Data::Integer(bits) => Mode::new(u32::try_from(*bits).ok()?).ok(),
        _ => None,
    }
}

fn text_or_bytes(bytes: Vec<u8>) -> Data {
    String::from_utf8(bytes).map_or_else(|error| Data::Bytes(error.into_bytes()), Data::Text)
}

fn records<'s>(record: &'s mut Section, list: &str) -> impl Iterator<Item = &'s mut Section> {
    let items =
        if let Some(Data::List(items)) = record.get_mut(list) { &mut items[..] } else { &mut [] };
    items
        .iter_mut()
        .filter_map(|item| if let Data::Map(record) = item { Some(record) } else { None })
}

/// Sets a field and moves it to the end, so that its place does not depend on the input.
fn set(record: &mut Section, key: &str, data: Data) {
    record.remove(key);
    record.insert(key, data);
}
