//! Finding the kubeadm configuration among manifests.

use std::sync::Arc;

use bootstrap_document::{Document, Finding, Findings, Node, Path, Value, code, path};

use super::api::{ApiVersion, GROUP as BOOTSTRAP, KubeadmConfigSpec};

const CONTROL_PLANE: &str = "controlplane.cluster.x-k8s.io";

/// Each kind, its API group, and where it keeps the configuration.
const KINDS: [(&str, &str, &[&str]); 4] = [
    ("KubeadmConfig", BOOTSTRAP, &["spec"]),
    ("KubeadmConfigTemplate", BOOTSTRAP, &["spec", "template", "spec"]),
    ("KubeadmControlPlane", CONTROL_PLANE, &["spec", "kubeadmConfigSpec"]),
    (
        "KubeadmControlPlaneTemplate",
        CONTROL_PLANE,
        &["spec", "template", "spec", "kubeadmConfigSpec"],
    ),
];

/// The fields of a spec that matter to kubeadm alone.
const FOR_KUBEADM: [&str; 5] = [
    "clusterConfiguration",
    "initConfiguration",
    "joinConfiguration",
    "verbosity",
    "useExperimentalRetryJoin",
];
/// Its other fields, but for `format`, whose name says too little.
const FOR_THE_MACHINE: [&str; 9] = [
    "files",
    "users",
    "ntp",
    "diskSetup",
    "mounts",
    "bootCommands",
    "preKubeadmCommands",
    "postKubeadmCommands",
    "ignition",
];

/// One object, with its variables filled in. Its spans are those of the input as it was written.
pub(crate) struct Manifest<'a> {
    pub(crate) document: Document<'a>,
    pub(crate) name: Option<Arc<str>>,
    /// Which of the manifests' inputs holds it.
    pub(crate) input: usize,
}

impl Manifest<'_> {
    /// Gives a finding about this object its file, line and column.
    pub(crate) fn locate(&self, mut finding: Finding) -> Findings {
        finding.file.clone_from(&self.name);
        self.document.locate([finding])
    }

    /// Gives findings about this object, which have their lines, its file.
    pub(crate) fn claim(&self, findings: Findings) -> impl Iterator<Item = Finding> {
        findings.into_iter().map(|mut finding| {
            finding.file.clone_from(&self.name);
            finding
        })
    }
}

/// What an object's `kind` and `apiVersion` tell.
pub(super) struct Object {
    /// The path of its configuration.
    pub(super) base: Path,
    pub(super) version: ApiVersion,
    pub(super) is_control_plane: bool,
}

impl Object {
    /// What the webhook for its kind says of `spec`.
    pub(super) fn rules(&self, spec: &KubeadmConfigSpec) -> Findings {
        match self.is_control_plane {
            true => spec.validate_control_plane(self.version),
            false => spec.validate(self.version),
        }
    }
}

pub(super) fn has_spec(document: &Document<'_>) -> bool {
    Candidate::of(document).is_some()
}

struct Candidate<'a> {
    document: &'a Document<'a>,
    kind: &'static str,
    group: &'static str,
    base: &'static [&'static str],
    name: String,
    namespace: String,
}

impl<'a> Candidate<'a> {
    fn of(document: &'a Document<'a>) -> Option<Self> {
        let root = document.root();
        let &(kind, group, base) = KINDS
            .iter()
            .find(|(kind, ..)| root.get("kind").and_then(Node::as_str) == Some(kind))?;
        let metadata = |key| {
            let value = root.find(path!["metadata", key].segments()).filter(|it| !it.is_null());
            value.map(|value| value.key_text().escape_debug().to_string())
        };
        let name = metadata("name").unwrap_or_default();
        let namespace = metadata("namespace").unwrap_or_else(|| "default".into());
        Some(Self { kind, group, base, name, namespace, document })
    }

    fn label(&self, with_namespace: bool) -> String {
        let namespace = if with_namespace { format!("{}/", self.namespace) } else { String::new() };
        format!("{namespace}{}/{}", self.kind, self.name)
    }

    fn is_called(&self, wanted: &str) -> bool {
        let is_kind = |word: &str| word.eq_ignore_ascii_case(self.kind);
        match wanted.split('/').collect::<Vec<_>>()[..] {
            [name] => name == self.name,
            [either, name] => name == self.name && (is_kind(either) || either == self.namespace),
            [namespace, kind, name] => {
                name == self.name && is_kind(kind) && namespace == self.namespace
            }
            _ => false,
        }
    }

