# Every feature that the rig can boot, in places that every system can write. Packages are added where they can be had.
firstboot: v1
hostname: node1.example.net
timezone: Asia/Kathmandu
sshPasswordLogin: true
ntp:
  servers: [time.example.net]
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
mounts:
  - {device: tmpfs, path: /var/scratch, type: tmpfs}
groups:
  - {name: ops, gid: 2000}
defaultUser:
  sshAuthorizedKeys: [ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIPf+CxlxIMuzXfZ0fxWVTW6wozkXI7y5J+cPeiiYFxWb]
users:
  - name: app
    uid: 1500
    shell: /bin/bash
    groups: [ops, systemd-journal]
    passwordHash: $6$salt$usable
    sudo: ["ALL=(ALL) NOPASSWD: ALL"]
    sshAuthorizedKeys: [ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIPf+CxlxIMuzXfZ0fxWVTW6wozkXI7y5J+cPeiiYFxWb]
  - {name: retired, inactive: true}
directories:
  - {path: /var/lib/seen, mode: "1777"}
  - {path: /var/lib/shared, mode: "2775", owner: "app:ops"}
files:
  - {path: /etc/app/settings, mode: "0640", owner: "app:ops", content: "ü % \" {{ a }}\n"}
  - {path: /etc/bash.bashrc, append: true, content: "# added\n"}
  - path: /etc/hosts
    metadata: {"@IP@": privateIpv4}
    content: "127.0.0.1 localhost node1.example.net\n@IP@ me\n"
  - path: /opt/bin/tool
    mode: "4750"
    owner: app
    source:
      url: http://127.0.0.1:8080/plain
      hash: sha256-c81662749eb30a2c7f6b6b9b1a561a7b0be5cc115759b72442ddb476e7712751
  - {path: /home/app/notes, owner: "app:app", content: mine}
  - {path: /run/app/token, mode: "0600", content: volatile}
links:
  - {path: /etc/app/current, target: settings}
  - {path: /run/app/link, target: token}
units:
  - name: app.service
    enabled: true
    metadata: {"@ID@": instanceId}
    contents: |
      [Service]
      Type=oneshot
      RemainAfterExit=yes
      ExecStart=/bin/sh -c 'echo "$$0 $$WORD" >>/var/lib/seen/unit' @ID@
      [Install]
      WantedBy=multi-user.target
    dropins: [{name: word.conf, contents: "[Service]\nEnvironment=WORD=started\n"}]
  - {name: fstrim.timer, masked: true}
commands:
  - name: once
    after: [app.service]
    script: |
      cat /run/app/link >>/var/lib/seen/once
      echo "printed by a command" >/dev/stderr
      until journalctl --boot --output=cat | grep -q '^printed by a command'; do sleep 0.2; done
  - name: as-user
    run: everyBoot
    user: app
    metadata: {"@ID@": instanceId}
    environment: {ID: "@ID@"}
    script: |
      echo "$(id -un) @ID@ $ID $(readlink /proc/$$/fd/1 | cut -d: -f1)" >>/var/lib/seen/user
  - name: look
    run: everyBoot
    script: |
      mkdir -p /run/sshd
      cd /var/lib/seen
      date +%z >timezone
      /usr/sbin/sshd -T | grep -i ^passwordauth | cut -d' ' -f2 >password-login
      grep -c MIIBiTCCAS /etc/ssl/certs/ca-certificates.crt >certificates
      stat -f -c %T /var/scratch >mount
      tail -n 2 /etc/bash.bashrc | grep -c '# added' >appended
