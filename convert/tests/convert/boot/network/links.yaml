# One entry for each thing that a link can be in a container. The guest has one more link, ens19.
firstboot: v1
network:
  interfaces:
    - name: ens10
      mtu: 1400
      addresses: [10.77.10.5/24, 10.77.10.6/24, "2001:db8:10::5/64"]
      routes:
        - {to: default, via: 10.77.10.1}
        - {to: default, via: "2001:db8:10::1", metric: 20}
        - {to: 198.51.100.0/24, via: 10.77.10.1, metric: 50}
        - {to: 198.51.100.0/24, via: 10.77.10.2, table: 7}
        - {to: 192.0.2.0/25, via: 10.99.0.1, onLink: true}
        - {to: 192.0.2.128/25}
        - {to: "2001:db8:aa::/48", via: "2001:db8:10::1"}
      dns:
        servers: [10.77.10.54, 10.77.10.53, "2001:db8:10::53"]
        search: [b.example, a.example]
    - name: ens11
    - name: br0
      bridge: {members: [ens11]}
      setMac: "02:00:00:00:00:11"
      addresses: [10.77.11.5/24]
    - name: ens12
    - name: ens13
      addresses: ["2001:db8:13::5/64"]
      dns: {servers: ["2001:db8:13::53"], search: [six.example]}
    - name: ens14
      dhcp6: true
    - name: ens15
      dhcp6: true
      acceptRa: false
    - name: ens16
      dhcp4: true
      optional: true
    - name: ens17
      dhcp4: true
      dns: {servers: [10.77.17.53]}
    - name: ens18
      acceptRa: false
      addresses: [10.77.18.5/24]
commands:
  # The peer answers with the address that asked. Each link has one attempt.
  - name: fetch
    script: curl -fsS -m30 203.0.113.1 10.77.11.1 'http://[2001:db8:13::1]' 10.77.18.1 >/var/tmp/fetched
