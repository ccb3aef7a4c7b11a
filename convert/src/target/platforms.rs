//! The platforms that are known by name.

use bootstrap_model::Metadata::{
    Hostname, InstanceId, PrivateIpv4, ProviderId, PublicIpv4, Region, Zone,
};

use super::values::{list, map, text};
use super::{Map, Platform};

const INSTANCE_ID: &str = "v1.instance_id";
/// `v1.local_hostname` is cut at its first dot.
const LOCAL_HOSTNAME: &str = "ds.meta_data.local_hostname";
/// Azure's cloud controller has the resource group in lower case.
const AZURE_PROVIDER_ID: &str = "\"azure://\" + ds.meta_data.imds.compute.resourceId.replace(\
    \"/resourceGroups/\" + ds.meta_data.imds.compute.resourceGroupName, \
    \"/resourceGroups/\" + ds.meta_data.imds.compute.resourceGroupName.lower())";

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
    ];

    /// What cloud-init knows everywhere.
    pub(crate) const ANY: Self = Self {
        name: text("this platform"),
        base: text("this platform"),
        limit: None,
        takes_binary: true,
        afterburn: Map::EMPTY,
        instance_data: map! {
            InstanceId => INSTANCE_ID,
            Hostname => LOCAL_HOSTNAME,
        },
        provider_id: None,
    };

    /// Amazon EC2.
    pub const AWS: Self = Self {
        name: text("aws"),
        base: text("aws"),
        limit: Some(16_384),
        takes_binary: true,
        afterburn: map! {
            InstanceId => "AWS_INSTANCE_ID",
            Zone => "AWS_AVAILABILITY_ZONE",
            Region => "AWS_REGION",
            Hostname => "AWS_HOSTNAME",
            PrivateIpv4 => "AWS_IPV4_LOCAL",
            PublicIpv4 => "AWS_IPV4_PUBLIC",
        },
        instance_data: map! {
            InstanceId => INSTANCE_ID,
            Zone => "v1.availability_zone",
            Region => "v1.region",
            Hostname => "ds.meta_data.hostname",
            PrivateIpv4 => "ds.meta_data.local_ipv4",
            PublicIpv4 => "ds.meta_data.public_ipv4",
        },
        provider_id: Some(super::ProviderId {
            prefix: text("aws:///"),
            parts: list![Zone, InstanceId],
        }),
    };

    /// Microsoft Azure.
    pub const AZURE: Self = Self {
        name: text("azure"),
        base: text("azure"),
        limit: Some(65_535),
        takes_binary: true,
        afterburn: map! {
            PrivateIpv4 => "AZURE_IPV4_DYNAMIC",
            PublicIpv4 => "AZURE_IPV4_VIRTUAL",
        },
        instance_data: map! {
            InstanceId => INSTANCE_ID,
            // `v1.availability_zone` is the fault domain here.
            Zone => "ds.meta_data.imds.compute.zone",
            Region => "v1.region",
            Hostname => LOCAL_HOSTNAME,
            PrivateIpv4 => "ds.meta_data.imds.network.interface[0].ipv4.ipAddress[0].privateIpAddress",
            PublicIpv4 => "ds.meta_data.imds.network.interface[0].ipv4.ipAddress[0].publicIpAddress",
            ProviderId => AZURE_PROVIDER_ID,
        },
        provider_id: None,
    };

    /// Google Compute Engine.
    pub const GCP: Self = Self {
        name: text("gcp"),
        base: text("gcp"),
        limit: Some(262_144),
        takes_binary: false,
        afterburn: map! {
            Hostname => "GCP_HOSTNAME",
            PrivateIpv4 => "GCP_IP_LOCAL_0",
            PublicIpv4 => "GCP_IP_EXTERNAL_0",
        },
        instance_data: map! {
            InstanceId => INSTANCE_ID,
            Zone => "v1.availability_zone",
            Region => "v1.region",
            Hostname => LOCAL_HOSTNAME,
        },
        provider_id: None,
    };

    /// OpenStack.
    pub const OPENSTACK: Self = Self {
        name: text("openstack"),
        base: text("openstack"),
        // 65,535 bytes of base64.
        limit: Some(49_149),
        takes_binary: true,
        afterburn: map! {
            InstanceId => "OPENSTACK_INSTANCE_UUID",
            Hostname => "OPENSTACK_HOSTNAME",
            PrivateIpv4 => "OPENSTACK_IPV4_LOCAL",
            PublicIpv4 => "OPENSTACK_IPV4_PUBLIC",
        },
        instance_data: map! {
            InstanceId => INSTANCE_ID,
            Zone => "v1.availability_zone",
            Hostname => "ds.meta_data.hostname",
            PrivateIpv4 => "ds.ec2_metadata.local_ipv4",
            PublicIpv4 => "ds.ec2_metadata.public_ipv4",
        },
        provider_id: Some(super::ProviderId {
            prefix: text("openstack:///"),
            parts: list![InstanceId],
        }),
    };

    /// DigitalOcean.
    pub const DIGITALOCEAN: Self = Self {
        name: text("digitalocean"),
        base: text("digitalocean"),
        limit: Some(65_536),
        takes_binary: false,
        afterburn: map! {
            Region => "DIGITALOCEAN_REGION",
            Hostname => "DIGITALOCEAN_HOSTNAME",
            PrivateIpv4 => "DIGITALOCEAN_IPV4_PRIVATE_0",
            PublicIpv4 => "DIGITALOCEAN_IPV4_PUBLIC_0",
        },
        instance_data: map! {
            InstanceId => INSTANCE_ID,
            Region => "v1.availability_zone",
            Hostname => LOCAL_HOSTNAME,
            PrivateIpv4 => "ds.meta_data.interfaces.private[0].ipv4.ip_address",
            PublicIpv4 => "ds.meta_data.interfaces.public[0].ipv4.ip_address",
        },
        provider_id: Some(super::ProviderId {
            prefix: text("digitalocean://"),
            parts: list![InstanceId],
        }),
    };

    /// Hetzner Cloud.
    pub const HETZNER: Self = Self {
        name: text("hetzner"),
        base: text("hetzner"),
        limit: Some(32_768),
        takes_binary: false,
        afterburn: map! {
            InstanceId => "HETZNER_INSTANCE_ID",
            Zone => "HETZNER_AVAILABILITY_ZONE",
            Region => "HETZNER_REGION",
            Hostname => "HETZNER_HOSTNAME",
            PrivateIpv4 => "HETZNER_PRIVATE_IPV4_0",
            PublicIpv4 => "HETZNER_PUBLIC_IPV4",
        },
        instance_data: map! {
            InstanceId => INSTANCE_ID,
            Hostname => LOCAL_HOSTNAME,
            PrivateIpv4 => "ds.meta_data.private_networks[0].ip",
        },
        provider_id: Some(super::ProviderId {
            prefix: text("hcloud://"),
            parts: list![InstanceId],
        }),
    };

    /// VMware vSphere.
    pub const VSPHERE: Self = Self {
        name: text("vsphere"),
        base: text("vsphere"),
        limit: Some(524_288),
        takes_binary: false,
        afterburn: Map::EMPTY,
        instance_data: map! {
            InstanceId => INSTANCE_ID,
            Hostname => LOCAL_HOSTNAME,
            PrivateIpv4 => "ds.meta_data.local_ipv4",
        },
        provider_id: None,
    };

    /// Proxmox VE.
    pub const PROXMOX: Self = Self {
        name: text("proxmox"),
        base: text("proxmox"),
        limit: None,
        takes_binary: false,
        // Afterburn finds a host name only in user-data that is cloud-config.
        afterburn: map! {
            InstanceId => "PROXMOXVE_INSTANCE_ID",
            PrivateIpv4 => "PROXMOXVE_IPV4",
        },
        instance_data: map! {
            InstanceId => INSTANCE_ID,
        },
        provider_id: Some(super::ProviderId {
            prefix: text("proxmox://"),
            parts: list![InstanceId],
        }),
    };
}
