# shellcheck shell=sh
# release_netplan LINK...: takes these links, and those that are built on them, out of cloud-init's own file.
# netplan would add its lists to ours. The other links keep their settings. Python and PyYAML come with cloud-init.
release_netplan() {
  [ ! -s /etc/netplan/50-cloud-init.yaml ] || python3 -I - /etc/netplan/50-cloud-init.yaml "$@" <<'END'
import pathlib, sys, yaml
path, gone = pathlib.Path(sys.argv[1]), set(sys.argv[2:])
macs = {it.read_text().strip() for link in gone for it in pathlib.Path("/sys/class/net", link).glob("address")}
config = yaml.load(path.read_text(), yaml.BaseLoader)
for kind in ["ethernets"] + ["bonds", "vlans", "bridges"] * 3:
    devices = config["network"].get(kind, {})
    for name, it in list(devices.items()):
        match = it.get("match", {})
        names = {name, it.get("set-name"), match.get("name"), it.get("link"), *it.get("interfaces", [])}
        if names & gone or match.get("macaddress", "").lower() in macs:
            gone.add(name)
            del devices[name]
path.write_text(yaml.safe_dump(config))
END
}
