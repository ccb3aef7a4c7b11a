//! How the output gets to the machine.

/// The way by which the machine gets its user-data, which decides what else can travel with it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Delivery {
    /// User-data alone, which then holds the network too.
    #[default]
    UserData,
    /// User-data and a [network-config](crate::UserData::network_config), which the platform is given as two documents.
    NetworkConfig,
    /// A NoCloud drive, or a folder with [its files](crate::Seed::files).
    NoCloud,
    /// [Properties](crate::Seed::guestinfo) of a virtual machine of VMware.
    Guestinfo,
}
