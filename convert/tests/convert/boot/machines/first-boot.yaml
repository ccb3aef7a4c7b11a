firstboot: v1
ntp: {servers: [127.0.0.1]}
users: [{name: app}]
directories:
  - {path: /home/app/.config, owner: "app:app"}
files:
  - {path: /etc/systemd/system.conf.d/a.conf, content: "[Manager]\nDefaultEnvironment=PROXY=ran\n"}

  # Generators.
  - path: /etc/containers/systemd/web.container
    content: "[Container]\nImage=example\n[Install]\nWantedBy=multi-user.target\n"
  - {path: /etc/rc.local, mode: "0755", content: "#!/bin/sh\necho ran >>/srv/rc.local\n"}

  # The network.
  - path: /etc/systemd/network/10-lo.network
    content: "[Match]\nName=lo\n[Network]\nAddress=192.0.2.10/32\nKeepConfiguration=yes\n"
  - {path: /etc/netplan/60-a.yaml, mode: "0600", content: "network: {version: 2}\n"}
  - {path: /etc/NetworkManager/system-connections/a-port, mode: "0600", content: "[connection]\nmaster=br0\n"}
  - {path: /etc/NetworkManager/system-connections/bridge, mode: "0600", content: "[connection]\ntype=bridge\n"}
  - {path: /etc/NetworkManager/system-connections/manual, mode: "0600", content: "[connection]\nautoconnect=false\n"}

  # A user's own unit.
  - {path: /var/lib/systemd/linger/app}
  - path: /home/app/.config/systemd/user/hello.service
    content: "[Service]\nType=oneshot\nRemainAfterExit=yes\nExecStart=/bin/sh -c 'echo ran >>%h/ran'\n"

  # Presets, on either side of Ignition's own.
  - {path: /etc/systemd/system-preset/50-a.preset, content: "# Ours.\r\nenable by-preset*\r\nenable mine.service\r\n"}
  - {path: /etc/systemd/system-preset/10-a.preset, content: "disable idle.service\n"}
  - path: /etc/systemd/system/mine.service
    content: &record |
      [Service]
      Type=oneshot
      RemainAfterExit=yes
      ExecStart=/bin/sh -c 'echo ran >>/srv/%N'
      [Install]
      WantedBy=multi-user.target
  - {path: /etc/systemd/system/idle.service, content: *record}
links:
  - {path: /home/app/.config/systemd/user/default.target.wants/hello.service, target: ../hello.service}
  - {path: /etc/systemd/system/default.target, target: /etc/systemd/system/kiosk.target}
  - {path: /etc/systemd/system/linked-to-null.service, target: /dev/null}
  - {path: /etc/systemd/system/multi-user.target.wants/of-image@.service, target: /usr/lib/systemd/system/of-image@.service}
units:
  - {name: kiosk.target, contents: "[Unit]\nRequires=multi-user.target\nAfter=multi-user.target\nAllowIsolate=yes\n"}
  - name: kiosk.service
    enabled: true
    contents: |
      [Service]
      Type=oneshot
      RemainAfterExit=yes
      ExecStart=/bin/sh -c 'echo ran >>/srv/kiosk'
      [Install]
      WantedBy=kiosk.target
  - name: preparation.service
    enabled: true
    contents: |
      [Unit]
      Before=prepared.service
      [Service]
      Type=oneshot
      RemainAfterExit=yes
      ExecStart=/bin/sh -c 'sleep 0.5; echo ready >/srv/preparation'
      [Install]
      WantedBy=multi-user.target

  - name: on@.service
    enabled: true
    contents: *record
    dropins: [{name: default.conf, contents: "[Install]\nDefaultInstance=default\n"}]
  - {name: on@x.service, enabled: true}
  - {name: off@.service, enabled: false, contents: *record}
  - {name: off@x.service, enabled: true}

  # The image has these. The first is an alias.
  - {name: sshd.service, enabled: false}
  - {name: of-image@off.service, enabled: false}
  - {name: chrony.service, enabled: false}
  - {name: by-preset-off.service, enabled: false}
  - {name: also-masked.service, enabled: false, masked: true}
commands:
  - name: look
    run: everyBoot
    after: [multi-user.target]
    script: |
      cp /srv/web /srv/web-seen
      for _ in $(seq 100); do
        [ "$(wc -l </home/app/ran)" = "$(wc -l </srv/web)" ] && ip address show lo | grep -q 192.0.2.10 && break
        sleep 0.1
      done
      { ip -o address show lo | grep -o 192.0.2.10; cat /run/netplan /run/connections; } >/srv/network
