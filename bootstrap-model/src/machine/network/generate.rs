//! Generated networks, which meet the rules.

use arbitrary::{Arbitrary, Unstructured};

use super::{Bond, BondMode, Bridge, HashPolicy, Interface, LacpRate, Match, Network, Route, Vlan};
use crate::generate::Draw;

impl<'a> Arbitrary<'a> for Network {
    fn arbitrary(bytes: &mut Unstructured<'a>) -> arbitrary::Result<Self> {
        Ok(network(&mut Draw(bytes)))
    }
}

pub(super) fn network(draw: &mut Draw<'_, '_>) -> Network {
    // Names that YAML would take for something else.
    let mut all: Vec<_> = ["eth0", "no", "1.5", "1_000", "null"]
        .into_iter()
        .zip(0..)
        .filter_map(|(name, number)| {
            (number == 0 || draw.one_in(2)).then(|| card(draw, name, number))?
        })
        .collect();
    // The links that are no members yet.
    let mut free = Vec::from_iter(all.iter().map(|it| it.name.clone()));
    let take = |draw: &mut Draw<'_, '_>, free: &mut Vec<_>| {
        Vec::from_iter((0..=draw.up_to(1)).filter_map(|_| free.pop()))
    };
    if let Some(link) = draw.one_in(3).then(|| Interface::new("on").ok()).flatten() {
        let members = take(draw, &mut free);
        free.push(link.name.clone());
        all.push(link.bond(bond(draw, members)));
    }
    if let Some((link, parent)) =
        draw.one_in(3).then(|| Interface::new("1e3").ok()).flatten().zip(free.first().cloned())
    {
        free.push(link.name.clone());
        all.push(link.vlan(Vlan { parent, id: draw.pick(&[1, 100, 4094]) }));
        free.remove(0);
    }
    if let Some(link) = draw.one_in(3).then(|| Interface::new("br-0_a.y").ok()).flatten() {
        let (members, stp) = (take(draw, &mut free), draw.one_in(3));
        free.push(link.name.clone());
        all.push(link.bridge(Bridge {
            members,
            stp,
            forward_delay: draw.sometimes(2, |_| Some(4)),
        }));
    }
    for (link, number) in all.iter_mut().zip(0..) {
        link.set_mac = draw
            .maybe_one_of(3, &[&format!("02:00:00:00:00:0{number}")])
            .filter(|_| !link.is_card());
        link.optional = draw.one_in(4);
        if free.contains(&link.name) {
            address(draw, link, number);
        }
    }
    Network { interfaces: all }
}

fn card(draw: &mut Draw<'_, '_>, name: &str, number: u32) -> Option<Interface> {
    // Without quotes the first is a number in YAML 1.1.
    let macs = [format!("52:54:00:12:34:5{number}"), format!("0A:bC:00:00:00:0{number}")];
    let matching = match draw.up_to(3) {
        0 => Match::new(),
        1 => Match {
            name: draw.one_of(&[
                &format!("en*{number}"),
                &format!("[e]ns{number}?"),
                &format!("ens{number}"),
            ]),
            mac: None,
        },
        _ => Match { mac: draw.one_of(&[&macs[0], &macs[1]]), name: None },
    };
    let rename = matching.mac.is_some() && draw.one_in(2);
    Some(Interface { matching, rename, ..Interface::new(name).ok()? })
}

fn bond(draw: &mut Draw<'_, '_>, members: Vec<super::InterfaceName>) -> Bond {
    let mode = draw.pick(BondMode::ALL);
    Bond {
        primary: members
            .first()
            .filter(|_| mode == BondMode::ActiveBackup && draw.one_in(2))
            .cloned(),
        monitor_ms: draw.sometimes(2, |_| Some(50)),
        up_delay_ms: draw.sometimes(3, |_| Some(200)),
        down_delay_ms: draw.sometimes(3, |_| Some(100)),
        lacp_rate: draw.sometimes(2, |draw| Some(draw.pick(LacpRate::ALL))),
        hash_policy: draw.sometimes(2, |draw| Some(draw.pick(HashPolicy::ALL))),
        mode,
        members,
    }
}

fn address(draw: &mut Draw<'_, '_>, link: &mut Interface, number: u32) {
    (link.dhcp4, link.dhcp6, link.accept_ra) = (draw.one_in(3), draw.one_in(4), draw.maybe_flag(3));
    link.mtu = draw.sometimes(3, |draw| Some(draw.pick(&[1280, 1400])));
    let families = [
        (format!("10.0.{number}."), 24, ["default", "198.51.100.0/24", "203.0.113.7"], "192.0.2.1"),
        (format!("2001:DB8:{number}::"), 64, ["default", "2001:db8:ff::/48", "::/0"], "fe80::1"),
    ];
    for (start, length, destinations, far) in families {
        let Some(address) = draw.maybe_one_of(2, &[&format!("{start}10/{length}")]) else {
            continue;
        };
        link.addresses.push(address);
        for metric in 0..draw.up_to(2) {
            let Some(route) =
                draw.one_of::<super::Destination>(&destinations).and_then(|to| Route::new(to).ok())
            else {
                continue;
            };
            let on_link = draw.one_in(4);
            let has_gateway = on_link || route.to.network().is_none() || !draw.one_in(4);
            let via = if on_link { far.into() } else { format!("{start}1") };
            link.routes.push(Route {
                via: via.parse().ok().filter(|_| has_gateway),
                metric: Some(10 * number + metric).filter(|it| *it > 0),
                table: draw.sometimes(4, |_| Some(100)),
                on_link,
                ..route
            });
        }
        link.dns.servers.extend(draw.maybe_one_of(2, &[&format!("{start}53")]));
        link.dns.search.extend(draw.maybe_one_of(2, &["example.net", "no", "1.5"]));
    }
}
