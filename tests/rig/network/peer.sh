# shellcheck shell=bash
# Runs inside the guest, first thing at each boot, and puts a peer at the far end of each link in $RIG_LINKS.
# The peer has a network namespace of its own, in which there is no other link.
set -euo pipefail
guest=$1
peer() { nsenter --net=/run/netns/peer "$@"; }

# connect N: gives the peer the far end of link N, as portN. In the virtual machine that is a second card on the link's hub.
connect() {
    local card
    if [[ $guest == vm ]]; then
        card=$(grep -l "52:54:00:00:01:$1" /sys/class/net/*/address | cut -d/ -f5)
        ip link set "$card" netns peer name "port$1"
    else
        ip link add "ens$1" address "52:54:00:00:00:$1" type veth peer "port$1" netns peer
    fi
}

# segment N KIND: prints the commands for `ip` that make network N, and adds its servers to dnsmasq's options.
segment() {
    echo "link add net$1 up address 52:54:00:00:02:$1 type bridge mcast_snooping 0"
    echo "address add 10.77.$1.1/24 dev net$1"
    echo "address add 2001:db8:$1::1/64 dev net$1"
    if [[ $guest == vm ]]; then
        echo "link add tagged$1 link net$1 up type vlan id 42"
        echo "address add 10.42.$1.1/24 dev tagged$1"
    fi
    case $2 in
        dhcp4) servers+=("--dhcp-range=10.77.$1.100,10.77.$1.199") ;;
        dhcp6) servers+=("--dhcp-range=2001:db8:$1::100,2001:db8:$1::199,64") ;;
        ra) servers+=("--dhcp-range=2001:db8:$1::100,2001:db8:$1::199,slaac,64,1h") ;;
        silent) ;;
        *) echo "no link is of the kind $2" >&2 && exit 1 ;;
    esac
}

[[ $guest != vm ]] || modprobe virtio_net
ip netns add peer
# It says that it is a router, and has its addresses at once.
peer sh -ec 'cd /proc/sys/net/ipv6/conf; echo 1 >all/forwarding; echo 0 >default/accept_dad'

number=10 servers=()
{
    printf '%s\n' 'link set lo up' 'address add 203.0.113.1/32 dev lo' 'address add 2001:db8:ffff::1/128 dev lo'
    for kind in $RIG_LINKS; do
        connect $number
        [[ $kind == same ]] || { network=$number && segment $number "$kind"; }
        echo "link set port$number master net$network up"
        number=$((number + 1))
    done
} >/run/peer.links
peer ip -batch /run/peer.links

peer dnsmasq --conf-file=/dev/null --port=0 --no-ping --dhcp-authoritative --dhcp-leasefile=/run/peer.leases \
    --domain=dhcp.example --dhcp-option=option:dns-server,203.0.113.53 "${servers[@]}"
# It tells each client its address. The socket listens before this unit is done, however long Python takes to start.
peer python3 -IB - <<'END'
import http.server, os, socket, socketserver
class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(self.client_address[0].removeprefix("::ffff:").encode() + b"\n")
socketserver.TCPServer.address_family = socket.AF_INET6
server = socketserver.TCPServer(("::", 80), Handler)
if os.fork() == 0:
    server.serve_forever()
END
