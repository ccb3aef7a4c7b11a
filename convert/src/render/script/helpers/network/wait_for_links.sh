# shellcheck shell=sh
# wait_for_links WANTED...: waits until networkd has configured these links. Like the boot, it goes on after two minutes.
wait_for_links() {
  for wanted; do
    shift
    # A link that networkd is yet to make is known only by its name.
    for link in $(links_of "$wanted" | grep . || echo "$wanted" | grep -v '[:*?[]'); do set -- "$@" -i "$link"; done
  done
  /usr/lib/systemd/systemd-networkd-wait-online "$@" || true
}
