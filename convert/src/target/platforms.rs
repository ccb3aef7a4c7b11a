//! The platforms that are known by name. Each states all its facts.
//!
//! The datasources were read at cloud-init 22.4 and 26.2, and the providers at Afterburn 5.10. First releases are from
//! the history and release notes of those two and of Ignition.

use bootstrap_model::Metadata::{
    self, Hostname, InstanceId, PrivateIpv4, ProviderId, PublicIpv4, Region, Zone,
};

use super::values::{list, map, text, texts};
use super::{List, Map, Platform, Release};

const INSTANCE_ID: &str = "v1.instance_id";
/// `v1.local_hostname` is cut at its first dot.
const LOCAL_HOSTNAME: &str = "ds.meta_data.local_hostname";
/// Azure's cloud controller has the resource group in lower case.
const AZURE_PROVIDER_ID: &str = "\"azure://\" + ds.meta_data.imds.compute.resourceId.replace(\
    \"/resourceGroups/\" + ds.meta_data.imds.compute.resourceGroupName, \
    \"/resourceGroups/\" + ds.meta_data.imds.compute.resourceGroupName.lower())";

/// A constant [`Map`] of facts to the release that brought them.
macro_rules! since {
    ($major:literal, $minor:literal: $($fact:path),+) => {
        Map::of(const { &[$(($fact, Release::new($major, $minor))),+] })
    };
}

const fn provider_id(prefix: &'static str, parts: List<Metadata>) -> Option<super::ProviderId> {
    Some(super::ProviderId { prefix: text(prefix), parts })
}

impl Platform {
    /// Every platform that is known by name.
    pub const ALL: &[Self] = &[
        Self::AWS,
        Self::AZURE,
        Self::GCP,
        Self::OPENSTACK,
        Self::DIGITALOCEAN,
        Self::HETZNER,
        Self::VSPHERE,
        Self::PROXMOX,
        Self::QEMU,
        Self::METAL,
        Self::KUBEVIRT,
        Self::ORACLE,
        Self::AKAMAI,
        Self::SCALEWAY,
        Self::NUTANIX,
        Self::CLOUDSTACK,
    ];

    /// Amazon EC2.
    ///
    /// From cloud-init's `DataSourceEc2.py` and Afterburn's `providers/aws`.
    pub const AWS: Self = Self {
        name: text("aws"),
        base: text("aws"),
        limit: Some(16_384),
        takes_binary: true,
        ignition_since: None,
        has_vendor_data: false,
        default_users: List::EMPTY,
        may_rename_default_user: false,
        has_guestinfo: false,
        ignition_seed_since: None,
        afterburn_reads_seed: false,
        afterburn: map! {
            InstanceId => "AWS_INSTANCE_ID",
            Zone => "AWS_AVAILABILITY_ZONE",
            Region => "AWS_REGION",
            Hostname => "AWS_HOSTNAME",
            PrivateIpv4 => "AWS_IPV4_LOCAL",
            PublicIpv4 => "AWS_IPV4_PUBLIC",
        },
        afterburn_since: Map::EMPTY,
        instance_data: map! {
            InstanceId => INSTANCE_ID,
            Zone => "v1.availability_zone",
            Region => "v1.region",
            Hostname => "ds.meta_data.hostname",
            PrivateIpv4 => "ds.meta_data.local_ipv4",
            PublicIpv4 => "ds.meta_data.public_ipv4",
        },
        instance_data_since: Map::EMPTY,
        provider_id: provider_id("aws:///", list![Zone, InstanceId]),
    };

    /// Microsoft Azure.
    ///
    /// From cloud-init's `DataSourceAzure.py`, Afterburn's `providers/microsoft/azure` and cloud-provider-azure's
    /// `azure_standard.go`.
    pub const AZURE: Self = Self {
        name: text("azure"),
        base: text("azure"),
        limit: Some(65_535),
        takes_binary: true,
        ignition_since: None,
        has_vendor_data: false,
        default_users: List::EMPTY,
        // The instance's creator chooses the name.
        may_rename_default_user: true,
        has_guestinfo: false,
        ignition_seed_since: None,
        afterburn_reads_seed: false,
        // `AZURE_IPV4_VIRTUAL` is a load balancer's address.
        afterburn: map! {
            PrivateIpv4 => "AZURE_IPV4_DYNAMIC",
        },
        afterburn_since: Map::EMPTY,
        // `publicIpAddress` is empty for an address of the standard SKU.
        instance_data: map! {
            InstanceId => INSTANCE_ID,
            // `v1.availability_zone` is the fault domain here.
            Zone => "ds.meta_data.imds.compute.zone",
            Region => "v1.region",
            Hostname => LOCAL_HOSTNAME,
            PrivateIpv4 => "ds.meta_data.imds.network.interface[0].ipv4.ipAddress[0].privateIpAddress",
            ProviderId => AZURE_PROVIDER_ID,
        },
        instance_data_since: Map::EMPTY,
        provider_id: None,
    };

