"""Runs inside a root that is not booted: has the real programs load networks, and prints their complaints as JSON.

Each folder in the current one is a case called MANAGER-ANYTHING. It has a `network-config`, and that manager's
files under `etc`.
"""

import configparser
import json
import re
import shutil
import subprocess
import textwrap
import time
from collections.abc import Iterator
from pathlib import Path

# Without this right a manager makes no bond or VLAN, for which the host's kernel might load a module.
POWERLESS = ("setpriv", "--bounding-set=-net_admin")
NETWORKD = Path("/etc/systemd/network")
KEYFILES = Path("/etc/NetworkManager/system-connections")
# netplan gives each route without a gateway a scope, whatever it is told.
NETPLANS_OWN = re.compile("10-netplan-.*Scope= is specified for IPv6 route")
NM_LOG = Path("/run/NetworkManager.log")


def run(*argv: str | Path) -> str:
    """All that a program says, and its status if it fails."""
    done = subprocess.run(argv, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    return done.stdout + (f"\nerror: {argv[0]} ended with {done.returncode}" if done.returncode else "")


def complaints(said: str) -> list[str]:
    lines = re.findall(r"(?im)^.*(?:warn|error|invalid|deprecated).*", said)
    return [line for line in lines if "datasource not detected" not in line]


def replace(folder: Path, source: Path) -> None:
    shutil.rmtree(folder)
    source.mkdir(parents=True, exist_ok=True)
    shutil.copytree(source, folder)


def cloud_init(config: Path, manager: str) -> Iterator[str]:
    yield from complaints(run("cloud-init", "schema", "--schema-type=network-config", "--config-file", config))
    root = config.with_name("converted")
    if manager == "netplan":  # cloud-init hands it on unread.
        (root / "etc/netplan").mkdir(parents=True)
        (root / "etc/netplan/50-cloud-init.yaml").write_text("network:\n" + textwrap.indent(config.read_text(), "  "))
        yield from netplan(root)
    else:
        renderer = manager.replace("networkmanager", "network-manager")
        yield from complaints(run("cloud-init", "devel", "net-convert", "--kind=yaml", f"--network-data={config}",
                                  "--distro=rhel", f"--output-kind={renderer}", f"--directory={root}"))


def netplan(root: Path) -> Iterator[str]:
    for file in root.glob("etc/netplan/*"):
        file.chmod(0o600)
    yield from complaints(run("netplan", "generate", "--root-dir", root))
    generated, own = root / "run/systemd/network", root / NETWORKD.relative_to("/")
    if own.exists():
        shutil.copytree(own, generated, dirs_exist_ok=True)
    yield from networkd(generated)


def networkd(folder: Path) -> Iterator[str]:
    replace(NETWORKD, folder)
    argv = [*POWERLESS, "--reuid=systemd-network", "/usr/lib/systemd/systemd-networkd"]
    settings = {"SYSTEMD_LOG_TARGET": "console", "PATH": "/usr/bin"}
    lines = []
    with subprocess.Popen(argv, env=settings, stderr=subprocess.PIPE, text=True) as daemon:
        for line in daemon.stderr or ():
            if line.startswith("lo: "):  # It turns to the links once it has read its files.
                break
            lines.append(line)
        else:
            yield f"networkd has stopped: {lines}"
        daemon.kill()
    if any(folder.glob("*.link")):
        lines += run("udevadm", "test-builtin", "net_setup_link", "/sys/class/net/lo").splitlines()
    yield from (line for line in lines if re.search(rf"{NETWORKD}/\S*:", line) and not NETPLANS_OWN.search(line))


def properties(keyfile: configparser.ConfigParser) -> Iterator[str]:
    """nmcli's names for the keys. A bond's options are free text."""
    for section in set(keyfile.sections()) - {"bond"}:
        for key in keyfile[section]:
            if not re.fullmatch(r"address\d+|route\d+(_options)?", key):
                yield f"{section.replace('ethernet', '802-3-ethernet')}.{key}"


def networkmanager(folder: Path) -> Iterator[str]:
    replace(KEYFILES, folder)
    for path in KEYFILES.iterdir():
        path.chmod(0o600)
    logged = len(NM_LOG.read_text())
    yield from complaints(run("nmcli", "connection", "reload"))
    for path in KEYFILES.iterdir():
        keyfile = configparser.ConfigParser(interpolation=None)
        keyfile.read(path)
        # NetworkManager passes over a key that it does not know, but nmcli refuses to show one.
        yield from complaints(run("nmcli", "--get-values", ",".join(properties(keyfile)), "connection", "show", path))
    yield from re.findall(r"(?m)^.*keyfile:.*", NM_LOG.read_text()[logged:])


def start_networkmanager() -> subprocess.Popen[bytes]:
    Path("/run/dbus").mkdir()
    subprocess.run(["dbus-daemon", "--system"], stdout=subprocess.DEVNULL, check=True)
    with NM_LOG.open("w") as log:
        daemon = subprocess.Popen([*POWERLESS, "NetworkManager", "--debug", "--log-level=warn"], stdout=log, stderr=log)
    while complaints(run("nmcli", "general")):
        assert daemon.poll() is None, NM_LOG.read_text()
        time.sleep(0.1)
    return daemon


def judge(case: Path) -> list[str]:
    manager = case.name.partition("-")[0]
    found = [*(netplan(case) if manager == "netplan" else networkd(case / NETWORKD.relative_to("/")))]
    if manager == "networkmanager":
        found += networkmanager(case / KEYFILES.relative_to("/"))
    config = case / "network-config"
    return [*found, *(cloud_init(config, manager) if config.exists() else ())]


def main() -> None:
    Path("/run/systemd/netif").mkdir(parents=True)
    shutil.chown("/run/systemd/netif", "systemd-network")
    # `netplan generate` has systemd reload, which does not run here.
    Path("/usr/local/bin/systemctl").symlink_to("/usr/bin/true")
    daemon = start_networkmanager()
    print(json.dumps({case.name: judge(case) for case in Path.cwd().iterdir()}))
    daemon.kill()


if __name__ == "__main__":
    main()
