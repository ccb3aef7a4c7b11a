//! Images whose cloud-init is old, or does not know the system.

use bootstrap_convert::{Engine, Input, Os, ReadOptions, Target, render};
use serde_json::json;
use testkit::rig;

use super::{Booted, expect};
use crate::machine;

/// Gives Debian the trust store and chrony of the Red Hat family, a cloud-init that skips both modules, and the line
/// of Amazon Linux's `chronyd.service` that fails a restart.
const LIKE_AMAZON_LINUX: &str = r#"
sed -i -E '/^ *- (ca.certs|ntp)$/d' /etc/cloud/cloud.cfg
mv /etc/chrony/chrony.conf /etc/chrony.conf
ln -s /etc/chrony.conf /etc/chrony/chrony.conf
mkdir -p /etc/pki/ca-trust/source/anchors /etc/systemd/system/chrony.service.d /etc/systemd/system/cloud-config.service.d
printf '%s\n' '#!/bin/sh' 'cat /etc/pki/ca-trust/source/anchors/* >/run/trusted' >/usr/bin/update-ca-trust
chmod +x /usr/bin/update-ca-trust
printf '%s\n' '[Service]' 'ExecStartPre=-cp /run/trusted /srv/trusted' >/etc/systemd/system/cloud-config.service.d/a.conf
echo 'd /run/chrony.d' >/etc/tmpfiles.d/chrony-sources.conf
printf '%s\n' '[Service]' 'ExecStartPre=+sh -c "[ -f /run/chrony.d/.configured ] || ln -s a /run/chrony.d/"' \
  >/etc/systemd/system/chrony.service.d/a.conf
"#;

#[test]
#[ignore = "needs the rig"]
fn certificates_and_time_servers_count_where_cloud_init_skips_its_modules() {
    let pem = "-----BEGIN CERTIFICATE-----\nMIIB\n-----END CERTIFICATE-----\n";
    let machine = machine(&format!(
        "ntp: {{servers: [192.0.2.1]}}\ncaCertificates: [{pem:?}]\nusers: [{{name: a}}]"
    ));
    for target in [Target::for_os(Os::AMAZON_LINUX), Target::new(Engine::CloudInit)] {
        let output = render(&machine, &target).unwrap().value;
        let settings = [("RIG_IMAGE", LIKE_AMAZON_LINUX)];
        let booted = rig::boot(rig::Engine::CloudInit, output.as_bytes(), 1, &settings);
        assert_eq!(booted.healthy(), Ok(()));
        expect(&booted, 1, "system:ntp", &json!({"sources": ["server 192.0.2.1 iburst"]}));
        // This copy is made before the stages that reach repositories.
        expect(&booted, 1, "file:/srv/trusted", &json!({"text": pem}));
    }
}

#[test]
#[ignore = "needs the rig"]
fn new_parents_belong_to_the_files_owner_under_cloud_init_22() {
    let config = "#cloud-config
users: [default, {name: ann}]
write_files:
  - {path: /srv/between/file}
  - {path: /srv/early/a/file, owner: 'daemon:daemon'}
  - {path: /srv/early/b/file, owner: 'www-data:www-data'}
  - {path: /srv/roots/file}
  - {path: /srv/roots/a/file, owner: 'daemon:daemon'}
  - {path: /usr/share/doc/new/file, owner: 'daemon:daemon'}
  - {path: /srv/between/new/file, owner: 'ann:ann', defer: true}
  - {path: /srv/roots/late/file, owner: 'ann:ann', defer: true}
  - {path: /home/ann/.config/app/file, owner: 'ann:ann', defer: true}
";
    let machine = Input::read(config.as_bytes(), &ReadOptions::new()).unwrap().into_machine();
    let booted = Booted::new(&machine, 1, &[("RIG_SUITE", "bookworm")]);
    // This release of systemd keeps a mount for a unit's credentials after some boots.
    booted.assert_same(&["unit:run-credentials-*"]);
    let owners = [
        ("/srv/early", "daemon"),
        ("/srv/early/a", "daemon"),
        ("/srv/early/b", "www-data"),
        ("/srv/roots", "root"),
        ("/srv/roots/a", "daemon"),
        ("/usr/share/doc/new", "daemon"),
        ("/srv/roots/late", "ann"),
        ("/srv/between", "root"),
        ("/srv/between/new", "ann"),
        ("/home/ann/.config", "ann"),
        ("/home/ann/.config/app", "ann"),
    ];
    for (path, owner) in owners {
        booted.expect_node(path, &format!("d 0755 {owner}:{owner}"));
    }
    // The image's own directories are as they were.
    booted.expect("file:/usr/share/doc", json!(null));
}
