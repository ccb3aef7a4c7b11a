//! What a link is: a card that is matched, a VLAN, a bond or a bridge.

use serde::{Deserialize, Serialize};

use super::{InterfaceName, Mac, NamePattern};
use crate::setter::{is_default, setters};
use crate::{IntoChecked, InvalidValue};

/// Which cards an entry is about. They have to meet all that is given.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Match {
    /// The card's own MAC address.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mac: Option<Mac>,
    /// Its name, or a pattern such as `en*`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<NamePattern>,
}

impl Match {
    /// The card that has the entry's name.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        check mac(Mac);
        check name(NamePattern);
    }
}

/// A link whose packets are tagged and sent over another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Vlan {
    /// The entry of the link that carries it.
    pub parent: InterfaceName,
    /// The tag, from 1 to 4094.
    pub id: u16,
}

impl Vlan {
    /// The VLAN with this tag on `parent`.
    pub fn new(parent: impl IntoChecked<InterfaceName>, id: u16) -> Result<Self, InvalidValue> {
        Ok(Self { parent: parent.into_checked()?, id })
    }
}

/// Several cards that act as one link.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Bond {
    /// How the cards share the work.
    pub mode: BondMode,
    /// The entries of its cards.
    pub members: Vec<InterfaceName>,
    /// The member that is used while it works, in the modes that use one at a time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub primary: Option<InterfaceName>,
    /// How often the members are checked, in milliseconds: 100 if not given, and never if 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub monitor_ms: Option<u32>,
    /// How long a member has to work before it is used, in milliseconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub up_delay_ms: Option<u32>,
    /// How long a member has to fail before it is given up, in milliseconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub down_delay_ms: Option<u32>,
    /// How often the switch is asked to send LACP packets, in the mode `802.3ad`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lacp_rate: Option<LacpRate>,
    /// What chooses the member for a packet, in the modes that spread them by a hash.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hash_policy: Option<HashPolicy>,
}

impl Bond {
    /// A bond that has no members yet.
    pub fn new(mode: BondMode) -> Self {
        let (members, primary, monitor_ms, up_delay_ms, down_delay_ms, lacp_rate, hash_policy) =
            Default::default();
        Self {
            mode,
            members,
            primary,
            monitor_ms,
            up_delay_ms,
            down_delay_ms,
            lacp_rate,
            hash_policy,
        }
    }

    setters! {
        check_add member(InterfaceName) to members;
        check primary(InterfaceName);
        set monitor_ms(u32) and maybe_monitor_ms;
        set up_delay_ms(u32) and maybe_up_delay_ms;
        set down_delay_ms(u32) and maybe_down_delay_ms;
        set lacp_rate(LacpRate) and maybe_lacp_rate;
        set hash_policy(HashPolicy) and maybe_hash_policy;
    }

    /// [`monitor_ms`](field@Self::monitor_ms), or its default.
    pub fn effective_monitor_ms(&self) -> u32 {
        self.monitor_ms.unwrap_or(100)
    }

    /// [`lacp_rate`](field@Self::lacp_rate), in the one mode that has it.
    pub fn effective_lacp_rate(&self) -> Option<LacpRate> {
        self.lacp_rate.filter(|_| self.mode == BondMode::Lacp)
    }
}

/// Declares enums whose variants are spelt as the kernel's bonding driver spells them.
macro_rules! bond_options {
    ($($(#[$doc:meta])* $type:ident { $($(#[$about:meta])* $variant:ident = $name:literal,)+ })+) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
        #[non_exhaustive]
        pub enum $type {
            $($(#[$about])* #[serde(rename = $name)] $variant,)+
        }

        impl $type {
            /// All of them, in the order of the kernel's numbers for them.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// Its name in the kernel, and in every network manager.
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }
        }
    )+};
}

bond_options! {
    /// How the members of a bond share the work.
    BondMode {
        /// They send in turn.
        BalanceRr = "balance-rr",
        /// One works, and another takes over when it fails. The switch needs no setting for this.
        ActiveBackup = "active-backup",
        /// A hash of each packet chooses one.
        BalanceXor = "balance-xor",
        /// All send everything.
        Broadcast = "broadcast",
        /// They form a group with the switch, by LACP.
        Lacp = "802.3ad",
        /// They send according to their load, and one receives.
        BalanceTlb = "balance-tlb",
        /// They send and receive according to their load.
        BalanceAlb = "balance-alb",
    }
    /// How often LACP packets are sent.
    LacpRate {
        /// Every 30 seconds.
        Slow = "slow",
        /// Every second.
        Fast = "fast",
    }
    /// What of a packet is hashed.
    HashPolicy {
        /// Its MAC addresses.
        Layer2 = "layer2",
        /// Its IP addresses and ports.
        Layer34 = "layer3+4",
        /// Its MAC and IP addresses.
        Layer23 = "layer2+3",
        /// Like `layer2+3`, but of the packet inside a tunnel's.
        Encap23 = "encap2+3",
        /// Like `layer3+4`, but of the packet inside a tunnel's.
        Encap34 = "encap3+4",
    }
}

/// A switch inside the machine.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Bridge {
    /// The entries of its ports. There may be none, as for a bridge that virtual machines join.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<InterfaceName>,
    /// Whether it runs the spanning tree protocol.
    #[serde(skip_serializing_if = "is_default")]
    pub stp: bool,
    /// With `stp`, for how many seconds a port listens, and then learns, before it forwards: 15 if not given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forward_delay: Option<u8>,
}

impl Bridge {
    /// A bridge without ports.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        check_add member(InterfaceName) to members;
        set stp(bool);
        set forward_delay(u8) and maybe_forward_delay;
    }
}
