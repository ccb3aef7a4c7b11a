//! How references to the instance's metadata are wired, and which are refused.

use bootstrap_convert::ignition::Config;
use bootstrap_convert::model::{Machine, Metadata};
use bootstrap_convert::{Engine, Findings, Os, Platform, Target, render};

use crate::{decode, machine, summary};

fn unit(machine: &Machine, target: &Target, name: &str) -> String {
    let bytes = render(machine, target).unwrap().value.into_bytes();
    if target.engine == Engine::CloudInit {
        let file = decode::from_cloud_config(&bytes).remove(&format!("/etc/systemd/system/{name}"));
        return String::from_utf8(file.unwrap().bytes).unwrap();
    }
    let units = Config::parse(str::from_utf8(&bytes).unwrap()).unwrap().value.systemd.units;
    units
        .iter()
        .find(|unit| unit.name.as_str() == name)
        .unwrap()
        .contents
        .as_deref()
        .unwrap()
        .into()
}

#[test]
fn the_kubelet_gets_its_provider_id_on_aws() {
    let text = std::fs::read_to_string(testkit::repository("examples/kubelet.yaml")).unwrap();
    let example = Machine::from_yaml(&text).unwrap().value;
    let table = [
        (
            Os::FEDORA_COREOS,
            Some("afterburn.service"),
            "/run/metadata/afterburn",
            "${AFTERBURN_AWS_AVAILABILITY_ZONE}/${AFTERBURN_AWS_INSTANCE_ID}",
        ),
        (
            Os::FLATCAR,
            Some("coreos-metadata.service"),
            "/run/metadata/coreos",
            "${COREOS_EC2_AVAILABILITY_ZONE}/${COREOS_EC2_INSTANCE_ID}",
        ),
        (
            Os::UBUNTU,
            None,
            "/var/lib/firstboot/metadata",
            "${METADATA_ZONE}/${METADATA_INSTANCE_ID}",
        ),
    ];
    for (os, agent, file, id) in table {
        let target = Target::for_os(os).platform(Platform::AWS);
        let kubelet = unit(&example, &target, "kubelet.service");
        let mut lines =
            vec![format!("EnvironmentFile={file}"), format!("  --provider-id=aws:///{id}")];
        lines.extend(
            agent.into_iter().flat_map(|it| [format!("Requires={it}"), format!("After={it}")]),
        );
        for line in lines {
            assert!(kubelet.lines().any(|it| it == line), "{line} in {kubelet}");
        }
        if agent.is_some() {
            let config: serde_json::Value =
                serde_json::from_slice(render(&example, &target).unwrap().value.as_bytes())
                    .unwrap();
            assert_eq!(config["systemd"]["units"].as_array().unwrap().len(), 1);
        }
    }
}

#[test]
fn a_machine_without_references_is_the_same_on_every_platform_without_vendor_data() {
    let plain = machine(
        "files: [{path: /etc/a, content: '@ZONE@'}]\ncommands: [{name: a, script: x, onFailure: continue}]",
    );
    for os in [Os::FLATCAR, Os::UBUNTU] {
        let target = Target::for_os(os);
        assert_eq!(
            render(&plain, &target.clone().platform(Platform::AWS)).unwrap().value,
            render(&plain, &target).unwrap().value
        );
    }
}

#[test]
fn what_cannot_be_filled_is_refused() {
    let file =
        |fact: Metadata| format!("files: [{{path: /etc/a, content: X, metadata: {{X: {fact}}}}}]");
    let flatcar = Target::for_os(Os::FLATCAR);
    let table = [
        (Metadata::Zone, flatcar.clone(), "needs-platform"),
        (Metadata::Zone, Target::new(Engine::CloudInit), "needs-platform"),
        (Metadata::Hostname, Target::new(Engine::Ignition).platform(Platform::AWS), "needs-os"),
        (Metadata::ProviderId, flatcar.clone().platform(Platform::GCP), "unsupported"),
        (Metadata::ProviderId, flatcar.platform(Platform::DIGITALOCEAN), "unsupported"),
    ];
    for (fact, target, code) in table {
        assert_eq!(
            summary(&render(&machine(&file(fact)), &target).unwrap_err()),
            [format!("{code} files.0.metadata.X")]
        );
    }
}

