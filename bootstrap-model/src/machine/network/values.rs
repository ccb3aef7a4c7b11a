//! Names and addresses. None has a character that a network file, YAML's quotes or a shell would act on, but for a pattern's own.

use std::net::{IpAddr, Ipv4Addr};

use ipnet::IpNet;

use crate::value::{checked_string, is_word};
use crate::{Host, InvalidValue};

checked_string! {
    /// The name of a link, such as `eth0` or `bond0.100`.
    pub struct InterfaceName as "interface name": |text| name(text, b"._-");
}

checked_string! {
    /// The name of a link, in which `*`, `?` and `[0-3]` match as they do in a shell.
    pub struct NamePattern as "name or pattern": |text| name(text, b"._-*?[]");
}

checked_string! {
    /// A MAC address, such as `52:54:00:12:34:56`.
    pub struct Mac as "MAC address": mac;
}

checked_string! {
    /// An IPv4 or IPv6 address with the length of its prefix, such as `192.0.2.10/24`.
    pub struct Address: address;
}

checked_string! {
    /// An IPv4 or IPv6 address, such as `192.0.2.1`.
    pub struct Ip as "IP address": |text: &str| {
        usable(text.parse().map_err(|_| InvalidValue::new("expected an IP address, without a prefix or a port"))?)
    };
}

checked_string! {
    /// A network such as `198.51.100.0/24`, one address, or `default`.
    pub struct Destination: destination;
}

checked_string! {
    /// A DNS domain, such as `example.net`.
    pub struct Domain: |text: &str| InvalidValue::unless(
        Host::new(text).is_ok() && text.parse::<IpAddr>().is_err(),
        "expected one domain, such as `example.net`",
    );
}

fn name(text: &str, signs: &[u8]) -> Result<(), InvalidValue> {
    InvalidValue::unless(
        text.len() <= 64 && is_word(text, signs) && !text.starts_with(['-', '.']),
        "expected a name of letters, digits, `.`, `_` and `-`, such as `eth0`",
    )
}

fn mac(text: &str) -> Result<(), InvalidValue> {
    InvalidValue::unless(
        !text.bytes().all(|byte| byte.is_ascii_digit()) || text.is_empty(),
        "this is a number, as YAML makes of a MAC address without quotes; put it in quotes, with its colons",
    )?;
    let is_octet = |it: &str| it.len() == 2 && it.bytes().all(|byte| byte.is_ascii_hexdigit());
    InvalidValue::unless(
        text.len() == 17 && text.split(':').all(is_octet),
        "expected six pairs of hexadecimal digits, such as `52:54:00:12:34:56`",
    )
}

/// The network in `text`. `ipnet` alone takes `010` for 10, which other programs read as 8 or refuse.
fn cidr(text: &str) -> Option<IpNet> {
    let (address, length) = text.split_once('/')?;
    let is_plain = length.bytes().all(|byte| byte.is_ascii_digit());
    IpNet::new(address.parse().ok()?, length.parse().ok().filter(|_| is_plain)?).ok()
}

fn usable(address: IpAddr) -> Result<(), InvalidValue> {
    InvalidValue::unless(
        !address.is_unspecified() && !address.is_multicast(),
        "expected the address of one host",
    )
}

fn address(text: &str) -> Result<(), InvalidValue> {
    let network = cidr(text).filter(|it| it.prefix_len() > 0);
    let help = "expected an address with the length of its prefix, such as `192.0.2.10/24`";
    usable(network.ok_or(InvalidValue::new(help))?.addr())
}

fn destination(text: &str) -> Result<(), InvalidValue> {
    match cidr(text) {
        Some(network) => InvalidValue::unless(
            network == network.trunc(),
            "this address has bits set beyond its prefix; give the network's own address",
        ),
        None => InvalidValue::unless(
            text == Destination::DEFAULT || text.parse::<IpAddr>().is_ok(),
            "expected a network such as `198.51.100.0/24`, an address, or `default`",
        ),
    }
}

impl NamePattern {
    /// Whether only one name matches.
    pub fn is_exact(&self) -> bool {
        !self.contains(['*', '?', '['])
    }

    /// Whether the link called `name` matches.
    pub fn matches(&self, name: &str) -> bool {
        // `retry` is what follows the last star, and the part of the name that this was last tried on.
        let (mut pattern, mut name, mut retry) = (self.as_bytes(), name.as_bytes(), None);
        loop {
            match (pattern, name) {
                ([b'*', rest @ ..], _) => (pattern, retry) = (rest, Some((rest, name))),
                (_, []) => return pattern.is_empty(),
                (_, [letter, after @ ..]) => match (step(pattern, *letter), retry) {
                    (Some((true, rest)), _) => (pattern, name) = (rest, after),
                    (_, Some((rest, [_, later @ ..]))) => {
                        (pattern, name, retry) = (rest, later, Some((rest, later)))
                    }
                    _ => return false,
                },
            }
        }
    }
}

/// Whether the first element of a pattern matches `letter`, and the rest of the pattern.
fn step(pattern: &[u8], letter: u8) -> Option<(bool, &[u8])> {
    let (&first, rest) = pattern.split_first()?;
    Some(match rest.iter().position(|it| *it == b']').filter(|_| first == b'[') {
        Some(end) => {
            let is_in_range = |it: &[u8]| it[1] == b'-' && (it[0]..=it[2]).contains(&letter);
            (
                rest[..end].contains(&letter) || rest[..end].windows(3).any(is_in_range),
                &rest[end + 1..],
            )
        }
        None => (first == b'?' || first == letter, rest),
    })
}

impl Mac {
    /// Whether a link can be given it. That leaves out addresses for multicast, and all zeros.
    pub(super) fn is_assignable(&self) -> bool {
        u8::from_str_radix(&self[..2], 16).is_ok_and(|first| first & 1 == 0)
            && self.as_str() != "00:00:00:00:00:00"
    }

    /// The same address in lower case, as the kernel shows it.
    #[must_use]
    pub fn to_lowercase(&self) -> Self {
        Self(self.0.to_ascii_lowercase())
    }
}

impl Address {
    /// The address and its prefix.
    pub fn network(&self) -> IpNet {
        cidr(self).unwrap_or_default()
    }
}

impl Ip {
    /// The address.
    pub fn addr(&self) -> IpAddr {
        self.parse().unwrap_or(Ipv4Addr::UNSPECIFIED.into())
    }
}

impl Destination {
    pub(super) const DEFAULT: &str = "default";

    /// There is none for `default`, whose family is not known.
    pub(super) fn network(&self) -> Option<IpNet> {
        cidr(self).or_else(|| Some(self.parse::<IpAddr>().ok()?.into()))
    }
}

/// Lets a typed address be the argument of a setter, and gives each address one spelling.
macro_rules! from_typed {
    ($($from:ty => $to:ident),+) => {
        $(impl TryFrom<$from> for $to {
            type Error = InvalidValue;

            fn try_from(value: $from) -> Result<Self, InvalidValue> {
                value.to_string().parse()
            }
        })+
    };
}

from_typed!(IpNet => Address, IpNet => Destination, IpAddr => Ip);
