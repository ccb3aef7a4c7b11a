//! What differs from platform to platform.

use bootstrap_convert::model::{Machine, Metadata};
use bootstrap_convert::{Engine, Input, Os, Platform, ReadOptions, Release, Target, render};

use crate::{machine, summary};

pub(crate) fn using(fact: Metadata) -> Machine {
    machine(&format!("files: [{{path: /etc/a, content: A, metadata: {{A: {fact}}}}}]"))
}

/// The system with these releases of cloud-init and Afterburn.
pub(crate) fn with_releases(mut os: Os, cloud_init: &str, afterburn: &str) -> Os {
    os.oldest.cloud_init = Some(cloud_init.parse().unwrap());
    os.oldest.afterburn = Some(afterburn.parse().unwrap());
    os
}

fn refusal(fact: Metadata, target: &Target) -> String {
    let findings = render(&using(fact), target).unwrap_err();
    assert_eq!(summary(&findings), ["unsupported files.0.metadata.A"]);
    findings.to_string()
}

#[test]
fn a_value_that_would_be_wrong_or_empty_is_refused() {
    let table = [
        (Os::UBUNTU, Platform::AZURE, Metadata::PublicIpv4),
        (Os::FLATCAR, Platform::AZURE, Metadata::PublicIpv4),
        (Os::UBUNTU, Platform::DIGITALOCEAN, Metadata::PrivateIpv4),
        (Os::UBUNTU, Platform::DIGITALOCEAN, Metadata::PublicIpv4),
        (Os::UBUNTU, Platform::PROXMOX, Metadata::ProviderId),
        (Os::FLATCAR, Platform::PROXMOX, Metadata::ProviderId),
        (Os::FLATCAR, Platform::AKAMAI, Metadata::PublicIpv4),
        (Os::FLATCAR, Platform::SCALEWAY, Metadata::Zone),
        (Os::FLATCAR, Platform::CLOUDSTACK, Metadata::InstanceId),
    ];
    for (os, platform, fact) in table {
        let said = refusal(fact, &Target::for_os(os).platform(platform));
        assert!(said.contains(&format!("is not told its `{fact}`")), "{said}");
    }
}

#[test]
fn a_value_needs_the_release_that_brought_it() {
    let table = [
        (Os::DEBIAN, Platform::HETZNER, Metadata::PrivateIpv4, "cloud-init", "25.1", "25.2"),
        (Os::DEBIAN, Platform::AKAMAI, Metadata::ProviderId, "cloud-init", "23.2", "23.3"),
        (Os::RHCOS, Platform::OPENSTACK, Metadata::ProviderId, "Afterburn", "5.4", "5.5"),
        (Os::RHCOS, Platform::HETZNER, Metadata::ShortHostname, "Afterburn", "5.6", "5.7"),
        (Os::RHCOS, Platform::PROXMOX, Metadata::InstanceId, "Afterburn", "5.6", "5.7"),
    ];
    for (os, platform, fact, program, old, new) in table {
        let with = |release| {
            Target::for_os(with_releases(os.clone(), release, release)).platform(platform.clone())
        };
        let said = refusal(fact, &with(old));
        let words = format!("needs {program} {new}, and {} may have {old}", os.name);
        assert!(said.contains(&words) && said.contains("a system of your own"), "{said}");
        assert!(render(&using(fact), &with(new)).is_ok());
    }
    for target in [Target::for_os(Os::DEBIAN), Target::new(Engine::CloudInit)] {
        let said = refusal(Metadata::PrivateIpv4, &target.platform(Platform::HETZNER));
        assert!(said.contains("needs cloud-init 25.2"), "{said}");
    }
}

#[test]
fn flatcar_runs_afterburn_on_some_platforms_only() {
    let mut old = Os::FLATCAR;
    old.oldest.afterburn = Some(Release::new(5, 2));
    for platform in [Platform::HETZNER, Platform::PROXMOX, Platform::ORACLE] {
        let target = Target::for_os(old.clone()).platform(platform);
        assert!(render(&using(Metadata::InstanceId), &target).is_ok());
    }
    let mut vultr = Platform::QEMU;
    vultr.name = "vultr".into();
    vultr.afterburn.insert(Metadata::Region, "VULTR_REGION_CODE");
    let on_vultr = |os| Target::for_os(os).platform(vultr.clone());
    let said = refusal(Metadata::Region, &on_vultr(Os::FLATCAR));
    assert!(said.contains("Afterburn, which flatcar does not run on vultr"), "{said}");
    assert!(render(&using(Metadata::Region), &on_vultr(Os::FEDORA_COREOS)).is_ok());
}

#[test]
fn a_host_name_on_vsphere_needs_vmwares_tool_or_the_machines_own_name() {
    let target = Target::for_os(Os::FEDORA_COREOS).platform(Platform::VSPHERE);
    for fact in [Metadata::Hostname, Metadata::ShortHostname] {
        assert!(refusal(fact, &target).contains("`vmtoolsd`, which fedora-coreos does not have"));
        let mut named = using(fact);
        named.hostname = Some("a".parse().unwrap());
        assert!(render(&named, &target).is_ok());
    }
}

#[test]
fn an_image_reads_the_spec_of_the_first_ignition_that_knows_its_platform() {
    let needs_3_3 = machine("kernelArguments: {present: [a]}\ncommands: [{name: a, script: a}]");
    let mut os = Os::FEDORA_COREOS;
    os.ignition = Some("3.2.0".parse().unwrap());
    let on = |platform| render(&needs_3_3, &Target::for_os(os.clone()).platform(platform));
    assert_eq!(summary(&on(Platform::OPENSTACK).unwrap_err()), ["unsupported kernelArguments"]);
    let output = on(Platform::NUTANIX).unwrap().value;
    let read = Input::read(output.as_bytes(), &ReadOptions::default()).unwrap();
    assert_eq!(read.machine().commands, needs_3_3.commands);
}
