//! Files, directories and links. Missing parents of any of them are made with mode 0755, for root.

pub(super) mod canonical;
mod content;
#[cfg(feature = "arbitrary")]
pub(super) mod generate;
#[cfg(feature = "arbitrary")]
pub(super) mod generate_system;
#[cfg(feature = "yaml")]
pub(super) mod layer_file;
mod merge;
mod method;
mod mode;
mod owner;
mod path;
mod remote;
pub(super) mod rules;
#[doc(hidden)]
pub mod zone;

use serde::{Deserialize, Serialize};

pub use self::content::{Content, Encoding};
pub use self::method::Method;
pub use self::mode::Mode;
pub use self::owner::{Account, Owner};
pub use self::path::{AbsolutePath, LinkTarget, is_within};
pub use self::remote::{Hash, HeaderName, HeaderValue, Remote, Url};
use crate::setter::{is_default, setters};
use crate::{IntoChecked, IntoOptional, InvalidValue, Machine, Metadata, References};

/// A regular file. Unless it appends or has another [`Method`], it replaces whatever the image has at its path.
///
/// One under `/run`, `/tmp`, `/dev`, `/proc` or `/sys` is written once, during the first boot and
/// before any command.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(try_from = "WrittenFile", into = "WrittenFile")]
#[non_exhaustive]
pub struct File {
    /// Where the file goes.
    pub path: AbsolutePath,
    /// What it holds, or what is added to it.
    pub content: Content,
    /// Its permissions: 0644 if not given, or what they were when appending.
    pub mode: Option<Mode>,
    /// Its user and group: root if not given, or what they were when appending.
    pub owner: Option<Owner>,
    /// Whether to add to the end of the image's file, which is created if it is missing.
    pub append: bool,
    /// What happens to whatever the image has at its path: it is replaced if not given.
    pub method: Method,
    /// Placeholders in the content, and the facts about the instance that replace them at boot.
    pub metadata: References,
}

impl File {
    /// A file at `path` that holds this text or these bytes.
    ///
    /// ```
    /// use bootstrap_model::{Content, File};
    ///
    /// let file = File::new("/etc/app/key.der", b"\x30\x82")?.mode("0640")?.owner("root:app")?;
    /// assert!(matches!(file.content, Content::Bytes(_)));
    ///
    /// let error = File::new("etc/motd", "Welcome").unwrap_err();
    /// assert_eq!(error.kind(), Some("path"));
    /// # Ok::<(), bootstrap_model::InvalidValue>(())
    /// ```
    pub fn new(
        path: impl IntoChecked<AbsolutePath>,
        content: impl Into<Content>,
    ) -> Result<Self, InvalidValue> {
        Ok(Self {
            path: path.into_checked()?,
            content: content.into(),
            mode: None,
            owner: None,
            append: false,
            method: Method::Replace,
            metadata: References::new(),
        })
    }

    setters! {
        check mode(Mode);
        check owner(Owner);
        set append(bool);
        set method(Method);
        refer metadata(Metadata);
    }

    /// Decodes the content, which was given in this encoding. `None` changes nothing.
    ///
    /// ```
    /// use bootstrap_model::File;
    ///
    /// assert_eq!(File::new("/etc/motd", "SGk=")?.encoding("base64")?, File::new("/etc/motd", "Hi")?);
    /// # Ok::<(), bootstrap_model::InvalidValue>(())
    /// ```
    pub fn encoding<Shape>(
        self,
        encoding: impl IntoOptional<Encoding, Shape>,
    ) -> Result<Self, InvalidValue> {
        let Some(encoding) = encoding.into_optional()? else { return Ok(self) };
        let content = self.content.decode(encoding).map_err(|error| error.of("content"))?;
        Ok(Self { content, ..self })
    }

    /// The file's text, if the file has no mode, owner or placeholder and does not append.
    pub(super) fn plain_text(&self) -> Option<&str> {
        let Content::Text(text) = &self.content else { return None };
        (self.mode.is_none() && self.owner.is_none() && !self.append && self.metadata.is_empty())
            .then_some(text)
    }
}

