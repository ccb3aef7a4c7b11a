firstboot: v1
files:
  - path: /etc/tmpfiles.d/app.conf
    content: |
      d /var/lib/made 0750 made made
  - path: /etc/sysusers.d/app.conf
    content: |
      u made 777
  - path: /etc/systemd/system/by-file.service.d/a.conf
    content: |
      [Service]
      Environment=VALUE=file
links:
  - path: /etc/systemd/system/multi-user.target.wants/linked.service
    target: /usr/lib/systemd/system/linked.service
units:
  - name: second.service
    enabled: true
    contents: |
      [Unit]
      After=first.service changed.service
      [Service]
      Type=oneshot
      ExecStart=/bin/sh -c 'echo second after $$(cat /var/lib/changed) >>/var/lib/order'
      [Install]
      WantedBy=multi-user.target
  - name: first.service
    enabled: true
    contents: |
      [Service]
      Type=oneshot
      RemainAfterExit=yes
      ExecStart=/bin/sh -c 'sleep 1; echo first $$VALUE >>/var/lib/order'
      [Install]
      WantedBy=multi-user.target
      Also=also.timer
    dropins:
      - name: value.conf
        contents: |
          [Service]
          Environment=VALUE=100%%
      - name: empty.conf
        contents: ""
  - name: also.timer
    contents: |
      [Timer]
      OnActiveSec=1d
      Unit=idle.service
      [Install]
      WantedBy=timers.target
  - name: last.service
    enabled: true
    contents: |
      [Unit]
      After=cloud-final.service second.service
      [Service]
      Type=oneshot
      ExecStart=/bin/sh -c 'echo last >>/var/lib/order'
      [Install]
      WantedBy=multi-user.target
  - name: each@.service
    contents: |
      [Service]
      Type=oneshot
      RemainAfterExit=yes
      ExecStart=/bin/sh -c 'echo ran >>"/var/lib/each-%I"'
      [Install]
      WantedBy=multi-user.target
  - name: each@one.service
    enabled: true
  - name: each@t\x2dwo.service
    enabled: true
  - name: each@off.service
    enabled: false
  - name: idle.service
    contents: |
      [Service]
      Type=oneshot
      ExecStart=/bin/touch /var/lib/must-not-run
  - name: no-install.service
    enabled: true
    contents: |
      [Service]
      Type=oneshot
      ExecStart=/bin/touch /var/lib/must-not-run
  - name: elsewhere.service
    enabled: true
    contents: |
      [Service]
      Type=oneshot
      ExecStart=/bin/touch /var/lib/must-not-run
      [Install]
      WantedBy=rescue.target
  - name: changed.service
    dropins:
      - name: a.conf
        contents: |
          [Service]
          Environment=VALUE=drop-in
  - name: to-disable.service
    enabled: false
  - name: to-mask.service
    masked: true
  - name: to-enable.service
    enabled: true
  - name: to-unmask.service
    enabled: true
    masked: false
  - name: ssh.service
    enabled: false
  - name: not-installed.service
    enabled: false
    masked: true
  - name: not-installed-yet.service
    enabled: true
