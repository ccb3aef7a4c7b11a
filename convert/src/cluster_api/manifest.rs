//! Finding the kubeadm configuration among manifests.

use std::sync::Arc;

use bootstrap_document::{
    Document, Finding, Findings, Node, Path, Setting, UnknownKeys, Value, code, path,
};

use super::api::{ApiVersion, GROUP as BOOTSTRAP, KubeadmConfigSpec};
use super::{Options, versions};

const CONTROL_PLANE: &str = "controlplane.cluster.x-k8s.io";

/// A kind's name, its API group, and the keys that lead to its kubeadm configuration.
type Kind = (&'static str, &'static str, &'static [&'static str]);

const KINDS: [Kind; 4] = [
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
/// The other fields of a spec. `format` is left out, since many things have a key of that name.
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

impl<'a> Manifest<'a> {
    pub(crate) fn root(&self) -> &Node<'a> {
        self.document.root()
    }

    pub(super) fn has_spec(&self) -> bool {
        kind_of(self.root()).is_some()
    }

    /// Gives a finding about this object its file, line and column.
    pub(crate) fn locate(&self, finding: Finding) -> Findings {
        self.claim(self.document.locate([finding])).collect()
    }

    /// Names this object's file in findings that have their lines already.
    pub(crate) fn claim(&self, findings: Findings) -> impl Iterator<Item = Finding> {
        findings.into_iter().map(|mut finding| {
            finding.file.clone_from(&self.name);
            finding
        })
    }
}

/// What an object's `kind` and `apiVersion` tell.
pub(crate) struct Object {
    /// The path of its kubeadm configuration.
    pub(crate) base: Path,
    pub(super) version: ApiVersion,
    pub(super) is_control_plane: bool,
}

impl Object {
    /// Reads the object's spec, checks it as the API server and the webhook for its kind would, and
    /// converts it. The findings of `convert` have paths within the spec.
    pub(super) fn read<T>(
        &self,
        document: &Document<'_>,
        convert: impl FnOnce(KubeadmConfigSpec, &mut Findings) -> T,
    ) -> (Option<T>, Findings) {
        let rules = |spec: &KubeadmConfigSpec| match self.is_control_plane {
            true => spec.validate_control_plane(self.version),
            false => spec.validate(self.version),
        };
        let read = document.read_at(&self.base, UnknownKeys::Refuse).convert(|spec, findings| {
            findings.extend(rules(&spec));
            convert(spec, findings)
        });
        let mut findings = document.locate(versions::check(document, self));
        (findings.absorb(read), findings)
    }
}

fn kind_of(object: &Node<'_>) -> Option<Kind> {
    let kind = object.get("kind")?.as_str()?;
    KINDS.into_iter().find(|(name, ..)| *name == kind)
}

/// Checks an object's `kind` and `apiVersion`, and that its configuration is at the right level.
pub(crate) fn examine(document: &Document<'_>) -> Result<Object, Findings> {
    let Some((_, group, keys)) = kind_of(document.root()) else {
        let message = "this kind has no kubeadm configuration";
        return Err(document.locate([Finding::error(code::NEEDS_OBJECT, path!["kind"], message)]));
    };
    let mut findings = Vec::new();
    let api = document.root().get("apiVersion").and_then(Node::as_str).unwrap_or_default();
    let version = ApiVersion::within(group, api).unwrap_or_else(|expected| {
        findings.push(Finding::error(code::UNKNOWN_VERSION, path!["apiVersion"], expected));
        ApiVersion::default()
    });
    // An absent configuration is an empty one, which must not hide one at the wrong level.
    let mut base = Path::root();
    for &key in keys {
        let is_misplaced = |name: &&str| {
            name.eq_ignore_ascii_case(key)
                || bootstrap_document::did_you_mean(name, [key]).is_some()
                || FOR_KUBEADM.iter().chain(&FOR_THE_MACHINE).any(|field| field == name)
        };
        for (sibling, _) in document.root().find(base.segments()).map_or(&[][..], Node::entries) {
            if let Some(name) = sibling.as_str().filter(|name| *name != key).filter(is_misplaced) {
                let at = base.clone().join(name.to_owned());
                let finding = Finding::error(code::UNKNOWN_KEY, at, "unknown key").at(sibling.span);
                let help = format!("the configuration belongs in `{}`", keys.join("."));
                findings.push(finding.help(help));
            }
        }
        base = base.join(key);
    }
    let object = Object { base, version, is_control_plane: group == CONTROL_PLANE };
    if findings.is_empty() { Ok(object) } else { Err(document.locate(findings)) }
}

/// Takes kubeadm's own settings out of the spec at `base`, for a machine that does not run it.
pub(super) fn leave_out_kubeadm(document: &mut Document<'_>, base: &Path) {
    let mut keys = base.segments().iter();
    let spec = keys.try_fold(document.root_mut(), |node, key| node.get_mut(&key.to_string()));
    if let Some(Value::Map(entries)) = spec.map(|spec| &mut spec.value) {
        entries.retain(|(key, _)| !FOR_KUBEADM.contains(&&*key.key_text()));
    }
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
pub(crate) fn choose(manifests: &[Manifest<'_>], options: &Options) -> Result<usize, Findings> {
    let candidate = |(index, it): (usize, &Manifest<'_>)| Some((index, full_name(it.root())?));
    let all: Vec<_> = manifests.iter().enumerate().filter_map(candidate).collect();
    let wanted = options.object.as_deref();
    let mut chosen = all.iter().filter(|(_, name)| wanted.is_none_or(|it| is_called(name, it)));
    let error = |message: String| Finding::error(code::NEEDS_OBJECT, Path::root(), message);
    let message = match chosen.next() {
        Some((index, _)) if options.validates_all() || chosen.next().is_none() => {
            return Ok(*index);
        }
        Some(_) => "several objects hold a kubeadm configuration",
        None if !all.is_empty() => "no object of that name holds a kubeadm configuration",
        None => {
            let kinds = KINDS.map(|(kind, ..)| kind).join(", ");
            return Err(error(format!("there is no object of the kinds {kinds}")).into());
        }
    };
    let has_one_namespace = all.iter().all(|(_, [namespace, ..])| *namespace == all[0].1[0]);
    let names = all.iter().map(|(_, name)| name[usize::from(has_one_namespace)..].join("/"));
    let help = format!("choose one of {}", Vec::from_iter(names).join(", "));
    Err(error(message.into()).help(help).setting(Setting::Object).into())
}

/// The namespace, kind and name of an object that holds a kubeadm configuration.
fn full_name(object: &Node<'_>) -> Option<[String; 3]> {
    let (kind, ..) = kind_of(object)?;
    let metadata = |key: &str, default: &str| {
        let value = object.get("metadata").and_then(|it| it.get(key)).filter(|it| !it.is_null());
        value.map_or(default.into(), |value| value.key_text().escape_debug().to_string())
    };
    Some([metadata("namespace", "default"), kind.into(), metadata("name", "")])
}

/// Whether `wanted` is `NAMESPACE/KIND/NAME`, with or without the namespace and the kind.
fn is_called([namespace, kind, name]: &[String; 3], wanted: &str) -> bool {
    match wanted.split('/').collect::<Vec<_>>()[..] {
        [.., last] if last != name => false,
        [_] => true,
        [first, _] => first == namespace || first.eq_ignore_ascii_case(kind),
        [first, second, _] => first == namespace && second.eq_ignore_ascii_case(kind),
        _ => false,
    }
}
