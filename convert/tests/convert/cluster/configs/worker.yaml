# Written for cloud-init.
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfig
metadata: {name: demo-worker}
spec:
  preKubeadmCommands: ['echo pre >>/var/log/kubeadm-calls']
  postKubeadmCommands: ['echo post >>/var/log/kubeadm-calls']
  joinConfiguration:
    nodeRegistration:
      name: '{{ v1.local_hostname }}-worker'
      ignorePreflightErrors: [SystemVerification]
      taints: [{key: example.com/dedicated, value: db, effect: NoSchedule}]
      kubeletExtraArgs:
        - name: node-labels
          value: 'example.com/pool=blue,topology.kubernetes.io/zone={{ v1.availability_zone }}'
        - name: provider-id
          value: 'aws:///{{ v1.availability_zone }}/{{ ds.meta_data["instance_id"] }}'
