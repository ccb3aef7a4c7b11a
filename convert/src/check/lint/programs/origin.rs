//! How a program that an image lacks gets onto a machine.

/// What it takes to get a program, from the most to the least.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Way {
    /// It is a part of another family of systems, and comes only if its package is asked for by name.
    OfFamily,
    /// It comes as a package, which an installer may ask for.
    Service,
    /// It comes as a package or as a download.
    Tool,
    /// Any package may bring it along.
    Dependency,
}

/// Where a program comes from.
#[derive(Clone, Copy)]
pub(super) struct Origin<'p> {
    pub(super) way: Way,
    /// A name that it shares with the programs that come with it.
    pub(super) suite: &'p str,
    /// The packages that have it or bring it along, beside `suite`. Unless it is of a family, these are words of their names.
    pub(super) packages: &'static [&'static str],
}

pub(super) fn of(program: &str) -> Origin<'_> {
    use Way::*;
    let (way, suite, packages): (_, _, &[_]) = match program {
        "add-apt-repository" => (OfFamily, "apt", &["software-properties-common"]),
        "apt" | "apt-cache" | "apt-get" | "apt-key" | "apt-mark" => (OfFamily, "apt", &[]),
        "debconf-set-selections" | "dpkg" | "dpkg-reconfigure" => (OfFamily, "apt", &["dpkg"]),
        "dnf" | "yum" => (OfFamily, "dnf", &["yum", "dnf5", "mock"]),
        "yum-config-manager" => (OfFamily, "dnf", &["yum-utils", "dnf-utils"]),
        "rpm" => (OfFamily, "rpm", &["alien", "dnf", "mock", "yum", "zypper"]),
        "cloud-init" | "cloud-init-per" => (OfFamily, "cloud-init", &[]),
        "netplan" => (OfFamily, "netplan", &["netplan.io"]),
        "amazon-linux-extras"
        | "apk"
        | "bootc"
        | "flatcar-update"
        | "grubby"
        | "locale-gen"
        | "locksmithctl"
        | "pacman"
        | "rpm-ostree"
        | "transactional-update"
        | "update-ca-certificates"
        | "update-ca-trust"
        | "update-grub"
        | "update-initramfs"
        | "update-ssh-keys"
        | "update_engine_client"
        | "zincati"
        | "zypper" => (OfFamily, program, &[]),

        "crontab" => (Service, "cron", &["anacron", "cronie", "crontabs", "rkhunter", "logwatch"]),
        "firewall-cmd" => (Service, "firewalld", &["cockpit", "fail2ban", "libvirt", "server"]),
        "ifup" => (Service, "ifupdown", &["proxmox"]),
        "nmcli" => (Service, "networkmanager", &["manager", "cockpit", "desktop", "gnome", "kde"]),
        "networkctl" => (Service, "networkd", &["netplan"]),
        "rsyslogd" => (Service, "rsyslog", &[]),
        "snap" => (Service, "snapd", &[]),
        "ufw" => (Service, "ufw", &["gufw"]),

        "containerd" | "ctr" => (Tool, "containerd", &["docker", "moby", "k3s", "rke", "nerdctl"]),
        "crictl" => (Tool, "crictl", &["cri", "crio", "k3s", "kubeadm", "kubernetes", "rke"]),
        "docker" | "dockerd" => (Tool, "docker", &["moby", "compose"]),
        "docker-compose" => (Tool, "docker", &["compose"]),
        "kubeadm" | "kubectl" | "kubelet" => {
            (Tool, "kubernetes", &["kubeadm", "kubectl", "kubelet", "k0s", "k3s", "k8s", "rke"])
        }
        "podman" => (
            Tool,
            "podman",
            &["buildah", "cephadm", "cockpit", "container", "distrobox", "toolbox"],
        ),
        "restorecon" | "setenforce" | "setsebool" => (Tool, "selinux", &["policycoreutils"]),
        "fish" | "htop" | "zsh" => (Tool, program, &[]),

        "pip" | "pip3" | "python" | "python3" => (Dependency, "python", &["pip", "pypy", "conda"]),
        "node" | "npm" => (Dependency, "nodejs", &["node", "npm", "nvm"]),
        _ => (Dependency, program, &[]),
    };
    Origin { way, suite, packages }
}

/// Whether it installs the packages of some system.
#[rustfmt::skip]
pub(super) fn is_package_manager(name: &str) -> bool {
    matches!(name,
        "amazon-linux-extras" | "apk" | "apt" | "apt-get" | "aptitude" | "bootc" | "dnf" | "dnf5" | "dpkg" | "microdnf"
        | "nala" | "pacman" | "rpm" | "rpm-ostree" | "tdnf" | "transactional-update" | "yum" | "zypper"
    )
}
