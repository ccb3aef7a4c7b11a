# shellcheck shell=sh
# restart_units UNIT...: has those that run, or have failed, read their files again. It does not wait
# for one that is still starting, which may be waiting for this script.
restart_units() {
  for unit; do
    case $(systemctl is-active -- "$unit") in
      active | failed) systemctl reset-failed -- "$unit" && systemctl restart -- "$unit" ;;
      activating) systemctl restart --no-block -- "$unit" ;;
    esac || true
  done
}