/// A file as a document spells it.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
struct WrittenFile {
    /// Where the file goes.
    path: AbsolutePath,
    /// Its permissions in octal, such as `"0640"`: 0644 if not given, or what they were when appending.
    #[serde(skip_serializing_if = "Option::is_none")]
    mode: Option<Mode>,
    /// `user`, `user:group` or `:group`: root if not given, or what they were when appending.
    #[serde(skip_serializing_if = "Option::is_none")]
    owner: Option<Owner>,
    /// Whether to add to the end of the image's file, which is created if it is missing.
    #[serde(default, skip_serializing_if = "is_default")]
    append: bool,
    /// What happens to whatever the image has at its path: it is replaced if not given.
    #[serde(default, skip_serializing_if = "is_default")]
    method: Method,
    /// Placeholders in the content, and the facts about the instance that replace them at boot.
    #[serde(default, skip_serializing_if = "References::is_empty")]
    metadata: References,
    /// Where the machine downloads the content from, in place of `content`.
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<Box<Remote>>,
    /// How `content` is spelt, if it is not the text itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    encoding: Option<Encoding>,
    /// What the file holds, or what is added to it.
    #[serde(default, skip_serializing_if = "is_default")]
    content: Content,
}

impl TryFrom<WrittenFile> for File {
    type Error = InvalidValue;

    fn try_from(
        WrittenFile { path, mode, owner, append, method, metadata, source, encoding, content }: WrittenFile,
    ) -> Result<Self, InvalidValue> {
        let content = match (source, encoding) {
            (Some(remote), None) if is_default(&content) => Content::Remote(remote),
            (Some(_), _) => return Err(InvalidValue::new("give either `source` or `content`")),
            (None, Some(encoding)) => content.decode(encoding)?,
            (None, None) => content,
        };
        Ok(Self { path, content, mode, owner, append, method, metadata })
    }
}

impl From<File> for WrittenFile {
    fn from(File { path, content, mode, owner, append, method, metadata }: File) -> Self {
        let (source, (content, encoding)) = match content {
            Content::Remote(remote) => (Some(remote), Default::default()),
            other => (None, other.encode()),
        };
        Self { path, mode, owner, append, method, metadata, source, encoding, content }
    }
}

/// A directory. One that the image has keeps what is in it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Directory {
    /// Where the directory goes.
    pub path: AbsolutePath,
    /// Its permissions. If not given, a new one has 0755 and an existing one keeps its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<Mode>,
    /// Its user and group. If not given, a new one is root's and an existing one keeps its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owner: Option<Owner>,
}

impl Directory {
    /// A directory at `path`.
    pub fn new(path: impl IntoChecked<AbsolutePath>) -> Result<Self, InvalidValue> {
        Ok(Self { path: path.into_checked()?, mode: None, owner: None })
    }

    setters! {
        check mode(Mode);
        check owner(Owner);
    }
}

/// A link. Unless it has another [`Method`], it replaces whatever the image has at its path.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Link {
    /// Where the link goes.
    pub path: AbsolutePath,
    /// What it points at. A symbolic link's target may be relative, and need not exist.
    pub target: LinkTarget,
    /// Whether this is a second name for the file at `target`, rather than a symbolic link.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hard: bool,
    /// The user and group of a symbolic link itself: root if not given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owner: Option<Owner>,
    /// What happens to whatever the image has at its path: it is replaced if not given. A link
    /// cannot be `plain` or `deferred`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub method: Method,
}

impl Link {
    /// A symbolic link at `path` that points at `target`.
    pub fn new(
        path: impl IntoChecked<AbsolutePath>,
        target: impl IntoChecked<LinkTarget>,
    ) -> Result<Self, InvalidValue> {
        Ok(Self {
            path: path.into_checked()?,
            target: target.into_checked()?,
            hard: false,
            owner: None,
            method: Method::Replace,
        })
    }

    setters! {
        set hard(bool);
        set method(Method);
        check owner(Owner);
    }
}

impl Machine {
    setters! {
        add directory(Directory) to directories;
        add file(File) to files;
        add link(Link) to links;
    }
}