    /// Google Compute Engine.
    ///
    /// From cloud-init's `DataSourceGCE.py` and Afterburn's `providers/gcp`.
    pub const GCP: Self = Self {
        name: text("gcp"),
        base: text("gcp"),
        limit: Some(262_144),
        takes_binary: false,
        ignition_since: None,
        has_vendor_data: false,
        default_users: List::EMPTY,
        may_rename_default_user: false,
        has_guestinfo: false,
        ignition_seed_since: None,
        afterburn_reads_seed: false,
        afterburn: map! {
            Hostname => "GCP_HOSTNAME",
            PrivateIpv4 => "GCP_IP_LOCAL_0",
            PublicIpv4 => "GCP_IP_EXTERNAL_0",
        },
        afterburn_since: Map::EMPTY,
        instance_data: map! {
            InstanceId => INSTANCE_ID,
            Zone => "v1.availability_zone",
            Region => "v1.region",
            Hostname => LOCAL_HOSTNAME,
        },
        instance_data_since: Map::EMPTY,
        provider_id: None,
    };

    /// OpenStack.
    ///
    /// From cloud-init's `helpers/openstack.py` and Afterburn's `providers/openstack`.
    pub const OPENSTACK: Self = Self {
        name: text("openstack"),
        base: text("openstack"),
        // 65,535 bytes of base64.
        limit: Some(49_149),
        takes_binary: true,
        ignition_since: None,
        has_vendor_data: true,
        default_users: List::EMPTY,
        may_rename_default_user: false,
        has_guestinfo: false,
        ignition_seed_since: None,
        afterburn_reads_seed: false,
        afterburn: map! {
            InstanceId => "OPENSTACK_INSTANCE_UUID",
            Hostname => "OPENSTACK_HOSTNAME",
            PrivateIpv4 => "OPENSTACK_IPV4_LOCAL",
            PublicIpv4 => "OPENSTACK_IPV4_PUBLIC",
        },
        afterburn_since: since!(5, 5: InstanceId),
        instance_data: map! {
            InstanceId => INSTANCE_ID,
            Zone => "v1.availability_zone",
            Hostname => "ds.meta_data.hostname",
            PrivateIpv4 => "ds.ec2_metadata.local_ipv4",
            PublicIpv4 => "ds.ec2_metadata.public_ipv4",
        },
        instance_data_since: Map::EMPTY,
        provider_id: provider_id("openstack:///", list![InstanceId]),
    };

    /// DigitalOcean.
    ///
    /// From Afterburn's `providers/digitalocean`, cloud-init's `DataSourceConfigDrive.py`, which its images use, and a
    /// published copy of a Droplet's config drive.
    pub const DIGITALOCEAN: Self = Self {
        name: text("digitalocean"),
        base: text("digitalocean"),
        limit: Some(65_536),
        takes_binary: false,
        ignition_since: None,
        has_vendor_data: true,
        // Its vendor-data says so.
        default_users: texts!["root"],
        may_rename_default_user: false,
        has_guestinfo: false,
        ignition_seed_since: None,
        afterburn_reads_seed: false,
        afterburn: map! {
            Region => "DIGITALOCEAN_REGION",
            Hostname => "DIGITALOCEAN_HOSTNAME",
            PrivateIpv4 => "DIGITALOCEAN_IPV4_PRIVATE_0",
            PublicIpv4 => "DIGITALOCEAN_IPV4_PUBLIC_0",
        },
        afterburn_since: Map::EMPTY,
        // The drive's `meta_data.json` has no addresses.
        instance_data: map! {
            InstanceId => INSTANCE_ID,
            Region => "v1.availability_zone",
            Hostname => LOCAL_HOSTNAME,
        },
        instance_data_since: Map::EMPTY,
        provider_id: provider_id("digitalocean://", list![InstanceId]),
    };

