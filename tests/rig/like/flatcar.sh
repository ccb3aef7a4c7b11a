# shellcheck shell=bash
# Makes the root resemble Flatcar. Paths in comments are in flatcar/baselayout, unless another repository is named.
# shellcheck source=tests/rig/like/common.sh
source /run/rig/like/common.sh

rename_service ssh sshd
useradd --defaults --shell /bin/bash

# baselayout/passwd, and the account that Debian's timesyncd runs as.
passwd_lines >/usr/lib/passwd <<END
root 0 0 /root /bin/bash
bin 1 1 /bin
daemon 2 2 /sbin
adm 3 4 /var/adm
lp 4 7 /var/spool/lpd
sync 5 0 /sbin /bin/sync
shutdown 6 0 /sbin /sbin/shutdown
halt 7 0 /sbin /sbin/halt
news 9 13 /var/spool/news
uucp 10 14 /var/spool/uucp
operator 11 0 /root
man 13 15 /usr/share/man
netperf 168 168 /dev/null
messagebus 201 201 /dev/null
syslog 202 202 /dev/null
ntp 203 203 /dev/null
sshd 204 204 /var/empty
tcpdump 215 215 /dev/null
dhcp 224 224 /var/lib/dhcpcd
etcd 232 232 /dev/null
docker 233 233 /dev/null
tlsdate 234 234 /dev/null
polkitd 235 235 /var/lib/polkit-1
tss 236 252 /dev/null
systemd-journal-remote 242 242 /dev/null
systemd-network 244 244 /dev/null
systemd-resolve 245 245 /dev/null
systemd-bus-proxy 246 246 /dev/null
portage 250 250 /var/tmp/portage
core 500 500 /home/core /bin/bash
nobody 65534 65534 /var/empty
systemd-timesync 900 900 /
END
# baselayout/group, likewise.
group_lines root:0:root bin:1:root,bin,daemon daemon:2:root,bin,daemon sys:3:root,bin,adm adm:4:root,adm,daemon \
    tty:5 disk:6:root,adm lp:7:lp mem:8 kmem:9 wheel:10:root,core floppy:11:root news:13:news uucp:14:uucp \
    man:15:man console:17 audio:18 cdrom:19 tape:26:root video:27:root input:28 lock:29 render:30 kvm:78 cdrw:80 \
    usb:85 users:100 sudo:150 netperf:168 messagebus:201 syslog:202 ntp:203 sshd:204 tcpdump:215 dhcp:224 etcd:232 \
    docker:233:core tlsdate:234 polkitd:235 systemd-journal-remote:242 systemd-network:244 systemd-resolve:245 \
    systemd-bus-proxy:246 systemd-journal:248:core dialout:249 portage:250:core tss:252 sgx:405 utmp:406 core:500 \
    nogroup:65533 nobody:65534 systemd-timesync:900 >/usr/lib/group
# scripts/flatcar-tmpfiles
split_accounts 'root|core' 'root|core|docker|sudo|wheel|systemd-journal'

# baselayout/sudoers
printf '%s\n' 'root ALL=(ALL) ALL' '%wheel ALL=(ALL) ALL' '%sudo ALL=(ALL) NOPASSWD: ALL' \
    'core ALL=(ALL) NOPASSWD: ALL' '#includedir /etc/sudoers.d' >/etc/sudoers

# tmpfiles.d. Several files of /etc are links into /usr, through which nothing can be written.
mkdir -p /oem /opt/bin /etc/flatcar /usr/share/baselayout
ln -s ../../oem /usr/share/oem
install -d -o core -g core -m 755 /home/core
install -d -o core -g core -m 700 /home/core/.ssh
printf '%s\n' /bin/{bash,sh} /sbin/nologin /usr/bin/{bash,sh} /usr/sbin/nologin >/etc/shells
for file in issue nsswitch.conf profile shells; do
    mv "/etc/$file" /usr/share/baselayout/
    ln -s "../usr/share/baselayout/$file" /etc/
done
ln -sf ../run/flatcar/motd /etc/motd

strip_programs

# A stand-in for app-misc/ca-certificates/files/update-ca-certificates of flatcar/scripts, which reads /etc/ssl/certs.
put /usr/sbin/update-ca-certificates 755 <<'END'
#!/bin/sh -e
cd /etc/ssl/certs
rm ca-certificates.crt
openssl rehash .
cat ./*.[0-9] >ca-certificates.crt
END

check getent passwd etcd
check fails usermod --comment changed etcd
check fails getent passwd backup
check visudo --check
