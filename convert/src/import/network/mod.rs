//! cloud-init's network-config as a machine's network.
//!
//! cloud-init takes one such document and merges none, so a document is taken whole or not at all.

mod link;
mod options;
mod v1;
mod v2;

use bootstrap_document::yaml::Dialect;
use bootstrap_document::{
    Document, Finding, Findings, Origins, Outcome, Path, Severity, UnknownKeys, code, path,
};
use bootstrap_model::{Interface, Machine, Network};
use cloudinit_types::network::NetworkConfig;

use self::link::{Link, Report};
use super::draft::Draft;
use super::{Imported, Locator};
use crate::native;
use crate::target::WrittenFor;
use crate::template::skip::Skips;

pub(crate) fn import<'a>(
    bytes: &'a [u8],
    patched: Option<Document<'a>>,
    skips: &Skips<'_>,
) -> Outcome<Imported<'a>> {
    let parse = || Document::yaml(bootstrap_document::text(bytes)?, Dialect::CloudInit);
    let mut document = patched.map_or_else(parse, Ok)?;
    let as_written = document.outline();
    let skipped = skips.apply(document.root_mut());
    let mut found = Findings::new();
    let draft = found
        .absorb(NetworkConfig::from_document(&document))
        .map(|config| to_machine(&config, &document));
    let locator = Locator::new(move |found| {
        as_written.locate(found.into_iter().map(|it| skipped.restore(it)))
    });
    // The same network under either engine is the point of this input, so it is written for none.
    Imported::conclude(draft, found, locator, WrittenFor::default())
}

fn to_machine(config: &NetworkConfig, document: &Document<'_>) -> Draft {
    let base = NetworkConfig::base(document.root());
    let mut draft = Draft::carrying(Machine::new(), base.clone());
    if let Err(faults) = add(config, &mut draft) {
        // What the model's rules or values refuse is passed on to cloud-init, but is most likely a mistake.
        let mistakes = faults
            .into_iter()
            .filter(|it| ![code::UNSUPPORTED, code::TOO_MANY_FINDINGS].contains(&it.code));
        draft.findings.extend(mistakes.map(|it| it.with_severity(Severity::Warning)));
        match document.read_at(&base, UnknownKeys::Ignore).finish() {
            Ok(section) => draft.machine.native.network_config = section.value,
            Err(errors) => draft.findings.extend(errors),
        }
        draft.origins.add(native::network::base(), base);
    }
    draft
}

/// Moves `native.networkConfig` into the machine's network for Ignition, or refuses what keeps it out.
pub(super) fn carry(draft: &mut Draft) {
    let config = native::network::config(&draft.machine, &mut draft.findings);
    draft.machine.native.network_config = Default::default();
    draft.base = native::network::base();
    if let Some(Err(faults)) = config.map(|config| add(&config, draft)) {
        draft.findings.extend(faults);
    }
}

/// Adds the config's links to the draft, unless the model lacks any of it or its rules object.
fn add(config: &NetworkConfig, draft: &mut Draft) -> Result<(), Findings> {
    let mut report = Report::default();
    let mut links = match config {
        NetworkConfig::Disabled => Vec::new(),
        NetworkConfig::V1(config) => v1::links(config, &mut report),
        NetworkConfig::V2(config) => v2::links(config, &mut report),
    };
    links.iter_mut().for_each(|link| keep_routers(&mut link.interface));
    if links.is_empty() && report.faults.is_empty() {
        report.faults.push(without_links(config));
    }
    let in_input = |finding: Finding| finding.under(&draft.base);
    if report.faults.is_empty() {
        report.faults = broken_rules(&links);
    }
    if report.faults.has_errors() {
        return Err(report.faults.map(in_input));
    }
    let warnings =
        report.warnings.into_iter().chain(report.faults).map(in_input).collect::<Findings>();
    draft.findings.extend(warnings);
    draft.note_origin(path!["network"], Path::root());
    for link in links {
        let index = draft.machine.network.interfaces.len();
        link.origins(index).for_each(|(ours, theirs)| draft.note_origin(ours, theirs));
        draft.machine.network.interfaces.push(link.interface);
    }
    Ok(())
}

/// The model takes no router advertisements for a link with only static IPv6 addresses. An image does, and without a
/// gateway the author counts on them.
fn keep_routers(link: &mut Interface) {
    let has_gateway = link.routes.iter().any(|it| it.network().prefix_len() == 0);
    if link.is_addressed() && link.can_have_ipv6() && !link.accepts_ra() && !has_gateway {
        link.accept_ra.get_or_insert(true);
    }
}

/// No key could be skipped here, and a machine without links would keep its image's DHCP.
fn without_links(config: &NetworkConfig) -> Finding {
    let (key, why) = match config {
        NetworkConfig::Disabled => {
            ("config", "only cloud-init has a network of its own to turn off")
        }
        _ => {
            ("version", "this configures no link, and only cloud-init then leaves all of them down")
        }
    };
    Finding::error(code::UNSUPPORTED, path![key], why)
        .help("without this document, the image's own network stays")
}

/// What the model's rules say of these links, at the places that they came from.
fn broken_rules(links: &[Link]) -> Findings {
    let (mut network, mut origins) = (Network::new(), Origins::default());
    for (index, link) in links.iter().enumerate() {
        network.interfaces.push(link.interface.clone());
        link.origins(index).for_each(|(ours, theirs)| origins.add(ours, theirs));
    }
    Machine::new().network(network).validate().map(|mut finding| {
        finding.help =
            finding.help.take().map(|it| it.replace("`onLink`", "version 2's `on-link`").into());
        origins.trace(finding)
    })
}
