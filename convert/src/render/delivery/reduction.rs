//! What cloud-init loses of a network-config on a system without netplan, by its `net/network_state.py` and its renderers.

use bootstrap_document::{Finding, Findings, Path, Setting, code};
use bootstrap_model::{Interface, Network};

use crate::Target;
use crate::render::features::network::at;

pub(super) fn check(network: &Network, target: &Target, findings: &mut Findings) {
    let refusal = |at| match &target.os {
        Some(os) => {
            let message = format!("on {} cloud-init drops this from a network-config", os.name);
            let help = "use the user-data alone, or deliver both documents together";
            Finding::error(code::UNSUPPORTED, at, message).help(help).setting(Setting::Delivery)
        }
        None => Finding::error(
            code::NEEDS_OS,
            at,
            "cloud-init heeds this only on a system with netplan",
        )
        .help("name the system")
        .setting(Setting::Os),
    };
    for (index, link) in network.interfaces.iter().enumerate() {
        findings.extend(lost(link, &at(index)).into_iter().map(refusal));
    }
}

fn lost(link: &Interface, at: &Path) -> Vec<Path> {
    let field = |key: &'static str| at.clone().join(key);
    let mut all = Vec::new();
    all.extend(
        link.matching
            .name
            .as_ref()
            .filter(|it| it.as_str() != link.name.as_str())
            .map(|_| field("match").join("name")),
    );
    all.extend((link.optional && link.is_addressed()).then(|| field("optional")));
    for (index, route) in link.routes.iter().enumerate() {
        let place = || field("routes").join(index);
        all.extend(route.on_link.then(|| place().join("onLink")));
        all.extend(route.other_table().map(|_| place().join("table")));
        all.extend((!link.is_addressed()).then(place));
    }
    all
}
