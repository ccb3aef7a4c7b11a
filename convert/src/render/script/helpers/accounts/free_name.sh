# shellcheck shell=sh
# free_name NAME HOME: removes the account that only reserves NAME, and its group. It is known by
# its home, since on a snapshot of an earlier instance the name is a real user's already.
free_name() {
  [ "$(getent passwd "$1" | cut -d: -f6)" = "$2" ] || return 0
  userdel "$1"
  ! getent group "$1" >/dev/null || groupdel "$1"
}
