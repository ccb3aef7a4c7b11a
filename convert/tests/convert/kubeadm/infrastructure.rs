//! What each infrastructure provider can take, and how the manifests tell which it is.

use bootstrap_convert::kubeadm::{Options, Provider, Role};
use bootstrap_convert::{Engine, Input, Os, Pack, Platform, ReadOptions, Source, Target};
use serde_json::{Value, json};

use super::{certificates, config, options};

/// The messages about the provider, for a worker with `spec` and perhaps a layer.
fn warnings(spec: &str, layer: &str, target: &Target) -> String {
    let manifests = config(spec) + &certificates("demo");
    let texts = [manifests.as_str(), layer].into_iter().filter(|text| !text.is_empty());
    let sources: Vec<_> = texts.map(|text| Source::new("input", text)).collect();
    let reading = ReadOptions::new().kubeadm(options(Role::Worker, "v1.34.0"));
    let found = Input::read_layers(&sources, &reading).unwrap().render(target).unwrap().warnings;
    let about_provider = found.iter().filter(|it| it.code == "infrastructure-provider");
    about_provider.map(|it| &*it.message).collect()
}

#[test]
fn a_provider_that_cannot_take_the_data_gives_a_warning() {
    let on = |os, platform| Target::for_os(os).platform(platform);
    let by = |os, provider| Target::for_os(os).provider(provider);
    let boothook = "#cloud-boothook\n#!/bin/sh\necho a";
    for (spec, layer, target, words) in [
        (
            "{}",
            "",
            on(Os::FLATCAR, Platform::PROXMOX),
            "Proxmox provider parses Ignition as spec 2.3",
        ),
        ("{}", "", on(Os::UBUNTU, Platform::PROXMOX), ""),
        ("{}", "", on(Os::FLATCAR, Platform::PROXMOX).provider(Provider::Other), ""),
        ("{}", "", on(Os::FEDORA_COREOS, Platform::AWS), "from one of spec 2.3"),
        ("{}", "", on(Os::FLATCAR, Platform::AWS), ""),
        ("{}", "", by(Os::FEDORA_COREOS, Provider::AwsIgnition3), ""),
        ("{}", "", by(Os::FEDORA_COREOS, Provider::AwsUserData), ""),
        ("{}", "", by(Os::UBUNTU, Provider::AwsIgnition3), "delivers any data as Ignition's"),
        ("{}", "", on(Os::UBUNTU, Platform::AWS), ""),
        ("{}", "", on(Os::UBUNTU, Platform::AWS).pack(Pack::Always), "this is packed"),
        ("{}", boothook, on(Os::UBUNTU, Platform::AWS), "only a lone cloud-config"),
        ("{}", boothook, on(Os::UBUNTU, Platform::AZURE), ""),
        ("{}", "", by(Os::FLATCAR, Provider::Docker), "Docker provider parses Ignition"),
        ("{}", "", by(Os::DEBIAN, Provider::Docker), ""),
        ("{ntp: {servers: [a]}}", "", by(Os::DEBIAN, Provider::Docker), "fails at `ntp`"),
        ("{format: ignition}", "", by(Os::DEBIAN, Provider::Docker), "kubeadm runs as a service"),
    ] {
        let found = warnings(spec, layer, &target);
        assert!(found.contains(words) && found.is_empty() == words.is_empty(), "{words}: {found}");
    }
}

