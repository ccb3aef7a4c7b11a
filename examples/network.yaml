firstboot: v1
hostname: web-1
network:
  interfaces:
    - name: uplink
      match: {mac: "52:54:00:12:34:56"}
      addresses: [192.0.2.10/24, 2001:db8::10/64]
      routes:
        - {to: default, via: 192.0.2.1}
        - {to: default, via: 2001:db8::1}
      dns:
        servers: [192.0.2.53]
        search: [example.net]
