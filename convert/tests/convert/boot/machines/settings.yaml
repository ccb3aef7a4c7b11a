# The settings that become only files. Their tests share one pair of boots.
# Each `hunter2` is a secret that must not stay on the disk.
firstboot: v1
hostname: node1.example.net
timezone: Asia/Kathmandu
sshPasswordLogin: false
ntp:
  servers: [time.example.net, 192.0.2.1, time.example.net]
caCertificates:
  - |
    -----BEGIN CERTIFICATE-----
    MIIBiTCCAS+gAwIBAgIUcqQ7nJefwJDgHDH6wQTPZivOapAwCgYIKoZIzj0EAwIw
    GTEXMBUGA1UEAwwOZmlyc3Rib290LXRlc3QwIBcNMjcwMTAyMDg1ODM2WhgPMjEy
    NjEyMDkwODU4MzZaMBkxFzAVBgNVBAMMDmZpcnN0Ym9vdC10ZXN0MFkwEwYHKoZI
    zj0CAQYIKoZIzj0DAQcDQgAEXpuEIr5OuDBwS6UIECcZp5GX2nNnTKmYZDFMX7n4
    f7GvnOXITSzBYsV6VDGROxftjQ3OV43Ks027cWfpY0tdXqNTMFEwHQYDVR0OBBYE
    FEps+ik7QZjDsVtA4d3wJmVQN0lcMB8GA1UdIwQYMBaAFEps+ik7QZjDsVtA4d3w
    JmVQN0lcMA8GA1UdEwEB/wQFMAMBAf8wCgYIKoZIzj0EAwIDSAAwRQIhAMivkVZY
    ALXwQLzjlCEeE2gUC7nO0gmqETx9XLfYkItTAiBB+pD+SuV2yvQsB7K5ShNJx5Ps
    59pJa3YRoBUhlSKSFA==
    -----END CERTIFICATE-----
users:
  - name: app
    sudo: ["ALL=(root) NOPASSWD: /usr/bin/id"]
files:
  - path: /opt/tool
    mode: "4750"
    owner: app
    source:
      url: http://127.0.0.1:8080/plain?a=b&c
      hash: sha256-c81662749eb30a2c7f6b6b9b1a561a7b0be5cc115759b72442ddb476e7712751
      headers: {Authorization: "Bearer it's"}
  - path: /run/unpacked
    source:
      url: http://127.0.0.1:8080/packed
      gzip: true
      headers: {X-Token: hunter2b}
      hash: sha512-80a8e3eecd1696ff06b40d4fde8954706118e62de60ceb86d504a516385407ca9bc1e122b49539f801ba267f98eb3d158485bcc710d07f2f0e53586de6828db2
  - path: /etc/issue.net
    append: true
    source: {url: "http://127.0.0.1:8080/plain"}
  - path: /etc/own-name
    metadata: {FULL: hostname, SHORT: shortHostname}
    content: FULL SHORT
  - path: /etc/text
    content: "ü % \" {{ a }}\n"
  - {path: /run/token, content: hunter2a}
commands:
  - name: first-look
    environment: {TOKEN: hunter2c}
    script: |
      : hunter2d
      cat /run/unpacked >/srv/unpacked
  - name: look
    run: everyBoot
    script: |
      mkdir -p /run/sshd
      cd /srv
      date +%z >timezone
      /usr/sbin/sshd -T | tr A-Z a-z | grep ^passwordauth >sshd
      openssl verify "$(grep -l MIIBiTCCAS /etc/ssl/certs/*.pem)" | cut -d: -f2 >certificates
      runuser -u app -- sudo -n id -un >sudo
      tail -n 1 /etc/issue.net >appended
  # Searches every file that is newer than the image for a secret, or for the digest that ends a receipt.
  - name: search
    run: everyBoot
    script: |
      { find / /tmp -xdev -type f -cnewer /usr/lib/systemd/system/rig-probe.service; find /run -maxdepth 1 -name token; } |
        xargs -d '\n' grep -lasE 'hunter2[a-d]|digest(%22%3A%22|":")[0-9a-f]{8}(%22|")' | sort -u >/srv/found
