firstboot: v1
groups:
  - name: ops
users:
  - name: app
    shell: /bin/bash
    groups:
      - ops
      - new
    passwordHash: $6$salt$hash
    lockPassword: true
    sudo:
      - ALL=(ALL) NOPASSWD:ALL
directories:
  - path: /home/app/.config
    owner: app:app
  - path: /home/app/.config/app
    owner: app:app
files:
  - path: /etc/joined
    mode: "0640"
    content: |
      1
      2
      3
  - path: /home/app/.config/app/settings
    owner: app:app
commands:
  - name: zz.sh
    run: everyBoot
    onFailure: continue
    after:
      - multi-user.target
    script: |
      #!/bin/sh
      echo per-boot >>/var/lib/trace
  - name: a.sh
    onFailure: continue
    after:
      - multi-user.target
    script: |
      #!/bin/sh
      false
      echo a >>/var/lib/trace
  - name: runcmd
    onFailure: continue
    after:
      - multi-user.target
    script: |
      cd /var/lib
      false
      'sh' '-c' 'echo "runcmd in $PWD" >>trace'
  - name: z.sh
    onFailure: continue
    after:
      - multi-user.target
    script: |
      #!/bin/bash
      echo z >>/var/lib/trace
native:
  cloudConfig:
    write_files:
      - path: /srv/app/data/seed
        owner: app:ops
        defer: true
    bootcmd:
      - echo bootcmd >>/var/lib/trace
  parts:
    - type: text/cloud-boothook
      content: |
        #cloud-boothook
        #!/bin/sh
        echo hook >/var/lib/hook
  plainWriteFiles: true
