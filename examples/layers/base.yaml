firstboot: v1

variables:
  admins:
    type: map
    items: list
    default: {}
    description: Accounts that may use sudo, each with its SSH keys

users:
  - for: name, keys in admins | items
    name: <%= name %>
    sudo: ["ALL=(ALL) NOPASSWD:ALL"]
    sshAuthorizedKeys: <%= keys %>

files:
  - path: /etc/motd
    content: |
      Managed node
  - path: /etc/sysctl.d/90-node.conf
    content: |
      net.ipv4.ip_forward = 1

units:
  - name: containerd.service
    enabled: true

commands:
  - name: tune
    script: sysctl --system
  - name: report
    script: logger "The node is ready"
