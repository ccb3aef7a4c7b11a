//! What differs between the releases of cloud-init, and between the systems that its modules know.

use bootstrap_convert::model::Machine;
use bootstrap_convert::{Engine, Input, Os, ReadOptions, Release, Target, render};
use cloudinit_types::CloudConfig;

use crate::{machine, summary};

const FIRST: &str = "-----BEGIN CERTIFICATE-----\nMIIB\n-----END CERTIFICATE-----\n";
const SECOND: &str = "-----BEGIN CERTIFICATE-----\nMIIC\n-----END CERTIFICATE-----\n";
const CHRONY: &str = "server a iburst\ndriftfile /var/lib/chrony/drift\nmakestep 1.0 3\nrtcsync\n";
const SETUP: &str = "/var/lib/firstboot/setup.sh";
const AMAZONS_MARK: &str = "touch /run/chrony.d/.configured\n";

struct Output(CloudConfig);

impl Output {
    fn new(machine: &Machine, os: Option<Os>) -> Self {
        let target = os.map_or(Target::new(Engine::CloudInit), Target::for_os);
        let bytes = render(machine, &target).unwrap().value.into_bytes();
        Self(CloudConfig::from_yaml(str::from_utf8(&bytes).unwrap()).unwrap().value)
    }

    fn file(&self, path: &str) -> Option<&str> {
        self.0.write_files.iter().find(|file| file.path == path)?.content.as_deref()
    }

    fn early_script(&self) -> &str {
        match self.0.bootcmd.first() {
            Some(cloudinit_types::Command::Shell(script)) => script,
            _ => "",
        }
    }
}

fn imported(keys: &str) -> Machine {
    let text = format!("#cloud-config\n{keys}");
    Input::read(text.as_bytes(), &ReadOptions::new()).unwrap().into_machine()
}

#[test]
fn certificates_are_files_where_cloud_init_may_skip_its_module() {
    let machine = imported(&format!("ca_certs: {{trusted: [{FIRST:?}]}}"));
    for os in [Os::RHEL, Os::ROCKY, Os::ALMALINUX, Os::AMAZON_LINUX] {
        let output = Output::new(&machine, Some(os));
        assert_eq!(output.0.ca_certs, None);
        assert_eq!(output.file("/etc/pki/ca-trust/source/anchors/firstboot-1.crt"), Some(FIRST));
        assert!(output.early_script().contains("network-online.target sh -c 'update-ca-trust\n'"));
    }
    for os in [Os::FEDORA, Os::UBUNTU, Os::DEBIAN] {
        let output = Output::new(&machine, Some(os));
        assert_eq!(output.0.ca_certs.as_ref().unwrap().trusted, [FIRST]);
        assert_eq!(output.early_script(), "");
    }
}

#[test]
fn certificates_get_a_file_each_where_cloud_init_would_join_them() {
    let machine = machine(&format!("caCertificates: [{FIRST:?}, {SECOND:?}]"));
    let debian = Output::new(&machine, Some(Os::DEBIAN));
    assert_eq!(debian.file("/usr/local/share/ca-certificates/firstboot-2.crt"), Some(SECOND));
    assert_eq!(
        Output::new(&machine, Some(Os::UBUNTU)).0.ca_certs.unwrap().trusted,
        [FIRST, SECOND]
    );
}

#[test]
fn removing_the_usual_certificates_is_refused_where_it_may_be_skipped() {
    let machine = imported("ca_certs: {remove_defaults: true}");
    let findings = render(&machine, &Target::for_os(Os::ROCKY)).unwrap_err();
    assert_eq!(summary(&findings), ["unsupported native.cloudConfig.ca_certs"]);
    for os in [None, Some(Os::FEDORA)] {
        assert_eq!(Output::new(&machine, os).0.ca_certs.unwrap().remove_defaults, Some(true));
    }
}

#[test]
fn time_servers_are_a_file_where_the_module_may_fail() {
    let machine = imported("ntp: {servers: [a]}");
    for os in [Os::RHEL, Os::ROCKY, Os::ALMALINUX, Os::FEDORA, Os::AMAZON_LINUX] {
        let needs_mark = os == Os::AMAZON_LINUX;
        let output = Output::new(&machine, Some(os));
        assert_eq!((&output.0.ntp, output.file("/etc/chrony.conf")), (&None, Some(CHRONY)));
        let setup = output.file(SETUP).unwrap();
        let (before, _) = setup.split_once("restart_units chrony.service chronyd.service").unwrap();
        assert_eq!(before.ends_with(AMAZONS_MARK), needs_mark, "{setup}");
    }
}

