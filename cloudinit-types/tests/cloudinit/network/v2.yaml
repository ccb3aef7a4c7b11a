version: 2
renderer: networkd
ethernets:
  id0:
    match: {macaddress: "52:54:00:12:34:56", name: en*, driver: virtio_net}
    set-name: uplink
    wakeonlan: true
    mtu: 9000
    optional: true
    accept-ra: false
    link-local: [ipv6]
    addresses: [192.0.2.10/24, "2001:db8::10/64"]
    gateway6: "2001:db8::1"
    routes:
      - {to: 0.0.0.0/0, via: 198.51.100.1, metric: 50, table: 7, on-link: true}
      - {to: 203.0.113.0/24, scope: link, mtu: 1400}
    nameservers: {addresses: [192.0.2.53], search: [example.net]}
    ipv6-privacy: true
    ipv6-mtu: 1400
  eth1: {}
bonds:
  bond0:
    interfaces: [eth1]
    macaddress: "02:00:00:00:00:01"
    parameters: {mode: active-backup, primary: eth1, mii-monitor-interval: 100, lacp-rate: fast, min-links: 1, gratuitous-arp: 2}
bridges:
  br0:
    interfaces: [vlan7]
    parameters: {stp: true, forward-delay: 4, priority: 100}
    dhcp4: true
    dhcp4-overrides: {use-dns: false, route-metric: 200, use-domains: route}
    dhcp-identifier: mac
vlans:
  vlan7: {id: 7, link: bond0}
