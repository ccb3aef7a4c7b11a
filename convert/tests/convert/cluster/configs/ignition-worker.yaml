# Written for Ignition, so it has no Jinja, and kubeadm runs from a unit that stays enabled.
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfig
metadata: {name: demo-ignition-worker}
spec:
  format: ignition
  ignition:
    containerLinuxConfig:
      additionalConfig: |
        systemd:
          units:
            - name: kubeadm.service
              enabled: true
              dropins:
                - name: 10-runtime.conf
                  contents: |
                    [Unit]
                    Requires=containerd.service
                    Wants=network-online.target
                    After=containerd.service network-online.target
  preKubeadmCommands: ['echo pre >>/var/log/kubeadm-calls']
  postKubeadmCommands: ['echo post >>/var/log/kubeadm-calls']
  joinConfiguration:
    nodeRegistration:
      name: green-0
      ignorePreflightErrors: [SystemVerification]
      kubeletExtraArgs:
        - {name: node-labels, value: example.com/pool=green}
        - {name: provider-id, value: 'example://green/0'}
