# shellcheck shell=sh disable=SC2016
# What the image has for first-boot.yaml.
program() { cat >"$1" && chmod +x "$1"; }
service() {
  printf '%s\n' '[Service]' Type=oneshot RemainAfterExit=yes "ExecStart=/bin/sh -c '$2'" \
    '[Install]' "WantedBy=$3" >"/usr/lib/systemd/system/$1.service"
}

# Stands in for Podman's generator.
program /usr/lib/systemd/system-generators/quadlet <<'END'
#!/bin/sh
[ -e /etc/containers/systemd/web.container ] || exit 0
printf '%s\n' '[Service]' Type=oneshot RemainAfterExit=yes \
  "ExecStart=/bin/sh -c 'sleep 1; echo ran >>/srv/web'" >"$1/web.service"
mkdir -p "$1/multi-user.target.wants" && ln -s ../web.service "$1/multi-user.target.wants/"
END

# Stand in for NetworkManager and netplan, which on a first boot start before cloud-init writes a file.
program /usr/bin/nmcli <<'END'
#!/bin/sh
[ "$2" != up ] || basename "$4" >>/run/connections
END
program /usr/sbin/netplan <<'END'
#!/bin/sh
[ "$1" != apply ] || cat /etc/netplan/*.yaml >/run/netplan
END
service managers 'cd /etc/NetworkManager/system-connections || exit 0; netplan apply; for it in bridge a-port; do nmcli connection up filename $$it; done' multi-user.target
printf '%s\n' '[Unit]' DefaultDependencies=no 'Before=cloud-init-network.service cloud-init.service' >>/usr/lib/systemd/system/managers.service

service proxied 'echo $$PROXY >>/srv/proxied' multi-user.target
service desktop true graphical.target
service prepared 'cat /srv/preparation >/srv/prepared || true' multi-user.target
service by-preset 'echo ran >>/srv/by-preset' multi-user.target
service by-preset-off 'touch /srv/must-not-run' multi-user.target
service linked-to-null 'touch /srv/must-not-run' multi-user.target
service also-masked 'touch /srv/must-not-run' multi-user.target
service once 'echo ran >>/srv/once' multi-user.target
sed -i /RemainAfterExit/d /usr/lib/systemd/system/once.service
service of-image@ 'echo ran >>/srv/of-image-%i' multi-user.target
systemctl --root=/ enable also-masked proxied desktop prepared linked-to-null once managers of-image@on of-image@off systemd-networkd
systemctl --root=/ mask systemd-networkd-wait-online
