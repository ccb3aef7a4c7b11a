//! What differs from platform to platform.

use bootstrap_convert::model::{Machine, Metadata};
use bootstrap_convert::{
    Engine, Input, Os, Platform, ReadOptions, Release, Source, Target, render,
};

use crate::{KEY, decode, machine, summary};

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

/// The keys for which the output has cloud-init apply the vendor's list too.
fn kept_lists(text: &str, platform: Option<Platform>) -> Vec<String> {
    let mut target = Target::for_os(Os::UBUNTU);
    target.platform = platform;
    let input = Input::read(text.as_bytes(), &ReadOptions::default()).unwrap();
    let output = String::from_utf8(input.render(&target).unwrap().value.into_bytes()).unwrap();
    let call = output.lines().find_map(|line| line.split_once("&& vendor_lists "));
    let words = call.map_or("", |(_, words)| words).split_whitespace();
    words.take_while(|&word| word != "||").map(String::from).collect()
}

#[test]
fn only_lists_that_the_author_wrote_as_cloud_config_hide_the_vendors() {
    let command = "firstboot: v1\ncommands: [{name: a, script: a, onFailure: continue}]";
    let with_helper = "firstboot: v1\nunits: [{name: a.service, enabled: true}]";
    let table: [(&str, Option<Platform>, &[&str]); 9] = [
        (
            "firstboot: v1\nlinks: [{path: /a, target: /b}]",
            Some(Platform::HETZNER),
            &["bootcmd", "write_files", "runcmd"],
        ),
        (command, Some(Platform::HETZNER), &["bootcmd", "runcmd"]),
        (command, None, &[]),
        (with_helper, None, &["bootcmd", "write_files", "runcmd"]),
        (with_helper, Some(Platform::AWS), &[]),
        (
            "firstboot: v1\nusers: [{name: a}]\npackages: {install: [{name: jq}]}",
            Some(Platform::PROXMOX),
            &["bootcmd"],
        ),
        ("#cloud-config\npackages: [jq]", Some(Platform::PROXMOX), &[]),
        (
            "#cloud-config\nruncmd: [a]\nusers: [default, a]\nwrite_files: [{path: /a}]\npackages: [jq]",
            Some(Platform::HETZNER),
            &[],
        ),
        ("#cloud-config\nbootcmd: [a]", Some(Platform::HETZNER), &[]),
    ];
    for (text, platform, keys) in table {
        assert_eq!(kept_lists(text, platform), keys, "{text}");
    }
}

#[test]
fn a_machine_that_removes_or_renames_an_account_hides_the_vendors_users() {
    for body in ["users: [{name: support, absent: true}]", "defaultUser: {name: core}"] {
        let output = render(&machine(body), &Target::for_os(Os::DEBIAN)).unwrap().value;
        assert_eq!(
            decode::tree(output.as_bytes())["users"],
            serde_json::json!(["default"]),
            "{body}"
        );
    }
}

#[test]
fn the_systems_default_user_owns_a_file_only_where_the_platform_keeps_its_name() {
    let file = "files: [{path: /etc/a, owner: 'ubuntu:ubuntu'}]";
    let on = |platform, rest: &str| {
        render(&machine(&format!("{file}\n{rest}")), &Target::for_os(Os::UBUNTU).platform(platform))
    };
    let doubt = ["not-on-system files.0.owner"];
    assert_eq!(summary(&on(Platform::DIGITALOCEAN, "").unwrap_err()), doubt);
    for platform in [Platform::AZURE, Platform::AKAMAI, Platform::SCALEWAY] {
        assert_eq!(summary(&on(platform.clone(), "").unwrap().warnings), doubt);
        for rest in ["defaultUser: {name: ubuntu}", "users: [{name: ubuntu}]"] {
            assert!(on(platform.clone(), rest).unwrap().warnings.is_empty());
        }
    }
    let chosen = machine("files: [{path: /etc/a, owner: azureuser}]");
    let on_azure = render(&chosen, &Target::for_os(Os::UBUNTU).platform(Platform::AZURE));
    assert_eq!(summary(&on_azure.unwrap().warnings), doubt);
    let named = Platform::from_yaml("{name: azure, defaultUsers: [ubuntu]}").unwrap().value;
    assert!([named, Platform::AWS].into_iter().all(|it| on(it, "").unwrap().warnings.is_empty()));
}

