//! Time daemons other than the running chrony that `settings.rs` checks.

use serde_json::json;

use super::Booted;

const SERVERS: &str =
    "firstboot: v1\nntp: {servers: [time.example.net, 192.0.2.1, time.example.net]}";

#[test]
#[ignore = "needs the rig"]
fn servers_reach_timesyncd_where_the_image_runs_that() {
    let booted = Booted::twice(SERVERS, &[("RIG_NTP", "systemd-timesyncd")]);
    // Ignition cannot tell which daemon a Debian image has, and writes for both.
    booted.assert_same(&["file:/etc/chrony"]);
    booted.expect("system:ntp", json!({"sources": ["time.example.net", "192.0.2.1"]}));
}

#[test]
#[ignore = "needs the rig"]
fn the_daemon_can_be_turned_off() {
    let booted = Booted::twice("firstboot: v1\nntp: {enabled: false}", &[]);
    booted.assert_same(&[]);
    booted.expect("unit:chrony.service", json!({"enabled": "masked", "active": null}));
}
