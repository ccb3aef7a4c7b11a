use super::Draw;
use crate::{Data, Encoding, Machine, Native, Package, Packages, Part, Section};

const CERTIFICATE: &str = "-----BEGIN CERTIFICATE-----\nMIIBAA==\n-----END CERTIFICATE-----\n";

pub(super) fn add(draw: &mut Draw<'_, '_>, machine: &mut Machine) {
    machine.hostname = draw.maybe_one_of(4, &["web", "no", "0644", "a-1.example.net"]);
    machine.timezone = draw.maybe_one_of(4, &["UTC", "Europe/Paris", "Etc/GMT+1"]);
    machine.ca_certificates.extend(draw.maybe_one_of(8, &[CERTIFICATE, CERTIFICATE.trim_end()]));
    machine.ssh_password_login = draw.maybe_flag(6);
    machine.ntp.enabled = draw.maybe_flag(6);
    if machine.ntp.enabled != Some(false) {
        machine.ntp.servers =
            draw.some_of(2, &["time.example.net", "192.0.2.1", "2001:db8::1", "no"]);
    }
    // Each of the rest makes one engine refuse the machine, and so is rare.
    if draw.one_in(12) {
        machine.kernel_arguments.present = draw.many(2, |draw| draw.around("a=", ""));
        machine.kernel_arguments.absent = draw.many(2, |draw| draw.around("b", ""));
    }
    if draw.one_in(12) {
        machine.packages = packages(draw);
    }
    if draw.one_in(6) {
        machine.native = native(draw);
    }
}

fn packages(draw: &mut Draw<'_, '_>) -> Packages {
    let names = draw.some_of(3, &["jq", "g++", "no", "libc6:amd64"]);
    let package = |name| Package { name, version: draw.maybe_one_of(2, &["1.10", "1:2~a-*"]) };
    let install = names.into_iter().map(package).collect();
    Packages { install, update: draw.maybe_flag(2), upgrade: draw.maybe_flag(2) }
}

fn native(draw: &mut Draw<'_, '_>) -> Native {
    let under = |key: &str, value| Section(vec![(Data::Text(key.into()), value)]);
    let native = Native::new();
    match draw.up_to(5) {
        0 => Native { ignition_spec: draw.one_of(&["3.4.0", "3.5.0", "3.6.0"]), ..native },
        1 => {
            let timeouts = under("httpTotal", Data::Integer(draw.up_to(99).into()));
            native.ignition(under("ignition", Data::Map(under("timeouts", Data::Map(timeouts)))))
        }
        2 => native.cloud_config(under("final_message", Data::Text(draw.text()))),
        3 => native.jinja_config(under("final_message", Data::Text("in {{ v1.region }}".into()))),
        4 => Native { plain_write_files: true, ..native },
        _ => Native { parts: draw.many(2, |draw| Some(part(draw))), ..native },
    }
}

fn part(draw: &mut Draw<'_, '_>) -> Part {
    let is_encoded = draw.one_in(4);
    Part {
        kind: draw.maybe_one_of(2, &["text/cloud-boothook", "text/x-shellscript-per-boot"]),
        name: draw.sometimes(2, |draw| draw.around("n", "")),
        headers: draw.many(1, |draw| Some((draw.one_of(&["X-Note"])?, draw.around("v", "")?))),
        command: draw.maybe_one_of(3, &["gone"]),
        encoding: is_encoded.then_some(Encoding::Base64),
        content: match is_encoded {
            true => "IyEvYmluL3NoCv8K".into(),
            false => format!("#!/bin/sh\n{}", draw.text()).into(),
        },
    }
}
