//! What a renderer needs to know of a cloud or hypervisor.

use std::str::FromStr;

use bootstrap_document::InvalidValue;

/// A cloud or hypervisor, as data. To describe one of your own, change a copy of the closest one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Platform {
    /// The name that `--platform` takes.
    pub name: &'static str,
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
    ];
    /// Amazon EC2.
    pub const AWS: Self = Self { name: "aws" };
    /// Microsoft Azure.
    pub const AZURE: Self = Self { name: "azure" };
    /// Google Compute Engine.
    pub const GCP: Self = Self { name: "gcp" };
    /// OpenStack.
    pub const OPENSTACK: Self = Self { name: "openstack" };
    /// DigitalOcean.
    pub const DIGITALOCEAN: Self = Self { name: "digitalocean" };
    /// Hetzner Cloud.
    pub const HETZNER: Self = Self { name: "hetzner" };
    /// VMware vSphere.
    pub const VSPHERE: Self = Self { name: "vsphere" };
    /// Proxmox VE.
    pub const PROXMOX: Self = Self { name: "proxmox" };
}

impl FromStr for Platform {
    type Err = InvalidValue;

    fn from_str(name: &str) -> Result<Self, InvalidValue> {
        super::by_name(Self::ALL, |platform| platform.name, name)
    }
}
