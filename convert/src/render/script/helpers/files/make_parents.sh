# shellcheck shell=sh
# make_parents OWNER PATH: as cloud-init does, makes the missing directories above PATH for OWNER.
make_parents() {
  [ -d "${2%/*}/" ] || { make_parents "$1" "${2%/*}" && mkdir -Z "${2%/*}" && chown "$1" "${2%/*}"; }
}
