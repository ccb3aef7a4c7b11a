"""Runs inside the guest: waits for the network to settle, then prints it in a form that is alike under every manager."""

import json
import os
import re
import shutil
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from ipaddress import ip_interface
from pathlib import Path
from typing import Any

from probe import Facts, cloud_init, run, settle

Json = dict[str, Any]

# The peer's addresses that are on no link, so that only a route leads to them.
FAR = ("203.0.113.1", "2001:db8:ffff::1")
# The links on which nothing answers, so that a manager may try for ever.
SILENT = [f"52:54:00:00:00:{n}" for n, kind in enumerate(os.environ["RIG_LINKS"].split(), 10) if kind == "silent"]


def ip(*arguments: str) -> list[Json]:
    found: list[Json] = json.loads(run("ip", "-json", "-details", *arguments))
    return found


def links() -> list[Json]:
    return [link for link in ip("address") if link["link_type"] == "ether"]


def global_addresses(link: Json) -> list[Json]:
    return [address for address in link["addr_info"] if address["scope"] == "global"]


def spell(address: Json) -> str:
    """A static address, or else where it came from: each manager is given, or makes up, another one."""
    if not address.get("dynamic"):
        return f"{address['local']}/{address['prefixlen']}"
    return "dhcp4" if address["family"] == "inet" else "dhcp6" if address["prefixlen"] == 128 else "slaac"


def unsettled() -> Iterator[str]:
    if shutil.which("nmcli"):
        busy = re.findall(r"(?m)^(.*):connecting", run("nmcli", "--terse", "--fields=device,state", "device"))
    else:
        busy = re.findall(r"(?m)^ *\d+ (\S+) .* configuring *$", run("networkctl", "--no-legend", "--full"))
    have = set()
    for link in links():
        have |= {f"{link['ifname']}={spell(address)}" for address in global_addresses(link)}
        if link["ifname"] in busy and link["address"] not in SILENT:
            yield f"{link['ifname']} is still being configured"
        if any(address.get("tentative") for address in global_addresses(link)):
            yield f"{link['ifname']} has a tentative address"
    yield from (f"{awaited} never came" for awaited in os.environ["RIG_AWAIT"].split() if awaited not in have)


def settle_network() -> list[str]:
    deadline = time.monotonic() + int(os.environ["RIG_TIMEOUT"])
    while (waiting := list(unsettled())) and time.monotonic() < deadline:
        time.sleep(0.5)
    return waiting


def spell_route(route: Json, anywhere: str) -> str:
    words = [anywhere if route["dst"] == "default" else str(ip_interface(route["dst"]))]
    words += [f"via {route['gateway']}"] if "gateway" in route else []
    words += [f"metric {route.get('metric', 0)}"]
    words += [f"table {route['table']}"] if route["table"] != "main" else []
    return " ".join(words + [flag for flag in route["flags"] if flag == "onlink"])


def routes() -> Iterator[tuple[str, str, str]]:
    """The link, the origin and the text of each route, but for those that the kernel gives every link."""
    for family, anywhere in (("-4", "0.0.0.0/0"), ("-6", "::/0")):
        for route in ip(family, "route", "show", "table", "all"):
            if route["table"] != "local" and route["dst"] != "fe80::/64":
                origin = {"kernel": "prefix", "dhcp": "learned", "ra": "learned"}.get(route["protocol"], "static")
                for hop in route.get("nexthops", [{}]):
                    yield (route | hop).get("dev", ""), origin, spell_route(route | hop, anywhere)


def resolver(subject: str) -> dict[str, list[str]]:
    """What resolved has for each link. A domain with a tilde is not searched."""
    lines = re.findall(r"(?m)^Link \d+ \((.*)\):(.*(?:\n +.*)*)", run("resolvectl", subject))
    return {name: [word for word in words.split() if not word.startswith("~")] for name, words in lines}


def answers(address: str, *options: str) -> bool:
    return " bytes from " in run("ping", "-n", "-c1", "-w10", *options, address)


def reaches_peer(link: Json) -> list[str]:
    """The first address of each of the link's networks, where that answers through the link."""
    networks = {ip_interface((it["local"], 24 if it["family"] == "inet" else 64)).network for it in global_addresses(link)}
    return sorted(str(network[1]) for network in networks if answers(str(network[1]), "-I", link["ifname"]))


def link_facts() -> Facts:
    found, all_routes, servers, domains = links(), list(routes()), resolver("dns"), resolver("domain")
    for link, reached in zip(found, ThreadPoolExecutor(16).map(reaches_peer, found)):
        name, info = link["ifname"], link.get("linkinfo", {})
        own = {origin: sorted(text for *key, text in all_routes if key == [name, origin])
               for origin in ("static", "learned", "prefix")}
        yield f"link:{name}", info.get("info_data", {}) | {
            "mac": link.get("permaddr", link["address"]), "up": "UP" in link["flags"], "mtu": link["mtu"],
            "kind": info.get("info_kind"), "parent": link.get("link"),
            "master": link.get("master"), "addresses": sorted(map(spell, global_addresses(link))),
            "dns": servers.get(name, []), "search": domains.get(name, []), "reaches": reached,
            "gateways": [text for text in own["learned"] if "/0 " in text],
        } | {f"{origin}_routes": texts for origin, texts in own.items()}


def other_facts() -> Facts:
    yield "network:far", {"reaches": [far for far in FAR if run("ip", "route", "get", far) and answers(far)]}
    for unit in json.loads(run("systemctl", "list-units", "--output=json", "--state=failed")):
        yield f"unit:{unit['unit']}", {"active": "failed"}
    for path in Path("/var/tmp").glob("*"):
        if path.is_file():
            yield f"file:{path}", {"text": path.read_text(errors="replace")}


def main() -> None:
    stuck = settle() or settle_network()
    status, errors = cloud_init()
    print(json.dumps({"exit": status, "errors": stuck + errors, "facts": dict([*link_facts(), *other_facts()])}))


if __name__ == "__main__":
    main()