    fn check(self) -> Result<Object, Findings> {
        let Self { document, group, base, .. } = self;
        let mut findings = Vec::new();
        let api = document.root().get("apiVersion").and_then(Node::as_str).unwrap_or_default();
        let version = ApiVersion::within(group, api).unwrap_or_else(|expected| {
            findings.push(Finding::error(code::UNKNOWN_VERSION, path!["apiVersion"], expected));
            ApiVersion::default()
        });
        // An absent configuration is an empty one, which must not hide one at the wrong level.
        let (mut node, mut at) = (Some(document.root()), Path::root());
        for &key in base {
            let siblings = node.map_or(&[][..], Node::entries);
            let is_misplaced = |name: &str| {
                name.eq_ignore_ascii_case(key)
                    || bootstrap_document::did_you_mean(name, [key]).is_some()
                    || FOR_KUBEADM.iter().chain(&FOR_THE_MACHINE).any(|field| *field == name)
            };
            node = node.and_then(|node| node.get(key));
            for (name, _) in siblings.iter().filter(|(name, _)| {
                name.as_str().is_some_and(|name| name != key && is_misplaced(name))
            }) {
                let finding = Finding::error(
                    code::UNKNOWN_KEY,
                    at.clone().join(name.key_text().into_owned()),
                    "unknown key",
                );
                findings.push(
                    finding
                        .help(format!("the configuration belongs in `{}`", base.join(".")))
                        .at(name.span),
                );
            }
            at = at.join(key);
        }
        let object = Object { base: at, version, is_control_plane: group == CONTROL_PLANE };
        if findings.is_empty() { Ok(object) } else { Err(document.locate(findings)) }
    }
}

/// Takes kubeadm's own settings out of the spec at `base`, for a machine that does not run it.
pub(super) fn leave_out_kubeadm(document: &mut Document<'_>, base: &Path) {
    let mut node = document.root_mut();
    for segment in base.segments() {
        let Value::Map(entries) = &mut node.value else { return };
        let name = segment.to_string();
        let Some((_, child)) = entries.iter_mut().find(|(key, _)| key.key_text() == name) else {
            return;
        };
        node = child;
    }
    if let Value::Map(entries) = &mut node.value {
        entries.retain(|(key, _)| !FOR_KUBEADM.contains(&&*key.key_text()));
    }
}

pub(super) fn examine(document: &Document<'_>) -> Result<Object, Findings> {
    let changed = || {
        Finding::error(code::NEEDS_OBJECT, path!["kind"], "this kind has no kubeadm configuration")
    };
    Candidate::of(document).ok_or_else(|| document.locate([changed()]))?.check()
}

/// The paths of the files that an object fills from Secrets.
pub(crate) fn secret_files(document: &Document<'_>) -> Vec<String> {
    let at = examine(document).map(|object| object.base.join("files"));
    let files = at.ok().and_then(|at| document.root().find(at.segments()));
    let files = files.into_iter().flat_map(Node::items);
    let from_secrets = files.filter(|file| file.get("contentFrom").is_some_and(|it| !it.is_null()));
    from_secrets.filter_map(|file| Some(file.get("path")?.key_text().into_owned())).collect()
}

/// The index of the one object that is meant.
pub(super) fn choose<'a>(
    documents: impl Iterator<Item = &'a Document<'a>>,
    wanted: Option<&str>,
) -> Result<usize, Findings> {
    let mut candidates: Vec<_> =
        documents.enumerate().filter_map(|(at, it)| Some((at, Candidate::of(it)?))).collect();
    let is_spread = candidates.windows(2).any(|pair| pair[0].1.namespace != pair[1].1.namespace);
    let labels: Vec<_> = candidates.iter().map(|(_, it)| it.label(is_spread)).collect();
    candidates.retain(|(_, candidate)| wanted.is_none_or(|wanted| candidate.is_called(wanted)));
    let message = match (candidates.pop(), candidates.is_empty()) {
        (Some((only, _)), true) => return Ok(only),
        (Some(_), false) => "several objects hold a kubeadm configuration",
        (None, _) if !labels.is_empty() => "no object of that name holds a kubeadm configuration",
        (None, _) => {
            let kinds = KINDS.map(|(kind, ..)| kind).join(", ");
            return Err(Finding::error(
                code::NEEDS_OBJECT,
                Path::root(),
                format!("there is no object of the kinds {kinds}"),
            )
            .into());
        }
    };
    Err(Finding::error(code::NEEDS_OBJECT, Path::root(), message)
        .help(format!("give `--object` one of {}", labels.join(", ")))
        .into())
}
