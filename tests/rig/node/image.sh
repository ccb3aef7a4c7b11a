# shellcheck shell=bash
# Runs inside a throwaway root, before the engine does, and turns it into the image of node number $1.
set -euo pipefail
put() { install -Dm"${2:-644}" /dev/stdin "$1"; }
number=$1

pause=$(tar -xOf /opt/images/pause.tar manifest.json | grep -o '[^"]*/pause:[^"]*')
ln -s /opt/kubernetes/{kubelet,kubectl} /usr/bin/
put /usr/bin/kubeadm 755 <<'END'
#!/bin/sh
echo "$1" >>/var/log/kubeadm-calls
exec /opt/kubernetes/kubeadm "$@"
END
ln -s true /usr/bin/crictl # Up to 1.30, kubeadm's preflight checks ask crictl about the runtime and its images.
systemctl --root=/ --quiet mask etcd.service rig-probe.service

echo "node$number" >/etc/hostname
echo "192.0.2.1$number node$number" >>/etc/hosts
put /etc/systemd/network/10-host0.network <<END
[Match]
Name=host0
[Network]
Address=192.0.2.1$number/24
LinkLocalAddressing=no
# kubeadm finds the node's address by its default route. No machine has this address.
Gateway=192.0.2.1
END
put /etc/sysctl.d/kubernetes.conf <<<'net.ipv4.ip_forward=1'

put /etc/containerd/config.toml <<END
version = 2
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "$pause"
disable_cgroup = true
disable_apparmor = true
restrict_oom_score_adj = true
containerd.snapshotter = "native"
cni.bin_dir = "/usr/lib/cni"
END
put /etc/cni/net.d/10-rig.conflist <<END
{"cniVersion": "0.4.0", "name": "rig",
 "plugins": [{"type": "ptp", "ipam": {"type": "host-local", "subnet": "198.51.100.$((number * 16))/28"}}]}
END
put /usr/lib/rig/import-images 755 <<'END'
#!/bin/sh -e
[ ! -e /var/lib/containerd/imported ] || exit 0
for image in /opt/images/*.tar; do ctr --namespace k8s.io images import --snapshotter native "$image"; done
touch /var/lib/containerd/imported
END
put /usr/lib/systemd/system/containerd.service.d/rig.conf <<'END'
[Service]
# The unit would load a kernel module.
ExecStartPre=
ExecStartPost=/usr/lib/rig/import-images
END

# The last line of flags is for a guest that has no cgroup controller, and may see the host's swap.
put /usr/lib/systemd/system/kubelet.service <<'END'
[Unit]
Wants=network-online.target
After=network-online.target containerd.service
ConditionPathExists=/var/lib/kubelet/config.yaml
StartLimitIntervalSec=0
[Service]
EnvironmentFile=-/var/lib/kubelet/kubeadm-flags.env
ExecStart=/usr/bin/kubelet --config=/var/lib/kubelet/config.yaml --kubeconfig=/etc/kubernetes/kubelet.conf \
    --bootstrap-kubeconfig=/etc/kubernetes/bootstrap-kubelet.conf $KUBELET_KUBEADM_ARGS \
    --feature-gates=KubeletInUserNamespace=true \
    --cgroups-per-qos=false --enforce-node-allocatable= --cgroup-driver=cgroupfs --fail-swap-on=false
Restart=always
RestartSec=2
[Install]
WantedBy=multi-user.target
END
printf 'enable %s.service\n' kubelet systemd-networkd systemd-networkd-wait-online |
    put /usr/lib/systemd/system-preset/70-node.preset

# On a busy host, a unit may take much longer to start than systemd expects.
put /usr/lib/systemd/system.conf.d/rig.conf <<<$'[Manager]\nDefaultTimeoutStartSec=600'
