//! `sysctl` and `kernelModules`. `boot::kernel` shows their effect.

use bootstrap_convert::cloud_init::CloudConfig;
use bootstrap_convert::ignition::Config;
use bootstrap_convert::model::Machine;
use bootstrap_convert::{
    Diff, Engine, Findings, Input, ReadOptions, Source, Target, inspect, render,
};

use crate::{ENGINES, for_debian, machine, summary};

const SYSCTL: &str = "/etc/sysctl.d/zz-firstboot.conf";
const MODULES: &str = "/etc/modules-load.d/firstboot.conf";

fn cloud_config(body: &str) -> CloudConfig {
    let text = String::from_utf8(for_debian(&machine(body), Engine::CloudInit)).unwrap();
    CloudConfig::from_yaml(&text).unwrap().value
}

/// The text and mode of a file, which both engines must agree on.
fn written(body: &str, path: &str) -> (String, Option<u32>) {
    let config = Config::parse_bytes(&for_debian(&machine(body), Engine::Ignition)).unwrap().value;
    let file = config.storage.files.iter().find(|file| file.path.as_str() == path).unwrap();
    let bytes = file.contents.source.as_ref().unwrap().inline_bytes().unwrap();
    let found = (String::from_utf8(bytes).unwrap(), file.mode.map(|mode| mode.bits()));
    let entry = cloud_config(body).write_files.into_iter().find(|file| file.path == path).unwrap();
    assert_eq!(entry.content.as_deref(), Some(found.0.as_str()));
    assert_eq!(entry.permissions.map(|mode| mode.bits()), found.1);
    found
}

fn merged(bodies: &[&str]) -> Result<Machine, Findings> {
    let texts = Vec::from_iter(bodies.iter().map(|body| format!("firstboot: v1\n{body}")));
    let sources = Vec::from_iter(texts.iter().map(|text| Source::new("a", text)));
    Input::read_layers(&sources, &ReadOptions::new()).map(Input::into_machine)
}

#[test]
fn what_changes_every_interface_is_set_before_the_single_ones() {
    let body = "sysctl: {net.ipv6.conf.a0.disable_ipv6: 0, net.ipv6.conf.all.disable_ipv6: 1, net.ipv4.ip_forward: 1, \
        kernel.core_pattern: '|/bin/a %p # $b', net.ipv4.conf.*.forwarding: 0, vm.empty: ''}";
    let expected = "net.ipv4.ip_forward = 1\nnet.ipv6.conf.all.disable_ipv6 = 1\nkernel.core_pattern = |/bin/a %p # $b\n\
        net.ipv4.conf.*.forwarding = 0\nnet.ipv6.conf.a0.disable_ipv6 = 0\nvm.empty = \n";
    assert_eq!(written(body, SYSCTL), (expected.into(), None));
}

#[test]
fn a_limit_outlasts_its_twin_and_modules_are_locked_out_last() {
    let body = "sysctl: {vm.dirty_bytes: 8192, vm.dirty_ratio: 0, kernel.modules_disabled: 1, net.core.default_qdisc: fq}";
    let expected = "vm.dirty_ratio = 0\nnet.core.default_qdisc = fq\nvm.dirty_bytes = 8192\nkernel.modules_disabled = 1\n";
    assert_eq!(written(body, SYSCTL).0, expected);
}

#[test]
fn modules_keep_their_order_and_lose_their_repeats() {
    assert_eq!(
        written("kernelModules: [vfio-pci, amdgpu, vfio-pci]", MODULES).0,
        "vfio-pci\namdgpu\n"
    );
}

