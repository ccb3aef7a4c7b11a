# shellcheck shell=sh
# forget_routers LINK...: removes the routes that advertisements have given these links. networkd keeps them when it restarts.
# From systemd 257 the default route hangs on a next hop, and goes only with that.
forget_routers() {
  for link; do
    ip -6 route flush dev "$link" proto ra || true
    ip nexthop flush dev "$link" || true
  done >/dev/null 2>&1
}
