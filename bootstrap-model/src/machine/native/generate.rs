//! Generated native sections.

use crate::generate::Draw;
use crate::{Data, Encoding, Native, Part, Section};

pub(super) fn native(draw: &mut Draw<'_, '_>) -> Native {
    let under = |key: &str, value| Section(vec![(Data::Text(key.into()), value)]);
    let native = Native::new();
    match draw.up_to(6) {
        0 => Native { ignition_spec: draw.one_of(&["3.4.0", "3.5.0", "3.6.0"]), ..native },
        1 => {
            let timeouts = under("httpTotal", Data::Integer(draw.up_to(99).into()));
            native.ignition(under("ignition", Data::Map(under("timeouts", Data::Map(timeouts)))))
        }
        2 => native.cloud_config(under("final_message", Data::Text(draw.text()))),
        3 => native.jinja_config(under("final_message", Data::Text("in {{ v1.region }}".into()))),
        4 => Native { plain_write_files: true, ..native },
        5 => native.network_config(under("config", Data::Text("disabled".into()))),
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
