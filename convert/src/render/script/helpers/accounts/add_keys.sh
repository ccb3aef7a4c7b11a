# shellcheck shell=sh
# add_keys USER HOME LINE...: where sshd looks on every system.
add_keys() {
  owner=$1:$(id -g -- "$1") keys=$2/.ssh/authorized_keys && shift 2
  (umask 77 && mkdir -pZ "${keys%/*}" && printf '%s\n' "$@" >>"$keys")
  chown "$owner" "${keys%/*}" "$keys"
}
