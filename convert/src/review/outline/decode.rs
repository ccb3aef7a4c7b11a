//! A machine's serialized form, with content as the bytes that it stands for.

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

pub(super) fn spell_out(mut machine: Machine) -> Section {
    let mut decoder = Decoder { room: limits::DECOMPRESSED_BYTES };
    // What JSON would hold badly, or only at a cost, is put in afterwards.
    let is_here = |content: &Content| !matches!(content, Content::Remote(_));
    let contents: Vec<_> = (machine.files.iter_mut())
        .map(|file| is_here(&file.content).then(|| decoder.content(take(&mut file.content))))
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

    let json = serde_json::to_string(&machine).unwrap_or_default();
    let mut root: Section = serde_json::from_str(&json).unwrap_or_default();
    for (file, content) in records(&mut root, "files").zip(contents) {
        content.into_iter().for_each(|content| set(file, "content", content));
    }
    for (user, keys) in records(&mut root, "users").zip(user_keys).filter(|(_, it)| !it.is_empty())
    {
        set(user, "cloudConfig", Data::Map(keys));
    }
    let mut native = match remove(&mut root, "native") {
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
        decoder.within(&mut section);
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
    fn unpack(&mut self, data: &[u8]) -> Option<Vec<u8>> {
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
            Content::Gzip(data) => text_or_bytes(self.unpack(&data).unwrap_or(data)),
            _ => Data::Null,
        }
    }

    fn config(&mut self, body: &[u8]) -> Option<Section> {
        let document = Document::yaml(str::from_utf8(body).ok()?, Dialect::CloudInit).ok()?;
        let mut config = Some(Section::from(document.root())).filter(|it| !it.is_empty())?;
        self.within(&mut config);
        Some(config)
    }

    /// Decodes each file of an engine's own section, spells each mode alike, and sorts what has no order.
    fn within(&mut self, record: &mut Section) {
        if let Some(content) = self.written_file(record) {
            remove(record, "encoding");
            set(record, "content", content);
        }
        let is_node = record.get("path").is_some();
        for (key, data) in &mut record.0 {
            match mode(data)
                .filter(|_| is_node && matches!(key.as_str(), Some("mode" | "permissions")))
            {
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
                None => self.within(record),
            },
            _ => {}
        }
    }

    /// The content of an entry of `write_files` that has an encoding.
    fn written_file(&mut self, record: &Section) -> Option<Data> {
        let encoding = match record.get("encoding")?.as_str()? {
            "b64" | "base64" => Encoding::Base64,
            "gz" | "gzip" => Encoding::Gzip,
            "gz+b64" | "gz+base64" | "gzip+b64" | "gzip+base64" => Encoding::GzipBase64,
            "text/plain" => return record.get("content").cloned(),
            _ => return None,
        };
        let spelt = match record.get("content")? {
            Data::Text(text) => Content::from(text.as_str()),
            Data::Bytes(bytes) => Content::from(bytes.as_slice()),
            _ => return None,
        };
        Some(self.content(spelt.decode(encoding).ok()?))
    }

    /// What one of Ignition's resources holds in a data URL.
    fn resource(&mut self, record: &Section) -> Option<Data> {
        let is_known = |(key, _): &(Data, Data)| {
            matches!(key.as_str(), Some("source" | "compression" | "verification"))
        };
        let url = record.get("source")?.as_str().filter(|_| record.0.iter().all(is_known))?;
        let bytes = Source::new(url).ok()?.inline_bytes()?;
        match record.get("compression").and_then(Data::as_str) {
            Some("gzip") => self.unpack(&bytes).map(text_or_bytes),
            _ => Some(text_or_bytes(bytes)),
        }
    }
}

fn sort(items: &mut Vec<Data>) {
    match super::identities(items) {
        Some(identities) => {
            let mut pairs: Vec<_> =
                identities.into_iter().map(|(_, key)| key).zip(take(items)).collect();
            pairs.sort_by(|a, b| a.0.cmp(&b.0));
            items.extend(pairs.into_iter().map(|(_, item)| item));
        }
        None if items.iter().all(|item| item.as_str().is_some()) => {
            items.sort_by(|a, b| a.as_str().cmp(&b.as_str()));
        }
        None => {}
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

fn records<'s>(record: &'s mut Section, list: &'s str) -> impl Iterator<Item = &'s mut Section> {
    let items = record.0.iter_mut().filter_map(move |(key, data)| match data {
        Data::List(items) if key.as_str() == Some(list) => Some(items),
        _ => None,
    });
    items.flatten().filter_map(|item| match item {
        Data::Map(record) => Some(record),
        _ => None,
    })
}

fn remove(record: &mut Section, key: &str) -> Option<Data> {
    let place = record.0.iter().position(|(name, _)| name.as_str() == Some(key))?;
    Some(record.0.remove(place).1)
}

fn set(record: &mut Section, key: &str, data: Data) {
    remove(record, key);
    record.0.push((Data::Text(key.into()), data));
}
