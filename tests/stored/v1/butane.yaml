firstboot: v1
users:
  - name: core
    sshAuthorizedKeys:
      - ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIwKEnHlhmJ5I4qvhOWAVtjy+o7dCUupeuixVELuLbYRq ops@example.com
files:
  - path: /etc/motd
    mode: "0644"
    content: |
      Managed node
  - path: /etc/sysctl.d/90-k8s.conf
    mode: "0644"
    content: |
      net.bridge.bridge-nf-call-iptables = 1
      net.ipv4.ip_forward = 1
      vm.overcommit_memory = 1
      kernel.panic = 10
  - path: /opt/bin/kubeadm-init.sh
    mode: "0755"
    content: |
      #!/bin/bash
      set -e
      export PATH="/opt/bin:${PATH}"
      modprobe -a overlay br_netfilter
      sysctl --system
      kubeadm init --config /etc/kubeadm.yml --v=2
      mkdir -p /run/cluster-api && echo success > /run/cluster-api/bootstrap-success.complete
      mv /etc/kubeadm.yml /tmp/
units:
  - name: kubeadm.service
    enabled: true
    contents: |
      [Unit]
      Description=Initialise the control plane
      Wants=install-k8s.service
      After=install-k8s.service

      [Service]
      Type=oneshot
      ExecStart=/opt/bin/kubeadm-init.sh

      [Install]
      WantedBy=multi-user.target
