//! Red Hat Enterprise Linux CoreOS, from OpenShift 4.12 on.
//!
//! The facts are those of coreos/rhel-coreos-config, and for older releases of openshift/os: `passwd`, `group`,
//! `common.yaml` and the package lists that it includes. rpm-ostree moves each account to `/usr/lib`, except
//! root and the groups in `etc-group-members`. The spec, and the lack of Btrfs, are from Butane's `openshift`
//! variant.

use super::*;

const NOLOGIN: &str = "/usr/sbin/nologin";

#[rustfmt::skip]
pub(super) const OS: Os = Os {
    name: text("rhcos"),
    base: text("rhcos"),
    family: text("fedora"),
    engine: Engine::Ignition,
    ignition: Some(Version::V3_2),
    oldest: Releases { cloud_init: None, ignition: Some(Release::new(2, 14)), afterburn: Some(Release::new(5, 3)) },
    default_users: texts!["core"],
    // A config of the image puts `core` in `adm`, `sudo`, `systemd-journal` and `wheel`. Ignition merges that with
    // ours, so it takes none away.
    default_user_groups: List::EMPTY,
    default_user_sudo: Some(Sudo::WithoutPassword),
    users: list![
        user("root", "/root", "/bin/bash"), fixed("adm", "/var/adm", NOLOGIN),
        fixed("avahi-autoipd", "/var/lib/avahi-autoipd", NOLOGIN), fixed("bin", "/bin", NOLOGIN),
        fixed("ceph", "/var/lib/ceph", NOLOGIN), fixed("chrony", "/var/lib/chrony", NOLOGIN),
        fixed("clevis", "/var/cache/clevis", NOLOGIN), fixed("containers", "/nonexistent", NOLOGIN),
        fixed("daemon", "/sbin", NOLOGIN), fixed("dbus", "/", NOLOGIN), fixed("dnsmasq", "/var/lib/dnsmasq", NOLOGIN),
        fixed("dockerroot", "/var/lib/docker", NOLOGIN), fixed("etcd", "/var/lib/etcd", NOLOGIN),
        fixed("ftp", "/var/ftp", NOLOGIN), fixed("games", "/usr/games", NOLOGIN),
        fixed("gluster", "/run/gluster", NOLOGIN), fixed("halt", "/sbin", "/sbin/halt"), fixed("kube", "/", NOLOGIN),
        fixed("lp", "/var/spool/lpd", NOLOGIN), fixed("mail", "/var/spool/mail", NOLOGIN),
        fixed("nfsnobody", "/var/lib/nfs", NOLOGIN), fixed("nobody", "/", NOLOGIN), fixed("openvswitch", "/", NOLOGIN),
        fixed("operator", "/root", NOLOGIN), fixed("polkitd", "/", NOLOGIN), fixed("rpc", "/var/lib/rpcbind", NOLOGIN),
        fixed("rpcuser", "/var/lib/nfs", NOLOGIN), fixed("shutdown", "/sbin", "/sbin/shutdown"),
        fixed("sshd", "/var/empty/sshd", NOLOGIN), fixed("sssd", "/run/sssd", NOLOGIN),
        fixed("sync", "/sbin", "/bin/sync"), fixed("systemd-coredump", "/", NOLOGIN),
        fixed("systemd-journal-remote", "/var/log/journal/remote", NOLOGIN), fixed("tcpdump", "/", NOLOGIN),
        fixed("tss", "/dev/null", NOLOGIN), fixed("unbound", "/etc/unbound", NOLOGIN),
    ],
    groups: texts!["root", "adm", "wheel", "sudo", "systemd-journal"],
    fixed_groups: texts![
        "audio", "avahi-autoipd", "bin", "cdrom", "ceph", "cgred", "chrony", "clevis", "containers", "daemon", "dbus",
        "dialout", "dip", "disk", "dnsmasq", "dockerroot", "etcd", "floppy", "ftp", "games", "gluster", "hugetlbfs",
        "input", "kmem", "kube", "kvm", "lock", "lp", "mail", "man", "mem", "nfsnobody", "nobody", "openvswitch",
        "polkitd", "printadmin", "render", "rpc", "rpcuser", "ssh_keys", "sshd", "sssd", "sys", "systemd-coredump",
        "systemd-journal-remote", "tape", "tcpdump", "tss", "tty", "unbound", "users", "utempter", "utmp", "video",
    ],
    sudo_groups: Map::of(const { &[(text("wheel"), Sudo::WithPassword), (text("sudo"), Sudo::WithoutPassword)] }),
    sudo_asks_for_root_password: false,
    shells: texts!["sh", "bash", "nologin", "false"],
    sh_is_dash: false,
    // Newer boot images lack CRI-O, the kubelet and `oc` until the node has joined, so they are in neither list.
    programs: Inventory {
        present: texts![
            "afterburn", "awk", "bash", "bzip2", "chronyc", "cryptsetup", "curl", "dig", "find", "git", "gpg", "grep",
            "groupadd", "growpart", "gzip", "hostname", "hostnamectl", "ip", "iptables", "iscsiadm", "journalctl", "jq",
            "less", "lvm", "mdadm", "modprobe", "nano", "nc", "nft", "nmcli", "openssl", "ping", "podman", "restorecon",
            "rpm", "rpm-ostree", "rsync", "sed", "setenforce", "setsebool", "sh", "skopeo", "socat", "ssh", "strace",
            "sudo", "sysctl", "systemctl", "tar", "timedatectl", "tmux", "toolbox", "update-ca-trust", "useradd",
            "usermod", "vi", "xz",
        ],
        absent: texts![
            "add-apt-repository", "amazon-linux-extras", "apk", "apt", "apt-cache", "apt-get", "apt-key", "apt-mark",
            "cloud-init", "cloud-init-per", "containerd", "dash", "debconf-set-selections", "docker", "dpkg",
            "dpkg-reconfigure", "firewall-cmd", "fish", "flatcar-update", "grubby", "kubeadm", "locale-gen",
            "locksmithctl", "mkfs.btrfs", "netplan", "pacman", "snap", "transactional-update", "ufw",
            "update-ca-certificates", "update-grub", "update-initramfs", "update-ssh-keys", "update_engine_client",
            "zsh", "zypper",
        ],
    },
    packages: Inventory {
        present: texts![
            "afterburn", "audit", "bash-completion", "bind-utils", "bzip2", "ca-certificates", "chrony", "cifs-utils",
            "cloud-utils-growpart", "cryptsetup", "device-mapper-multipath", "dnsmasq", "e2fsprogs", "git-core",
            "gnupg2", "gzip", "iproute", "iscsi-initiator-utils", "jq", "less", "logrotate", "lvm2", "mdadm", "nano",
            "net-tools", "NetworkManager", "nfs-utils", "nftables", "nmap-ncat", "openssh-clients", "openssh-server",
            "podman", "qemu-guest-agent", "rsync", "skopeo", "socat", "sssd", "strace", "sudo", "tar", "tmux",
            "toolbox", "vim-minimal", "xfsprogs", "xz",
        ],
        absent: texts![
            "btrfs-progs", "cloud-init", "containerd", "dhcp-client", "firewalld", "grubby", "moby-engine", "udisks2",
        ],
    },
    // A MachineConfig adds software, from a fixed list of extensions.
    package_manager: None,
    network_manager: Some(text("NetworkManager")),
    container_runtimes: texts!["podman"],
    filesystems: Inventory {
        present: texts!["ext3", "ext4", "swap", "vfat", "xfs"],
        absent: texts!["btrfs"],
    },
    has_selinux: true,
    time_daemons: list![CHRONYD],
    has_ntp_module: false,
    variants: List::EMPTY,
    // `coreos-update-ca-trust.service` refreshes it on the first boot.
    ca_store: CaStore { directory: text("/etc/pki/ca-trust/source/anchors"), extension: text("crt"), refresh: None },
    has_ca_module: false,
    sshd_dropins: text("/etc/ssh/sshd_config.d"),
    // Release 4.12 reads no drop-ins, and has the first three in its main file.
    sshd_settings: sshd_settings! {
        "40-rhcos-defaults.conf" => map! {
            "PasswordAuthentication" => "no", "PermitRootLogin" => "no", "ClientAliveInterval" => "180",
        },
        "50-redhat.conf" => map! { "KbdInteractiveAuthentication" => "no", "UsePAM" => "yes", "X11Forwarding" => "yes" },
    },
    has_ssh_socket: false,
    has_early_cloud_init: false,
    unit_aliases: Map::EMPTY,
    before_restart: Map::EMPTY,
    timezone_file: None,
    read_only: texts!["/"],
    writable: texts!["/etc", "/var"],
    files: texts![
        "/etc/bashrc", "/etc/chrony.conf", "/etc/containers/policy.json", "/etc/containers/registries.conf",
        "/etc/default/useradd", "/etc/environment", "/etc/hosts", "/etc/issue", "/etc/login.defs", "/etc/motd",
        "/etc/nsswitch.conf", "/etc/profile", "/etc/selinux/config", "/etc/shells", "/etc/ssh/ssh_config",
        "/etc/ssh/sshd_config", "/etc/sudoers", "/etc/sysconfig/chronyd",
    ],
    links: map! {
        "/home" => "/var/home", "/mnt" => "/var/mnt", "/opt" => "/var/opt", "/root" => "/var/roothome",
        "/srv" => "/var/srv", "/usr/local" => "/var/usrlocal", "/usr/tmp" => "/var/tmp",
    },
    program_directory: text("/usr/local/bin"),
    ignition_setup: IgnitionSetup {
        boot_disk: Some(text("/dev/disk/by-id/coreos-boot-disk")),
        boot_partitions: Map::of(const { &[(text("boot"), 3), (text("root"), 4)] }),
        is_boot_disk_in_use: false,
        subvolumes: None,
        keys_file: text(KEYS_FRAGMENT),
        runs_preset_as_commands: false,
        reads_spec2: false,
    },
    afterburn: Some(Afterburn::UPSTREAM),
    has_vmtoolsd: true,
    has_kernel_arguments: true,
    instead_of_packages: text("run the software as a container, or list an extension in a MachineConfig"),
};
