# What needs udev, permanent MAC addresses, or a kernel with VLANs and bonds.
firstboot: v1
network:
  interfaces:
    - name: uplink
      match: {mac: "52:54:00:00:00:10"}
      rename: true
      mtu: 1400
      addresses: [10.77.10.5/24]
      routes: [{to: default, via: 10.77.10.1}]
      dns: {servers: [10.77.10.53]}
    - name: left
      match: {mac: "52:54:00:00:00:11"}
    - name: right
      match: {mac: "52:54:00:00:00:12"}
      rename: true
    - name: bond0
      bond: {mode: active-backup, members: [left, right], primary: right, monitorMs: 50, downDelayMs: 100}
      addresses: [10.77.11.5/24]
    - name: bond0.42
      vlan: {parent: bond0, id: 42}
      mtu: 1300
      addresses: [10.42.11.5/24]
    - name: trunk
      match: {mac: "52:54:00:00:00:13"}
      dhcp4: true
    - name: tagged
      vlan: {parent: trunk, id: 42}
    - name: br0
      bridge: {members: [tagged]}
      addresses: [10.42.13.5/24]
    - name: last
      match: {name: "en*14"}
      addresses: [10.77.14.5/24]
commands:
  - name: fetch
    script: curl -fsS -m30 203.0.113.1 10.77.11.1 10.42.11.1 10.42.13.1 10.77.14.1 >/var/tmp/fetched
