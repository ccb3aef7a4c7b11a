firstboot: v1
kernelModules: [dummy, br-netfilter, no_such_module]
sysctl:
  net.bridge.bridge-nf-call-arptables: 0
  net.ipv4.conf.lo.forwarding: 0
  net.ipv4.ip_forward: 1
  net.no.such.variable: 1
  vm.dirty_background_bytes: 4096000
  vm.dirty_background_ratio: 0
  vm.swappiness: 17
files:
  - {path: /etc/modprobe.d/zz-dummy.conf, content: "options dummy numdummies=2\n"}
  - {path: /opt/blacklist, content: "blacklist br_netfilter\n"}
# Behind a link the renderer cannot see the blacklist, as it cannot see an image's.
links:
  - {path: /etc/modprobe.d/of-the-image.conf, target: /opt/blacklist}