#[test]
fn a_user_that_may_not_be_the_default_one_gets_its_own_right_to_sudo() {
    let machine = machine("users: [{name: ubuntu, groups: [wheel]}]");
    for (platform, has_rule) in [(Platform::AWS, false), (Platform::AZURE, true)] {
        let output = render(&machine, &Target::for_os(Os::UBUNTU).platform(platform)).unwrap();
        let files = decode::from_cloud_config(output.value.as_bytes());
        assert_eq!(files.contains_key("/etc/sudoers.d/00-firstboot-groups"), has_rule);
    }
}

#[test]
fn a_template_is_told_the_default_user_only_where_it_is_known() {
    let text = "firstboot: v1\nvariables: {}\nfiles: [{path: /etc/a, content: '<%= target.defaultUser %>'}]";
    let on = |os, platform| {
        let target = Target::for_os(os).platform(platform);
        Input::read_for(&[Source::new("a", text)], &ReadOptions::new(), &target)
            .map(|input| input.machine().clone())
    };
    let named = Platform::from_yaml("{name: azure, defaultUsers: [azureuser]}").unwrap().value;
    let table = [
        (Os::UBUNTU, Platform::DIGITALOCEAN, "root"),
        (Os::UBUNTU, named, "azureuser"),
        (Os::FLATCAR, Platform::AZURE, "core"),
    ];
    for (os, platform, name) in table {
        assert_eq!(
            on(os, platform).unwrap(),
            machine(&format!("files: [{{path: /etc/a, content: {name}}}]"))
        );
    }
    let said = on(Os::UBUNTU, Platform::AZURE).unwrap_err().to_string();
    assert!(said.contains("`target.defaultUser` depends on the instance"), "{said}");
}

#[test]
fn only_fedora_coreos_has_an_afterburn_as_new_as_its_ignition() {
    let on_oracle = |os| Target::for_os(os).platform(Platform::ORACLE);
    assert!(render(&using(Metadata::InstanceId), &on_oracle(Os::FEDORA_COREOS)).is_ok());
    assert!(refusal(Metadata::InstanceId, &on_oracle(Os::RHCOS)).contains("needs Afterburn 5.9"));
}

#[test]
fn the_machines_own_name_serves_where_the_image_cannot_ask_the_platform() {
    let table = [
        (Os::RHCOS, Platform::HETZNER),
        (Os::OPENSUSE_MICROOS, Platform::AWS),
        (Os::DEBIAN, Platform::AKAMAI),
    ];
    for (os, platform) in table {
        let target = Target::for_os(os).platform(platform);
        for fact in [Metadata::Hostname, Metadata::ShortHostname] {
            assert!(refusal(fact, &target).contains("set the machine's `hostname`"));
            let named = machine(&format!(
                "hostname: node1\nunits: [{{name: a.service, metadata: {{'@N@': {fact}}}, contents: \"[Service]\\nExecStart=/bin/a @N@\"}}]"
            ));
            let output = render(&named, &target).unwrap().value;
            let text = str::from_utf8(output.as_bytes()).unwrap();
            assert!(text.contains("${FIRSTBOOT_") && !text.contains("afterburn.service"), "{text}");
        }
    }
}

