#cloud-config
bootcmd:
  # The next line is wrong.
  - /opt/good early bad
write_files:
  - path: /opt/good
    permissions: "0755"
    content: |
      #!/usr/bin/env -S bash -e
      echo "$*" >>/var/results
  # The next line is wrong.
  - path: /opt/mode
    content: |
      #!/bin/sh
      /opt/good mode bad
  - path: /opt/first-line
    permissions: "0755"
    content: |
      # The next line is wrong.
      #!/bin/sh
      /opt/good first-line bad
  - path: /opt/arguments
    permissions: "0755"
    content: | # The next line is wrong.
      #!/bin/bash -euo pipefail
      /opt/good arguments bad
  - path: /opt/path
    permissions: "0755"
    content: | # The next line is wrong.
      #!/usr/bash
      /opt/good path bad
  # The next line is wrong.
  - path: /opt/user
    permissions: "0744"
    content: |
      #!/bin/sh
      /opt/good user bad
  - path: /etc/systemd/system/bad.service
    content: |
      [Service]
      Type=oneshot
      ExecStart=/opt/first-line
  - path: /etc/systemd/system/good.service
    content: |
      [Service]
      Type=oneshot
      ExecStart=/opt/good first-line good
  - path: /etc/ssh/sshd_config.d/10-first.conf
    content: |
      MaxAuthTries 3
  - path: /etc/ssh/sshd_config.d/90-last.conf
    content: | # The next line is wrong.
      MaxAuthTries 9
      MaxSessions 9
runcmd:
  - /opt/good early good
  - chmod 0666 /var/results
  - /opt/mode; /opt/good mode good
  - systemctl daemon-reload; systemctl start bad.service; systemctl start good.service
  - /opt/arguments; /opt/good arguments good
  - /opt/path; /opt/good path good
  - sudo -u nobody /opt/user; sudo -u nobody /opt/good user good
  # The next line is wrong.
  - sh /opt/written order bad
  - echo '/opt/good "$@"' >/opt/written
  - sh /opt/written order good
  # The next line is wrong.
  - dnf --help && /opt/good program bad
  - dpkg --help >/dev/null && /opt/good program good
  - mkdir -p /run/sshd
  - sshd -T | grep -x 'maxauthtries 9' && /opt/good sshd bad
  - sshd -T | grep -x 'maxsessions 9' && /opt/good sshd good
