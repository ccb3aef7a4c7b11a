# A kubelet that knows its provider ID, which the cluster autoscaler needs.
#
#   firstboot render --platform aws --os fedora-coreos examples/kubelet.yaml    # or flatcar, or ubuntu
firstboot: v1

units:
  - name: kubelet.service
    enabled: true
    metadata:
      "@PROVIDER_ID@": providerId
    contents: |
      [Unit]
      Description=Kubelet
      Wants=network-online.target
      After=network-online.target

      [Service]
      ExecStart=/opt/bin/kubelet \
        --config=/etc/kubernetes/kubelet.yaml \
        --provider-id=@PROVIDER_ID@
      Restart=always
      RestartSec=10

      [Install]
      WantedBy=multi-user.target

files:
  - path: /etc/kubernetes/kubelet.yaml
    content: |
      apiVersion: kubelet.config.k8s.io/v1beta1
      kind: KubeletConfiguration
      cgroupDriver: systemd
