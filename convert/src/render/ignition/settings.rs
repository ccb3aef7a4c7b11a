//! The machine's settings, for most of which Ignition has only files.

use bootstrap_document::{Finding, Findings, InvalidValue, code, path};
use bootstrap_model::{Content, File};
use ignition_types::{self as ign, Config, Source};

use crate::Os;
use crate::render::plan::overrides::first_boot;
use crate::render::plan::{Plan, certificates, distinct};
use crate::render::script::{Helper, Script};
use crate::render::settings::HOSTNAME;

pub(crate) const LOCALTIME: &str = "/etc/localtime";
pub(crate) const ZONES: &str = "/usr/share/zoneinfo/";

pub(super) fn add(
    plan: &mut Plan<'_>,
    config: &mut Config,
    setup: &mut Script,
    findings: &mut Findings,
) -> Result<(), InvalidValue> {
    let (machine, os) = (plan.machine, plan.target.os.as_ref());
    if let Some(hostname) = &machine.hostname {
        plan.add_for("hostname", File::new(HOSTNAME, format!("{hostname}\n"))?, findings);
    }
    if let Some(timezone) = &machine.timezone {
        plan.check_free("timezone", LOCALTIME, findings);
        let mut link = ign::Link::new(ign::AbsolutePath::new(LOCALTIME)?);
        (link.target, link.overwrite) = (Some(format!("{ZONES}{timezone}")), Some(true));
        config.storage.links.push(link);
        if let Some(path) = os.and_then(|os| os.timezone_file) {
            plan.add_for("timezone", File::new(path, format!("{timezone}\n"))?, findings);
        }
    }
    if let Some(is_allowed) = machine.ssh_password_login.filter(|_| !plan.sshd.ignores_dropins) {
        plan.add_for("sshPasswordLogin", sshd_dropin(is_allowed, os)?, findings);
    }
    if plan.sshd.ignores_ignitions_keys {
        let users = plan.accounts.users.iter().filter(|user| !user.ssh_authorized_keys.is_empty());
        setup.call(Helper::COPY_KEYS, users.map(|user| user.name.as_str()));
    }
    first_boot::put_off_machine_id(plan, setup, super::SETUP_UNIT)?;
    certificates::add(plan, setup, findings)?;
    if !machine.ca_certificates.is_empty()
        && machine.files.iter().any(|file| matches!(file.content, Content::Remote(_)))
    {
        // Ignition downloads before there is a store.
        let each = certificates::certificates(machine).into_iter();
        config.ignition.security.tls.certificate_authorities =
            each.map(|pem| Source::from_bytes(pem.as_bytes()).into()).collect();
    }

    let arguments = &machine.kernel_arguments;
    config.kernel_arguments.should_exist =
        distinct(arguments.present.iter().map(ToString::to_string));
    config.kernel_arguments.should_not_exist =
        distinct(arguments.absent.iter().map(ToString::to_string));
    if let Some(os) =
        os.filter(|os| !os.has_kernel_arguments && !config.kernel_arguments.is_empty())
    {
        let message = format!("the Ignition of {} cannot change the kernel's arguments", os.name);
        findings.push(
            Finding::error(code::UNSUPPORTED, path!["kernelArguments"], message)
                .help("build them into the image"),
        );
    }
    let packages = &machine.packages;
    let asked = [
        ("update", packages.update == Some(true)),
        ("upgrade", packages.upgrade == Some(true)),
        ("install", !packages.install.is_empty()),
    ];
    for (key, _) in asked.into_iter().filter(|(_, is_asked)| *is_asked) {
        let finding = Finding::error(
            code::UNSUPPORTED,
            path!["packages", key],
            "Ignition installs no packages",
        );
        findings.push(finding.help(
            os.map_or("run the software as a container, or build it into the image", |os| {
                os.instead_of_packages
            }),
        ));
    }
    Ok(())
}

pub(crate) fn sshd_dropin(is_allowed: bool, os: Option<&Os>) -> Result<File, InvalidValue> {
    // sshd keeps the first value that it reads. PAM would ask for the password by the second method.
    let text = match is_allowed {
        true => "PasswordAuthentication yes\n",
        false => "PasswordAuthentication no\nChallengeResponseAuthentication no\n",
    };
    let directory = os.map_or("/etc/ssh/sshd_config.d", |os| os.sshd_dropins);
    File::new(format!("{directory}/20-firstboot.conf"), text)?.mode(0o600)
}