#[test]
fn a_drop_in_for_chronyd_on_amazon_linux_prepares_its_restart_too() {
    let machine =
        machine("units: [{name: chronyd.service, dropins: [{name: a.conf, contents: '[Unit]'}]}]");
    assert!(
        Output::new(&machine, Some(Os::AMAZON_LINUX)).file(SETUP).unwrap().contains(AMAZONS_MARK)
    );
}

#[test]
fn a_native_ntp_stays_and_gets_a_stand_in_where_it_may_fail() {
    let pools = imported("ntp: {pools: [p], servers: [a], peers: [b], allow: [192.0.2.0/24]}");
    let rocky = Output::new(&pools, Some(Os::ROCKY));
    assert_eq!(rocky.0.ntp.as_ref().unwrap().pools, ["p"]);
    let lines = "printf %s 'pool p iburst\nserver a iburst\npeer b\nallow 192.0.2.0/24\ndriftfile";
    assert!(rocky.early_script().contains(lines), "{}", rocky.early_script());

    let chosen = imported("ntp: {pools: [p], config: {service_name: chronyd}}");
    for (machine, os) in [(&pools, None), (&pools, Some(Os::UBUNTU)), (&chosen, Some(Os::ROCKY))] {
        assert_eq!(Output::new(machine, os).early_script(), "");
    }
}

#[test]
fn without_a_system_the_modules_have_stand_ins_for_the_red_hat_family() {
    let own = imported(&format!("ntp: {{servers: [a]}}\nca_certs: {{trusted: [{FIRST:?}]}}"));
    assert!(Output::new(&own, None).0.bootcmd.is_empty());
    let body = format!("ntp: {{servers: [a]}}\ncaCertificates: [{FIRST:?}]\nusers: [{{name: a}}]");
    let output = Output::new(&machine(&body), None);
    assert!(output.0.ntp.is_some() && output.0.ca_certs.is_some());
    let expected = format!(
        "if [ -e /etc/chrony.conf ]; then\nprintf %s '{CHRONY}' > /etc/chrony.conf\n\
         [ ! -d /run/chrony.d ] || {AMAZONS_MARK}systemctl try-restart --no-block chronyd.service || true\nfi\n\
         if command -v update-ca-trust >/dev/null; then\n\
         printf %s '{FIRST}' > /etc/pki/ca-trust/source/anchors/firstboot-1.crt\nupdate-ca-trust\nfi\n"
    );
    assert!(output.early_script().contains(&expected), "{}", output.early_script());
}

#[test]
fn only_an_old_cloud_init_and_a_parent_that_may_be_new_need_a_script() {
    let files = |paths: &[(&str, &str)]| {
        let entries =
            paths.iter().map(|(path, owner)| format!("- {{path: {path}, owner: '{owner}'}}\n"));
        imported(&format!("write_files:\n{}", entries.collect::<String>()))
    };
    let calls = |machine: &Machine, os| {
        let output = Output::new(machine, Some(os));
        let lines = output.file(SETUP).unwrap_or_default().lines();
        Vec::from_iter(lines.filter_map(|line| line.strip_prefix("own_parents ")).map(String::from))
    };
    let new = files(&[("/srv/a/b", "root"), ("/srv/a/c/d", "daemon"), ("/srv/a/c/e", "nobody")]);
    assert_eq!(calls(&new, Os::DEBIAN), ["/var/lib/firstboot/files daemon /srv/a/c/d /srv/a"]);
    assert_eq!(calls(&new, Os::UBUNTU), [""; 0]);
    let there = files(&[("/etc/a", "daemon"), ("/home/ec2-user/a", "ec2-user")]);
    assert_eq!(calls(&there, Os::AMAZON_LINUX), [""; 0]);
}

#[test]
fn password_login_gets_a_drop_in_where_an_old_cloud_init_would_be_outweighed() {
    let files = [
        "{path: /etc/ssh/sshd_config.d/90-a.conf, content: PasswordAuthentication no}",
        r#"{path: /etc/ssh/sshd_config, content: "Include /etc/ssh/sshd_config.d/*.conf\nMatch User a\n"}"#,
    ];
    for file in files {
        let machine = machine(&format!("sshPasswordLogin: true\nfiles: [{file}]"));
        let [old, new] = [Os::AMAZON_LINUX, Os::RHEL].map(|os| Output::new(&machine, Some(os)));
        let path = "/etc/ssh/sshd_config.d/20-firstboot.conf";
        assert_eq!([old.file(path), new.file(path)], [Some("PasswordAuthentication yes\n"), None]);
    }
}

#[test]
fn a_cloud_init_that_is_older_than_any_known_one_is_refused() {
    let mut os = Os::AMAZON_LINUX;
    os.oldest.cloud_init = Some(Release::new(19, 3));
    let findings = render(&machine("hostname: a"), &Target::for_os(os)).unwrap_err();
    assert!(findings.to_string().contains("older than 22.2"), "{findings}");
}
