//! The platforms that are known by name.

use bootstrap_model::Metadata::{
    Hostname, InstanceId, PrivateIpv4, ProviderId, PublicIpv4, Region, Zone,
};

use super::Platform;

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
        name: "this platform",
        limit: None,
        takes_binary: true,
        afterburn: &[],
        instance_data: &[(InstanceId, INSTANCE_ID), (Hostname, LOCAL_HOSTNAME)],
        provider_id: None,
    };

    /// Amazon EC2.
    pub const AWS: Self = Self {
        name: "aws",
        limit: Some(16_384),
        takes_binary: true,
        afterburn: &[
            (InstanceId, "AWS_INSTANCE_ID"),
            (Zone, "AWS_AVAILABILITY_ZONE"),
            (Region, "AWS_REGION"),
            (Hostname, "AWS_HOSTNAME"),
            (PrivateIpv4, "AWS_IPV4_LOCAL"),
            (PublicIpv4, "AWS_IPV4_PUBLIC"),
        ],
        instance_data: &[
            (InstanceId, INSTANCE_ID),
            (Zone, "v1.availability_zone"),
            (Region, "v1.region"),
            (Hostname, "ds.meta_data.hostname"),
            (PrivateIpv4, "ds.meta_data.local_ipv4"),
            (PublicIpv4, "ds.meta_data.public_ipv4"),
        ],
        provider_id: Some(("aws:///", &[Zone, InstanceId])),
    };

    /// Microsoft Azure.
    pub const AZURE: Self = Self {
        name: "azure",
        limit: Some(65_535),
        takes_binary: true,
        afterburn: &[(PrivateIpv4, "AZURE_IPV4_DYNAMIC"), (PublicIpv4, "AZURE_IPV4_VIRTUAL")],
        instance_data: &[
            (InstanceId, INSTANCE_ID),
            // `v1.availability_zone` is the fault domain here.
            (Zone, "ds.meta_data.imds.compute.zone"),
            (Region, "v1.region"),
            (Hostname, LOCAL_HOSTNAME),
            (
                PrivateIpv4,
                "ds.meta_data.imds.network.interface[0].ipv4.ipAddress[0].privateIpAddress",
            ),
            (
                PublicIpv4,
                "ds.meta_data.imds.network.interface[0].ipv4.ipAddress[0].publicIpAddress",
            ),
            (ProviderId, AZURE_PROVIDER_ID),
        ],
        provider_id: None,
    };

    /// Google Compute Engine.
    pub const GCP: Self = Self {
        name: "gcp",
        limit: Some(262_144),
        takes_binary: false,
        afterburn: &[
            (Hostname, "GCP_HOSTNAME"),
            (PrivateIpv4, "GCP_IP_LOCAL_0"),
            (PublicIpv4, "GCP_IP_EXTERNAL_0"),
        ],
        instance_data: &[
            (InstanceId, INSTANCE_ID),
            (Zone, "v1.availability_zone"),
            (Region, "v1.region"),
            (Hostname, LOCAL_HOSTNAME),
        ],
        provider_id: None,
    };

    /// OpenStack.
    pub const OPENSTACK: Self = Self {
        name: "openstack",
        // 65,535 bytes of base64.
        limit: Some(49_149),
        takes_binary: true,
        afterburn: &[
            (InstanceId, "OPENSTACK_INSTANCE_UUID"),
            (Hostname, "OPENSTACK_HOSTNAME"),
            (PrivateIpv4, "OPENSTACK_IPV4_LOCAL"),
            (PublicIpv4, "OPENSTACK_IPV4_PUBLIC"),
        ],
        instance_data: &[
            (InstanceId, INSTANCE_ID),
            (Zone, "v1.availability_zone"),
            (Hostname, "ds.meta_data.hostname"),
            (PrivateIpv4, "ds.ec2_metadata.local_ipv4"),
            (PublicIpv4, "ds.ec2_metadata.public_ipv4"),
        ],
        provider_id: Some(("openstack:///", &[InstanceId])),
    };

    /// DigitalOcean.
    pub const DIGITALOCEAN: Self = Self {
        name: "digitalocean",
        limit: Some(65_536),
        takes_binary: false,
        afterburn: &[
            (Region, "DIGITALOCEAN_REGION"),
            (Hostname, "DIGITALOCEAN_HOSTNAME"),
            (PrivateIpv4, "DIGITALOCEAN_IPV4_PRIVATE_0"),
            (PublicIpv4, "DIGITALOCEAN_IPV4_PUBLIC_0"),
        ],
        instance_data: &[
            (InstanceId, INSTANCE_ID),
            (Region, "v1.availability_zone"),
            (Hostname, LOCAL_HOSTNAME),
            (PrivateIpv4, "ds.meta_data.interfaces.private[0].ipv4.ip_address"),
            (PublicIpv4, "ds.meta_data.interfaces.public[0].ipv4.ip_address"),
        ],
        provider_id: Some(("digitalocean://", &[InstanceId])),
    };

    /// Hetzner Cloud.
    pub const HETZNER: Self = Self {
        name: "hetzner",
        limit: Some(32_768),
        takes_binary: false,
        afterburn: &[
            (InstanceId, "HETZNER_INSTANCE_ID"),
            (Zone, "HETZNER_AVAILABILITY_ZONE"),
            (Region, "HETZNER_REGION"),
            (Hostname, "HETZNER_HOSTNAME"),
            (PrivateIpv4, "HETZNER_PRIVATE_IPV4_0"),
            (PublicIpv4, "HETZNER_PUBLIC_IPV4"),
        ],
        instance_data: &[
            (InstanceId, INSTANCE_ID),
            (Hostname, LOCAL_HOSTNAME),
            (PrivateIpv4, "ds.meta_data.private_networks[0].ip"),
        ],
        provider_id: Some(("hcloud://", &[InstanceId])),
    };

    /// VMware vSphere.
    pub const VSPHERE: Self = Self {
        name: "vsphere",
        limit: Some(524_288),
        takes_binary: false,
        afterburn: &[],
        instance_data: &[
            (InstanceId, INSTANCE_ID),
            (Hostname, LOCAL_HOSTNAME),
            (PrivateIpv4, "ds.meta_data.local_ipv4"),
        ],
        provider_id: None,
    };

    /// Proxmox VE.
    pub const PROXMOX: Self = Self {
        name: "proxmox",
        limit: None,
        takes_binary: false,
        // Afterburn finds a host name only in user-data that is cloud-config.
        afterburn: &[(InstanceId, "PROXMOXVE_INSTANCE_ID"), (PrivateIpv4, "PROXMOXVE_IPV4")],
        instance_data: &[(InstanceId, INSTANCE_ID)],
        provider_id: Some(("proxmox://", &[InstanceId])),
    };
}
