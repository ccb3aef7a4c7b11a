//! What a machine holds besides kubeadm's own configuration.

use std::fmt;

use bootstrap_model::{Content, Encoding};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::record::settings;
use super::{ClusterConfiguration, Duration, InitConfiguration, JoinConfiguration, Sensitive};

settings! {
    /// How a machine becomes a node. It reads every API version, and is written as v1beta2.
    #[serde(remote = "Self")]
    pub struct KubeadmConfigSpec {
        /// The whole cluster's settings, which the first control plane applies.
        cluster_configuration: Option<ClusterConfiguration>,
        /// The first control plane's own settings.
        init_configuration: Option<InitConfiguration>,
        /// The settings of every later node.
        join_configuration: Option<JoinConfiguration>,
        /// Files to write.
        files: Vec<File>,
        /// Partitions and filesystems to make.
        disk_setup: DiskSetup,
        /// Lines of `/etc/fstab`, each as its fields.
        mounts: Vec<Vec<Sensitive>>,
        /// Lines of a shell script that runs early in every boot.
        boot_commands: Vec<Sensitive>,
        /// Lines of the script that runs kubeadm, before it does.
        pre_kubeadm_commands: Vec<Sensitive>,
        /// Lines of the same script, after kubeadm.
        post_kubeadm_commands: Vec<Sensitive>,
        /// Accounts to create or change.
        users: Vec<User>,
        /// Where the time comes from.
        ntp: Ntp,
        /// The engine that the author wrote for.
        format: Format,
        /// The level of kubeadm's log.
        verbosity: Option<u32>,
        /// Additions for `format: ignition`.
        ignition: IgnitionSpec,
        /// Up to v1beta1. It has no effect: every supported kubeadm retries by itself.
        use_experimental_retry_join: bool,
    }

    /// A file to write.
    pub struct File {
        /// `user` or `user:group`: root if empty.
        owner: String,
        /// The mode in octal: 0644 if empty.
        permissions: String,
        /// How the content is spelt, wherever it comes from.
        encoding: Option<Encoding>,
        /// Whether to add to the end of the image's file.
        append: bool,
        /// The content, unless it comes from a Secret.
        content: Content,
        /// The Secret that has the content.
        content_from: Option<SecretSource>,
        /// Whether the content is a Go template.
        content_format: ContentFormat,
    } required {
        /// Where it goes.
        path: String,
    }

    /// A value that is kept in a Secret.
    pub struct SecretSource {} required {
        /// Which.
        secret: SecretKey,
    }

    /// One value of a Secret in the object's own namespace.
    pub struct SecretKey {} required {
        /// The Secret.
        name: String,
        /// The key in its data.
        key: String,
    }

    /// An account.
    pub struct User {
        /// The comment in `/etc/passwd`.
        gecos: String,
        /// Further groups, with commas between them.
        groups: String,
        /// The home directory.
        home_dir: String,
        /// Whether the account allows no login.
        inactive: bool,
        /// The login shell.
        shell: String,
        /// The hash of the password, unless it comes from a Secret.
        passwd: Sensitive,
        /// The Secret that has the hash.
        passwd_from: Option<SecretSource>,
        /// The group that owns its new files.
        primary_group: String,
        /// Whether the password is unusable. The default depends on the spec's `format`.
        lock_password: Option<bool>,
        /// A sudoers rule, without the user's name.
        sudo: String,
        /// Public keys that may log in.
        ssh_authorized_keys: Vec<String>,
    } required {
        /// The login name.
        name: String,
    }

    /// The source of time.
    pub struct Ntp {
        /// Servers in place of the distribution's pool.
        servers: Vec<String>,
        /// `false` leaves the image's settings alone.
        enabled: Option<bool>,
    }

    /// Partitions and filesystems.
    pub struct DiskSetup {
        /// Disks to partition.
        partitions: Vec<Partition>,
        /// Filesystems to make.
        filesystems: Vec<Filesystem>,
    }

    /// How one disk is partitioned.
    pub struct Partition {
        /// `true` makes one partition of the whole disk, and `false` leaves the disk alone.
        layout: Option<bool>,
        /// The partitions, in place of `layout`.
        disk_layout: Vec<PartitionSpec>,
        /// Whether to go ahead on a disk that is in use, and so destroy its data.
        overwrite: Option<bool>,
        /// The kind of table: MBR under `format: cloud-config` if not given.
        table_type: Option<TableType>,
    } required {
        /// The disk.
        device: String,
    }

    /// One partition.
    pub struct PartitionSpec {
        /// A GUID, or `Linux`, `LinuxSwap`, `LinuxRAID`, `LVM`, `Fat32`, `NTFS` or `LinuxExtended`.
        partition_type: String,
    } required {
        /// Its share of the disk.
        percentage: u32,
    }

    /// A filesystem to make.
    pub struct Filesystem {
        /// Its label.
        label: String,
        /// Where on the device: a number, `auto`, `any` or `none`.
        partition: String,
        /// Whether to format over a filesystem that is there, and so destroy its data.
        overwrite: Option<bool>,
        /// A kind of filesystem that may be formatted over.
        #[serde(rename = "replaceFS")]
        replace_fs: String,
        /// Further arguments for mkfs.
        extra_opts: Vec<String>,
    } required {
        /// The disk or partition.
        device: String,
        /// Its kind, such as `ext4`.
        filesystem: String,
    }

    /// Additions for `format: ignition`.
    pub struct IgnitionSpec {
        /// Further files, links, units, accounts and disks.
        container_linux_config: ContainerLinuxConfig,
    }

    /// A config in the language that came before Butane.
    pub struct ContainerLinuxConfig {
        /// Its YAML text.
        additional_config: Sensitive,
        /// Whether a warning about it is an error.
        strict: bool,
    }
}

