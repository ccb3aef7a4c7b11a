use serde_json::json;
use testkit::corpus;

use super::Booted;

#[test]
#[ignore = "needs the rig and the corpus"]
fn a_real_template_boots_the_same_but_for_the_default_user() {
    let manifest = corpus::text("kubeadm/openstack-v1alpha2-kct-machinedeployment.yaml");
    let booted = Booted::new(&crate::kubeadm::read(&manifest).unwrap().into_machine(), 2, &[]);
    booted.assert_same(&["user:debian", "group:debian", "file:/home/debian*"]);
    assert!(booted.cloud_init.is_gone(1, "user:debian"));
    booted.expect("user:capo", json!({"sudo": ["(ALL) NOPASSWD: ALL"]}));
    assert_eq!(booted.ignition.fact(1, "user:capo")["keys"].as_array().unwrap().len(), 1);
    booted.expect_node("/etc/kubernetes/cloud.conf", "f 0600 root:root");
    booted.expect_node("/etc/certs/cacert", "f 0600 root:root");
}
