# shellcheck shell=sh
# wait_for_device DEVICE: for as long as systemd would.
wait_for_device() {
  udevadm settle || true
  for _ in $(seq 90); do
    [ ! -b "$1" ] || return 0
    sleep 1
  done
  printf 'there is no device %s\n' "$1" >&2
  return 1
}
