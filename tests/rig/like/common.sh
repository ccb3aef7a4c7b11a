# shellcheck shell=bash
# What the imitations share. Each runs inside a throwaway root, before the engine does.
set -euo pipefail
put() { install -Dm"${2:-644}" /dev/stdin "$1"; }
check() { "$@" >/dev/null || { echo "the imitation is wrong: $*" >&2 && exit 1; }; }
fails() { ! "$@" 2>/dev/null; }

# passwd_lines: turns lines of `NAME UID GID HOME [SHELL]` into those of a passwd file.
passwd_lines() { awk '{print $1 ":x:" $2 ":" $3 "::" $4 ":" ($5 ? $5 : "/usr/sbin/nologin")}'; }

# group_lines NAME:GID[:MEMBERS]...: prints the lines of a group file.
group_lines() { printf '%s\n' "$@" | awk -F: '{print $1 ":x:" $2 ":" $3}'; }

# split_accounts USERS GROUPS: makes /usr/lib/passwd and /usr/lib/group the system's accounts. /etc keeps
# only those whose names match the two patterns, and they alone can be changed or joined.
split_accounts() {
    grep -E "^($1):" /usr/lib/passwd >/etc/passwd
    grep -E "^($2):" /usr/lib/group >/etc/group
    awk -F: '{print $1 ":*:20000:0:::::"}' /etc/passwd >/etc/shadow
    awk -F: '{print $1 ":*::" $4}' /etc/group >/etc/gshadow
    rm /usr/lib/sysusers.d/*

    # Debian has no nss-altfiles. glibc's `compat` module does the same once it reads /lib in place of /etc.
    LC_ALL=C sed -Ei 's,/etc/(passwd|group),/lib/\1,g' /usr/lib/*/libnss_compat.so.2
    sed -Ei 's/^(passwd|group):.*/\1: files compat/' /etc/nsswitch.conf

    # Debian's builds of these daemons run under names of their own.
    local name id=900
    for name in messagebus _chrony; do
        id=$((id + 1))
        getent passwd $name >/dev/null && continue
        passwd_lines <<<"$name $id $id /" >>/usr/lib/passwd
        group_lines $name:$id >>/usr/lib/group
    done
    chgrp messagebus /usr/lib/dbus-1.0/dbus-daemon-launch-helper
    chmod 4754 /usr/lib/dbus-1.0/dbus-daemon-launch-helper
}

# rename_service OLD NEW: the service is no longer known by Debian's name for it.
rename_service() {
    systemctl --quiet --root=/ disable "$1.service"
    mv /usr/lib/systemd/system/{"$1","$2"}.service
    [[ ! -d /usr/lib/systemd/system/$1.service.d ]] || mv /usr/lib/systemd/system/{"$1","$2"}.service.d
    sed -i '/^Alias=/d' "/usr/lib/systemd/system/$2.service"
    sed -i "s/ $1.service/ $2.service/" /usr/lib/systemd/system-preset/80-rig.preset
    systemctl --quiet --root=/ enable "$2.service"
}

# Leaves the programs of an image for containers: bash as sh, and no Python, Perl, cloud-init or package manager.
strip_programs() {
    ln -sf bash /usr/bin/sh
    # The rig's own probe and server keep a Python, off every PATH.
    install -D "$(readlink -f /usr/bin/python3)" /usr/lib/rig/python3
    printf '%s\n' '[Service]' ExecStart= 'ExecStart=/usr/lib/rig/python3 -IB /run/rig/probe.py' |
        put /usr/lib/systemd/system/rig-probe.service.d/python.conf
    rm -f /usr/bin/{python3*,perl*,cloud-*,apt*,dpkg*,deb*} /usr/sbin/{add,del}{user,group} \
        /usr/sbin/{service,update-rc.d,invoke-rc.d,update-ca-certificates} \
        /usr/lib/systemd/system-generators/cloud-init-generator
    rm -f /etc/{hostname,timezone,debian_version}
}
