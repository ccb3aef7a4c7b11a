"""Runs inside the guest: waits for the boot to settle, then records the machine."""

import grp
import hashlib
import json
import os
import pwd
import re
import socket
import stat
import subprocess
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

Facts = Iterator[tuple[str, dict[str, Any]]]
IO = Path("/run/rig")


def run(*argv: str) -> str:
    try:
        return subprocess.run(argv, capture_output=True, text=True, errors="replace", check=False).stdout
    except FileNotFoundError:
        return ""


def settle() -> list[str]:
    deadline = time.monotonic() + int(os.environ["RIG_TIMEOUT"])
    while run("systemctl", "is-system-running").strip() not in ("running", "degraded"):
        if time.monotonic() > deadline:
            jobs = run("systemctl", "list-jobs", "--no-legend").splitlines()
            return ["boot never finished: " + ", ".join(" ".join(j.split()[1:]) for j in jobs)]
        time.sleep(0.2)
    return []


def cloud_init() -> tuple[int, list[str]]:
    if Path("/etc/cloud/cloud-init.disabled").exists():
        return 0, []
    done = subprocess.run(["cloud-init", "status", "--format=json"], capture_output=True, check=False)
    report = json.loads(done.stdout)
    errors = report["errors"] + [text for texts in report.get("recoverable_errors", {}).values() for text in texts]
    return done.returncode, errors + ([] if report["status"] == "done" else [f"status: {report['status']}"])


def files() -> Facts:
    users = {u.pw_uid: u.pw_name for u in reversed(pwd.getpwall())}
    groups = {g.gr_gid: g.gr_name for g in reversed(grp.getgrall())}
    image_built = os.stat("/usr/lib/systemd/system/rig-probe.service").st_ctime
    pending = [p for p in Path("/").iterdir() if p.name not in ("dev", "proc", "run", "sys")]
    pending += map(Path, (IO / "record").read_text().split())
    while pending:
        path = pending.pop()
        with suppress(FileNotFoundError):
            info = path.lstat()
            fact: dict[str, Any] = {
                "type": stat.filemode(info.st_mode)[0].replace("-", "f"),
                "mode": f"{stat.S_IMODE(info.st_mode):04o}",
                "owner": users.get(info.st_uid, info.st_uid),
                "group": groups.get(info.st_gid, info.st_gid),
            }
            if fact["type"] == "d":
                pending += path.iterdir()
            elif fact["type"] == "l":
                fact["target"] = os.readlink(path)
            elif fact["type"] == "f":
                data = path.read_bytes()
                fact |= {"sha256": hashlib.sha256(data).hexdigest(), "links": info.st_nlink}
                if len(data) <= 4096 and b"\0" not in data and info.st_ctime > image_built:
                    fact["text"] = data.decode(errors="backslashreplace")
            yield f"file:{path}", fact


def authorized_keys(user: pwd.struct_passwd, patterns: list[str]) -> list[str]:
    """The keys in files that sshd is configured to read and that StrictModes accepts."""
    keys: set[str] = set()
    for pattern in patterns:
        path = Path(user.pw_dir, pattern.replace("%h", user.pw_dir).replace("%u", user.pw_name))
        chain = [p for p in (path, *path.parents) if p not in Path(user.pw_dir).parents]
        if path.is_file() and all(s.st_uid in (0, user.pw_uid) and not s.st_mode & 0o022 for s in map(os.stat, chain)):
            keys |= set(run("runuser", "-u", user.pw_name, "cat", str(path)).splitlines())
    return sorted(k.strip() for k in keys if k.strip() and not k.startswith("#"))


def accounts() -> Facts:
    shadow = {f[0]: f for f in (line.split(":") for line in Path("/etc/shadow").read_text().splitlines())}
    os.makedirs("/run/sshd", exist_ok=True)
    sshd = run("/usr/sbin/sshd", "-T").splitlines()
    patterns = [p for line in sshd if line.lower().startswith("authorizedkeysfile ") for p in line.split()[1:]]
    # Where an account is listed twice, as in /etc and under /usr, the first entry counts.
    groups = list({g.gr_name: g for g in reversed(grp.getgrall())}.values())[::-1]
    for group in groups:
        yield f"group:{group.gr_name}", {"gid": group.gr_gid}
    for user in {u.pw_name: u for u in reversed(pwd.getpwall())}.values():
        name = user.pw_name
        _, password, changed, *ageing = shadow.get(name, [name, user.pw_passwd, ""])
        sudo = [line.strip() for line in run("sudo", "-l", "-U", name).splitlines() if line.lstrip().startswith("(")]
        gids = set(os.getgrouplist(name, user.pw_gid)) - {user.pw_gid}
        yield f"user:{name}", {
            "uid": user.pw_uid, "gecos": user.pw_gecos, "home": user.pw_dir, "shell": user.pw_shell,
            "group": next((g.gr_name for g in groups if g.gr_gid == user.pw_gid), user.pw_gid),
            "groups": sorted(g.gr_name for g in groups if g.gr_gid in gids),
            "password": password, "must_change": changed == "0", "ageing": ":".join(ageing),
            "keys": authorized_keys(user, patterns),
            "sudo": sudo,
            "sudo_without_password": bool(sudo) and run("runuser", "-u", name, "--", "sudo", "-n", "id", "-u") == "0\n",
        }


def units() -> Facts:
    found: dict[str, dict[str, Any]] = {}
    for unit in json.loads(run("systemctl", "list-unit-files", "--output=json")):
        found[unit["unit_file"]] = {"enabled": unit["state"]}
    for unit in json.loads(run("systemctl", "list-units", "--output=json", "--state=active,activating,failed")):
        found.setdefault(unit["unit"], {})["active"] = unit["active"]
    return ((f"unit:{name}", fact) for name, fact in found.items())


def system() -> Facts:
    chrony = re.findall(r"(?m)^(?:server|pool|peer) .*", run("/usr/sbin/chronyd", "-p"))
    timesyncd = run("busctl", "--auto-start=no", "get-property", "org.freedesktop.timesync1",
                    "/org/freedesktop/timesync1", "org.freedesktop.timesync1.Manager", "SystemNTPServers")
    yield "system:hostname", {"running": socket.gethostname()}
    yield "system:ntp", {"sources": sorted(chrony) + re.findall(r'"(.*?)"', timesyncd)}


def main() -> None:
    stuck = settle()
    status, errors = cloud_init()
    facts = dict([*units(), *files(), *accounts(), *system()])
    boot = os.environ["RIG_BOOT"]
    (IO / f"journal-{boot}.log").write_text(run("journalctl", "--boot"))
    (IO / f"boot-{boot}.json").write_text(json.dumps({"exit": status, "errors": stuck + errors, "facts": facts}))


if __name__ == "__main__":
    main()
