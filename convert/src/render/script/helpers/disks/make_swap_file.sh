# shellcheck shell=sh
# make_swap_file PATH MIB: the file gets its name only once it is whole. Btrfs needs the attribute.
make_swap_file() {
  install -D -m 0600 /dev/null "$1.firstboot"
  chattr +C "$1.firstboot" 2>/dev/null || true
  dd if=/dev/zero of="$1.firstboot" bs=1M count="$2" conv=notrunc
  mkswap "$1.firstboot"
  mv "$1.firstboot" "$1"
}
