use bootstrap_convert::Engine;
use serde_json::{Value, json};
use testkit::rig;

use super::{Booted, expect};
use crate::{for_debian, machine};

/// Services that write what `VALUE` was when they last ran.
const IMAGE: &str = r#"
    for name in changed by-file to-disable to-mask to-enable to-unmask linked; do
        printf '%s\n' '[Service]' Type=oneshot RemainAfterExit=yes Environment=VALUE=image \
            "ExecStart=/bin/sh -c 'sleep 0.3; echo \$\$VALUE >/var/lib/$name'" \
            '[Install]' WantedBy=multi-user.target >/usr/lib/systemd/system/$name.service
    done
    systemctl --root=/ enable changed by-file to-disable to-mask
    systemctl --root=/ mask to-unmask
"#;

#[test]
#[ignore = "needs the rig"]
fn units_take_effect_on_the_first_boot_and_in_order() {
    let booted = Booted::twice(include_str!("machines/units.yaml"), &[("RIG_IMAGE", IMAGE)]);
    booted.assert_same(&[]);

    let order = "first 100%\nsecond after drop-in\nlast\n";
    booted.expect_texts("/var/lib/order", [order, &order.repeat(2)]);
    booted.expect_texts("/var/lib/each-one", ["ran\n", "ran\nran\n"]);
    booted.expect_texts("/var/lib/each-t-wo", ["ran\n", "ran\nran\n"]);
    booted.expect("unit:also.timer", json!({"enabled": "enabled", "active": "active"}));
    for (name, value) in [
        ("by-file", "file\n"),
        ("to-enable", "image\n"),
        ("to-unmask", "image\n"),
        ("linked", "image\n"),
    ] {
        booted.expect_texts(&format!("/var/lib/{name}"), [value; 2]);
    }
    for never_ran in ["must-not-run", "each-off", "to-disable", "to-mask"] {
        booted.expect(&format!("file:/var/lib/{never_ran}"), Value::Null);
    }
    booted.expect("unit:ssh.service", json!({"enabled": "disabled", "active": null}));
    booted.expect("unit:to-mask.service", json!({"enabled": "masked"}));
    booted.expect("user:made", json!({"uid": 777}));
    booted.expect_node("/var/lib/made", "d 0750 made:made");
}

#[test]
#[ignore = "needs the rig"]
fn a_unit_that_ignition_would_not_parse_still_arrives() {
    let value = "x".repeat(3000);
    let model = format!(
        "firstboot: v1\nunits:\n- name: long.service\n  enabled: true\n  contents: |\n    [Service]\n    Type=oneshot\n    \
         ExecStart=/bin/sh -c 'echo {value} >/var/lib/long'\n    [Install]\n    WantedBy=multi-user.target\n"
    );
    let booted = Booted::twice(&model, &[]);
    booted.assert_same(&[]);
    booted.expect_texts("/var/lib/long", [&format!("{value}\n"); 2]);
}

#[test]
#[ignore = "needs the rig"]
fn the_units_of_a_package_end_up_as_the_machine_says() {
    let machine = machine(&format!(
        "packages: {{install: [{{name: demo, version: '1'}}]}}
defaultUser: {{sshAuthorizedKeys: [{}]}}
units: [{{name: idle.service, enabled: true}}, {{name: eager.service, enabled: false}}, {{name: barred.service, masked: true}}]",
        crate::KEY
    ));
    let image = include_str!("package.sh");
    let booted = rig::boot(
        rig::Engine::CloudInit,
        &for_debian(&machine, Engine::CloudInit),
        1,
        &[("RIG_IMAGE", image)],
    );
    assert_eq!(booted.errors(), [""; 0]);
    expect(&booted, 1, "unit:idle.service", &json!({"enabled": "enabled", "active": "active"}));
    expect(&booted, 1, "unit:eager.service", &json!({"enabled": "disabled", "active": null}));
    expect(&booted, 1, "unit:barred.service", &json!({"enabled": "masked", "active": null}));
    expect(&booted, 1, "user:debian", &json!({"keys": [crate::KEY]}));
}