    /// Hetzner Cloud.
    ///
    /// From cloud-init's `DataSourceHetzner.py`, Afterburn's `providers/hetzner`, and Hetzner's vendor-data as cloud-init's
    /// bug reports quote it.
    pub const HETZNER: Self = Self {
        name: text("hetzner"),
        base: text("hetzner"),
        limit: Some(32_768),
        takes_binary: false,
        ignition_since: Some(Release::new(2, 17)),
        has_vendor_data: true,
        default_users: texts!["root"],
        may_rename_default_user: false,
        has_guestinfo: false,
        ignition_seed_since: None,
        afterburn_reads_seed: false,
        afterburn: map! {
            InstanceId => "HETZNER_INSTANCE_ID",
            Zone => "HETZNER_AVAILABILITY_ZONE",
            Region => "HETZNER_REGION",
            Hostname => "HETZNER_HOSTNAME",
            PrivateIpv4 => "HETZNER_PRIVATE_IPV4_0",
            PublicIpv4 => "HETZNER_PUBLIC_IPV4",
        },
        // Earlier releases wrote `AFTERBURN_` twice.
        afterburn_since: since!(5, 7: InstanceId, Zone, Region, Hostname, PrivateIpv4, PublicIpv4),
        instance_data: map! {
            InstanceId => INSTANCE_ID,
            Hostname => LOCAL_HOSTNAME,
            PrivateIpv4 => "ds.meta_data.private_networks[0].ip",
        },
        instance_data_since: since!(25, 2: PrivateIpv4),
        provider_id: provider_id("hcloud://", list![InstanceId]),
    };

    /// VMware vSphere.
    ///
    /// From cloud-init's `DataSourceVMware.py` and cluster-api-provider-vsphere's `flavors/generators.go`. Afterburn's
    /// `providers/vmware` has no attributes.
    pub const VSPHERE: Self = Self {
        name: text("vsphere"),
        base: text("vsphere"),
        limit: Some(524_288),
        takes_binary: false,
        ignition_since: None,
        has_vendor_data: true,
        default_users: List::EMPTY,
        may_rename_default_user: false,
        has_guestinfo: true,
        ignition_seed_since: None,
        afterburn_reads_seed: false,
        afterburn: Map::EMPTY,
        afterburn_since: Map::EMPTY,
        instance_data: map! {
            InstanceId => INSTANCE_ID,
            PrivateIpv4 => "ds.meta_data.local_ipv4",
        },
        instance_data_since: Map::EMPTY,
        provider_id: None,
    };

    /// Proxmox VE.
    ///
    /// From qemu-server's `Cloudinit.pm`, cloud-init's `DataSourceNoCloud.py` and Afterburn's `providers/proxmoxve`.
    pub const PROXMOX: Self = Self {
        name: text("proxmox"),
        base: text("proxmox"),
        limit: Some(1_048_576),
        takes_binary: false,
        ignition_since: Some(Release::new(2, 20)),
        has_vendor_data: true,
        default_users: List::EMPTY,
        may_rename_default_user: false,
        has_guestinfo: false,
        ignition_seed_since: Some(Release::new(2, 20)),
        afterburn_reads_seed: true,
        // Afterburn finds a host name only in user-data that is cloud-config.
        afterburn: map! {
            InstanceId => "PROXMOXVE_INSTANCE_ID",
            PrivateIpv4 => "PROXMOXVE_IPV4",
        },
        afterburn_since: since!(5, 7: InstanceId, PrivateIpv4),
        instance_data: map! {
            InstanceId => INSTANCE_ID,
        },
        instance_data_since: Map::EMPTY,
        // Proxmox's instance id is a digest of the config. Only Cluster API puts the BIOS UUID in its place.
        provider_id: None,
    };

    /// QEMU and libvirt, with Ignition's config in `fw_cfg`, or cloud-init's on a NoCloud drive.
    ///
    /// From cloud-init's `DataSourceNoCloud.py`. Afterburn has no provider for it.
    pub const QEMU: Self = Self {
        name: text("qemu"),
        base: text("qemu"),
        limit: None,
        takes_binary: true,
        ignition_since: None,
        has_vendor_data: true,
        default_users: List::EMPTY,
        may_rename_default_user: false,
        has_guestinfo: false,
        ignition_seed_since: None,
        afterburn_reads_seed: false,
        afterburn: Map::EMPTY,
        afterburn_since: Map::EMPTY,
        instance_data: map! {
            InstanceId => INSTANCE_ID,
        },
        instance_data_since: Map::EMPTY,
        provider_id: None,
    };

