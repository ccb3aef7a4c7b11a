firstboot: v1
files:
  # For the image's services.
  - {path: /etc/ssh/sshd_config.d/10-port.conf, metadata: &id {"@ID@": instanceId}, content: "# @ID@\nPort 2222\n"}
  - {path: /etc/chrony/conf.d/a.conf, source: {url: "http://127.0.0.1:8080/chrony"}}
  - {path: /etc/namesake/id, metadata: *id, content: "@ID@\n"}

  # For the machine's own.
  - {path: /etc/app.env, metadata: *id, content: "@ID@\n"}
  - path: /etc/systemd/system/as-file.service
    content: &reader |
      [Service]
      Type=oneshot
      RemainAfterExit=yes
      ExecStart=/bin/sh -c 'cat /etc/app.env >>/srv/%N'
      [Install]
      WantedBy=multi-user.target
  - path: /etc/systemd/system/filled@.service
    metadata: *id
    content: |
      [Service]
      Type=oneshot
      RemainAfterExit=yes
      ExecStart=/bin/sh -c 'echo @ID@ >>/srv/%N'
      [Install]
      WantedBy=multi-user.target
  - {path: /etc/systemd/system/sockets.target.d/a.conf, metadata: *id, content: "[Unit]\nWants=each@@ID@.service\n"}
links:
  - {path: /etc/systemd/system/multi-user.target.wants/as-file.service, target: ../as-file.service}
units:
  - {name: networkmon.service, enabled: true, contents: *reader}
  - {name: filled@x.service, enabled: true}
  - {name: each@.service, contents: *reader}
  - {name: each@x.service, enabled: true}
  - name: soon.timer
    enabled: true
    contents: "[Timer]\nOnActiveSec=1ms\nAccuracySec=1ms\nUnit=each@timer.service\n[Install]\nWantedBy=timers.target\n"
  - {name: tick@.service, contents: *reader}
  - {name: tick@.timer, contents: "[Timer]\nOnActiveSec=1ms\nAccuracySec=1ms\n[Install]\nWantedBy=timers.target\n"}
  - {name: tick@x.timer, enabled: true}
  - name: early.service
    enabled: true
    contents: *reader
    dropins: [{name: a.conf, contents: "[Unit]\nBefore=network.target\n"}]
commands:
  - name: look
    after: [multi-user.target, early.service, filled@x.service]
    script: |
      ss -Hltn | grep -o ':2*2 ' | sort -u >/srv/ports
      chronyc -n sources | grep -o 127.0.0.9 >/srv/sources
