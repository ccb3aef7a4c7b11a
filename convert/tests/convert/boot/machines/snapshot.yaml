# The command gives the next boot another instance id, as on a machine that was made from a snapshot.
firstboot: v1
files:
  - {path: /etc/id, metadata: {"@ID@": instanceId}, content: "@ID@\n"}
  - {path: /etc/plain, append: true, content: "once\n"}
  - {path: /etc/filled, append: true, metadata: {"@ID@": instanceId}, content: "@ID@\n"}
units:
  - name: reader.service
    enabled: true
    contents: |
      [Service]
      Type=oneshot
      RemainAfterExit=yes
      ExecStart=/bin/sh -c 'echo unit $$(cat /etc/id) >>/srv/order'
      [Install]
      WantedBy=multi-user.target
  - name: follower.service
    enabled: true
    contents: |
      [Unit]
      After=firstboot-command-register.service
      [Service]
      Type=oneshot
      RemainAfterExit=yes
      ExecStart=/bin/sh -c 'echo follower >>/srv/order'
      [Install]
      WantedBy=multi-user.target
commands:
  - name: register
    after: [reader.service]
    script: |
      echo command $(cat /etc/id) >>/srv/order
      echo later >>/etc/filled
      echo 'instance-id: i-second' >/var/lib/cloud/seed/nocloud/meta-data
