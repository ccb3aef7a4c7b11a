use serde_json::{Value, json};

use super::{Booted, node};

const IMAGE: &str = "
    cd /etc
    for name in existing private reowned behind-link was-file; do echo old >$name; done
    chown www-data:adm existing private reowned
    chmod 600 existing private
    ln -s behind-link existing-link
    ln -s nowhere dangling-link
    mkdir -p existing-directory/inner was-directory/inner
    install -d -m 700 -o www-data /srv/kept
    install -d -m 2775 /srv/was-setgid
";

#[test]
#[ignore = "needs the rig"]
fn files_directories_and_links() {
    let booted = Booted::twice(
        include_str!("machines/files.yaml"),
        &[("RIG_IMAGE", IMAGE), ("RIG_RECORD", "/run/app")],
    );
    booted.assert_same(&[]);

    let texts = [
        ("/etc/plain", "no final newline"),
        ("/etc/empty", ""),
        (
            "/etc/it's $HOME; %s {{ x }} é",
            "MIME-Version: 1.0\n{{ a }} {# b $c %d \\n 'é'\r\n\t \n\n",
        ),
        ("/etc/unzipped", "hi\n"),
        ("/etc/existing", "new"),
        ("/etc/existing-link", "new"),
        ("/etc/behind-link", "old\n"),
        ("/etc/existing-directory", "new"),
        ("/etc/hostname", "node-1\n"),
        ("/etc/private", "old\nit's added\n"),
        ("/etc/new/appended", "added\n"),
        ("/var/lib/seen", "from tmp\nit's\n77\n"),
    ];
    for (path, text) in texts {
        booted.expect_texts(path, [text; 2]);
    }
    booted.expect("file:/etc/binary", json!({"sha256": crate::decode::sha256(b"\0\xff\n")}));
    booted.expect("file:/etc/reowned", json!({"sha256": crate::decode::sha256(b"old\n\0")}));
    booted.expect("system:hostname", json!({"running": "node-1"}));

    let nodes = [
        ("/etc/plain", "f 0644 root:root"),
        // Owners, and the parents that are made on the way.
        ("/opt/new/parents", "d 0755 root:root"),
        ("/opt/new/parents/owned", "f 0640 alice:web"),
        ("/opt/image/parents", "d 0755 root:root"),
        ("/opt/image/parents/owned", "f 0644 www-data:adm"),
        ("/opt/numeric", "f 0644 4321:4322"),
        ("/opt/group-only", "f 0644 root:web"),
        ("/srv/shared/inside", "f 0644 root:root"),
        ("/var/local/sub/inside", "f 0644 root:root"),
        // New homes stay their users', with the skeleton's files.
        ("/home/alice", "d 0700 alice:alice"),
        ("/home/alice/.bash_logout", "f 0644 alice:alice"),
        ("/home/alice/notes", "f 0644 alice:root"),
        ("/home/alice/.config", "d 0755 root:root"),
        ("/home/alice/.config/app/settings", "f 0600 alice:alice"),
        ("/home/alice/.cache", "d 0700 alice:alice"),
        ("/srv/homes/bob", "d 0700 bob:bob"),
        ("/srv/homes/bob/.profile", "f 0644 bob:bob"),
        // Modes that an engine loses.
        ("/opt/no-access", "f 0000 root:root"),
        ("/opt/setuid", "f 4755 root:root"),
        ("/opt/setgid", "f 2750 alice:web"),
        ("/srv/shared", "d 2775 alice:web"),
        ("/srv/drop", "d 1777 root:root"),
        ("/srv/closed", "d 0000 root:root"),
        // What the image had.
        ("/etc/existing", "f 0644 root:root"),
        ("/etc/existing-link", "f 0644 root:root"),
        ("/etc/dangling-link", "f 0644 root:root"),
        ("/etc/private", "f 0600 www-data:adm"),
        ("/etc/reowned", "f 0640 alice:adm"),
        ("/etc/new/appended", "f 0644 root:root"),
        ("/srv/kept", "d 0700 www-data:root"),
        ("/srv/was-setgid", "d 0750 root:root"),
        ("/srv/plain/nested", "d 0755 root:root"),
        ("/etc/links/owned", "l 0777 alice:web"),
    ];
    for (path, attributes) in nodes {
        booted.expect_node(path, attributes);
    }
    booted.expect("file:/home/alice/too-late", Value::Null);
    booted.expect("file:/etc/nowhere", Value::Null);
    booted.expect("file:/etc/links/hard", json!({"links": 2, "mode": "2750"}));
    let links = [
        ("/etc/links/relative", "../plain"),
        ("/etc/links/owned", "-dangling"),
        ("/etc/was-file", "/etc/plain"),
        ("/etc/was-directory", "/srv/plain"),
        ("/home/alice/shared", "/srv/shared"),
    ];
    for (path, target) in links {
        booted.expect(&format!("file:{path}"), json!({"target": target}));
    }

    let volatile = [
        ("/run/app", "d 0755 root:root"),
        ("/run/app/token", "f 0600 alice:root"),
        ("/run/app/binary", "f 0644 root:root"),
        ("/run/app/sockets", "d 0710 bob:web"),
        ("/run/app/link", "l 0777 root:root"),
        ("/tmp/script.sh", "f 0755 root:root"),
    ];
    for (path, attributes) in volatile {
        booted.expect_at(1, &format!("file:{path}"), node(attributes));
        booted.expect_at(2, &format!("file:{path}"), Value::Null);
    }
    // It held the content of the files above.
    booted.expect("file:/var/lib/firstboot/setup.sh", Value::Null);
}