#[test]
fn a_key_among_the_variables_is_kept_from_other_users_and_from_reports() {
    let body =
        "sysctl: {net.ipv4.tcp_fastopen_key: 5ec2e7, vm.swappiness: 17}\nkernelModules: [overlay]";
    assert_eq!(written(body, SYSCTL).1, Some(0o600));
    let text = format!("firstboot: v1\n{body}");
    let inspection = inspect(&[Source::new("a", &text)], &ReadOptions::new(), None).unwrap().value;
    let added = Diff::between(&Machine::new(), &machine(body));
    for report in [inspection.with_content().to_string(), added.with_content().to_string()] {
        assert!(report.contains("17") && report.contains("overlay"), "{report}");
        assert!(!report.contains("5ec2e7"), "{report}");
    }
    assert!(!format!("{:?}", machine(body)).contains("5ec2e7"));
}

#[test]
fn a_file_that_says_otherwise_is_refused() {
    let (variable, module) = ("sysctl: {net.ipv4.conf.a/1.x: 1 2}", "kernelModules: [a, b-c]");
    let (at_variable, at_module) =
        ("contradiction sysctl.net.ipv4.conf.a/1.x", "contradiction kernelModules.1");
    let cases = [
        (variable, "/etc/sysctl.d/9.conf", r"net.ipv4.conf.a/1.x=3\r\n", Some(at_variable)),
        (variable, "/etc/sysctl.conf", " -net/ipv4/conf/a.1/x = 3", Some(at_variable)),
        (
            variable,
            "/etc/sysctl.d/9.conf",
            r"net.ipv4.conf.a/1.x = 3\nnet.ipv4.conf.a/1.x = 1\t2",
            None,
        ),
        (variable, "/etc/sysctl.d/9.conf", "# net.ipv4.conf.a/1.x = 3", None),
        (variable, "/etc/sysctl.d/9.txt", "net.ipv4.conf.a/1.x = 3", None),
        (variable, "/run/sysctl.d/zzz.conf", "net.ipv4.conf.a/1.x = 3", Some(at_variable)),
        (variable, "/proc/sys/net/ipv4/conf/a.1/x", "3", Some(at_variable)),
        (module, "/etc/modprobe.d/a.conf", "install b-c /bin/false", Some(at_module)),
        (module, "/etc/modprobe.d/a.conf", "install b-c /sbin/modprobe -i b-c", None),
        (variable, SYSCTL, "", Some("duplicate files.0.path")),
        (module, "/etc/modprobe.d/a.conf", "blacklist b_c", Some(at_module)),
        (module, "/etc/modprobe.d/a.conf", r"blacklist d\noptions a x=1", None),
        (module, MODULES, "", Some("duplicate files.0.path")),
    ];
    for (setting, path, content, expected) in cases {
        let machine =
            machine(&format!("{setting}\nfiles: [{{path: {path}, content: \"{content}\"}}]"));
        for (engine, _) in ENGINES {
            let refusal =
                render(&machine, &Target::new(engine)).err().map(|found| summary(&found).concat());
            assert_eq!(refusal.as_deref(), expected, "{engine}: {path}: {content}");
        }
    }
}

#[test]
fn native_files_masks_and_kernel_arguments_that_say_otherwise_are_refused() {
    let (variable, module) = ("contradiction sysctl.vm.a", "contradiction kernelModules.0");
    let in_cloud_config = |path| {
        format!("native: {{cloudConfig: {{write_files: [{{path: {path}, content: vm.a=9}}]}}}}")
    };
    let in_ignition = "native: {ignition: {storage: {files: [{path: /etc/sysctl.d/zzz.conf, contents: {source: 'data:,vm.a=9'}}]}}}";
    let cases = [
        (Engine::CloudInit, &*in_cloud_config("/etc/sysctl.d/zzz.conf"), &[variable][..]),
        (
            Engine::CloudInit,
            &in_cloud_config(SYSCTL),
            &[variable, "duplicate native.cloudConfig.write_files.0"],
        ),
        (Engine::Ignition, in_ignition, &[variable]),
        (Engine::Ignition, "kernelArguments: {present: ['module_blacklist=a,b']}", &[module]),
        (
            Engine::Ignition,
            "units: [{name: systemd-sysctl.service, masked: true}]",
            &["contradiction sysctl"],
        ),
        (
            Engine::CloudInit,
            "links: [{path: /etc/systemd/system/systemd-modules-load.service, target: /dev/null}]",
            &["contradiction kernelModules"],
        ),
    ];
    for (engine, body, expected) in cases {
        let machine = machine(&format!("sysctl: {{vm.a: 1}}\nkernelModules: [b]\n{body}"));
        assert_eq!(
            summary(&render(&machine, &Target::new(engine)).unwrap_err()),
            expected,
            "{body}"
        );
    }
}

