//! The options that several commands share.

use std::path::PathBuf;

use bootstrap_convert::ignition::Version;
use bootstrap_convert::{Engine, Format, Os, Platform, ReadOptions, Target, kubeadm};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum, ValueHint};

use crate::Failure;

pub(crate) const NAME_A_TARGET: &str =
    "name the system with `--os`, such as `flatcar` or `ubuntu`, or the format with `--to`";

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum To {
    Ignition,
    #[value(alias = "cloud-init")]
    CloudConfig,
    Model,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Pack {
    /// If it does not fit the platform otherwise
    Auto,
    /// Whatever its size
    Always,
    /// Not at all
    Never,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Target")]
pub(crate) struct TargetArguments {
    /// The format to render [default: that of --os]
    #[arg(long, value_name = "FORMAT")]
    pub(crate) to: Option<To>,
    /// The system of the image
    #[arg(long, ignore_case = true, value_parser = by_name(Os::ALL, |os| os.name))]
    os: Option<Os>,
    /// Where the instance runs, which decides its metadata and the limit on size
    #[arg(long, ignore_case = true, value_parser = by_name(Platform::ALL, |it| it.name))]
    platform: Option<Platform>,
    /// The Ignition spec to write [default: the lowest that suffices]
    #[arg(long, value_name = "3.N", value_parser = spec)]
    spec: Option<Version>,
    /// When to compress the output
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    pack: Pack,
}

impl TargetArguments {
    /// The target, if an engine is named or implied.
    pub(crate) fn target(&self) -> Option<Target> {
        Some(self.for_engine(match self.to {
            Some(To::Ignition) => Engine::Ignition,
            Some(To::CloudConfig) => Engine::CloudInit,
            Some(To::Model) => return None,
            None => self.os.as_ref()?.engine,
        }))
    }

    /// The target of a command that can do without one. Options such as `--platform` are never
    /// passed over: by themselves they are for the engine that reads the input as it stands.
    pub(crate) fn optional(
        &self,
        of_input: impl FnOnce() -> Option<Engine>,
    ) -> Result<Option<Target>, Failure> {
        let has_details = self.platform.is_some() || self.spec.is_some() || self.pack != Pack::Auto;
        if self.to.is_some() || self.os.is_some() || !has_details {
            return Ok(self.target());
        }
        let engine = of_input().ok_or(Failure::Usage {
            what: "`--platform`, `--spec` and `--pack` need an engine",
            help: NAME_A_TARGET,
        })?;
        Ok(Some(self.for_engine(engine)))
    }

    fn for_engine(&self, engine: Engine) -> Target {
        let mut target = Target::new(engine);
        target.os.clone_from(&self.os);
        target.platform.clone_from(&self.platform);
        target.spec = self.spec;
        target.pack = match self.pack {
            Pack::Auto => bootstrap_convert::Pack::Auto,
            Pack::Always => bootstrap_convert::Pack::Always,
            Pack::Never => bootstrap_convert::Pack::Never,
        };
        target
    }
}

/// What other tools call some systems and platforms.
const ALIASES: [(&str, &str); 3] = [("fedora-coreos", "fcos"), ("aws", "ec2"), ("gcp", "gce")];

fn by_name<T: Clone + Send + Sync>(
    all: &'static [T],
    name_of: fn(&T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    let names = move |it: &T| {
        let aliases = ALIASES.iter().filter(|(name, _)| *name == name_of(it));
        PossibleValue::new(name_of(it)).aliases(aliases.map(|(_, alias)| *alias))
    };
    PossibleValuesParser::new(all.iter().map(names)).try_map(move |given| {
        all.iter().find(|it| names(it).matches(&given, true)).cloned().ok_or("unknown name")
    })
}

fn spec(text: &str) -> Result<Version, bootstrap_convert::InvalidValue> {
    if text.matches('.').count() == 1 { format!("{text}.0").parse() } else { text.parse() }
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum From {
    Model,
    Kubeadm,
    #[value(alias = "cloud-init")]
    CloudConfig,
    Ignition,
    Butane,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Role {
    /// The first control plane
    Init,
    /// A control plane that joins
    ControlPlane,
    /// A worker that joins
    Worker,
    /// No node: take all but kubeadm's own configuration
    None,
}

/// An empty token is none, as a variable that a script failed to fill would be.
type GivenToken = Option<kubeadm::Token>;

/// clap's own parsers repeat the value that they refuse.
#[derive(Clone)]
struct TokenParser;

impl TypedValueParser for TokenParser {
    type Value = GivenToken;

    fn parse_ref(
        &self,
        command: &clap::Command,
        _: Option<&clap::Arg>,
        value: &std::ffi::OsStr,
    ) -> Result<GivenToken, clap::Error> {
        let text = value.to_string_lossy();
        let given = Some(text.trim()).filter(|text| !text.is_empty());
        given.map(str::parse).transpose().map_err(|error| {
            let message = format!("invalid value for --token or FIRSTBOOT_TOKEN: {error}");
            command.clone().error(clap::error::ErrorKind::InvalidValue, message)
        })
    }
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Reading")]
pub(crate) struct ReadArguments {
    /// The format of a lone input, or of layers without a marker [default: as the marker says]
    #[arg(long, value_name = "FORMAT")]
    from: Option<From>,
    /// A value for a variable of a template or manifest
    #[arg(long, value_name = "NAME=VALUE")]
    pub(crate) var: Vec<String>,
    /// A YAML or JSON file of such values; later files and --var take precedence
    #[arg(long, value_name = "FILE")]
    pub(crate) vars: Vec<PathBuf>,
    /// An RFC 6902 patch for the first input or its chosen object, in YAML or JSON
    #[arg(long, value_name = "FILE")]
    pub(crate) patch: Vec<PathBuf>,
    /// Leave out the value at this path, as a finding shows it
    #[arg(long, value_name = "PATH")]
    skip: Vec<String>,
    /// The folder of the local files that a Butane config names
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub(crate) files_dir: Option<PathBuf>,
    /// What a Cluster API manifest's machine is to become
    #[arg(long)]
    role: Option<Role>,
    /// Which manifest to read, where there are several
    #[arg(long, value_name = "[NAMESPACE/][KIND/]NAME")]
    object: Option<String>,
    /// The machine's version [default: as the manifests say]
    #[arg(long, value_name = "VERSION")]
    kubernetes_version: Option<kubeadm::KubernetesVersion>,
    /// The cluster's API server [default: as the manifests say]
    #[arg(long, value_name = "HOST:PORT")]
    endpoint: Option<kubeadm::Endpoint>,
    /// The bootstrap token to join with
    #[arg(long, env = "FIRSTBOOT_TOKEN", hide_env_values = true, value_parser = TokenParser)]
    token: Option<GivenToken>,
    /// A CA for a joining node to trust [default: that of the Secret CLUSTER-ca]
    #[arg(long, value_name = "sha256:HEX")]
    ca_cert_hash: Vec<kubeadm::CaCertHash>,
}

impl ReadArguments {
    pub(crate) fn options(&self) -> ReadOptions {
        let mut options = ReadOptions::new();
        options.skip.clone_from(&self.skip);
        options.format = self.from.map(|from| match from {
            From::Model => Format::Model,
            From::Kubeadm => Format::Kubernetes,
            From::CloudConfig => Format::CloudInit,
            From::Ignition => Format::Ignition,
            From::Butane => Format::Butane,
        });
        options.kubeadm.role = self.role.map(|role| match role {
            Role::Init => kubeadm::Role::Init,
            Role::ControlPlane => kubeadm::Role::ControlPlane,
            Role::Worker => kubeadm::Role::Worker,
            Role::None => kubeadm::Role::None,
        });
        options.kubeadm.kubernetes_version.clone_from(&self.kubernetes_version);
        options.kubeadm.endpoint.clone_from(&self.endpoint);
        options.kubeadm.token = self.token.clone().flatten();
        options.kubeadm.ca_cert_hashes.clone_from(&self.ca_cert_hash);
        options.kubeadm.object.clone_from(&self.object);
        options
    }
}