#[test]
fn a_placeholder_that_systemd_would_not_expand_is_refused() {
    let target = Target::for_os(Os::FLATCAR).platform(Platform::AWS);
    let table = [
        ("a.service", "Environment=A=@Z@"),
        ("a.service", "Environment=A=b \\\\\\n ExecStart=c @Z@"),
        ("a.service", "ExecStart=/bin/@Z@ a"),
        ("a.service", "ExecStart=-:/bin/a @Z@"),
        ("a.service", "ExecCondition=/bin/a @Z@"),
        ("a.socket", "ExecStartPre=/bin/a @Z@"),
    ];
    for (name, line) in table {
        let body = format!(
            "units: [{{name: {name}, metadata: {{'@Z@': zone}}, contents: \"[Service]\\n{line}\"}}]"
        );
        let refusal = render(&machine(&body), &target).unwrap_err();
        let errors = Findings::from_iter(refusal.into_iter().filter(|it| it.is_error()));
        assert_eq!(summary(&errors), ["unsupported units.0.contents"], "{line}");
    }
}

#[test]
fn the_check_outlasts_a_reset_and_survives_crlf() {
    let body = r#"units: [{name: a.service, metadata: {'@Z@': zone}, contents: "[Service]\r\nExecStartPre =\r\nExecStart=/bin/a \\\r\n# b\r\n @Z@"}]"#;
    let text =
        unit(&machine(body), &Target::for_os(Os::UBUNTU).platform(Platform::AWS), "a.service");
    let expected = "[Service]\r\nExecStartPre =\r\nEnvironmentFile=/var/lib/firstboot/metadata\n\
        ExecStartPre=+/bin/sh -c ': \"$${METADATA_ZONE:?}\"'\nExecStart=/bin/a \\\r\n# b\r\n ${METADATA_ZONE}";
    assert_eq!(text, expected);
}

#[test]
fn only_services_that_the_network_does_not_wait_for_wait_for_the_files() {
    let body = r#"files: [{path: /etc/a, content: X, metadata: {X: zone}}]
units:
  - {name: late.service, contents: "[Unit]\nBefore=other.service"}
  - {name: first.service, contents: "[Unit]\nBefore=second.service"}
  - {name: second.service, contents: "[Unit]\nBefore=network-pre.target"}
  - {name: raw.service, contents: "[Unit]\nDefaultDependencies=no"}
  - {name: systemd-networkd.service, enabled: true}"#;
    let text = unit(
        &machine(body),
        &Target::for_os(Os::FLATCAR).platform(Platform::AWS),
        "firstboot-metadata.service",
    );
    assert_eq!(
        text.lines().filter(|line| line.starts_with("Before=")).collect::<Vec<_>>(),
        ["Before=late.service"]
    );
}

#[test]
fn a_value_in_a_shells_code_is_checked_first() {
    let target = Target::for_os(Os::UBUNTU).platform(Platform::AWS);
    for (command, is_code) in [
        ("/bin/sh -c 'echo @Z@'", true),
        (r"/usr/bin/env bash \\\n -ec 'echo @Z@'", true),
        ("/bin/a -c @Z@", false),
    ] {
        let body = format!(
            "units: [{{name: a.service, metadata: {{'@Z@': zone}}, contents: \"[Service]\\nExecStartPre={command}\\nEnvironmentFile=\"}}]"
        );
        let text = unit(&machine(&body), &target, "a.service");
        let check = text.find("case \"$${METADATA_ZONE}\" in *[!A-Za-z0-9._:/@+,=-]*)");
        assert_eq!(check.is_some(), is_code, "{text}");
        assert!(check < text.rfind("${METADATA_ZONE}"), "{text}");
    }
}

#[test]
fn a_drop_in_that_clears_the_wiring_is_refused() {
    let target = Target::for_os(Os::UBUNTU).platform(Platform::AWS);
    let uses = r#"metadata: {'@Z@': zone}, contents: "[Service]\nExecStart=/bin/a @Z@""#;
    for key in ["EnvironmentFile", "ExecStartPre"] {
        let reset = format!(r#"{{name: b.conf, contents: "[Service]\n{key}="}}"#);
        let found = |rest: String| {
            let body = format!("units: [{{name: a.service, {rest}}}]");
            render(&machine(&body), &target).err().as_ref().map(summary).unwrap_or_default()
        };
        assert_eq!(found(format!("{uses}, dropins: [{reset}]")), ["unsupported units.0.contents"]);
        assert!(found(format!("dropins: [{{name: c.conf, {uses}}}, {reset}]")).is_empty());
    }
}
