//! Cluster API's `KubeadmConfig`, `KubeadmControlPlane` and their templates, v1alpha2 to v1beta2.

mod jinja;
mod manifest;
mod spec;
mod to_machine;

use bootstrap_document::{Document, Finding, Findings, Outcome, UnknownKeys};

use super::manifests::Manifest;
use super::{Context, Imported};

/// What the machine is to become.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// No node: kubeadm does not run, and only the files, users, NTP and commands are taken.
    None,
}

/// What to take from manifests.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// What the machine is to become. It is required.
    pub role: Option<Role>,
    /// Which object to read where there are several: `KIND/NAME`, or `NAME` if that is unique.
    pub object: Option<String>,
}

impl Options {
    /// Options that read the only object, for `role`.
    pub fn new(role: Role) -> Self {
        Self { role: Some(role), object: None }
    }
}

/// The index of the one object that is meant.
pub(super) fn choose(manifests: &[Manifest<'_>], options: &Options) -> Result<usize, Findings> {
    manifest::choose(manifests.iter().map(|it| &it.document), options.object.as_deref())
}

/// Imports the chosen object. `_others` are the remaining manifests of all inputs.
pub(super) fn import<'a>(
    document: Document<'a>,
    _others: &[Manifest<'a>],
    context: Context<'_>,
) -> Outcome<Imported<'a>> {
    let options = &context.options.kubeadm;
    let base = manifest::base(&document)?;
    let read =
        document.read_at::<spec::Spec>(&base, UnknownKeys::Refuse).convert(|spec, findings| {
            if options.role.is_none() {
                let finding = Finding::error(
                    "needs-role",
                    Default::default(),
                    "no role is given for this machine",
                );
                findings.push(finding.help(
                    "`--role none` takes its files, users, NTP and commands, and runs no kubeadm",
                ));
            }
            let (machine, origins) = to_machine::convert(spec, findings);
            findings
                .extend(context.check(&machine).into_iter().map(|finding| origins.trace(finding)));
            (machine, origins)
        })?;
    Ok(read.map(|(machine, origins)| Imported {
        machine,
        locator: document.into(),
        origins: origins.under(&base),
    }))
}
