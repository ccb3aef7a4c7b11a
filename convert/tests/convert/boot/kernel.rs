//! Kernel modules and variables, in the virtual machine. The rig's guest shares the host's kernel.

use super::vm::expect_shared;

/// Prints what `machines/kernel.yaml` sets. The bridge's variable exists only once its module is loaded,
/// the dummy interfaces only if theirs had its options, and `ip_forward` resets the variable of `lo`.
pub(super) const PROBE: &str = "
grep -oE '^(br_netfilter|dummy) ' /proc/modules | sort | xargs
ls /sys/class/net | grep dummy | xargs
cd /proc/sys && grep . net/bridge/bridge-nf-call-arptables net/ipv4/conf/lo/forwarding net/ipv4/ip_forward vm/dirty_background_bytes vm/swappiness
";

const EXPECTED: &str = "\
br_netfilter dummy
dummy0 dummy1
net/bridge/bridge-nf-call-arptables:0
net/ipv4/conf/lo/forwarding:0
net/ipv4/ip_forward:1
vm/dirty_background_bytes:4096000
vm/swappiness:17
";

#[test]
#[ignore = "needs the rig and qemu"]
fn modules_are_loaded_and_then_variables_are_set() {
    expect_shared("kernel", EXPECTED);
}

#[test]
#[ignore = "needs the rig and qemu"]
fn the_first_service_of_each_boot_finds_them_in_place() {
    expect_shared("early", EXPECTED);
}