#[test]
fn a_fact_of_a_platform_that_would_be_ignored_is_refused() {
    let id = "providerId: {prefix: 'my://', parts: [instanceId]}";
    let table = [
        (id, "contradiction providerId"),
        ("instanceData: {shortHostname: ds.a}", "invalid-value instanceData.shortHostname"),
        ("afterburn: {shortHostname: A}", "invalid-value afterburn.shortHostname"),
        ("afterburnSince: {zone: '5.9'}", "contradiction afterburnSince.zone"),
    ];
    for (facts, found) in table {
        let findings = Platform::from_yaml(&format!("{{name: azure, {facts}}}")).unwrap_err();
        assert_eq!(summary(&findings), [found]);
    }
    let ours = Platform::from_yaml(&format!(
        "{{name: azure, {id}, remove: ['instanceData[providerId]']}}"
    ));
    let target = Target::for_os(Os::UBUNTU).platform(ours.unwrap().value);
    let output = render(&using(Metadata::ProviderId), &target).unwrap().value;
    let text = str::from_utf8(output.as_bytes()).unwrap();
    assert!(text.contains("v1.instance_id") && !text.contains("azure://"), "{text}");
}

#[test]
fn the_newest_spec_follows_from_a_stated_release_of_ignition() {
    let needs_3_3 = machine("kernelArguments: {present: [a]}");
    let needs_3_5 = r#"{"ignition": {"version": "3.5.0"}, "storage": {"luks": [
        {"name": "a", "device": "/dev/dasdb", "cex": {"enabled": true}}]}}"#;
    let mut needs_3_5 =
        Input::read(needs_3_5.as_bytes(), &ReadOptions::default()).unwrap().machine().clone();
    needs_3_5.native.ignition_spec = None;
    let reads = |facts: &str| {
        let os = Os::from_yaml(&format!("{{name: flatcar, {facts}}}")).unwrap().value;
        [&needs_3_3, &needs_3_5].map(|it| render(it, &Target::for_os(os.clone())).is_ok())
    };
    assert_eq!(reads("oldest: {ignition: '2.20'}"), [true, true]);
    assert_eq!(reads("oldest: {ignition: '2.19'}"), [true, false]);
    assert_eq!(reads("oldest: {ignition: '2.10'}"), [false, false]);
    assert_eq!(reads("oldest: {ignition: '2.20'}, ignition: 3.3.0"), [true, false]);
}

#[test]
fn on_hetzner_the_default_users_keys_join_roots_own_file() {
    let machine = machine(&format!(
        "defaultUser: {{sshAuthorizedKeys: [{KEY}]}}\nfiles: [{{path: /root/.ssh/authorized_keys, content: \"a\\n\"}}]"
    ));
    let output = render(&machine, &Target::for_os(Os::UBUNTU).platform(Platform::HETZNER));
    let files = decode::from_cloud_config(output.unwrap().value.as_bytes());
    assert_eq!(files["/root/.ssh/authorized_keys"].bytes, format!("a\n{KEY}\n").as_bytes());
}

#[test]
fn certificates_leave_cloud_inits_key_to_the_vendor() {
    let machine = machine(
        "users: [{name: a}]\ncaCertificates: ['-----BEGIN CERTIFICATE----- MIIB -----END CERTIFICATE-----']",
    );
    for (platform, has_key) in [(Platform::AWS, true), (Platform::OPENSTACK, false)] {
        let output = render(&machine, &Target::for_os(Os::UBUNTU).platform(platform)).unwrap();
        let bytes = output.value.into_bytes();
        assert_eq!(str::from_utf8(&bytes).unwrap().contains("\nca_certs:"), has_key);
        let path = "/usr/local/share/ca-certificates/firstboot-1.crt";
        assert_eq!(decode::from_cloud_config(&bytes).contains_key(path), !has_key);
    }
}

#[test]
fn roots_password_is_set_after_cloud_init_may_have_locked_it() {
    let machine =
        machine(&format!("users: [{{name: root, passwordHash: '$6$salt${}'}}]", "a".repeat(86)));
    for (platform, is_set) in
        [(None, true), (Some(Platform::DIGITALOCEAN), true), (Some(Platform::AWS), false)]
    {
        let mut target = Target::for_os(Os::UBUNTU);
        target.platform = platform;
        let output = render(&machine, &target).unwrap().value;
        assert_eq!(
            str::from_utf8(output.as_bytes()).unwrap().contains("--password '$6$salt$aaaa"),
            is_set
        );
    }
}
