# shellcheck shell=bash
# Makes the root resemble Fedora CoreOS. Paths in comments are in coreos/fedora-coreos-config.
# shellcheck source=tests/rig/like/common.sh
source /run/rig/like/common.sh

rename_service ssh sshd
rename_service chrony chronyd
mv /etc/chrony/chrony.conf /etc/chrony.conf
ln -s ../chrony.conf /etc/chrony/chrony.conf # Where Debian's chronyd looks.

# overlay.d/05core/usr/lib/dracut/modules.d/40ignition-ostree/ignition-ostree-populate-var.sh
for link in home:home mnt:mnt opt:opt root:roothome srv:srv usr/local:usrlocal; do
    mv "/${link%:*}" "/var/${link#*:}"
    ln -sr "/var/${link#*:}" "/${link%:*}"
done
useradd --defaults --base-dir /var/home --shell /bin/bash
rm /etc/localtime

# manifests/passwd
passwd_lines >/usr/lib/passwd <<END
root 0 0 /root /bin/bash
bin 1 1 /bin
daemon 2 2 /sbin
adm 3 4 /var/adm
lp 4 7 /var/spool/lpd
sync 5 0 /sbin /bin/sync
shutdown 6 0 /sbin /sbin/shutdown
halt 7 0 /sbin /sbin/halt
mail 8 12 /var/spool/mail
operator 11 0 /root
games 12 100 /usr/games
ftp 14 50 /var/ftp
rpcuser 29 29 /var/lib/nfs
rpc 32 32 /var/lib/rpcbind
tcpdump 72 72 /
sshd 74 74 /var/empty/sshd
dbus 81 81 /
nobody 99 99 /
ceph 167 167 /var/lib/ceph
avahi-autoipd 170 170 /var/lib/avahi-autoipd
cockpit-ws 988 987 /
systemd-bus-proxy 989 988 /
systemd-resolve 990 989 /
systemd-network 991 990 /
systemd-timesync 993 991 /
chrony 994 992 /var/lib/chrony
sssd 995 993 /
kube 996 994 /
dockerroot 997 986 /var/lib/docker
etcd 998 997 /var/lib/etcd
polkitd 999 998 /
nfsnobody 65534 65534 /var/lib/nfs
END
# manifests/group and tests/kola/files/fcos_groups. The IDs of docker and clevis vary from build to build.
group_lines root:0 bin:1 daemon:2 sys:3 adm:4 tty:5 disk:6 lp:7 mem:8 kmem:9 wheel:10 cdrom:11 mail:12 man:15 \
    sudo:16 dialout:18 floppy:19 games:20 utmp:22 rpcuser:29 rpc:32 tape:33 utempter:35 video:39 dip:40 ftp:50 \
    lock:54 tss:59 audio:63 tcpdump:72 sshd:74 dbus:81 nobody:99 users:100 input:104 ceph:167 avahi-autoipd:170 \
    systemd-journal:190 docker:980 clevis:981 dockerroot:986 cockpit-ws:987 systemd-bus-proxy:988 \
    systemd-resolve:989 systemd-network:990 systemd-timesync:991 chrony:992 sssd:993 kube:994 cgred:996 etcd:997 \
    polkitd:998 ssh_keys:999 nfsnobody:65534 >/usr/lib/group
# `etc-group-members` in manifests/fedora-coreos-base.yaml and manifests/fedora-coreos.yaml
split_accounts root 'root|adm|wheel|sudo|systemd-journal|docker'
chown -R _chrony: /var/lib/chrony

# overlay.d/05core/usr/lib/dracut/modules.d/40ignition-conf/00-core.ign, which Ignition merges with the user's config.
put /run/rig/base.ign <<END
{"ignition": {"version": "3.0.0"},
 "passwd": {"users": [{"name": "core", "gecos": "CoreOS Admin", "groups": ["adm", "sudo", "systemd-journal", "wheel"]}]}}
END

# The rules of Fedora's sudo package, and overlay.d/05core/etc/sudoers.d/coreos-sudo-group.
printf '%s\n' 'root ALL=(ALL) ALL' '%wheel ALL=(ALL) ALL' '#includedir /etc/sudoers.d' >/etc/sudoers
put /etc/sudoers.d/coreos-sudo-group 440 <<<'%sudo ALL=(ALL) NOPASSWD: ALL'

# overlay.d/15fcos/etc/ssh/sshd_config.d
put /etc/ssh/sshd_config.d/40-disable-passwords.conf <<<'PasswordAuthentication no'

# overlay.d/05core/usr/lib/systemd/system/coreos-update-ca-trust.service, with a stand-in for its program.
mkdir -p /etc/pki/ca-trust/source/anchors
put /usr/bin/update-ca-trust 755 <<'END'
#!/bin/sh
find /etc/pki/ca-trust/source/anchors -type f -exec cat {} + >>/etc/ssl/certs/ca-certificates.crt
END
put /usr/lib/systemd/system/coreos-update-ca-trust.service <<END
[Unit]
DefaultDependencies=no
ConditionFirstBoot=true
ConditionDirectoryNotEmpty=/etc/pki/ca-trust/source/anchors
After=local-fs.target
Before=first-boot-complete.target
Wants=first-boot-complete.target
[Service]
Type=oneshot
RemainAfterExit=yes
ExecStart=/usr/bin/update-ca-trust extract
END
mkdir -p /usr/lib/systemd/system/basic.target.wants
ln -s ../coreos-update-ca-trust.service /usr/lib/systemd/system/basic.target.wants/

strip_programs # `exclude-packages` in manifests/fedora-coreos.yaml

check getent passwd kube
check fails usermod --comment changed kube
check fails getent passwd backup
check visudo --check
