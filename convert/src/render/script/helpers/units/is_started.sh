# shellcheck shell=sh
# is_started UNIT...: whether this boot has started any of the units, or is about to.
is_started() {
  case $(systemctl show -p Job -p InactiveExitTimestampMonotonic -- "$@") in *=[1-9]*) ;; *) false ;; esac
}
