//! Files to write.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use bootstrap_document::{
    Finding, IntoOptional, InvalidValue, Node, Path, code, from_text, gzip, limits, mode, yaml,
};
use serde::de::MapAccess;
use serde::{Serialize, Serializer};

use crate::Map;
use crate::form::record::{Record, read_entries};
use crate::form::{As, Binary, Worded, off_schema};

record! {
    /// One file. It replaces what is at its path, and is written through a symbolic link.
    pub struct WriteFile(
        /// Where to write. Missing directories are made, and given to the file's owner.
        path: String,
    ) {
        /// `user` or `user:group`, by name. The default is `root:root`.
        owner: Option<String>,
        /// The mode, 0644 by default. It is also set on a file that is only appended to.
        permissions: Option<Permissions> => by_hand,
        /// Whether to add to the end of the file rather than replace it.
        append: Option<bool> as Option<Worded>,
        /// Whether to wait until users exist and packages are installed.
        defer: Option<bool> as Option<Worded>,
        /// Where to download the contents. If that fails, `content` is used.
        source: Option<Box<FileSource>>,
        /// How `content` is encoded.
        encoding: Option<Encoding> => by_hand,
        /// The contents, empty by default. `!!binary` data is read as base64 text, with `encoding`
        /// changed to match, so that every serde format can carry it.
        content: Option<String> [secret] => by_hand,
    } via read_file
}

impl WriteFile {
    /// A file that holds this text.
    ///
    /// ```
    /// use cloudinit_types::WriteFile;
    ///
    /// let file = WriteFile::text("/etc/app/token", "s3cret").permissions("0640")?.owner("root:adm");
    /// assert_eq!(file.permissions.map(|mode| mode.bits()), Some(0o640));
    /// # Ok::<(), cloudinit_types::InvalidValue>(())
    /// ```
    pub fn text(path: impl Into<String>, text: impl Into<String>) -> Self {
        Self { content: Some(text.into()), ..Self::new(path) }
    }

    /// A file that holds these bytes, which are written in base64.
    pub fn binary(path: impl Into<String>, bytes: &[u8]) -> Self {
        Self { encoding: Some(Encoding::Base64), ..Self::text(path, STANDARD.encode(bytes)) }
    }

    /// Makes the file hold exactly this text or these bytes. Bytes that are not UTF-8 are written in
    /// base64, and [`encoding`](field@Self::encoding) is set to match.
    ///
    /// ```
    /// use cloudinit_types::{Encoding, WriteFile};
    ///
    /// let file = WriteFile::new("/etc/app/key.der").content(b"\x30\x82");
    /// assert_eq!((file.content.as_deref(), file.encoding), (Some("MII="), Some(Encoding::Base64)));
    /// ```
    #[must_use]
    pub fn content(self, content: impl AsRef<[u8]>) -> Self {
        let (content, encoding) = match str::from_utf8(content.as_ref()) {
            Ok(text) => (text.into(), None),
            Err(_) => (STANDARD.encode(content), Some(Encoding::Base64)),
        };
        Self { content: Some(content), encoding, ..self }
    }

    /// Like [`content`](Self::content()), for content that is in `encoding` already, as a custom
    /// resource may give it. `None` is no encoding. Fails if the content is not encoded so.
    ///
    /// ```
    /// use cloudinit_types::WriteFile;
    ///
    /// let file = WriteFile::new("/etc/motd").encoded_content("SGk=", Some("base64"))?;
    /// assert_eq!(*file.decoded()?, *b"Hi");
    /// # Ok::<(), cloudinit_types::InvalidValue>(())
    /// ```
    pub fn encoded_content<Shape>(
        self,
        content: impl AsRef<[u8]>,
        encoding: impl IntoOptional<Encoding, Shape>,
    ) -> Result<Self, InvalidValue> {
        let (content, encoding) = match encoding.into_optional()? {
            None | Some(Encoding::Plain) => return Ok(self.content(content)),
            Some(Encoding::Gzip) => (STANDARD.encode(content), Encoding::GzipBase64),
            Some(base64) => {
                // cloud-init would skip whatever is not a digit, and write other bytes than were meant.
                let mut digits = content.as_ref().to_vec();
                digits.retain(|byte| !byte.is_ascii_whitespace());
                let bytes = STANDARD
                    .decode(digits)
                    .map_err(|_| InvalidValue::new(NOT_BASE64).of("content"))?;
                (STANDARD.encode(bytes), base64)
            }
        };
        let file = Self { content: Some(content), encoding: Some(encoding), ..self };
        file.decoded().map_err(|error| error.of("content"))?;
        Ok(file)
    }

