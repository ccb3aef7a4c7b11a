//! The flag for each setting that a library's finding speaks of.

use bootstrap_convert::{Finding, Setting};

/// The finding, with a remedy that names the flag to give.
pub(crate) fn named_in(finding: &Finding) -> Finding {
    match (&finding.help, finding.setting.and_then(flag)) {
        (Some(help), Some(flag)) => finding.clone().help(format!("{help} with {flag}")),
        _ => finding.clone(),
    }
}

/// The message and the remedy in one text.
pub(crate) fn with_remedy(finding: &Finding) -> String {
    let finding = named_in(finding);
    finding.help.iter().fold(finding.message.to_string(), |message, help| message + "; " + help)
}

fn flag(setting: Setting) -> Option<&'static str> {
    Some(match setting {
        Setting::Engine => "`--to`",
        Setting::Os => "`--os`",
        Setting::Platform => "`--platform`",
        Setting::Target => "`--os` and `--platform`",
        Setting::Spec => "`--spec`",
        Setting::Pack => "`--pack auto`",
        Setting::Delivery => "`--as nocloud` or `--as guestinfo`",
        Setting::Provider => "`--provider`",
        Setting::Skip => "`--skip`",
        Setting::Patch => "`--patch`",
        Setting::Values => "`--var NAME=VALUE`",
        Setting::Files => "`--files-dir`",
        Setting::Object => "`--object`",
        Setting::Role => "`--role`",
        Setting::KubernetesVersion => "`--kubernetes-version`",
        Setting::Endpoint => "`--endpoint`",
        Setting::Token => "`--token`",
        Setting::CaCertHashes => "`--ca-cert-hash`",
        _ => return None,
    })
}
