firstboot: v1
users:
  - {name: admin, uid: 1000}
  - {name: bob}
  - {name: app, system: true, homeDir: /srv/app}
  - {name: games, absent: true}
  - name: root
    sshAuthorizedKeys: [ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIPf+CxlxIMuzXfZ0fxWVTW6wozkXI7y5J+cPeiiYFxWb]
directories:
  - path: /srv/scratch
files:
  - {path: /etc/ssh/ssh_host_rsa_key, mode: "0600", content: "ours\n"}
  - {path: /etc/fstab, append: true, content: "tmpfs /srv/scratch tmpfs mode=755 0 0\n"}
  - {path: /etc/subuid, content: "bob:500000:10\n"}
  - {path: /srv/app/settings, owner: app}
units:
  - name: multi-user.target
    dropins: [{name: a.conf, contents: "[Unit]\nWants=log@wanted.service\n"}]
  - name: log@.service
    contents: |
      [Service]
      Type=oneshot
      RemainAfterExit=yes
      ExecStart=/bin/sh -c 'echo ran >>/var/lib/%i'
  - name: at-the-end.service
    enabled: true
    contents: |
      [Unit]
      After=cloud-final.service
      [Service]
      Type=oneshot
      RemainAfterExit=yes
      ExecStart=/bin/sh -c 'echo ran >>/var/lib/at-the-end'
      [Install]
      WantedBy=cloud-init.target
  - name: slow@.service
    enabled: true
    contents: |
      [Service]
      Type=oneshot
      RemainAfterExit=yes
      ExecStart=/bin/sh -c 'sleep 1; echo instance >>/var/lib/order'
      [Install]
      WantedBy=multi-user.target
      DefaultInstance=one
  - name: app.service
    enabled: true
    contents: |
      [Unit]
      After=multi-user.target firstboot-command-look.service
      [Service]
      Type=oneshot
      RemainAfterExit=yes
      ExecStart=/bin/sh -c 'echo app >>/var/lib/order'
      [Install]
      WantedBy=multi-user.target
  - name: side.service
    enabled: true
    contents: |
      [Unit]
      After=app.service
      [Service]
      Type=oneshot
      RemainAfterExit=yes
      ExecStart=/bin/sh -c 'echo side >>/var/lib/order'
      [Install]
      WantedBy=app.service
commands:
  - name: look
    after: [multi-user.target]
    script: |
      echo command >>/var/lib/order
      echo a >/dev/stderr
      exec >/var/lib/seen
      cat /etc/ssh/ssh_host_rsa_key
      cat /root/.ssh/authorized_keys.d/ignition 2>/dev/null || head -n 1 /root/.ssh/authorized_keys
      stat -f -c %T /srv/scratch
      while :; do echo y; done | head -n 1
  - name: as-user
    user: bob
    script: echo a | tee /dev/stderr
  - name: waits-for-cloud-init
    script: systemctl enable --now at-the-end