    /// Sets [`permissions`](field@Self::permissions) from text such as `"0640"` or a number such as
    /// `0o640`. A number that seems to lack its `0o` is refused. `None` changes nothing.
    #[doc(alias = "mode")]
    pub fn permissions<Shape>(
        self,
        mode: impl IntoOptional<Permissions, Shape>,
    ) -> Result<Self, InvalidValue> {
        Ok(Self { permissions: mode.into_optional()?.or(self.permissions), ..self })
    }

    /// The bytes that `content` stands for. Fails if it is not encoded as `encoding` says, or
    /// decompresses to more than [`limits::DECOMPRESSED_BYTES`].
    pub fn decoded(&self) -> Result<Cow<'_, [u8]>, InvalidValue> {
        self.decoded_within(limits::DECOMPRESSED_BYTES)
    }

    /// Like [`Self::decoded`], and refuses gzip data that gives more than `limit` bytes.
    pub fn decoded_within(&self, limit: usize) -> Result<Cow<'_, [u8]>, InvalidValue> {
        let Some(content) = &self.content else { return Ok(Cow::Borrowed(&[])) };
        match self.encoding {
            None | Some(Encoding::Plain) => Ok(content.as_bytes().into()),
            Some(Encoding::Base64) => decode_base64(content).map(Into::into),
            Some(Encoding::Gzip) => gzip::decompress(content.as_bytes(), limit).map(Into::into),
            Some(Encoding::GzipBase64) => {
                gzip::decompress(&decode_base64(content)?, limit).map(Into::into)
            }
        }
    }
}

const NOT_BASE64: &str = "this is not valid base64";

fn decode_base64(text: &str) -> Result<Vec<u8>, InvalidValue> {
    let decoded = STANDARD.decode(text).ok().or_else(|| yaml::python_base64(text));
    decoded.ok_or_else(|| InvalidValue::new(NOT_BASE64))
}

either! {
    /// A file's `content`, and whether it was binary data that is now in base64.
    struct Content: (String, bool) {
        String => |text| Ok((text, false)),
        Binary => |bytes| Ok((STANDARD.encode(bytes), true)),
    }
}

fn read_file<'de, A: MapAccess<'de>>(entries: A) -> Result<WriteFile, A::Error> {
    let mut was_binary = false;
    let mut file = read_entries(entries, |file: &mut WriteFile, key, entries| {
        if key.name != "content" {
            return file.read_field(key, entries);
        }
        if let Some((content, is_binary)) = entries.next_value::<As<Option<Content>>>()?.0 {
            (file.content, was_binary) = (Some(content), is_binary);
        }
        Ok(())
    })?;
    match file.encoding {
        _ if !was_binary => {}
        None | Some(Encoding::Plain) => file.encoding = Some(Encoding::Base64),
        Some(Encoding::Gzip) => file.encoding = Some(Encoding::GzipBase64),
        Some(Encoding::Base64 | Encoding::GzipBase64) => {
            let digits = file.content.and_then(|twice| STANDARD.decode(twice).ok());
            file.content = digits.map(|digits| String::from_utf8_lossy(&digits).into_owned());
        }
    }
    Ok(file)
}

record! {
    /// Where a file's contents are downloaded from. Nothing checks what arrives.
    pub struct FileSource(
        /// The address.
        uri: String [secret],
    ) {
        /// HTTP headers to send.
        headers: Map<String> [secret],
    }
}

choice! {
    /// How a file's `content` is encoded.
    pub enum Encoding {
        /// Not at all.
        Plain = "text/plain",
        /// In base64.
        Base64 = "base64" | "b64",
        /// Compressed. Only `!!binary` data can be, and that is read as [`Self::GzipBase64`].
        Gzip = "gzip" | "gz",
        /// Compressed, then in base64.
        GzipBase64 = "gzip+base64" | "gzip+b64" | "gz+base64" | "gz+b64",
    } also {
        String [Tolerated(loose_encoding)] => |text| {
            any_case(&text).ok_or(NOT_AN_ENCODING)
        },
    }
}

const NOT_AN_ENCODING: &str = "expected `text/plain`, `base64`, `gzip` or `gzip+base64`";

/// Any spelling that cloud-init takes.
impl FromStr for Encoding {
    type Err = InvalidValue;

