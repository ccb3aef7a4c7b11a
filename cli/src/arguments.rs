//! The options that several commands share.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use bootstrap_convert::ignition::Version;
use bootstrap_convert::kubeadm::Provider;
use bootstrap_convert::{Engine, Finding, Format, Os, Platform, ReadOptions, Target, kubeadm};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum, ValueHint};

use crate::described::NameOrFile;
use crate::{Failure, unused};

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
    to: Option<To>,
    /// The system of the image, or a YAML or JSON file that describes it
    #[arg(long, value_parser = NameOrFile::<Os>::parser())]
    os: Option<NameOrFile<Os>>,
    /// Where the instance runs, or such a file; it decides the metadata and the limit on size
    #[arg(long, value_parser = NameOrFile::<Platform>::parser())]
    platform: Option<NameOrFile<Platform>>,
    /// The Ignition spec to write [default: the lowest that suffices]
    #[arg(long, value_name = "3.N", value_parser = spec)]
    spec: Option<Version>,
    /// When to compress the output [default: auto]
    #[arg(long, value_name = "WHEN")]
    pack: Option<Pack>,
    /// The infrastructure provider that takes the output as Cluster API's bootstrap data [default: as the
    /// manifests or the platform tell]
    #[arg(long, value_name = "NAME", value_parser = provider())]
    provider: Option<Provider>,
}

impl TargetArguments {
    /// The files that describe the target.
    pub(crate) fn files(&self) -> impl Iterator<Item = &PathBuf> {
        let platform = self.platform.as_ref().and_then(NameOrFile::file);
        self.os.as_ref().and_then(NameOrFile::file).into_iter().chain(platform)
    }

    /// Reads those files, and refuses options that ask for a model file in a form that none has.
    pub(crate) fn load(&self) -> Result<TargetOptions, Failure> {
        if self.to == Some(To::Model) && (self.spec.is_some() || self.pack == Some(Pack::Always)) {
            return Err(Failure::Usage {
                what: "a model file has no Ignition spec, and is never packed",
                help: "leave out `--spec` and `--pack`, or give `--to` an engine's format",
            });
        }
        let os = self.os.as_ref().map(NameOrFile::load).transpose()?;
        let platform = self.platform.as_ref().map(NameOrFile::load).transpose()?;
        let Self { to, spec, pack, provider, .. } = *self;
        Ok(TargetOptions { to, os, platform, spec, pack, provider })
    }
}

/// The target's options, with their files read.
pub(crate) struct TargetOptions {
    pub(crate) to: Option<To>,
    os: Option<Os>,
    platform: Option<Platform>,
    spec: Option<Version>,
    pack: Option<Pack>,
    provider: Option<Provider>,
}

impl TargetOptions {
    /// What templates see when the result is a model file: the system, with its usual engine.
    pub(crate) fn for_templates(&self) -> Option<Target> {
        Some(self.for_engine(self.os.as_ref()?.engine))
    }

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
        let has_pack = self.pack.is_some_and(|pack| pack != Pack::Auto);
        let has_details = self.platform.is_some() || self.spec.is_some() || has_pack;
        if self.to.is_some() || self.os.is_some() || !has_details {
            return Ok(self.target());
        }
        let engine = of_input().ok_or(Failure::Usage {
            what: "`--platform`, `--spec` and `--pack` need an engine",
            help: NAME_A_TARGET,
        })?;
        Ok(Some(self.for_engine(engine)))
    }

    /// The warnings for those of these options that `target`, which was made of them, does not heed.
    /// `is_seen` tells that a template has used the system or the platform.
    pub(crate) fn unused(&self, target: Option<&Target>, is_seen: bool) -> Option<Finding> {
        let is_model = self.to == Some(To::Model);
        let all = [
            ("--os", self.os.is_some() && !is_seen),
            ("--platform", self.platform.is_some() && !is_seen),
            ("--pack", self.pack.is_some()),
            ("--provider", self.provider.is_some()),
        ];
        match target.map(|target| target.engine) {
            None if is_model => unused::warning(&all, "on a model file, which is for any target"),
            None => unused::warning(&all, "without a target"),
            Some(Engine::Ignition) => None,
            Some(_) => unused::warning(&[("--spec", self.spec.is_some())], "under cloud-init"),
        }
    }

    /// Like [`Self::unused`], for a command that writes no model file.
    pub(crate) fn unused_in_report(&self, target: Option<&Target>) -> Vec<Finding> {
        let to_model = [("--to model", self.to == Some(To::Model))];
        let to_model = unused::warning(&to_model, "here: it is the same as no target");
        to_model.into_iter().chain(self.unused(target, false)).collect()
    }

    pub(crate) fn has_pack(&self) -> bool {
        self.pack.is_some()
    }

    fn for_engine(&self, engine: Engine) -> Target {
        let mut target = Target::new(engine);
        target.os.clone_from(&self.os);
        target.platform.clone_from(&self.platform);
        target.spec = self.spec;
        target.provider = self.provider;
        target.pack = match self.pack {
            None | Some(Pack::Auto) => bootstrap_convert::Pack::Auto,
            Some(Pack::Always) => bootstrap_convert::Pack::Always,
            Some(Pack::Never) => bootstrap_convert::Pack::Never,
        };
        target
    }
}