    /// A physical machine, with Ignition's config at a URL, or cloud-init's in a NoCloud seed or on a config drive.
    ///
    /// From cloud-init's `DataSourceNoCloud.py` and `DataSourceConfigDrive.py`. Afterburn has no provider for it.
    pub const METAL: Self = Self {
        name: text("metal"),
        base: text("metal"),
        limit: None,
        takes_binary: true,
        ignition_since: None,
        has_vendor_data: true,
        default_users: List::EMPTY,
        may_rename_default_user: false,
        has_guestinfo: false,
        ignition_seed_since: None,
        afterburn_reads_seed: false,
        afterburn: Map::EMPTY,
        afterburn_since: Map::EMPTY,
        instance_data: map! {
            InstanceId => INSTANCE_ID,
        },
        instance_data_since: Map::EMPTY,
        provider_id: None,
    };

    /// KubeVirt, with the user-data in a Secret. Inside the VirtualMachine it takes only 2,048 bytes.
    ///
    /// From KubeVirt's `pkg/cloud-init` and Afterburn's `providers/kubevirt`, which up to 5.10 reads only a
    /// `cloudInitConfigDrive`.
    pub const KUBEVIRT: Self = Self {
        name: text("kubevirt"),
        base: text("kubevirt"),
        limit: Some(1_048_576),
        takes_binary: false,
        ignition_since: Some(Release::new(2, 14)),
        has_vendor_data: false,
        default_users: List::EMPTY,
        may_rename_default_user: false,
        has_guestinfo: false,
        ignition_seed_since: Some(Release::new(2, 24)),
        afterburn_reads_seed: false,
        afterburn: map! {
            InstanceId => "KUBEVIRT_INSTANCE_ID",
            Hostname => "KUBEVIRT_HOSTNAME",
        },
        afterburn_since: since!(5, 3: InstanceId, Hostname),
        instance_data: map! {
            InstanceId => INSTANCE_ID,
            Hostname => LOCAL_HOSTNAME,
        },
        instance_data_since: Map::EMPTY,
        provider_id: None,
    };

    /// Oracle Cloud Infrastructure.
    ///
    /// From cloud-init's `DataSourceOracle.py`, Afterburn's `providers/oraclecloud`, cluster-api-provider-oci's templates
    /// and the documentation in Oracle's SDKs.
    pub const ORACLE: Self = Self {
        name: text("oracle"),
        base: text("oracle"),
        // 32,000 bytes for all metadata, in which this is base64 under the key `user_data`.
        limit: Some(23_988),
        takes_binary: true,
        ignition_since: Some(Release::new(2, 22)),
        has_vendor_data: false,
        default_users: List::EMPTY,
        may_rename_default_user: false,
        has_guestinfo: false,
        ignition_seed_since: None,
        afterburn_reads_seed: false,
        // Afterburn's availability domain has another name than `v1.availability_zone`, which imports as the zone.
        afterburn: map! {
            InstanceId => "ORACLECLOUD_INSTANCE_ID",
            Region => "ORACLECLOUD_REGION_ID",
            Hostname => "ORACLECLOUD_HOSTNAME",
        },
        afterburn_since: since!(5, 9: InstanceId, Region, Hostname),
        instance_data: map! {
            InstanceId => INSTANCE_ID,
            Zone => "ds.availabilityDomain",
            Region => "ds.canonicalRegionName",
            Hostname => "ds.hostname",
        },
        instance_data_since: Map::EMPTY,
        provider_id: provider_id("oci://", list![InstanceId]),
    };

