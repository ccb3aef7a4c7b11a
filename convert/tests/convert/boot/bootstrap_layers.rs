//! Layers in bootstrap data, which has no early script to prepare for them.

use bootstrap_convert::{Input, Os, ReadOptions, Source, Target};
use serde_json::json;
use testkit::rig;

use super::expect;

const MODEL: &str = "firstboot: v1
groups: [{name: ops}]
directories: [{path: /etc/vault, mode: '0700'}]
files: [{path: /usr/bin/pager, content: ours}]";

const TENANT: &str = "#cloud-config
write_files:
  - {path: /etc/shared, owner: 'root:ops', defer: true}
  - {path: /etc/vault/token, content: s3cret}
runcmd: [set -e, echo tenant >>/srv/order, 'false', echo unreached >>/srv/order]";

/// Only cloud-init can fill this in, so it stays native.
const TEMPLATE: &str = "## template: jinja
#cloud-config
runcmd: ['echo {{ v1.platform }} >>/srv/order', [cd, /tmp], exit 0]";

const LAST: &str = "#cloud-config\nruncmd: ['echo last $PWD >>/srv/order']";

#[test]
#[ignore = "needs the rig"]
fn no_layer_loses_its_group_its_privacy_or_its_turn() {
    let sources = [MODEL, TENANT, TEMPLATE, LAST].map(|text| Source::new("layer", text));
    let input = Input::read_layers(&sources, &ReadOptions::new()).unwrap();
    let data = input.render(&Target::for_os(Os::DEBIAN).bootstrap_data()).unwrap().value;
    let text = str::from_utf8(data.as_bytes()).unwrap();
    assert!(
        !text.contains("- path: /etc/vault/token"),
        "it is written before its directory is closed"
    );

    let booted = rig::boot(rig::Engine::CloudInit, data.as_bytes(), 1, &[]);
    for (fact, expected) in [
        ("file:/srv/order", json!({"text": "tenant\nnocloud\nlast /\n"})),
        ("file:/etc/shared", json!({"group": "ops"})),
        ("file:/etc/vault/token", json!({"text": "s3cret"})),
        ("file:/usr/bin/pager", json!({"type": "f", "text": "ours"})),
        ("file:/usr/bin/more", json!(null)),
    ] {
        expect(&booted, 1, fact, &expected);
    }
    assert!(!booted.errors().is_empty(), "the tenant's failure is not reported");
}
