//! The fields of a `KubeadmConfigSpec`. Those that are read here are alike in every version.

use bootstrap_model::{Content, Encoding};
use serde::Deserialize;
use serde::de::IgnoredAny;

/// A value that is known and not looked into.
type Opaque = Option<IgnoredAny>;

/// Whether `name` is one of the fields that say what the machine holds.
pub(super) fn is_field(name: &str) -> bool {
    [
        "files",
        "users",
        "ntp",
        "preKubeadmCommands",
        "postKubeadmCommands",
        "joinConfiguration",
        "initConfiguration",
    ]
    .contains(&name)
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Spec {
    pub(super) format: Option<Format>,
    pub(super) files: Vec<File>,
    pub(super) users: Vec<User>,
    pub(super) ntp: Option<Ntp>,
    pub(super) pre_kubeadm_commands: Vec<String>,
    pub(super) post_kubeadm_commands: Vec<String>,

    pub(super) boot_commands: Vec<IgnoredAny>,
    pub(super) mounts: Vec<IgnoredAny>,
    pub(super) disk_setup: DiskSetup,
    pub(super) ignition: Ignition,

    // These matter to kubeadm alone.
    cluster_configuration: Opaque,
    init_configuration: Opaque,
    join_configuration: Opaque,
    verbosity: Opaque,
    use_experimental_retry_join: Opaque,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Format {
    #[serde(alias = "")]
    CloudConfig,
    Ignition,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct File {
    pub(super) path: String,
    pub(super) owner: Option<String>,
    pub(super) permissions: Option<String>,
    pub(super) encoding: Option<Encoding>,
    pub(super) append: Option<bool>,
    pub(super) content: Option<Content>,
    pub(super) content_from: Opaque,
    pub(super) content_format: Option<ContentFormat>,
}

#[derive(PartialEq, Deserialize)]
pub(super) enum ContentFormat {
    Raw,
    Template,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct User {
    pub(super) name: String,
    pub(super) gecos: Option<String>,
    pub(super) groups: Option<String>,
    pub(super) home_dir: Option<String>,
    pub(super) inactive: Option<bool>,
    pub(super) shell: Option<String>,
    pub(super) passwd: Option<String>,
    pub(super) passwd_from: Opaque,
    pub(super) primary_group: Option<String>,
    pub(super) lock_password: Option<bool>,
    pub(super) sudo: Option<String>,
    #[serde(default)]
    pub(super) ssh_authorized_keys: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Ntp {
    pub(super) servers: Vec<String>,
    pub(super) enabled: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct DiskSetup {
    pub(super) partitions: Vec<IgnoredAny>,
    pub(super) filesystems: Vec<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Ignition {
    pub(super) container_linux_config: ContainerLinuxConfig,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct ContainerLinuxConfig {
    pub(super) additional_config: Option<String>,
    strict: Opaque,
}
