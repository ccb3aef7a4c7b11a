firstboot: v1
hostname: node1.example.net
timezone: Asia/Kathmandu
sshPasswordLogin: false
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
      hash: sha512-80a8e3eecd1696ff06b40d4fde8954706118e62de60ceb86d504a516385407ca9bc1e122b49539f801ba267f98eb3d158485bcc710d07f2f0e53586de6828db2
  - path: /etc/issue.net
    append: true
    source: {url: "http://127.0.0.1:8080/plain"}
  - path: /etc/own-name
    metadata: {FULL: hostname, SHORT: shortHostname}
    content: FULL SHORT
  - path: /etc/text
    content: "ü % \" {{ a }}\n"
commands:
  - name: look
    script: |
      mkdir -p /run/sshd
      { date +%z; /usr/sbin/sshd -T | grep ^passwordauth; cat /run/unpacked; } >/srv/seen
      tail -n 1 /etc/issue.net >>/srv/seen
      openssl verify /usr/local/share/ca-certificates/*.crt | cut -d: -f2 >>/srv/seen