    /// Akamai Cloud, formerly Linode.
    ///
    /// From cloud-init's `DataSourceAkamai.py`, Afterburn's `providers/akamai`, Linode's go-metadata and
    /// cluster-api-provider-linode, which names a node by its label.
    pub const AKAMAI: Self = Self {
        name: text("akamai"),
        base: text("akamai"),
        limit: Some(16_384),
        takes_binary: true,
        ignition_since: Some(Release::new(2, 19)),
        has_vendor_data: false,
        default_users: List::EMPTY,
        // It builds its own images, and its guides log in as root.
        may_rename_default_user: true,
        has_guestinfo: false,
        ignition_seed_since: None,
        afterburn_reads_seed: false,
        // Its addresses end in the length of a prefix.
        afterburn: map! {
            InstanceId => "AKAMAI_INSTANCE_ID",
            Region => "AKAMAI_INSTANCE_REGION",
            Hostname => "AKAMAI_INSTANCE_LABEL",
        },
        afterburn_since: since!(5, 6: InstanceId, Region, Hostname),
        instance_data: map! {
            InstanceId => INSTANCE_ID,
            Region => "v1.region",
            Hostname => "ds.meta_data.label",
        },
        instance_data_since: since!(23, 3: InstanceId, Region, Hostname),
        provider_id: provider_id("linode://", list![InstanceId]),
    };

    /// Scaleway Instances, with the user-data under the key `cloud-init`.
    ///
    /// From cloud-init's `DataSourceScaleway.py`, Afterburn's `providers/scaleway` and scaleway-cloud-controller-manager.
    /// None of them states a limit.
    pub const SCALEWAY: Self = Self {
        name: text("scaleway"),
        base: text("scaleway"),
        limit: None,
        takes_binary: false,
        ignition_since: Some(Release::new(2, 18)),
        has_vendor_data: true,
        default_users: List::EMPTY,
        // It builds its own images, and its guides log in as root.
        may_rename_default_user: true,
        has_guestinfo: false,
        ignition_seed_since: None,
        afterburn_reads_seed: false,
        // `SCALEWAY_ZONE_ID` is `par1` where the zone is `fr-par-1`.
        afterburn: map! {
            InstanceId => "SCALEWAY_INSTANCE_ID",
            Hostname => "SCALEWAY_HOSTNAME",
        },
        afterburn_since: since!(5, 5: InstanceId, Hostname),
        // `v1` has no zone or region before 26.1.
        instance_data: map! {
            InstanceId => INSTANCE_ID,
            Zone => "ds.meta_data.zone",
            Region => r#"ds.meta_data.zone.rpartition("-")[0]"#,
            Hostname => "ds.meta_data.hostname",
        },
        instance_data_since: Map::EMPTY,
        provider_id: provider_id("scaleway://instance/", list![Zone, InstanceId]),
    };

    /// Nutanix AHV.
    ///
    /// From cloud-init's `DataSourceConfigDrive.py` and cluster-api-provider-nutanix. Afterburn has no provider for it.
    pub const NUTANIX: Self = Self {
        name: text("nutanix"),
        base: text("nutanix"),
        limit: Some(32_768),
        takes_binary: false,
        ignition_since: Some(Release::new(2, 13)),
        has_vendor_data: false,
        default_users: List::EMPTY,
        may_rename_default_user: false,
        has_guestinfo: false,
        ignition_seed_since: None,
        afterburn_reads_seed: false,
        afterburn: Map::EMPTY,
        afterburn_since: Map::EMPTY,
        instance_data: map! {
            InstanceId => INSTANCE_ID,
        },
        instance_data_since: Map::EMPTY,
        provider_id: None,
    };

    /// Apache CloudStack.
    ///
    /// From cloud-init's `DataSourceCloudStack.py`, CloudStack's guide to user-data and cluster-api-provider-cloudstack.
    pub const CLOUDSTACK: Self = Self {
        name: text("cloudstack"),
        base: text("cloudstack"),
        // 32 KiB of base64.
        limit: Some(24_576),
        takes_binary: true,
        ignition_since: None,
        has_vendor_data: false,
        default_users: List::EMPTY,
        may_rename_default_user: false,
        has_guestinfo: false,
        ignition_seed_since: None,
        afterburn_reads_seed: false,
        // Afterburn's unit asks for the provider `cloudstack`, which it does not have.
        afterburn: Map::EMPTY,
        afterburn_since: Map::EMPTY,
        // `public-ipv4` is the router's address.
        instance_data: map! {
            InstanceId => INSTANCE_ID,
            Zone => "v1.availability_zone",
            Hostname => LOCAL_HOSTNAME,
            PrivateIpv4 => "ds.meta_data.local_ipv4",
        },
        instance_data_since: Map::EMPTY,
        provider_id: None,
    };
}
