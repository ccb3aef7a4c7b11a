# A machine that sets every field of the model. It is not one to boot: some fields exclude each other.
firstboot: v1
hostname: web-1.example.net
timezone: Europe/Paris
caCertificates:
  - |
    -----BEGIN CERTIFICATE-----
    AAAA
    -----END CERTIFICATE-----
sshPasswordLogin: false
kernelArguments: {present: [console=ttyS0], absent: [quiet]}
kernelModules: [br_netfilter]
sysctl: {vm.swappiness: "17"}
network:
  interfaces:
    - {name: lan0, match: {mac: "52:54:00:12:34:56"}, rename: true}
    - {name: spare, match: {name: "en*"}}
    - name: bond0
      bond:
        mode: active-backup
        members: [lan0, spare]
        primary: lan0
        monitorMs: 50
        upDelayMs: 200
        downDelayMs: 100
        lacpRate: fast
        hashPolicy: layer3+4
    - {name: bond0.7, vlan: {parent: bond0, id: 7}}
    - name: br0
      bridge: {members: [bond0.7], stp: true, forwardDelay: 4}
      setMac: "02:00:00:00:00:01"
      dhcp4: true
      dhcp6: true
      acceptRa: false
      addresses: [192.0.2.10/24]
      routes: [{to: default, via: 198.51.100.1, onLink: true, metric: 10, table: 100}]
      dns: {servers: [192.0.2.53], search: [example.net]}
      mtu: 1400
      optional: true
disks:
  - device: /dev/vdb
    table: mbr
    wipe: true
    early: true
    partitions:
      - number: 1
        label: data
        startMiB: 4
        size: {mib: 4294967295}
        type: "83"
        guid: 0FC63DAF-8483-4772-8E79-3D69D8477DE4
        resize: true
      - size: {percent: 50}
filesystems:
  - {device: /dev/vdb1, format: xfs, label: data, uuid: 1234-ABCD, wipe: true, early: true, options: [-K]}
mounts:
  - {device: LABEL=data, path: /srv, type: xfs, options: [nofail]}
swap:
  - {device: /var/swap, sizeMiB: 512, options: [pri=10]}
groups:
  - {name: app, gid: 900, system: true, sudo: withPassword, existing: true, plain: true}
users:
  - name: ops
    gecos: Operations
    uid: 1500
    homeDir: /srv/ops
    createHome: false
    shell: /bin/bash
    primaryGroup: app
    groups: [adm]
    passwordHash: $6$salt$hash
    lockPassword: false
    inactive: true
    system: true
    sudo: ["ALL=(ALL) NOPASSWD:ALL"]
    sshAuthorizedKeys: [ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIPf+CxlxIMuzXfZ0fxWVTW6wozkXI7y5J+cPeiiYFxWb]
    absent: true
    existing: true
    cloudConfig: {ssh_import_id: ["gh:ops"]}
    plain: true
defaultUser:
  name: core
  keep: false
  sshAuthorizedKeys: [ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIPf+CxlxIMuzXfZ0fxWVTW6wozkXI7y5J+cPeiiYFxWb]
directories:
  - {path: /srv/app, mode: "2775", owner: "ops:app"}
files:
  - path: /etc/node.conf
    mode: "0640"
    owner: ":900"
    append: true
    method: deferred
    metadata: {"@ZONE@": zone}
    content: "zone = @ZONE@\r\n\tcafé <&>\n"
  - {path: /etc/bytes, encoding: base64, content: //4A}
  - path: /opt/tool
    source:
      url: https://example.net/tool.gz
      hash: sha256-e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855
      gzip: true
      headers: {Authorization: Bearer token}
links:
  - {path: /etc/app.conf, target: /etc/node.conf, hard: true, owner: ops, method: create}
packages:
  update: true
  upgrade: false
  install: [{name: nginx, version: "1.26"}]
ntp: {enabled: true, servers: [time.example.net]}
units:
  - name: app.service
    enabled: true
    masked: false
    contents: "[Service]\nExecStart=/opt/tool @ID@\n"
    metadata: {"@ID@": instanceId}
    dropins:
      - name: 10-region.conf
        contents: "[Service]\nExecStartPre=/opt/tool @REGION@\n"
        metadata: {"@REGION@": region}
commands:
  - name: register
    run: everyBoot
    onFailure: continue
    after: [app.service]
    unit: register.service
    user: ops
    environment: {ADDRESS: "@IP@"}
    interpreter: bash -x
    metadata: {"@IP@": privateIpv4}
    plain: true
    script: /opt/tool register
native:
  ignitionSpec: 3.5.0
  ignition:
    storage: {luks: [{name: data, device: /dev/vdc, clevis: {tpm2: true, threshold: 1}}]}
  cloudConfig:
    apt: null
    mounts: [[ephemeral0, null], []]
    power_state: {delay: 0.5, mode: reboot}
    snap: {}
  jinjaConfig:
    final_message: "{{ v1.region }}"
  parts:
    - {type: text/cloud-boothook, name: hook, command: register, headers: {Merge-Type: list(append)}, encoding: base64, content: IyEvYmluL3NoCg==}
  networkConfig: {version: 2}
  plainWriteFiles: true
