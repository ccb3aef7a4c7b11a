//! Fedora CoreOS, from release 41 of November 2024 on.
//!
//! The facts are those of coreos/fedora-coreos-config: `manifests/passwd` and `group`, the package lists and
//! their lock file, `overlay.d`, and the test `fcos_groups`. rpm-ostree moves each account to `/usr/lib`,
//! except root and the groups in `etc-group-members`. The accounts that its packages add are listed too.

use super::fedora_family::{SSHD_CRYPTO_POLICY, SSHD_SETTINGS};
use super::*;

const NOLOGIN: &str = "/usr/sbin/nologin";
const AFTERBURN: Afterburn = {
    let mut afterburn = Afterburn::UPSTREAM;
    afterburn.follows_ignition = true;
    afterburn
};

#[rustfmt::skip]
pub(super) const OS: Os = Os {
    name: text("fedora-coreos"),
    base: text("fedora-coreos"),
    family: text("fedora"),
    engine: Engine::Ignition,
    ignition: Some(Version::V3_5),
    oldest: Releases { cloud_init: None, ignition: Some(Release::new(2, 20)), afterburn: Some(Release::new(5, 7)) },
    default_users: texts!["core"],
    // A config of the image puts `core` in `adm`, `sudo`, `systemd-journal` and `wheel`. Ignition merges that with
    // ours, so it takes none away.
    default_user_groups: List::EMPTY,
    default_user_sudo: Some(Sudo::WithoutPassword),
    users: list![
        user("root", "/root", "/bin/bash"), fixed("adm", "/var/adm", NOLOGIN),
        fixed("avahi-autoipd", "/var/lib/avahi-autoipd", NOLOGIN), fixed("bin", "/bin", NOLOGIN),
        fixed("ceph", "/var/lib/ceph", NOLOGIN), fixed("chrony", "/var/lib/chrony", NOLOGIN),
        fixed("clevis", "/var/cache/clevis", NOLOGIN), fixed("cockpit-ws", "/", NOLOGIN),
        fixed("daemon", "/sbin", NOLOGIN), fixed("dbus", "/", NOLOGIN), fixed("dnsmasq", "/var/lib/dnsmasq", NOLOGIN),
        fixed("dockerroot", "/var/lib/docker", NOLOGIN), fixed("etcd", "/var/lib/etcd", NOLOGIN),
        fixed("ftp", "/var/ftp", NOLOGIN), fixed("games", "/usr/games", NOLOGIN), fixed("halt", "/sbin", "/sbin/halt"),
        fixed("kube", "/", NOLOGIN), fixed("lp", "/var/spool/lpd", NOLOGIN), fixed("mail", "/var/spool/mail", NOLOGIN),
        fixed("nfsnobody", "/var/lib/nfs", NOLOGIN), fixed("nobody", "/", NOLOGIN), fixed("operator", "/root", NOLOGIN),
        fixed("polkitd", "/", NOLOGIN), fixed("rpc", "/var/lib/rpcbind", NOLOGIN),
        fixed("rpcuser", "/var/lib/nfs", NOLOGIN), fixed("shutdown", "/sbin", "/sbin/shutdown"),
        fixed("sshd", "/var/empty/sshd", NOLOGIN), fixed("sssd", "/", NOLOGIN), fixed("sync", "/sbin", "/bin/sync"),
        fixed("systemd-bus-proxy", "/", NOLOGIN), fixed("systemd-coredump", "/", NOLOGIN),
        fixed("systemd-network", "/", NOLOGIN), fixed("systemd-oom", "/", NOLOGIN),
        fixed("systemd-resolve", "/", NOLOGIN), fixed("systemd-timesync", "/", NOLOGIN), fixed("tcpdump", "/", NOLOGIN),
        fixed("tss", "/", NOLOGIN), fixed("zincati", "/", NOLOGIN),
    ],
    groups: texts!["root", "adm", "wheel", "sudo", "systemd-journal", "docker"],
    fixed_groups: texts![
        "audio", "avahi-autoipd", "bin", "cdrom", "ceph", "cgred", "chrony", "clevis", "cockpit-ws", "daemon", "dbus",
        "dialout", "dip", "disk", "dnsmasq", "dockerroot", "etcd", "floppy", "ftp", "games", "input", "kmem", "kube",
        "kvm", "lock", "lp", "mail", "man", "mem", "nfsnobody", "nobody", "polkitd", "render", "rpc", "rpcuser", "sgx",
        "ssh_keys", "sshd", "sssd", "sys", "systemd-bus-proxy", "systemd-coredump", "systemd-network", "systemd-oom",
        "systemd-resolve", "systemd-timesync", "tape", "tcpdump", "tss", "tty", "users", "utempter", "utmp", "video",
        "zincati",
    ],
    sudo_groups: Map::of(const { &[(text("wheel"), Sudo::WithPassword), (text("sudo"), Sudo::WithoutPassword)] }),
    sudo_asks_for_root_password: false,
    shells: texts!["sh", "bash", "nologin", "false"],
    sh_is_dash: false,
    // It has a `dnf` that cannot install on the running system, so that is in neither list.
    programs: Inventory {
        present: texts![
            "afterburn", "awk", "bash", "bzip2", "chronyc", "containerd", "cryptsetup", "curl", "dig", "docker",
            "envsubst", "ethtool", "find", "git", "gpg", "grep", "groupadd", "growpart", "gzip", "hostname",
            "hostnamectl", "ip", "iptables", "iscsiadm", "journalctl", "jq", "less", "lsof", "lvm", "mdadm", "modprobe",
            "nano", "nft", "nmcli", "nmstatectl", "openssl", "ping", "podman", "restorecon", "rpm", "rpm-ostree",
            "rsync", "runc", "sed", "setenforce", "setsebool", "sgdisk", "sh", "skopeo", "socat", "ssh", "sudo",
            "sysctl", "systemctl", "tar", "timedatectl", "toolbox", "update-ca-trust", "useradd", "usermod", "vi", "wg",
            "xz", "zstd",
        ],
        absent: texts![
            "add-apt-repository", "amazon-linux-extras", "apk", "apt", "apt-cache", "apt-get", "apt-key", "apt-mark",
            "cloud-init", "cloud-init-per", "conntrack", "crictl", "crontab", "dash", "debconf-set-selections", "dpkg",
            "dpkg-reconfigure", "firewall-cmd", "fish", "flatcar-update", "gcc", "grubby", "htop", "ipset", "kubeadm",
            "kubectl", "kubelet", "locale-gen", "locksmithctl", "make", "netplan", "node", "npm", "pacman", "perl",
            "pip", "pip3", "python", "python3", "rsyslogd", "ruby", "semanage", "service", "snap",
            "transactional-update", "ufw", "unzip", "update-ca-certificates", "update-grub", "update-initramfs",
            "update-ssh-keys", "update_engine_client", "vim", "wget", "zsh", "zypper",
        ],
    },
    packages: Inventory {
        present: texts![
            "afterburn", "bash-completion", "bind-utils", "btrfs-progs", "bzip2", "ca-certificates", "chrony",
            "cifs-utils", "cloud-utils-growpart", "containerd", "cryptsetup", "curl", "device-mapper-multipath",
            "dnsmasq", "dosfstools", "e2fsprogs", "ethtool", "gdisk", "git-core", "gnupg2", "gzip", "iproute",
            "iptables-nft", "iputils", "iscsi-initiator-utils", "jq", "less", "logrotate", "lsof", "lvm2", "mdadm",
            "moby-engine", "nano", "net-tools", "NetworkManager", "nftables", "nmstate", "nvme-cli", "openssh-clients",
            "openssh-server", "openssl", "podman", "rsync", "runc", "skopeo", "socat", "sudo", "tar", "toolbox",
            "tzdata", "vim-minimal", "which", "wireguard-tools", "xfsprogs", "xz", "zincati", "zstd",
        ],
        absent: texts![
            "cloud-init", "conntrack-tools", "cronie", "firewalld", "gcc", "git", "grubby", "htop", "ipset", "make",
            "NetworkManager-initscripts-ifcfg-rh", "nodejs", "open-vm-tools", "perl", "python3", "python3-pip",
            "qemu-guest-agent", "systemd-networkd", "tmux", "unzip", "vim-enhanced", "wget",
        ],
    },
    package_manager: Some(text("rpm-ostree")),
    network_manager: Some(text("NetworkManager")),
    container_runtimes: texts!["podman", "docker", "containerd"],
    filesystems: Inventory {
        present: texts!["btrfs", "ext3", "ext4", "swap", "vfat", "xfs"],
        absent: List::EMPTY,
    },
    has_selinux: true,
    time_daemons: list![CHRONYD],
    has_ntp_module: false,
    variants: List::EMPTY,
    // `coreos-update-ca-trust.service` refreshes it on the first boot.
    ca_store: CaStore { directory: text("/etc/pki/ca-trust/source/anchors"), extension: text("crt"), refresh: None },
    has_ca_module: false,
    sshd_dropins: text("/etc/ssh/sshd_config.d"),
    sshd_settings: sshd_settings! {
        "40-disable-passwords.conf" => map! { "PasswordAuthentication" => "no" },
        "40-redhat-crypto-policies.conf" => SSHD_CRYPTO_POLICY,
        "50-redhat.conf" => SSHD_SETTINGS,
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
    afterburn: Some(AFTERBURN),
    has_vmtoolsd: false,
    has_kernel_arguments: true,
    instead_of_packages: text("run the software as a container, or layer it with `rpm-ostree install` in a command"),
};
