# shellcheck shell=sh
# add_group NAME [OPTION...]
add_group() {
  getent group "$1" >/dev/null || groupadd "$@"
}
