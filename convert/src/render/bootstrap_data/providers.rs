//! What an infrastructure provider would make of the data. The sources are named in the manual's table.

use bootstrap_document::{Finding, Path, Setting, code, gzip};

use super::runs_kubeadm;
use crate::native::cloud_init::JINJA_HEADER;
use crate::render::UserData;
use crate::target::Provider;
use crate::{Engine, Target};

/// Go's scanner gives up at a longer line.
const LONGEST_LINE: usize = 64 << 10;

/// The warnings of data that the target's provider cannot take, or takes only with a setting.
pub(crate) fn check(data: &UserData, target: &Target) -> Vec<Finding> {
    let Some(provider) = target.provider else { return Vec::new() };
    let template =
        || str::from_utf8(data.as_bytes()).ok().filter(|it| it.starts_with(JINJA_HEADER));
    let reads_spec_2 = || target.systems().all(|os| os.ignition_setup.reads_spec2);
    match (provider, target.engine) {
        (Provider::Aws, Engine::Ignition) if !reads_spec_2() => vec![warning(
            "the AWS provider points to this config from one of spec 2.3, which only Flatcar reads",
            "set `spec.ignition.version` to \"3.4\" in the AWSMachineTemplate, and give that object or name the provider as `aws-ignition3`",
        ).setting(Setting::Provider)],
        (Provider::AwsIgnition3, Engine::CloudInit) => vec![warning(
            "with `spec.ignition`, the AWS provider delivers any data as Ignition's",
            "remove that from the AWSMachineTemplate, or render for Ignition",
        )],
        (Provider::Proxmox, Engine::Ignition) => vec![spec_2_only("Proxmox")],
        (Provider::Docker, Engine::Ignition) => vec![spec_2_only("Docker")],
        (Provider::Aws, Engine::CloudInit) if template().is_none() => {
            vec![needs_template("the AWS provider's Ubuntu images take", data)]
        }
        (Provider::Docker, Engine::CloudInit) => match template() {
            Some(text) => for_docker(text),
            None => vec![needs_template("the Docker provider takes", data)],
        },
        _ => Vec::new(),
    }
}

fn warning(message: impl Into<String>, help: &'static str) -> Finding {
    Finding::warning(code::INFRASTRUCTURE_PROVIDER, Path::root(), message.into()).help(help)
}

fn spec_2_only(name: &str) -> Finding {
    let message =
        format!("the {name} provider parses Ignition as spec 2.3, and cannot take spec 3");
    warning(message, "render for cloud-init, on an image that has it")
}

fn needs_template(subject: &str, data: &UserData) -> Finding {
    let (form, help) = match gzip::is_gzip(data.as_bytes()) {
        true => ("packed", "do not pack it"),
        false => ("not one", "give what the other parts do as files and commands"),
    };
    warning(format!("{subject} only a lone cloud-config as text, and this is {form}"), help)
}

/// The Docker provider goes through the lines, and takes each that starts with a key for a module.
fn for_docker(text: &str) -> Vec<Finding> {
    let (mut others, mut key, mut has_kubeadm, mut is_in_runcmd) = (Vec::new(), "", false, false);
    for line in text.lines().filter(|line| !line.starts_with('#')) {
        if line.starts_with(|first: char| first.is_ascii_alphabetic()) {
            key = line.split(':').next().unwrap_or(line);
            others.extend((!["write_files", "runcmd"].contains(&key)).then_some(key));
        }
        has_kubeadm |= runs_kubeadm(line) && line.contains(" --config ");
        is_in_runcmd |= runs_kubeadm(line) && key == "runcmd";
    }
    let faults = [
        (!others.is_empty()).then(|| {
            let message = format!(
                "the Docker provider knows only `write_files` and `runcmd`, and fails at `{}`",
                others.join("`, `")
            );
            warning(message, "keep to files, units and commands")
        }),
        (has_kubeadm && !is_in_runcmd).then(|| {
            warning(
                "kubeadm runs as a service here, so the Docker provider cannot give it the options for a container",
                "use `format: cloud-config`, and put commands that need a service after it",
            )
        }),
        text.lines().any(|line| line.len() >= LONGEST_LINE).then(|| {
            warning("the Docker provider reads no line of 64 KiB", "let a command fetch large files")
        }),
    ];
    faults.into_iter().flatten().collect()
}
