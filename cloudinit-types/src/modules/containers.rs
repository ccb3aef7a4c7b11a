//! LXD.

record! {
    /// Sets up LXD, from a preseed or else from `init` and `bridge`.
    pub struct Lxd {
        /// Options for `lxd init --auto`.
        init: Option<LxdInit>,
        /// The network bridge for containers.
        bridge: Option<LxdBridge>,
        /// YAML for `lxd init --preseed`.
        preseed: Option<String> [secret],
    }
}

record! {
    /// Options for `lxd init --auto`.
    pub struct LxdInit {
        /// The address that LXD listens on.
        network_address: Option<String>,
        /// The port that it listens on.
        network_port: Option<u16>,
        /// The password with which clients are added.
        trust_password: Option<String> [secret],
        /// The kind of storage, a directory by default.
        storage_backend: Option<LxdStorage>,
        /// A block device to make the storage on.
        storage_create_device: Option<String>,
        /// The size in GB of a loop file to make the storage on.
        storage_create_loop: Option<u32>,
        /// The storage pool to use or make.
        storage_pool: Option<String>,
    }
}

choice! {
    /// Where LXD keeps containers.
    pub enum LxdStorage {
        /// A plain directory.
        Dir = "dir",
        /// ZFS.
        Zfs = "zfs",
        /// LVM.
        Lvm = "lvm",
        /// Btrfs.
        Btrfs = "btrfs",
    }
}

record! {
    /// The network bridge for containers.
    pub struct LxdBridge(
        /// Whether there is one, and whether it is made.
        mode: LxdBridgeMode,
    ) {
        /// Its name, `lxdbr0` by default.
        name: Option<String>,
        /// Its MTU. -1 leaves that to LXD.
        mtu: Option<i64>,
        /// The DNS domain of the containers.
        domain: Option<String>,
        /// Its IPv4 address.
        ipv4_address: Option<String>,
        /// The prefix length of that address.
        ipv4_netmask: Option<u16>,
        /// The first address that DHCP hands out.
        ipv4_dhcp_first: Option<String>,
        /// The last address that DHCP hands out.
        ipv4_dhcp_last: Option<String>,
        /// How many addresses DHCP hands out.
        ipv4_dhcp_leases: Option<u32>,
        /// Whether IPv4 traffic is masqueraded.
        ipv4_nat: Option<bool>,
        /// Its IPv6 address.
        ipv6_address: Option<String>,
        /// The prefix length of that address.
        ipv6_netmask: Option<u16>,
        /// Whether IPv6 traffic is masqueraded.
        ipv6_nat: Option<bool>,
    }
}

choice! {
    /// Which bridge LXD uses.
    pub enum LxdBridgeMode {
        /// No bridge.
        None = "none",
        /// One that exists.
        Existing = "existing",
        /// One that is made now.
        New = "new",
    }
}
