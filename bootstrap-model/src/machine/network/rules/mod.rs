//! Networks that cannot work on any system.

mod links;
mod routing;

use std::collections::HashMap;

use bootstrap_document::{Finding, Findings, Path, code, path};

use super::Network;
use crate::rules::unique;

/// More are refused, which bounds the search for the network that holds a gateway.
const MOST_PER_LINK: usize = 1024;

fn at(index: usize) -> Path {
    path!["network", "interfaces", index]
}

fn invalid(at: Path, message: &'static str, help: &'static str) -> Finding {
    Finding::error(code::INVALID_VALUE, at, message).help(help)
}

pub(super) fn check(network: &Network, findings: &mut Findings) {
    let all = &network.interfaces;
    unique(all.iter().map(|it| Some(&it.name)), |index| at(index).join("name"), findings);
    let mut owners = HashMap::new();
    for (index, link) in all.iter().enumerate() {
        if link.addresses.len().max(link.routes.len()) > MOST_PER_LINK {
            let message =
                format!("a link has at most {MOST_PER_LINK} addresses, and as many routes");
            findings.push(Finding::error(code::LIMIT_EXCEEDED, at(index), message));
            continue;
        }
        routing::check(link, &at(index), findings);
        for (number, address) in link.addresses.iter().map(|it| it.network().addr()).enumerate() {
            let place = |(index, number): (usize, usize)| at(index).join("addresses").join(number);
            // Each link has its own link-local network.
            let scope = routing::is_link_local(address).then_some(index);
            let first = *owners.entry((address, scope)).or_insert((index, number));
            if first != (index, number) {
                let message =
                    format!("`{}` has the address `{address}` already", all[first.0].name);
                let finding = Finding::error(code::DUPLICATE, place((index, number)), message);
                findings.push(finding.other(place(first)));
            }
        }
    }
    links::check(all, findings);
}
