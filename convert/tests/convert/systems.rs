//! What differs from system to system.

use bootstrap_convert::ignition::Version;
use bootstrap_convert::{Engine, Os, Platform, Target, render};
use serde_json::{Value, json};

use crate::{KEY, decode, machine, summary};

fn config(body: &str, target: &Target) -> Value {
    serde_json::from_slice(render(&machine(body), target).unwrap().value.as_bytes()).unwrap()
}

#[test]
fn a_path_that_would_stop_the_boot_is_refused_with_one_that_works() {
    let table = [
        (Os::FLATCAR, "files: [{path: /usr/local/bin/a}]", "/opt/bin/a"),
        (
            Os::FLATCAR,
            "files: [{path: /lib/systemd/system/a.service}]",
            "/etc/systemd/system/a.service",
        ),
        (Os::FLATCAR, "directories: [{path: /usr/share/a}]", "/opt/share/a"),
        (Os::FEDORA_COREOS, "files: [{path: /usr/bin/a}]", "/usr/local/bin/a"),
        (Os::FEDORA_COREOS, "links: [{path: /data/a, target: b}]", "/var/data/a"),
        (Os::FEDORA_COREOS, "directories: [{path: /opt}]", "/var/opt"),
        (Os::RHCOS, "users: [{name: a, homeDir: /a}]", "/var/a"),
    ];
    for (os, body, instead) in table {
        let target = Target::for_os(os);
        let findings = render(&machine(body), &target).unwrap_err();
        assert!(findings.to_string().contains(&format!("use `{instead}`")), "{findings}");
        assert!(
            render(&machine(&format!("files: [{{path: {instead}/b}}]")), &target).is_ok(),
            "{instead}"
        );
    }
}

#[test]
fn what_a_system_or_its_engine_lacks_is_refused() {
    let (coreos, flatcar) = (Target::for_os(Os::FEDORA_COREOS), Target::for_os(Os::FLATCAR));
    let (ubuntu, debian) =
        (Target::for_os(Os::UBUNTU), Target::new(Engine::Ignition).os(Os::DEBIAN));
    let keys = format!("defaultUser: {{sshAuthorizedKeys: [{KEY}]}}");
    let arn = "files: [{path: /run/a, source: {url: 'arn:aws:s3:::bucket/a'}}]";
    let table = [
        ("files: [{path: /opt/a}, {path: /var/opt/a}]", &coreos, "duplicate files.0.path"),
        ("users: [{name: a, groups: [dialout]}]", &coreos, "unsupported users.0.groups"),
        ("users: [{name: a, groups: [adm]}]", &flatcar, "unsupported users.0.groups"),
        ("packages: {install: [{name: jq}]}", &flatcar, "unsupported packages.install"),
        ("kernelArguments: {present: [nosmt]}", &ubuntu, "unsupported kernelArguments"),
        ("kernelArguments: {present: [nosmt]}", &debian, "unsupported kernelArguments"),
        (
            "kernelArguments: {present: [nosmt]}",
            &Target::for_os(Os::RHCOS),
            "unsupported kernelArguments",
        ),
        (arn, &Target::for_os(Os::RHCOS), "unsupported files.0.source"),
        (arn, &ubuntu, "unsupported files.0.source.url"),
        (&keys, &debian, "unsupported defaultUser.sshAuthorizedKeys"),
        (&keys, &Target::new(Engine::Ignition), "needs-os defaultUser.sshAuthorizedKeys"),
        ("hostname: a\nfiles: [{path: /etc/hostname}]", &ubuntu, "duplicate files.0.path"),
        (
            "timezone: UTC\nlinks: [{path: /etc/localtime, target: a}]",
            &coreos,
            "duplicate links.0.path",
        ),
    ];
    for (body, target, expected) in table {
        assert_eq!(summary(&render(&machine(body), target).unwrap_err()), [expected], "{body}");
    }
}

