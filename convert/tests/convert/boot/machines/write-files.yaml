#cloud-config
groups: [ops]
users:
  - default
  - {name: alice, groups: [ops], ssh_authorized_keys: [KEY], sudo: "ALL=(ALL) NOPASSWD:ALL"}
write_files:
  - {path: /etc/skel/.vimrc, content: "set nu\n"}
  - {path: /etc/login.defs, append: true, content: "UID_MIN 5000\nGID_MIN 5000\n"}
  - {path: /etc/default/useradd, content: "SHELL=/bin/bash\n"}
  - {path: /etc/rc.local, append: true, content: "# new\n"}
  - {path: /etc/unknown, content: "new\n"}
  - {path: /var/spool/cron/crontabs/alice, owner: "alice:alice", permissions: "0600", defer: true, content: "@daily true\n"}
  - {path: /var/backups/alice.txt, owner: "alice:alice", defer: true}
  - {path: /opt/app/b/first.conf, owner: "alice:alice", defer: true}
  - {path: /opt/app/b/second.conf, defer: true}
  - {path: /opt/app/c/third.conf, defer: true}
  - {path: /home/alice/.config/a/b.conf, owner: "alice:ops", defer: true}
runcmd: [touch /srv/ran]
