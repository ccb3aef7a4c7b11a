# shellcheck shell=bash
# Runs inside a throwaway root, before the engine does, and leaves it one network manager, set up as images have it.
# The arguments are the manager, the engine, and `container` or `vm`.
# shellcheck source=tests/rig/like/common.sh
source /run/rig/like/common.sh
manager=$1 engine=$2 guest=$3
units=/usr/lib/systemd/system

# cloud-init reads user-data only once the image's own DHCP is done. Where no server would answer that takes
# minutes, so those links are left out of it.
served=() unserved='' number=10
# shellcheck source=/dev/null
for kind in $(source /usr/lib/rig/settings && echo "$RIG_LINKS"); do
    if [[ $kind =~ silent|dhcp6 ]]; then unserved+=ens$number,; else served+=("52:54:00:00:00:$number"); fi
    number=$((number + 1))
done

# enable UNIT...: now, and again when the first boot applies the presets.
enable() {
    systemctl --quiet --root=/ enable "$@"
    printf 'enable %s\n' "$@" >>/usr/lib/systemd/system-preset/70-network.preset
}

remove_networkmanager() {
    systemctl --quiet --root=/ disable NetworkManager.service
    rm -r $units/NetworkManager* /usr/sbin/NetworkManager /usr/bin/nm{cli,-online} /etc/NetworkManager
}

remove_netplan() { rm -r /usr/sbin/netplan /usr/lib/systemd/system-generators/netplan /etc/netplan; }

# As flatcar/init's zz-default.network, which leaves out veth links where this cannot.
like_flatcar() {
    printf '%s\n' '[Match]' 'Name=*' 'Type=!loopback dummy bridge tunnel vxlan wireguard' \
        '[Network]' DHCP=yes IPv6AcceptRA=yes KeepConfiguration=dynamic-on-stop '[DHCPv4]' UseDomains=yes RoutesToDNS=no |
        put /usr/lib/systemd/network/zz-default.network
    printf '%s\n' '[Service]' ExecStart= 'ExecStart=/usr/lib/systemd/systemd-networkd-wait-online --any' |
        put $units/systemd-networkd-wait-online.service.d/any.conf
}

# As amazon-ec2-net-utils, which writes a file for each link at each boot.
like_amazon_linux() {
    put /usr/lib/rig/generate-links 755 <<'END'
#!/bin/sh -e
mkdir -p /run/systemd/network
for mac; do
    link=$(dirname "$(grep -l "$mac" /sys/class/net/*/address)")
    printf '%s\n' '[Match]' "MACAddress=$mac" '[Network]' DHCP=yes '[DHCPv4]' UseDomains=yes \
        >"/run/systemd/network/70-${link##*/}.network"
done
END
    printf '%s\n' '[Unit]' DefaultDependencies=no 'After=rig-peer.service systemd-udev-settle.service' \
        Wants=systemd-udev-settle.service Before=systemd-networkd.service \
        '[Service]' Type=oneshot RemainAfterExit=yes "ExecStart=/usr/lib/rig/generate-links ${served[*]}" |
        put $units/rig-generate-links.service
    ln -s ../rig-generate-links.service $units/sysinit.target.wants/
}

case $manager in
    networkmanager)
        remove_netplan
        systemctl --quiet --root=/ disable systemd-networkd.service
        rm $units/systemd-networkd{.service,.socket,-*}
        # Debian's would also read /etc/network/interfaces.
        put /etc/NetworkManager/NetworkManager.conf <<<$'[main]\nplugins=keyfile'
        [[ $engine == ignition ]] || echo "no-auto-default=$unserved" >>/etc/NetworkManager/NetworkManager.conf
        # As on the RHEL family, cloud-init's network stage follows NetworkManager, which Debian's would hold up.
        sed -i 's/^Before=sysinit.target/After=NetworkManager.service NetworkManager-wait-online.service/' \
            $units/cloud-init-network.service
        renderer=network-manager
        ;;
    networkd)
        remove_netplan
        remove_networkmanager
        if [[ $engine == ignition ]]; then like_flatcar; else like_amazon_linux; fi
        enable systemd-networkd.service systemd-networkd-wait-online.service
        renderer=networkd
        ;;
    netplan)
        remove_networkmanager
        enable systemd-networkd.service systemd-networkd-wait-online.service
        renderer=netplan
        ;;
esac
enable systemd-resolved.service
ln -sf ../run/systemd/resolve/stub-resolv.conf /etc/resolv.conf

# cloud-init finds a seed on a drive, and renders the network at each boot, as it does on Azure, GCP and Hetzner.
sed -i '/^network:/d; /^datasource:/d' /etc/cloud/cloud.cfg.d/90-rig.cfg
put /etc/cloud/cloud.cfg.d/91-network.cfg <<END
updates: {network: {when: [boot-new-instance, boot]}}
system_info: {network: {renderers: [$renderer], activators: [$renderer]}}
END

if [[ $guest == container ]]; then
    # A veth link has no permanent MAC, by which netplan matches the link of cloud-init's fallback.
    LC_ALL=C sed -i --follow-symlinks 's/PermanentMACAddress=/         MACAddress=/' /usr/lib/*/libnetplan.so.1
    # udev does not run here, and `netplan apply` stops if it cannot reach it.
    ln -sf true /usr/bin/udevadm
fi

install -Dm644 -t /usr/lib/rig /run/rig/probe.py /run/rig/network/{peer.sh,report.py}
put $units/rig-peer.service <<END
[Unit]
DefaultDependencies=no
Before=systemd-udevd.service cloud-init-local.service network-pre.target sysinit.target
[Service]
Type=oneshot
RemainAfterExit=yes
EnvironmentFile=/usr/lib/rig/settings
ExecStart=/bin/bash /usr/lib/rig/peer.sh $guest
END
ln -s ../rig-peer.service $units/sysinit.target.wants/

put /usr/bin/rig-report 755 <<'END'
#!/bin/sh -ea
. /usr/lib/rig/settings
exec python3 -BEs /usr/lib/rig/report.py
END
put $units/rig-probe.service.d/network.conf <<'END'
[Service]
ExecStart=
ExecStart=/bin/sh -c 'rig-report >/run/rig/boot-$RIG_BOOT.json; journalctl --boot >/run/rig/journal-$RIG_BOOT.log'
END
