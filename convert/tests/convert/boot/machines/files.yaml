firstboot: v1
groups:
  - name: web
users:
  - name: alice
  - name: bob
    homeDir: /srv/homes/bob
directories:
  - {path: /srv/shared, mode: "2775", owner: "alice:web"}
  - {path: /srv/drop, mode: "1777"}
  - {path: /srv/closed, mode: "0000"}
  - {path: /srv/plain/nested}
  - {path: /srv/kept}
  - {path: /srv/was-setgid, mode: "0750"}
  - {path: /home/alice/.cache, mode: "0700", owner: "alice:alice"}
  - {path: /run/app/sockets, mode: "0710", owner: "bob:web"}
files:
  - {path: /etc/plain, content: "no final newline"}
  - {path: /etc/empty}
  - path: "/etc/it's $HOME; %s {{ x }} é"
    content: "MIME-Version: 1.0\n{{ a }} {# b $c %d \\n 'é'\r\n\t \n\n"
  - {path: /etc/binary, encoding: base64, content: AP8K}
  - {path: /etc/unzipped, encoding: gzip+base64, content: H4sIAAAAAAAAA8vI5AIAenpv7QMAAAA=}

  - {path: /opt/new/parents/owned, owner: "alice:web", mode: "0640", content: a}
  - {path: /opt/image/parents/owned, owner: "www-data:adm", content: a}
  - {path: /opt/numeric, owner: "4321:4322", content: a}
  - {path: /opt/group-only, owner: ":web", content: a}
  - {path: /home/alice/notes, owner: alice, content: a}
  - {path: /home/alice/.config/app/settings, owner: "alice:alice", mode: "0600", content: a}
  - {path: /srv/homes/bob/roots, content: a}
  - {path: /etc/skel/too-late, content: a}
  - {path: /srv/shared/inside, content: a}
  - {path: /var/local/sub/inside, content: a}

  - {path: /opt/no-access, mode: "0000", content: a}
  - {path: /opt/setuid, mode: "4755", content: a}
  - {path: /opt/setgid, mode: "2750", owner: "alice:web", content: a}

  - {path: /etc/existing, content: new}
  - {path: /etc/existing-link, content: new}
  - {path: /etc/dangling-link, content: new}
  - {path: /etc/existing-directory, content: new}
  - {path: /etc/hostname, content: "node-1\n"}

  - {path: /etc/private, append: true, content: "it's added\n"}
  - {path: /etc/reowned, append: true, owner: alice, mode: "0640", encoding: base64, content: AA==}
  - {path: /etc/new/appended, append: true, content: "added\n"}
  - {path: /home/alice/.bash_logout, append: true, content: "# added\n"}

  - {path: /run/app/token, mode: "0600", owner: alice, content: "it's\n"}
  - {path: /run/app/binary, encoding: base64, content: AP8K}
  - {path: /tmp/script.sh, mode: "0755", content: "#!/bin/sh\necho from tmp\n"}
  - {path: /proc/sys/net/ipv4/ip_default_ttl, content: "77\n"}
links:
  - {path: /etc/links/relative, target: ../plain}
  - {path: /etc/links/owned, target: "-dangling", owner: "alice:web"}
  - {path: /etc/links/hard, target: /opt/setgid, hard: true}
  - {path: /etc/was-file, target: /etc/plain}
  - {path: /etc/was-directory, target: /srv/plain}
  - {path: /home/alice/shared, target: /srv/shared}
  - {path: /run/app/link, target: token}
commands:
  - name: read
    script: |
      /tmp/script.sh >/var/lib/seen
      cat /run/app/token /proc/sys/net/ipv4/ip_default_ttl >>/var/lib/seen