#[test]
fn an_objects_settings_tell_how_its_data_is_delivered() {
    use Provider::{Aws, AwsIgnition3, AwsUserData, Docker, Other, Proxmox};
    let skips = json!({"insecureSkipSecretsManager": true});
    let stored = json!({"storageType": "ClusterObjectStore", "version": "3.4"});
    // Each row has the provider for cloud-init, and then for Ignition.
    for (kind, spec, expected) in [
        ("AWSMachine", json!({}), [Aws, Aws]),
        ("AWSMachine", json!({"cloudInit": skips}), [AwsUserData, Aws]),
        ("AWSMachine", json!({"cloudInit": skips, "uncompressedUserData": false}), [Aws, Aws]),
        ("AWSMachine", json!({"ignition": {"version": "2.3"}}), [Aws, Aws]),
        ("AWSMachine", json!({"ignition": {"version": "3.4"}}), [AwsIgnition3; 2]),
        (
            "AWSMachine",
            json!({"ignition": {"storageType": "UnencryptedUserData"}}),
            [AwsUserData; 2],
        ),
        ("AWSMachinePool", json!({}), [AwsUserData; 2]),
        ("AWSMachinePool", json!({"ignition": stored}), [AwsIgnition3; 2]),
        ("DevMachine", json!({"backend": {"docker": {}}}), [Docker; 2]),
        ("DevMachine", json!({"backend": {"inMemory": {}}}), [Other; 2]),
        ("DockerMachinePool", json!({}), [Docker; 2]),
        ("ProxmoxMachine", json!({}), [Proxmox; 2]),
        ("AzureMachine", json!({}), [Other; 2]),
    ] {
        let template =
            json!({"kind": format!("{kind}Template"), "spec": {"template": {"spec": spec}}});
        for object in [json!({"kind": kind, "spec": spec}), template] {
            let found = [Engine::CloudInit, Engine::Ignition].map(|it| Provider::of(&object, it));
            assert_eq!(found, expected.map(Some), "{object}");
        }
    }
    for kind in ["Machine", "MachinePool", "MachineDeployment", "AWSCluster"] {
        assert_eq!(Provider::of(&json!({"kind": kind}), Engine::Ignition), None);
    }
}

#[test]
fn the_infrastructure_that_counts_is_what_the_objects_machines_refer_to() {
    let object = |kind: &str, name: &str, spec: Value| {
        let object =
            json!({"apiVersion": "x/v1", "kind": kind, "metadata": {"name": name}, "spec": spec});
        format!("---\n{object}\n")
    };
    let machine = |name: &str| {
        let bootstrap = json!({"configRef": {"kind": "KubeadmConfig", "name": "a"}});
        let infrastructure = json!({"kind": "AWSMachine", "name": name});
        object("Machine", "m", json!({"bootstrap": bootstrap, "infrastructureRef": infrastructure}))
    };
    let new = object("AWSMachine", "new", json!({"ignition": {"version": "3.4"}}));
    let old = object("AWSMachine", "old", json!({}));
    // The AWS provider's default needs a setting for Fedora CoreOS, and only then is there a warning.
    let warns = |others: &[&str], target: Target| {
        let text = config("{}") + &others.concat();
        let reading = ReadOptions::new().kubeadm(Options::new(Role::None));
        let rendered = Input::read(text.as_bytes(), &reading).unwrap().render(&target).unwrap();
        rendered.warnings.iter().any(|it| it.code == "infrastructure-provider")
    };
    let target = || Target::for_os(Os::FEDORA_COREOS);
    assert!(!warns(&[&new, &old, &machine("new")], target().platform(Platform::AWS)));
    assert!(warns(&[&new, &old, &machine("old")], target()));
    assert!(warns(&[&new, &machine("absent")], target()));
    assert!(!warns(&[&new], target().platform(Platform::AWS)));
    assert!(warns(&[&new, &old], target().platform(Platform::AWS)));
    assert!(!warns(&[&old], target().provider(Provider::Other)));
}

#[test]
fn data_without_kubeadm_keeps_its_header_when_it_is_rendered_again() {
    let text = config("{files: [{path: /a, content: a}], preKubeadmCommands: [a]}");
    let reading = ReadOptions::new().kubeadm(Options::new(Role::None));
    let target = Target::for_os(Os::UBUNTU);
    let data = Input::read(text.as_bytes(), &reading).unwrap().render(&target).unwrap().value;
    assert!(data.as_bytes().starts_with(b"## template: jinja\n"));
    let again = Input::read(data.as_ref(), &ReadOptions::new()).unwrap();
    assert_eq!(again.render(&target).unwrap().value, data);
}