#[test]
fn under_cloud_init_both_wait_for_what_the_modules_need() {
    // Whether the modules are loaded, and the variables are set, before ordinary services.
    let early = |body: &str| {
        let config = cloud_config(&format!(
            "kernelModules: [a]\nsysctl: {{kernel.modules_disabled: 1}}\n{body}"
        ));
        let setup = config.write_files.last().unwrap().content.as_deref().unwrap();
        let steps = ["modprobe -qa a", "restart systemd-sysctl"];
        let [load, set] = steps.map(|step| setup.find(step).unwrap());
        assert!(load < set && setup.rfind("/etc/modprobe.d/a.conf") < Some(load), "{setup}");
        steps.map(|step| serde_json::to_string(&config.bootcmd).unwrap().contains(step))
    };
    assert_eq!(
        early("files: [{path: /etc/modprobe.d/a.conf, content: options a b=1}]"),
        [true, true]
    );
    assert_eq!(
        early("files: [{path: /etc/modprobe.d/a.conf, source: {url: 'https://a.example/'}}]"),
        [false, false]
    );
    assert_eq!(early("packages: {install: [{name: a-dkms}]}"), [true, false]);
}

#[test]
fn layers_merge_variables_by_name_and_add_up_modules() {
    let base = "sysctl: {vm.a: 1, vm.b: 2, vm.c: 3}\nkernelModules: [b, c]";
    let top = "replace: ['sysctl[vm.a]']\nremove: ['sysctl[vm.c]', 'kernelModules[c]']\n\
        sysctl: {vm.a: 5, vm.b: 2, vm.d: 4}\nkernelModules: [a, b]";
    let expected = machine("sysctl: {vm.a: 5, vm.b: 2, vm.d: 4}\nkernelModules: [b, a]");
    let with_dots = merged(&[base, "replace: [sysctl.vm.a]\nsysctl: {vm.a: 5}"]).unwrap_err();
    assert!(with_dots.to_string().contains("in brackets"), "{with_dots}");
    assert_eq!(merged(&[base, top]).unwrap(), expected);
    assert_eq!(
        summary(&merged(&[base, "sysctl: {vm.a: 5}"]).unwrap_err()),
        ["conflict sysctl.vm.a"]
    );
}

#[test]
fn a_template_gives_variables_whole_or_one_by_one() {
    let head =
        "variables: {all: {type: map, default: {vm.a: 1}}, big: {type: boolean, default: false}}\n";
    for body in
        ["sysctl: <%= all %>", "sysctl: {vm.a: '<%= 0 + 1 %>', vm.b: {when: big, value: 2}}"]
    {
        assert_eq!(
            merged(&[&format!("{head}{body}")]).unwrap(),
            machine("sysctl: {vm.a: 1}"),
            "{body}"
        );
    }
}

#[test]
fn other_spellings_are_the_same_machine() {
    let canonical = |body| machine(body).canonical();
    assert_eq!(
        canonical("sysctl: {a.b: \"1\\t 2 \"}\nkernelModules: [a-b, c, a_b]"),
        canonical("sysctl: {a.b: 1 2}\nkernelModules: [a_b, c]")
    );
    assert_ne!(canonical("sysctl: {a.b: x  y}"), canonical("sysctl: {a.b: x y}"));
    assert_ne!(canonical("kernelModules: [a, b]"), canonical("kernelModules: [b, a]"));
}
