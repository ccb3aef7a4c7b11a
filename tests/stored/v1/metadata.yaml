firstboot: v1
users:
  - name: app
directories:
  - path: /srv/out
    mode: "0777"
files:
  - path: /etc/node.conf
    mode: "0640"
    owner: root:app
    metadata:
      "@HOST@": hostname
      "@HOST@S": shortHostname
      "@ID@": providerId
      "@REGION@": region
    content: |
      @ID@ @HOST@ @HOST@S $HOME {{ it's }}
      @REGION@
  - path: /etc/systemd/system/reader.service.d/address.conf
    metadata:
      "@IP@": privateIpv4
    content: |
      [Service]
      Environment=ADDRESS=@IP@
  - path: /etc/hostname
    metadata:
      "@SHORT@": shortHostname
    content: |
      @SHORT@
  - path: /etc/record.sh
    content: printf '%s\n' "$@" >>/srv/out/unit
links:
  - path: /etc/node.link
    target: /etc/node.conf
    hard: true
units:
  - name: user.service
    enabled: true
    contents: |
      [Service]
      Type=oneshot
      User=app
      ExecStart=/bin/sh /etc/record.sh \
        --id=@ID@ @REGION@
      [Install]
      WantedBy=multi-user.target
    metadata:
      "@ID@": providerId
      "@REGION@": region
    dropins:
      - name: short.conf
        contents: |
          [Service]
          ExecStartPost=/bin/sh -c 'echo "$$1" >>/srv/out/unit' sh $@SHORT@
        metadata:
          "@SHORT@": shortHostname
  - name: reader.service
    enabled: true
    contents: |
      [Service]
      Type=oneshot
      ExecStart=/bin/sh -c 'echo "$$ADDRESS $$(wc -l </etc/node.conf)" >>/srv/out/reader'
      [Install]
      WantedBy=multi-user.target
commands:
  - name: each
    run: everyBoot
    user: app
    environment:
      REGION: '"@REGION@'
    metadata:
      "@ID@": providerId
      "@REGION@": region
      "@SHORT@": shortHostname
    script: |
      printf '%s\n' @ID@ '@SHORT@' "$REGION" >>/srv/out/command
