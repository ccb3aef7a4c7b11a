# shellcheck shell=bash
# Makes the root resemble Ubuntu's cloud image. Ubuntu takes its base accounts from Debian, so those stay.
# shellcheck source=tests/rig/like/common.sh
source /run/rig/like/common.sh

# live-build/ubuntu-cpc/hooks.d/chroot/025-create-groups.chroot of livecd-rootfs makes the first three. The other
# groups and the users come from the image's packages, and are as in published listings of 24.04's /etc.
for group in admin netdev lxd crontab input sgx kvm render rdma; do
    groupadd --system --force $group
done
for user in syslog:/nonexistent uuidd:/run/uuidd tss:/var/lib/tpm tcpdump:/nonexistent landscape:/var/lib/landscape \
    fwupd-refresh:/var/lib/fwupd polkitd:/ systemd-resolve:/ systemd-timesync:/; do
    getent passwd "${user%:*}" >/dev/null ||
        useradd --system --user-group --home-dir "${user#*:}" --shell /usr/sbin/nologin "${user%:*}"
done
useradd --system --gid daemon --home-dir /var/cache/pollinate --shell /bin/false pollinate
usermod --append --groups adm syslog
sed -i '/^#\? *HOME_MODE/d' /etc/login.defs
echo 'HOME_MODE 0750' >>/etc/login.defs

# Ubuntu's sudo package has this rule beside Debian's for the group sudo.
sed -i '/^%sudo/i %admin ALL=(ALL) ALL' /etc/sudoers

# On Ubuntu cloud-init waits for the network if user-data has `bootcmd`, and the guest has none.
put /usr/lib/systemd/system/systemd-networkd-wait-online.service.d/rig.conf <<END
[Service]
ExecStart=
ExecStart=/bin/true
END

# config/cloud.cfg.tmpl of canonical/cloud-init
put /etc/cloud/cloud.cfg.d/80-ubuntu.cfg <<END
system_info:
  distro: ubuntu
  default_user:
    name: ubuntu
    gecos: Ubuntu
    groups: [adm, cdrom, dip, lxd, sudo]
    lock_passwd: true
    shell: /bin/bash
    sudo: ["ALL=(ALL) NOPASSWD:ALL"]
  ntp_client: auto
END

check grep '^%admin' /etc/sudoers
check visudo --check
