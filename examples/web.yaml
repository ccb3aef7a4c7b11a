firstboot: v1

users:
  - name: ops
    sudo: ["ALL=(ALL) NOPASSWD:ALL"]
    sshAuthorizedKeys:
      - ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIPf+CxlxIMuzXfZ0fxWVTW6wozkXI7y5J+cPeiiYFxWb ops@example.com
  - name: web
    system: true

files:
  - path: /etc/web/settings.env
    owner: root:web
    mode: "0640"
    content: |
      GREETING=Hello

ntp:
  servers: [time.example.net]

units:
  - name: web.service
    enabled: true
    contents: |
      [Service]
      Type=oneshot
      RemainAfterExit=yes
      User=web
      StateDirectory=web
      EnvironmentFile=/etc/web/settings.env
      ExecStart=/bin/sh -c 'echo "$$GREETING" >/var/lib/web/index.html'

      [Install]
      WantedBy=multi-user.target

commands:
  - name: check
    after: [web.service]
    script: |
      cd /var/lib/web
      grep Hello index.html
