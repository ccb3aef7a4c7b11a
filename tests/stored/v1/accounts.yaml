firstboot: v1
groups:
  - name: ops
    gid: 2000
  - name: svc
    system: true
  - name: adm
  - name: carol
  - name: baked
    existing: true
users:
  - name: alice
    gecos: "Alice O'Neil #1, é"
    uid: 1500
    homeDir: /srv/alice
    shell: /bin/bash
    primaryGroup: ops
    groups:
      - adm
      - missing
      - baked
      - adm
      - dave
    passwordHash: $6$salt$usable
    sudo:
      - "ALL=(ALL) NOPASSWD: ALL"
      - ALL=(root) /bin/ls
    sshAuthorizedKeys:
      - ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIPf+CxlxIMuzXfZ0fxWVTW6wozkXI7y5J+cPeiiYFxWb
      - |
        ssh-ed25519   AAAAC3NzaC1lZDI1NTE5AAAAIPf+CxlxIMuzXfZ0fxWVTW6wozkXI7y5J+cPeiiYFxWb
      - 'command="echo a: b",no-pty ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIHaSw601QLuAPAILOu5mzYiHEjI06gxucUPArdc/9DHt a comment'
  - name: first.last
    passwordHash: $6$salt$locked
    lockPassword: true
    sudo:
      - ALL=(ALL) ALL
  - name: carol
    primaryGroup: ops
    lockPassword: false
  - name: dave
    inactive: true
  - name: ALL
    sudo:
      - ALL=(root) /bin/id
  - name: homeless
    createHome: false
  - name: daemon1
    shell: /usr/sbin/nologin
    system: true
  - name: git
    homeDir: /var/lib/git
    system: true
    sshAuthorizedKeys:
      - ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIPf+CxlxIMuzXfZ0fxWVTW6wozkXI7y5J+cPeiiYFxWb
  - name: root
    shell: /bin/sh
    sshAuthorizedKeys:
      - ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIPf+CxlxIMuzXfZ0fxWVTW6wozkXI7y5J+cPeiiYFxWb
  - name: www-data
    gecos: Web
    shell: /bin/sh
    groups:
      - ops
  - name: moved
    uid: 1600
    homeDir: /srv/moved
    groups:
      - ops
    passwordHash: $6$salt$new
  - name: locked
    lockPassword: true
  - name: gone
    absent: true
  - name: never-there
    absent: true
