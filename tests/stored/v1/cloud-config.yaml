firstboot: v1
groups:
  - name: ops
users:
  - name: alice
    groups:
      - ops
    lockPassword: true
    sudo:
      - ALL=(ALL) NOPASSWD:ALL
    sshAuthorizedKeys:
      - ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIPf+CxlxIMuzXfZ0fxWVTW6wozkXI7y5J+cPeiiYFxWb
directories:
  - path: /home/alice/.config
    owner: alice:ops
  - path: /home/alice/.config/a
    owner: alice:ops
files:
  - path: /etc/skel/.vimrc
    content: |
      set nu
  - path: /etc/login.defs
    mode: "0644"
    owner: root:root
    append: true
    content: |
      UID_MIN 5000
      GID_MIN 5000
  - path: /etc/default/useradd
    content: |
      SHELL=/bin/bash
  - path: /etc/rc.local
    mode: "0644"
    owner: root:root
    append: true
    content: |
      # new
  - path: /etc/unknown
    content: |
      new
  - path: /opt/app/b/second.conf
  - path: /opt/app/c/third.conf
  - path: /home/alice/.config/a/b.conf
    owner: alice:ops
commands:
  - name: runcmd
    onFailure: continue
    after:
      - multi-user.target
    script: |
      touch /srv/ran
native:
  cloudConfig:
    write_files:
      - path: /var/spool/cron/crontabs/alice
        owner: alice:alice
        permissions: "0600"
        defer: true
        content: |
          @daily true
      - path: /var/backups/alice.txt
        owner: alice:alice
        defer: true
      - path: /opt/app/b/first.conf
        owner: alice:alice
        defer: true
  plainWriteFiles: true
