# Written for cloud-init. As in a KubeadmControlPlane, one spec serves the first machine and those that join it.
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfig
metadata: {name: demo-control-plane}
spec:
  preKubeadmCommands: ['echo pre >>/var/log/kubeadm-calls']
  postKubeadmCommands: ['echo post >>/var/log/kubeadm-calls']
  clusterConfiguration:
    etcd: {local: {imageTag: 3.5.16-0}}
    # On a busy host a leader would lose its lease, and start again.
    controllerManager:
      extraArgs: [{name: leader-elect, value: "false"}]
    scheduler:
      extraArgs: [{name: leader-elect, value: "false"}]
  initConfiguration:
    skipPhases: [addon/coredns, addon/kube-proxy]
    nodeRegistration: &registration
      name: '{{ ds.meta_data.local_hostname }}'
      ignorePreflightErrors: [SystemVerification]
      taints: [{key: example.com/reserved, effect: NoExecute}]
      kubeletExtraArgs:
        - name: node-labels
          value: 'example.com/pool=system,topology.kubernetes.io/zone={{ v1.availability_zone }}'
        - name: provider-id
          value: 'aws:///{{ ds.meta_data.placement.availability_zone }}/{{ ds.meta_data.instance_id }}'
  joinConfiguration:
    nodeRegistration: *registration