    fn from_str(text: &str) -> Result<Self, InvalidValue> {
        any_case(text).ok_or_else(|| InvalidValue::new(NOT_AN_ENCODING).of("encoding"))
    }
}

from_text!(Encoding);

fn any_case(text: &str) -> Option<Encoding> {
    match text.trim().to_lowercase().replace("b64", "base64").replace("gzip", "gz").as_str() {
        "" | "text/plain" => Some(Encoding::Plain),
        "base64" => Some(Encoding::Base64),
        "gz" => Some(Encoding::Gzip),
        "gz+base64" => Some(Encoding::GzipBase64),
        _ => None,
    }
}

fn loose_encoding(node: &Node<'_>) -> Option<Finding> {
    any_case(node.as_str()?)?;
    off_schema("cloud-init's schema does not know this spelling", "write it in lower case")
}

/// A file's mode, with the setuid, setgid and sticky bits. It is written as quoted octal.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Permissions(u16);

const NOT_A_MODE: &str = "expected an octal mode from \"0000\" to \"7777\"";

impl Permissions {
    /// The mode with exactly these bits, such as `0o644`. Fails above `0o7777`.
    ///
    /// ```
    /// use cloudinit_types::Permissions;
    ///
    /// assert_eq!(Permissions::new(0o640)?, "0640".parse()?);
    /// assert!(Permissions::try_from(640).is_err());
    /// # Ok::<(), cloudinit_types::InvalidValue>(())
    /// ```
    pub fn new(bits: u32) -> Result<Self, InvalidValue> {
        mode::from_bits(bits).map(Self)
    }

    /// The bits.
    pub fn bits(self) -> u32 {
        self.0.into()
    }

    fn checked(bits: u32) -> Result<Self, &'static str> {
        u16::try_from(bits).ok().filter(|&bits| bits <= 0o7777).map(Self).ok_or(NOT_A_MODE)
    }

    fn octal(text: &str) -> Result<Self, &'static str> {
        let text = text.trim();
        let digits = text.strip_prefix("0o").or_else(|| text.strip_prefix("0O")).unwrap_or(text);
        Self::checked(u32::from_str_radix(digits, 8).map_err(|_| NOT_A_MODE)?)
    }
}

/// Octal digits, which can state any mode.
impl FromStr for Permissions {
    type Err = InvalidValue;

    fn from_str(text: &str) -> Result<Self, InvalidValue> {
        mode::from_text(text).map(Self)
    }
}

from_text!(Permissions);

/// Refuses a number that seems to lack its `0o`, such as `644`. [`Permissions::new`] does not.
impl TryFrom<u32> for Permissions {
    type Error = InvalidValue;

    fn try_from(number: u32) -> Result<Self, InvalidValue> {
        mode::from_number(number).map(Self)
    }
}

impl TryFrom<&u32> for Permissions {
    type Error = InvalidValue;

    fn try_from(number: &u32) -> Result<Self, InvalidValue> {
        Self::try_from(*number)
    }
}

either!(impl Permissions: Permissions = Permissions(0o644); {
    String => |text| Permissions::octal(&text),
    u32 [Tolerated(unquoted_mode)] => Permissions::checked,
});
public_form!(Permissions);

/// `0644` is octal to YAML and `644` is not. `420` is what a program writes for 0644.
fn unquoted_mode(node: &Node<'_>) -> Option<Finding> {
    let bootstrap_document::Value::Integer(bits) = node.value else { return None };
    let mode = Permissions::checked(bits.try_into().ok()?).ok()?;
    let spelling = node.key_text();
    let is_meant = spelling.starts_with('0')
        || mode::is_usual(mode.bits()) && mode::meant_as_octal(mode.bits()).is_none();
    if is_meant {
        return off_schema("cloud-init's schema wants text here", "write it in octal, in quotes");
    }
    let message = format!("YAML reads this as a decimal number, so the mode would be {mode}");
    let help = format!("write \"{spelling:0>4}\", in quotes");
    Some(Finding::error(code::MISREAD_VALUE, Path::root(), message).help(help))
}

impl fmt::Display for Permissions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04o}", self.0)
    }
}

impl fmt::Debug for Permissions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Permissions {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let digits = [9, 6, 3, 0].map(|shift| b'0' + (self.0 >> shift & 7) as u8);
        to.serialize_str(str::from_utf8(&digits).unwrap_or_default())
    }
}
