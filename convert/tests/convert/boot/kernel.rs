//! Kernel modules and variables, in the virtual machine. The rig's guest shares the host's kernel.

use bootstrap_convert::Engine;

use super::vm::{expect_shared, printed};

/// Prints what `machines/kernel.yaml` sets. The bridge's variable exists only once its module is loaded.
pub(super) const PROBE: &str = "
grep -oE '^(br_netfilter|dummy) ' /proc/modules | sort | xargs
cd /proc/sys && grep . net/bridge/bridge-nf-call-arptables vm/swappiness
";

const EXPECTED: &str =
    "br_netfilter dummy\nnet/bridge/bridge-nf-call-arptables:0\nvm/swappiness:17\n";

#[test]
#[ignore = "needs the rig and qemu"]
fn modules_are_loaded_and_then_variables_are_set() {
    expect_shared("kernel", EXPECTED);
}

#[test]
#[ignore = "needs the rig and qemu"]
fn the_first_service_finds_them_in_place_but_for_the_first_boot_under_cloud_init() {
    assert_eq!(printed(Engine::Ignition, "early"), EXPECTED.repeat(2));
    // On the first boot cloud-init applies them in its final stage, after the image's services have started.
    let two_boots = printed(Engine::CloudInit, "early");
    assert!(two_boots.ends_with(EXPECTED), "{two_boots}");
}
