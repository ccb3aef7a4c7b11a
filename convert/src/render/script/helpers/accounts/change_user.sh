# shellcheck shell=sh
# change_user NAME OPTION...: changes an account if it exists, which cloud-init does not.
change_user() {
  ! getent passwd "$1" >/dev/null || usermod "$@"
}