#[test]
fn no_user_can_join_a_group_under_usr() {
    let table = [
        (Os::RHCOS, &["containers", "openvswitch", "hugetlbfs", "tss", "unbound"][..]),
        (Os::FEDORA_COREOS, &["zincati", "tss", "dockerroot", "systemd-timesync"]),
        (Os::FLATCAR, &["netperf", "systemd-journal-remote"]),
    ];
    for (os, groups) in table {
        let target = Target::for_os(os);
        for group in groups {
            let joins = machine(&format!("users: [{{name: a, groups: [{group}]}}]"));
            let findings = render(&joins, &target).unwrap_err();
            assert_eq!(summary(&findings), ["unsupported users.0.groups"], "{group}");
        }
    }
    // RHCOS has no Docker, so the group is the machine's to make.
    let docker = config("users: [{name: a, groups: [docker]}]", &Target::for_os(Os::RHCOS));
    assert_eq!(docker["passwd"]["groups"], json!([{"name": "docker"}]));
}

#[test]
fn kernel_arguments_raise_the_spec() {
    let body = "kernelArguments: {present: [nosmt, nosmt], absent: [quiet]}";
    let expected = |version| json!({"ignition": {"version": version}, "kernelArguments": {"shouldExist": ["nosmt"], "shouldNotExist": ["quiet"]}});
    assert_eq!(config(body, &Target::for_os(Os::FLATCAR)), expected("3.3.0"));
    assert_eq!(config(body, &Target::for_os(Os::RHCOS).spec(Version::V3_4)), expected("3.4.0"));
}

#[test]
fn core_gets_the_default_users_keys_and_keeps_its_groups() {
    let body = format!(
        "defaultUser: {{sshAuthorizedKeys: [{KEY}]}}\nusers: [{{name: core, groups: [docker, ops]}}]"
    );
    let users = |os| config(&body, &Target::for_os(os))["passwd"]["users"].clone();
    let core =
        |groups: &[&str]| json!([{"name": "core", "sshAuthorizedKeys": [KEY], "groups": groups}]);
    assert_eq!(users(Os::FLATCAR), core(&["docker", "ops", "wheel", "systemd-journal"]));
    assert_eq!(users(Os::FEDORA_COREOS), core(&["docker", "ops"]));
}

#[test]
fn the_platform_narrows_the_time_daemon_and_the_default_user() {
    let paths = |platform: Option<Platform>| {
        let mut target = Target::for_os(Os::FLATCAR);
        target.platform = platform;
        let bytes = render(&machine("ntp: {servers: [a]}"), &target).unwrap().value.into_bytes();
        let paths = decode::from_ignition(&bytes).into_keys();
        paths.filter(|path| path.starts_with("/etc/")).collect::<Vec<_>>()
    };
    let [chrony, ntpd, timesyncd] = [
        "/etc/chrony/sources.d/firstboot.sources",
        "/etc/ntp.conf",
        "/etc/systemd/timesyncd.conf.d/firstboot.conf",
    ];
    assert_eq!(paths(None), [chrony, ntpd, timesyncd]);
    assert_eq!(paths(Some(Platform::AWS)), [ntpd, timesyncd]);
    assert_eq!(paths(Some(Platform::AZURE)), [chrony, timesyncd]);
    assert_eq!(paths(Some(Platform::OPENSTACK)), [timesyncd]);
    assert_eq!(paths(Some(Platform::QEMU)), [timesyncd]);
    let mut own = Platform::AWS;
    own.name = "our-aws".into();
    assert_eq!(paths(Some(own.clone())), [ntpd, timesyncd]);
    let table = [
        (Platform::AWS, "admin"),
        (own, "admin"),
        (Platform::PROXMOX, "debian"),
        (Platform::KUBEVIRT, "debian"),
        (Platform::HETZNER, "root"),
    ];
    for (platform, user) in table {
        assert_eq!(**Os::DEBIAN.default_users_on(Some(&platform)), [user], "{}", platform.name);
    }
    assert_eq!(**Os::FLATCAR.default_users_on(Some(&Platform::HETZNER)), ["core"]);
}

#[test]
fn the_red_hat_family_has_its_own_default_users() {
    let table = [
        (Os::ALMALINUX, Platform::AWS, "ec2-user"),
        (Os::ALMALINUX, Platform::ORACLE, "opc"),
        (Os::ALMALINUX, Platform::OPENSTACK, "almalinux"),
        (Os::ROCKY, Platform::AWS, "rocky"),
        (Os::FEDORA, Platform::AWS, "fedora"),
    ];
    for (os, platform, name) in table {
        assert_eq!(Vec::from_iter(os.default_users_on(Some(&platform)).texts()), [name]);
        // `rhel` also stands for each of these images.
        assert!(Os::RHEL.default_users_on(Some(&platform)).has(name), "{name}");
    }
}