/// An engine, by the name that Cluster API has for its input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Format {
    /// cloud-init.
    #[default]
    #[serde(alias = "")]
    CloudConfig,
    /// Ignition.
    Ignition,
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// Whether a file's content is a template.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ContentFormat {
    /// It is not.
    #[default]
    Raw,
    /// It is a Go template, which may use `.controlPlane.version`.
    Template,
}

/// A kind of partition table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum TableType {
    /// The MS-DOS table.
    Mbr,
    /// The GUID partition table.
    Gpt,
}

/// The names of partition types, each with its MBR code.
pub(crate) const PARTITION_TYPES: [(&str, &str); 7] = [
    ("Linux", "83"),
    ("LinuxSwap", "82"),
    ("LinuxRAID", "fd"),
    ("LVM", "8e"),
    ("Fat32", "0c"),
    ("NTFS", "07"),
    ("LinuxExtended", "85"),
];

impl KubeadmConfigSpec {
    /// Moves the values of older versions' fields to where v1beta2 has them.
    fn upgraded(mut self) -> Self {
        if let Some(cluster) = &mut self.cluster_configuration {
            (cluster.api_version, cluster.kind) = (None, None);
            cluster.etcd.local.take_if(|local| *local == Default::default());
            if let Some(wait) = cluster.api_server.timeout_for_control_plane.take() {
                let init = Some(&mut self.init_configuration.get_or_insert_default().timeouts);
                let join = self.join_configuration.as_mut().map(|join| &mut join.timeouts);
                for timeouts in init.into_iter().chain(join) {
                    timeouts.control_plane_component_health_check_seconds = Some(wait.seconds());
                }
            }
        }
        if let Some(init) = &mut self.init_configuration {
            (init.api_version, init.kind) = (None, None);
            for token in &mut init.bootstrap_tokens {
                token.ttl_seconds = token.ttl.take().map(Duration::seconds).or(token.ttl_seconds);
            }
        }
        if let Some(join) = &mut self.join_configuration {
            (join.api_version, join.kind) = (None, None);
            if let Some(wait) = join.discovery.timeout.take() {
                join.timeouts.tls_bootstrap_seconds = Some(wait.seconds());
            }
        }
        for disk in &mut self.disk_setup.partitions {
            // v1beta1 requires `layout` even beside the list that takes its place.
            disk.layout = disk.layout.filter(|_| disk.disk_layout.is_empty());
        }
        self
    }
}

impl<'de> Deserialize<'de> for KubeadmConfigSpec {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Self::deserialize(from).map(Self::upgraded)
    }
}

impl Serialize for KubeadmConfigSpec {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, to)
    }
}