fn provider() -> impl TypedValueParser<Value = Provider> {
    let names = Provider::ALL.iter().map(|provider| provider.name());
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Provider>())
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
    NetworkConfig,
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
fn token(given: &OsStr) -> Result<Option<kubeadm::Token>, Failure> {
    let text = given.to_string_lossy();
    let text = Some(text.trim()).filter(|text| !text.is_empty());
    // clap's own message would repeat the value.
    text.map(str::parse).transpose().map_err(|_| Failure::Usage {
        what: "invalid value for --token or FIRSTBOOT_TOKEN",
        help: "a bootstrap token has 6 small letters or digits, a dot, and 16 more",
    })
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
    pub(crate) skip: Vec<String>,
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
    /// The bootstrap token to join with [env: FIRSTBOOT_TOKEN]
    #[arg(long)]
    token: Option<OsString>,
    /// A CA for a joining node to trust [default: that of the Secret CLUSTER-ca]
    #[arg(long, value_name = "sha256:HEX")]
    ca_cert_hash: Vec<kubeadm::CaCertHash>,
}

impl ReadArguments {
    pub(crate) fn options(&self) -> Result<ReadOptions, Failure> {
        let mut options = ReadOptions::new();
        options.skip.clone_from(&self.skip);
        options.format = self.from.map(|from| match from {
            From::Model => Format::Model,
            From::Kubeadm => Format::Kubernetes,
            From::CloudConfig => Format::CloudInit,
            From::Ignition => Format::Ignition,
            From::Butane => Format::Butane,
            From::NetworkConfig => Format::NetworkConfig,
        });
        options.kubeadm.role = self.role.map(|role| match role {
            Role::Init => kubeadm::Role::Init,
            Role::ControlPlane => kubeadm::Role::ControlPlane,
            Role::Worker => kubeadm::Role::Worker,
            Role::None => kubeadm::Role::None,
        });
        options.kubeadm.kubernetes_version.clone_from(&self.kubernetes_version);
        options.kubeadm.endpoint.clone_from(&self.endpoint);
        let given = self.token.clone().or_else(|| std::env::var_os("FIRSTBOOT_TOKEN"));
        options.kubeadm.token = token(&given.unwrap_or_default())?;
        options.kubeadm.is_token_optional = self.token.is_none();
        options.kubeadm.ca_cert_hashes.clone_from(&self.ca_cert_hash);
        options.kubeadm.object.clone_from(&self.object);
        Ok(options)
    }

    /// The options for manifests, each with whether it was given.
    pub(crate) fn for_manifests(&self) -> [(&'static str, bool); 6] {
        [
            ("--role", self.role.is_some()),
            ("--object", self.object.is_some()),
            ("--kubernetes-version", self.kubernetes_version.is_some()),
            ("--endpoint", self.endpoint.is_some()),
            ("--token", self.token.is_some()),
            ("--ca-cert-hash", !self.ca_cert_hash.is_empty()),
        ]
    }

    /// Likewise for the options that give values.
    pub(crate) fn for_values(&self) -> [(&'static str, bool); 2] {
        [("--var", !self.var.is_empty()), ("--vars", !self.vars.is_empty())]
    }
}
