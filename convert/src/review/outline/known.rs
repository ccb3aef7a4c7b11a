//! What is known to be secret, and so stays hidden when content is shown.

use std::collections::HashSet;
use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use bootstrap_model::{Data, Section, Unit};

use super::decode::mode;
use super::{Detail, Node, Value, View};
use crate::Input;
use crate::native::reserved::{EARLY_MARK, is_own_path};

pub(super) const HOSTNAME: &str = "/etc/hostname";

/// Paths that only their owner can read in the known images. A file that is appended to keeps the image's mode.
#[rustfmt::skip]
const PRIVATE_IN_IMAGES: &[&str] = &[
    "/root", "/home", "/var/home", "/var/roothome", "/etc/ssl/private", "/etc/pki/tls/private",
    "/etc/credstore", "/etc/credstore.encrypted", "/etc/crypttab", "/etc/gshadow", "/etc/shadow",
    "/etc/chrony.keys", "/etc/chrony/chrony.keys", "/etc/ipsec.secrets", "/etc/iscsi/iscsid.conf",
    "/etc/ppp/chap-secrets", "/etc/ppp/pap-secrets", "/etc/wireguard",
];

/// The markers of private keys: PEM and OpenPGP, PEM in base64 at each of the three
/// alignments, a kubeconfig, WireGuard, age and PuTTY.
#[rustfmt::skip]
const PRIVATE_KEY_MARKS: &[&str] = &[
    "PRIVATE KEY", "UFJJVkFURSBLRV", "BSSVZBVEUgS0VZ", "QUklWQVRFIEtFW", "client-key-data",
    "PrivateKey=", "PrivateKey =", "AGE-SECRET-KEY-", "PuTTY-User-Key-File-",
];

const OTHERS_READ: u16 = 0o004;
const OTHERS_ENTER: u16 = 0o001;
/// Each parent of a file is looked up whole, so a path beyond either bound just counts as secret.
const DEEPEST: usize = 32;
const LONGEST: usize = 4096;
/// A secret that is shorter, such as `1`, would be found in texts that have nothing to do with it.
const SHORTEST_COPY: usize = 8;

/// The secrets of one machine, or of both sides of a diff.
#[derive(Clone, Default)]
pub(crate) struct KnownSecrets {
    /// Secret files, and directories whose files are all secret.
    paths: HashSet<String>,
    /// The digest of each file's text, by which a copy of a secret one is recognised.
    digests: Vec<(Arc<str>, u64)>,
}

impl KnownSecrets {
    /// Adds the files that manifests fill from Secrets, and those that are written for kubeadm. They
    /// stay secret whatever a later layer makes of their mode or adds to them.
    pub(crate) fn add_manifests(&mut self, input: &Input<'_>) {
        if let Some((machine, secret_files)) = input.manifests() {
            secret_files.iter().for_each(|path| self.add_path(path));
            Node::of(machine.clone(), self);
        }
    }

    pub(super) fn add_path(&mut self, path: &str) {
        self.paths.insert(normalized(path));
    }

    /// Takes note of an entry of `list`, and gives the path of the file that it stands for, if any.
    /// `outer` is the file of the entry around it.
    pub(super) fn note_record(
        &mut self,
        list: &str,
        record: &Section,
        outer: Option<&Arc<str>>,
    ) -> Option<Arc<str>> {
        let text = |key| record.text(key);
        let lacks = |bit: u16| {
            let given = record.get("mode").or(record.get("permissions"));
            given.is_some_and(|it| {
                *it != Data::Null && mode(it).is_none_or(|it| it.bits() & bit == 0)
            })
        };
        text("homeDir").or(text("homedir")).into_iter().for_each(|home| self.add_path(home));
        let path = match list {
            "files" | "write_files" => normalized(text("path")?),
            "units" => format!("{}/{}", Unit::DIRECTORY, text("name")?),
            "dropins" => format!("{}.d/{}", outer.filter(|it| it.len() <= LONGEST)?, text("name")?),
            "directories" if lacks(OTHERS_ENTER) => {
                self.add_path(text("path")?);
                return None;
            }
            _ => return None,
        };
        // Our helpers appear as files if an input has no valid receipt, and may hold any secret.
        if lacks(OTHERS_READ) || is_own_path(&path) {
            self.paths.insert(path.clone());
        }
        Some(path.into())
    }

    /// Takes note of a text, and marks it as secret if it says so itself.
    pub(super) fn note_value(&mut self, value: &mut Value) {
        let Some(text) = value.text() else { return };
        let file = value.file.as_ref().filter(|path| path.len() <= LONGEST);
        self.digests.extend(file.cloned().zip(digest(&text)));
        // Our own `bootcmd` holds what it appends to private files.
        if PRIVATE_KEY_MARKS.iter().chain([&EARLY_MARK]).any(|mark| text.contains(mark)) {
            self.paths.extend(file.map(ToString::to_string));
            value.view = View::SecretText;
        }
    }

    fn has_file(&self, path: &str) -> bool {
        if path.len() > LONGEST || path.matches('/').count() > DEEPEST {
            return true;
        }
        let parents = path.match_indices('/').skip(1).map(|(end, _)| &path[..end]);
        parents.chain([path]).any(|it| self.paths.contains(it) || PRIVATE_IN_IMAGES.contains(&it))
    }
}

impl fmt::Debug for KnownSecrets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("KnownSecrets(..)")
    }
}

/// What one report may show.
pub(crate) struct Policy<'k> {
    pub(crate) detail: Detail,
    known: &'k KnownSecrets,
    /// The digests of the secret files' texts.
    copies: HashSet<u64>,
}

impl<'k> Policy<'k> {
    pub(crate) fn new(detail: Detail, known: &'k KnownSecrets) -> Self {
        let digests = known.digests.iter().filter(|_| detail == Detail::Content);
        let copies = digests.filter(|(file, _)| known.has_file(file)).map(|(_, it)| *it).collect();
        Self { detail, known, copies }
    }

    /// Whether the value is known to be secret, and secrets were not asked for.
    pub(super) fn hides(&self, value: &Value) -> bool {
        let holds_copy = |text: &str| {
            let mut digests = text.lines().chain([text]).filter_map(digest);
            !self.copies.is_empty() && digests.any(|it| self.copies.contains(&it))
        };
        self.detail != Detail::Secrets
            && (matches!(value.view, View::SecretText | View::Hidden)
                || value.file.as_ref().is_some_and(|file| self.known.has_file(file))
                || value.view.is_text() && value.data.as_str().is_some_and(holds_copy))
    }
}

fn digest(text: &str) -> Option<u64> {
    let mut hasher = DefaultHasher::new();
    Some(text.trim()).filter(|text| text.len() >= SHORTEST_COPY)?.hash(&mut hasher);
    Some(hasher.finish())
}

/// The one spelling of a path, which an engine's own section may give as `etc//a/../b`.
fn normalized(path: &str) -> String {
    let mut names = Vec::new();
    for name in path.trim().split('/') {
        match name {
            "" | "." => {}
            ".." => drop(names.pop()),
            _ => names.push(name),
        }
    }
    let mut normal = String::with_capacity(path.len() + 1);
    normal.extend(names.into_iter().flat_map(|name| ["/", name]));
    normal
}
