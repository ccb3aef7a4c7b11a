version: 1
config:
  - type: physical
    name: uplink
    mac_address: "52:54:00:12:34:56"
    mtu: 9000
    accept-ra: false
    keep_configuration: false
    subnets:
      - type: static
        control: auto
        address: 192.0.2.10
        netmask: 255.255.255.0
        broadcast: 192.0.2.255
        gateway: 192.0.2.1
        metric: 50
        dns_nameservers: [192.0.2.53]
        dns_search: [example.net]
        routes:
          - {network: 198.51.100.0, netmask: 255.255.255.0, gateway: 192.0.2.2, metric: 7}
  - type: bond
    name: bond0
    mtu: 1500
    bond_interfaces: [eth1]
    params: {bond-mode: active-backup, bond-miimon: 100, bond-updelay: "200", bond-num_grat_arp: 2}
  - type: vlan
    name: bond0.7
    vlan_link: bond0
    vlan_id: 7
  - type: bridge
    name: br0
    bridge_interfaces: [bond0.7]
    params: {bridge_stp: "on", bridge_fd: 4, bridge_pathcost: [bond0.7 50]}
    subnets:
      - {type: dhcp4, ipv4: true}
  - type: nameserver
    address: [192.0.2.54]
    search: [example.org]
    interface: br0
  - type: route
    destination: 203.0.113.0/24
    gateway: 192.0.2.3
    metric: 3
