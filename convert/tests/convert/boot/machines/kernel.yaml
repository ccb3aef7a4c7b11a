firstboot: v1
files:
  - {path: /etc/modules-load.d/own.conf, content: "dummy\nbr_netfilter\n"}
  - {path: /etc/sysctl.d/90-own.conf, content: "net.bridge.bridge-nf-call-arptables = 0\nvm.swappiness = 17\n"}
