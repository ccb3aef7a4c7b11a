#cloud-config
# Whatever is called `good` is the mended twin of the lines that are marked as wrong.
users:
  - {name: good, lock_passwd: false, passwd: 'A_HASH', sudo: 'ALL=(ALL) NOPASSWD:ALL'}
  - {name: locked, passwd: 'A_HASH'} # wrong
  - {name: plain, lock_passwd: false, passwd: kettle} # wrong
  - {name: twice, lock_passwd: false, plain_text_passwd: 'A_HASH'} # wrong
  - {name: tag, sudo: 'ALL=(ALL) NOPASSWORD:ALL'} # wrong
  - [dotted, writable, owned, unreadable, open, foreign, misspelt]
write_files:
  - {path: /etc/sudoers.d/dotted.conf, content: "dotted ALL=NOPASSWD:ALL\n"} # wrong
  - {path: /etc/sudoers.d/writable, permissions: '0666', content: "writable ALL=NOPASSWD:ALL\n"} # wrong
  - {path: /etc/sudoers.d/owned, defer: true, owner: owned, content: "owned ALL=NOPASSWD:ALL\n"} # wrong

  - {path: /home/good/.ssh/authorized_keys, defer: true, owner: good, permissions: '0600', content: KEY_LINE}
  - {path: /home/unreadable/.ssh/authorized_keys, defer: true, permissions: '0600', content: KEY_LINE} # wrong
  - {path: /home/open/.ssh/authorized_keys, defer: true, owner: open, permissions: '0666', content: KEY_LINE} # wrong
  - {path: /home/foreign/.ssh/authorized_keys, defer: true, owner: good, content: KEY_LINE} # wrong
  - {path: /home/misspelt/.ssh/authorised_keys, defer: true, owner: misspelt, content: KEY_LINE} # wrong

  - {path: /etc/tmpfiles.d/good.conf, content: "d /run/twins/good\n"}
  - {path: /etc/tmpfiles.d/bad, content: "d /run/twins/bad\n"} # wrong
  - {path: /etc/systemd/system/twin-good.service, content: "[Service]\nExecStart=/bin/true\n"}
  - {path: /etc/systemd/system/twin-bad, content: "[Service]\nExecStart=/bin/true\n"} # wrong
  - {path: /etc/systemd/system/twin-good.service.d/good.conf, content: "[Service]\nEnvironment=good=1\n"}
  - {path: /etc/systemd/system/twin-good.service.d/bad, content: "[Service]\nEnvironment=bad=1\n"} # wrong
  - {path: /etc/systemd/system/twin-good.d/bad.conf, content: "[Service]\nEnvironment=worse=1\n"} # wrong
  - {path: /etc/ssh/sshd_config.d/good.conf, content: "AcceptEnv twin-good\n"}
  - {path: /etc/ssh/sshd_config.d/bad.cfg, content: "AcceptEnv twin-bad\n"} # wrong
  - {path: /etc/profile.d/good.sh, content: "echo profile good\n"}
  - {path: /etc/profile.d/bad, content: "echo profile bad\n"} # wrong
  - {path: /etc/ssh/ssh_host_good_key, defer: true, permissions: '0600', content: "to be made\n"}
  - {path: /etc/ssh/ssh_host_bad_key, defer: true, content: "to be made\n"} # wrong
  - {path: /etc/systemd/network/good.network, content: "[Match]\nName=none0\n"}
  - {path: /etc/systemd/network/bad.network, permissions: '0600', content: "[Match]\nName=none1\n"} # wrong
runcmd:
  - |
    exec >/var/results
    users="good locked plain twice tag dotted writable owned unreadable open foreign misspelt"
    mkdir -p /run/sshd /run/twins
    ssh-keygen -q -t ed25519 -N '' -f /run/twin-key
    # The client offers the public key alone, to an sshd on a pipe, which says whether it would take it.
    echo 'KEY_LINE' >/run/offer.pub
    for user in $users; do
      ssh -v -F none -o BatchMode=yes -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null -i /run/offer.pub \
        -o 'ProxyCommand=/usr/sbin/sshd -i -h /run/twin-key' "$user@pipe" true 2>&1 | grep -q 'Server accepts key' && echo "login $user"
    done
    for user in $users; do runuser -u "$user" -- sudo -n true 2>/dev/null && echo "sudo $user"; done
    for user in $users; do
      perl -e '$field = (getpwnam $ARGV[0])[1]; print "password $ARGV[0]\n" if crypt("kettle", $field) eq $field' "$user"
    done
    systemd-tmpfiles --create --prefix /run/twins
    ls /run/twins | sed 's/^/tmpfiles /'
    systemctl daemon-reload
    systemctl show --value -p Environment twin-good.service | sed 's/^/dropin /; s/=1//g'
    for name in good bad; do systemctl cat "twin-$name" >/dev/null 2>&1 && echo "unit $name"; done
    /usr/sbin/sshd -T | sed -n 's/^acceptenv twin-/sshd /ip'
    bash --login -c true
    for name in good bad; do
      dd status=none if=/run/twin-key of="/etc/ssh/ssh_host_${name}_key"
      /usr/sbin/sshd -t -f /dev/null -h "/etc/ssh/ssh_host_${name}_key" 2>/dev/null && echo "hostkey $name"
    done
    systemctl restart systemd-networkd
    journalctl --sync
    for name in good bad; do
      journalctl -u systemd-networkd | grep -q "$name.network.*Permission denied" || echo "networkd $name"
    done
    true
