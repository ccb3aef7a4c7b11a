# shellcheck shell=sh
# wipe DEVICE: erases what marks its filesystem or partition table. It fails on a device in use.
wipe() {
  wait_for_device "$1"
  wipefs --all --quiet "$1"
}
