//! Flatcar Container Linux, from release 3760 on.
//!
//! The accounts, `sudoers` and shells are those of flatcar/baselayout. They stay under `/usr`, except the few
//! that its `flatcar-tmpfiles` copies to `/etc`, and systemd's own are added to them. The rest is from
//! flatcar/scripts: the ebuild `coreos-base/coreos`, those of Ignition and Afterburn, and `disk_layout.json`.

use super::*;

const NOLOGIN: &str = "/sbin/nologin";
/// The extensions with the agents of Azure and of Google Cloud bring it.
const PYTHON: List = texts!["python", "python3"];

#[rustfmt::skip]
pub(super) const OS: Os = Os {
    name: text("flatcar"),
    base: text("flatcar"),
    family: text("flatcar"),
    engine: Engine::Ignition,
    ignition: Some(Version::V3_4),
    oldest: Releases { cloud_init: None, ignition: Some(Release::new(2, 15)), afterburn: Some(Release::new(5, 5)) },
    default_users: texts!["core"],
    default_user_groups: texts!["wheel", "docker", "systemd-journal"],
    default_user_sudo: Some(Sudo::WithoutPassword),
    users: list![
        user("root", "/root", "/bin/bash"), user("core", "/home/core", "/bin/bash"), fixed("adm", "/var/adm", NOLOGIN),
        fixed("bin", "/bin", NOLOGIN), fixed("daemon", "/sbin", NOLOGIN), fixed("dhcp", "/var/lib/dhcpcd", NOLOGIN),
        fixed("docker", "/dev/null", NOLOGIN), fixed("etcd", "/dev/null", NOLOGIN),
        fixed("halt", "/sbin", "/sbin/halt"), fixed("lp", "/var/spool/lpd", NOLOGIN),
        fixed("man", "/usr/share/man", NOLOGIN), fixed("messagebus", "/dev/null", NOLOGIN),
        fixed("netperf", "/dev/null", NOLOGIN), fixed("news", "/var/spool/news", NOLOGIN),
        fixed("nobody", "/var/empty", NOLOGIN), fixed("ntp", "/dev/null", NOLOGIN), fixed("operator", "/root", NOLOGIN),
        fixed("polkitd", "/var/lib/polkit-1", NOLOGIN), fixed("portage", "/var/tmp/portage", NOLOGIN),
        fixed("shutdown", "/sbin", "/sbin/shutdown"), fixed("sshd", "/var/empty", NOLOGIN),
        fixed("sync", "/sbin", "/bin/sync"), fixed("syslog", "/dev/null", NOLOGIN),
        fixed("systemd-bus-proxy", "/dev/null", NOLOGIN), fixed("systemd-coredump", "/", NOLOGIN),
        fixed("systemd-journal-remote", "/dev/null", NOLOGIN), fixed("systemd-network", "/dev/null", NOLOGIN),
        fixed("systemd-oom", "/", NOLOGIN), fixed("systemd-resolve", "/dev/null", NOLOGIN),
        fixed("systemd-timesync", "/", NOLOGIN), fixed("tcpdump", "/dev/null", NOLOGIN),
        fixed("tlsdate", "/dev/null", NOLOGIN), fixed("tss", "/dev/null", NOLOGIN),
        fixed("uucp", "/var/spool/uucp", NOLOGIN),
    ],
    groups: texts!["root", "core", "wheel", "sudo", "systemd-journal", "docker"],
    fixed_groups: texts![
        "adm", "audio", "bin", "cdrom", "cdrw", "console", "daemon", "dhcp", "dialout", "disk", "etcd", "floppy",
        "input", "kmem", "kvm", "lock", "lp", "man", "mem", "messagebus", "netperf", "news", "nobody", "nogroup", "ntp",
        "polkitd", "portage", "render", "sgx", "shadow", "sshd", "sys", "syslog", "systemd-bus-proxy",
        "systemd-coredump", "systemd-journal-remote", "systemd-network", "systemd-oom", "systemd-resolve",
        "systemd-timesync", "tape", "tcpdump", "tlsdate", "tss", "tty", "usb", "users", "utmp", "uucp", "video",
    ],
    sudo_groups: Map::of(const { &[(text("wheel"), Sudo::WithPassword), (text("sudo"), Sudo::WithoutPassword)] }),
    sudo_asks_for_root_password: false,
    shells: texts!["sh", "bash", "nologin", "false"],
    sh_is_dash: false,
    // Python and podman are system extensions that a config has to turn on. Some platforms' images bring chrony.
    programs: Inventory {
        present: texts![
            "awk", "bash", "bzip2", "conntrack", "containerd", "coreos-metadata", "crictl", "cryptsetup", "ctr", "curl",
            "dig", "docker", "envsubst", "etcdctl", "ethtool", "find", "git", "gpg", "grep", "groupadd", "gzip",
            "hostname", "hostnamectl", "ip", "ipset", "iptables", "ipvsadm", "iscsiadm", "journalctl", "jq", "less",
            "locksmithctl", "lsof", "lvm", "mdadm", "modprobe", "networkctl", "nft", "openssl", "parted", "ping",
            "rsync", "runc", "sed", "sgdisk", "sh", "socat", "ssh", "strace", "sudo", "sysctl", "systemctl", "tar",
            "tcpdump", "timedatectl", "toolbox", "unzip", "update-ca-certificates", "update-ssh-keys",
            "update_engine_client", "useradd", "usermod", "vim", "wg", "wget", "xz", "zip", "zstd",
        ],
        absent: texts![
            "add-apt-repository", "amazon-linux-extras", "apk", "apt", "apt-cache", "apt-get", "apt-key", "apt-mark",
            "bootc", "cloud-init", "cloud-init-per", "crontab", "dash", "debconf-set-selections", "dnf", "dpkg",
            "dpkg-reconfigure", "firewall-cmd", "fish", "gcc", "grubby", "htop", "make", "nano", "netplan", "nmcli",
            "node", "npm", "pacman", "perl", "pip", "pip3", "podman", "python", "python3", "rpm", "rpm-ostree",
            "rsyslogd", "ruby", "snap", "transactional-update", "ufw", "update-ca-trust", "update-grub",
            "update-initramfs", "yum", "yum-config-manager", "zsh", "zypper",
        ],
    },
    // It has no package manager, so these are the names of Gentoo's ebuilds.
    packages: Inventory {
        present: texts![
            "bash", "btrfs-progs", "bzip2", "ca-certificates", "cifs-utils", "conntrack-tools", "containerd",
            "cri-tools", "cryptsetup", "curl", "docker", "dosfstools", "e2fsprogs", "ebtables", "ethtool", "git",
            "gnupg", "gptfdisk", "gzip", "iproute2", "ipset", "iptables", "iputils", "ipvsadm", "jq", "less", "lsof",
            "lvm2", "mdadm", "multipath-tools", "net-tools", "nfs-utils", "nftables", "ntp", "nvme-cli", "open-iscsi",
            "openssl", "parted", "rsync", "socat", "strace", "sudo", "tar", "tcpdump", "traceroute", "unzip", "vim",
            "wget", "wireguard-tools", "xfsprogs", "xz-utils", "zip", "zstd",
        ],
        absent: texts!["cloud-init", "firewalld", "htop", "nano"],
    },
    package_manager: None,
    network_manager: Some(text("networkd")),
    container_runtimes: texts!["docker", "containerd"],
    filesystems: Inventory {
        present: texts!["btrfs", "ext3", "ext4", "swap", "vfat", "xfs"],
        absent: List::EMPTY,
    },
    // It is permissive unless the machine says otherwise.
    has_selinux: false,
    time_daemons: list![Timesyncd, Ntpd, ChronySources],
    has_ntp_module: false,
    // Releases before 3975 run timesyncd everywhere.
    variants: list![
        Variant { platforms: texts!["aws"],
            default_users: texts!["core"], time_daemons: list![Timesyncd, Ntpd], programs: List::EMPTY },
        Variant { platforms: texts!["gcp"],
            default_users: texts!["core"], time_daemons: list![Timesyncd, Ntpd], programs: PYTHON },
        Variant { platforms: texts!["azure"],
            default_users: texts!["core"], time_daemons: list![Timesyncd, ChronySources], programs: PYTHON },
        Variant { platforms: texts![
                "openstack", "digitalocean", "hetzner", "vsphere", "proxmox", "qemu", "metal", "kubevirt", "oracle",
                "akamai", "scaleway", "nutanix", "cloudstack",
            ],
            default_users: texts!["core"], time_daemons: list![Timesyncd], programs: List::EMPTY },
    ],
    ca_store: CaStore { directory: text("/etc/ssl/certs"), extension: text("pem"), refresh: Some(text("update-ca-certificates")) },
    has_ca_module: false,
    sshd_dropins: text("/etc/ssh/sshd_config.d"),
    // From `coreos-base/misc-files`, without the lists of algorithms, which change between releases.
    sshd_settings: sshd_settings! {
        "50-flatcar-sshd.conf" => map! {
            "ClientAliveInterval" => "180", "UseDNS" => "no", "UsePAM" => "yes", "PrintLastLog" => "no", "PrintMotd" => "no",
        },
    },
    // Its socket has a port of its own, whatever sshd's configuration says.
    has_ssh_socket: false,
    has_early_cloud_init: false,
    unit_aliases: Map::EMPTY,
    before_restart: Map::EMPTY,
    timezone_file: None,
    read_only: texts!["/usr"],
    writable: texts!["/usr/share/oem"],
    files: texts![
        "/etc/flatcar/update.conf", "/etc/hosts", "/etc/issue", "/etc/localtime", "/etc/login.defs", "/etc/motd",
        "/etc/nsswitch.conf", "/etc/ntp.conf", "/etc/profile", "/etc/resolv.conf", "/etc/selinux/config",
        "/etc/shells", "/etc/ssh/ssh_config", "/etc/ssh/sshd_config", "/etc/sudoers", "/home/core/.bash_profile",
        "/home/core/.bashrc",
    ],
    links: MERGED_USR,
    program_directory: text("/opt/bin"),
    ignition_setup: IgnitionSetup {
        boot_disk: None,
        boot_partitions: Map::of(const { &[
            (text("EFI-SYSTEM"), 1), (text("BIOS-BOOT"), 2), (text("USR-A"), 3), (text("USR-B"), 4),
            (text("OEM"), 6), (text("OEM-CONFIG"), 7), (text("ROOT"), 9),
        ] }),
        // The initramfs has `/usr` open.
        is_boot_disk_in_use: true,
        subvolumes: None,
        keys_file: text(KEYS_FRAGMENT),
        runs_preset_as_commands: false,
        reads_spec2: true,
    },
    afterburn: Some(Afterburn {
        unit: text("coreos-metadata.service"),
        file: text("/run/metadata/coreos"),
        prefix: text("COREOS_"),
        renames: map! { "AWS_" => "EC2_", "GCP_" => "GCE_" },
        // The conditions of `coreos-metadata.service`. On Hetzner, Flatcar had the attributes of 5.7 as patches.
        providers: Some(Map::of(const { &[
            (text("AWS_"), Release::new(5, 2)), (text("AZURE_"), Release::new(5, 2)), (text("GCP_"), Release::new(5, 2)),
            (text("OPENSTACK_"), Release::new(5, 2)), (text("DIGITALOCEAN_"), Release::new(5, 2)),
            (text("KUBEVIRT_"), Release::new(5, 5)), (text("SCALEWAY_"), Release::new(5, 5)),
            (text("AKAMAI_"), Release::new(5, 6)), (text("HETZNER_"), Release::new(5, 7)),
            (text("PROXMOXVE_"), Release::new(5, 7)), (text("ORACLECLOUD_"), Release::new(5, 10)),
        ] })),
        follows_ignition: false,
    }),
    has_vmtoolsd: true,
    has_kernel_arguments: true,
    instead_of_packages: text("run the software as a container, or add a system extension"),
};