#[test]
#[ignore = "needs the rig"]
fn a_private_file_is_private_from_its_first_byte() {
    // cloud-init sets a mode right after it has written a file, and so does our script.
    let image = r#"
        sed -i 's/^def chmod(path, mode):/&\n    os.system("\/usr\/local\/bin\/look")/' /usr/lib/python3/dist-packages/cloudinit/util.py
        printf '%s\n' '#!/bin/sh' 'grep -rls ZZSECRET /etc/app /run/app /home /var/lib/firstboot | while read -r file; do' \
            'setpriv --reuid 4321 --regid 4321 --clear-groups test ! -r "$file" || echo "$file" >>/srv/open; done' >/usr/local/bin/look
        printf '%s\n' '#!/bin/sh' /usr/local/bin/look 'exec /usr/bin/chown "$@"' >/usr/local/bin/chown
        chmod +x /usr/local/bin/*; mkdir /etc/app; echo old >/etc/app/added; echo 'HOME_MODE 0755' >>/etc/login.defs"#;
    let body = "users: [{name: ann}]
directories: [{path: /run/app/closed, mode: '0700'}]
files:
  - {path: /etc/sysusers.d/app.conf, content: u app -}
  - {path: /run/app/added, append: true, mode: '0600', owner: app, content: ZZSECRET}
  - {path: /etc/app/added, append: true, mode: '0600', owner: ann, content: ZZSECRET}
  - {path: /etc/app/new, mode: '0640', owner: 'root:ann', content: ZZSECRET}
  - {path: /home/ann/new, mode: '0600', owner: ann, content: ZZSECRET}
  - {path: /run/app/closed/new, content: ZZSECRET}
  - {path: /etc/app/public, content: ZZSECRET}
commands: [{name: a, script: ': ZZSECRET; sort -u /srv/open >/srv/seen'}]";
    let booted =
        Booted::new(&crate::machine(body), 1, &[("RIG_IMAGE", image), ("RIG_RECORD", "/run/app")]);
    booted.assert_same(&["file:/srv/open", "file:/home/debian"]);
    booted.expect("file:/srv/seen", json!({"text": "/etc/app/public\n"}));
    booted.expect("file:/run/app/added", json!({"mode": "0600", "owner": "app"}));
}
